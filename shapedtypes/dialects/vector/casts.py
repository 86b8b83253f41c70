"""The ops that give the elements of a vector another shape, order or type."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby

from ...ir import PURE, Folded, Operation, Value, attribute, given_type, operand, result
from ...syntax.codecs import I64_ARRAY
from ...types.dense import DenseElementsAttr, base_shape
from ...types.dims import Scalable, VectorDim
from ...types.interning import Type
from ...types.shaped import VectorType
from .common import base_size, bit_width, same_base_shape, shape_of, type_of, verify_same_elements
from .constants import from_bytes, respread
from .masks import ConstantMaskOp, CreateMaskOp


class _Cast(Operation, traits=(PURE,)):
    source: Value = operand(VectorType)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(VectorType)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


def _extent(shape: Sequence[VectorDim]) -> tuple[int, int]:
    """The number of elements, as a factor and a power of vscale."""
    return math.prod(map(base_size, shape)), sum(isinstance(size, Scalable) for size in shape)


def reshaped(value: Value, op: Operation) -> Value | Operation | None:
    """The fold of an op whose result has the elements of `value`, once each and in their order; None if it has more.

    Every such op on vectors becomes a `shape_cast`, so that any two of them merge or cancel.
    """
    source, target = value.type, op.results[0].type
    if source is target:
        return value
    if not isinstance(target, VectorType) or _extent(shape_of(value)) != _extent(target.shape):
        return None
    return (ShapeCastOp if isinstance(source, VectorType) else BroadcastOp)(value, target, attributes=op.attributes)


def _repeats(source: Sequence[VectorDim], target: Sequence[VectorDim]) -> list[tuple[bool, tuple[int, int]]]:
    """The runs of dims along which a broadcast repeats and along which it does not, each with its extent.

    Two broadcasts of the same elements give the same elements, in the same order, if their runs are equal.
    """
    pairs = zip((1,) * (len(target) - len(source)) + tuple(source), target, strict=True)
    runs = groupby([pair for pair in pairs if pair[1] != 1], key=lambda pair: pair[0] == 1)
    return [(is_repeated, _extent([size for _, size in run])) for is_repeated, run in runs]


def same_broadcast(source: Value, target: VectorType, broadcast: BroadcastOp) -> bool:
    """Whether `source`, which has the elements of another broadcast's source, stretches to those of its result."""
    wanted = _repeats(shape_of(broadcast.source), broadcast.result_type.shape)
    return broadcasts_to(source.type, target) and _repeats(shape_of(source), target.shape) == wanted


class ShapeCastOp(_Cast, name="vector.shape_cast"):
    """Reshape a vector without moving its elements."""

    def verify(self) -> None:
        verify_same_elements(self, source=self.source, result=self.result)
        source, target = type_of(self.source), self.result_type
        (had, scalable_before), (has, scalable_after) = _extent(source.shape), _extent(target.shape)
        if had != has:
            raise self.error(f"cannot turn the {had} elements of {source} into the {has} of {target}")
        if scalable_before != scalable_after:
            raise self.error(f"cannot turn {source} into {target}, which has another number of scalable dims")

    def fold(self) -> Folded | None:
        source, target = self.source, self.result_type
        if source.type is target:
            return source
        match source.producer:
            case ShapeCastOp(earlier):
                return reshaped(earlier, self)
            case BroadcastOp(earlier) as broadcast if same_broadcast(earlier, target, broadcast):
                return BroadcastOp(earlier, target, attributes=self.attributes)
        dense = source.constant
        return from_bytes(dense.data, target) if isinstance(dense, DenseElementsAttr) else respread(source, target)


