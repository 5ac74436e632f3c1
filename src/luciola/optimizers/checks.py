"""The contract that every optimizer must keep for a comparison to be fair."""

import warnings
from typing import Any

import numpy as np

from luciola._util.arrays import Floats
from luciola.errors import OptimizerError, in_one_line
from luciola.methods import MIN_BUDGET_SHARE
from luciola.optimizers.by_name import get_optimizer
from luciola.optimizers.problem import Optimizer
from luciola.optimizers.run_search import name_of, solve

# Dimensions and budgets. One that is no multiple of a population catches slips in counting.
_LIKE_A_STUDY = (5, 2007), (40, 2000)
_EXTREME = (1, 200), (5, 7)


def check_optimizer(optimizer: Any, *, selects: bool = True) -> None:
    """Try an optimizer on small problems, and raise at a fault that would spoil a study.

    The optimizer must stay in the box, hand in no NaN, spend most of its budget, repeat with one
    seed, and act on the values that it sees. What would not spoil a study is only warned of:
    leaving a few evaluations unspent, or failing in one dimension or on a tiny budget. It returns
    nothing.

    Parameters
    ----------
    optimizer
        Any method that `minimize` takes.
    selects
        False waives the rule that it acts on the values, for blind methods such as random search.

    Raises
    ------
    OptimizerError
        Naming the trial, and the rule that was broken.
    """
    optimizer = get_optimizer(optimizer)
    name = name_of(optimizer)
    harmless = []
    for dimension, budget in (*_LIKE_A_STUDY, *_EXTREME):
        is_extreme = (dimension, budget) in _EXTREME
        try:
            spent = len(_visits(optimizer, dimension, budget))
        except OptimizerError as error:
            if not is_extreme:
                raise
            harmless.append(str(error))
            continue
        fault = f"{_trial(dimension, budget)} {name} stopped after {spent} of {budget} evaluations"
        if spent < MIN_BUDGET_SHARE * budget and not is_extreme:
            raise OptimizerError(f"{fault}; keep searching until the problem ends the search.")
        if spent < budget:
            harmless.append(f"{fault}.")

    dimension, budget = _LIKE_A_STUDY[0]
    trial = _trial(dimension, budget)
    visits = _visits(optimizer, dimension, budget)
    if not np.array_equal(visits, _visits(optimizer, dimension, budget)):
        raise OptimizerError(
            f"{trial} {name} visited different points with one seed; draw from rng or the global "
            "generators alone, and keep no state between searches."
        )
    if np.array_equal(visits, _visits(optimizer, dimension, budget, seed=1)):
        raise OptimizerError(
            f"{trial} {name} visited the same points with two seeds; set no seed of your own."
        )
    if selects and np.array_equal(visits, _visits(optimizer, dimension, budget, sign=-1)):
        raise OptimizerError(
            f"{trial} {name} visited the same points on f and on -f; its selection has no effect."
        )
    for fault in harmless:
        warnings.warn(f"{fault} This would not spoil a study.", stacklevel=2)


def _trial(dimension: int, budget: int) -> str:
    """The words with which a message names a trial."""
    noun = "dimensions" if dimension > 1 else "dimension"
    return f"In the trial with {dimension} {noun} and budget {budget},"


def _visits(
    optimizer: Optimizer, dimension: int, budget: int, seed: int = 0, sign: int = 1
) -> Floats:
    """Every point that the optimizer evaluates on a bowl, which `sign=-1` turns upside down."""
    visited = []

    def bowl(points: Floats) -> Floats:
        visited.append(points.copy())
        # The bottom lies near a wall, which tempts a search out of the box.
        return sign * np.square(points - 0.97).sum(axis=1)

    try:
        solve(optimizer, bowl, dimension, budget, np.random.default_rng(seed))
    except OptimizerError as error:
        raise OptimizerError(f"{_trial(dimension, budget)} {error}") from None
    except Exception as error:
        where = " on a function with negative values" if sign < 0 else ""
        cause = f"{name_of(optimizer)} raised {in_one_line(error)}{where}."
        raise OptimizerError(f"{_trial(dimension, budget)} {cause}") from error
    return np.concatenate(visited)
