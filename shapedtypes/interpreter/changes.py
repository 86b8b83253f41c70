"""What differs between two programs without having been run, so that a comparison showed nothing about it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ..dialects.builtin import ModuleOp
from ..ir import Block, Operation, Region, clone_ops, structurally_equal
from ..ir.symbols import symbol_name, symbols_in, symbols_named_in
from ..types.attributes import StringAttr, spell_name
from ..types.dense import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr
from .equivalence import Comparison, modules_in

_NAME_NO_SYMBOL = StringAttr, DenseElementsAttr, DenseResourceAttr, SparseElementsAttr


def unchecked_changes(before: Operation, after: Operation, comparison: Comparison) -> list[str]:
    """A phrase for each part of a module that changed, itself or through a symbol that it names, and was not run.

    A private symbol that is no function, or that came or went, matters only to those that name it.
    """
    return list(_unchecked(before, after, set(comparison.checked), ""))


def _unchecked(before: Operation, after: Operation, checked: set[str], prefix: str) -> Iterator[str]:
    olds, news = ({spell_name(name): op for name, op in symbols_in(module).items()} for module in (before, after))

    @cache
    def differs(name: str) -> bool:
        if name in olds and name in news:
            return not structurally_equal(olds[name], news[name])
        return name in olds or name in news

    @cache
    def named_by(name: str) -> set[str]:
        return _named_in(olds[name]) if name in olds else set()

    def changed_among(names: set[str]) -> str | None:
        """One of these symbols, or of those that they name in turn, which is not as it was."""
        pending, seen = sorted(names), set(names)
        for name in pending:
            if differs(name):
                return name
            pending += sorted(named_by(name) - seen)
            seen |= named_by(name)
        return None

    for name, op in (news | olds).items():
        if prefix + name in checked or (isinstance(op, ModuleOp) and isinstance(news.get(name, op), ModuleOp)):
            continue
        if name not in olds or name not in news:
            if not _is_private(op):
                yield f"@{prefix}{name}, which is {'gone' if name in olds else 'new'}"
        elif (_has_code(op) or not _is_private(op)) and (cause := changed_among({name})):
            yield f"@{prefix}{name}" + (f" (through @{prefix}{cause})" if cause != name else "")

    old_rest, new_rest = _nameless_ops(before), _nameless_ops(after)
    if not structurally_equal(old_rest, new_rest) or changed_among(_named_in(old_rest)):
        yield "the ops outside any function" + (f" in @{prefix.removesuffix('::@')}" if prefix else "")

    old_modules, new_modules, empty = modules_in(before), modules_in(after), ModuleOp(Region(Block()))
    for name in old_modules | new_modules:
        yield from _unchecked(old_modules.get(name, empty), new_modules.get(name, empty), checked, f"{prefix}{name}::@")


def _nameless_ops(module: Operation) -> Operation:
    """Copies of the ops that are neither symbols nor modules, in a module of their own, as they may use each other."""
    ops = [op for op in module.regions[0].block if symbol_name(op) is None and not isinstance(op, ModuleOp)]
    return ModuleOp(Region(Block(ops=clone_ops(ops))))


def _named_in(root: Operation) -> set[str]:
    attributes = {found for op in root.walk() for found in (*op.properties.values(), *op.attributes.values())}
    return symbols_named_in(found for found in attributes if not isinstance(found, _NAME_NO_SYMBOL))


def _is_private(op: Operation) -> bool:
    return getattr(op, "sym_visibility", None) not in (None, "public")


def _has_code(op: Operation) -> bool:
    return any(not region.is_empty for region in op.regions)
