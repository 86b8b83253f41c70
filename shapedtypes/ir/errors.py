"""Errors that point at a place in a program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from ..types.errors import ShapedTypesError
from ..types.naming import maker, on_demand
from .diagnostics import Diagnostic, Notes, diagnose
from .locations import UNKNOWN, Location, Origin

if TYPE_CHECKING:
    from .operation import Operation
else:
    Operation = on_demand("shapedtypes.ir:Operation")


class IRError(ShapedTypesError):
    """Something is wrong with a program. `str()` gives `file:line:col: error:`, the message and the source line."""

    op: Operation | None = None
    """The op that it points at, if it was made with `at`."""
    notes: tuple[Diagnostic, ...] = ()

    def __init__(
        self, message: str, origin: Origin | None = None, location: Location = UNKNOWN, notes: Notes = ()
    ) -> None:
        diagnostic = diagnose("error", message, origin, location, notes)
        super().__init__(str(diagnostic))
        self.message = message
        self.location: Location = diagnostic.location
        self.notes = diagnostic.notes

    @classmethod
    def at(cls, op: Operation, message: str, notes: Notes = ()) -> Self:
        """An error that points at an op."""
        error = cls(message, op._origin, UNKNOWN if op._location is None else op._location, notes)
        error.op = op
        return error

    def __reduce__(self) -> tuple[object, ...]:
        return maker(type(self)), (self.message,), {**vars(self), "args": self.args, "op": None}


class ParseError(IRError):
    """The text is not MLIR."""


class VerificationError(IRError):
    """The program breaks a rule of MLIR or of one of its ops."""


class RewriteError(IRError):
    """A change to the IR was refused, and the IR is as it was before that change."""


class NeedsToolError(ParseError):
    """The file is in a form that only another tool reads."""

    tool = "mlir-opt"
    """The one that is likely to."""


class ToolError(ShapedTypesError):
    """The tool that `via` names could not be run, or failed. `str()` ends with what it said, in its own words."""

    def __init__(self, message: str, said: str = "", diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(f"{message}:\n{said}" if said else message)
        self.diagnostics = tuple(diagnostics)
        """Those with which it refused the program. There are none if it crashed, or did not get that far."""
