"""The globals that an earlier call may have changed, and that are therefore inputs of a function."""

from __future__ import annotations

from collections.abc import Iterable

from ..dialects import linalg, memref
from ..dialects.func import FuncOp
from ..dialects.memref import GlobalOp
from ..ir import Effect, Operation, Value, lookup_symbol
from ..types.shaped import MemRefType, UnrankedMemRefType
from .programs import is_private


def variables_of(old: FuncOp, new: FuncOp, ops: Iterable[Operation]) -> dict[str, tuple[GlobalOp, GlobalOp]]:
    """Those that some of the ops name and that both modules define alike, each before and after, by their names."""
    found = {}
    for name in dict.fromkeys(op.symbol for op in ops if isinstance(op, memref.GetGlobalOp)):
        before, after = lookup_symbol(old, name), lookup_symbol(new, name)
        if isinstance(before, GlobalOp) and isinstance(after, GlobalOp) and before.type is after.type:
            is_defined = before.initial_value is not None and after.initial_value is not None
            if is_defined and not before.constant and not after.constant and _may_change(before):
                found[name] = before, after
    return found


def _may_change(declared: GlobalOp) -> bool:
    if not is_private(declared) or declared.parent is None:
        return True
    uses = [op for op in declared.parent.walk() if isinstance(op, memref.GetGlobalOp)]
    return any(_may_be_written(op.results[0]) for op in uses if op.symbol == declared.sym_name)


def _may_be_written(buffer: Value) -> bool:
    """Whether some op may write to it or to a view of it, or passes it on."""
    pending = [buffer]
    for value in pending:
        for op, position in value.uses:
            if isinstance(op, linalg.StructuredOp | memref.CopyOp):
                if position >= (len(op.inputs) if isinstance(op, linalg.StructuredOp) else 1):
                    return True
            elif op.is_terminator or op.regions or op.effect() is Effect.WRITE:
                return True
            pending += [view for view in op.results if isinstance(view.type, MemRefType | UnrankedMemRefType)]
    return False
