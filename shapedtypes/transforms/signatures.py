"""The static types of the helpers that work on a tensor or a buffer alike. At run time these decorators do nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

from ..ir import Builder, Value
from ..types.generics import F
from ..types.shaped import MemRefType, RankedTensorType

P = ParamSpec("P")
Whole = TypeVar("Whole", bound=RankedTensorType | MemRefType)


class Taking(Protocol[P]):
    """A helper whose result is of the kind and the element type of `value`."""

    @overload
    def __call__(
        self, b: Builder, value: Value[RankedTensorType[F]], *args: P.args, **kwargs: P.kwargs
    ) -> Value[RankedTensorType[F]]: ...
    @overload
    def __call__(
        self, b: Builder, value: Value[MemRefType[F]], *args: P.args, **kwargs: P.kwargs
    ) -> Value[MemRefType[F]]: ...
    @overload
    def __call__(
        self, b: Builder, value: Value, *args: P.args, **kwargs: P.kwargs
    ) -> Value[RankedTensorType | MemRefType]: ...


class Putting(Protocol[P]):
    """A helper whose result has the type of `into`."""

    @overload
    def __call__(
        self, b: Builder, part: Value, into: Value[Whole], *args: P.args, **kwargs: P.kwargs
    ) -> Value[Whole]: ...
    @overload
    def __call__(
        self, b: Builder, part: Value, into: Value, *args: P.args, **kwargs: P.kwargs
    ) -> Value[RankedTensorType | MemRefType]: ...


def taking(helper: Callable[Concatenate[Builder, Value, P], Value]) -> Taking[P]:
    return cast("Taking[P]", helper)


def putting(helper: Callable[Concatenate[Builder, Value, Value, P], Value]) -> Putting[P]:
    return cast("Putting[P]", helper)
