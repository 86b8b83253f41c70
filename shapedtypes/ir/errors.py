"""Errors that point at a place in a program."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from ..types.errors import ShapedTypesError
from ..types.naming import maker, on_demand
from .locations import UNKNOWN, Location, Origin, file_location

if TYPE_CHECKING:
    from .operation import Operation
else:
    Operation = on_demand("shapedtypes.ir:Operation")


def describe_place(origin: Origin | None, location: Location) -> str:
    """`file:line:col`, in the text that was read if there is one. Empty if nothing is known."""
    place = origin[0].locate(origin[1]) if origin else file_location(location)
    return f"{place.file}:{place.line}:{place.column}" if place else ""


class IRError(ShapedTypesError):
    """Something is wrong with a program. `str()` gives `file:line:col: error:`, the message and the source line."""

    def __init__(self, message: str, origin: Origin | None = None, location: Location = UNKNOWN) -> None:
        place = describe_place(origin, location)
        excerpt = f"\n{origin[0].excerpt(origin[1])}" if origin else ""
        super().__init__(f"{place}{': ' if place else ''}error: {message}{excerpt}")
        self.message = message
        self.location: Location = origin[0].locate(origin[1]) if origin else location

    @classmethod
    def at(cls, op: Operation, message: str) -> Self:
        """An error that points at an op."""
        return cls(message, op._origin, op._location or UNKNOWN)

    def __reduce__(self) -> tuple[object, ...]:
        return maker(type(self)), (self.message,), {**vars(self), "args": self.args}


class ParseError(IRError):
    """The text is not MLIR."""


class VerificationError(IRError):
    """The program breaks a rule of MLIR or of one of its ops."""


class RewriteError(IRError):
    """A change to the IR was refused, and the IR is as it was before that change."""
