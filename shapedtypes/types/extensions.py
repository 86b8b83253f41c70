"""Types and attributes that users declare."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from types import UnionType
from typing import Any, ClassVar, Literal, Self, SupportsIndex, Union, get_args, get_origin, get_type_hints

from .attributes import FloatAttr, checked_text, quote, spell_short
from .dims import DYNAMIC, AnyDim, Dim, whole_number
from .errors import InvalidTypeError
from .following import HOOKS, FollowsDims
from .interning import Attribute, Interned, Show, Type, intern

DEFINED: dict[str, type[Parametric]] = {}
"""The classes that the parser can make, by their name with its `!` or `#`."""


class Parametric(Interned, init=False):
    """A value whose constructor, interning and syntax all come from its annotated fields."""

    __slots__ = ()
    _prefix: ClassVar[str]
    _name: ClassVar[str]
    _resolved: ClassVar[dict[str, object]]

    def __init_subclass__(cls, *, name: str | None = None, init: bool = True) -> None:
        super().__init_subclass__()
        if name is not None:
            if not re.fullmatch(r"[a-zA-Z_][\w$]*\.[a-zA-Z_][\w$.]*", name, re.ASCII):
                raise ValueError(f"{name!r} is not of the form 'dialect.name'")
            cls._name = cls._prefix + name
            DEFINED[cls._name] = cls

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        if not hasattr(cls, "_name"):
            raise TypeError(f'{cls.__name__} has no name: declare it as class {cls.__name__}(..., name="dialect.name")')
        defaults = {name: getattr(cls, name) for name in cls._fields if hasattr(cls, name)}
        given = defaults | dict(zip(cls._fields, args, strict=False)) | kwargs
        if set(given) != set(cls._fields) or len(args) > len(given) or kwargs.keys() & cls._fields[: len(args)]:
            raise TypeError(f"{cls.__name__} takes ({', '.join(cls._fields)}), each once")
        hints, labels = _hints(cls), {name: f"{name} of {cls._name}" for name in cls._fields}
        values = tuple([_typed(_frozen(given[name], what), hints.get(name), what) for name, what in labels.items()])
        made = intern(cls, *values, key=(cls, _strict(values)))
        made.verify()
        return made

    def verify(self) -> None:
        """Override this to refuse some field values, by raising `InvalidTypeError`."""

    def _spell(self, show: Show) -> str:
        parameters = [_spell_parameter(getattr(self, name), show) for name in self._fields]
        return f"{self._name}<{', '.join(parameters)}>" if parameters else self._name


def _frozen(value: object, what: str) -> object:
    if value is None or value is DYNAMIC or isinstance(value, bool | Type | Attribute):
        return value
    if isinstance(value, str):
        return checked_text(value, what)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, list | tuple | range):
        return tuple([_frozen(item, what) for item in value])
    if isinstance(value, SupportsIndex):
        return whole_number(value, what)
    raise InvalidTypeError(f"{what} must be a number, str, None, DYNAMIC, type, attribute or tuple, not {value!r}")


def _hints(cls: type[Parametric]) -> dict[str, object]:
    """The fields' annotations. They go unchecked if one is a string that names something local to a function."""
    if "_resolved" not in vars(cls):
        try:
            own = type("Fields", (), {"__module__": cls.__module__, "__annotations__": cls.__annotations__})
            bases = [_hints(base) for base in cls.__bases__ if issubclass(base, Parametric) and base._fields]
            cls._resolved = {name: hint for hints in (*bases, get_type_hints(own)) for name, hint in hints.items()}
        except NameError:
            cls._resolved = {}
    return cls._resolved


def _typed(value: object, hint: object, what: str) -> object:
    """The value, if it is what the annotation says. An int where a float is wanted becomes one."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        for part in sorted(parts, key=lambda part: part is float):
            with suppress(InvalidTypeError):
                return _typed(value, part, what)
    elif origin in (tuple, list, Sequence) and parts:
        if isinstance(value, tuple):
            each = parts if origin is tuple and parts[-1] is not ... else parts[:1] * len(value)
            if len(each) == len(value):
                return tuple([_typed(item, part, f"each of {what}") for item, part in zip(value, each, strict=True)])
    elif hint is float and type(value) is int:
        return float(value)
    elif (value in parts) if origin is Literal else _is_instance(value, origin or hint):
        return value
    raise InvalidTypeError(f"{what} must be {hint.__name__ if type(hint) is type else hint}, not {value!r}")


def _is_instance(value: object, kind: object) -> bool:
    if kind is Any or not isinstance(kind, type):
        return True
    return isinstance(value, tuple if kind is list else kind) and not (kind is int and isinstance(value, bool))


def _strict(value: object) -> object:
    """A key that tells apart the values that Python calls equal."""
    if isinstance(value, tuple):
        return tuple(map(_strict, value))
    return type(value), struct.pack("d", value) if isinstance(value, float) else value


def _spell_parameter(value: object, show: Show) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join([_spell_parameter(item, show) for item in value])}]"
    if isinstance(value, Type):
        return show(value)
    if isinstance(value, Attribute):
        return f"attr<{show(value)}>"
    if isinstance(value, float):
        return spell_short(FloatAttr(value), show)
    if isinstance(value, str):
        return quote(value)
    return "null" if value is None else str(value).lower()


class DialectType(Parametric, Type, FollowsDims[Type, AnyDim], init=False):
    """The base of an interned type of your own. Shaped types take it as their element type.

    class Fixed(DialectType, name="my.fixed"):  # !my.fixed<i8, 4>
        storage: IntegerType
        fraction_bits: int = 0

    It is taken to name no dim of its shaped type, unless it overrides one of the methods that follow dims.
    """

    __slots__ = ()
    _prefix = "!"

    def __init_subclass__(cls, *, name: str | None = None, init: bool = True) -> None:
        super().__init_subclass__(name=name)
        cls._names_dims = any(getattr(cls, hook) is not getattr(FollowsDims, hook) for hook in HOOKS)


class DialectAttr(Parametric, Attribute, init=False):
    """The base of an interned attribute of your own, declared like a `DialectType`."""

    __slots__ = ()
    _prefix = "#"
    _names_dims = False  # until it has a field other than a flag

    def __init_subclass__(cls, *, name: str | None = None, init: bool = True) -> None:
        super().__init_subclass__(name=name)
        own = [kind for field, kind in cls.__annotations__.items() if field in cls._fields]
        cls._names_dims |= issubclass(cls, FollowsDims) or any(kind not in (bool, "bool") for kind in own)


class Encoding(DialectAttr, FollowsDims[Attribute | None, Dim], init=False):
    """A tensor encoding of your own that says how it follows its tensor's dims. A method may give None for none."""

    __slots__ = ()
