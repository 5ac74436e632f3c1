"""Scalar arithmetic that rounds alike everywhere.

C libraries differ in the last bit of exp and pow, and a swarm amplifies that into another result.
"""

import math

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.kernels.compiler import inlined, kernel

_LN2 = 0.6931471805599453
_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(12, -1, -1))
_SINE_SERIES = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(10, -1, -1))
_ATANH_SERIES = tuple(1 / n for n in range(19, 0, -2))


@inlined
def exp(x: float) -> float:
    """e to the x, for x up to 700, with a relative error under 1e-13."""
    if x < -700.0:
        return 0.0
    doublings = np.floor(x * (1 / _LN2) + 0.5)
    rest = x - doublings * _LN2
    series = 0.0
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    return series * np.int64((np.int64(doublings) + 1023) << 52).view(np.float64)


@inlined
def log(x: float) -> float:
    """The natural logarithm of a positive, normal number."""
    doublings = (np.float64(x * 1.4142135623730951).view(np.int64) >> 52) - 1023
    near_one = x * np.int64((1023 - doublings) << 52).view(np.float64)
    z = (near_one - 1.0) / (near_one + 1.0)
    series = 0.0
    for coefficient in _ATANH_SERIES:
        series = series * (z * z) + coefficient
    return doublings * _LN2 + 2.0 * z * series


@inlined
def cos_of_turns(turns: float) -> float:
    """The cosine of 2 pi times `turns`, with an error under 2e-15."""
    half_angle = np.pi * (turns - np.rint(turns))
    series = 0.0
    for coefficient in _SINE_SERIES:
        series = series * (half_angle * half_angle) + coefficient
    sine = half_angle * series
    return 1.0 - 2.0 * sine * sine


@kernel
def power(base: float, exponent: float) -> float:
    """A non-negative base to a positive exponent."""
    return exp(exponent * log(base)) if base > 1e-300 else 0.0


@inlined
def clip(x: float) -> float:
    """The nearest number in the unit interval."""
    return min(max(x, 0.0), 1.0)


@inlined
def squared_distance(first: Floats, i: int, second: Floats, j: int) -> float:
    """The squared distance from row i of `first` to row j of `second`.

    It keeps four partial sums, which the processor works on in parallel.
    """
    size = first.shape[1]
    s0 = s1 = s2 = s3 = 0.0
    for quad in range(size // 4):
        k = 4 * quad
        s0 += (first[i, k] - second[j, k]) ** 2
        s1 += (first[i, k + 1] - second[j, k + 1]) ** 2
        s2 += (first[i, k + 2] - second[j, k + 2]) ** 2
        s3 += (first[i, k + 3] - second[j, k + 3]) ** 2
    for k in range(size - size % 4, size):
        s0 += (first[i, k] - second[j, k]) ** 2
    return (s0 + s1) + (s2 + s3)


@inlined
def copy_row(source: Floats, i: int, target: Floats, j: int) -> None:
    """Copy row i of `source` to row j of `target`."""
    # Slice assignment would cost seconds to compile and an overlap check to run.
    for k in range(source.shape[1]):
        target[j, k] = source[i, k]


@kernel
def ranking(values: Floats) -> Ints:
    """Indices from the lowest value up, ties in order. No value may be NaN.

    At a population's size, counting beats sorting, whose branches the processor cannot foresee.
    """
    order = np.zeros(len(values), dtype=np.intp)
    for i in range(len(values)):
        rank = 0
        for j in range(len(values)):
            rank += (values[j] < values[i]) | ((values[j] == values[i]) & (j < i))
        order[rank] = i
    return order
