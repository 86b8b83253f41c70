"""The ops that ask for a tensor's shape, or give its elements another shape or type."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import PURE, Operation, Value, any_of, given_type, operand, result, shaped_of
from ...ir.constraints import ANY_TENSOR, SIGNLESS_OR_INDEX
from ...types.dims import spell_shape
from ...types.interning import Type
from ...types.scalars import FloatType, IndexType, IntegerType, index
from ...types.shaped import RankedTensorType, element_type_of
from ...types.shapes import collapse_shape
from ...types.views import collapse_type
from .._casts import Cast, Conversion
from .._reshapes import Collapse, Expand, Reshape, check_shape_operand
from .._sizes import DimQuery, RankQuery, check_same_element, ranked, with_rank

_NUMBERS = shaped_of(ANY_TENSOR, any_of(IntegerType, FloatType))


class DimOp(DimQuery, name="tensor.dim"):
    source: Value = operand(ANY_TENSOR)


class RankOp(RankQuery, name="tensor.rank"):
    source: Value = operand(ANY_TENSOR)
    result: Value[IndexType] = result(index, name="rank")


class CastOp(Cast, name="tensor.cast"):
    """The same tensor, with more or less of its shape in its type."""

    source: Value = operand(ANY_TENSOR)
    result: Value = result(ANY_TENSOR, name="cast")

    def fault(self, source: Type, target: Type) -> str | None:
        return None if element_type_of(source) is element_type_of(target) else "their element types differ"


class BitcastOp(Conversion, name="tensor.bitcast"):
    """The same bits, as elements of another type."""

    source: Value = operand(_NUMBERS)
    result: Value = result(_NUMBERS)

    def fault(self, source: Type, target: Type) -> str | None:
        before, after = (getattr(element_type_of(side), "width", None) for side in (source, target))
        return None if before == after else f"their elements have {before} and {after} bits"


def _check_groups(op: Reshape, expanded: Value, collapsed: Value) -> None:
    """Either type may have any encoding."""
    check_same_element(op, expanded.type, collapsed.type)
    if (merged := collapse_shape(ranked(expanded).shape, op.reassociation)) != ranked(collapsed).shape:
        raise op.error(f"has groups that merge {expanded.type} to {spell_shape(merged)}, not to {collapsed.type}")


class CollapseShapeOp(Collapse, name="tensor.collapse_shape"):
    """The tensor with each group of dims merged into one."""

    source: Value = operand(RankedTensorType)
    result: Value[RankedTensorType] = result(RankedTensorType, name="collapsed")

    def infer_types(self) -> Sequence[Type]:
        # The encoding of the result is free, so a type that is there already stands if `verify` finds it right.
        return self.result_types or [collapse_type(self.source.expect(RankedTensorType).type, self.reassociation)]

    def verify(self) -> None:
        _check_groups(self, self.source, self.result)


class ExpandShapeOp(Expand, name="tensor.expand_shape"):
    """The tensor with each dim split into its group: `ExpandShapeOp(source, groups, output_shape, result_type)`."""

    source: Value = operand(RankedTensorType)
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result(RankedTensorType, name="expanded")

    def verify(self) -> None:
        self._check_output_shape()
        _check_groups(self, self.result, self.source)


class ReshapeOp(Operation, name="tensor.reshape", traits=(PURE,)):
    """The same elements, in the shape that a 1-D tensor holds."""

    source: Value = operand(ANY_TENSOR)
    shape: Value = operand(shaped_of(with_rank(RankedTensorType, 1, "a 1-D tensor"), SIGNLESS_OR_INDEX))
    result_type: Type = given_type()
    result: Value = result(ANY_TENSOR, name="reshape")
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def verify(self) -> None:
        source, made = self.source.type, self.result_type
        check_same_element(self, source, made)
        if isinstance(made, RankedTensorType):
            check_shape_operand(self, self.shape, made.rank)
            is_static = isinstance(source, RankedTensorType) and source.has_static_shape and made.has_static_shape
            if is_static and (count := ranked(self.source).element_count) != made.element_count:
                raise self.error(f"is given the {count} elements of {source}, but {made} has {made.element_count}")
