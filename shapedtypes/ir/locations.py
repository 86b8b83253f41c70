"""Locations: where an op came from. Each is an attribute, as in MLIR."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import final

from ..types.attributes import AttributeLike, checked_text, quote, to_attribute
from ..types.dims import whole_number
from ..types.errors import InvalidTypeError
from ..types.interning import Attribute, Show, intern

_MOST_FUSED = 16  # or a long chain of merges would take quadratic time and space


class Location(Attribute, init=False):
    """Where an op or a value came from: MLIR's `loc(...)`."""

    __slots__ = ()

    def _body(self, inner: Callable[[Location], str], show: Show) -> str:
        """What stands inside `loc(...)`, with `inner` for the locations within it."""
        raise NotImplementedError

    def _spell(self, show: Show) -> str:
        def inner(location: Location) -> str:
            text = show(location)
            return text if text[0] == "#" else text[len("loc(") : -1]

        return f"loc({self._body(inner, show)})"

    def __repr__(self) -> str:
        return str(self)


def _checked(location: Location) -> Location:
    if not isinstance(location, Location):
        raise InvalidTypeError(f"expected a location, not {location!r}")
    return location


@final
class UnknownLocation(Location, init=False):
    """`loc(unknown)`."""

    __slots__ = ()

    def __new__(cls) -> UnknownLocation:
        return intern(cls)

    def _body(self, inner: Callable[[Location], str], show: Show) -> str:
        return "unknown"


UNKNOWN = UnknownLocation()


@final
class FileLocation(Location, init=False):
    """`loc("model.py":12:8)`, or a range if it has an end."""

    __slots__ = ("file", "line", "column", "end_line", "end_column")
    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __new__(
        cls, file: str, line: int, column: int = 0, end_line: int | None = None, end_column: int | None = None
    ) -> FileLocation:
        numbers = line, column, line if end_line is None else end_line, column if end_column is None else end_column
        checked = [
            n if type(n) is int and 0 <= n < 2**32 else whole_number(n, "a line or column", 0, 2**32 - 1)
            for n in numbers
        ]
        return intern(cls, checked_text(file, "a file's name"), *checked)

    def _body(self, inner: Callable[[Location], str], show: Show) -> str:
        start = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end_line != self.line:
            return f"{start} to {self.end_line}:{self.end_column}"
        return start if self.end_column == self.column else f"{start} to :{self.end_column}"


@final
class NamedLocation(Location, init=False):
    """`loc("conv1"("model.py":12:8))`."""

    __slots__ = ("name", "child")
    name: str
    child: Location

    def __new__(cls, name: str, child: Location = UNKNOWN) -> NamedLocation:
        return intern(cls, checked_text(name, "a location's name"), _checked(child))

    def _body(self, inner: Callable[[Location], str], show: Show) -> str:
        return quote(self.name) + ("" if self.child is UNKNOWN else f"({inner(self.child)})")


@final
class CallSiteLocation(Location, init=False):
    """`loc(callsite(callee at caller))`."""

    __slots__ = ("callee", "caller")
    callee: Location
    caller: Location

    def __new__(cls, callee: Location, caller: Location) -> CallSiteLocation:
        return intern(cls, _checked(callee), _checked(caller))

    def _body(self, inner: Callable[[Location], str], show: Show) -> str:
        return f"callsite({inner(self.callee)} at {inner(self.caller)})"


@final
class FusedLocation(Location, init=False):
    """`loc(fused[a, b])`, exactly as given. `fuse` simplifies first."""

    __slots__ = ("locations", "metadata")
    locations: tuple[Location, ...]
    metadata: Attribute | None

    def __new__(cls, locations: Iterable[Location], metadata: AttributeLike | None = None) -> FusedLocation:
        return intern(cls, tuple(map(_checked, locations)), None if metadata is None else to_attribute(metadata))

    def _body(self, inner: Callable[[Location], str], show: Show) -> str:
        metadata = f"<{show(self.metadata)}>" if self.metadata is not None else ""
        return f"fused{metadata}[{', '.join(map(inner, self.locations))}]"


def fuse(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
    """One location for all of these: flat, with none twice and no unknown one."""
    parts: dict[Location, None] = {}
    for location in locations:
        if isinstance(location, FusedLocation) and location.metadata is metadata:
            parts.update(dict.fromkeys(location.locations))
        elif location is not UNKNOWN:
            parts[location] = None
    if metadata is None and len(parts) < 2:
        return next(iter(parts), UNKNOWN)
    return FusedLocation(parts or [UNKNOWN], metadata)


def merged_location(locations: Iterable[Location]) -> Location:
    """The location for an op that does the work of the ops at all of these."""
    location = fuse(locations)
    if isinstance(location, FusedLocation) and len(location.locations) > _MOST_FUSED:
        return FusedLocation(location.locations[:_MOST_FUSED])
    return location


def file_location(location: Location) -> FileLocation | None:
    """The first place in a file that a location names."""
    stack = [location]
    while stack:
        match stack.pop():
            case FileLocation() as found:
                return found
            case NamedLocation(_, child):
                stack.append(child)
            case CallSiteLocation(callee, caller):
                stack += caller, callee
            case FusedLocation(parts):
                stack += reversed(parts)
    return None


class Source:
    """The text that some IR was read from. An op keeps an offset into it, and works out its line only if asked."""

    __slots__ = ("name", "text", "first_line", "is_newer", "_line_starts")

    def __init__(self, name: str, text: str, first_line: int = 1) -> None:
        self.name, self.text, self.first_line = name, text, first_line
        self.is_newer = False
        """Whether the parser found a form in it that only an MLIR after version 22 writes."""
        self._line_starts: list[int] = []

    def locate(self, offset: int) -> FileLocation:
        self._line_starts = self._line_starts or self._find_line_starts()
        line = bisect_right(self._line_starts, offset) - 1
        return FileLocation(self.name, self.first_line + line, offset - self._line_starts[line] + 1)

    def _find_line_starts(self) -> list[int]:
        line_end = "\r\n?|\n" if "\r" in self.text else "\n"  # one character is found many times faster
        return [0, *[match.end() for match in re.finditer(line_end, self.text)]]

    def excerpt(self, offset: int) -> str:
        """The line around `offset`, cut down if it is long, with a caret under that place."""
        start = max(self.text.rfind("\n", 0, offset), self.text.rfind("\r", 0, offset)) + 1
        before = self.text[start:offset] if offset - start <= 160 else "..." + self.text[offset - 80 : offset]
        after = self.text[offset : offset + 161].partition("\n")[0].partition("\r")[0]
        line = before + (after if len(after) <= 160 else after[:160] + "...")
        shown = "".join([char if char.isprintable() or char == "\t" else "?" for char in line])
        return shown + "\n" + re.sub(r"[^\t]", " ", before) + "^"


Origin = tuple[Source, int]
