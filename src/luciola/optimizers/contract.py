"""The contract that every optimizer must keep for a comparison to be fair."""

import numpy as np

from luciola.arrays import Floats
from luciola.errors import OptimizerError
from luciola.optimizers.names import get_optimizer
from luciola.optimizers.problem import Optimizer, solve

# Budgets below a population, and not a multiple of one, catch slips in counting.
_DIMENSIONS_AND_BUDGETS = ((1, 200), (5, 7), (5, 1007), (40, 400))


def check_optimizer(optimizer: str | Optimizer, *, selects: bool = True) -> None:
    """Raise `OptimizerError`, naming the broken rule, unless the optimizer keeps the contract.

    It must stay in the box, hand in no NaN, spend exactly its budget, and take all its randomness
    from `rng`. It must also act on the values that it sees; `selects=False` waives that rule, for
    blind methods such as random search.
    """
    optimizer = get_optimizer(optimizer)
    name = type(optimizer).__name__
    for dimension, budget in _DIMENSIONS_AND_BUDGETS:
        spent = len(_visits(optimizer, dimension, budget))
        if spent != budget:
            raise OptimizerError(
                f"{name} stopped after {spent} of {budget} evaluations; "
                "keep searching until the problem ends the search."
            )
    visits = _visits(optimizer)
    if not np.array_equal(visits, _visits(optimizer)):
        raise OptimizerError(
            f"{name} visited different points with one seed; "
            "draw from rng alone, and keep no state between searches."
        )
    if np.array_equal(visits, _visits(optimizer, seed=1)):
        raise OptimizerError(f"{name} visited the same points with two seeds; draw from rng.")
    if selects and np.array_equal(visits, _visits(optimizer, sign=-1)):
        raise OptimizerError(
            f"{name} visited the same points on f and on -f; its selection has no effect."
        )


def _visits(
    optimizer: Optimizer, dimension: int = 5, budget: int = 600, seed: int = 0, sign: int = 1
) -> Floats:
    visited = []

    def bowl(points: Floats) -> Floats:
        visited.append(points.copy())
        # The bottom lies near a wall, which tempts a search out of the box.
        return sign * np.square(points - 0.97).sum(axis=1)

    solve(optimizer, bowl, dimension, budget, np.random.default_rng(seed))
    return np.concatenate(visited)
