"""Changing IR: visitors and mutators, patterns and their greedy driver, and passes."""

from .changes import Change, observe
from .folding import add_folded
from .greedy import apply_patterns
from .passes import Pass, register_pass, run_passes
from .patterns import NoMatch, Pattern, Replacement, Rewriter, explain, pattern
from .visitors import Mutator, Visitor

__all__ = [
    "Change",
    "Mutator",
    "NoMatch",
    "Pass",
    "Pattern",
    "Replacement",
    "Rewriter",
    "Visitor",
    "add_folded",
    "apply_patterns",
    "explain",
    "observe",
    "pattern",
    "register_pass",
    "run_passes",
]
