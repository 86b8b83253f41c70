"""`--canonicalize`: every op's folds, and the simplifications that take more than one new op."""

from __future__ import annotations

from ...ir import Operation
from ...rewrite import apply_patterns
from .._lowerable import kept_lowerable
from .cf import simplify_blocks
from .registry import canonical_patterns, register_canonical

__all__ = ["MOST_ROUNDS", "canonicalize", "register_canonical"]

MOST_ROUNDS = 16  # each is a sweep of the module, and a chain of branches may need one for every link


def canonicalize(module: Operation) -> None:
    """Fold constants, simplify ops, remove dead ops and unreachable blocks, and join chains of blocks."""
    patterns = canonical_patterns()
    with kept_lowerable(module) as mended:
        simplify_blocks(module)
        for _ in range(MOST_ROUNDS):
            if not (apply_patterns(module, patterns) and simplify_blocks(module)):
                break
    if mended:  # what stands in their place may merge with the ops around it
        with kept_lowerable(module):
            apply_patterns(module, patterns)
