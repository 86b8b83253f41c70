"""Warnings, remarks and notes about a place in a program, and who gets to hear of them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from .locations import UNKNOWN, Location, Origin, file_location

if TYPE_CHECKING:
    from .operation import Operation

Severity: TypeAlias = Literal["error", "warning", "remark", "note"]
Notes: TypeAlias = Iterable[tuple["Operation", str]]
"""Other ops that a diagnostic points at, each with what is to be said about it."""


def describe_place(origin: Origin | None, location: Location) -> str:
    """`file:line:col`, in the text that was read if there is one. Empty if nothing is known."""
    place = origin[0].locate(origin[1]) if origin else file_location(location)
    return "" if place is None else f"{place.file}:{place.line}:{place.column}"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """`str()` gives `file:line:col: warning:`, the message and the source line, and then the same for each note."""

    severity: Severity
    message: str
    location: Location = UNKNOWN
    excerpt: str = ""
    notes: tuple[Diagnostic, ...] = ()

    def __str__(self) -> str:
        place = describe_place(None, self.location)
        heading = f"{place}{': ' if place else ''}{self.severity}: {self.message}"
        return "\n".join(filter(None, [heading, self.excerpt, *map(str, self.notes)]))


def diagnose(
    severity: Severity, message: str, origin: Origin | None, location: Location | None, notes: Notes = ()
) -> Diagnostic:
    attached = tuple([diagnose("note", text, op._origin, op._location) for op, text in notes])
    if origin is None:
        return Diagnostic(severity, message, UNKNOWN if location is None else location, "", attached)
    source, offset = origin
    return Diagnostic(severity, message, source.locate(offset), source.excerpt(offset), attached)


_HANDLER: ContextVar[Callable[[Diagnostic], object]] = ContextVar(
    "handler", default=lambda diagnostic: print(diagnostic, file=sys.stderr)
)


@contextmanager
def handle_diagnostics(handler: Callable[[Diagnostic], object]) -> Iterator[None]:
    """Within the `with` block, warnings and remarks go to `handler`, and not to standard error."""
    token = _HANDLER.set(handler)
    try:
        yield
    finally:
        _HANDLER.reset(token)


def silenced() -> AbstractContextManager[None]:
    """For running a user's code only to see what it would do."""
    return handle_diagnostics(lambda diagnostic: None)


def emit(diagnostic: Diagnostic) -> None:
    _HANDLER.get()(diagnostic)
