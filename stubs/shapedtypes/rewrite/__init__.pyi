from shapedtypes.rewrite.commit import Change, observe
from shapedtypes.rewrite.greedy import apply_patterns, is_dead
from shapedtypes.rewrite.passes import Pass as Pass
from shapedtypes.rewrite.passes import register_pass, run_passes
from shapedtypes.rewrite.patterns import NoMatch, Replacement, Rewriter, explain, pattern
from shapedtypes.rewrite.patterns import Pattern as Pattern
from shapedtypes.rewrite.visitors import Mutator, Visitor

__all__ = [
    "Change",
    "Mutator",
    "NoMatch",
    "Pass",
    "Pattern",
    "Replacement",
    "Rewriter",
    "Visitor",
    "apply_patterns",
    "explain",
    "is_dead",
    "observe",
    "pattern",
    "register_pass",
    "run_passes",
]
