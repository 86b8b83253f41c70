"""Symbols: ops that others refer to by name, such as functions and globals."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..types.attributes import DictionaryAttr, StringAttr, SymbolRefAttr
from ..types.interning import Attribute
from .operation import Operation
from .traits import SYMBOL_TABLE
from .unregistered import UnregisteredOp

_REFERENCE = re.compile(r'@("(?:[^"\\]|\\.)*"|[\w$.]+)')


def symbols_named_in(attributes: Iterable[Attribute]) -> set[str]:
    """The names as they are spelled. It reads the text, which is all there is of another dialect's attribute."""
    return {name for attribute in attributes for name in _REFERENCE.findall(str(attribute))}


def symbol_name(op: Operation) -> str | None:
    name = op._properties.get("sym_name", op._attributes.get("sym_name"))
    if name is None and isinstance(op, UnregisteredOp) and isinstance(op.inherent, DictionaryAttr):
        name = op.inherent.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def symbols_in(table: Operation) -> dict[str, Operation]:
    """The symbols directly inside an op. The block keeps this until its list of ops changes."""
    if not table._regions or not table._regions[0]._blocks:
        return {}
    block = table._regions[0]._blocks[0]
    if block._symbols is None:
        named = [(symbol_name(op), op) for op in reversed(block)]
        block._symbols = {name: op for name, op in named if name is not None}
    return block._symbols


def may_hold_symbols(op: Operation) -> bool:
    return SYMBOL_TABLE in op.traits or (isinstance(op, UnregisteredOp) and len(op._regions) == 1)


def lookup_symbol(start: Operation, symbol: str | SymbolRefAttr) -> Operation | None:
    """The op that a name refers to from `start`: the one so named in the nearest symbol table at or around it."""
    path = [symbol] if isinstance(symbol, str) else [symbol.root, *symbol.nested]
    found: Operation | None = start
    # An unregistered op may be a symbol table or not, so it counts as one only if it has the symbol.
    while found and SYMBOL_TABLE not in found.traits and not (may_hold_symbols(found) and path[0] in symbols_in(found)):
        found = found.parent
    for name in path:
        found = symbols_in(found).get(name) if found and may_hold_symbols(found) else None
    return found
