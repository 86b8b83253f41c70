"""The ops that give the elements of a vector another shape, order or type."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...ir import PURE, Operation, Value, attribute, given_type, operand, result
from ...syntax.codecs import I64_ARRAY
from ...types.dense import base_shape
from ...types.dims import Scalable
from ...types.interning import Type
from ...types.shaped import VectorType
from .common import bit_width, same_base_shape, type_of, verify_same_elements


class _Cast(Operation, traits=(PURE,)):
    source: Value = operand(VectorType)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(VectorType)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


def _extent(type: VectorType) -> tuple[int, int]:
    """The number of elements, as a factor and a power of vscale."""
    return math.prod(base_shape(type)), sum(isinstance(size, Scalable) for size in type.shape)


class ShapeCastOp(_Cast, name="vector.shape_cast"):
    """Reshape a vector without moving its elements."""

    def verify(self) -> None:
        verify_same_elements(self, source=self.source, result=self.result)
        source, target = type_of(self.source), self.result_type
        (had, scalable_before), (has, scalable_after) = _extent(source), _extent(target)
        if had != has:
            raise self.error(f"cannot turn the {had} elements of {source} into the {has} of {target}")
        if scalable_before != scalable_after:
            raise self.error(f"cannot turn {source} into {target}, which has another number of scalable dims")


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
