from collections.abc import Iterable
from shapedtypes.types.attributes import AttributeLike
from shapedtypes.types.interning import Attribute
from typing import final
class Location(Attribute, init=False):
    def __repr__(self) -> str: ...
@final
class UnknownLocation(Location, init=False):
    def __new__(cls) -> UnknownLocation: ...
@final
class FileLocation(Location, init=False):
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    def __new__(cls, file: str, line: int, column: int=0, end_line: int | None=None, end_column: int | None=None) -> FileLocation: ...
@final
class NamedLocation(Location, init=False):
    name: str
    child: Location
    def __new__(cls, name: str, child: Location=...) -> NamedLocation: ...
@final
class CallSiteLocation(Location, init=False):
    callee: Location
    caller: Location
    def __new__(cls, callee: Location, caller: Location) -> CallSiteLocation: ...
@final
class FusedLocation(Location, init=False):
    locations: tuple[Location, ...]
    metadata: Attribute | None
    def __new__(cls, locations: Iterable[Location], metadata: AttributeLike | None=None) -> FusedLocation: ...
def fuse(locations: Iterable[Location], metadata: Attribute | None=None) -> Location: ...
class Source:
    name: str
    text: str
    first_line: int
    def __init__(self, name: str, text: str, first_line: int=1) -> None: ...
    def locate(self, offset: int) -> FileLocation: ...
    def excerpt(self, offset: int) -> str: ...
Origin = tuple[Source, int]
