"""The forms that the elementwise ops of arith and math share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar, Final, Literal, TypeAlias

from ...ir import ELEMENTWISE, PURE, Folded, Operation, Value, attribute, operand, result
from ...ir.constraints import FLOAT_LIKE, INTEGER_LIKE
from ...syntax.codecs import Flags
from ...types.floats import FORMATS
from ...types.interning import Type
from ...types.scalars import FloatType, i1
from ...types.shaped import (
    RankedTensorType,
    ShapedType,
    UnrankedTensorType,
    VectorType,
    element_type_of,
    with_element_type,
)
from ...types.shapes import shapes_compatible
from ..ub import POISON
from .folding import fold_constants, integer_element, is_all, number_element, splat

FASTMATH: Final = Flags(
    "arith.fastmath", ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"), everything="fast"
)
"""The codec of a `fastmath` field: `"none"`, `"fast"`, or flags such as `"nnan,ninf"`."""
OVERFLOW: Final = Flags("arith.overflow", ("nsw", "nuw"), separator=", ")
FASTMATH_SYNTAX = "(`fastmath` `` $fastmath^)?"
OVERFLOW_SYNTAX = "(`overflow` `` $overflow^)?"
_Special: TypeAlias = int | Literal["least", "greatest"]


def bools_like(type: Type) -> Type:
    return with_element_type(type, i1)


def may_match(left: Type, right: Type) -> bool:
    """Whether both are scalars, or both are containers of one kind whose shapes may be equal at run time."""
    if isinstance(left, ShapedType) and isinstance(right, ShapedType):
        return type(left) is type(right) and shapes_compatible(left.shape, right.shape)
    return type(left) is type(right) or (element_type_of(left) is left and element_type_of(right) is right)


def width_of(type: Type) -> int:
    """The bits in each element of a type of numbers."""
    return number_element(type).width


def is_container(type: Type) -> bool:
    return isinstance(type, VectorType | RankedTensorType | UnrankedTensorType)


class ElementwiseOp(Operation, traits=(PURE, ELEMENTWISE)):
    """An op of arith or math that works on scalars, and on each element of vectors and tensors."""

    works_on_bits: ClassVar[bool] = False
    """Whether it keeps a NaN's payload. Its meaning then takes and gives each float as the integer with its bits."""

    def fold(self) -> Folded | None:
        constants = [value.constant for value in self._operands]
        if POISON in constants and not isinstance(self, PartialOp):
            return [POISON] * len(self._results)
        known = [constant for constant in constants if constant is not None]
        return (len(known) == len(constants) and fold_constants(self, known)) or self._simplify()

    def _simplify(self) -> Folded | None:
        """The fold of an op whose operands are not all known."""
        return None

    def _verify_shapes(self, **named: Value) -> None:
        (first, left), (second, right) = named.items()
        if not may_match(left.type, right.type):
            raise self.error(f"needs '{first}' and '{second}' of one shape, not {left.type} and {right.type}")


def _number(special: _Special, type: Type) -> int:
    if isinstance(special, int):
        return special
    half = 1 << width_of(type) >> 1
    return -half if special == "least" else half - 1


class IntegerBinaryOp(ElementwiseOp):
    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    result: Value = result(type="lhs")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"

    _neutral: ClassVar[_Special | None] = None
    """The right operand that leaves the left one as it is."""
    _absorbing: ClassVar[_Special | None] = None
    """The right operand that is the result, whatever the left one is."""
    _idempotent: ClassVar[bool] = False

    @classmethod
    def neutral_element(cls, type: Type) -> int:
        """The right operand of this type that leaves the left one as it is."""
        if cls._neutral is None:
            raise ValueError(f"'{cls.name}' has no neutral element")
        return integer_element(type).wrap(_number(cls._neutral, type))

    def _simplify(self) -> Folded | None:
        lhs, rhs = self._operands
        if rhs.constant is not None:
            for special, answer in (self._neutral, lhs), (self._absorbing, rhs):
                if special is not None and is_all(rhs, _number(special, rhs.type)):
                    return answer
        return lhs if lhs is rhs and self._idempotent else self._cancel(lhs, rhs)

    def _cancel(self, lhs: Value, rhs: Value) -> Folded | None:
        """The fold of an op that undoes the work of another."""
        return None


class PartialOp(IntegerBinaryOp):
    """An op that is undefined behaviour for some operands, as a division is. So it may fail even if nothing uses it."""

    _worst: ClassVar[tuple[_Special, _Special]] = "least", 0

    def worst_operand(self, position: int) -> int:
        """The number that makes it undefined, if any does."""
        return integer_element(self.result.type).wrap(_number(self._worst[position], self.result.type))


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

    _neutral: ClassVar[Sequence[float]] = ()
    """The right operand that leaves any left one as it is, be that a NaN or a zero of either sign.

    A second one is for the types that have no NaN.
    """
    _idempotent: ClassVar[bool] = False

    @classmethod
    def neutral_element(cls, type: Type) -> float:
        """The right operand of this type that leaves the left one as it is."""
        element = element_type_of(type)
        if not cls._neutral or not isinstance(element, FloatType):
            raise ValueError(f"'{cls.name}' has no neutral element of type {type}")
        form = FORMATS[element.name]
        number = cls._neutral[-1] if form.specials == "none" else cls._neutral[0]
        if math.isinf(number) and form.specials != "ieee":
            return form.finite_range[number > 0]
        return number

    def _simplify(self) -> Folded | None:
        lhs, rhs = self._operands
        found = splat(rhs) if self._neutral else None
        is_neutral = found is not None and found.hex() == self._neutral[0].hex()
        return lhs if is_neutral or (lhs is rhs and self._idempotent) else None
