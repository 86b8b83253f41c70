"""Value names, kept unique within their MLIR scope.

A name is checked once, when its value is inserted, and never changes afterwards. It must differ from the names
in its region, in the regions around that, and in the regions inside; sibling regions may repeat it. Within what
is inserted in one go the order is known, so there, as in MLIR's text, an op's result may share a name with a
value in its body.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from .errors import IRError

if TYPE_CHECKING:
    from .blocks import Block, Region
    from .operation import Operation
    from .values import Value

_is_name = re.compile(r"[a-zA-Z$._-][a-zA-Z0-9$._-]*").fullmatch


class Scope:
    """The names in use in one attached region. A module gets its scopes on its first change, not when it is read."""

    __slots__ = ("_own", "_inner", "_outer", "_suffixes")

    def __init__(self, outer: Scope | None) -> None:
        self._own: set[str] = set()
        self._inner: dict[str, int] = {}  # how many of the regions inside it have each name
        self._outer: tuple[Scope, ...] = (outer, *outer._outer) if outer else ()
        self._suffixes: dict[str, int] = {}

    def add(self, name: str) -> None:
        self._own.add(name)
        for scope in self._outer:
            scope._inner[name] = scope._inner.get(name, 0) + 1

    def remove(self, name: str) -> None:
        self._own.discard(name)
        for scope in self._outer:
            if (count := scope._inner.pop(name)) > 1:
                scope._inner[name] = count - 1

    def unique(self, name: str, reserved: Collection[str] = (), last: bool = False) -> str:
        """`name`, with a suffix if it is taken. A value that comes `last` so far may repeat those of inner regions."""
        candidate = name
        while True:
            if candidate not in self._own and candidate not in reserved and (last or candidate not in self._inner):
                for scope in self._outer:
                    if candidate in scope._own:
                        break
                else:
                    return candidate
            suffix = self._suffixes.get(name, 0)
            self._suffixes[name] = suffix + 1
            candidate = f"{name}_{suffix}"

    def claim(self, op: Operation, heirs: dict[Value, str] | None = None, last: bool = False) -> None:
        """Name the values of an op that is being inserted. Each of `heirs` takes over a name that was just freed."""
        reserved = [*heirs.values()] if heirs else []
        for value in op._results:
            if heirs and value in heirs:
                value._name = heirs[value]
            elif wanted := value._name or suggested_name(value):
                value._name = self.unique(wanted, reserved, last)
                reserved.append(value._name)
        for region in op._regions:
            region._scope = inner = Scope(self)
            for block in region._blocks:
                inner.claim_block(block)
        for value in op._results:
            if value._name is not None:
                self.add(value._name)

    def claim_block(self, block: Block, last: bool = True) -> None:
        region = block._region
        suggested = region._op.argument_names(region) if region and region._op and region._blocks[0] is block else ()
        for position, value in enumerate(block._arguments):
            if wanted := value._name or (suggested[position] if position < len(suggested) else None):
                value._name = self.unique(wanted, last=last)
                self.add(value._name)
        for op in block:
            self.claim(op, last=last)

    def release(self, op: Operation) -> None:
        """Free the names of an op that is about to be erased or moved, and those inside it."""
        for value in op._results:
            if value._name is not None:
                self.remove(value._name)
        for region in op._regions:
            if inner := region._scope:
                for block in region._blocks:
                    for name in [value._name for value in block._arguments if value._name]:
                        inner.remove(name)
                    for child in block:
                        inner.release(child)


def suggested_name(result: Value) -> str | None:
    assert result._op is not None
    suggested = result._op.result_names()
    return suggested[result._index] if result._index < len(suggested) else None


def scope_of(region: Region) -> Scope | None:
    """The scope of an attached region; None if its module keeps no names."""
    if region._scope is None:
        assert region._op is not None
        if (root := root_of(region._op))._keeps_names:
            _index(root, None)
    return region._scope


def root_of(op: Operation) -> Operation:
    while op._block is not None and op._block._live and (parent := op.parent) is not None:
        op = parent
    return op


def _index(op: Operation, outer: Scope | None) -> None:
    for region in op._regions:
        scope = region._scope = Scope(outer)
        for block in region._blocks:
            for value in block._arguments:
                if value._name is not None:
                    scope.add(value._name)
            for child in block:
                for value in child._results:
                    if value._name is not None:
                        scope.add(value._name)
                if child._regions:
                    _index(child, scope)


def name_root(root: Operation) -> None:
    """Make the names under a new root unique, and give values the names that their ops suggest."""
    for region in root._regions:
        region._scope = scope = Scope(None)
        for block in region._blocks:
            scope.claim_block(block)


def clear_names(ops: Iterable[Operation]) -> None:
    for op in ops:
        for value in op._results:
            value._name = None
        for region in op._regions:
            region._scope = None
            for block in region._blocks:
                for value in block._arguments:
                    value._name = None
                clear_names(block)


def drop_value_names(root: Operation) -> None:
    """Remove every name under a module, and keep none from now on. Its values print as numbers."""
    if root._block is not None:
        raise IRError(f"names are kept or dropped for a whole module, and this '{root.name}' is inside another op")
    clear_names([root])
    root._keeps_names = False


def rename(value: Value, name: str | None) -> None:
    if name is not None and not (isinstance(name, str) and _is_name(name)):
        rule = "letters, digits and $._- with no digit first, written without the %"
        raise IRError(f"{name!r} is not a value name: a name is {rule}")
    block = value._block if value._op is None else value._op._block
    if block is None or block._region is None or not block._live:
        value._name = name
    elif name != value._name and (scope := scope_of(block._region)):
        if value._name is not None:
            scope.remove(value._name)
        value._name = name and scope.unique(name)
        if value._name is not None:
            scope.add(value._name)
