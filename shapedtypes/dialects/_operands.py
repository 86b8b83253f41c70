"""Ops that care where their operands come from, and not only what types those have."""

from __future__ import annotations

from collections.abc import Sequence

from ..ir import PURE, Builder, Operation, Value
from ..types.attributes import IntegerAttr
from ..types.scalars import IndexType, IntegerType
from .arith import ConstantOp


class InspectsOperands(Operation):
    """An op that we or MLIR refuse with certain operands, such as a constant step of 0.

    Any rewrite elsewhere may hand it one, in code that never runs. So each pass ends by asking for `legalized`.
    """

    def legalized(self, b: Builder) -> Operation | None:
        """A valid op that means the same wherever this one is defined; None if this one is valid."""
        raise NotImplementedError


def folded_int(value: Value, depth: int = 6) -> int | None:
    """The integer that a value is, or that folding this many ops before it gives, as MLIR's lowering will."""
    op = value.producer
    if value.constant is not None or op is None or not depth or PURE not in op.traits or op.regions:
        return value.constant_int
    constants = []
    for given in op.operands:
        known = folded_int(given, depth - 1)
        if known is None or not isinstance(given.type, IntegerType | IndexType):
            return None
        constants.append(ConstantOp(IntegerAttr(known, given.type)).result)
    folded = op.retyped(constants, op.result_types).fold()
    if isinstance(folded, Sequence):
        folded = folded[op.results.index(value)]
    if isinstance(folded, Value):
        return folded.constant_int
    return folded.value if isinstance(folded, IntegerAttr) else None
