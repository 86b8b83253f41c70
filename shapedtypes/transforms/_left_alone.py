"""Why a pass that copies bodies left a call or a loop as it was, for whoever asks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..ir import Operation

_REASONS: ContextVar[dict[Operation, str] | None] = ContextVar("reasons", default=None)


def leave(op: Operation, reason: str) -> None:
    if (reasons := _REASONS.get()) is not None:
        reasons[op] = reason


@contextmanager
def reasons_for_leaving() -> Iterator[dict[Operation, str]]:
    """Collects the last reason that is given for each op within the `with` block."""
    reasons: dict[Operation, str] = {}
    token = _REASONS.set(reasons)
    try:
        yield reasons
    finally:
        _REASONS.reset(token)
