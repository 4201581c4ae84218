"""A type for numba: `WIDTH` floats that stay in registers and are worked on all at once.

Numba vectorises only the innermost loop, so a running sum over the columns would go through
memory. Each lane is rounded as a lone number would be, on any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import models, overload, register_model

WIDTH = 64
INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)
# What it decorates is called without its first argument, which a type checker cannot tell.
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        super().__init__(f"Lanes({dtype})")
        self.dtype = dtype


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, WIDTH))


def _address(context: Any, builder: Any, array_type: Any, array: Any, start: Any) -> Any:
    first = builder.gep(context.make_array(array_type)(context, builder, array).data, [start])
    return builder.bitcast(first, context.get_value_type(Lanes(array_type.dtype)).as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """``array.flat[start : start + WIDTH]``, of a C-ordered array. The bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return Lanes(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """The reverse of :func:`load`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.none(array, types.intp, Lanes(array.dtype)), generate


@intrinsic
def every(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(ir.Undefined)
        first = builder.insert_element(empty, values[0], INTEGERS.element(0))
        return builder.shuffle_vector(first, empty, INTEGERS(0))

    return Lanes(number)(number), generate


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``. In single precision it is rounded once, even where the processor cannot."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, (triple, _, features) = values[0].type, context.codegen().magic_tuple()
        if a.dtype == types.float64:
            return builder.fadd(builder.fmul(*values[:2]), values[2])
        if triple.startswith("x86") and "+fma" not in features.split(","):
            return _fused_by_hand(builder, *values)
        three = ir.FunctionType(kind, [kind] * 3)
        fused = get_or_insert_function(builder.module, three, f"llvm.fma.v{WIDTH}f32")
        return builder.call(fused, values)

    return a(a, a, a), generate


def _fused_by_hand(it: Any, *singles: Any) -> Any:
    """The product is exact in double precision. A sum rounded to odd can safely round again."""
    doubles, bits = ir.VectorType(ir.DoubleType(), WIDTH), ir.VectorType(ir.IntType(64), WIDTH)
    a, b, c = (it.fpext(each, doubles) for each in singles)
    product = it.fmul(a, b)
    total = it.fadd(product, c)
    part = it.fsub(total, product)
    lost = it.fadd(it.fsub(product, it.fsub(total, part)), it.fsub(c, part))
    too_far = it.zext(it.fcmp_ordered("<", it.fmul(lost, total), doubles(0)), bits)
    inexact = it.zext(it.fcmp_ordered("!=", lost, doubles(0)), bits)
    odd = it.or_(it.sub(it.bitcast(total, bits), too_far), inexact)
    return it.fptrunc(it.bitcast(odd, doubles), singles[0].type)


def _lane_by_lane(build: Callable[[Any, Any, Any], Any]) -> Any:
    """A function of two Lanes, from one that builds its instructions."""

    @intrinsic
    def function(_: Any, a: Any, b: Any) -> Any:
        return a(a, a), lambda context, builder, signature, values: build(builder, *values)

    return function


def _halve(builder: Any, values: Any, times: Any) -> Any:
    size, fraction = (32, 23) if values.type.element == ir.FloatType() else (64, 52)
    bits = ir.VectorType(ir.IntType(size), WIDTH)
    # Lowering a float's exponent bits by one halves it.
    fall = builder.shl(builder.sext(builder.fptosi(times, INTEGERS), bits), bits(fraction))
    return builder.bitcast(builder.sub(builder.bitcast(values, bits), fall), values.type)


# The second of the two, if the first is NaN.
lesser = _lane_by_lane(lambda it, a, b: it.select(it.fcmp_ordered("<", a, b), a, b))
# The first, less the whole part of the second.
less_whole = _lane_by_lane(lambda it, a, b: it.fsub(a, it.sitofp(it.fptosi(b, INTEGERS), a.type)))
# The first, halved as often as the whole part of the second says.
halved = _lane_by_lane(_halve)


def _define(symbol: Any, instruction: Callable[..., Any]) -> None:
    function = _lane_by_lane(instruction)

    @overload(symbol)
    def on_lanes(a, b):  # type: ignore[no-untyped-def]  # numba compares the signatures
        return (lambda a, b: function(a, b)) if isinstance(a, Lanes) and a == b else None


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
