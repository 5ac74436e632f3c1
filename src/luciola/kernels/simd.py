"""Vectors of floats, for kernels that work on many data rows or coordinates at once.

LLVM does not keep sums over an inner loop in vector registers by itself, and it works through a
short row one number at a time. These few operations say outright what to do. Each acts lane by lane
and is exactly rounded, the fused multiply-add too, so a processor with narrower vectors or none
gives the same bits.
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
"""The lanes in a vector of data rows."""
PART = 8
"""The lanes in a vector of one point's coordinates."""
_ALIGNMENT = ir.IntType(32)(8)
_NO_OPERATION = ir.FunctionType(ir.VoidType(), [])


def aligned_zeros(*shape: int) -> Floats:
    """An array of zeros that starts on a cache line.

    A vector that straddles two lines loads at half the speed.
    """
    memory = np.zeros(math.prod(shape) + 8)
    start = -memory.ctypes.data // 8 % 8  # floats up to the next multiple of 64 bytes
    return memory[start : start + math.prod(shape)].reshape(shape)


class _Lanes(types.Type):
    """numba's type for a vector of so many floats."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"luciola.Lanes{width}")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.DoubleType(), self.width)


_LANES = _Lanes(WIDTH)


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    """Emit a pointer to the vector at `row` of an array."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _LANES.vector.as_pointer()), [row])


def _call(builder: Any, name: str, *operands: Any) -> Any:
    """Emit a call to the LLVM intrinsic `name` on vectors."""
    vector = operands[0].type
    signature = ir.FunctionType(vector, [vector] * len(operands))
    full_name = f"llvm.{name}.v{vector.count}f64"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), operands
    )


def _repeated(builder: Any, number: Any, width: int) -> Any:
    """Emit a vector with `number` in every lane."""
    empty = ir.VectorType(number.type, width)(ir.Undefined)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), width)(None))


def _lanewise(emit: Callable[..., Any], *operand_types: Any) -> Any:
    """The signature and code generator of an operation on vectors. A number fills every lane."""
    lanes = next((kind for kind in operand_types if isinstance(kind, _Lanes)), _LANES)

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        vectors = [
            operand if kind == lanes else _repeated(builder, operand, lanes.width)
            for kind, operand in zip(signature.args, operands, strict=True)
        ]
        return emit(builder, *vectors)

    return lanes(*(kind if kind == lanes else types.float64 for kind in operand_types)), generate


def _cell(context: Any, builder: Any, array_type: Any, array: Any, i: Any, k: Any) -> Any:
    """Emit a pointer to `array[i, k]`."""
    structure = context.make_array(array_type)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, array_type, structure, [i, k])


def _part(context: Any, builder: Any, array_type: Any, array: Any, i: Any, k: Any) -> Any:
    """Emit a pointer to the part at `array[i, k]`, whether it needs no mask, and its mask."""
    if (array_type.dtype, array_type.ndim, array_type.layout) != (types.float64, 2, "C"):
        raise TypeError(f"A part comes from a C-contiguous matrix of floats, not {array_type}.")
    shape = context.make_array(array_type)(context, builder, array).shape
    left = builder.sub(builder.extract_value(shape, 1), k)
    numbers = ir.VectorType(left.type, PART)([left.type(lane) for lane in range(PART)])
    in_row = builder.icmp_signed("<", numbers, _repeated(builder, left, PART))
    cell = _cell(context, builder, array_type, array, i, k)
    pointer = builder.bitcast(cell, _Lanes(PART).vector.as_pointer())
    if "+avx512f" in context.codegen().magic_tuple()[2]:  # there a mask costs less than a branch
        return pointer, cgutils.false_bit, in_row
    return pointer, builder.icmp_signed(">=", left, left.type(PART)), in_row


def _masked(builder: Any, name: str, returns: Any, *operands: Any) -> Any:
    """Emit a call to LLVM's masked `load` or `store` of a part."""
    signature = ir.FunctionType(returns, [operand.type for operand in operands])
    full_name = f"llvm.masked.{name}.v{PART}f64.p0"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), operands
    )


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
def load_part(_: Any, array: Any, i: Any, k: Any) -> Any:
    """`array[i, k : k + PART]`, of a C-contiguous matrix, with zeros past the row's end."""
    lanes = _Lanes(PART)

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        pointer, is_whole, in_row = _part(context, builder, array, *operands)
        part = cgutils.alloca_once(builder, lanes.vector)
        with builder.if_else(is_whole) as (whole, cut):
            with whole:
                builder.store(builder.load(pointer, align=8), part)
            with cut:
                arguments = pointer, _ALIGNMENT, in_row, lanes.vector(None)
                builder.store(_masked(builder, "load", lanes.vector, *arguments), part)
        return builder.load(part)

    return lanes(array, types.intp, types.intp), generate


@intrinsic
def store_part(_: Any, array: Any, i: Any, k: Any, part: Any) -> Any:
    """Write `part` to `array[i, k : k + PART]`, but for its lanes past the row's end."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        pointer, is_whole, in_row = _part(context, builder, array, *operands[:3])
        with builder.if_else(is_whole) as (whole, cut):
            with whole:
                builder.store(operands[3], pointer, align=8)
            with cut:
                _masked(builder, "store", ir.VoidType(), operands[3], pointer, _ALIGNMENT, in_row)
        return context.get_dummy_value()

    return types.none(array, types.intp, types.intp, _Lanes(PART)), generate


@intrinsic
def load_four(_: Any, array: Any, i: Any, k: Any) -> Any:
    """`array[i, k : k + 4]`, of a matrix in any layout. All four must lie in the row."""
    lanes = _Lanes(4)

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        matrix, row, first = operands
        if (array.dtype, array.layout) == (types.float64, "C"):
            cell = _cell(context, builder, array, *operands)
            return builder.load(builder.bitcast(cell, lanes.vector.as_pointer()), align=8)
        four = lanes.vector(None)
        for n in range(4):
            cell = _cell(context, builder, array, matrix, row, builder.add(first, first.type(n)))
            number = context.cast(builder, builder.load(cell), array.dtype, types.float64)
            four = builder.insert_element(four, number, first.type(n))
        return four

    return lanes(array, types.intp, types.intp), generate


@intrinsic
def four_zeros(_: Any) -> Any:
    return _Lanes(4)(), lambda *_: _Lanes(4).vector(None)


@intrinsic
def lane(_: Any, lanes: Any, n: Any) -> Any:
    """The number in lane `n`."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.extract_element(*operands)

    return types.float64(lanes, types.intp), generate


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    """A vector with `number` in each of `WIDTH` lanes."""
    return _lanewise(lambda builder, lanes: lanes, number)


@intrinsic
def add(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, a, b: builder.fadd(a, b), a, b)


@intrinsic
def multiply(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, a, b: builder.fmul(a, b), a, b)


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
