"""Functions in EvoCluster's form."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from luciola import CentroidClustering, LuciolaError, check_optimizer, load_dataset, minimize
from luciola.optimizers import get_optimizer


def drift(objf, lb, ub, dim, PopSize, iters, k, points, metric, seen=None):
    """Starts from some of the rows, and calls the objective as EvoCluster's functions do."""
    rng = np.random.default_rng()
    best, least = points[rng.choice(len(points), k, replace=False)].ravel(), np.inf
    for _ in range(PopSize * iters):
        trial = np.clip(best + rng.normal(0, 0.03 * (ub - lb), dim), lb, ub)
        startpts = trial.reshape(k, dim // k)
        if objf.__name__ in ("SSE", "SC", "DI"):
            fitness, labels = objf(startpts, points, k, metric)
        else:
            fitness, labels = objf(startpts, points, k)
        assert len(labels) == len(points)
        if fitness < least:
            best, least = trial, fitness
    if seen is not None:
        seen.append((startpts, points, metric, fitness, labels))


def test_on_a_clustering_problem_it_gets_the_rows_in_the_centres_units():
    rows, seen = load_dataset("wine").data.to_numpy(), []
    optimizer = get_optimizer(drift, seen=seen)
    model = CentroidClustering(3, optimizer=optimizer, budget=200, random_state=0).fit(rows)
    startpts, points, metric, fitness, labels = seen[-1]
    low, span = rows.min(axis=0), np.ptp(rows, axis=0)
    assert metric == "euclidean"
    assert np.allclose(low + points * span, rows)
    distances = cdist(rows, low + startpts * span)
    assert fitness == pytest.approx(distances.min(axis=1).sum())
    assert labels == distances.argmin(axis=1).tolist()
    assert model.objective_value_ <= fitness


@pytest.mark.parametrize("bounds", [[(-4, 6)] * 3, [(-4, 6), (0, 2), (-9, 1.5)]])
def test_it_minimises_a_function_that_has_no_rows(bounds):
    result = minimize(lambda x: np.square(x - 1).sum(), bounds, method=drift, budget=600, seed=0)
    assert result.nfev == 600
    assert result.fun < 0.05


def test_made_up_rows_differ_between_runs_and_favour_no_part_of_the_box():
    seen = []
    for seed in (0, 1):
        minimize(np.sum, [(-4, 6)] * 9, method=drift, budget=20, seed=seed, seen=seen)
    points = seen[-1][1]
    assert not np.array_equal(points, seen[0][1])
    assert np.histogram(points, 4, (-4, 6))[0] == pytest.approx([points.size / 4] * 4, rel=0.25)


@pytest.mark.slow
def test_it_keeps_the_contract():
    check_optimizer(drift)


def test_the_problems_own_arguments_are_no_settings_and_it_scores_all_the_rows():
    def sampler(objf, lb, ub, dim, n, steps, k, points):
        objf(np.zeros((k, dim // k)), points[:5], k)

    with pytest.raises(LuciolaError, match="'k' comes from the problem"):
        get_optimizer(drift, k=3)
    with pytest.raises(LuciolaError, match="other rows"):
        minimize(np.sum, [(0, 1)], method=sampler)


def test_three_further_settings_do_not_make_this_form():
    def swarm(objf, lb, ub, dim, n, steps, k, c1, c2):
        objf([k + c1 + c2])

    assert minimize(np.sum, [(0, 9)], method=swarm, k=1, c1=2, c2=3).fun == pytest.approx(6)
