"""The bufferization dialect: going between tensors and buffers, and freeing each buffer once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..ir import (
    ALLOCATES,
    PURE,
    READS,
    Effect,
    Folded,
    Operation,
    Value,
    any_of,
    attribute,
    given_type,
    operand,
    operands,
    optional_operand,
    optional_result,
    result,
    results,
)
from ..ir.constraints import ANY_MEMREF, ANY_TENSOR
from ..syntax.codecs import ANY_ATTRIBUTE, FLAG
from ..types.extensions import DialectType
from ..types.interning import Attribute, Type
from ..types.opaque import OpaqueType
from ..types.scalars import i1, index
from ..types.shaped import AnyShaped, ShapedType
from ._size_rules import HasShape, SizeRule
from ._sizes import KnowsSizes, check_dynamic_sizes, check_same_element, mixed_sizes, ranked

__all__ = [
    "AllocTensorOp",
    "CloneOp",
    "DeallocOp",
    "DeallocTensorOp",
    "MaterializeInDestinationOp",
    "ToBufferOp",
    "ToTensorOp",
]

# Another dialect's type may be its kind of tensor or buffer.
_TENSOR_LIKE = ANY_TENSOR._replace(accepts=any_of(ANY_TENSOR, OpaqueType, DialectType).accepts)
_BUFFER_LIKE = ANY_MEMREF._replace(accepts=any_of(ANY_MEMREF, OpaqueType, DialectType).accepts)


class _Crossing(KnowsSizes):
    def verify(self) -> None:
        (source,), (target,) = self.operand_types, self.result_types
        if isinstance(source, AnyShaped) and isinstance(target, AnyShaped):
            check_same_element(self, source, target)
            if getattr(source, "shape", None) != getattr(target, "shape", None):
                raise self.error(f"needs the same shape in {source} and {target}")

    def size_rules(self) -> Iterator[SizeRule]:
        if isinstance(self.operands[0].type, AnyShaped):
            yield HasShape(self.results[0], self.operands[0])


class ToTensorOp(_Crossing, name="bufferization.to_tensor", traits=(READS,)):
    """What a buffer holds at this point."""

    buffer: Value = operand(_BUFFER_LIKE)
    result_type: Type = given_type()
    restrict: bool = attribute(FLAG, default=False, kw_only=True)
    writable: bool = attribute(FLAG, default=False, kw_only=True)
    result: Value = result(_TENSOR_LIKE)
    syntax = "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)"

    def fold(self) -> Folded | None:
        made = self.buffer.producer
        if not isinstance(made, ToBufferOp) or made.tensor.type is not self.result_type:
            return None
        return made.tensor if made.read_only or self.buffer.use_count == 1 else None  # else it may have been written


class ToBufferOp(_Crossing, name="bufferization.to_buffer", traits=(PURE,)):
    """A buffer that holds a tensor."""

    tensor: Value = operand(_TENSOR_LIKE)
    result_type: Type = given_type()
    read_only: bool = attribute(FLAG, default=False, kw_only=True)
    result: Value = result(_BUFFER_LIKE)
    syntax = "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($result)"

    def effect(self) -> Effect:
        return Effect.NONE if self.read_only else Effect.ALLOCATE  # two that may be written are not one buffer


class AllocTensorOp(KnowsSizes, name="bufferization.alloc_tensor", traits=(ALLOCATES,)):
    """A tensor that is to have a buffer of its own, with the elements of `copy` if that is given."""

    result_type: Type = given_type()
    dynamic_sizes: Sequence[Value] = operands(index, default=())
    copy: Value | None = optional_operand(type="result", default=None, kw_only=True)
    size_hint: Value | None = optional_operand(index, default=None, kw_only=True)
    memory_space: Attribute | None = attribute(ANY_ATTRIBUTE, default=None, kw_only=True)
    result: Value = result(ANY_TENSOR)
    syntax = (
        "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? attr-dict "
        "`:` type($result)"
    )

    def verify(self) -> None:
        if self.copy is None:
            check_dynamic_sizes(self, ranked(self.result), self.dynamic_sizes)
        elif self.dynamic_sizes:
            raise self.error(f"takes its sizes from the tensor that it copies, but is given {len(self.dynamic_sizes)}")

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.result, self.copy or mixed_sizes(ranked(self.result).shape, self.dynamic_sizes))


class MaterializeInDestinationOp(KnowsSizes, name="bufferization.materialize_in_destination"):
    """Puts `source` in the memory of `dest`: a buffer, which is written, or a tensor, which gives the result."""

    source: Value = operand(ANY_TENSOR)
    dest: Value = operand(any_of(ANY_TENSOR, ANY_MEMREF))
    restrict: bool = attribute(FLAG, default=False, kw_only=True)
    writable: bool = attribute(FLAG, default=False, kw_only=True)
    result: Value | None = optional_result(ANY_TENSOR)
    syntax = (
        "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict "
        "`:` functional-type(operands, results)"
    )

    def infer_types(self) -> Sequence[Type]:
        return [self.dest.type] if ANY_TENSOR.accepts(self.dest.type) else []

    def effect(self) -> Effect:
        return Effect.NONE if self.results else Effect.WRITE

    def size_rules(self) -> Iterator[SizeRule]:
        yield from [HasShape(value, self.dest) for value in (self.source, *self.results)]

    def verify(self) -> None:
        source, dest = self.operand_types
        check_same_element(self, source, dest)
        super().verify()
        if isinstance(source, ShapedType) != isinstance(dest, ShapedType):
            raise self.error(f"needs a rank in both or neither of {source} and {dest}")
        if ANY_MEMREF.accepts(dest):
            if not self.writable:
                raise self.error(f"writes to {dest}, so it must be marked `writable`")
        elif self.restrict or self.writable:
            raise self.error(f"can be `restrict` or `writable` only for a buffer, not for {dest}")


class DeallocTensorOp(Operation, name="bufferization.dealloc_tensor"):
    """Frees the buffer that the tensor is to have."""

    tensor: Value = operand(ANY_TENSOR)
    syntax = "$tensor attr-dict `:` type($tensor)"


class CloneOp(Operation, name="bufferization.clone", traits=(ALLOCATES,)):
    """A buffer with the elements of `source`, which is freed on its own. MLIR may let the two share their memory."""

    source: Value = operand(ANY_MEMREF)
    result_type: Type = given_type()
    result: Value = result(ANY_MEMREF)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class DeallocOp(Operation, name="bufferization.dealloc"):
    """Frees the memory of each of `memrefs` whose condition holds, once, unless one of `retained` is a view of it.

    Each result says whether its retained buffer was kept from being freed, and so is now to be freed by its holder.
    """

    memrefs: Sequence[Value] = operands(ANY_MEMREF)
    conditions: Sequence[Value] = operands(i1)
    retained: Sequence[Value] = operands(ANY_MEMREF, default=())
    ownerships: Sequence[Value] = results()
    syntax = (
        "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)? "
        "(`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict"
    )

    def infer_types(self) -> Sequence[Type]:
        return [i1] * len(self.retained)

    def verify(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error(f"has {len(self.conditions)} conditions for {len(self.memrefs)} buffers")
