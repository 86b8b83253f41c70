"""How types and attributes are spelled in one dump: aliases, resources, and texts too long to copy around."""

from __future__ import annotations

from collections.abc import Iterator

from ..ir.errors import IRError
from ..ir.locations import Location
from ..types.attributes import DistinctAttr
from ..types.dense import DenseResourceAttr
from ..types.interning import Interned
from ..types.limits import MAX_REPEATED_TEXT
from ..types.maps import AffineMap, IntegerSet
from .resources import Blob

_LONG = 1000
_MARK = "\ud800"  # no text of a type or attribute can hold it, since it has no UTF-8 form


class Spellings(dict[Interned, str]):
    """Looking a value up gives its text. A long text gives a mark in its place, which `expand` replaces."""

    def __init__(self, use_aliases: bool, allowance: int) -> None:
        self.blobs: dict[str, Blob] = {}
        self._use_aliases = use_aliases
        self._allowance = MAX_REPEATED_TEXT + allowance
        self._texts: dict[Interned, str] = {}
        self._long: dict[Interned, int] = {}
        self._definitions: dict[str, list[str]] = {"map": [], "set": [], "loc": []}
        self._locations: dict[Interned, str] = {}
        self._resource_names: dict[tuple[str, Blob | None], str] = {}
        self._used_names: set[str] = set()
        self._distinct_count = 0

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
            if isinstance(value, DenseResourceAttr):
                text = value._spell(self._spell, self._resource_name(value))
            elif isinstance(value, DistinctAttr):
                self._distinct_count += 1
                text = value._spell(self._spell, self._distinct_count - 1)
            else:
                text = value._spell(self._spell)
            if self._use_aliases and isinstance(value, AffineMap | IntegerSet):
                text = self._define("map" if isinstance(value, AffineMap) else "set", text)
            self._texts[value] = text
        return text

    def _define(self, prefix: str, text: str) -> str:
        lines = self._definitions[prefix]
        alias = f"#{prefix}{len(lines) or ''}"
        lines.append(f"{alias} = {text}\n")
        return alias

    def _resource_name(self, resource: DenseResourceAttr) -> str:
        """Its own name, unless IR from two files has given that name to two blobs."""
        blob = None if resource.data is None else (resource.data, resource.alignment)
        if (key := (resource.name, blob)) not in self._resource_names:
            name, suffix = resource.name, 0
            while name in self._used_names:
                name = f"{resource.name}_{(suffix := suffix + 1)}"
            self._used_names.add(name)
            self._resource_names[key] = name
            self.blobs.update({name: blob} if blob else {})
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
