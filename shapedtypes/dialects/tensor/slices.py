"""The ops that take a strided part out of a tensor, or put one in. The part may leave out unit dims."""

from __future__ import annotations

from collections.abc import Iterator

from ...ir import PURE, Folded, Operation, UnregisteredOp, Value, given_type, operand, result
from ...types.shaped import RankedTensorType
from .._size_rules import HasShape, SizeRule
from .._slices import Extraction, Slice
from .._storage import is_stored_in, loop_needs_copy
from .creation import is_uniform, resized


class _SourceAndDest(Operation):
    source: Value = operand(RankedTensorType)
    dest: Value = operand(RankedTensorType)


class ExtractSliceOp(Extraction, name="tensor.extract_slice"):
    """`ExtractSliceOp(source, offsets, sizes, strides, result_type)`."""

    source: Value = operand(RankedTensorType)
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result(RankedTensorType, name="extracted_slice")

    def fold(self) -> Folded | None:
        source, made, earlier = self.source, self.result_type, self.source.producer
        if source.type is made and self.window.covers(source):
            return source
        if isinstance(earlier, InsertSliceOp) and earlier.source.type is made and self.is_at(earlier):
            return earlier.source
        return resized(self, source, [self.sizes[dim] for dim in self.kept_dims]) if is_uniform(source) else None


class Insertion(Slice, _SourceAndDest):
    syntax = "$source `into` $dest `` $offsets $sizes $strides attr-dict `:` type($source) `into` type($dest)"

    @property
    def whole(self) -> Value:
        return self.dest

    @property
    def part(self) -> Value:
        return self.source


class InsertSliceOp(Insertion, name="tensor.insert_slice", traits=(PURE,)):
    """`InsertSliceOp(source, dest, offsets, sizes, strides)`."""

    result: Value[RankedTensorType] = result(type="dest", name="inserted_slice")

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.result, self.dest)
        yield from super().size_rules()

    @property
    def moves_carried_tensor(self) -> bool:
        """Whether a loop needs it as a copy, which it does not where the source was updated in its place."""
        return not is_stored_in(self.source, self.dest) and loop_needs_copy(self.source, self.dest)

    def fold(self) -> Folded | None:
        source, dest = self.source, self.dest
        if source.type is dest.type and self.window.covers(dest):
            if self.moves_carried_tensor:
                from ..linalg import CopyOp

                return CopyOp(source, dest)
            return source
        taken, earlier = source.producer, dest.producer
        if 0 in self.sizes or (isinstance(taken, ExtractSliceOp) and taken.source is dest and self.is_at(taken)):
            return dest
        return self.replace(dest=earlier.dest) if isinstance(earlier, InsertSliceOp) and self.is_at(earlier) else None


class ParallelInsertSliceOp(Insertion, name="tensor.parallel_insert_slice"):
    """One thread's part of a result of `scf.forall`. `dest` is the argument of the loop for that result."""

    def verify(self) -> None:
        from ..scf import InParallelOp

        parent = self.parent
        if parent and not isinstance(parent, InParallelOp | UnregisteredOp):
            raise self.error(f"must be directly inside 'scf.forall.in_parallel', not '{parent.name}'")
        super().verify()
