"""The last step of a pass: mending the ops that became invalid only because their operands were replaced."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..dialects._operands import InspectsOperands
from ..ir.operation import Operation
from ..ir.trials import holding
from .changes import unobserved
from .patterns import Rewriter


@contextmanager
def valid_if_stopped(root: Operation) -> Iterator[None]:
    """Around a pass, so that one which an observer or a pattern cuts short still takes its last step."""
    try:
        yield
    except Exception:
        if not holding(root):  # or the pass was refused before it changed anything
            with unobserved():
                legalize(root)
        raise


def legalize(root: Operation) -> None:
    """Replace each op inside `root` that a verifier would now refuse for what its operands are."""
    for op in reversed(list(root.walk(InspectsOperands))):  # inner ops first, since a replacement copies its regions
        b = Rewriter()
        if op is not root and (valid := op.legalized(b)):
            b.replace(op, valid, author=f"the legalization of '{op.name}'")
