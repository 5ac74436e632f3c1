"""Test functions, each with its minimum at 0: seven classic ones, and BBOB's 24.

Each run has its minimum at a place of its own, since many swarms are drawn to the centre of the box
or to its diagonal. Scattering redraws one coordinate at a time, which suits a separable function,
so rotated ones stand beside the plain.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from luciola._util.arrays import Floats

Formula = Callable[[Floats], Floats]
"""Takes one point a row, and returns a value for each."""


@dataclass(frozen=True)
class Function:
    """A classic test function on the box from -half_width to half_width in each coordinate."""

    name: str
    formula: str
    """Its name in `classic_formulas`."""
    half_width: float
    rotated: bool = False

    def instance(self, dimension: int, number: int, rng: np.random.Generator) -> Formula:
        """Return the function on the unit box, with a random shift and any rotation."""
        optimum = 0.2 + 0.6 * rng.random(dimension)
        rotation = random_rotation(dimension, rng) if self.rotated else None
        return self.with_minimum_at(optimum, rotation)

    def with_minimum_at(self, optimum: Floats, rotation: Floats | None = None) -> Formula:
        """Return the function on the unit box, with its minimum at that point of it."""
        from luciola.experiments.classic_formulas import ShiftedFormula  # planning needs no numba

        return ShiftedFormula(self.formula, optimum, 2 * self.half_width, rotation)


def classic() -> list[Function]:
    return [
        Function("shifted sphere", "sphere", 100),
        Function("shifted Rosenbrock", "rosenbrock", 2.048),
        Function("shifted Schwefel", "schwefel", 500),
        Function("shifted Rastrigin", "rastrigin", 5.12),
        Function("rotated Rastrigin", "rastrigin", 5.12, rotated=True),
        Function("rotated Ackley", "ackley", 32.768, rotated=True),
        Function("rotated Griewank", "griewank", 600, rotated=True),
    ]


def random_rotation(dimension: int, rng: np.random.Generator) -> Floats:
    """Draw an orthogonal matrix uniformly, by Gram-Schmidt on normal draws."""
    axes = rng.normal(size=(dimension, dimension))
    for i, axis in enumerate(axes):
        for earlier in axes[:i]:
            axis -= (axis * earlier).sum() * earlier
        axis /= np.sqrt((axis * axis).sum())
    return axes


@dataclass(frozen=True)
class Bbob:
    """A function of the BBOB suite, from the library ioh.

    N. Hansen, S. Finck, R. Ros and A. Auger (2009), INRIA report RR-6829.
    """

    name: str
    identifier: int
    half_width: float = 5

    def instance(self, dimension: int, number: int, rng: np.random.Generator) -> Formula:
        """Return BBOB's instance `number` + 1 on the unit box, less its minimum."""
        import ioh

        suite = ioh.ProblemClass.BBOB
        problem: Any = ioh.get_problem(self.identifier, number + 1, dimension, suite)
        least = problem.optimum.y

        def objective(points: Floats) -> Floats:
            values = problem((points - 0.5) * (2 * self.half_width)) if len(points) else []
            return np.asarray(values, dtype=float) - least

        return objective


def bbob() -> list[Bbob]:
    import ioh

    names = ioh.ProblemClass.BBOB.problems
    return [Bbob(f"f{identifier} {name}", identifier) for identifier, name in names.items()]
