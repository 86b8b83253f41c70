"""The last step of a pass: mending the ops that became invalid only because their operands were replaced."""

from __future__ import annotations

from ..dialects._operands import InspectsOperands
from ..ir.operation import Operation
from .patterns import Rewriter


def legalize(root: Operation) -> None:
    """Replace each op inside `root` that a verifier would now refuse for what its operands are."""
    for op in reversed(list(root.walk(InspectsOperands))):  # inner ops first, since a replacement copies its regions
        b = Rewriter()
        if op is not root and (valid := op.legalized(b)):
            b.replace(op, valid, author=f"the legalization of '{op.name}'")
