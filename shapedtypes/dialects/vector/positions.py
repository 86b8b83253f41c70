"""The ops that take a part out of a vector, or put one in."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

from ...ir import PURE, Builder, Folded, Operation, Value, attribute, mixed_indices, operand, result
from ...syntax.codecs import I64, ListOf
from ...types.dense import base_shape
from ...types.dims import Scalable, VectorDim
from ...types.interning import Type
from ...types.shaped import VectorType
from ...types.shapes import static_sizes
from .._inserts import Insert, before_inserts_elsewhere
from .._mislowered import dynamic_rows
from .._operands import InspectsOperands, folded_int
from ..arith.constants import filled
from ..ub import POISON, PoisonOp
from .casts import BroadcastOp, ShapeCastOp, TransposeOp, broadcasts_to, reshaped
from .common import RANKED, base_size, resized, shape_of, type_of, verify_same_elements
from .constants import constant_part, respread, splat_bytes
from .masks import ConstantMaskOp, constant_mask

POISON_INDEX = -1
"""As a position or in the mask of a shuffle, it stands for no element, and gives poison."""

_INTEGERS = ListOf(I64)
_Box: TypeAlias = tuple[range, ...]
"""A part of a vector, as the run that it covers in each dim. A whole scalable dim counts at its base size."""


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


def _static_position(position: Sequence[int | Value], type: VectorType) -> tuple[int | Value, ...]:
    """With an int for each constant that could be written as one."""
    known = [at if isinstance(at, int) else at.constant_int for at in position]
    triples = zip(position, known, base_shape(type), strict=False)
    return tuple([n if n is not None and 0 <= n < size else at for at, n, size in triples])


def _lies_outside(position: Sequence[int | Value], whole: Value) -> bool:
    """Whether an operand folds to a constant that names no element. That gives poison, but MLIR may crash on the op."""
    known = [folded_int(at) if isinstance(at, Value) else None for at in position]
    pairs = zip(known, shape_of(whole), strict=False)
    return any(at is not None and (at < 0 or (isinstance(size, int) and at >= size)) for at, size in pairs)


def _box_at(starts: Sequence[int | Value], sizes: Sequence[int], whole: Value) -> _Box | None:
    """The box with these runs in the leading dims; None if it cannot be told apart from other boxes."""
    shape = shape_of(whole)
    runs = [range(at, at + n) for at, n in zip(starts, sizes, strict=True) if isinstance(at, int) and at >= 0]
    box = (*runs, *[range(base_size(size)) for size in shape[len(starts) :]])
    return box if len(runs) == len(starts) else None


def _box_at_position(position: Sequence[int | Value], whole: Value) -> _Box | None:
    is_fixed = Scalable not in map(type, shape_of(whole)[: len(position)])  # else index 0 of `[1]` would be all of it
    return _box_at(position, [1] * len(position), whole) if is_fixed else None


class _Take(Operation, traits=(PURE,)):
    """An op that gives a box of `source`."""

    source: Value = operand(VectorType)

    @property
    def _box(self) -> _Box | None:
        raise NotImplementedError

    def _taken(self, source: Value, box: _Box) -> Folded | None:
        """One op of this kind that takes a box of another vector and gives the same type, if there is one."""
        raise NotImplementedError

    def _fold_box(self) -> Folded | None:
        source, target, box = self.source, self.results[0].type, self._box
        if box is None:
            return respread(source, target)
        earlier, put = before_inserts_elsewhere(source, box), source.producer
        if earlier is not source:
            return self.replace(source=earlier)
        if isinstance(put, _Put) and (written := put.written) is not None:
            pairs = list(zip(box, written, strict=True))
            if box == written and (same := reshaped(put.value, self)) is not None:
                return same
            if all(run.start <= read.start and read.stop <= run.stop for read, run in pairs):
                inner = [range(read.start - run.start, read.stop - run.start) for read, run in pairs]
                return self._taken(put.value, tuple(inner[len(inner) - len(shape_of(put.value)) :]))
        if isinstance(cut := source.producer, ExtractStridedSliceOp) and (outer := cut._box) is not None:
            moved = [range(run.start + at.start, run.start + at.stop) for at, run in zip(box, outer, strict=True)]
            return self._taken(cut.source, tuple(moved))
        if isinstance(mask := source.producer, ConstantMaskOp) and box:
            bounds = [bound - run.start for bound, run in zip(mask.bounds, box, strict=True)]
            if min(bounds) <= 0 or not isinstance(target, VectorType):
                return filled(min(bounds) > 0, target)
            return constant_mask(bounds[len(bounds) - target.rank :], target)
        constant = constant_part(source, box, target)
        return reshaped(source, self) if constant is None else constant


class _Put(Insert, traits=(PURE,)):
    """An op that gives `dest` with `value` in a box."""

    value: Value = operand()
    dest: Value = operand(VectorType)

    @property
    def written(self) -> _Box | None:
        raise NotImplementedError

    def fold(self) -> Folded | None:
        value, dest, box = self.value, self.dest, self.written
        element = splat_bytes(value)
        if element is not None and element == splat_bytes(dest):
            return dest
        if box is None:
            return None
        if isinstance(taken := value.producer, _Take) and taken.source is dest and taken._box == box:
            return dest
        if isinstance(earlier := dest.producer, _Put) and earlier.written == box:
            return self.replace(dest=earlier.dest)
        return reshaped(value, self)


class ExtractOp(_Take, InspectsOperands, name="vector.extract"):
    """The scalar or the smaller vector at a position in the leading dims."""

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

    @property
    def is_regular(self) -> bool:
        """Whether it gives a scalar just where its position names one."""
        return len(self.position) + len(shape_of(self.result)) == len(shape_of(self.source))

    @property
    def _box(self) -> _Box | None:
        return _box_at_position(self.position, self.source)

    def _taken(self, source: Value, box: _Box) -> Folded | None:
        lead = len(box) - len(shape_of(self.result))
        if lead < 0 or not isinstance(source.type, VectorType) or source.type.shape[lead:] != shape_of(self.result):
            return None
        return self.replace(source=source, position=[run.start for run in box[:lead]])

    def legalized(self, b: Builder) -> Operation | None:
        return PoisonOp(self.result.type) if _lies_outside(self.position, self.source) else None

    def fold(self) -> Folded | None:
        source, position, target = type_of(self.source), self.position, self.result.type
        if POISON_INDEX in position:
            return POISON
        if not self.is_regular or (isinstance(target, VectorType) and target.shape != source.shape[len(position) :]):
            return None
        static = _static_position(position, source)
        if static != position:
            return self.replace(position=static)
        folded = self._fold_producer(position, target)
        return self._fold_box() if folded is None else folded

    def _fold_producer(self, position: Sequence[int | Value], target: Type) -> Folded | None:
        depth, tail = len(position), shape_of(self.result)
        match self.source.producer:
            case ExtractOp(earlier, first) as extract if extract.is_regular:
                return self.replace(source=earlier, position=(*first, *position))
            case InsertOp(value, _, at) if at == position and value.type is target:
                return value
            case TransposeOp(earlier, order) as transpose if transpose.is_regular:
                stays = [dim for dim in range(len(order)) if dim >= depth or isinstance(position[dim], Value)]
                if all(order[dim] == dim for dim in stays):  # MLIR lowers a dynamic index only in the last dim
                    return self.replace(source=earlier, position=[position[order.index(n)] for n in range(depth)])
            case BroadcastOp(earlier) as broadcast:
                shape = shape_of(earlier)
                if earlier.type is target:
                    return earlier
                if isinstance(target, VectorType) and broadcasts_to(earlier.type, target):
                    return BroadcastOp(earlier, target, attributes=self.attributes)
                lead = len(shape) - len(tail)
                if lead >= 0 and shape[lead:] == tail:
                    pairs = zip(position[broadcast.result_type.rank - len(shape) :], shape, strict=False)
                    return self.replace(source=earlier, position=[0 if size == 1 else at for at, size in pairs])
            case ShapeCastOp(earlier) if (lead := len(shape_of(earlier)) - len(tail)) >= 0:
                before, after = shape_of(earlier), shape_of(self.source)
                if before[lead:] == tail:
                    moved = _reshaped_position(position, after[:depth], before[:lead])
                    if moved is not None and dynamic_rows(moved, before) <= dynamic_rows(position, after):
                        return self.replace(source=earlier, position=moved)
        return None


def _reshaped_position(
    position: Sequence[int | Value], shape: Sequence[VectorDim], other: Sequence[VectorDim]
) -> Sequence[int | Value] | None:
    """Where an element is in another shape with as many elements, if that takes no arithmetic at run time."""
    if [size for size in shape if size != 1] == [size for size in other if size != 1]:
        moving = iter([at for at, size in zip(position, shape, strict=True) if size != 1])
        return [0 if size == 1 else next(moving) for size in other]
    offset = 0
    for at, size in zip(position, shape, strict=True):
        if not isinstance(at, int) or not isinstance(size, int):
            return None
        offset = offset * size + at
    sizes = static_sizes(other)
    return [offset // math.prod(sizes[dim + 1 :]) % size for dim, size in enumerate(sizes)]


class InsertOp(_Put, InspectsOperands, name="vector.insert"):
    """`dest`, with a scalar or a smaller vector at a position in its leading dims."""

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

    @property
    def is_regular(self) -> bool:
        """Whether the value has the shape of its place, of which MLIR checks only the rank."""
        return shape_of(self.value) == shape_of(self.dest)[len(self.position) :]

    @property
    def written(self) -> _Box | None:
        return _box_at_position(self.position, self.dest) if self.is_regular else None

    def legalized(self, b: Builder) -> Operation | None:
        return PoisonOp(self.result.type) if _lies_outside(self.position, self.dest) else None

    def fold(self) -> Folded | None:
        position = self.position
        if POISON_INDEX in position:
            return POISON
        static = _static_position(position, self.result.type)
        return super().fold() if static == position else self.replace(position=static)


def _verify_run(op: Operation, dim: int, offset: int, count: int, type: VectorType) -> None:
    size = type.shape[dim]
    if offset < 0 or count < 1 or offset + count > base_size(size):
        raise op.error(f"cannot reach {count} elements from offset {offset} in dim {dim}, whose size is {size}")


def _verify_strides(op: Operation, strides: Sequence[int], count: int) -> None:
    if strides != (1,) * count:
        raise op.error(f"has the strides {list(strides)}, but they must be {[1] * count}")


class ExtractStridedSliceOp(_Take, name="vector.extract_strided_slice"):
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

    @property
    def _box(self) -> _Box | None:
        return _box_at(self.offsets, self.sizes, self.source)

    def _taken(self, source: Value, box: _Box) -> Folded | None:
        if len(box) != self.result.type.rank:
            return None
        offsets, sizes = [run.start for run in box], [len(run) for run in box]
        return self.replace(source=source, offsets=offsets, sizes=sizes, strides=[1] * len(box))

    def fold(self) -> Folded | None:
        broadcast, target = self.source.producer, self.result.type
        if isinstance(broadcast, BroadcastOp) and broadcasts_to(broadcast.source.type, target):
            return BroadcastOp(broadcast.source, target, attributes=self.attributes)
        return self._fold_box()


class InsertStridedSliceOp(_Put, name="vector.insert_strided_slice"):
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
        lead = dest.rank - value.rank
        if lead < 0:
            raise self.error(f"cannot put {value} into {dest}, which has a lower rank")
        _verify_strides(self, self.strides, value.rank)
        for dim, (offset, size) in enumerate(zip(offsets, (1,) * lead + value.shape, strict=True)):
            _verify_run(self, dim, offset, base_size(size), dest)
            whole = dest.shape[dim]
            if dim >= lead and size != whole and Scalable in (type(size), type(whole)):
                raise self.error(f"puts {size} into dim {dim}, whose size is {whole}: a scalable dim stays whole")

    @property
    def written(self) -> _Box | None:
        offsets, sizes = self.offsets, base_shape(self.value.type)
        lead = len(offsets) - len(sizes)
        return _box_at(offsets, (1,) * lead + sizes, self.dest) if _box_at_position(offsets[:lead], self.dest) else None
