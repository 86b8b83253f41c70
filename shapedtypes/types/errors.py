"""The errors that types and shapes raise."""

from .naming import maker


class ShapedTypesError(Exception):
    """The base of every error that this library raises about its input."""

    def __reduce__(self) -> tuple[object, ...]:
        return maker(type(self)), self.args, vars(self)


class InvalidTypeError(ShapedTypesError, ValueError):
    """A type or attribute that MLIR refuses was asked for."""


class ShapeError(ShapedTypesError, ValueError):
    """A question about valid shapes has no answer, such as the broadcast of 2x3 with 4."""


class PositionError(ShapedTypesError, IndexError):
    """A position names no dim of the shape."""


class FollowError(ShapeError, InvalidTypeError):
    """An encoding, element type or layout may name dims, and cannot follow a change of them.

    A pattern that meets this does not match.
    """
