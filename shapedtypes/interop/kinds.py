"""How a type checker tells other libraries' classes apart: by their members, since it cannot import the bindings."""

from __future__ import annotations

from typing import Protocol, TypeAlias, TypeVar


class XdslAttribute(Protocol):
    def verify(self) -> None: ...
    def _verify(self) -> None: ...


class BindingsValue(Protocol):
    """A type or an attribute."""

    @property
    def context(self) -> object: ...
    @property
    def typeid(self) -> object: ...


class Tensor(Protocol):
    @property
    def encoding(self) -> object: ...


class Vector(Protocol):
    @property
    def scalable_dims(self) -> object: ...


class MemRef(Protocol):
    @property
    def layout(self) -> object: ...


class Module(Protocol):
    @property
    def body(self) -> object: ...


class BindingsTensor(BindingsValue, Tensor, Protocol): ...


class BindingsVector(BindingsValue, Vector, Protocol): ...


class BindingsMemRef(BindingsValue, MemRef, Protocol): ...


class BindingsModule(Module, Protocol):
    @property
    def operation(self) -> object: ...
    def dump(self) -> None: ...


TheirValue: TypeAlias = XdslAttribute | BindingsValue
"""A type or an attribute of either library."""

Theirs = TypeVar("Theirs", bound=TheirValue)
