"""What differs between two programs without having been run, so that a comparison showed nothing about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ..dialects.builtin import ModuleOp
from ..ir import Block, Operation, Region, clone_ops, structurally_equal
from ..ir.symbols import symbol_name, symbols_in, symbols_named_in
from ..types.attributes import StringAttr, spell_name
from ..types.dense import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr
from .programs import is_private, modules_in
from .verdicts import Comparison

_NAME_NO_SYMBOL = StringAttr, DenseElementsAttr, DenseResourceAttr, SparseElementsAttr


def uncovered_changes(before: Operation, after: Operation, covered: Iterable[str]) -> list[str]:
    """A phrase for each part of a module that changed, itself or through a symbol that it names, and is not covered.

    A private symbol that is no function, or that came or went, matters only to those that name it.
    """
    return list(_unchecked(before, after, set(covered), ""))


def unchecked_changes(before: Operation, after: Operation, comparison: Comparison) -> list[str]:
    return uncovered_changes(before, after, [*comparison.checked, *comparison.helpers])


def _unchecked(before: Operation, after: Operation, checked: set[str], prefix: str) -> Iterator[str]:
    olds, news = ({spell_name(name): op for name, op in symbols_in(module).items()} for module in (before, after))

    causes = _causes(olds, news)
    for name, op in (news | olds).items():
        if prefix + name in checked or (isinstance(op, ModuleOp) and isinstance(news.get(name, op), ModuleOp)):
            continue
        if name not in olds or name not in news:
            if not is_private(op):
                yield f"@{prefix}{name}, which is {'gone' if name in olds else 'new'}"
        elif (_has_code(op) or not is_private(op)) and (cause := causes.get(name)):
            yield f"@{prefix}{name}" + (f" (through @{prefix}{cause})" if cause != name else "")

    old_rest, new_rest = _nameless_ops(before), _nameless_ops(after)
    if not structurally_equal(old_rest, new_rest) or _named_in(old_rest) & causes.keys():
        yield "the ops outside any function" + (f" in @{prefix.removesuffix('::@')}" if prefix else "")

    old_modules, new_modules, empty = modules_in(before), modules_in(after), ModuleOp(Region(Block()))
    for name in old_modules | new_modules:
        yield from _unchecked(old_modules.get(name, empty), new_modules.get(name, empty), checked, f"{prefix}{name}::@")


def _causes(olds: Mapping[str, Operation], news: Mapping[str, Operation]) -> dict[str, str]:
    """For each symbol that is not as it was, or names such a one in turn, the nearest that changed."""
    same = {name for name in olds.keys() & news.keys() if structurally_equal(olds[name], news[name])}
    causes = {name: name for name in sorted((olds.keys() | news.keys()) - same)}
    namers = defaultdict[str, list[str]](list)
    for name in sorted(same) if causes else ():
        for named in _named_in(olds[name]):
            namers[named].append(name)
    pending = list(causes)
    for name in pending:
        for namer in namers[name]:
            if namer not in causes:
                causes[namer] = causes[name]
                pending.append(namer)
    return causes


def _nameless_ops(module: Operation) -> Operation:
    """Copies of the ops that are neither symbols nor modules, in a module of their own, as they may use each other."""
    ops = [op for op in module.regions[0].block if symbol_name(op) is None and not isinstance(op, ModuleOp)]
    return ModuleOp(Region(Block(ops=clone_ops(ops))))


def _named_in(root: Operation) -> set[str]:
    attributes = {found for op in root.walk() for found in (*op.properties.values(), *op.attributes.values())}
    return symbols_named_in(found for found in attributes if not isinstance(found, _NAME_NO_SYMBOL))


def _has_code(op: Operation) -> bool:
    return any(not region.is_empty for region in op.regions)
