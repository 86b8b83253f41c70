"""The ops that read and replace elements of a tensor: one at a time, or at a list of coordinates."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import PURE, Operation, Value, attribute, given_type, operand, operands, result, shaped_of
from ...ir.constraints import SIGNLESS_OR_INDEX
from ...syntax.codecs import FLAG, I64_ARRAY
from ...types.interning import Type
from ...types.scalars import index
from ...types.shaped import RankedTensorType, element_type_of
from .._sizes import DimOf, KnowsSizes, check_indices, ranked

_COORDINATES = shaped_of(RankedTensorType, SIGNLESS_OR_INDEX)


class ExtractOp(Operation, name="tensor.extract", traits=(PURE,)):
    source: Value = operand(RankedTensorType)
    indices: Sequence[Value] = operands(index, default=())
    result: Value = result(type=("source", element_type_of), name="extracted")
    syntax = "$source `[` $indices `]` attr-dict `:` type($source)"

    def verify(self) -> None:
        check_indices(self, self.source, self.indices)


class InsertOp(KnowsSizes, name="tensor.insert", traits=(PURE,)):
    scalar: Value = operand(type=("dest", element_type_of))
    dest: Value = operand(RankedTensorType)
    indices: Sequence[Value] = operands(index, default=())
    result: Value[RankedTensorType] = result(type="dest", name="inserted")
    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"

    def verify(self) -> None:
        check_indices(self, self.dest, self.indices)

    def result_size(self, result: Value, dim: int) -> DimOf:
        return DimOf(self.dest, dim)


def _check_gathered(op: Operation, whole: Value, indices: Value, dims: Sequence[int], gathered: Type) -> None:
    """`gathered` has the batch dims of `indices`, then those of `whole` with each of `dims` at size 1 or dropped."""
    source, listed = ranked(whole), ranked(indices)
    if not dims or list(dims) != sorted(set(dims)) or dims[0] < 0 or dims[-1] >= source.rank:
        raise op.error(f"needs one or more dims of {source}, in increasing order, not {list(dims)}")
    if listed.shape[-1:] != (len(dims),):
        raise op.error(f"needs a coordinate for each of {len(dims)} dims along the last dim of {listed}")
    kept = [1 if dim in dims else size for dim, size in enumerate(source.shape)]
    dropped = [size for dim, size in enumerate(source.shape) if dim not in dims]
    full, reduced = (source.builder().set_shape([*listed.shape[:-1], *sizes]).build() for sizes in (kept, dropped))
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
