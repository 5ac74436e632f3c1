"""A subject's rows, and the copies of a row, stay on one side of every split."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from luciola import HybridEnsembleClassifier, LuciolaError, load_dataset, load_runs
from luciola._util.paths import ROOT
from luciola._util.yaml_files import read_yaml
from luciola.cli import main
from luciola.datasets.groups import find_groups
from luciola.datasets.options import ReadOptions
from luciola.datasets.preparation import prepare_dataset
from luciola.datasets.prepared import PreparedData
from luciola.datasets.sources.downloads import DOWNLOADER
from luciola.ensembles.tuned_svc import tuned_svc
from luciola.experiments.inner_folds import group_arguments
from luciola.experiments.resampling import HOLDOUT, Folds, RandomSplits

INPUTS = Path(__file__).with_name("inputs")
COPIES = pd.read_csv(INPUTS / "dup.csv")


def prepared(file, **options):
    return prepare_dataset("mine", ReadOptions(str(file), "y", **options), None, DOWNLOADER)


def grouped(labels, groups):
    rows = pd.DataFrame(np.arange(len(labels)))
    groups = np.unique(groups, return_inverse=True)[1]
    return PreparedData.from_frame(rows, pd.Series(labels), groups)


def copies_found(data, target, added=()):
    rows = np.r_[np.arange(len(data)), added].astype(int)
    groups, _ = find_groups(pd.DataFrame(data).iloc[rows], pd.Series(target).iloc[rows])
    return 0 if groups is None else len(groups) - len(set(groups))


@settings(max_examples=80)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=4, max_size=30),
    st.integers(2, 5),
    st.sampled_from([0.1, 0.5, 0.75, 0.95]),
    st.integers(0, 99),
)
def test_no_group_straddles_a_split_or_a_fold_and_every_class_trains(rows, count, share, seed):
    data = grouped(*np.array(rows).T)
    for resampling in (RandomSplits(share), Folds.of(count)):
        try:
            resampling.require_testable("mine", data)
        except LuciolaError:
            continue
        draws = np.array([resampling.draw(data, [seed], number) for number in range(count)])
        for training in draws:
            assert set(data.groups[training]).isdisjoint(data.groups[~training])
            assert set(data.labels[training]) == set(data.labels)
            assert not training.all()
        if isinstance(resampling, Folds):
            assert (~draws).sum(axis=0).max() == 1


@given(st.lists(st.integers(2, 12), min_size=2, max_size=4), st.integers(2, 6), st.integers(0, 99))
def test_groups_of_one_class_each_are_stratified(groups_by_class, count, seed):
    labels = np.repeat(np.arange(len(groups_by_class)), groups_by_class)
    data = grouped(labels.repeat(3), np.arange(len(labels)).repeat(3))
    trained = np.bincount(data.labels, HOLDOUT.draw(data, [seed], 0)) / 3
    assert (abs(trained - 0.75 * np.array(groups_by_class)) <= 0.5).all()
    assert (trained < groups_by_class).all()
    tested = np.array([~Folds.of(count).draw(data, [seed], fold) for fold in range(count)])
    assert (tested.sum(axis=0) == 1).all()
    assert all(np.ptp(tested[:, data.labels == c].sum(axis=1)) <= 3 for c in set(labels))


@pytest.mark.parametrize(
    ("groups", "resampling", "message"),
    [
        ([0, 0, 0, 0, 1, 1, 1, 1], HOLDOUT, "2 group.* too few to split"),
        ([0, 0, 1, 1, 2, 2, 3, 3], Folds.of(5), "4 group.* cannot fill 5 folds"),
    ],
)
def test_too_few_groups_are_refused(groups, resampling, message):
    with pytest.raises(LuciolaError, match=message):
        resampling.require_testable("mine", grouped([0] * 4 + [1] * 4, groups))


def test_subjects_that_share_a_copy_are_one_group_and_a_blank_is_nobodys():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 4)))
    data.iloc[2] = data.iloc[1]
    subjects = pd.Series(["a", "a", "b", "b", "c", "c", *[None] * 34], name="who", dtype="str")
    groups, notes = find_groups(data, pd.Series(["p", "q"] * 20), subjects)
    assert pd.factorize(groups)[0].tolist() == [0, 0, 0, 0, 1, 1, *range(2, 36)]
    assert ["'who' names 3" in notes[0], "1 row(s) are copies" in notes[1]] == [True, True]
    assert all("--no-groups" in note for note in notes[:2])
    assert notes[2].endswith("36 group(s)")


def test_ordinary_rows_chain_no_subjects_together_but_true_copies_do():
    rng = np.random.default_rng(0)
    subjects = pd.Series(np.arange(600) // 6, name="who")
    target = pd.Series(rng.choice(["p", "q"], 600))
    # Visits that are mostly kept to the day, in two arms of a trial.
    days = np.tile(np.arange(6) * 28, 100) + rng.integers(-9, 10, 600) * (rng.random(600) < 0.5)
    visits = pd.DataFrame({"day": days, "arm": subjects % 2, "visit": np.arange(600) % 6})
    twice = [pd.concat([part, part], ignore_index=True) for part in (visits, target, subjects)]
    assert copies_found(*twice[:2]) > 600
    groups, notes = find_groups(*twice)
    assert len(set(groups)) > 90
    assert "not kept together" in notes[1]

    measured = pd.DataFrame(rng.normal(size=(600, 4)))
    measured.iloc[::6] = 0  # each subject's first visit
    assert len(set(find_groups(measured, target, subjects)[0])) == 100
    measured.iloc[7:120:6] = measured.iloc[2:114:6].to_numpy()
    assert len(set(find_groups(measured, target, subjects)[0])) == 81


def test_the_order_of_the_rows_changes_no_split(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.integers(3, size=90), "y": rng.choice(["p", "q"], 90)})
    table["who"] = rng.choice([*"abcdefghijklm", ""], 90)  # equal rows, of different subjects
    table.to_csv(tmp_path / "a.csv", index=False)
    table.sample(frac=1, random_state=0).to_csv(tmp_path / "b.csv", index=False)
    one, other = (prepared(tmp_path / name, groups="who")[0] for name in ("a.csv", "b.csv"))
    assert one.groups.tolist() == other.groups.tolist()
    assert one.fingerprint() == other.fingerprint()


def test_no_groups_undoes_subjects_and_copies():
    for name, groups in (("dup.csv", 80), ("id_repeat.csv", 40)):
        assert prepared(INPUTS / name)[1].groups == groups
        assert prepared(INPUTS / name, no_groups=True)[0].groups is None


def test_a_class_within_one_group_is_named(tmp_path):
    table = pd.read_csv(INPUTS / "id_repeat.csv")
    table.assign(y=table["y"].mask(table["patient_id"] == 1, "odd")).to_csv(
        tmp_path / "t.csv", index=False
    )
    (warning,) = prepared(tmp_path / "t.csv", groups="patient_id")[1].warnings
    assert warning.endswith("no row is tested of 'odd'")


def test_rows_that_agree_by_chance_are_no_copies():
    rng = np.random.default_rng(0)
    deck, family = rng.choice(3, 600, p=[0.2, 0.2, 0.6]), rng.poisson(0.5, 600)
    passengers = np.c_[deck, deck * 10, family, family == 0, rng.random(600) < 0.2 + 0.2 * deck]
    one_hot = pd.get_dummies(pd.DataFrame(rng.choice(list("abcdefgh"), (600, 2))), dtype=float)
    answers = (3 + rng.normal(size=(600, 1)) + rng.normal(size=(600, 7)) / 2).round().clip(1, 5)
    replicated = np.tile(np.indices((2, 2, 2)).reshape(3, -1).T, (75, 1))
    for data in (passengers, one_hot, answers, replicated, rng.integers(18, 90, (600, 1))):
        assert copies_found(data, np.asarray(data)[:, 0] > 0) == 0


def test_copies_are_found_however_few_and_whatever_their_labels():
    rng = np.random.default_rng(0)
    data, target = rng.normal(size=(200, 3)).round(3), np.arange(200) < 20
    data[5, 1] = np.nan
    assert copies_found(data, target) == 0
    assert copies_found(data, target, [5]) == 1
    assert copies_found(data, target, rng.choice(20, 160)) == 160
    assert copies_found(np.r_[data, data], np.r_[target, ~target]) == 200
    combinations = np.indices((4, 4, 4, 4)).reshape(4, -1).T
    is_rare = combinations.sum(axis=1) > 9
    assert copies_found(combinations, is_rare, np.flatnonzero(is_rare)) == is_rare.sum()
    assert copies_found(combinations, is_rare, range(256)) == 256


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("minority", [5, 12, 85])
def test_an_oversampled_class_is_found_among_categories(minority, seed):
    rng = np.random.default_rng(seed)
    rows = 200 + minority
    data = np.column_stack([rng.binomial(most, 0.3, rows) for most in (5, 2, 6, 3, 1, 2, 1, 4, 1)])
    target = np.arange(rows) < minority
    assert pd.DataFrame(data).duplicated().any()
    assert copies_found(data, target) == 0
    assert copies_found(data, target, rng.choice(minority, 200 - minority)) >= 200 - minority


@pytest.mark.parametrize("sizes", [(200, 200), (300, 60), (60, 300)])
def test_a_tight_class_is_not_taken_for_an_oversampled_one(sizes):
    rng = np.random.default_rng(0)
    loose = rng.integers(3, size=(sizes[0], 8))
    near_one_row = rng.random((sizes[1], 8)) < 0.1
    all_of_eight_rows = rng.integers(2, size=(sizes[1], 8)) * (np.arange(8) < 3)
    for tight in (near_one_row, all_of_eight_rows):
        assert copies_found(np.r_[loose, tight], np.repeat([0, 1], sizes)) == 0


@pytest.mark.usefixtures("all_sets")
@pytest.mark.parametrize("name", ["zoo", "haberman", "cancer-int", "blood"])
def test_real_sets_of_few_values_have_copies_only_once_doubled(name):
    found = load_dataset(name)
    assert found.data.duplicated().sum() > 20
    assert copies_found(found.data, found.target) == 0
    assert copies_found(found.data, found.target, range(len(found.data))) >= len(found.data)


def test_the_wider_suite_keeps_its_protocol(shared, monkeypatch):
    monkeypatch.setenv("LUCIOLA_DATA", str(shared / "datasets/wider"))
    suite = read_yaml(ROOT / "workflow/wider.yaml")["extra_datasets"]
    (options,) = (ReadOptions(**entry) for entry in suite if entry["file"].endswith("tae.arff"))
    data, _ = prepare_dataset("tae", options, None, DOWNLOADER)
    assert (data.groups, data.tests_every_class) == (None, False)
    as_a_file = replace(options, file=str(shared / "datasets/wider/tae.arff"), sha256=None)
    assert prepare_dataset("tae", as_a_file, None, DOWNLOADER)[1].groups == 106


def test_a_stored_set_keeps_its_groups_and_one_without_them_opens(tmp_path):
    data, _ = prepared(INPUTS / "dup.csv")
    data.save(tmp_path / "new.npz")
    back = PreparedData.load(tmp_path / "new.npz")
    assert back.groups.tolist() == data.groups.tolist()
    assert back.tests_every_class is True
    np.savez(tmp_path / "old.npz", **dict(list(vars(data).items())[:5]))
    assert PreparedData.load(tmp_path / "old.npz").groups is None


def test_rows_with_no_label_are_of_the_class_with_no_name():
    data = PreparedData.from_frame(
        pd.DataFrame([1, 2, 3]), pd.Series(["b", None, "a"], dtype="str")
    )
    assert (data.classes.tolist(), data.labels.tolist()) == (["", "a", "b"], [2, 0, 1])


def test_the_hybrids_folds_do_not_reward_memory():
    X, y = COPIES.drop(columns="y"), COPIES["y"]
    hybrid = HybridEnsembleClassifier(
        [KNeighborsClassifier(1)], "equal", complementary_scope="weighted", random_state=0
    )
    assert hybrid.fit(X, y).loss_ < 0.2
    assert hybrid.fit(X, y, groups=X["x0"].astype(str)).loss_ > 0.35
    for groups, message in ((["a"] * 240, "all of one group"), ([1, 2], "each of 240 rows")):
        with pytest.raises(LuciolaError, match=message):
            hybrid.fit(X, y, groups)


def test_a_search_and_a_fit_that_takes_groups_get_them():
    labels, groups = np.arange(60) // 3 % 2, np.arange(60) // 3
    search = tuned_svc()
    assert group_arguments(make_pipeline(StandardScaler(), search), labels, groups, 0) == {}
    assert sorted(np.concatenate([test for _, test in search.cv])) == list(range(60))
    assert all(set(groups[train]).isdisjoint(groups[test]) for train, test in search.cv)

    aware = GridSearchCV(DummyClassifier(), {"strategy": ["prior"]}, cv=GroupKFold(2))
    assert list(group_arguments(aware, labels, groups, 0)) == ["groups"]
    pipeline = make_pipeline(StandardScaler(), HybridEnsembleClassifier())
    assert list(group_arguments(pipeline, labels, groups, 0)) == [
        "hybridensembleclassifier__groups"
    ]
    assert group_arguments(DummyClassifier(), labels, groups, 0) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "repeats", "errors"),
    [
        ("dup.csv", "--splits", (35, 65)),
        ("id_repeat.csv", "--folds", (30, 70)),
    ],
)
def test_a_forest_is_near_chance_on_noise(file, repeats, errors, tmp_path, capsys):
    flags = ["--methods", "random-forest", repeats, "4", "--side-studies", "none"]
    main(["compare", str(INPUTS / file), "--target", "y", "--out", str(tmp_path / "o"), *flags])
    assert errors[0] <= load_runs(tmp_path / "o")["cep"].mean() <= errors[1]
    for text in (capsys.readouterr().err, (tmp_path / "o/report.html").read_text()):
        assert "--no-groups" in text


def test_predict_hands_the_hybrid_the_groups(tmp_path, monkeypatch, capsys):
    def fit(self, X, y, groups=None):
        raise ValueError(f"{len(set(groups))} groups")

    monkeypatch.setattr(HybridEnsembleClassifier, "fit", fit)
    file, out = str(INPUTS / "dup.csv"), str(tmp_path / "p.csv")
    with pytest.raises(SystemExit):
        main(["predict", file, file, "--target", "y", "--method", "hybrid", "--out", out])
    assert "80 groups" in capsys.readouterr().err
