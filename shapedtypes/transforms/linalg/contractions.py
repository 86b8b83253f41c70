"""`--linalg-rank-reduce-contractions`: a named contraction with unit loops becomes a smaller one."""

from __future__ import annotations

from collections.abc import Iterator

from ...dialects import linalg
from ...dialects.linalg.loops import element_of
from ...ir import Operation
from ...rewrite import NoMatch, Replacement, Rewriter, apply_patterns, pattern
from ...types.drops import Drop
from .._lowerable import kept_lowerable
from ..canonical.linalg import skip_operand_casts
from .smaller import Smaller

_PRODUCTS: tuple[type[linalg.StructuredOp], ...] = (
    *[kind for kind in linalg.ContractionOp.named_kinds() if kind is not linalg.ContractOp],
    linalg.QuantizedMatmulOp,
)


def _choices(op: linalg.StructuredOp) -> Iterator[Drop]:
    """The sets of unit loops to try: all, and then each alone. A loop to sum over always stays."""
    units = Drop.units(op.loop_sizes)
    spare = units.sparing_one_of([loop for loop, kind in enumerate(op.iterator_types) if kind == "reduction"])
    if units and not spare:
        raise NoMatch("its only unit loop is the one that it sums over, and no named op is an outer product")
    yield spare
    yield from [Drop([loop]) for loop in spare if len(spare) > 1]


def _needs_contract(op: linalg.StructuredOp) -> bool:
    """Whether it has maps of its own, or an unsigned cast that matters, which the smallest ops cannot state."""
    usual = op.declared_fields.get("indexing_maps")
    has_own_maps = usual is not None and tuple(op.indexing_maps) != usual.default
    *given, made = map(element_of, op.operand_types)
    return has_own_maps or (getattr(op, "cast", None) == "cast_unsigned" and given != [made, made])


@pattern
def narrow_contraction(op: linalg.ContractionOp | linalg.QuantizedBatchMatmulOp, b: Rewriter) -> Replacement:
    """Drop a contraction's unit loops, as far as a named op is left: batch matmul, matmul, matvec or vecmat, dot.

        linalg.batch_matmul ins(%x, %w : tensor<1x1x8xf32>, tensor<1x8x4xf32>) outs(%y : tensor<1x1x4xf32>)
    becomes
        linalg.vecmat ins(%x0, %w0 : tensor<8xf32>, tensor<8x4xf32>) outs(%y0 : tensor<4xf32>)

    Where its own maps or its unsigned cast fit no such op, it becomes a `linalg.contract`, which can state both.
    """
    among = _PRODUCTS + ((linalg.ContractOp,) if _needs_contract(op) else ())
    for loops in _choices(op):
        if (smaller := Smaller(op, loops, among)).naming:
            return smaller.replacement(b)
    return smaller.why_unnamed()


RANK_REDUCE_CONTRACTIONS_PATTERNS = (narrow_contraction,)


def linalg_rank_reduce_contractions(module: Operation) -> None:
    """Turn each named contraction that has unit loops into the smallest named contraction that means the same."""
    with kept_lowerable(module):
        apply_patterns(module, [skip_operand_casts, *RANK_REDUCE_CONTRACTIONS_PATTERNS])
