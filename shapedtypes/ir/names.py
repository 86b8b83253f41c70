"""Value names, kept unique within their MLIR scope.

A name is checked once, when its value is inserted, and never changes afterwards. It must differ from the names
in its region, in the regions around that, and in the regions inside; sibling regions may repeat it. Within what
is inserted in one go the order is known, so there, as in MLIR's text, an op's result may share a name with a
value in its body.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..types.naming import on_demand
from . import trials
from .errors import IRError

if TYPE_CHECKING:
    from .blocks import Block, Region
    from .operation import Operation
    from .values import Value
else:
    Operation = on_demand("shapedtypes.ir:Operation")

_is_name = re.compile(r"[a-zA-Z$._-][a-zA-Z0-9$._-]*").fullmatch
_outside_grammar = re.compile(r"^(?=[0-9])|[^a-zA-Z0-9$._-]")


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
            count = scope._inner.pop(name)
            if count > 1:
                scope._inner[name] = count - 1

    def give(self, value: Value, name: str | None) -> None:
        """Give one of its values a name that is known to be free."""
        if value._name is not None:
            self.remove(value._name)
        value._name = name
        if name is not None:
            self.add(name)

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

    def suffix_restorer(self) -> Callable[[], None]:
        """A function that forgets the suffixes which are handed out from now on."""
        saved = self._suffixes.copy()

        def restore() -> None:
            self._suffixes.clear()
            self._suffixes.update(saved)

        return restore

    def claim(self, op: Operation, heirs: dict[Value, str] | None = None, last: bool = False) -> None:
        """Name the values of an op that is being inserted. Each of `heirs` takes over a name that was just freed."""
        reserved = [*heirs.values()] if heirs else []
        for value in op._results:
            if heirs and value in heirs:
                value._name = heirs[value]
            elif value._name:
                value._name = self.unique(value._name, reserved, last)
                reserved.append(value._name)
        if op._regions:
            name_inside(op, self)
        for value in op._results:
            if value._name is not None:
                self.add(value._name)

    def claim_block(self, block: Block, last: bool = True) -> None:
        for value in block._arguments:
            if value._name:
                value._name = self.unique(value._name, last=last)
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


def suggest(ops: Iterable[Operation]) -> None:
    """Give the unnamed values of new ops, at any depth, the names that their ops suggest.

    This runs users' code, which may raise, so it comes before any change to attached IR.
    """
    for op in ops:
        for value in op._results:
            if value._name is None:
                _adopt(op, op._results, op.result_names())
                break
        for region in op._regions:
            suggest_in(region, region._blocks)


def suggest_in(region: Region, blocks: Sequence[Block]) -> None:
    """Likewise for new blocks of a region."""
    if region._op is not None and blocks and blocks[0] is region._blocks[0]:
        _adopt(region._op, blocks[0]._arguments, region._op.argument_names(region))
    for block in blocks:
        suggest(block)


def _adopt(op: Operation, values: Sequence[Value], suggested: Sequence[str | None]) -> None:
    for value, name in zip(values, suggested, strict=False):
        if name and value._name is None:
            value._name = as_name(op, name)


def as_name(op: Operation, suggested: object) -> str:
    """What an op suggests, made to fit the grammar. It often comes from data, such as the name of a layer."""
    if not isinstance(suggested, str):
        raise op.error(f"suggests {suggested!r} as a value name, which must be a str or None")
    return suggested if _is_name(suggested) else _outside_grammar.sub("_", suggested)


def scope_of(region: Region) -> Scope | None:
    """The scope of an attached region; None if its module keeps no names."""
    if region._scope is None:
        assert region._op is not None
        root = trials.root_of(region._op)
        if root._keeps_names:
            _index(root, None)
    return region._scope


def _index(op: Operation, outer: Scope | None) -> None:
    for region in op._regions:
        scope = region._scope = Scope(outer)
        for block in region._blocks:
            for value in block.defined_values():
                if value._name is not None:
                    scope.add(value._name)
            for child in block:
                if child._regions:
                    _index(child, scope)


def name_inside(op: Operation, outer: Scope | None) -> None:
    """Make the names in the regions of a new op unique. A root has no scope around it."""
    for region in op._regions:
        region._scope = scope = Scope(outer)
        for block in region._blocks:
            scope.claim_block(block)


def clear_names(ops: Iterable[Operation]) -> None:
    for op in ops:
        for value in op._results:
            value._name = None
        for region in op._regions:
            region._scope = None
            for block in region._blocks:
                clear_block(block)


def clear_block(block: Block) -> None:
    for value in block._arguments:
        value._name = None
    clear_names(block)


def drop_value_names(root: Operation) -> None:
    """Remove every name under a module, and keep none from now on. Its values print as numbers."""
    if root._block is not None:
        raise IRError(f"names are kept or dropped for a whole module, and this '{root.name}' is inside another op")
    trials.require_free("drop_value_names", root)
    clear_names([root])
    root._keeps_names = False


def rename(value: Value, name: str | None) -> None:
    if name is not None and not (isinstance(name, str) and _is_name(name)):
        rule = "letters, digits and $._- with no digit first, written without the %"
        raise IRError(f"{name!r} is not a value name: a name is {rule}")
    block = value._block if value._op is None else value._op._block
    if block is None or block._region is None:
        value._name = name
    elif not block._live:
        value._name = None if block._region._is_shared else name
    elif name != value._name and (scope := scope_of(block._region)):
        if trial := trials.holding(block._region._op):
            trial.undo.append(partial(scope.give, value, value._name))
            if name is not None:
                trial.undo.append(partial(scope._suffixes.update, {name: scope._suffixes.get(name, 0)}))
        scope.give(value, None)
        scope.give(value, name and scope.unique(name))
