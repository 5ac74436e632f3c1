"""The clusterer, its objective, and the study."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from examples.kestrel import Kestrel
from luciola import CentroidClustering, LuciolaError, load_dataset, load_runs
from luciola.centroids.objectives import SumOfDistances
from luciola.cli import main
from luciola.clustering.agreement import adjusted_rand, cluster_error, majority_error
from luciola.clustering.points import points_of
from luciola.datasets.prepared import PreparedData


@given(st.integers(1, 40), st.integers(1, 6), st.integers(1, 4), st.integers(1, 5))
def test_the_objective_against_numpy(count, inputs, clusters, candidates):
    rng = np.random.default_rng(count)
    rows = rng.normal(size=(count, inputs))
    objective, points = SumOfDistances(rows, clusters), rng.random((candidates, clusters * inputs))
    centres = rows.min(axis=0) + points.reshape(candidates, clusters, -1) * np.ptp(rows, axis=0)
    expected = [cdist(rows, each).min(axis=1).sum() for each in centres]
    assert objective(points) == pytest.approx(expected)
    expected = [cdist(rows, each, "sqeuclidean").min(axis=1).sum() for each in centres]
    assert SumOfDistances(rows, clusters, squared=True)(points) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=30))
def test_the_adjusted_rand_index_against_scikit_learn(pairs):
    first, second = np.array(pairs).T
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=30))
def test_the_cluster_error_against_all_matchings(pairs):
    classes, clusters = np.array(pairs).T
    least = min((np.array(match)[clusters] != classes).mean() for match in permutations(range(5)))
    assert cluster_error(classes, clusters) == pytest.approx(100 * least)
    commonest = pd.Series(classes).groupby(clusters).transform(lambda each: each.mode()[0])
    assert majority_error(classes, clusters) == pytest.approx(100 * (commonest != classes).mean())


def test_rows_with_no_class_count_in_no_measure_of_agreement():
    classes, clusters = np.array([-1, 0, 0, 1, 1, -1, 1]), np.array([0, 0, 0, 1, 1, 2, 0])
    assert cluster_error(classes, clusters) == majority_error(classes, clusters) == 20
    expected = adjusted_rand_score([0, 0, 1, 1, 1], [0, 0, 1, 1, 0])
    assert adjusted_rand(classes, clusters) == pytest.approx(expected)


def test_rows_with_no_class_are_clustered_and_make_no_cluster_of_their_own():
    table = pd.read_csv(Path(__file__).parent / "inputs/labels_part.csv", keep_default_na=False)
    points = points_of("part", PreparedData.from_frame(table[["u", "v"]], table["y"]), None)
    assert (len(points.rows), points.clusters, (points.labels == -1).sum()) == (24, 3, 6)


@pytest.mark.parametrize("optimizer", ["auto", "pso", "cooper", "k-means"])
def test_squares_on_iris_against_scikit_learn(optimizer):
    rows = load_dataset("iris").data
    model = CentroidClustering(3, optimizer, random_state=0, objective="sse").fit(rows)
    inertia = KMeans(3, n_init=20, random_state=0).fit(rows).inertia_
    assert model.objective_value_ == pytest.approx(inertia, rel=1e-4)
    with pytest.raises(LuciolaError, match="Did you mean 'sse'"):
        model.set_params(objective="see").fit(rows)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("optimizer", ["auto", pytest.param("fa", marks=pytest.mark.slow)])
def test_scikit_learns_checks(optimizer, monkeypatch):
    monkeypatch.setattr("luciola.clustering.swap_search._MOST_SWAPS", 10)
    check_estimator(CentroidClustering(3, optimizer, budget=1500))


@pytest.mark.parametrize(
    ("optimizer", "value"),
    [("pso", 96.655), (Kestrel, 96.655), ("cooper", 96.655), ("k-means", 97.326)],
)
def test_on_iris(optimizer, value):
    rows = load_dataset("iris").data
    model = CentroidClustering(3, optimizer, random_state=0).fit(rows)
    distances = cdist(rows, model.cluster_centers_)
    assert model.objective_value_ == pytest.approx(distances.min(axis=1).sum())
    assert model.objective_value_ == pytest.approx(value, abs=0.03)
    assert list(model.labels_) == list(model.predict(rows)) == list(distances.argmin(axis=1))


def test_centres_with_no_rows_come_last_and_bad_names_are_refused():
    rows = np.repeat([[0.0, 0.0], [1.0, 1.0]], 5, axis=0)
    with pytest.warns(ConvergenceWarning, match="Only 2 rows differ, so 4 of the 6 clusters are"):
        assert set(CentroidClustering(6, "random", 5, random_state=1).fit_predict(rows)) == {0, 1}
    with pytest.raises(LuciolaError, match="needs labels"):
        CentroidClustering(2, "exact").fit(rows)


@pytest.fixture
def flowers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    iris = load_dataset("iris")
    table = iris.data.assign(kind=iris.target)
    table.loc[150] = [np.nan, 1, 1, 1, iris.target[0]]
    table.to_csv("flowers.csv", index=False)


SMALL = ["--out", "out", "--methods", "fa", "--runs", "6", "--budget", "3000", "--cores", "1"]


@pytest.mark.slow
def test_a_file_without_labels_and_then_with_them(flowers, capsys):
    main(["cluster", "flowers.csv", "--clusters", "3", *SMALL])
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("96.6555", "not numbers: kind", "number: 1 row"))
    assert "adjusted_rand" not in load_runs("out")
    centres = pd.read_csv("out/tables/clustering_centres.csv", index_col=[0, 1])
    assert list(centres.loc[("flowers", "Rows")]) == [61, 50, 39]
    best = cdist(load_dataset("iris").data, centres[1:].T).min(axis=1).sum()
    assert best == pytest.approx(96.6555, abs=1e-3)

    main(["cluster", "flowers.csv", "--target", "kind", "--add", "authors:Tidy", *SMALL])
    table = pd.read_csv("out/tables/clustering.csv", index_col=[0, 1]).loc["flowers"]
    assert list(table) == ["fa", "Tidy", "k-means", "cooper"]
    values = load_runs("out").query("method == 'fa'")["objective"]
    assert list(table["fa"][:3]) == pytest.approx([values.min(), values.mean(), values.max()])
    assert table.loc["Mean gap", "k-means"] == pytest.approx(97.3259 / 96.65548 - 1, 1e-3)
    assert list(table.loc["Got there", ["k-means", "cooper"]]) == [0, 100]
    assert table.loc["ARI", "k-means"] == pytest.approx(0.7302, abs=1e-4)
    assert table.loc["Error (%)", "k-means"] == pytest.approx(100 * 16 / 150, abs=1e-4)
    verdicts = pd.read_csv("out/tables/verdicts.csv", index_col=0)["verdict"]
    assert (
        verdicts["Tidy beats Cooper's method at clustering, by the sum of distances."]
        == "not supported"
    )

    with pytest.raises(SystemExit, match="1"):  # what was stored without labels is not reused
        main(["compare", "flowers.csv", "--out", "out", "--replace"])
    assert "--target" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_on_squares_of_scaled_rows(flowers):
    main(["cluster", "iris", "--objective", "sse", "--scaling", "min-max", *SMALL])
    bounds = pd.read_csv("out/tables/clustering_bounds.csv").iloc[0]
    assert (bounds["best"], bounds["lower"]) == pytest.approx((6.998114, 6.991116), abs=1e-6)
    assert "by the sum of squared distances" in pd.read_csv("out/tables/verdicts.csv").iloc[0, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give --clusters, or --target"),
        (["--clusters", "151"], "too few for 151 clusters"),
        (["--clusters", "0"], "'clusters'"),
        (["--clusters", "2", "--add", "sklearn.svm:SVC"], "SVC is no optimizer"),
    ],
)
def test_bad_input_is_one_line(arguments, message, flowers, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["cluster", "flowers.csv", *SMALL, *arguments])
    assert message in capsys.readouterr().err.splitlines()[-1]
