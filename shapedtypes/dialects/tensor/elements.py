"""The ops that read and replace elements of a tensor: one at a time, or at a list of coordinates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...ir import PURE, Folded, Operation, Value, attribute, given_type, operand, operands, result, shaped_of
from ...ir.constraints import SIGNLESS_OR_INDEX
from ...syntax.codecs import FLAG, I64_ARRAY
from ...types.dense import DenseElementsAttr, element_bytes
from ...types.interning import Type
from ...types.scalars import index
from ...types.shaped import RankedTensorType, element_type_of
from .._casts import skip_casts
from .._constants import scalar_from_bytes
from .._inserts import Box, Insert, before_inserts_elsewhere
from .._size_rules import HasShape, SizeRule
from .._sizes import Index, KnowsSizes, check_indices, ranked, resolved
from .creation import FromElementsOp, SplatOp

_COORDINATES = shaped_of(RankedTensorType, SIGNLESS_OR_INDEX)


class ExtractOp(Operation, name="tensor.extract", traits=(PURE,)):
    """The element of a tensor at these indices."""

    source: Value = operand(RankedTensorType)
    indices: Sequence[Value] = operands(index, default=())
    result: Value = result(type=("source", element_type_of), name="extracted")
    syntax = "$source `[` $indices `]` attr-dict `:` type($source)"

    def verify(self) -> None:
        check_indices(self, self.source, self.indices)

    def fold(self) -> Folded | None:
        maker, constant, indices = self.source.producer, self.source.constant, resolved(self.indices)
        if isinstance(maker, SplatOp):
            return maker.input
        if isinstance(maker, InsertOp):
            if resolved(maker.indices) == indices:
                return maker.scalar
            earlier = before_inserts_elsewhere(self.source, _box(indices))
            return None if earlier is self.source else self.replace(source=earlier)
        position = _row_major_position(self.source, indices)
        if isinstance(constant, DenseElementsAttr):
            position = 0 if constant.is_splat else position
            if position is None:
                return None
            size = element_bytes(self.result.type)
            return scalar_from_bytes(constant.data[position * size : (position + 1) * size], self.result.type)
        if isinstance(maker, FromElementsOp) and position is not None:
            return maker.elements[position]
        return skip_casts(self, "source")


def _box(indices: Sequence[Index]) -> Box:
    return [range(at, at + 1) if isinstance(at, int) else None for at in indices]


def _row_major_position(value: Value, indices: Sequence[Index]) -> int | None:
    """Which element these are the indices of, if that is known and within bounds."""
    position = 0
    for at, size in zip(indices, ranked(value).shape, strict=True):
        if not (isinstance(at, int) and isinstance(size, int) and 0 <= at < size):
            return None
        position = position * size + at
    return position


class InsertOp(Insert, KnowsSizes, name="tensor.insert", traits=(PURE,)):
    """The tensor with another element at these indices."""

    scalar: Value = operand(type=("dest", element_type_of))
    dest: Value = operand(RankedTensorType)
    indices: Sequence[Value] = operands(index, default=())
    result: Value[RankedTensorType] = result(type="dest", name="inserted")
    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"

    def verify(self) -> None:
        check_indices(self, self.dest, self.indices)

    @property
    def written(self) -> Box:
        return _box(resolved(self.indices))

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.result, self.dest)

    def fold(self) -> Folded | None:
        read, earlier, indices = self.scalar.producer, self.dest.producer, resolved(self.indices)
        if isinstance(read, ExtractOp) and read.source is self.dest and resolved(read.indices) == indices:
            return self.dest
        is_overwritten = isinstance(earlier, InsertOp) and resolved(earlier.indices) == indices
        return self.replace(dest=earlier.operands[1]) if earlier and is_overwritten else None


def _check_gathered(op: Operation, whole: Value, indices: Value, dims: Sequence[int], gathered: Type) -> None:
    """`gathered` has the batch dims of `indices`, then those of `whole` with each of `dims` at size 1 or dropped."""
    source, listed = whole.expect(RankedTensorType).type, ranked(indices)
    if not dims or list(dims) != sorted(set(dims)) or dims[0] < 0 or dims[-1] >= source.rank:
        raise op.error(f"needs one or more dims of {source}, in increasing order, not {list(dims)}")
    if listed.shape[-1:] != (len(dims),):
        raise op.error(f"needs a coordinate for each of {len(dims)} dims along the last dim of {listed}")
    kept = [1 if dim in dims else size for dim, size in enumerate(source.shape)]
    dropped = [size for dim, size in enumerate(source.shape) if dim not in dims]
    parts = source.element_type, source.encoding  # MLIR wants them as they are, whatever dims they name
    full, reduced = (RankedTensorType([*listed.shape[:-1], *sizes], *parts) for sizes in (kept, dropped))
    if gathered is not full and gathered is not reduced:
        raise op.error(f"has {gathered} for the slices at its coordinates, which are {full} or {reduced}")


class GatherOp(Operation, name="tensor.gather", traits=(PURE,)):
    """The slices of `source` at the coordinates that lie along the last dim of `indices`."""

    source: Value = operand(RankedTensorType)
    indices: Value = operand(_COORDINATES)
    gather_dims: Sequence[int] = attribute(I64_ARRAY)
    result_type: RankedTensorType = given_type()
    unique: bool = attribute(FLAG, default=False, kw_only=True)
    result: Value[RankedTensorType] = result(RankedTensorType, name="gather")
    syntax = (
        "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? attr-dict "
        "`:` functional-type(operands, results)"
    )

    def verify(self) -> None:
        _check_gathered(self, self.source, self.indices, self.gather_dims, self.result_type)


class ScatterOp(Operation, name="tensor.scatter", traits=(PURE,)):
    """`dest`, with the slices in `source` put at the coordinates that lie along the last dim of `indices`."""

    source: Value = operand(RankedTensorType)
    dest: Value = operand(RankedTensorType)
    indices: Value = operand(_COORDINATES)
    scatter_dims: Sequence[int] = attribute(I64_ARRAY)
    result_type: RankedTensorType = given_type()
    unique: bool = attribute(FLAG, default=False, kw_only=True)
    result: Value[RankedTensorType] = result(RankedTensorType, name="scatter")
    syntax = (
        "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? attr-dict "
        "`:` functional-type(operands, results)"
    )

    def verify(self) -> None:
        _check_gathered(self, self.dest, self.indices, self.scatter_dims, self.source.type)
        if not self.unique:
            raise self.error("must be marked `unique`, since a coordinate that comes twice has no meaning")
