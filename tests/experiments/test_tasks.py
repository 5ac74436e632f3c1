import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import zero_one_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from luciola import load_dataset
from luciola.analysis.measures import CEP, ERRORS, with_measures
from luciola.datasets.prepared import PreparedData
from luciola.experiments import benchmark_functions
from luciola.experiments.job import DatasetFile, Job, Split
from luciola.experiments.predictions import NOT_PREDICTED, Predictions
from luciola.experiments.resampling import HOLDOUT, RandomSplits, Unstratified, stratified
from luciola.experiments.tasks.classify import MAIN, Classify
from luciola.experiments.tasks.each_preprocessing import PREPROCESSINGS, EachPreprocessing
from luciola.methods import METHODS
from luciola.studies import efficiency

training_size = HOLDOUT.training_size


@pytest.fixture
def run(tmp_path):
    """Does a task on the named sets, and returns its rows without their timings."""

    def run(names, methods, task=MAIN, splits=2, **settings):
        for name in names:
            dataset = load_dataset(name)
            PreparedData.from_frame(dataset.data, dataset.target).save(tmp_path / name)
        files = [DatasetFile(name, name, "pinned") for name in names]
        methods = [METHODS[name] for name in methods]
        job = Job(task, methods, files, 1, 0, splits, 200, **settings)
        runs = pd.DataFrame(task.run(job, tmp_path)).drop(columns="fit_seconds")
        return with_measures(runs, [CEP])

    return run


def test_prose_takes_its_ratio_from_the_resampling():
    assert (HOLDOUT.ratio, HOLDOUT.percent) == ("75/25", "75%")
    assert (RandomSplits(0.7).ratio, RandomSplits(0.7).training_size(10)) == ("70/30", 7)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 199), st.integers(0, 255)), min_size=1))
def test_predictions_survive_packing(rows):
    back = Predictions.unpack(Predictions(*map(np.array, zip(*rows, strict=True))).pack())
    assert list(zip(back.tested, back.truth, back.predicted, strict=True)) == rows


@pytest.mark.parametrize("task", [MAIN, Classify("test rows alone")])
def test_stored_predictions_are_those_of_a_refit_in_the_files_order(task, run):
    (row,) = run(["wine"], ["svc"], task, splits=1).itertuples()
    stored, wine = Predictions.unpack(row.predictions), load_dataset("wine")
    labels = np.unique(wine.target, return_inverse=True)[1]
    model = make_pipeline(MinMaxScaler(), SVC())
    expected = model.fit(wine.data[~stored.tested], labels[~stored.tested]).predict(wine.data)
    if not task.in_detail:
        expected[~stored.tested] = NOT_PREDICTED
    assert (stored.truth.tolist(), stored.predicted.tolist()) == (list(labels), list(expected))
    assert row.cep == pytest.approx(100 * zero_one_loss(*stored.on_test_rows()))
    assert len(row.predictions) < len(labels)


@pytest.mark.parametrize("answer", [-1, 256, 0.5, "setosa"])
def test_an_answer_that_is_no_class_is_an_error(answer):
    data = PreparedData(None, None, np.array([0, 0]), np.array(["a", "b"]), np.arange(2))
    split = Split("set", data, "", 0, np.array([True, False]), (0, ""))
    assert ERRORS.formula(Predictions.unpack(split.record(np.array([answer]))["predictions"])) == 1


def test_a_half_rounds_to_even():
    assert [training_size(rows) for rows in (150, 178, 214, 690, 699)] == [112, 134, 160, 518, 524]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(0, 999))
def test_splits_are_stratified(sizes, seed):
    sizes = np.array([12, *sizes])
    labels = np.repeat(np.arange(len(sizes)), sizes)
    trained = np.bincount(labels, stratified(labels, training_size(len(labels)), seed))
    assert trained.sum() == training_size(len(labels))
    assert trained.min() >= 1
    assert np.abs(trained - 0.75 * sizes).max() < 1.1 + 0.25 * (sizes == 1).sum()


def test_efficiency_by_hand():
    run = Predictions(np.arange(5) > 2, np.array([0, 0, 0, 0, 1]), np.array([0, 0, 0, 1, 0]))
    measures = efficiency.INDIVIDUAL, efficiency.AVERAGE, efficiency.OVERALL, CEP
    assert [measure.formula(run) for measure in measures] == [[75, 0], 37.5, 60, 100]


def test_test_rows_do_not_shape_the_inputs():
    training = np.array([True, True, True, False])
    data = PreparedData(np.array([[0], [np.nan], [2], [50]]), np.array([False]), *[np.zeros(4)] * 3)
    assert Split("set", data, "", 0, training, (0, "")).inputs()[:, 0].tolist() == [0, 0.5, 1, 25]


def test_other_sets_and_methods_change_no_run(run):
    alone = run(["wine"], ["pso"])
    among = run(["iris", "wine"], ["random-forest", "fa", "pso"]).query(
        "dataset == 'wine' and method == 'pso'"
    )
    assert among[alone.columns].to_dict("records") == alone.to_dict("records")


def test_repeats_differ_and_share_their_split(run):
    assert run(["iris"], ["fa"], splits=1, repeats=3)["objective"].nunique() == 3
    assert run(["iris"], ["exact"], splits=2, repeats=3)["objective"].nunique() == 2


@given(st.integers(8, 300), st.integers(0, 999))
def test_a_plain_split_has_the_same_size_whatever_the_classes(rows, seed):
    sorted_, shuffled = (
        PreparedData(None, None, labels, None, None)
        for labels in (np.arange(rows) // 3, np.zeros(rows))
    )
    training = Unstratified().training(sorted_, seed)
    assert training.sum() == training_size(rows)
    assert (training == Unstratified().training(shuffled, seed)).all()


@pytest.mark.usefixtures("all_sets")
def test_each_preprocessing_gives_what_it_gives_alone(run):
    every = run(["heart", "wine"], ["exact"], EachPreprocessing("each"))
    assert every.groupby("dataset")["experiment"].nunique().to_dict() == {"heart": 8, "wine": 4}
    for how in PREPROCESSINGS:
        alone = run(["heart"], ["exact"], Classify("alone", preprocessing=how))
        among = every[every["experiment"] == f"each:{how.scaling}:{how.coding}"]
        assert among["predictions"][:2].tolist() == alone["predictions"].tolist()


@pytest.mark.usefixtures("all_sets")
@pytest.mark.parametrize("name", ["balance", "credit", "glass", "horse"])
def test_random_splits_agree_with_an_independent_implementation(name, run, independent):
    expected = pd.read_csv(independent / "expected.csv", index_col=0).loc[name]
    ceps = run([name], ["exact"], splits=200)["cep"]
    error = expected.random_cep_sd * np.sqrt(1 / 200 + 1 / 1000)
    assert ceps.mean() == pytest.approx(expected.random_cep_mean, abs=4 * error)
    assert ceps.std() == pytest.approx(expected.random_cep_sd, rel=0.2)


def test_a_rotation_keeps_lengths_and_mixes_coordinates():
    rotation = benchmark_functions.random_rotation(10, np.random.default_rng(0))
    assert rotation @ rotation.T == pytest.approx(np.eye(10), abs=1e-12)
    assert np.abs(rotation).max() < 0.9
