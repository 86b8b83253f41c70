"""The forms that the elementwise ops of arith and math share."""

from __future__ import annotations

from typing import Final

from ...ir import ELEMENTWISE, PURE, Operation, Value, attribute, operand, result
from ...ir.constraints import FLOAT_LIKE, INTEGER_LIKE
from ...syntax.codecs import Flags
from ...types.interning import Type
from ...types.scalars import i1
from ...types.shaped import RankedTensorType, ShapedType, UnrankedTensorType, VectorType, with_element_type
from ...types.shapes import shapes_compatible

FASTMATH: Final = Flags(
    "arith.fastmath", ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"), everything="fast"
)
"""The codec of a `fastmath` field: `"none"`, `"fast"`, or flags such as `"nnan,ninf"`."""
OVERFLOW: Final = Flags("arith.overflow", ("nsw", "nuw"), separator=", ")
FASTMATH_SYNTAX = "(`fastmath` `` $fastmath^)?"
OVERFLOW_SYNTAX = "(`overflow` `` $overflow^)?"


def bools_like(type: Type) -> Type:
    return with_element_type(type, i1)


def may_match(left: Type, right: Type) -> bool:
    """Whether both are scalars, or both are containers of one kind whose shapes may be equal at run time."""
    if isinstance(left, ShapedType) and isinstance(right, ShapedType):
        return type(left) is type(right) and shapes_compatible(left.shape, right.shape)
    tensors = RankedTensorType | UnrankedTensorType
    return isinstance(left, tensors) == isinstance(right, tensors) and not any(
        isinstance(side, ShapedType) and not isinstance(side, tensors) for side in (left, right)
    )


def is_container(type: Type) -> bool:
    return isinstance(type, VectorType | RankedTensorType | UnrankedTensorType)


class ElementwiseOp(Operation, traits=(PURE, ELEMENTWISE)):
    """An op of arith or math that works on scalars, and on each element of vectors and tensors."""

    def _verify_shapes(self, **named: Value) -> None:
        (first, left), (second, right) = named.items()
        if not may_match(left.type, right.type):
            raise self.error(f"needs '{first}' and '{second}' of one shape, not {left.type} and {right.type}")


class IntegerBinaryOp(ElementwiseOp):
    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    result: Value = result(type="lhs")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class FloatUnaryOp(ElementwiseOp):
    source: Value = operand(FLOAT_LIKE)
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type="source")
    syntax = f"$source {FASTMATH_SYNTAX} attr-dict `:` type($source)"


class FloatBinaryOp(ElementwiseOp):
    lhs: Value = operand(FLOAT_LIKE)
    rhs: Value = operand(type="lhs")
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type="lhs")
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs)"
