"""Hands a kernel any arrays and numbers as one address, which keeps them out of its signature."""

import struct
from typing import Any

import numpy as np
from numba import types

from luciola.kernels.compiler import intrinsic

_DTYPES = {types.float64: np.float64, types.intp: np.intp, types.bool_: np.bool_}


def layout(*kinds: Any) -> Any:
    """The types of what is packed: `float`, `int`, or `array(...)` for each."""
    numbers = {float: types.float64, int: types.int64}
    return types.Tuple([numbers.get(kind, kind) for kind in kinds])


def array(axes: int, dtype: type = float) -> Any:
    """The type of a C-contiguous array with so many axes, of `float`, `int` or `bool`."""
    return types.Array({float: types.float64, int: types.intp, bool: types.bool_}[dtype], axes, "C")


class Packed:
    """Values of a `layout`, which `unpack` finds at `address` for as long as this object lives.

    The arrays are not copied, so a kernel can write to them.
    """

    def __init__(self, kinds: Any, *values: Any) -> None:
        self._arguments = kinds, *values
        self.size = 0
        """How many numbers the arrays hold."""
        words: list[int] = []
        for kind, value in zip(kinds.types, values, strict=True):
            if isinstance(kind, types.Array):
                found = value.dtype, value.ndim, value.flags.c_contiguous
                if found != (_DTYPES[kind.dtype], kind.ndim, True):
                    raise TypeError(f"Expected {kind}, but got {value!r}.")
                # numba's structure for an array. The two zeros say that it owns no memory.
                words += 0, 0, value.size, value.itemsize, value.ctypes.data
                words += value.shape + value.strides
                self.size += value.size
            elif isinstance(kind, types.Float):
                words += struct.unpack("q", struct.pack("d", value))
            else:
                words.append(value)
        self._words = np.array(words, dtype=np.int64)
        self.address: int = self._words.ctypes.data

    def __reduce__(self) -> tuple[Any, ...]:
        return Packed, self._arguments  # a copy has addresses of its own


@intrinsic
def unpack(_: Any, address: Any, kinds: Any) -> Any:
    """The tuple of the values that were packed at `address` with the layout `kinds`."""
    values = kinds.instance_type

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        pointer = context.get_value_type(values).as_pointer()
        return builder.load(builder.inttoptr(operands[0], pointer))

    return values(types.intp, kinds), generate
