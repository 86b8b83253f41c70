"""Loads and stores: plain, masked, packed and indexed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from ...ir import (
    PURE,
    READS,
    Constraint,
    Effect,
    Folded,
    Operation,
    Value,
    any_of,
    attribute,
    given_type,
    operand,
    operands,
    optional_result,
    result,
    shaped_of,
)
from ...syntax.codecs import BOOL, Integer
from ...types.dense import base_shape
from ...types.interning import Type
from ...types.layouts import contiguous_strides
from ...types.scalars import IndexType, IntegerType, i1, i64, index
from ...types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType, element_type_of, with_element_type
from ...types.views import geometry
from .._casts import skip_casts
from .._mislowered import is_padded
from .common import MASK, RANKED, MaskableOp, same_base_shape, type_of, verify_indices, verify_same_elements
from .constants import uniform_truth
from .transfers import RANKED_BASE

_FIXED_MASK = shaped_of(
    Constraint("a vector of rank 1 or more with no scalable dim", lambda t: RANKED.accepts(t) and _is_static(t)), i1
)
_OFFSETS = shaped_of(RANKED, any_of(IntegerType, IndexType))


def _is_static(type: Type) -> bool:
    return isinstance(type, ShapedType) and type.has_static_shape


class _Access(Operation):
    """A load or store that starts at `indices` of `base`. `alignment` promises that of the first element, in bytes."""

    alignment: int | None = attribute(Integer(i64, minimum=1), default=None, kw_only=True)

    def _verify_access(self, base: Value, indices: Sequence[Value], **vectors: Value) -> None:
        verify_indices(self, indices, base.expect(ShapedType).type.rank)
        if vectors:
            verify_same_elements(self, base=base, **vectors)
        if (alignment := self.alignment) and alignment & (alignment - 1):
            raise self.error(f"has the alignment {alignment}, which is not a power of two")


def _plain_fault(memory: MemRefType, vector: VectorType) -> str | None:
    """Why `vector.load` and `vector.store` cannot move such a vector, if they cannot."""
    if memory.rank < vector.rank:
        return f"moves {vector}, whose rank is higher than that of 'base', {memory}"
    is_one = all(size == 1 for size in vector.shape)
    if not is_one and memory.layout is not None and not (memory.is_strided and memory.strides[-1:] == (1,)):
        return f"moves {vector}, so the last dim of {memory} must have a stride of 1"
    return None


class _Plain(_Access):
    nontemporal: bool = attribute(BOOL, default=False, kw_only=True)

    def _verify_plain(self, base: Value, indices: Sequence[Value], value: Value) -> None:
        memory, vector = base.expect(MemRefType).type, type_of(value)
        self._verify_access(base, indices, **({} if memory.element_type is vector else {"vector": value}))
        if fault := _plain_fault(memory, vector):
            raise self.error(fault)

    def fold(self) -> Folded | None:
        return skip_casts(self, "base")


class LoadOp(_Plain, name="vector.load", traits=(READS,)):
    """Read a vector from the last dims of a buffer, or one element of a buffer of vectors."""

    base: Value = operand(MemRefType)
    indices: Sequence[Value] = operands(index)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(VectorType)
    syntax = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"

    def verify(self) -> None:
        self._verify_plain(self.base, self.indices, self.result)


class StoreOp(_Plain, name="vector.store"):
    """Write a vector to the last dims of a buffer, or as one element of a buffer of vectors."""

    value: Value = operand(VectorType)
    base: Value = operand(MemRefType)
    indices: Sequence[Value] = operands(index)
    syntax = "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)"

    def verify(self) -> None:
        self._verify_plain(self.base, self.indices, self.value)


class _Masked(_Access):
    """Its last operand is the vector that is stored, or the one that gives a load its masked-off lanes."""

    base: Value = operand(MemRefType)
    indices: Sequence[Value] = operands(index)
    mask: Value = operand(MASK)
    _compared_dims: ClassVar[slice] = slice(None)

    def verify(self) -> None:
        vector, dims = self.operands[-1], self._compared_dims
        self._verify_access(self.base, self.indices, vector=vector)
        if base_shape(self.mask.type)[dims] != base_shape(vector.type)[dims]:
            raise self.error(f"has a mask of type {self.mask.type} for a vector of type {vector.type}")

    def fold(self) -> Folded | None:
        truth, last = uniform_truth(self.mask), self.operands[-1]
        if truth is False:
            return [last] * len(self.results)
        memory, vector = self.base.expect(MemRefType).type, type_of(last)
        is_packed = vector.rank > 1 and isinstance(self, ExpandLoadOp | CompressStoreOp)
        is_laid_out_alike = not is_padded(vector.element_type) or vector.shape[-1] == 1
        if not truth or is_packed or not is_laid_out_alike or _plain_fault(memory, vector):
            return skip_casts(self, "base")
        if self.results:
            return LoadOp(self.base, self.indices, vector, alignment=self.alignment, attributes=self.attributes)
        return StoreOp(last, self.base, self.indices, alignment=self.alignment, attributes=self.attributes)


class _MaskedLoad(_Masked, traits=(READS,)):
    pass_thru: Value = operand(RANKED)
    result: Value[VectorType] = result(RANKED, type="pass_thru")
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict"
        " `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )


class _MaskedStore(_Masked):
    value: Value = operand(RANKED)
    syntax = "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)"


class MaskedLoadOp(_MaskedLoad, name="vector.maskedload"):
    """A load of the lanes where `mask` is true. The others come from `pass_thru`."""


class MaskedStoreOp(_MaskedStore, name="vector.maskedstore"):
    """A store of the lanes where `mask` is true."""


class ExpandLoadOp(_MaskedLoad, name="vector.expandload"):
    """Fill the lanes where `mask` is true with consecutive elements. The others come from `pass_thru`."""

    mask: Value = operand(_FIXED_MASK)
    _compared_dims = slice(1)


class CompressStoreOp(_MaskedStore, name="vector.compressstore"):
    """Store the lanes where `mask` is true as consecutive elements."""

    mask: Value = operand(_FIXED_MASK)
    _compared_dims = slice(1)


class _Indexed(_Access):
    """Each lane is at `offsets` elements past the one at `indices`."""

    base: Value = operand(RANKED_BASE)
    indices: Sequence[Value] = operands(index)
    offsets: Value = operand(_OFFSETS)
    mask: Value = operand(MASK)

    def verify(self) -> None:
        vector = self.operands[-1]
        self._verify_access(self.base, self.indices, vector=vector)
        for name, value in ("offsets", self.offsets), ("mask", self.mask):
            if not same_base_shape(type_of(value), type_of(vector)):
                raise self.error(f"has '{name}' of type {value.type} for a vector of type {vector.type}")


class GatherOp(_Indexed, MaskableOp, name="vector.gather"):
    """Read each lane from `offsets` elements past `indices`, or from `pass_thru` where `mask` is false."""

    pass_thru: Value = operand(RANKED)
    result: Value[VectorType] = result(RANKED, type="pass_thru")
    syntax = (
        "$base `[` $indices `]` ` ` `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict"
        " `:` type($base) `,` type($offsets) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )

    @property
    def mask_type(self) -> VectorType:
        return with_element_type(type_of(self.offsets), i1)

    def effect(self) -> Effect:
        return Effect.READ if isinstance(self.base.type, MemRefType) else Effect.NONE

    def fold(self) -> Folded | None:
        return self.pass_thru if uniform_truth(self.mask) is False else None


class ScatterOp(_Indexed, name="vector.scatter"):
    """Write each lane where `mask` is true to `offsets` elements past `indices`. A tensor gives a new tensor."""

    value: Value = operand(RANKED)
    result: Value[RankedTensorType] | None = optional_result(RankedTensorType)
    syntax = (
        "$base `[` $indices `]` ` ` `[` $offsets `]` `,` $mask `,` $value attr-dict"
        " `:` type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($result)^)?"
    )

    def effect(self) -> Effect:
        return Effect.NONE if self.results else Effect.WRITE

    def infer_types(self) -> Sequence[Type]:
        return [self.base.type] if isinstance(self.base.type, RankedTensorType) else []

    def fold(self) -> Folded | None:
        return [self.base] * len(self.results) if uniform_truth(self.mask) is False else None


def _scalar_shape(type: MemRefType) -> tuple[object, ...]:
    return type.shape + (base_shape(type.element_type) if isinstance(type.element_type, VectorType) else ())


class TypeCastOp(Operation, name="vector.type_cast", traits=(PURE,)):
    """A view of a buffer in which its last dims are those of a vector element, or the reverse."""

    source: Value = operand(Constraint("a memref of static shape", lambda t: type(t) is MemRefType and _is_static(t)))
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result(MemRefType)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        source, target = self.source.expect(MemRefType).type, self.result_type
        laid = geometry(source)
        is_plain = laid.is_strided and (laid.strides, laid.offset) == (contiguous_strides(laid.shape), 0)
        problems = {
            "both must be contiguous": not is_plain or target.layout is not None,
            "their memory spaces differ": source.memory_space is not target.memory_space,
            "their scalars differ": element_type_of(source.element_type) is not element_type_of(target.element_type),
            "their dims differ, with those of their elements": _scalar_shape(source) != _scalar_shape(target),
        }
        for problem, is_so in problems.items():
            if is_so:
                raise self.error(f"cannot view {source} as {target}: {problem}")
