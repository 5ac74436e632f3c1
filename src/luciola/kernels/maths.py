"""Scalar arithmetic that rounds alike everywhere.

C libraries differ in the last bit of exp and pow, and a swarm amplifies that into another result.
"""

import math
from typing import Any

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.kernels.compiler import borrowing, inlined, kernel
from luciola.kernels.simd import (
    PART,
    add,
    four_zeros,
    lane,
    load_four,
    load_part,
    multiply,
    store_part,
    subtract,
    where_less,
)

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
def clip_lanes(x: Any) -> Any:
    """`clip` for each lane of a vector."""
    x = where_less(x, 0.0, 0.0, x)
    return where_less(1.0, x, 1.0, x)


@borrowing
def squared_distance(first: Floats, i: int, second: Floats, j: int) -> float:
    """The squared distance from row i of `first` to row j of `second`.

    It keeps four partial sums, which the processor works on in parallel.
    """
    size = first.shape[1]
    sums = four_zeros()
    for quad in range(size // 4):
        offsets = subtract(load_four(first, i, 4 * quad), load_four(second, j, 4 * quad))
        sums = add(sums, multiply(offsets, offsets))
    s0, s1, s2, s3 = lane(sums, 0), lane(sums, 1), lane(sums, 2), lane(sums, 3)
    for k in range(size - size % 4, size):
        s0 += (first[i, k] - second[j, k]) ** 2
    return (s0 + s1) + (s2 + s3)


@borrowing
def copy_row(source: Floats, i: int, target: Floats, j: int) -> None:
    """Copy row i of `source` to row j of `target`."""
    # Slice assignment would cost seconds to compile and an overlap check to run.
    for k in range(source.shape[1]):
        target[j, k] = source[i, k]


@borrowing
def copy_point(source: Floats, i: int, target: Floats, j: int) -> None:
    """`copy_row` for C-contiguous matrices, which is faster on short rows."""
    for k in range(0, source.shape[1], PART):
        store_part(target, j, k, load_part(source, i, k))


@kernel
def ranking(values: Floats) -> Ints:
    """Indices from the lowest value up, ties in order. No value may be NaN.

    At a population's size, counting beats sorting, whose branches the processor cannot foresee.
    """
    count = len(values)
    memory = np.zeros(2 * count, dtype=np.intp)
    order, ties = memory[:count], memory[count:]
    for i in range(count):
        lower = 0
        for j in range(count):
            lower += values[j] < values[i]
        order[lower + ties[lower]] = i
        ties[lower] += 1
    return order
