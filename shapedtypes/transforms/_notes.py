"""What a pass has to say about an op, for whoever asks: why it left it as it was, or what it chose for it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from ..ir import Operation


@dataclass
class Notes:
    """The last that was said of each op."""

    reasons: dict[Operation, str] = field(default_factory=dict)
    """Why a pass that copies bodies left a call or a loop. It holds only if the op is still there."""
    choices: dict[Operation, str] = field(default_factory=dict)
    """What became of an op, which may be gone."""


_NOTES: ContextVar[Notes | None] = ContextVar("notes", default=None)


def leave(op: Operation, reason: str) -> None:
    if notes := _NOTES.get():
        notes.reasons[op] = reason


def note_choice(op: Operation, text: str) -> None:
    if notes := _NOTES.get():
        notes.choices[op] = text


@contextmanager
def taking_notes() -> Iterator[Notes]:
    """Collects what is said within the `with` block."""
    notes = Notes()
    token = _NOTES.set(notes)
    try:
        yield notes
    finally:
        _NOTES.reset(token)
