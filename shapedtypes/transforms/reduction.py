"""`--reduce-rank`: every pattern that lowers a rank without adding loops, together with the clean-up."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from ..dialects._reshapes import Reshape
from ..dialects.vector import ShapeCastOp
from ..ir import Operation
from ..rewrite import Pattern, Rewriter, apply_patterns
from ..rewrite.greedy import rewritable_ops
from . import linalg, vector
from .canonical import MOST_ROUNDS, canonical_patterns
from .canonical.cf import simplify_blocks


def reduce_rank_patterns() -> tuple[Pattern[Any], ...]:
    """The patterns of `reduce_rank`, less the canonical ones. `explain` says why they leave an op alone."""
    return *linalg.REDUCE_RANK_PATTERNS, *vector.REDUCE_RANK_PATTERNS


def reduce_rank(module: Operation) -> None:
    """Lower the rank of every linalg, tensor and vector op as far as it goes, and clean up. Named ops stay named.

    The lower rank passes from producer to consumer, so a chain of ops is reshaped only where it meets a function's
    arguments or results, or an op that needs its unit dims, as a named convolution does its batch.
    """
    patterns = [*canonical_patterns(), *reduce_rank_patterns()]
    for _ in range(MOST_ROUNDS):
        changes = simplify_blocks(module), apply_patterns(module, patterns), _share_reshapes(module)
        if not any(changes):
            break


def _share_reshapes(module: Operation) -> bool:
    """Each user of a value has made its own reshape of it. Keep the first of those in each block."""
    first: dict[Hashable, Operation] = {}
    changed = False
    for op in rewritable_ops([module]):
        if isinstance(op, (Reshape, ShapeCastOp)) and not op.attributes:
            kept = first.setdefault((op.block, op.operands, op.result_types, *op.properties.values()), op)
            if kept is not op:
                Rewriter().replace(op, kept.results, author="sharing of reshapes")
                changed = True
    return changed
