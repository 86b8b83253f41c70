"""The ops that read and write the elements of a buffer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...ir import (
    READS,
    Effect,
    Folded,
    Operation,
    Region,
    UnregisteredOp,
    Value,
    any_of,
    attribute,
    operand,
    operands,
    region,
    result,
    shaped_of,
)
from ...ir.constraints import ANY_MEMREF, SIGNLESS
from ...ir.schema import spell_types
from ...syntax.codecs import BOOL
from ...types.scalars import FloatType, index
from ...types.shaped import MemRefType, ShapedType, element_type_of
from .._casts import may_be_same_shape, skip_casts, uncast
from .._edges import ReturnsOne
from .._prefetches import Prefetch
from .._size_rules import HasShape, SizeRule
from .._sizes import KnowsSizes, check_indices, check_same_element
from ..arith.kinds import ATOMIC_KIND
from ._rules import ALIGNMENT

_NUMBERS = shaped_of(MemRefType, any_of(SIGNLESS, FloatType))


class _Value(Operation):
    value: Value = operand(type=("memref", element_type_of))


class _Access(Operation):
    memref: Value = operand(MemRefType)
    indices: Sequence[Value] = operands(index)

    def verify(self) -> None:
        check_indices(self, self.memref, self.indices)

    def fold(self) -> Folded | None:
        return skip_casts(self, "memref")


class _PlainAccess(_Access):
    nontemporal: bool = attribute(BOOL, default=False, kw_only=True)
    alignment: int | None = attribute(ALIGNMENT, default=None, kw_only=True)


class LoadOp(_PlainAccess, name="memref.load", traits=(READS,)):
    """`LoadOp(memref, indices)`."""

    result: Value = result(type=("memref", element_type_of))
    syntax = "$memref `[` $indices `]` attr-dict `:` type($memref)"


class StoreOp(_PlainAccess, _Value, name="memref.store"):
    """`StoreOp(value, memref, indices)`."""

    syntax = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"


class PrefetchOp(Prefetch, _Access, name="memref.prefetch"):
    """A hint that an element will soon be needed. `locality_hint` runs from 0, for once, to 3."""

    syntax = "$memref `[` $indices `]` `,` custom<hints>($is_write, $locality_hint, $is_data_cache) `:` type($memref)"

    def _fits_custom_form(self) -> bool:
        return not self.attributes  # MLIR writes them there, but cannot read them back


class _Kind(Operation):
    kind: str = attribute(ATOMIC_KIND)


class AtomicRMWOp(_Access, _Value, _Kind, name="memref.atomic_rmw"):
    """Combines a value into an element, and gives the old element: `AtomicRMWOp("addf", value, memref, indices)`."""

    memref: Value = operand(_NUMBERS)
    result: Value = result(type="value")
    syntax = (
        "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` "
        "`->` type($result)"
    )

    def verify(self) -> None:
        super().verify()
        if self.kind != "assign" and self.kind.endswith("f") != isinstance(self.value.type, FloatType):
            raise self.error(f"of kind {self.kind} cannot combine values of {self.value.type}")


class AtomicYieldOp(ReturnsOne, name="memref.atomic_yield"):
    """End the body of a `memref.generic_atomic_rmw`, and give the element to store."""

    parents = ("memref.generic_atomic_rmw",)


class GenericAtomicRMWOp(_Access, name="memref.generic_atomic_rmw"):
    """Replaces an element with what its body makes of it."""

    memref: Value = operand(_NUMBERS)
    body: Region = region(terminator="memref.atomic_yield")
    result: Value = result(type=("memref", element_type_of))
    syntax = "$memref `[` $indices `]` `:` type($memref) $body attr-dict"

    def verify(self) -> None:
        block, element = self.body.block, self.result.type
        for what, types in ("takes", block.argument_types), ("yields", block.terminator.operand_types):
            if types != (element,):
                raise self.error(f"updates an element of {self.memref.type}, but its body {what} {spell_types(types)}")
        for op in block:
            if op.effect() is not Effect.NONE and not isinstance(op, UnregisteredOp):
                raise op.error(f"may have an effect, so it cannot be inside '{self.name}'")


class CopyOp(KnowsSizes, name="memref.copy"):
    """Copy the elements of one buffer to another of the same shape."""

    source: Value = operand(ANY_MEMREF)
    target: Value = operand(ANY_MEMREF)
    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"

    def verify(self) -> None:
        check_same_element(self, self.source.type, self.target.type)
        super().verify()

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.target, self.source)

    def fold(self) -> Folded | None:
        is_empty = any(isinstance(side, ShapedType) and 0 in side.shape for side in self.operand_types)
        if is_empty or self.source is self.target:
            return ()
        still_fit = may_be_same_shape(uncast(self.source).type, uncast(self.target).type)
        return skip_casts(self, "source", "target") if still_fit else None
