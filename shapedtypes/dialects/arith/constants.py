"""`arith.constant`, and making one from a Python number."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias, get_args

from ...ir import CONSTANT, PURE, Builder, Operation, Value, attribute, result
from ...syntax.codecs import Instance
from ...types.attributes import FloatAttr, IntegerAttr
from ...types.dense import DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, SparseElementsAttr
from ...types.errors import InvalidTypeError
from ...types.interning import Attribute, Type
from ...types.scalars import FloatType, IndexType, IntegerType, i1, index
from ...types.shaped import ShapedType, VectorType

_Literal: TypeAlias = (
    IntegerAttr | FloatAttr | DenseElementsAttr | DenseResourceAttr | DenseStringsAttr | SparseElementsAttr
)
_LITERAL = Instance[Attribute]("an integer, a float or the elements of a shaped type", *get_args(_Literal))


class ConstantOp(Operation, name="arith.constant", traits=(PURE, CONSTANT)):
    """A number, or a vector or tensor of them. Its type is that of the attribute."""

    value: Attribute = attribute(_LITERAL)
    result: Value = result()
    syntax = "attr-dict $value"

    def infer_types(self) -> Sequence[Type]:
        literal = self._properties["value"]
        assert isinstance(literal, _Literal)
        return (literal.type,)

    def verify(self) -> None:
        found = self._results[0].type
        if type(found) is IntegerType:
            if found.signedness != "signless":
                raise self.error(f"must be a signless integer, not {found}")
        elif type(found) is VectorType and found.is_scalable and not getattr(self.value, "is_splat", False):
            raise self.error(f"must have one value for all elements, since {found} is scalable")

    def result_names(self) -> Sequence[str | None]:
        literal = self._properties["value"]
        if type(literal) is not IntegerAttr:
            return ("cst",)
        if literal.type is i1:
            return (str(literal),)
        return (f"c{literal.value}" if literal.type is index else f"c{literal.value}_{literal.type}",)


def filled(value: Any, type: Type) -> Attribute:
    """The attribute of this type in which every element is `value`."""
    if isinstance(type, IntegerType | IndexType):
        return IntegerAttr(value, type)
    if isinstance(type, FloatType):
        return FloatAttr(value, type)
    if isinstance(type, ShapedType):
        return DenseElementsAttr(value, type)
    raise InvalidTypeError(f"no constant has the type {type}")


def constant(b: Builder, value: int | float | complex, type: Type = index) -> Value:
    """Add a constant for a Python number. In a vector or tensor type, every element has that value."""
    return b.add(ConstantOp(filled(value, type))).result
