"""A yardstick that shows how far a bias alone gets on a function."""

from dataclasses import dataclass

import numpy as np

from luciola.optimizers.problem import Problem

_POINTS = 501
_ZOOMS = 4


@dataclass(frozen=True)
class DiagonalProbe:
    """Tries the centre of the box first, and then only points whose coordinates are all equal."""

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        """Scan the diagonal, then ever closer around its best point; see `Optimizer.search`."""
        problem(np.full(problem.dimension, 0.5))
        low, high = 0.0, 1.0
        for _ in range(_ZOOMS):
            places = np.linspace(low, high, _POINTS)
            best = int(problem.evaluate(np.outer(places, np.ones(problem.dimension))).argmin())
            low, high = places[max(best - 1, 0)], places[min(best + 1, _POINTS - 1)]
