"""Which op holds which."""

from __future__ import annotations

from .blocks import Block
from .operation import Operation


def uses_itself(op: Operation) -> bool:
    """Whether an op needs its own result, as it may in dead code or a graph region. Its body cannot replace it."""
    return any(holder_in(op.block, user) is op for value in op.results for user in value.users)


def holder_in(block: Block | None, op: Operation) -> Operation | None:
    """The op of this block that is `op` or holds it, if there is one."""
    found: Operation | None = op
    while found is not None and found.block is not block:
        found = found.parent
    return found


def is_inside(op: Operation | None, around: Operation) -> bool:
    """Whether `op` is `around`, or inside it at any depth."""
    return op is not None and holder_in(around.block, op) is around
