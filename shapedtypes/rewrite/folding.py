"""Adding an op as what it folds to, so that a pattern can emit a plain op and needs no short cuts of its own."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import arith, ub
from ..dialects._storage import is_stored_in, may_become_constant
from ..ir import Builder, Operation, Value
from ..types.interning import Attribute

_MOST_FOLDS = 8  # in code that never runs, ops may use each other in a circle


def add_folded(b: Builder, op: Operation) -> Value:
    """Add what a new op with one result folds to, and return the value. That may be one that exists already.

    `b` is a pattern's rewriter, or a block that is being built, such as the body of a loop.
    """
    for _ in range(_MOST_FOLDS):
        (result,), folded = op.results, op.fold()
        if folded is None:
            break
        if isinstance(folded, Sequence):
            (folded,) = folded
        if isinstance(folded, Value) and is_stored_in(result, folded):
            return folded
        if isinstance(folded, Attribute) and may_become_constant(result):
            folded = ub.PoisonOp(result.type) if folded is ub.POISON else arith.ConstantOp(folded)
        if not isinstance(folded, Operation):
            break
        for operand in op.operands[:1]:
            if type(operand.producer) is type(folded):  # its source, made anew in another shape
                folded.results[0].name = operand.name
        op = folded
    return b.add(op).results[0]
