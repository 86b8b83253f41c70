"""`--reduce-rank`: every pattern that lowers a rank without adding loops, together with the clean-up."""

from __future__ import annotations

from ..dialects._reshapes import Reshape
from ..dialects.quant import StorageCastOp
from ..dialects.vector import ShapeCastOp
from ..ir import Operation
from ..rewrite import Pattern, apply_patterns
from . import linalg, vector
from ._lowerable import kept_lowerable
from .canonical import MOST_ROUNDS
from .canonical.cf import simplify_blocks
from .canonical.registry import canonical_patterns
from .subexpressions import merge_equal
from .vector.transfers import keep_lowerable


def reduce_rank_patterns() -> tuple[Pattern, ...]:
    """The patterns of `reduce_rank`, less those that clean up. `explain` says why they leave an op alone."""
    return *linalg.REDUCE_RANK_PATTERNS, *[each for each in vector.REDUCE_RANK_PATTERNS if each is not keep_lowerable]


def reduce_rank(module: Operation) -> None:
    """Lower the rank of every linalg, tensor and vector op as far as it goes, and clean up. Named ops stay named.

    The lower rank passes from producer to consumer, so a chain of ops is reshaped only where it meets a function's
    arguments or results, or an op that needs its unit dims, as a named convolution does its batch.
    """
    patterns = [*canonical_patterns(), *reduce_rank_patterns(), keep_lowerable]
    with kept_lowerable(module) as mended:
        simplify_blocks(module)
        for round_number in range(MOST_ROUNDS):
            changed = apply_patterns(module, patterns) or not round_number
            # Each user of a value has made its own reshape of it.
            if not changed or not (merge_equal(module, Reshape, ShapeCastOp, StorageCastOp) | simplify_blocks(module)):
                break
    if mended:  # which may have cast a quantized tensor to its integers once more
        merge_equal(module, StorageCastOp)
