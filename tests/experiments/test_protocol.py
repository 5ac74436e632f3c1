import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from luciola import load_dataset
from luciola.datasets.prepared import Prepared
from luciola.experiments import classify, functions, weights
from luciola.experiments.job import DatasetFile, Job, Method
from luciola.experiments.protocol import Split, efficiency, random_split, training_size


@pytest.fixture
def run(tmp_path):
    """Runs an experiment on the named sets, and returns its rows without their timings."""

    def run(names, methods, experiment="main", module=classify, splits=2, **settings):
        for name in names:
            dataset = load_dataset(name)
            Prepared.from_frame(dataset.data, dataset.target).save(tmp_path / name)
        files = [DatasetFile(name, name, "", name) for name in names]
        job = Job(experiment, [Method(m) for m in methods], files, 1, 0, splits, 200, **settings)
        return pd.DataFrame(module.run(job, tmp_path)).drop(columns="fit_seconds")

    return run


def test_a_half_rounds_to_even():
    assert [training_size(rows) for rows in (150, 178, 214, 690, 699)] == [112, 134, 160, 518, 524]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(0, 999))
def test_splits_are_stratified(sizes, seed):
    sizes = np.array([12, *sizes])
    labels = np.repeat(np.arange(len(sizes)), sizes)
    trained = np.bincount(labels, random_split(labels, seed))
    assert trained.sum() == training_size(len(labels))
    assert trained.min() >= 1
    assert np.abs(trained - 0.75 * sizes).max() < 1.1 + 0.25 * (sizes == 1).sum()


def test_efficiency_by_hand():
    measured = efficiency(np.array([0, 0, 0, 0, 1]), np.array([0, 0, 0, 1, 0]))
    assert list(measured.values()) == [[75, 0], 37.5, 60]


def test_test_rows_do_not_shape_the_inputs():
    training = np.array([True, True, True, False])
    data = Prepared(np.array([[0], [np.nan], [2], [50]]), np.array([False]), *[np.zeros(4)] * 3)
    assert Split(None, data, 0, training, 0).inputs()[:, 0].tolist() == [0, 0.5, 1, 25]


def test_other_sets_and_methods_change_no_run(run):
    alone = run(["wine"], ["pso"])
    among = run(["iris", "wine"], ["random-forest", "fa", "pso"]).query(
        "dataset == 'wine' and method == 'pso'"
    )
    assert among[alone.columns].to_dict("records") == alone.to_dict("records")


def test_repeats_differ_and_share_their_split(run):
    assert run(["iris"], ["fa"], "seeds", splits=1, repeats=3)["objective"].nunique() == 3
    assert run(["iris"], ["exact"], "seeds", splits=2, repeats=3)["objective"].nunique() == 2


def test_the_weights_study_shares_its_ensembles(run):
    both = run(["iris"], ["equal", "grid"], "weights", weights)
    alone = run(["iris"], ["grid"], "weights", weights)
    losses = both.pivot(index="split", columns="method", values="objective")
    assert losses["grid"].tolist() == alone["objective"].tolist()
    assert (losses["grid"] <= losses["equal"]).all()


@pytest.mark.usefixtures("all_sets")
@pytest.mark.parametrize("name", ["balance", "credit", "glass", "horse"])
def test_random_splits_agree_with_an_independent_implementation(name, run, shared):
    expected = pd.read_csv(shared / "expected.csv", index_col=0).loc[name]
    ceps = run([name], ["exact"], "spread", splits=200)["cep"]
    error = expected.random_cep_sd * np.sqrt(1 / 200 + 1 / 1000)
    assert ceps.mean() == pytest.approx(expected.random_cep_mean, abs=4 * error)
    assert ceps.std() == pytest.approx(expected.random_cep_sd, rel=0.2)


def test_the_functions_by_hand():
    zeros, ones = np.zeros((1, 10)), np.ones((1, 10))
    for formula in (functions.sphere, functions.rastrigin, functions.ackley, functions.griewank):
        assert formula(zeros) == pytest.approx(0, abs=1e-12)
    assert functions.schwefel(420.968746 * ones) == pytest.approx(0, abs=1e-8)
    assert functions.rastrigin(ones / 2) == pytest.approx(202.5)
    assert functions.ackley(ones) == pytest.approx(20 * (1 - np.exp(-0.2)))
    assert functions.griewank(np.pi * np.eye(10)[:1]) == pytest.approx(2 + np.pi**2 / 4000)
    points = np.random.default_rng(0).normal(size=(3, 10))
    assert functions.rosenbrock(points) == pytest.approx(optimize.rosen(points.T))


def test_a_rotation_keeps_lengths_and_mixes_coordinates():
    rotation = functions.random_rotation(np.random.default_rng(0))
    assert rotation @ rotation.T == pytest.approx(np.eye(10), abs=1e-12)
    assert np.abs(rotation).max() < 0.9
