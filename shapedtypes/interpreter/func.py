"""What the ops of the func dialect mean."""

from __future__ import annotations

from ..dialects import func
from ..ir import Operation, lookup_symbol
from ..types.attributes import spell_name
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, meaning


def _call(m: Machine, callee: object, arguments: list[object]) -> list[object]:
    if not isinstance(callee, func.FuncOp):
        raise UndefinedBehaviorError("calls something that is not a function")
    if callee.body.is_empty:
        raise UnsupportedError(f"calls @{spell_name(callee.sym_name)}, which has no body")
    return m.call(callee.body, arguments)


@meaning
def call(op: func.CallOp, m: Machine) -> list[object]:
    return _call(m, lookup_symbol(op, op.callee), m.each(op.arguments))


@meaning
def constant(op: func.ConstantOp, m: Machine) -> Operation | None:
    return lookup_symbol(op, op.value)


@meaning
def call_indirect(op: func.CallIndirectOp, m: Machine) -> list[object]:
    return _call(m, m[op.callee], m.each(op.arguments))
