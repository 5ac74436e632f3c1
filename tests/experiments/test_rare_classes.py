"""Every class of two rows or more is tested, and counts in the means over classes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from luciola import LuciolaError, load_runs
from luciola.analysis.measures import BALANCED_ACCURACY, MACRO_F1
from luciola.cli import main
from luciola.datasets.prepared import PreparedData
from luciola.experiments.predictions import Predictions
from luciola.experiments.resampling import HOLDOUT, RandomSplits

RARE = Path(__file__).with_name("inputs") / "rare2.csv"


def of_sizes(sizes):
    labels = pd.Series(np.repeat(np.arange(len(sizes)), sizes))
    return replace(PreparedData.from_frame(labels.to_frame(), labels), tests_every_class=True)


@given(
    st.lists(st.integers(1, 20), min_size=2, max_size=5),
    st.sampled_from([0.5, 0.75, 0.9]),
    st.integers(0, 99),
)
def test_a_split_tests_every_class_and_is_the_papers_if_that_does(sizes, share, seed):
    data = of_sizes(sizes)
    ours = RandomSplits(share).training(data, seed)
    papers = RandomSplits(share).training(replace(data, tests_every_class=False), seed)
    assert set(data.labels[ours]) == set(data.labels)
    assert set(data.labels[~ours]) == {label for label, size in enumerate(sizes) if size > 1}
    assert ours.sum() == min(papers.sum(), sum(max(1, size - 1) for size in sizes))
    if set(data.labels[~papers]) == set(data.labels[~ours]):
        assert (ours == papers).all()


def test_a_set_with_one_class_to_test_is_refused():
    with pytest.raises(LuciolaError, match="Only one class of mine has two rows"):
        HOLDOUT.require_testable("mine", of_sizes([20, 1]))


@given(st.integers(2, 6), st.integers(0, 99))
def test_the_mean_over_folds_is_the_balanced_accuracy_of_all_the_rows(rare, seed):
    truth = np.repeat([0, 1, 2], [14, 7, rare])
    predicted = np.random.default_rng(seed).integers(3, size=len(truth))
    folds = [Predictions(np.arange(len(truth)) % 7 == f, truth, predicted) for f in range(7)]
    scores = BALANCED_ACCURACY.of_splits(folds)
    assert np.mean(scores) == pytest.approx(100 * metrics.balanced_accuracy_score(truth, predicted))
    assert 0 <= min(scores) <= max(scores) <= 100
    perfect = [replace(fold, predicted=truth) for fold in folds]
    assert MACRO_F1.of_splits(perfect) == pytest.approx([100] * 7)


@pytest.mark.slow
@pytest.mark.parametrize("repeats", ["--splits", "--folds"])
def test_the_majority_class_scores_half(repeats, tmp_path, capsys):
    flags = ["--metric", "balanced-accuracy", "--methods", "majority-class", repeats, "5"]
    main(["compare", str(RARE), "--target", "y", "--out", str(tmp_path), *flags])
    runs = load_runs(tmp_path)
    assert (runs["balanced_accuracy"] == 50).all()
    assert 45 < runs["macro_f1"].mean() < 50
    assert pd.read_csv(tmp_path / "tables/baseline.csv")["balanced_accuracy"].item() == 50
    assert "Warning" not in capsys.readouterr().out
    assert ("shared out" in (tmp_path / "report.html").read_text()) == (repeats == "--folds")
