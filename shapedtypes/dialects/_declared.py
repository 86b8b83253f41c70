"""Asking what an op is, where it may be one of ours that only passes through."""

from ..ir import Operation, UnregisteredOp
from ..ir.registry import lookup_op


def declared_class(op: Operation) -> type[Operation]:
    """Its class. An op that is unregistered only because its properties are unknown has the one of its name."""
    return (lookup_op(op.name) if isinstance(op, UnregisteredOp) else None) or type(op)
