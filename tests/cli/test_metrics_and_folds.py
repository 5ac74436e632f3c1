"""The measures and protocols by which `compare` chooses a method."""

import itertools
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

from luciola import load_runs, make_preprocessor
from luciola.analysis.measures import BALANCED_ACCURACY, MACRO_F1
from luciola.cli import main
from luciola.datasets.prepared import PreparedData
from luciola.experiments.predictions import Predictions
from luciola.experiments.resampling import Folds
from luciola.workflow.runs import store_job

pytestmark = pytest.mark.slow

_rng = np.random.default_rng(0)
_SICK = np.arange(400) < 30
TABLE = pd.DataFrame(
    {
        "dose": (5000 + 1000 * (_rng.normal(size=400) + 0.9 * _SICK)).round(1),
        "ratio": (_rng.normal(size=400) + 0.5 * _SICK).round(3),
        "ward": _rng.choice(["east", "west"], 400),
        "y": np.where(_SICK, "sick", "well"),
    }
)


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("t.csv", index=False)

    def compare(*flags, files=("t.csv",)):
        usual = ["--target", "y", "--out", "out", "--methods", "mean,svc", "--side-studies", "none"]
        main(["compare", *files, *usual, *flags])
        return capsys.readouterr()

    return compare


def table(name):
    return pd.read_csv(f"out/tables/{name}.csv", index_col=0)


def stored(method):
    files = Path("out/results/runs/main", method).glob("*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    return [Predictions.unpack(r["predictions"]) for r in sorted(rows, key=lambda r: r["split"])]


def starred(printed):
    return [line.split("  ")[0] for line in printed.out.splitlines() if line.endswith("*")]


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5)), min_size=1, max_size=30))
def test_the_measures_are_scikit_learns(pairs):
    truth, predicted = np.array(pairs).T
    # A training row, which must not count.
    run = Predictions(np.arange(len(pairs) + 1) > 0, np.r_[7, truth], np.r_[0, predicted])
    balanced = metrics.balanced_accuracy_score(truth, predicted)
    assert BALANCED_ACCURACY.formula(run) == pytest.approx(100 * balanced)
    f1 = metrics.f1_score(truth, predicted, average="macro")
    assert MACRO_F1.formula(run) == pytest.approx(100 * f1)


def test_cep_flatters_and_says_so_and_another_metric_refits_nothing(compare):
    printed = compare("--splits", "4")
    assert starred(printed) == ["SVC"]
    assert f"Majority class  {table('baseline').loc['t', 'cep']:.2f}" in printed.out
    for text in (printed.out, Path("out/report.html").read_text()):
        assert "CEP flatters" in text
        assert "--metric balanced-accuracy" in text
    assert table("baseline").loc["t", "balanced_accuracy"] == 50
    ceps = table("cep")

    printed = compare("--splits", "4", "--metric", "balanced-accuracy")
    assert printed.out.startswith("Balanced accuracy (%)")
    assert starred(printed) == ["Class mean"]
    assert "flatters" not in printed.out
    assert "Fitting" not in printed.err
    pd.testing.assert_frame_equal(table("cep"), ceps)
    assert not Path("out/figures/cep.png").exists()
    assert Path("out/figures/balanced_accuracy.png").exists()


@pytest.mark.parametrize(("files", "first"), [(1, "The main comparison"), (2, "Verdicts")])
def test_one_sets_report_starts_with_its_results(compare, files, first):
    flags = "--methods", "fa,pso", "--budget", "100", "--splits", "2"
    TABLE[5:].to_csv("u.csv", index=False)
    compare(*flags, files=["t.csv", "u.csv"][:files])
    headings = re.findall("<h2[^>]*>(.*?)</h2>", Path("out/report.html").read_text())
    assert "Verdicts" in headings
    assert headings[0] == first


def test_a_class_of_one_row_is_said_to_go_untested(compare):
    TABLE.assign(y=TABLE["y"].mask(TABLE.index == 0, "odd")).to_csv("t.csv", index=False)
    printed = compare("--metric", "balanced-accuracy", "--folds", "2").out
    assert "Warning: No fold of t tests 'odd', so balanced accuracy says nothing" in printed
    assert table("baseline").loc["t", "balanced_accuracy"] == 50


def test_the_baseline_is_scikit_learns_dummy(compare):
    compare("--splits", "3", "--methods", "svc,majority-class")
    for measure, value in table("baseline").loc["t"].items():
        assert table(measure).loc["t", "majority-class mean"] == value


def test_the_metric_is_what_is_ranked_and_tested(compare):
    TABLE[5:].to_csv("u.csv", index=False)
    flags = ["--methods", "fa,pso,svc,hybrid", "--budget", "300", "--splits", "2", "--side-studies"]
    flags += ["ablation,weights,mixed,budget", "--metric", "macro-f1", "--config", "few.yaml"]
    Path("few.yaml").write_text("vote_budget: 50")
    compare(*flags, files=["t.csv", "u.csv"])
    means = table("macro_f1").filter(like="mean").rename(columns=lambda name: name[:-5])
    means = means.drop(columns="majority-class")  # which is not ranked
    by_set = means.loc[["t", "u"]]
    assert means.loc["Mean rank"].tolist() == by_set.rank(axis=1, ascending=False).mean().tolist()
    assert table("pairwise").loc["FA", "svc wins"] == (by_set["fa"] > by_set["svc"]).sum()
    verdicts = table("verdicts")
    tested = verdicts["tested"][verdicts["tested"].str.startswith("Mean ")]
    assert len(tested) > 5
    assert tested.str.startswith("Mean macro-F1").all()
    gain = (by_set["hybrid"] - by_set["svc"]).mean()
    assert f"Gain over SVC: {gain:+.2f}".replace("-", "\N{MINUS SIGN}") in str(
        verdicts["evidence"].tolist()
    )
    assert Path("out/tables/weights_macro_f1.tex").read_text().startswith("% Macro-F1 (\\%) by")