class BitCastOp(_Cast, name="vector.bitcast"):
    """Read the bits along the last dim as elements of another type."""

    def verify(self) -> None:
        source, target = type_of(self.source), self.result_type
        before, after = base_shape(source), base_shape(target)
        if len(before) != len(after) or before[:-1] != after[:-1]:
            raise self.error(f"can change only the last dim, so it cannot turn {source} into {target}")
        had = math.prod(before[-1:]) * bit_width(source.element_type)
        if had != (has := math.prod(after[-1:]) * bit_width(target.element_type)):
            raise self.error(f"cannot turn the {had} bits in a row of {source} into the {has} of {target}")

    def fold(self) -> Folded | None:
        source, target = self.source, self.result_type
        if source.type is target:
            return source
        if isinstance(earlier := source.producer, BitCastOp):
            return self.replace(source=earlier.source)
        dense = source.constant
        if isinstance(dense, DenseElementsAttr) and dense.type.shape == target.shape:
            return from_bytes(dense.data, target)
        return None


def broadcasts_to(source: Type, target: VectorType) -> bool:
    """Whether `vector.broadcast` can make one of the other. Only a size of exactly 1 stretches."""
    if not isinstance(source, VectorType):
        return source is target.element_type
    pairs = zip(reversed(source.shape), reversed(target.shape), strict=False)
    fits = source.rank <= target.rank and all(size in (1, wanted) for size, wanted in pairs)
    return fits and source.element_type is target.element_type


class BroadcastOp(_Cast, name="vector.broadcast"):
    """Repeat a scalar or a vector along new leading dims, and along its own unit dims."""

    source: Value = operand()

    def verify(self) -> None:
        if not broadcasts_to(self.source.type, self.result_type):
            verify_same_elements(self, source=self.source, result=self.result)
            problem = "the source is a scalar, or a vector whose dims are each 1 or the same as the result's last ones"
            raise self.error(f"cannot stretch {self.source.type} to {self.result_type}: {problem}")

    def fold(self) -> Folded | None:
        source, target = self.source, self.result_type
        constant = respread(source, target)
        if constant is not None:
            return constant
        match source.producer:
            case BroadcastOp(earlier):
                return self.replace(source=earlier)
            case ShapeCastOp(earlier) if same_broadcast(earlier, target, self):
                return self.replace(source=earlier)
        return reshaped(source, self) if isinstance(source.type, VectorType) else None


class TransposeOp(Operation, name="vector.transpose", traits=(PURE,)):
    """Dim n of the result is dim `permutation[n]` of the source."""

    source: Value = operand(VectorType)
    permutation: Sequence[int] = attribute(I64_ARRAY)
    result: Value[VectorType] = result(VectorType)
    syntax = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"

    def infer_types(self) -> Sequence[Type]:
        source, order = type_of(self.source), self.permutation
        if sorted(order) != list(range(source.rank)):
            raise self.error(f"has the permutation {list(order)}, which must name each dim of {source} once")
        moved = source.builder().permute(order).build()
        stated = self.result.type if self.results else moved
        return [stated if same_base_shape(stated, moved) and stated.element_type is moved.element_type else moved]

    @property
    def is_regular(self) -> bool:
        """Whether each dim is as scalable as it was, which MLIR does not check. If not, the op has no meaning."""
        shape = shape_of(self.source)
        return self.result.type.shape == tuple([shape[dim] for dim in self.permutation])

    def fold(self) -> Folded | None:
        source, order, target = self.source, self.permutation, self.result.type
        if not self.is_regular:
            return None
        moved = [dim for dim, size in zip(order, target.shape, strict=True) if size != 1]
        if moved == sorted(moved):
            return reshaped(source, self)
        match source.producer:
            case TransposeOp(earlier, first) as transpose if transpose.is_regular:
                return self.replace(source=earlier, permutation=[first[dim] for dim in order])
            case BroadcastOp(earlier):
                padded = (1,) * (len(order) - len(shape_of(earlier))) + shape_of(earlier)
                if all(dim == new or padded[dim] == 1 for new, dim in enumerate(order)):
                    return BroadcastOp(earlier, target, attributes=self.attributes)
            case ConstantMaskOp(bounds):
                return ConstantMaskOp([bounds[dim] for dim in order], target, attributes=self.attributes)
            case CreateMaskOp(values):
                return CreateMaskOp([values[dim] for dim in order], target, attributes=self.attributes)
        return respread(source, target)
