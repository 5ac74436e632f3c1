"""Any function, any box: the optimizers behind an interface like scipy's."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, OptimizeResult

from luciola._util.arrays import Floats
from luciola.errors import LuciolaError
from luciola.optimizers.by_name import get_optimizer
from luciola.optimizers.run_search import solve


def minimize(
    fun: Callable[[Floats], Any],
    bounds: ArrayLike | Bounds,
    *,
    method: Any = "fa",
    budget: int = 20_000,
    seed: int | np.random.Generator | None = None,
    vectorized: bool = False,
    **settings: Any,
) -> OptimizeResult:
    """Minimise `fun` over a box, with `budget` evaluations.

    Parameters
    ----------
    fun
        Takes a point and returns a number. With `vectorized`, takes one point a row and returns
        a number for each. NaN counts as worse than any number.
    bounds
        A (low, high) pair for each coordinate, or scipy's `Bounds`.
    method
        "fa", "pso", "ga", "abc", "random", "cma-es", "de", "l-shade", or the reconstructions "rfa"
        and "srfa". Or an optimizer: one with `search`, a function in EvoloPy's or EvoCluster's
        form, the path of a MATLAB function's `.m` file, or a class or object from niapy, mealpy,
        pygmo or nevergrad.
    budget
        How many points may be evaluated.
    seed
        A number or a NumPy generator that makes the search repeat. With one, the global generators
        are seeded too for an optimizer of yours, and restored.
    vectorized
        Whether `fun` takes many points at once.
    **settings
        Settings of the optimizer, such as `population`.

    Returns
    -------
    OptimizeResult
        `x` and `fun` are the best point ever evaluated and its value, `nfev` counts evaluations,
        and `history` holds the best value after each of them.
    """
    optimizer = get_optimizer(method, **settings)
    low, high = _corners(bounds)

    def from_unit_box(points: Floats) -> Floats:
        return np.minimum(low + points * (high - low), high)  # rounding can overshoot the wall

    def objective(unit_points: Floats) -> Floats:
        points = from_unit_box(unit_points)
        values = np.array(fun(points) if vectorized else [fun(x) for x in points], dtype=np.float64)
        if values.size != len(points):
            raise LuciolaError(
                f"fun returned {values.size} numbers for {len(points)} points. It must return one "
                "for each point; with vectorized=True, a point is a row."
            )
        return values.ravel()

    rng = np.random.default_rng(seed)
    is_seeded = seed is not None
    solution = solve(
        optimizer, objective, len(low), budget, rng, box=(low, high), seeds_globals=is_seeded
    )
    spent = len(solution.history)
    return OptimizeResult(
        x=from_unit_box(solution.point),
        fun=solution.value,
        nfev=spent,
        history=solution.history,
        success=True,
        message=f"Spent {spent} of {budget} evaluations.",
    )


def _corners(bounds: ArrayLike | Bounds) -> tuple[Floats, Floats]:
    """Check the bounds, and return the box's low corner and its high one."""
    advice = "bounds must hold a finite (low, high) pair for each coordinate, with low <= high."
    try:
        pairs = np.column_stack([bounds.lb, bounds.ub]) if isinstance(bounds, Bounds) else bounds
        low, high = np.array(pairs, dtype=np.float64).T
    except (TypeError, ValueError):
        raise LuciolaError(advice) from None
    if low.ndim != 1 or not low.size or not np.all(np.isfinite([low, high]) & (low <= high)):
        raise LuciolaError(advice)
    if (high / 2 - low / 2 > np.finfo(float).max / 2).any():
        raise LuciolaError("bounds are too far apart: high - low overflows. Narrow them.")
    return low, high
