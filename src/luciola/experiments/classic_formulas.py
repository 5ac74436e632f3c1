"""The classic test functions' formulas, compiled. Each takes a point, and is 0 at the origin."""

import numpy as np

from luciola._util.arrays import Floats
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.maths import cos_of_turns, exp
from luciola.kernels.objective import CompiledObjective
from luciola.kernels.packing import Packed, array, layout, unpack

FORMULAS = "sphere", "rosenbrock", "rastrigin", "schwefel", "ackley", "griewank"
_SPHERE, _ROSENBROCK, _RASTRIGIN, _SCHWEFEL, _ACKLEY, _GRIEWANK = range(len(FORMULAS))
_INSTANCE = layout(int, array(1), float, array(2))
_TURN = 2 * np.pi


class ShiftedFormula(CompiledObjective):
    """A formula on the unit box, taken at `rotation @ (point - optimum) * width`."""

    def __init__(
        self, formula: str, optimum: Floats, width: float, rotation: Floats | None = None
    ) -> None:
        optimum = np.array(optimum, dtype=np.float64)
        matrix = np.empty((0, 0)) if rotation is None else np.array(rotation, np.float64, order="C")
        if rotation is not None and matrix.shape != (len(optimum), len(optimum)):
            raise ValueError("The rotation must have a row and a column for each coordinate.")
        instance = Packed(_INSTANCE, FORMULAS.index(formula), optimum, width, matrix)
        super().__init__(_score, instance, len(optimum))


@inlined
def sphere(z: Floats) -> float:
    total = 0.0
    for k in range(len(z)):
        total += z[k] * z[k]
    return total


@inlined
def rosenbrock(z: Floats) -> float:
    total = 0.0
    for k in range(len(z) - 1):
        x, next_x = z[k] + 1, z[k + 1] + 1
        valley = next_x - x * x
        total += 100 * (valley * valley) + (1 - x) * (1 - x)
    return total


@inlined
def rastrigin(z: Floats) -> float:
    total = 0.0
    for k in range(len(z)):
        total += z[k] * z[k] + 10 * (1 - cos_of_turns(z[k]))
    return total


@inlined
def schwefel(z: Floats) -> float:
    """Schwefel's function as the CEC suites modify it, so that it can be shifted.

    The plain one has deeper minima beyond 500, so there it is folded back and given a penalty.
    """
    total = 0.0
    for k in range(len(z)):
        x = z[k] + 420.9687462275036
        beyond = abs(x) - 500
        if beyond > 0:
            x = np.copysign(500 - beyond % 500, x)
            total += beyond * beyond / (10_000 * len(z))
        sine = cos_of_turns(np.sqrt(abs(x)) / _TURN - 0.25)
        total += 418.9828872724338 - x * sine
    return total


@inlined
def ackley(z: Floats) -> float:
    cosines = 0.0
    for k in range(len(z)):
        cosines += cos_of_turns(z[k])
    bowl = 20 * (1 - exp(-0.2 * np.sqrt(sphere(z) / len(z))))
    return bowl + np.e * (1 - exp(cosines / len(z) - 1))


@inlined
def griewank(z: Floats) -> float:
    ripples = 1.0
    for k in range(len(z)):
        ripples *= cos_of_turns(z[k] / (_TURN * np.sqrt(k + 1.0)))
    return 1 + sphere(z) / 4000 - ripples


@kernel
def _score(points: Floats, instance: int, values: Floats) -> None:
    """Put in `values` the formula's value at each point, once it is shifted and rotated."""
    formula, optimum, width, rotation = unpack(instance, _INSTANCE)
    dimension = len(optimum)
    shifted, z = np.empty(dimension), np.empty(dimension)
    for p in range(len(points)):
        for k in range(dimension):
            z[k] = shifted[k] = (points[p, k] - optimum[k]) * width
        for axis in range(len(rotation)):
            total = 0.0
            for k in range(dimension):
                total += rotation[axis, k] * shifted[k]
            z[axis] = total
        if formula == _SPHERE:
            values[p] = sphere(z)
        elif formula == _ROSENBROCK:
            values[p] = rosenbrock(z)
        elif formula == _RASTRIGIN:
            values[p] = rastrigin(z)
        elif formula == _SCHWEFEL:
            values[p] = schwefel(z)
        elif formula == _ACKLEY:
            values[p] = ackley(z)
        else:
            values[p] = griewank(z)
