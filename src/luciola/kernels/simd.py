"""A value that holds `WIDTH` floats, for kernels that work on many data rows at once.

LLVM does not keep sums over an inner loop in vector registers by itself. These few operations
say so outright. Each acts lane by lane and is exactly rounded, the fused multiply-add too, so a
processor with narrower vectors or none gives the same bits.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from luciola._util.arrays import Floats
from luciola.kernels.compiler import intrinsic

WIDTH = 16
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_NO_OPERATION = ir.FunctionType(ir.VoidType(), [])


def aligned_zeros(*shape: int) -> Floats:
    """An array of zeros that starts on a cache line.

    A vector that straddles two lines loads at half the speed.
    """
    memory = np.zeros(math.prod(shape) + 8)
    start = -memory.ctypes.data // 8 % 8  # floats up to the next multiple of 64 bytes
    return memory[start : start + math.prod(shape)].reshape(shape)


class _Lanes(types.Type):
    """numba's type for a vector of `WIDTH` floats."""

    pass


_LANES = _Lanes(name="luciola.Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    """Emit a pointer to the vector at `row` of an array."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _call(builder: Any, name: str, *operands: Any) -> Any:
    """Emit a call to the LLVM intrinsic `name` on vectors."""
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(operands))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, operands)


def _lanewise(emit: Callable[..., Any], *operand_types: Any) -> Any:
    """The signature and code generator of an operation that returns a vector."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return emit(builder, *operands)

    return _LANES(*operand_types), generate


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Row `row` of a C-contiguous array whose last axis has `WIDTH` floats."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.load(_address(context, builder, array, *operands), align=8)

    return _LANES(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Write `lanes` to row `row` of an array laid out as for `load`."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        builder.store(operands[2], _address(context, builder, array, *operands[:2]), align=8)
        return context.get_dummy_value()

    return types.none(array, types.intp, lanes), generate


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    """A vector with `number` in every lane."""

    def emit(builder: Any, number: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _lanewise(emit, types.float64)


@intrinsic
def subtract(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, a, b: builder.fsub(a, b), a, b)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once."""
    return _lanewise(lambda builder, *operands: _call(builder, "fma", *operands), a, b, c)


@intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return _lanewise(lambda builder, a: _call(builder, "sqrt", a), a)


@intrinsic
def where_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if a < b, and else `otherwise`."""

    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _lanewise(emit, a, b, then, otherwise)


@intrinsic
def keep_rolled(_: Any) -> Any:
    """Do nothing, but stop the compiler from unrolling the loop that this stands in."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        nothing = builder.module.declare_intrinsic("llvm.sideeffect", (), _NO_OPERATION)
        builder.call(nothing, [], attrs=["convergent"])  # such a call may not be duplicated
        return context.get_dummy_value()

    return types.none(), generate
