"""One object per value: the weak table behind every type, attribute and affine expression.

Equality and hash are by identity. A constructor checks and normalises its arguments before it calls `intern`,
because Python's equality is looser than MLIR's: `True == 1 == 1.0` and `0.0 == -0.0`.
"""

from __future__ import annotations

import os
from _thread import RLock
from collections.abc import Callable
from typing import ClassVar, NoReturn, Self, TypeAlias, TypeVar, dataclass_transform
from weakref import ref

from .naming import maker

Show: TypeAlias = Callable[["Interned"], str]
"""Spells a nested value: `str`, or a printer's function that may answer with an alias."""


@dataclass_transform(frozen_default=True, eq_default=False)
class Interned:
    """An immutable value of which there is one instance. A subclass's annotations are its fields."""

    __slots__ = ("__weakref__", "_text", "_tensors")
    _fields: ClassVar[tuple[str, ...]] = ()
    _text: str
    _tensors: Table
    """The tensor types that have this element type. Their short keys make the commonest lookup a sixth quicker."""
    _names_dims: bool
    """Whether, as an element type, encoding or layout, it may hold a position, a size or the rank of its shape."""

    def __init_subclass__(cls, *, init: bool = True) -> None:
        # `init=False` is for type checkers: it says that the class writes its own `__new__`.
        super().__init_subclass__()
        declared = [name for name, kind in cls.__annotations__.items() if "ClassVar" not in str(kind)]
        own = [name for name in declared if name[0] != "_" and name not in cls._fields]
        cls._fields = (*cls._fields, *own)
        if "__match_args__" not in vars(cls):
            type.__setattr__(cls, "__match_args__", cls._fields)

    def _spell(self, show: Show) -> str:
        """This value in MLIR's syntax, with `show` for the values inside it."""
        raise NotImplementedError

    def __str__(self) -> str:
        try:
            return self._text
        except AttributeError:
            text = self._spell(str)
            object.__setattr__(self, "_text", text)
            return text

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([repr(getattr(self, name)) for name in self._fields])})"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        way_out = "derive another with builder()" if hasattr(self, "builder") else "make another"
        raise AttributeError(f"cannot set {name!r}: a {type(self).__name__} never changes; {way_out}")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"cannot delete {name!r}: a {type(self).__name__} never changes")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return maker(type(self)), tuple(getattr(self, name) for name in self._fields)


class _Entry(ref[Interned]):
    __slots__ = ("key", "table")
    key: tuple[object, ...]
    table: Table


_T = TypeVar("_T", bound=Interned)
Table: TypeAlias = dict[tuple[object, ...], _Entry]
TABLE: Table = {}
_set_slot = object.__setattr__
# Reentrant, since the collector may call `_forget` in the thread that holds it.
_LOCK = RLock()
if hasattr(os, "register_at_fork"):  # or a process pool could inherit it from a thread that is gone
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


def _forget(entry: _Entry, lock: RLock = _LOCK) -> None:
    """It holds on to the lock itself, since a value may outlive this module's globals when Python exits."""
    with lock:
        if entry.table.get(entry.key) is entry:
            del entry.table[entry.key]


def tensors_of(element_type: Type) -> Table:
    if not hasattr(element_type, "_tensors"):
        with _LOCK:
            object.__setattr__(element_type, "_tensors", getattr(element_type, "_tensors", {}))
    return element_type._tensors


def intern(
    cls: type[_T], *values: object, key: tuple[object, ...] | None = None, table: Table = TABLE, **private: object
) -> _T:
    """The one `cls` with these field values. Give `key` where Python's equality on them is too loose.

    `private` fills other slots of a new one, before any other thread can see it.
    """
    key = (cls, *values) if key is None else key
    entry = table.get(key)
    if entry is not None and isinstance(found := entry(), cls):
        return found
    made = object.__new__(cls)
    for position, name in enumerate(cls._fields):
        _set_slot(made, name, values[position])
    for name in private:
        _set_slot(made, name, private[name])
    fresh = _Entry(made, _forget)
    fresh.key, fresh.table = key, table
    with _LOCK:
        entry = table.get(key)
        if entry is not None and isinstance(found := entry(), cls):
            return found
        table[key] = fresh
    return made


class Type(Interned, init=False):
    """An MLIR type. `str()` gives MLIR's spelling, and `parse_type` reads it back."""

    __slots__ = ()
    _names_dims = False


class Attribute(Interned, init=False):
    """An MLIR attribute. `str()` gives MLIR's spelling, and `parse_attribute` reads it back."""

    __slots__ = ()
    _names_dims = True
    _can_be_encoding: ClassVar[bool] = True  # MLIR's grammar for tensor types leaves a few kinds out
