"""Types and attributes of other dialects, which pass through as their text."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import ClassVar, Self, TypeVar

from .attributes import checked_alignment, checked_text, optional_type
from .errors import InvalidTypeError
from .interning import Attribute, Interned, Show, Type, intern
from .naming import maker

Blob = tuple[bytes, int]
"""The data of a resource, and its alignment."""
_Opaque = TypeVar("_Opaque", bound="Opaque")

# Each pattern is compiled on its first use, so that importing the types does not pay for it.
_OPAQUE = r"(?as)[a-zA-Z_][\w$]*(?:\.[\w$.-]*(?:<.*>)?|<.*>)"
_MARKS = r'"(?:[^"\\]|\\.)*+"|->|>=|[<>(){}\[\]"]'
# `#a.b`, `#a.b<keyword>`, and MLIR's other spellings of those: `#a<b>`, `#a<b keyword>` and `#a<b<keyword>>`.
_WORD = r"\s*[a-zA-Z_][\w$.]*+\s*"
_KEYWORD_ATTRIBUTE = rf"(?a)#[\w$.]+(?:<(?:{_WORD}(?:{_WORD}|<{_WORD}>\s*)?)?>)?"
# Only a type that is quantized along axes has braces, around its scales.
_NAMES_AXES = r"!quant[.<]\s*uniform\s*<[^{]*\{|!vhlo[.<]\s*quant_per_axis"


class Opaque(Interned, init=False):
    """Text of a dialect that is not known here, with what it refers to elsewhere in its file.

    It owns the `blobs` that a `dense_resource<name>` in it names. The number of a `distinct[...]` in it is the
    `identity` of a `DistinctAttr`, and is printed as that is.

    A subclass that lists `names` understands such text, and has its parameters as fields. The text then gives an
    instance of that class, unless the class cannot read it.
    """

    __slots__ = ("text", "_blobs", "_names_dims")
    text: str
    _blobs: tuple[tuple[str, Blob], ...]
    _readers: ClassVar[dict[str, type[Opaque]]] = {}

    def __init_subclass__(cls, *, names: tuple[str, ...] = (), init: bool = True) -> None:
        super().__init_subclass__()
        Opaque._readers.update(dict.fromkeys(names, cls))

    @property
    def blobs(self) -> Mapping[str, Blob]:
        """The data and alignment of each resource that the text names."""
        return dict(self._blobs)

    @classmethod
    def _read(cls, body: str) -> Self:
        """The value whose text has this between its angle brackets. Raises `ValueError` for what it cannot read."""
        raise NotImplementedError

    @classmethod
    def _intern(cls, *values: object, names_dims: bool, blobs: Mapping[str, Blob] | None = None) -> Self:
        held = [
            (checked_text(name, "a resource's name"), (bytes(data), checked_alignment(alignment)))
            for name, (data, alignment) in sorted((blobs or {}).items())
        ]
        return intern(cls, *values, key=(cls, *values, *held), _blobs=tuple(held), _names_dims=names_dims)

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        kind = OpaqueType if isinstance(self, Type) else OpaqueAttr
        values = tuple([getattr(self, name) for name in kind._fields])
        return maker(kind), (*values, self.blobs) if self._blobs else values


class OpaqueType(Opaque, Type, init=False):
    """A type of a dialect that is not known here, kept as its text: `!llvm.ptr<3>`."""

    __slots__ = ()

    def __new__(cls, text: str, blobs: Mapping[str, Blob] | None = None) -> OpaqueType:
        text = _checked_opaque(text, "!")
        if not blobs and (known := _understood(text, OpaqueType)) is not None:
            return known
        return cls._intern(text, names_dims=re.search(_NAMES_AXES, text) is not None, blobs=blobs)

    def _spell(self, show: Show) -> str:
        return self.text


class OpaqueAttr(Opaque, Attribute, init=False):
    """An attribute of a dialect that is not known here, kept as its text: `#gpu.address_space<global>`."""

    __slots__ = ("type",)
    type: Type | None

    def __new__(cls, text: str, type: Type | None = None, blobs: Mapping[str, Blob] | None = None) -> OpaqueAttr:
        text, type = _checked_opaque(text, "#"), optional_type(type)
        if type is None and not blobs and (known := _understood(text, OpaqueAttr)) is not None:
            return known
        names_dims = type is not None or not re.fullmatch(_KEYWORD_ATTRIBUTE, text)
        return cls._intern(text, type, names_dims=names_dims, blobs=blobs)

    def _spell(self, show: Show) -> str:
        return f"{self.text} : {show(self.type)}" if self.type else self.text


def _understood(text: str, kind: type[_Opaque]) -> _Opaque | None:
    name, _, body = text.partition("<")
    if "." not in name:  # MLIR takes `!a<b<c>>` and `!a.b<c>` for one
        mnemonic, _, body = body[:-1].partition("<")
        name = f"{name}.{mnemonic}"
    reader = Opaque._readers.get(name)
    if reader is not None and issubclass(reader, kind) and body:
        with suppress(ValueError):
            return reader._read(re.sub(r"//.*", "", body[:-1]).strip())
    return None


def _is_balanced(text: str) -> bool:
    closers: list[str] = []
    for mark in re.findall(_MARKS, text):
        if mark in ("<", "(", "[", "{"):
            closers.append(">)]}"["<([{".index(mark)])
        elif closers[-1:] == [mark[0]]:
            closers.pop()
        elif len(mark) == 1:
            return False
    return not closers


def _checked_opaque(text: str, prefix: str) -> str:
    text = checked_text(text, "an opaque value's text")
    if text[:1] != prefix or not re.fullmatch(_OPAQUE, text[1:]) or not _is_balanced(text):
        raise InvalidTypeError(f"{text!r} is not of the form {prefix}dialect.name<...>")
    return text


def captured(pattern: str, text: str) -> tuple[str, ...]:
    """The groups of a pattern that matches all of the text, in which a space stands for any white space or none."""
    found = re.fullmatch(f" {pattern} ".replace(" ", r"\s*+"), text, re.ASCII | re.DOTALL)
    if found is None:
        raise ValueError(f"cannot read {text!r}")
    return found.groups("")
