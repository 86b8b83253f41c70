"""`--canonicalize`: every op's folds, and the simplifications that take more than one new op."""

from __future__ import annotations

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from ...ir import Operation
from ...ir.dominance import dominator_tree
from ...rewrite import Pattern, apply_patterns
from ...rewrite.commit import erase_blocks


def canonical_patterns(module: Operation) -> list[Pattern[Any]]:
    return [p for found in iter_modules(__path__) for p in import_module(f"{__name__}.{found.name}").PATTERNS]


def canonicalize(module: Operation) -> None:
    """Fold constants, simplify ops, and remove dead ops and unreachable blocks."""
    patterns = canonical_patterns(module)
    _erase_unreachable_blocks(module)
    while apply_patterns(module, patterns) and _erase_unreachable_blocks(module):
        pass


def _erase_unreachable_blocks(module: Operation) -> bool:
    erased = False
    for op in module.walk():
        for region in op.regions:
            if len(region.blocks) > 1 and len(reached := dominator_tree(region)) < len(region.blocks):
                erase_blocks([block for block in region.blocks if block not in reached])
                erased = True
    return erased
