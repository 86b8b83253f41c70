"""The ops that take a part out of a vector, or put one in."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import PURE, Constraint, Operation, Value, attribute, given_type, mixed_indices, operand, result
from ...syntax.codecs import I64, ListOf
from ...types.dense import base_shape
from ...types.dims import Scalable
from ...types.interning import Type
from ...types.shaped import VectorType
from .common import FLAT, RANKED, base_size, resized, shape_of, type_of, verify_same_elements

POISON_INDEX = -1
"""As a position or in the mask of a shuffle, it stands for no element, and gives poison."""

_INTEGERS = ListOf(I64)
_SCALABLE = Constraint("a scalable 1-D vector", lambda t: isinstance(t, VectorType) and t.rank == 1 and t.is_scalable)


def _verify_position(op: Operation, position: Sequence[int | Value], type: VectorType) -> None:
    if len(position) > type.rank:
        raise op.error(f"has {len(position)} indices, but {type} has rank {type.rank}")
    for dim, (at, size) in enumerate(zip(position, type.shape, strict=False)):
        if isinstance(at, int) and not POISON_INDEX <= at < base_size(size):
            raise op.error(f"has the index {at} in dim {dim}, whose size is {size}")


def part_type(type: VectorType, depth: int) -> Type:
    """What a position of `depth` indices picks out."""
    return type.builder().drop_dims(*range(depth)).build_or_scalar()


def _is_boxed(vector: Type, scalar: Type) -> bool:
    return isinstance(vector, VectorType) and vector.element_type is scalar and base_shape(vector) == (1,)


class ExtractOp(Operation, name="vector.extract", traits=(PURE,)):
    """The scalar or the smaller vector at a position in the leading dims."""

    source: Value = operand(VectorType)
    position: Sequence[int | Value] = mixed_indices("static_position")
    result: Value = result()
    syntax = "$source `` $position attr-dict `:` type($result) `from` type($source)"

    def infer_types(self) -> Sequence[Type]:
        source, position = type_of(self.source), self.position
        _verify_position(self, position, source)
        part = part_type(source, len(position))
        stated = self.result.type if self.results else part
        # MLIR lets a scalar and a vector of one element stand for each other here.
        return [stated if stated is part or _is_boxed(stated, part) or _is_boxed(part, stated) else part]


class InsertOp(Operation, name="vector.insert", traits=(PURE,)):
    """`dest`, with a scalar or a smaller vector at a position in its leading dims."""

    value: Value = operand()
    dest: Value = operand(VectorType)
    position: Sequence[int | Value] = mixed_indices("static_position")
    result: Value[VectorType] = result(VectorType, type="dest")
    syntax = "$value `,` $dest $position attr-dict `:` type($value) `into` type($dest)"

    def verify(self) -> None:
        verify_same_elements(self, value=self.value, dest=self.dest)
        dest, position, rank = self.result.type, self.position, len(shape_of(self.value))
        _verify_position(self, position, dest)
        if len(position) + rank != dest.rank or (not rank and isinstance(self.value.type, VectorType)):
            wanted = part_type(dest, len(position))
            raise self.error(f"has a value of type {self.value.type}, but its position in {dest} holds {wanted}")


def _verify_run(op: Operation, dim: int, offset: int, count: int, type: VectorType) -> None:
    size = type.shape[dim]
    if offset < 0 or count < 1 or offset + count > base_size(size):
        raise op.error(f"cannot reach {count} elements from offset {offset} in dim {dim}, whose size is {size}")


def _verify_strides(op: Operation, strides: Sequence[int], count: int) -> None:
    if strides != (1,) * count:
        raise op.error(f"has the strides {list(strides)}, but they must be {[1] * count}")


class ExtractStridedSliceOp(Operation, name="vector.extract_strided_slice", traits=(PURE,)):
    """A box out of a vector. The lists are for the leading dims, every stride is 1, and a scalable dim stays whole."""

    source: Value = operand(RANKED)
    offsets: Sequence[int] = attribute(_INTEGERS)
    sizes: Sequence[int] = attribute(_INTEGERS)
    strides: Sequence[int] = attribute(_INTEGERS)
    result: Value[VectorType] = result(RANKED)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def infer_types(self) -> Sequence[Type]:
        source, offsets, sizes = type_of(self.source), self.offsets, self.sizes
        if not len(offsets) == len(sizes) <= source.rank:
            raise self.error(f"has {len(offsets)} offsets and {len(sizes)} sizes for {source}")
        _verify_strides(self, self.strides, len(offsets))
        box = source.builder()
        for dim, (offset, count, size) in enumerate(zip(offsets, sizes, source.shape, strict=False)):
            _verify_run(self, dim, offset, count, source)
            if isinstance(size, Scalable) and count != size.base:
                raise self.error(f"takes {count} of dim {dim}, whose size is {size}: a scalable dim stays whole")
            box.set_dim(dim, resized(size, count))
        return [box.build()]


class InsertStridedSliceOp(Operation, name="vector.insert_strided_slice", traits=(PURE,)):
    """`dest`, with a box replaced. There is an offset for each dim of `dest`, and a stride of 1 for each of `value`."""

    value: Value = operand(RANKED)
    dest: Value = operand(RANKED)
    offsets: Sequence[int] = attribute(_INTEGERS)
    strides: Sequence[int] = attribute(_INTEGERS)
    result: Value[VectorType] = result(RANKED, type="dest")
    syntax = "$value `,` $dest attr-dict `:` type($value) `into` type($dest)"

    def verify(self) -> None:
        verify_same_elements(self, value=self.value, dest=self.dest)
        value, dest, offsets = type_of(self.value), self.result.type, self.offsets
        if len(offsets) != dest.rank:
            raise self.error(f"has {len(offsets)} offsets, but {dest} has rank {dest.rank}")
        if (lead := dest.rank - value.rank) < 0:
            raise self.error(f"cannot put {value} into {dest}, which has a lower rank")
        _verify_strides(self, self.strides, value.rank)
        for dim, (offset, size) in enumerate(zip(offsets, (1,) * lead + value.shape, strict=True)):
            _verify_run(self, dim, offset, base_size(size), dest)
            whole = dest.shape[dim]
            if dim >= lead and size != whole and Scalable in (type(size), type(whole)):
                raise self.error(f"puts {size} into dim {dim}, whose size is {whole}: a scalable dim stays whole")


def _verify_aligned(op: Operation, position: int, part: VectorType) -> None:
    if position % 2**64 % base_size(part.shape[0]):
        raise op.error(f"has the position {position}, which is not a multiple of the length of {part}")


class ScalableExtractOp(Operation, name="vector.scalable.extract", traits=(PURE,)):
    """A run out of a scalable vector. If the run is scalable too, its position is multiplied by vscale."""

    source: Value = operand(_SCALABLE)
    position: int = attribute(I64, key="pos")
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(FLAT)
    syntax = "$source `[` $position `]` attr-dict `:` type($result) `from` type($source)"

    def verify(self) -> None:
        verify_same_elements(self, source=self.source, result=self.result)
        _verify_aligned(self, self.position, self.result_type)


class ScalableInsertOp(Operation, name="vector.scalable.insert", traits=(PURE,)):
    """A scalable vector with a run replaced. If the run is scalable too, its position is multiplied by vscale."""

    value: Value = operand(FLAT)
    dest: Value = operand(_SCALABLE)
    position: int = attribute(I64, key="pos")
    result: Value[VectorType] = result(_SCALABLE, type="dest")
    syntax = "$value `,` $dest `[` $position `]` attr-dict `:` type($value) `into` type($dest)"

    def verify(self) -> None:
        verify_same_elements(self, value=self.value, dest=self.dest)
        _verify_aligned(self, self.position, type_of(self.value))
