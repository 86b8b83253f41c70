"""`--canonicalize`: every op's folds, and the simplifications that take more than one new op."""

from __future__ import annotations

import sys
from importlib import import_module
from pkgutil import iter_modules

from ...ir import Operation
from ...rewrite import Pattern, apply_patterns
from .._lowerable import kept_lowerable
from .cf import simplify_blocks

MOST_ROUNDS = 16  # each is a sweep of the module, and a chain of branches may need one for every link


def canonical_patterns() -> list[Pattern]:
    """Those of the dialects that are loaded, as no other can have ops. Loading some patterns may load more dialects."""
    found: dict[str, tuple[Pattern, ...]] = {}
    files = [file.name for file in iter_modules(__path__)]
    while due := [name for name in files if name not in found and f"shapedtypes.dialects.{name}" in sys.modules]:
        found |= {name: import_module(f"{__name__}.{name}").PATTERNS for name in due}
    return [pattern for name in sorted(found) for pattern in found[name]]


def canonicalize(module: Operation) -> None:
    """Fold constants, simplify ops, remove dead ops and unreachable blocks, and join chains of blocks."""
    patterns = canonical_patterns()
    with kept_lowerable(module):
        simplify_blocks(module)
        for _ in range(MOST_ROUNDS):
            if not (apply_patterns(module, patterns) and simplify_blocks(module)):
                break
