"""The ops that ask for a tensor's shape, or give its elements another shape or type."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...ir import PURE, Folded, Operation, Value, any_of, given_type, operand, result, shaped_of
from ...ir.constraints import ANY_TENSOR, SIGNLESS_OR_INDEX
from ...types.dense import DenseElementsAttr
from ...types.dims import DYNAMIC, spell_shape
from ...types.interning import Type
from ...types.scalars import FloatType, IndexType, IntegerType, index
from ...types.shaped import RankedTensorType, element_type_of
from ...types.shapes import Reassociation, collapse_shape
from ...types.views import collapse_type, encoding_follows_rank
from .._casts import Cast, Conversion, knows_as_much
from .._reshapes import Collapse, Expand, Reshape, check_shape_operand
from .._sizes import DimQuery, Index, RankQuery, check_same_element, ranked, with_rank
from .creation import EmptyOp, FromElementsOp, SplatOp, is_uniform, resized

_NUMBERS = shaped_of(ANY_TENSOR, any_of(IntegerType, FloatType))


class DimOp(DimQuery, name="tensor.dim"):
    """The size of one dim of a tensor."""

    source: Value = operand(ANY_TENSOR)


class RankOp(RankQuery, name="tensor.rank"):
    """The number of dims of a tensor."""

    source: Value = operand(ANY_TENSOR)
    result: Value[IndexType] = result(index, name="rank")


class CastOp(Cast, name="tensor.cast"):
    """The same tensor, with more or less of its shape in its type."""

    source: Value = operand(ANY_TENSOR)
    result: Value = result(ANY_TENSOR, name="cast")

    def fold(self) -> Folded | None:
        maker, made = self.source.producer, self.result_type
        if (
            isinstance(maker, EmptyOp | SplatOp)
            and made is not maker.result_type
            and knows_as_much(made, maker.result_type)
        ):
            pairs = zip(ranked(self.result).shape, maker.sizes, strict=True)
            return resized(self, self.source, [given if size is DYNAMIC else size for size, given in pairs])
        return super().fold()


class BitcastOp(Conversion, name="tensor.bitcast"):
    """The same bits, as elements of another type."""

    source: Value = operand(_NUMBERS)
    result: Value = result(_NUMBERS)

    def fault(self, source: Type, target: Type) -> str | None:
        before, after = (getattr(element_type_of(side), "width", None) for side in (source, target))
        return None if before == after else f"their elements have {before} and {after} bits"


class _TensorReshape(Reshape):
    source: Value = operand(RankedTensorType)

    def _check_groups(self, expanded: Value, collapsed: Value) -> None:
        """Either type may have any encoding."""
        check_same_element(self, expanded.type, collapsed.type)
        merged = collapse_shape(self.fine_shape, self.reassociation) if self.reassociation else ()
        if merged != ranked(collapsed).shape:
            raise self.error(f"has groups that merge {expanded.type} to {spell_shape(merged)}, not to {collapsed.type}")

    def instead_from(self, source: Value, groups: Reassociation, sizes: Sequence[Index] | None) -> Reshape | None:
        start, middle, made = (v.expect(RankedTensorType).type for v in (source, self.source, self.results[0]))
        if not all(map(encoding_follows_rank, (start, middle, made))):
            return None
        if sizes is None:
            return CollapseShapeOp(source, groups, made, attributes=self.attributes)
        return ExpandShapeOp(source, groups, sizes, made, attributes=self.attributes)

    def _has_plain_source(self) -> bool:
        """Whether there is nothing to fold it with, as is so of most reshapes that are left. It is quick to ask."""
        source = self.source
        is_known = (
            isinstance(source.producer, (Reshape, EmptyOp, SplatOp, FromElementsOp)) or source.constant is not None
        )
        return not is_known and ranked(source).rank != ranked(self.results[0]).rank

    def _fold_source(self, sizes: Sequence[Index] | None) -> Folded | None:
        """Make the result as the source was made, or else shorten a chain of reshapes."""
        remade = _remade(self, self.source, sizes) if self.is_sound else None
        return Reshape.fold(self) if remade is None else remade


def _remade(op: Operation, source: Value, sizes: Sequence[Index] | None) -> Folded | None:
    """The source's elements in another shape, made directly. Weights that have other users are not copied."""
    maker, constant, made = source.producer, source.constant, op.results[0].type
    if is_uniform(source):
        return resized(op, source, sizes)
    if source.use_count == 1 and isinstance(made, RankedTensorType) and made.has_static_shape:
        if isinstance(constant, DenseElementsAttr):
            return DenseElementsAttr.from_bytes(constant.data, made)
        if isinstance(maker, FromElementsOp) and made.encoding in (None, maker.result_type.encoding):
            return FromElementsOp(maker.elements, made, attributes={**maker.attributes, **op.attributes})
    return None


class CollapseShapeOp(_TensorReshape, Collapse, name="tensor.collapse_shape"):
    """The tensor with each group of dims merged into one: `CollapseShapeOp(source, groups)`."""

    result_type: RankedTensorType | None = given_type(default=None)
    result: Value[RankedTensorType] = result(RankedTensorType, name="collapsed")

    def infer_types(self) -> Sequence[Type]:
        return [collapse_type(self.source.expect(RankedTensorType).type, self.reassociation)]

    def verify(self) -> None:
        self._check_groups(self.source, self.result)

    def fold(self) -> Folded | None:
        maker = self.source.producer
        if isinstance(maker, EmptyOp | SplatOp):
            return self._fold_source(self.merged_sizes(maker.sizes))
        if self._has_plain_source():
            return None
        return self._fold_source(_static_sizes(self.result.type))


class ExpandShapeOp(_TensorReshape, Expand, name="tensor.expand_shape"):
    """The tensor with each dim split into its group: `ExpandShapeOp(source, groups, output_shape, result_type)`."""

    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result(RankedTensorType, name="expanded")

    def verify(self) -> None:
        self._check_groups(self.result, self.source)
        super().verify()

    def fold(self) -> Folded | None:
        return None if self._has_plain_source() else self._fold_source(self.sizes)


def _static_sizes(made: Type) -> Sequence[int] | None:
    return made.static_shape if isinstance(made, RankedTensorType) and made.has_static_shape else None


def _counts_differ(source: Type, made: Type) -> bool:
    before, after = _static_sizes(source), _static_sizes(made)
    return before is not None and after is not None and math.prod(before) != math.prod(after)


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
        if _counts_differ(source, made):
            raise self.error(f"needs the same number of elements in {source} and {made}")

    def fold(self) -> Folded | None:
        source, made = self.source, self.result_type
        if source.type is made and isinstance(made, RankedTensorType) and (made.rank < 2 or made.has_static_shape):
            return source
        earlier = source.producer
        if isinstance(earlier, ReshapeOp) and not _counts_differ(earlier.source.type, made):
            return self.replace(source=earlier.source)
        return _remade(self, source, _static_sizes(made))
