"""The floor is never wrong, and is tight on the usual sets."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from luciola import LuciolaError, clustering_bounds, load_dataset
from luciola._util.paths import ROOT
from luciola.clustering import bounds
from luciola.clustering.branch_and_bound import PROVED, REFUTED, prove
from luciola.clustering.points import other_versions, points_of
from luciola.datasets.prepared import PreparedData

BOTH = pytest.mark.parametrize("objective", ["distance", "sse"])
METRIC = {"distance": "euclidean", "sse": "sqeuclidean"}


def least_by_all_partitions(rows, clusters, objective):
    """An upper bound within about 1e-9: each part's mean, best row, or Weiszfeld's iteration."""

    @cache
    def cost(part):
        members = rows[[i for i in range(len(rows)) if part >> i & 1]]
        point = members.mean(axis=0)
        if objective == "sse":
            return np.square(members - point).sum()
        for _ in range(150):
            weights = 1 / np.maximum(np.linalg.norm(members - point, axis=1), 1e-300)
            point = weights @ members / weights.sum()
        return cdist([point, *members], members).sum(axis=1).min()

    @cache
    def least(rest, parts):
        if not rest or parts == 1:
            return cost(rest) if rest else 0.0
        inside = (part for part in range(rest + 1) if part & rest == part and part & rest & -rest)
        return min(cost(part) + least(rest - part, parts - 1) for part in inside)

    return least(2 ** len(rows) - 1, clusters)


def small_input(seed):
    rng = np.random.default_rng(seed)
    count, inputs = rng.integers(1, 8), rng.integers(1, 5)
    rows = [
        rng.normal(size=(count, inputs)),
        rng.integers(3, size=(count, inputs)).astype(float),  # duplicates and ties
        rng.normal(size=(count, 1)) * rng.normal(size=inputs),  # collinear
        1e3 + rng.normal(size=(count, inputs)) * 10.0 ** rng.integers(-2, 3, inputs),
    ][seed % 4]
    return rows, int(rng.choice([1, count, *rng.integers(1, count + 1, 4)]))


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(bounds, "_MOST_DESCENTS", 100)
    monkeypatch.setattr(bounds, "_MOST_STEPS", 1000)


@BOTH
@pytest.mark.parametrize("seed", range(60))
def test_against_all_partitions_however_early_it_stops(seed, objective, hasty):
    rows, clusters = small_input(seed)
    least = least_by_all_partitions(rows, clusters, objective)
    for boxes in (0, 3, 50, 100_000):
        found = clustering_bounds(
            rows, clusters, objective=objective, tolerance=1e-5, max_boxes=boxes
        )
        assert 0 <= found.lower <= least
        total = cdist(rows, found.centers, METRIC[objective]).min(axis=1).sum()
        assert found.upper == pytest.approx(total, abs=1e-9)
        assert found.centers.shape == (clusters, rows.shape[1])
    assert found.upper == pytest.approx(least, rel=1e-4, abs=1e-9)
    assert found.gap < 0.11


@BOTH
@pytest.mark.parametrize("seed", range(20))
def test_it_holds_even_where_the_search_for_centres_has_failed(seed, objective, hasty, monkeypatch):
    monkeypatch.setattr(bounds, "best_known", lambda rows, clusters, *_: rows[:clusters] + 0.3)
    rows = np.random.default_rng(seed).normal(size=(6, 2))
    found = clustering_bounds(rows, 2 + seed % 2, objective=objective, max_boxes=20_000)
    assert 0 < found.lower <= least_by_all_partitions(rows, 2 + seed % 2, objective) < found.upper


def least_g_by_all_subsets(rows, prices):
    """For squares, g's exact minimum: the best of each subset's own sum at its mean."""
    subsets = (np.arange(1, 2 ** len(rows))[:, None] >> np.arange(len(rows)) & 1).astype(float)
    sums = subsets @ rows
    scatter = subsets @ np.square(rows).sum(axis=1) - np.square(sums).sum(axis=1) / subsets.sum(1)
    return (scatter - subsets @ prices).min()


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from([1e-100, 1.0, 1e100]))
def test_the_proof_for_squares_finds_the_exact_minimum_for_any_prices(seed, unit):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(rng.integers(1, 14), rng.integers(1, 6))).round(1)
    prices = rng.uniform(0, rng.choice([2, 10]), len(rows))
    least = least_g_by_all_subsets(rows, prices)
    outcomes = [
        prove(unit * rows.T.copy(), unit**2 * prices, True, unit**2 * level, 10**7)[0]
        for level in (least + 1e-6, least - 1e-6)
    ]
    assert outcomes == [REFUTED, PROVED]


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_the_proof_for_distances_is_sound_and_sharp_for_any_prices(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(rng.integers(1, 12), rng.integers(1, 4))).round(1)
    prices = rng.uniform(0, 2, len(rows))

    def g(point):
        return np.minimum(0, np.linalg.norm(rows - point, axis=1) - prices).sum()

    least = min(minimize(g, start, method="Nelder-Mead").fun for start in rows)
    outcome, _, point = prove(rows.T.copy(), prices.copy(), False, least + 1e-6, 10**6)
    assert outcome == REFUTED
    assert g(point) < least + 1.001e-6
    outcome, _, point = prove(rows.T.copy(), prices.copy(), False, least - 1e-2, 10**6)
    assert outcome == PROVED or g(point) < least - 1e-2


@BOTH
@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_with_many_rows_no_level_above_a_known_point_is_proved(objective, seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(rng.integers(20, 90), rng.integers(2, 6)))
    prices = rng.uniform(1, 3, len(rows))
    points = rows.copy()
    for _ in range(60):  # each descends to a local minimum of g
        distances = cdist(points, rows, METRIC[objective])
        weights = (distances < prices) / (1 if objective == "sse" else distances + 0.01)
        points = weights @ rows / weights.sum(axis=1, keepdims=True)
    least = np.minimum(0, cdist(points, rows, METRIC[objective]) - prices).sum(axis=1).min()
    assert prove(rows.T.copy(), prices, objective == "sse", least + 1e-6, 10**7)[0] == REFUTED


@pytest.mark.parametrize("name", ["iris", "iris-corrected", "wine", "thyroid", "ecoli", "diabetes"])
def test_the_independent_values(name, independent, all_sets):
    expected = pd.read_csv(independent / "clustering.csv", index_col=0).loc[name]
    loaded = load_dataset(name.removesuffix("-corrected"))
    points = points_of(
        name.removesuffix("-corrected"), PreparedData.from_frame(loaded.data, loaded.target), None
    )
    (points,) = other_versions(points) if name == "iris-corrected" else [points]
    found = clustering_bounds(points.rows, points.clusters)
    assert (len(points.rows), points.clusters) == (expected["rows"], expected["clusters"])
    assert found.upper == pytest.approx(expected["best_known"], rel=1e-6)
    assert found.gap == pytest.approx(1e-3)


def test_the_reported_values_of_all_eight_sets_are_the_independent_ones(independent):
    expected = pd.read_csv(independent / "clustering.csv", index_col=0)
    table = pd.read_csv(ROOT / "tables/clustering_bounds.csv", index_col=0).loc[expected.index]
    assert list(table["best"]) == pytest.approx(list(expected["best_known"]), rel=1e-6)
    assert (table["proved_gap"] <= 1e-3).all()


def test_the_reference_table_reaches_the_independent_values(independent):
    expected = pd.read_csv(independent / "readings.csv", index_col=["dataset", "scaling"])
    table = pd.read_csv(ROOT / "tables/reference.csv", index_col=["dataset", "scaling"])
    table = table.loc[expected.index]
    sizes = ["rows", "columns", "clusters"]
    assert table[sizes].equals(expected[sizes])
    for objective in METRIC:
        assert (table[objective] <= expected[objective] * (1 + 1e-5)).all()
        assert (table[objective] >= expected[objective] * (1 - 1e-3)).all()
        assert (table[f"{objective} floor"] < table[objective]).all()


@pytest.mark.parametrize("scaling", ["none", "min-max", "standard"])
def test_the_independent_sums_of_squares(scaling, independent):
    expected = pd.read_csv(independent / "readings.csv", index_col=["dataset", "scaling"])
    iris = load_dataset("iris")
    points = points_of("iris", PreparedData.from_frame(iris.data, iris.target), None)
    found = clustering_bounds(points.scaled(scaling).rows, 3, objective="sse")
    assert found.upper == pytest.approx(expected.loc[("iris", scaling), "sse"], rel=1e-7)
    assert found.gap == pytest.approx(1e-3)
    assert str(found).startswith("The least sum of squared distances lies between")


def test_with_many_inputs_it_stops_and_says_how_loose(hasty):
    found = clustering_bounds(np.random.default_rng(0).normal(size=(80, 40)), 4, max_boxes=2000)
    assert found.boxes <= 2000
    assert 0.1 < found.gap < 0.6
    assert f"a gap of {100 * found.gap:.3g}%" in str(found)


@pytest.mark.parametrize(
    ("rows", "clusters", "message"),
    [
        ([[1], [2]], 3, "ask for fewer"),
        ([[1], [np.nan]], 1, "leave those rows out"),
        ([["a"], ["b"]], 1, "numbers alone"),
        ([1, 2, 3], 1, "a row for each point"),
        ([[1], [2]], 0, "n_clusters must be"),
        ([[1e200], [2]], 1, "too large"),
    ],
)
def test_bad_input_names_the_cure(rows, clusters, message):
    with pytest.raises(LuciolaError, match=message):
        clustering_bounds(rows, clusters)
