"""How types and attributes are spelled in one dump: aliases, resources, and texts too long to copy around."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..ir.errors import IRError
from ..ir.locations import Location
from ..types.attributes import DistinctAttr
from ..types.dense import DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, SparseElementsAttr, base_shape, is_bit
from ..types.extensions import Parametric
from ..types.interning import Attribute, Interned, Show, Type, intern
from ..types.limits import MAX_REPEATED_TEXT
from ..types.maps import AffineMap, IntegerSet
from ..types.opaque import Blob, Opaque, OpaqueAttr
from ..types.scalars import FloatType
from .references import renamed, renumbered

_LONG = 1000
_MARK = "\ud800"  # no text of a type or attribute can hold it, since it has no UTF-8 form


class Untyped(Interned, init=False):
    """Stands for an attribute less the `: type` at its end, where an op's syntax gives that type."""

    __slots__ = ("attribute", "type")
    attribute: Attribute
    type: Type

    def __new__(cls, attribute: Attribute, type: Type) -> Untyped:
        return intern(cls, attribute, type)


_Elements = DenseElementsAttr | DenseStringsAttr | SparseElementsAttr
_SPECIAL = DenseResourceAttr, DistinctAttr, Opaque, Untyped, Parametric


def _is_larger(constant: _Elements, most_elements: int) -> bool:
    """As in MLIR, a splat is never too large to print."""
    if isinstance(constant, DenseElementsAttr) and constant.is_splat:
        return False
    if isinstance(constant, DenseStringsAttr) and len(constant.values) == 1:
        return False
    return math.prod(base_shape(constant.type)) > most_elements


def _has_no_fixed_layout(element: Type) -> bool:
    """Whether versions of MLIR differ in how they write it in hexadecimal."""
    return is_bit(element) or element is FloatType("tf32")


class Spellings(dict[Interned, str]):
    """Looking a value up gives its text. A long text gives a mark in its place, which `expand` replaces."""

    def __init__(
        self, use_aliases: bool, allowance: int, most_elements: int | None = None, portable: bool = False
    ) -> None:
        self._most_elements, self.is_portable = most_elements, portable
        self.blobs: dict[str, Blob] = {}
        self._use_aliases = use_aliases
        self._allowance = MAX_REPEATED_TEXT + allowance
        self._texts: dict[Interned, str] = {}
        self._long: dict[Interned, int] = {}
        self._definitions: dict[str, list[str]] = {"map": [], "set": [], "loc": []}
        self._locations: dict[Interned, str] = {}
        self._resource_names: dict[tuple[str, Blob | None], str] = {}
        self._used_names: set[str] = set()
        self._numbers: dict[int | DistinctAttr, int] = {}  # of `distinct` attributes, by their identity
        self._owners: dict[int, DistinctAttr] = {}
        self._full_texts: dict[Interned, str] = {}

    def __missing__(self, value: Interned) -> str:
        text = self._spell(value)
        if len(text) < _LONG:
            self[value] = text
            return text
        if value in self._long:
            self._allowance -= len(text)
            if self._allowance < 0:
                raise IRError(f"repeated types and attributes would add more than {MAX_REPEATED_TEXT} characters")
        return f"{_MARK}{self._long.setdefault(value, len(self._long))}{_MARK}"

    @staticmethod
    def is_plain(text: str) -> bool:
        return _MARK not in text

    def _spell(self, value: Interned) -> str:
        text = self._texts.get(value)
        if text is None:
            text = self._compose(value, self._spell)
            if self._use_aliases and isinstance(value, AffineMap | IntegerSet):
                text = self._define("map" if isinstance(value, AffineMap) else "set", text)
            self._texts[value] = text
        return text

    def _spell_in_full(self, value: Interned) -> str:
        """With no aliases, which a reader that keeps a dialect's text as it is would leave undefined."""
        if value not in self._full_texts:
            self._full_texts[value] = self._compose(value, self._spell_in_full)
        return self._full_texts[value]

    def _compose(self, value: Interned, show: Show) -> str:
        if self._most_elements is not None and isinstance(value, _Elements) and _is_larger(value, self._most_elements):
            return f"dense_resource<__elided__> : {show(value.type)}"
        if self.is_portable and isinstance(value, DenseElementsAttr) and _has_no_fixed_layout(value.type.element_type):
            return f"dense<{value._literal(allow_hex=False)}> : {show(value.type)}"
        if not isinstance(value, _SPECIAL):
            return value._spell(show)
        if isinstance(value, DenseResourceAttr):
            blob = None if value.data is None else (value.data, value.alignment)
            return value._spell(show, self._resource_name(value.name, blob))
        if isinstance(value, DistinctAttr):  # two with one identity still differ if their values do
            is_owner = self._owners.setdefault(value.identity, value) is value
            return value._spell(show, self._number(value.identity if is_owner else value))
        if isinstance(value, Opaque):
            names = {name: self._resource_name(name, blob) for name, blob in value.blobs.items()}
            text = renamed(renumbered(value.text, self._number), names)
            return f"{text} : {show(value.type)}" if isinstance(value, OpaqueAttr) and value.type else text
        if isinstance(value, Untyped):
            return self._compose(value.attribute, show).removesuffix(f" : {show(value.type)}")
        return value._spell(self._spell_in_full)

    def _number(self, identity: int | DistinctAttr) -> int:
        return self._numbers.setdefault(identity, len(self._numbers))

    def _define(self, prefix: str, text: str) -> str:
        lines = self._definitions[prefix]
        alias = f"#{prefix}{len(lines) or ''}"
        lines.append(f"{alias} = {text}\n")
        return alias

    def _resource_name(self, own: str, blob: Blob | None) -> str:
        """Its own name, unless IR from two files has given that name to two blobs."""
        key = own, blob
        if key not in self._resource_names:
            name, suffix = own, 0
            while name in self._used_names:
                suffix += 1
                name = f"{own}_{suffix}"
            self._used_names.add(name)
            self._resource_names[key] = name
            if blob:
                self.blobs[name] = blob
        return self._resource_names[key]

    def trailing(self, location: Location) -> str:
        """The `loc(...)` after an op or an argument, whose alias is defined at the end of the file."""
        return f"loc({self._location(location)})" if self._use_aliases else self[location]

    def _location(self, value: Interned) -> str:
        if not isinstance(value, Location):
            return self._spell(value)
        if value not in self._locations:
            self._locations[value] = self._define("loc", value._spell(self._location))
        return self._locations[value]

    def expand(self, body: str) -> Iterator[str]:
        """A printed op with the definitions of its aliases around it, in pieces."""
        yield "".join([*self._definitions["map"], *self._definitions["set"]])
        long = list(self._long)
        for position, piece in enumerate(body.split(_MARK)):
            yield self._texts[long[int(piece)]] if position % 2 else piece
        yield "\n" + "".join(self._definitions["loc"])
