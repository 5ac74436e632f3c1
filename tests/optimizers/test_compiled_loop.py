"""A loop that is compiled whole does just what Python does with the same lines."""

import pickle
import signal
import threading
from _thread import interrupt_main
from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from luciola import OptimizerError
from luciola.centroids.objectives import Distance, Mixed, SumOfDistances
from luciola.ensembles.vote import VoteLoss
from luciola.experiments.benchmark_functions import classic
from luciola.optimizers import OPTIMIZERS, BeeColony, Clipped, Firefly, ParticleSwarm
from luciola.optimizers.problem import Problem, SearchEnded
from luciola.optimizers.run_search import solve

ROWS, LABELS = np.random.default_rng(0).random((40, 3)), np.arange(40) % 3


def objectives():
    rng = np.random.default_rng(0)
    return [
        Distance(ROWS, LABELS),
        Mixed(ROWS, LABELS),
        SumOfDistances(ROWS, 4),
        VoteLoss(rng.random((3, 40, 3)), LABELS),
        classic()[-1].instance(17, 0, rng),
    ]


def outcome(optimizer, objective, budget=300, in_python=False):
    """The history, the best point, and the generator's next number."""
    rng = np.random.default_rng(1)
    function = objective.__call__ if in_python else objective
    found = solve(optimizer, function, objective.dimension, budget, rng)
    return [*found.history, *found.point, rng.random()]


@pytest.mark.parametrize("method", OPTIMIZERS)
def test_both_ways_give_the_same_bits(method, monkeypatch):
    cases = [
        (OPTIMIZERS[method](population), objective, budget)
        for objective in objectives()
        for population, budget in [(20, 1), (20, 400), (7, 333)]
    ]
    expected = [outcome(*case, in_python=True) for case in cases]
    monkeypatch.delattr(Problem, "evaluate")  # a compiled loop never returns to it
    assert [outcome(*case) for case in cases] == expected


@pytest.mark.parametrize("limit", [1, 10**30])
def test_scouts_draw_alike_wherever_the_budget_ends(limit):
    case = BeeColony(4, limit=limit), Distance(ROWS, LABELS)
    for budget in range(1, 40):
        assert outcome(*case, budget) == outcome(*case, budget, in_python=True)


def test_a_subclass_keeps_its_own_methods():
    class NeverCools(Firefly):
        def cooling(self, problem):
            return 1.0

    distance = Distance(ROWS, LABELS)
    assert outcome(NeverCools(), distance) == outcome(Firefly(alpha_decay=1), distance)
    assert outcome(NeverCools(), distance) != outcome(Firefly(), distance)
    assert outcome(Clipped("fa"), distance) == outcome(Firefly(), distance)


def test_a_search_can_go_on_from_earlier_evaluations():
    distance, histories = Distance(ROWS, LABELS), []
    for objective in distance, distance.__call__:
        problem = Problem(objective, distance.dimension, 200)
        problem.evaluate(np.full((50, distance.dimension), 0.5))
        with pytest.raises(SearchEnded):
            Firefly().search(problem, np.random.default_rng(0))
        assert problem.evaluations == 200
        histories.append(problem._history)
    assert_array_equal(*histories)


@pytest.mark.parametrize("in_python", [False, True])
def test_nan_is_refused(in_python):
    overflowing = Firefly(beta0=1e308, beta_min=1e308)
    with pytest.raises(OptimizerError, match="Firefly handed in NaN"):
        outcome(overflowing, Distance(ROWS, LABELS), in_python=in_python)


def test_other_threads_run_and_ctrl_c_stops_a_long_search():
    objective = SumOfDistances(np.random.default_rng(0).random((20_000, 10)), 5)
    outcome(ParticleSwarm(), objective, 1)
    problem = Problem(objective, objective.dimension, 10**6)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.1, interrupt_main).start()
        with pytest.raises(KeyboardInterrupt):
            ParticleSwarm().search(problem, np.random.default_rng(0))
    finally:
        signal.signal(signal.SIGINT, before)
    assert problem.evaluations < problem.budget


def test_a_copy_of_an_objective_has_its_own_data():
    for objective in objectives():
        for copy in deepcopy(objective), pickle.loads(pickle.dumps(objective)):
            assert copy.data.address != objective.data.address
            assert outcome(Firefly(), copy) == outcome(Firefly(), objective)


def test_points_of_the_wrong_size_are_refused():
    with pytest.raises(ValueError, match="Expected 9 columns, but got 4"):
        solve(Firefly(), Distance(ROWS, LABELS), 4, 10, np.random.default_rng(0))
