"""Which values MLIR allows as the dims and symbols of an affine op.

A *symbol* has one value throughout the function: it is defined at the top level, or computed from symbols with no
effect. A *dim* is a symbol, the index of an affine loop, or an affine function of dims.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from ...ir import CONSTANT, ISOLATED, PURE, Operation, UnregisteredOp, Value
from ...syntax.generic import is_ours
from ...types.scalars import index
from .. import arith
from .._declared import declared_class
from .._sizes import DimQuery


class KeepsDims(Operation):
    """An op whose results are dims if its operands are."""


class ScopedOp(Operation):
    """An op some of whose operands must be dims or symbols."""

    _index_arguments: ClassVar[slice] = slice(0)
    """The arguments of its body that are the indices of loops."""

    @property
    def dim_operands(self) -> Sequence[Value]:
        raise NotImplementedError

    @property
    def symbol_operands(self) -> Sequence[Value]:
        return ()

    def verify(self) -> None:
        scope = _Scope(self)
        for value in self.dim_operands:
            if not _holds(value, scope.makes_dim):
                allowed = "the index of an affine loop, a symbol, or an 'affine.apply' of those"
                raise self.error(f"uses operand {self.operands.index(value)} as a dim, so it must be {allowed}")
        for value in self.symbol_operands:
            if not _holds(value, scope.makes_symbol):
                allowed = "defined at the top level of the function, or computed from such values alone"
                raise self.error(f"uses operand {self.operands.index(value)} as a symbol, so it must be {allowed}")


def is_loop_index(value: Value) -> bool:
    """Whether it is an induction variable of `affine.for` or `affine.parallel`."""
    block = value.block if value.producer is None else None
    if block is None or block.parent is None:
        return False
    kind = declared_class(block.parent)
    return issubclass(kind, ScopedOp) and value in block.arguments[kind._index_arguments]


def _holds(value: Value, rests_on: Callable[[Value], Sequence[Value] | None]) -> bool:
    """Whether a value has a quality. `rests_on` gives the values that must have it in turn, or None for a no."""
    pending, seen = [value], {value}
    while pending:
        needed = rests_on(pending.pop())
        if needed is None:
            return False
        pending += [earlier for earlier in needed if earlier not in seen]
        seen.update(needed)
    return True


class _Scope:
    """The function around an op. Another dialect's op may be a kind of function, so it counts as one."""

    def __init__(self, op: Operation) -> None:
        self.nest: set[Operation] = set()
        parent = op.parent
        while parent and is_ours(kind := declared_class(parent)) and ISOLATED not in kind.traits:
            self.nest.add(parent)
            parent = parent.parent

    def is_top_level(self, value: Value) -> bool:
        return value.block is None or value.block.parent not in self.nest

    def makes_symbol(self, value: Value) -> Sequence[Value] | None:
        op = value.producer
        if value.type is not index:
            return None
        if self.is_top_level(value) or (op is not None and CONSTANT in op.traits):
            return ()
        if isinstance(op, DimQuery):
            return () if self.is_top_level(op.source) else _stated_size(op)
        return op.operands if op is not None and _may_be_pure(op) else None

    def makes_dim(self, value: Value) -> Sequence[Value] | None:
        op = value.producer
        if op is not None and issubclass(declared_class(op), KeepsDims) and not self.is_top_level(value):
            return op.operands
        return () if is_loop_index(value) or _holds(value, self.makes_symbol) else None


def _may_be_pure(op: Operation) -> bool:
    """As MLIR means it: with no effect, and never undefined."""
    kind = declared_class(op)
    if issubclass(kind, arith.DivUIOp | arith.CeilDivUIOp):
        return op.operands[1].constant_int not in (None, 0)
    if issubclass(kind, arith.DivSIOp | arith.CeilDivSIOp):
        return op.operands[1].constant_int not in (None, 0, -1)
    return PURE in op.traits or isinstance(op, UnregisteredOp)


def _stated_size(query: DimQuery) -> Sequence[Value] | None:
    """The operand, if any, that gives this size to an allocation or a view. None for a buffer from any other op."""
    from ..memref import AllocOp, CastOp, SubViewOp, ViewOp

    made, dim = query.source.producer, query.dim
    while isinstance(made, CastOp):
        made = made.source.producer
    if dim is None or not isinstance(made, AllocOp | SubViewOp | ViewOp):
        return None
    size = made.sizes[made.kept_dims[dim] if isinstance(made, SubViewOp) else dim]
    return [size] if isinstance(size, Value) else ()
