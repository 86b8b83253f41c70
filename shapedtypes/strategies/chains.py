"""A function in the making: a value that steps pass from one op to the next, and the arguments that they ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TypeAlias

from ..dialects import arith, memref, tensor
from ..dialects._sizes import Index, ranked
from ..dialects.func import FuncOp, ReturnOp
from ..ir import Block, IRMapping, Region, Value, clone_ops
from ..types.dims import DYNAMIC, Dim
from ..types.interning import Type
from ..types.scalars import FunctionType, IntegerType, index
from ..types.shaped import MemRefType, RankedTensorType, VectorType, element_type_of
from ..types.views import subview_type
from .dice import Dice

Step: TypeAlias = Callable[["Chain"], None]


def number(block: Block, value: int, type: Type) -> Value:
    """A constant, wrapped around if its integers are too narrow for it."""
    element = element_type_of(type)
    return arith.constant(block, element.wrap(value) if isinstance(element, IntegerType) else value, type)


def _is_given_buffer(value: Value) -> bool:
    while isinstance(value.producer, memref.CastOp | memref.SubViewOp):
        value = value.producer.source
    return isinstance(value.type, MemRefType) and value.producer is None


class Chain:
    """`value` is a tensor, a buffer or a vector, and `sizes` is its shape at run time.

    Each step adds a few ops to `block`, and goes on from their result. No input makes any of them undefined.
    """

    def __init__(self, dice: Dice, start: Type, sizes: Sequence[int], *, hides_sizes: bool = True) -> None:
        self.dice, self.block, self.hides_sizes = dice, Block(), hides_sizes
        self.arguments: list[Value] = []
        self.written: list[Value] = []  # the arguments that may be written to, if they are buffers
        self.results: list[Value] = []  # those that no later op reads
        self.helpers: list[FuncOp] = []
        self.counters: list[Value] = []  # those of the loops around `block`
        self.earlier: list[tuple[Value, list[int]]] = []
        self.depth = 0
        self.has_grown = False  # whether its floats may be too large for another sum of products to be exact
        self.value, self.sizes = self.argument(start, is_written=True), list(sizes)

    @property
    def element(self) -> Type:
        return element_type_of(self.value.type)

    @property
    def on_buffers(self) -> bool:
        return isinstance(self.value.type, MemRefType)

    def go_on(self, value: Value, sizes: Sequence[int], dropped: Sequence[int] = ()) -> None:
        self.earlier.append((self.value, self.sizes))
        self.value, self.sizes = value, [size for dim, size in enumerate(sizes) if dim not in dropped]

    def argument(self, type: Type, *, is_written: bool = False) -> Value:
        (value,) = Block([type]).arguments
        self.arguments.append(value)
        if is_written:
            self.written.append(value)
        return value

    def operand(self, shape: Sequence[int], element: Type | None = None, *, is_written: bool = False) -> Value:
        """Something of the kind of `value`: a new argument, a strided view of one, an earlier value, a constant."""
        held, element = self.value.type, element or self.element
        wanted: Type = MemRefType(shape, element)
        if isinstance(held, RankedTensorType):
            wanted = RankedTensorType(shape, element, held.encoding)
        elif isinstance(held, VectorType):
            wanted = VectorType(shape, element)
        elif shape and self.dice.rarely():
            whole, ones = MemRefType([size + 1 for size in shape], element), [1] * len(shape)
            source = self.argument(whole, is_written=is_written)
            return self.block.add(memref.SubViewOp(source, ones, shape, ones, subview_type(whole, ones, shape))).result
        known = [value for value, _ in self.earlier if value.type is wanted]
        if known and not (is_written and self.on_buffers) and self.dice.chance():
            return self.dice.pick(known)
        if not self.on_buffers and self.dice.one_in(8):
            return number(self.block, self.dice.pick([0, 1, 5]), wanted)
        return self.argument(wanted, is_written=is_written)

    @cached_property
    def unknown(self) -> Value:
        return self.argument(index)

    def hidden(self, value: int) -> Value:
        """The number as an index that no fold sees through."""
        constant = arith.constant(self.block, value)
        at_most = self.block.add(arith.MinSIOp(self.unknown, constant)).result
        return self.block.add(arith.MaxSIOp(at_most, constant)).result

    def dynamic(self, value: int) -> Value:
        return self.hidden(value) if self.dice.chance() else arith.constant(self.block, value)

    def spelled(self, numbers: Sequence[int]) -> list[Index]:
        return [self.dynamic(value) if self.dice.rarely() else value for value in numbers]

    def up_to(self, value: int) -> Value:
        """An index from 0 to `value`. It is mostly `value`, but in a loop it may follow the counter."""
        if not self.dice.rarely():
            return arith.constant(self.block, value)
        if self.counters and self.dice.chance():
            return self.block.add(arith.MinSIOp(self.counters[-1], arith.constant(self.block, value))).result
        return self.hidden(value)

    def with_shape(self, value: Value, shape: Sequence[Dim]) -> Value:
        kind = memref.CastOp if isinstance(value.type, MemRefType) else tensor.CastOp
        return self.block.add(kind(value, ranked(value).builder().set_shape(shape).build())).result

    def vague(self, value: Value) -> Value:
        """The tensor or buffer, now and then behind a cast that hides some of its sizes."""
        shape = ranked(value).shape
        if not shape or not self.hides_sizes or not self.dice.rarely():
            return value
        return self.with_shape(value, [DYNAMIC if self.dice.chance() else size for size in shape])

    def exact(self) -> Value:
        """`value`, a tensor or a buffer, with all its sizes in its type."""
        return self.value if ranked(self.value).has_static_shape else self.with_shape(self.value, self.sizes)

    @contextmanager
    def inside(self, block: Block, counter: Value | None = None) -> Iterator[None]:
        """Steps add their ops to another block for a while. Afterwards the chain is where it was before."""
        outer = self.block, self.value, self.sizes, self.earlier, self.counters, self.depth, self.has_grown
        self.block, self.earlier, self.depth = block, [*self.earlier], self.depth + 1
        self.counters = self.counters if counter is None else [*self.counters, counter]
        try:
            yield
        finally:
            self.block, self.value, self.sizes, self.earlier, self.counters, self.depth, self.has_grown = outer

    def outcome(self) -> list[Value]:
        """What a function must return for all its work to show. A buffer that it was given shows by itself."""
        return [value for value in (*self.results, self.value) if not _is_given_buffer(value)]

    def function(self, name: str, results: Sequence[Value], visibility: str | None = None) -> FuncOp:
        body = Block([value.type for value in self.arguments])
        mapping = IRMapping(zip(self.arguments, body.arguments, strict=True))
        for op in clone_ops(self.block, mapping):
            body.add(op)
        body.add(ReturnOp([mapping.lookup(value) for value in results]))
        signature = FunctionType(body.argument_types, [value.type for value in results])
        return FuncOp(name, signature, Region(body), sym_visibility=visibility)
