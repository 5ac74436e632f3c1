import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from luciola import CentroidClassifier, LuciolaError, load_dataset, make_preprocessor
from luciola.centroids import exact
from luciola.centroids.objectives import Distance, Mixed, nearest
from luciola.datasets.catalogue import MAIN_SETS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@parametrize_with_checks(
    [
        CentroidClassifier(),
        CentroidClassifier("fa", budget=2000),
        CentroidClassifier(objective="mixed", budget=30),
        CentroidClassifier("mean"),
        CentroidClassifier("srfa", "mixed", 2000),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@given(
    st.integers(0, 999), st.integers(1, 4), st.integers(1, 7), st.integers(4, 60), st.integers(1, 5)
)
def test_objectives_against_numpy(seed, classes, inputs, count, candidates):
    rng = np.random.default_rng(seed)
    rows = rng.integers(-2, 3, (count, inputs)).astype(float)  # whole numbers make exact ties
    labels = rng.permutation(np.arange(count) % classes)
    points = rng.integers(0, 5, (candidates, classes * inputs)) / 4
    span = np.ptp(rows, axis=0)
    values = zip(points, Distance(rows, labels)(points), Mixed(rows, labels)(points), strict=True)
    for point, distance, mixed in values:
        centroids = rows.min(axis=0) + point.reshape(classes, inputs) * span
        to_all = cdist(rows, centroids)
        eq7, error = (
            to_all[np.arange(count), labels].mean(),
            np.mean(to_all.argmin(axis=1) != labels),
        )
        assert distance == pytest.approx(eq7)
        assert mixed == pytest.approx(error / 2 + eq7 / (np.linalg.norm(span) or 1) / 2)
        assert np.array_equal(nearest(rows, centroids), to_all.argmin(axis=1))


@given(st.integers(0, 999), st.integers(1, 40), st.integers(1, 5))
def test_a_point_has_the_same_value_alone_and_in_a_batch(seed, inputs, candidates):
    rng = np.random.default_rng(seed)
    rows, labels = rng.random((40, inputs)), np.arange(40) % 2
    distance, points = Distance(rows, labels), rng.random((candidates, 2 * inputs))
    assert distance(points).tolist() == [distance(point[None])[0] for point in points]


@pytest.mark.parametrize(
    ("rows", "median", "distance"),
    [
        ([[0], [0], [0], [10], [20]], [0], 6),
        ([[0.1, 0.7]] * 7, [0.1, 0.7], 0),
        ([[3, 4]], [3, 4], 0),
        ([[0, 0], [1, 0], [-1, 0.1]], [0, 0], (1 + np.hypot(1, 0.1)) / 3),  # an obtuse corner
        ([[0, 0], [2, 0], [0, 2], [2, 2]], [1, 1], np.sqrt(2)),
    ],
)
def test_medians_by_hand(rows, median, distance):
    model = CentroidClassifier("exact").fit(rows, [0] * len(rows))
    assert model.centroids_.tolist() == [median]
    assert model.objective_value_ == pytest.approx(distance, abs=0)
    assert model.optimality_gap_ == model.certificate_ == 0


@given(st.integers(0, 999), st.integers(1, 4), st.integers(1, 15), st.booleans())
def test_no_general_solver_beats_the_exact_one(seed, inputs, count, graded):
    rows = np.random.default_rng(seed).normal(size=(count, inputs)).round(0 if graded else 9)
    model = CentroidClassifier("exact").fit(rows, np.zeros(count))
    eq7 = lambda c: np.linalg.norm(rows - c, axis=1).mean()  # noqa: E731
    rival = optimize.minimize(eq7, rows.mean(axis=0), method="Nelder-Mead", tol=1e-10).fun
    assert model.objective_value_ <= rival + 1e-9
    assert model.certificate_ < 1e-5


@given(st.integers(0, 999))
def test_the_certificate_bounds_the_error_of_any_point(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(12, 3))
    least = 12 * CentroidClassifier("exact").fit(rows, np.zeros(12)).objective_value_
    for point in (rng.normal(size=(1, 3)), rows[:1].copy()):
        move, distances = np.empty(3), cdist(rows, point)[:, 0]
        total, bound, closest = exact._weiszfeld(rows, point, move)
        assert (total, closest) == (pytest.approx(distances.sum()), distances.argmin())
        assert total - least <= bound + 1e-12
        if distances.all():
            assert point[0] + move == pytest.approx(np.average(rows, axis=0, weights=1 / distances))


@pytest.mark.parametrize("optimizer", ["exact", "mean", "fa", "pso", "ga", "abc", "srfa"])
def test_a_constant_column_and_small_integers(optimizer):
    rows, labels = np.array([[0, 7], [2, 7], [248, 7], [250, 7]]), list("aabb")
    model = CentroidClassifier(optimizer, budget=500, random_state=0)
    from_floats = model.fit(rows.astype(float), labels).centroids_
    assert np.array_equal(model.fit(rows.astype(np.uint8), labels).centroids_, from_floats)
    assert model.predict([[1, 7]]).tolist() == ["a"]


def test_a_tie_goes_to_the_first_class():
    assert CentroidClassifier("mean").fit([[0], [2]], ["b", "a"]).predict([[1]]).tolist() == ["a"]


def test_the_gap_is_a_difference_where_the_optimum_is_zero():
    model = CentroidClassifier("random", budget=5, random_state=0).fit([[0], [2]], [0, 1])
    assert model.optimality_gap_ == model.objective_value_ > 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimizer": "exact", "objective": "mixed"}, "no exact solver"),
        ({"optimizer": "exat"}, "Did you mean 'exact'"),
        ({"objective": "mix"}, "Did you mean 'mixed'"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(LuciolaError, match=message):
        CentroidClassifier(**settings).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("objective", ["distance", "mixed"])
def test_memory_does_not_grow_with_rows_times_classes_times_inputs(objective):
    rows, labels = np.random.default_rng(0).random((4000, 50)), np.arange(4000) % 40
    model = CentroidClassifier("pso", objective, budget=20).fit(rows, labels)
    tracemalloc.start()
    model.fit(rows, labels).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * rows.nbytes


@pytest.mark.parametrize("name", ["iris", "wine", "cancer"])
@pytest.mark.parametrize("optimizer", ["fa", "pso", "ga", "abc"])
def test_default_settings_reach_the_optimum(name, optimizer):
    dataset = load_dataset(name)
    rows = make_preprocessor().fit_transform(dataset.data)
    models = [CentroidClassifier(optimizer, random_state=seed) for seed in range(5)]
    gaps = [model.fit(rows, dataset.target).optimality_gap_ for model in models]
    assert min(gaps) > -1e-12
    assert np.median(gaps) <= 1e-3


@pytest.mark.parametrize("name", MAIN_SETS)
@pytest.mark.usefixtures("all_sets")
def test_the_exact_solver_against_an_independent_implementation(name, independent):
    expected = pd.read_csv(independent / "expected.csv", index_col=0).loc[name]
    dataset = load_dataset(name)
    cases = [(slice(None), slice(None), "all_rows")]
    assert bool(MAIN_SETS[name].order_hash) == pd.notna(expected.optimum_file_order)
    if MAIN_SETS[name].order_hash:
        cases.append((slice(expected.train_rows), slice(expected.train_rows, None), "file_order"))
    for train, test, case in cases:
        rows = make_preprocessor().fit(dataset.data[train]).transform(dataset.data)
        model = CentroidClassifier("exact").fit(rows[train], dataset.target[train])
        assert model.objective_value_ == pytest.approx(expected[f"optimum_{case}"], abs=1e-8)
        assert model.certificate_ < 1e-9
        assert (model.predict(rows[test]) != dataset.target[test]).sum() == expected[
            f"errors_{case}"
        ]