def test_the_confusion_matrices_and_the_centroids_in_the_files_units(compare):
    compare("--splits", "3", "--scaling", "standard")
    runs = stored("mean")
    matrix = sum(metrics.confusion_matrix(*run.on_test_rows()) for run in runs)
    shown = table("confusion").query("method == 'Class mean'")
    assert shown[["as sick", "as well"]].to_numpy().tolist() == matrix.tolist()
    assert "SVC found no test row of sick" in Path("out/report.html").read_text()

    means = pd.get_dummies(TABLE[~runs[0].tested], columns=["ward"], prefix_sep="=").groupby("y")
    centroids = table("centroids").pivot(index="class", columns="column", values="mean")
    assert centroids.to_numpy() == pytest.approx(means.mean().to_numpy(dtype=float), rel=1e-5)


@pytest.mark.parametrize(
    ("flags", "scaling", "overlap", "words"),
    [
        (["--folds", "6"], "none", 1 / 5, ["6 stratified folds", "not scaled", "over 6 folds"]),
        (["--train-share", "0.6", "--splits", "6"], "standard", 2 / 3, ["60/40", "to mean 0"]),
    ],
)
def test_the_fits_the_intervals_and_the_prose_follow_the_protocol(
    flags, scaling, overlap, words, compare
):
    compare(*flags, "--scaling", scaling)
    runs, X = stored("mean"), TABLE.drop(columns="y")
    for run in runs:
        model = make_pipeline(make_preprocessor(scaling), NearestCentroid())
        assert (model.fit(X[~run.tested], run.truth[~run.tested]).predict(X) == run.predicted).all()
    if "--folds" in flags:
        assert (sum(run.tested for run in runs) == 1).all()
    ceps = load_runs("out").query("method == 'mean'")["cep"]
    half = stats.t.ppf(0.975, 5) * np.sqrt((1 / 6 + overlap) * ceps.var())
    assert table("cep_intervals").loc["t", "mean high"] == pytest.approx(ceps.mean() + half, 1e-5)
    page = Path("out/report.html").read_text()
    assert all(word in page for word in words)
    assert not any(word in page for word in ("75/25", "75% of", "scaled to [0, 1]"))


def test_every_side_study_gets_the_folds_and_the_scaling(compare):
    Path("c.yaml").write_text("folds: 3\nscaling: none\nvote_budget: 50\nside_splits: 2")
    side = ["--side-studies", "ablation,weights,mixed,seeds,scaling", "--budget", "100"]
    compare("--config", "c.yaml", "--methods", "fa,exact,hybrid", *side)
    runs = load_runs("out")
    assert set(runs["experiment"]) == {"main", "ablation", "weights", "mixed", "seeds"}
    assert (runs.groupby(["experiment", "method", "repeat"])["test_rows"].sum() == 400).all()


@given(st.lists(st.integers(1, 9), min_size=2, max_size=5), st.integers(2, 6), st.integers(0, 99))
def test_folds_test_each_row_once_and_share_each_class_evenly(sizes, count, seed):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    data = PreparedData.from_frame(pd.DataFrame(np.arange(len(labels))), pd.Series(labels))
    tested = np.array([~Folds.of(count).draw(data, [seed], fold) for fold in range(count)])
    assert tested.sum(axis=0).tolist() == [size > 1 for size in sizes for _ in range(size)]
    assert np.ptp(tested.sum(axis=1)) <= 1
    assert all(np.ptp(tested[:, labels == c].sum(axis=1)) <= 1 for c in range(len(sizes)))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--metric", "auc"], "balanced-accuracy"),
        (["--scaling", "robust"], "standard"),
        (["--folds", "1"], "'folds'"),
        (["--folds", "401"], "cannot fill 401 folds"),
        (["--folds", "5", "--splits", "3"], "takes the place of"),
        (["--train-share", "75"], "'train_share'"),
        (["--train-share", "nan"], "'train_share'"),
        (["--train-share", "0.9999"], "leaves none to test"),
    ],
)
def test_a_protocol_that_cannot_be_is_refused(flags, message, compare, capsys):
    with pytest.raises(SystemExit, match="1"):
        compare(*flags)
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_merged_labels_are_warned_of_beside_the_result(compare):
    TABLE.assign(y=TABLE["y"].mask(TABLE.index < 9, "Sick")).to_csv("t.csv", index=False)
    warning = "read 'Sick' as 'sick' (--exact-text keeps them apart)"
    assert warning in compare("--splits", "2").out
    assert "--exact-text" in Path("out/report.html").read_text().partition("<nav>")[0]


def test_progress_names_what_runs_and_a_short_study_needs_no_advice(compare):
    said = compare("--splits", "2").err
    assert "svc on t, splits 1-2" in said
    assert "To shorten" not in said


def test_a_long_study_is_announced_once_its_first_split_is_timed(compare, monkeypatch, capsys):
    def store_the_first_split(plan, name):
        if plan.jobs[name].first_split:
            raise KeyboardInterrupt
        store_job(plan, name)

    monkeypatch.setattr("luciola.workflow.runs.store_job", store_the_first_split)
    monkeypatch.setattr(
        "luciola._util.cpu_time.now", itertools.count(step=60).__next__
    )  # a minute a fit
    with pytest.raises(SystemExit, match="130"):
        compare("--methods", "svc")
    said = capsys.readouterr().err
    assert "at least 29 minutes are left on 1 core(s); the largest shares are SVC 100%" in said
    assert "lower --splits or --budget" in said
    assert "at least 29 minutes left; svc on t, splits 2-6" in said
