"""What the classifier does with no optimizer named."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.datasets import load_digits

from luciola import CentroidClassifier, LuciolaError, load_dataset, make_preprocessor
from luciola.centroids.smoothed_descent import _slope


def test_on_digits_it_gives_the_optimum_and_fa_does_not():
    X, y = load_digits(return_X_y=True)
    model = CentroidClassifier().fit(X, y)
    assert model.optimality_gap_ == 0
    for digit, centroid in enumerate(model.centroids_):  # at a median, the rows' pulls cancel
        offsets = X[y == digit] - centroid
        pulls = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
        assert np.abs(pulls.sum(axis=0)).max() < 1e-6
    assert CentroidClassifier("fa", budget=200, random_state=0).fit(X, y).optimality_gap_ > 0.1


def test_on_the_mixed_objective_it_beats_the_swarms_with_a_twentieth_of_their_budget():
    cancer = load_dataset("cancer")
    X, y = make_preprocessor().fit_transform(cancer.data), cancer.target
    model = CentroidClassifier(objective="mixed", budget=1000, random_state=0).fit(X, y)
    for swarm in ("fa", "srfa", "pso"):
        rival = CentroidClassifier(swarm, "mixed", random_state=0).fit(X, y)
        assert model.objective_value_ < rival.objective_value_

    own = model.centroids_[np.searchsorted(model.classes_, y)]
    distance = np.linalg.norm(X - own, axis=1).mean() / np.linalg.norm(np.ptp(X, axis=0))
    assert model.objective_value_ == pytest.approx((1 - model.score(X, y) + distance) / 2)
    assert len(model.history_) == 1000
    assert (np.diff(model.history_) <= 0).all()
    first = model.centroids_
    assert np.array_equal(model.fit(X, y).centroids_, first)
    with pytest.raises(LuciolaError, match="budget"):
        model.set_params(budget=0).fit(X, y)


def test_the_slope_against_differences():
    rng = np.random.default_rng(0)
    rows, labels, centroids = rng.random((30, 5)), np.arange(30) % 3, rng.random((3, 5))

    def smoothed(flat):
        distances = cdist(rows, flat.reshape(3, 5))
        is_own = np.eye(3, dtype=bool)[labels]
        own, rival = distances[is_own], np.where(is_own, np.inf, distances).min(axis=1)
        return (own + 2.0 * expit((own - rival) / 0.1)).sum()

    expected = approx_fprime(centroids.ravel(), smoothed)
    assert _slope(rows, labels, centroids, 0.1, 2.0).ravel() == pytest.approx(expected, abs=1e-4)
