"""The type variables of shaped types, and what type checkers see of `shape`.

An element type defaults to `Type` and a rank to `int`, so a bare `RankedTensorType` is a full annotation.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, Literal, Never, TypeVar, overload

from .interning import Type

if TYPE_CHECKING:  # Defaults need typing_extensions before Python 3.13, which takes longer to import than we do.
    import typing_extensions

    E = typing_extensions.TypeVar("E", bound=Type, default=Type, covariant=True)
    B = typing_extensions.TypeVar("B", bound=Type, default=Type, covariant=True)  # for a class within a generic one
    F = typing_extensions.TypeVar("F", bound=Type, default=Type)
    R = typing_extensions.TypeVar("R", bound=int, default=int, covariant=True)
else:
    E = TypeVar("E", bound=Type, covariant=True)
    B = TypeVar("B", bound=Type, covariant=True)
    F = TypeVar("F", bound=Type)
    R = TypeVar("R", bound=int, covariant=True)

Rank = TypeVar(
    "Rank",
    Literal[0],
    Literal[1],
    Literal[2],
    Literal[3],
    Literal[4],
    Literal[5],
    Literal[6],
    Literal[7],
    Literal[8],
    int,
)
"""The rank that an argument states. It has to list the literals, or a checker would widen `4` to `int`."""
S = TypeVar("S", covariant=True)

if TYPE_CHECKING:

    class Shape(tuple[S, ...], Generic[S, R]):
        """A tuple of sizes, whose length is the rank where that is known. At run time it is a plain slot."""

        @overload  # `isinstance` leaves the rank as `Any`, which would take the first literal
        def __get__(self: Shape[S, Never], of: object, owner: object = None, /) -> tuple[S, ...]: ...
        @overload
        def __get__(self: Shape[S, Literal[0]], of: object, owner: object = None, /) -> tuple[()]: ...
        @overload
        def __get__(self: Shape[S, Literal[1]], of: object, owner: object = None, /) -> tuple[S]: ...
        @overload
        def __get__(self: Shape[S, Literal[2]], of: object, owner: object = None, /) -> tuple[S, S]: ...
        @overload
        def __get__(self: Shape[S, Literal[3]], of: object, owner: object = None, /) -> tuple[S, S, S]: ...
        @overload
        def __get__(self: Shape[S, Literal[4]], of: object, owner: object = None, /) -> tuple[S, S, S, S]: ...
        @overload
        def __get__(self: Shape[S, Literal[5]], of: object, owner: object = None, /) -> tuple[S, S, S, S, S]: ...
        @overload
        def __get__(self: Shape[S, Literal[6]], of: object, owner: object = None, /) -> tuple[S, S, S, S, S, S]: ...
        @overload
        def __get__(self: Shape[S, Literal[7]], of: object, owner: object = None, /) -> tuple[S, S, S, S, S, S, S]: ...
        @overload
        def __get__(
            self: Shape[S, Literal[8]], of: object, owner: object = None, /
        ) -> tuple[S, S, S, S, S, S, S, S]: ...
        @overload
        def __get__(self, of: object, owner: object = None, /) -> tuple[S, ...]: ...
        def __get__(self, of: object, owner: object = None, /) -> tuple[S, ...]: ...

else:

    class Shape:
        def __class_getitem__(cls, parameters):
            return tuple[parameters[0], ...]
