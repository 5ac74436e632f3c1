"""An objective that a compiled search can call without a return to Python.

All such objectives have kernels of one signature, and a search calls them by their address. So each
search and each objective is compiled once, and not once for each pair.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from luciola._util.arrays import Floats
from luciola.kernels.compiler import intrinsic
from luciola.kernels.packing import Packed, array

Score = Callable[[Floats, int, Floats], None]
"""A kernel. It takes points, the address of its packed data, and the array for their values."""
_PARAMETERS = array(2), types.intp, array(1)


class CompiledObjective:
    """A function of points with `dimension` coordinates: the kernel `score`, with its `data`."""

    def __init__(self, score: Score, data: Packed, dimension: int) -> None:
        self.score, self.data, self.dimension = score, data, dimension

    def __call__(self, points: Floats) -> Floats:
        if points.shape[1] != self.dimension:
            raise ValueError(f"Expected {self.dimension} columns, but got {points.shape[1]}.")
        values = np.empty(len(points))  # numba is slow to hand back an array of its own
        self.score(points, self.data.address, values)
        return values


@cache
def address_of(score: Any) -> int:
    """Compile or load an objective's kernel, and return where its machine code lies."""
    score.compile(_PARAMETERS)
    compiled = score.overloads[_PARAMETERS]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@intrinsic
def score_at(_: Any, address: Any, points: Any, data: Any, values: Any) -> Any:
    """Call the objective's kernel that lies at `address`."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        calls = context.call_conv
        pointer = calls.get_function_type(types.none, _PARAMETERS).as_pointer()
        score = builder.inttoptr(operands[0], pointer)
        status, _ = calls.call_function(builder, score, types.none, _PARAMETERS, operands[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            calls.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.intp, *_PARAMETERS), generate
