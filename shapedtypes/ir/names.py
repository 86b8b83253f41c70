"""Value names, kept unique within their MLIR scope.

A name is checked once, when its value is inserted, and never changes afterwards. It must differ from the names
in its region, in the regions around that, and in the regions inside; sibling regions may repeat it. Within what
is inserted in one go the order is known, so there, as in MLIR's text, an op's result may share a name with a
value in its body.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from .errors import IRError

if TYPE_CHECKING:
    from .blocks import Block, Region
    from .operation import Operation
    from .values import Value

_is_name = re.compile(r"[a-zA-Z$._-][a-zA-Z0-9$._-]*").fullmatch


class NameTable:
    """The names in use under one root op. It is built on the first change, so reading a file pays nothing for it."""

    __slots__ = ("_own", "_within", "_suffixes")

    def __init__(self) -> None:
        self._own: set[tuple[Region, str]] = set()
        self._within: dict[tuple[Region, str], int] = {}  # counts the region's own names too
        self._suffixes: dict[tuple[Region, str], int] = {}

    def add(self, name: str, scopes: Sequence[Region]) -> None:
        """`scopes` is a region and those around it, innermost first."""
        self._own.add((scopes[0], name))
        within = self._within
        for region in scopes:
            within[region, name] = within.get((region, name), 0) + 1

    def remove(self, name: str, scopes: Sequence[Region]) -> None:
        self._own.discard((scopes[0], name))
        within = self._within
        for region in scopes:
            if (count := within.pop((region, name))) > 1:
                within[region, name] = count - 1

    def unique(self, name: str, scopes: Sequence[Region], reserved: Collection[str] = (), last: bool = False) -> str:
        """`name`, with a suffix if it is taken. A value that comes `last` so far may repeat those of inner regions."""
        candidate, own, home = name, self._own, scopes[0]
        while True:
            if candidate not in reserved and (last or (home, candidate) not in self._within):
                for region in scopes:
                    if (region, candidate) in own:
                        break
                else:
                    return candidate
            suffix = self._suffixes.get((home, name), 0)
            self._suffixes[home, name] = suffix + 1
            candidate = f"{name}_{suffix}"

    def claim(
        self, op: Operation, scopes: Sequence[Region], heirs: dict[Value, str] | None = None, last: bool = False
    ) -> None:
        """Name the values of an op that is being inserted. Each of `heirs` takes over a name that was just freed."""
        chosen: list[str] = []
        for value, suggestion in zip(op._results, op.result_names(), strict=False):
            if heirs and value in heirs:
                value._name = heirs[value]
            elif wanted := value._name or suggestion:
                value._name = self.unique(wanted, scopes, [*chosen, *heirs.values()] if heirs else chosen, last)
            if value._name:
                chosen.append(value._name)
        for region in op._regions:
            for block in region._blocks:
                self.claim_block(block, (region, *scopes))
        for name in chosen:
            self.add(name, scopes)

    def claim_block(self, block: Block, scopes: Sequence[Region], last: bool = True) -> None:
        for value, wanted in zip(block._arguments, _argument_names(block), strict=False):
            if wanted := value._name or wanted:
                value._name = self.unique(wanted, scopes, last=last)
                self.add(value._name, scopes)
        for op in block:
            self.claim(op, scopes, last=last)

    def release(self, op: Operation, scopes: Sequence[Region]) -> None:
        for value, inner in _scoped_values(op, scopes):
            if value._name is not None and inner:
                self.remove(value._name, inner)


def _argument_names(block: Block) -> list[str | None]:
    region = block._region
    is_entry = region is not None and region._blocks[0] is block
    suggested = region._op.argument_names(region) if region and is_entry and region._op else ()
    return [*suggested, *[None] * len(block._arguments)]


def _scoped_values(op: Operation, scopes: Sequence[Region]) -> Iterable[tuple[Value, Sequence[Region]]]:
    found = [(value, scopes) for value in op._results]
    for region in op._regions:
        inner = (region, *scopes)
        for block in region._blocks:
            found += [(value, inner) for value in block._arguments]
            for child in block:
                found += _scoped_values(child, inner)
    return found


def _values(op: Operation) -> Iterator[Value]:
    return (value for value, _ in _scoped_values(op, ()))


def scopes_of(block: Block) -> tuple[list[Region], Operation]:
    """The regions around an attached block, innermost first, and the root op."""
    scopes: list[Region] = []
    while True:
        region = block._region
        assert region is not None and region._op is not None
        scopes.append(region)
        if region._op._block is None or not region._op._block._live:
            return scopes, region._op
        block = region._op._block


def table_of(root: Operation) -> NameTable | None:
    """The root's table; None if it keeps no names."""
    if root._names is None:
        table = root._names = NameTable()
        for value, scopes in _scoped_values(root, ()):
            if value._name is not None and scopes:
                table.add(value._name, scopes)
    return root._names or None


def name_root(root: Operation) -> None:
    """Make the names under a new root unique, and give values the names that their ops suggest."""
    table = root._names = NameTable()
    for region in root._regions:
        for block in region._blocks:
            table.claim_block(block, (region,))


def suggest_names(root: Operation, unnamed: Iterable[tuple[Value, str]]) -> None:
    """Name some values of a root whose other names are already unique."""
    for value, name in unnamed:
        rename(value, name)
    if root._names:
        root._names = None  # the table takes memory, and may never be needed again


def clear_names(op: Operation) -> None:
    for value in _values(op):
        value._name = None


def drop_value_names(root: Operation) -> None:
    """Remove every name under a module, and keep none from now on. Its values print as numbers."""
    if root._block is not None:
        raise IRError(f"names are kept or dropped for a whole module, and this '{root.name}' is inside another op")
    clear_names(root)
    root._names = False


def rename(value: Value, name: str | None) -> None:
    if name is not None and not (isinstance(name, str) and _is_name(name)):
        rule = "letters, digits and $._- with no digit first, written without the %"
        raise IRError(f"{name!r} is not a value name: a name is {rule}")
    block = value.block
    if block is None or not block._live:
        value._name = name
        return
    scopes, root = scopes_of(block)
    if (table := table_of(root)) is not None and name != value._name:
        if value._name is not None:
            table.remove(value._name, scopes)
        value._name = name and table.unique(name, scopes)
        if value._name is not None:
            table.add(value._name, scopes)
