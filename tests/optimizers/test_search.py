import os
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import Bounds

from examples.hill_climber import HillClimber
from examples.niapy_bat import Bat
from examples.scipy_de import DifferentialEvolution
from luciola import LuciolaError, OptimizerError, check_optimizer, minimize
from luciola.optimizers import OPTIMIZERS, Firefly

BOX = [(-1, 2)] * 3


def bowl(x):
    return float(np.sum((x - 0.3) ** 2))


def watched(function):
    seen = []
    return seen, lambda x: seen.append(x.copy()) or function(x)


@pytest.mark.parametrize(
    "method", [*OPTIMIZERS, HillClimber(), DifferentialEvolution(), Bat()], ids=str
)
def test_keeps_the_contract(method):
    check_optimizer(method, selects=method != "random")


@pytest.mark.parametrize("method", OPTIMIZERS)
@pytest.mark.parametrize("budget", [1, 7, 1007])
def test_the_budget_is_exact_and_the_answer_is_the_best_point_seen(method, budget):
    seen, function = watched(bowl)
    result = minimize(function, BOX, method=method, budget=budget, seed=0)
    values = [bowl(x) for x in seen]
    assert len(seen) == result.nfev == budget
    assert np.array_equal(result.x, seen[np.argmin(values)])
    assert result.fun == min(values)
    assert np.array_equal(result.history, np.minimum.accumulate(values))


@given(
    st.sampled_from(list(OPTIMIZERS)),
    st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(0, 1e6)), min_size=1, max_size=4),
    st.integers(4, 9),
)
def test_no_point_lies_outside_any_box(method, spans, population):
    low, high = np.array([(start, start + width) for start, width in spans]).T
    seen, function = watched(lambda x: -x.sum())
    minimize(function, Bounds(low, high), method=method, budget=150, seed=0, population=population)
    assert ((low <= np.array(seen)) & (np.array(seen) <= high)).all()


@pytest.mark.parametrize("method", [name for name in OPTIMIZERS if name != "random"])
def test_finds_a_bowls_bottom_even_where_the_function_is_partly_undefined(method):
    result = minimize(
        lambda x: np.nan if x[0] < 0 else bowl(x), BOX, method=method, budget=6000, seed=0
    )
    assert result.x == pytest.approx([0.3] * 3, abs=0.01)


def test_vectorized_gives_the_same_search():
    one = minimize(bowl, BOX, budget=300, seed=3)
    many = minimize(
        lambda x: ((x - 0.3) ** 2).sum(axis=1), BOX, budget=300, seed=3, vectorized=True
    )
    assert np.array_equal(one.history, many.history)


def test_a_scout_replaces_a_stale_source():
    batches = []
    flat = lambda x: batches.append(len(x)) or np.zeros(len(x))  # noqa: E731
    minimize(flat, BOX, method="abc", budget=52, limit=1, vectorized=True)
    assert batches == [10, 10, 10, 1, 10, 10, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "pos"}, "Did you mean 'pso'"),
        ({"method": Firefly}, "not its class"),
        ({"method": 3}, "search"),
        ({"alfa": 1}, "Did you mean 'alpha'"),
        ({"alpha": -1}, "alpha must be"),
        ({"population": 1.5}, "population must be"),
        ({"budget": 0}, "budget must be"),
        ({"bounds": [(1, 0)]}, "low <= high"),
        ({"bounds": [(0, np.inf)]}, "finite"),
        ({"bounds": [0, 1]}, "pair"),
        ({"vectorized": True}, "one for each point"),
        ({"fun": lambda x: np.nan}, "NaN or infinite at every point"),
    ],
)
def test_bad_arguments_name_the_cure(arguments, message):
    with pytest.raises(LuciolaError, match=message):
        minimize(**{"fun": bowl, "bounds": BOX, "budget": 50} | arguments)


@dataclass
class Rogue:
    act: object

    def search(self, problem, rng):
        self.act(problem, rng)


def forever(make_point):
    def act(problem, rng):
        while True:
            problem(make_point(problem, rng))

    return act


def overspend(problem, rng):
    for _ in range(problem.budget + 5):
        with suppress(BaseException):
            problem(rng.random(problem.dimension))


def hide_an_offence(problem, rng):
    while True:
        with suppress(Exception):
            problem(np.full(problem.dimension, 2.0))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (overspend, "Rogue overspent"),
        (hide_an_offence, "Rogue left the box"),
        (forever(lambda p, _: np.full(p.dimension, -1e-9)), "Rogue left the box"),
        (forever(lambda p, _: np.full(p.dimension, np.nan)), "Rogue handed in NaN"),
        (forever(lambda p, _: np.zeros(p.dimension + 1)), "Rogue handed in an array of shape"),
        (lambda p, _: None, "Rogue evaluated no point"),
        (lambda p, rng: p(rng.random(p.dimension)), "Rogue stopped after 1 of"),
        (forever(lambda p, _: np.full(p.dimension, os.urandom(1)[0] / 255)), "with one seed"),
        (forever(lambda p, _: np.zeros(p.dimension)), "with two seeds"),
        (forever(lambda p, rng: rng.random(p.dimension)), "selection has no effect"),
    ],
)
def test_the_contract_names_each_offence(act, message):
    with pytest.raises(OptimizerError, match=message):
        check_optimizer(Rogue(act))


def test_a_point_that_rounding_puts_past_the_wall_is_scored_on_the_wall():
    seen, function = watched(bowl)
    past_the_wall = Rogue(forever(lambda p, _: np.full(p.dimension, np.nextafter(1, 2))))
    minimize(function, BOX, method=past_the_wall, budget=3)
    assert np.array_equal(seen, np.full((3, 3), 2.0))
