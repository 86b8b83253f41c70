"""Keeping the indices of affine loops, conditions, loads and stores valid when a body is copied elsewhere.

Any index at the top level of a function is a *symbol*, and may be used. One that is defined inside a region must be
the index of an affine loop, a constant, or simple arithmetic on symbols.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..dialects import affine, arith, func
from ..dialects._sizes import DimQuery
from ..dialects.affine.scope import ScopedOp, is_loop_index
from ..ir import Operation, UnregisteredOp, Value
from ..types.scalars import index

_ARITHMETIC = (
    *(affine.ApplyOp, affine.MinOp, affine.MaxOp, affine.DelinearizeIndexOp, affine.LinearizeIndexOp),
    *(arith.AddIOp, arith.SubIOp, arith.MulIOp, arith.MinSIOp, arith.MaxSIOp, arith.MinUIOp, arith.MaxUIOp),
)


def needed_symbols(function: func.FuncOp) -> list[Value]:
    """The values that its affine ops rely on being at the top level: arguments, and results of any other ops."""
    indices = [value for op in function.walk() for value in affine_indices(op)]
    return _origins(indices, is_loop_index)


def _is_top_level(value: Value) -> bool:
    return value.block is not None and isinstance(value.block.parent, func.FuncOp)


def are_symbols(values: Iterable[Value]) -> bool:
    """For a tensor or buffer, that means that its sizes are."""
    return not _origins(values, _is_top_level)


def affine_indices(op: Operation) -> list[Value]:
    """The operands that must be dims or symbols. Of an affine op that passes through, any index may be one."""
    if isinstance(op, ScopedOp):
        return [*op.dim_operands, *op.symbol_operands]
    is_unknown = isinstance(op, UnregisteredOp) and op.name.startswith("affine.")
    return [value for value in op.operands if value.type is index] if is_unknown else []


def _origins(values: Iterable[Value], is_valid: Callable[[Value], bool]) -> list[Value]:
    """What these are computed from, by ops that make a symbol of symbols, apart from constants and valid values."""
    pending, origins = list(values), []
    seen: set[Value] = set()
    while pending:
        value = pending.pop()
        if value in seen or is_valid(value) or value.constant_int is not None:
            continue
        seen.add(value)
        if isinstance(op := value.producer, DimQuery):
            pending.append(op.source)
        elif value.type is index and op is not None and isinstance(op, _ARITHMETIC):
            pending += op.operands
        else:
            origins.append(value)
    return origins
