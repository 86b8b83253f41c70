"""`--canonicalize`: every op's folds, and the simplifications that take more than one new op."""

from __future__ import annotations

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from ...ir import Operation
from ...rewrite import Pattern, apply_patterns
from .cf import simplify_blocks

_MOST_ROUNDS = 16  # each is a sweep of the module, and a chain of branches may need one for every link


def canonical_patterns(module: Operation) -> list[Pattern[Any]]:
    return [p for found in iter_modules(__path__) for p in import_module(f"{__name__}.{found.name}").PATTERNS]


def canonicalize(module: Operation) -> None:
    """Fold constants, simplify ops, remove dead ops and unreachable blocks, and join chains of blocks."""
    patterns = canonical_patterns(module)
    simplify_blocks(module)
    for _ in range(_MOST_ROUNDS):
        if not (apply_patterns(module, patterns) and simplify_blocks(module)):
            break
