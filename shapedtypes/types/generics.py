"""The type variables for element types. Each defaults to `Type`, so a bare `RankedTensorType` is a full annotation."""

from typing import TYPE_CHECKING, TypeVar

from .interning import Type

if TYPE_CHECKING:  # Defaults need typing_extensions before Python 3.13, which takes longer to import than we do.
    import typing_extensions

    E = typing_extensions.TypeVar("E", bound=Type, default=Type, covariant=True)
    B = typing_extensions.TypeVar("B", bound=Type, default=Type, covariant=True)  # for a class within a generic one
    F = typing_extensions.TypeVar("F", bound=Type, default=Type)
else:
    E = TypeVar("E", bound=Type, covariant=True)
    B = TypeVar("B", bound=Type, covariant=True)
    F = TypeVar("F", bound=Type)
