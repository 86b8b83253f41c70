"""The ops that begin and end the life of a buffer: on the heap, on the stack, or as a global."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import (
    ALLOCATES,
    AUTOMATIC_ALLOCATION_SCOPE,
    PURE,
    RECURSIVE_EFFECTS,
    Folded,
    Operation,
    Region,
    UnregisteredOp,
    Value,
    attribute,
    given_type,
    given_types,
    lookup_symbol,
    operand,
    operands,
    optional_operand,
    region,
    result,
    results,
)
from ...ir.constraints import ANY_MEMREF
from ...ir.schema import spell_types
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import ANY_ATTRIBUTE, FLAG, STRING, SYMBOL, SYMBOL_NAME, TypeOf
from ...types.attributes import UNIT
from ...types.dense import DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, SparseElementsAttr
from ...types.dims import DYNAMIC
from ...types.interning import Attribute, Type
from ...types.layouts import StridedLayout
from ...types.maps import AffineMap
from ...types.scalars import index
from ...types.shaped import MemRefType, RankedTensorType
from .._casts import skip_casts
from .._edges import ReturnLike
from .._sizes import TakesSizes, check_dynamic_sizes, check_same_element
from .._symbols import verify_symbol
from ._rules import ALIGNMENT, ONE_DIM, check_identity_layouts, check_same_space

_ELEMENTS = DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, SparseElementsAttr


class Allocation(TakesSizes, traits=(ALLOCATES,)):
    result_type: MemRefType = given_type()
    dynamic_sizes: Sequence[Value] = operands(index, default=())
    symbol_operands: Sequence[Value] = operands(index, default=())
    alignment: int | None = attribute(ALIGNMENT, default=None, kw_only=True)
    result: Value[MemRefType] = result(MemRefType, name="alloc")
    syntax = "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($result)"

    def verify(self) -> None:
        super().verify()
        made, given = self.result_type, len(self.symbol_operands)
        if isinstance(made.layout, StridedLayout):
            wanted = (made.offset, *made.strides).count(DYNAMIC)
        else:
            wanted = made.layout.num_symbols if isinstance(made.layout, AffineMap) else given if made.layout else 0
        if given != wanted:
            raise self.error(f"is given {given} symbols, but the layout of {made} has {wanted}")


class AllocOp(Allocation, name="memref.alloc"):
    """A buffer on the heap: `AllocOp(type, dynamic_sizes)`."""


class AllocaOp(Allocation, name="memref.alloca"):
    """A buffer that lives until the end of the function, loop or `memref.alloca_scope` around it."""

    result: Value[MemRefType] = result(MemRefType, name="alloca")

    def verify(self) -> None:
        super().verify()
        frame = self.parent
        while frame and not (AUTOMATIC_ALLOCATION_SCOPE in frame.traits or isinstance(frame, UnregisteredOp)):
            frame = frame.parent
        if frame is None and self.in_module:
            raise self.error("must be inside a function, a loop or a 'memref.alloca_scope'")


class ReallocOp(Operation, name="memref.realloc"):
    """A buffer of another size that starts with the elements of `source`, which is freed."""

    source: Value = operand(ONE_DIM)
    result_type: MemRefType = given_type()
    size: Value | None = optional_operand(index, default=None)
    alignment: int | None = attribute(ALIGNMENT, default=None, kw_only=True)
    result: Value[MemRefType] = result(ONE_DIM)
    syntax = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        source, made = self.source.type, self.result_type
        check_identity_layouts(self, source, made)
        check_same_space(self, source, made)
        check_same_element(self, source, made)
        check_dynamic_sizes(self, made, self.operands[1:])


class DeallocOp(Operation, name="memref.dealloc"):
    """Free a buffer that `memref.alloc` made."""

    memref: Value = operand(ANY_MEMREF)
    syntax = "$memref attr-dict `:` type($memref)"

    def fold(self) -> Folded | None:
        return skip_casts(self, "memref")


class AllocaScopeReturnOp(ReturnLike, name="memref.alloca_scope.return"):
    """End a `memref.alloca_scope`, and give its results."""

    parents = ("memref.alloca_scope",)


class AllocaScopeOp(Operation, name="memref.alloca_scope", traits=(RECURSIVE_EFFECTS, AUTOMATIC_ALLOCATION_SCOPE)):
    """Runs its body, and then frees what `memref.alloca` made there."""

    body: Region = region(terminator="memref.alloca_scope.return")
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(result_types=p.arrow_types(), body=p.ensure_terminator(p.region(), AllocaScopeReturnOp))
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        arrow = f" -> ({p.types(self.result_types)})" if self.outputs else ""
        shown = bool(self.outputs or self.body.block.terminator.attributes)
        return f" {arrow} {p.region(self.body, terminators=shown)}{p.attr_dict(self)}"

    def verify(self) -> None:
        if self.body.block.arguments:
            raise self.error("cannot have block arguments")
        given = self.body.block.terminator.operand_types
        if given != self.result_types:
            raise self.error(f"has results {spell_types(self.result_types)}, but its body gives {spell_types(given)}")


def _as_tensor(buffer: MemRefType) -> RankedTensorType:
    return RankedTensorType(buffer.shape, buffer.element_type)


class GlobalOp(Operation, name="memref.global"):
    """A buffer with a name. With no `initial_value` it is defined elsewhere; a unit attribute leaves it unset."""

    sym_name: str = attribute(SYMBOL_NAME)
    type: MemRefType = attribute(TypeOf("a ranked memref type", MemRefType))
    initial_value: Attribute | None = attribute(ANY_ATTRIBUTE, default=None)
    sym_visibility: str | None = attribute(STRING, default=None, kw_only=True)
    constant: bool = attribute(FLAG, default=False, kw_only=True)
    alignment: int | None = attribute(ALIGNMENT, default=None, kw_only=True)
    syntax = "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` custom<value>($type, $initial_value) attr-dict"

    @classmethod
    def parse_value(cls, p: Parser, draft: Draft) -> None:
        offset, held = p.offset, p.type()
        if not isinstance(held, MemRefType) or not held.has_static_shape:
            raise p.error(f"a global is a memref of static shape, not {held}", offset)
        draft.set(type=held)
        if p.accept("="):
            if p.token == "unit":
                raise p.unexpected("'uninitialized' or elements")
            draft.set(initial_value=UNIT if p.accept("uninitialized") else p.attribute(_as_tensor(held)))
            offset = p.offset
            if p.accept(":") and p.type() is not _as_tensor(held):  # files of 0.1.0 repeat it after a long value
                raise p.error(f"the initial value of a {held} is a {_as_tensor(held)}", offset)

    def print_value(self, p: Printer) -> str:
        value = self.initial_value
        if not isinstance(value, _ELEMENTS):
            return p.type(self.type) + " = uninitialized" * (value is UNIT)
        return f"{p.type(self.type)} = {p.untyped_attribute(value, value.type)}"

    def _fits_custom_form(self) -> bool:
        value = self.initial_value
        return not isinstance(value, _ELEMENTS) or value.type is _as_tensor(self.type)

    def verify(self) -> None:
        held, value = self.type, self.initial_value
        verify_symbol(self, self.sym_visibility)
        if not held.has_static_shape:
            raise self.error(f"needs a static shape, not that of {held}")
        if isinstance(value, _ELEMENTS):
            if (value.type.shape, value.type.element_type) != (held.shape, held.element_type):
                raise self.error(f"of {held} cannot start as a {value.type}")
        elif value is not None and value is not UNIT:
            raise self.error(f"must start as elements or uninitialized, not as {value}")


class GetGlobalOp(Operation, name="memref.get_global", traits=(PURE,)):
    """The buffer of the `memref.global` that has this name."""

    symbol: str = attribute(SYMBOL, key="name")
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result(MemRefType)
    syntax = "$symbol `:` type($result) attr-dict"

    def verify(self) -> None:
        found = lookup_symbol(self, self.symbol)
        if isinstance(found, GlobalOp):
            if found.type is not self.result_type:
                raise self.error(f"uses @{self.symbol} as {self.result_type}, but its type is {found.type}")
        elif self.in_module and (found is None or found.name != GlobalOp.name):
            raise self.error(f"refers to @{self.symbol}, which is not a 'memref.global' of this module")
