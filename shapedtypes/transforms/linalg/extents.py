"""`--linalg-fold-unit-extent-dims`: generics lose their unit loops and dims, and so do the ops that feed them."""

from __future__ import annotations

from ...dialects import linalg
from ...ir import Operation, Value
from ...rewrite import NoMatch, Replacement, Rewriter, apply_patterns, pattern
from ..canonical.linalg import skip_operand_casts
from .loops import body_without, carry_out, plan_for, unit_loops
from .named import without_unit_loops
from .operands import without
from .tensors import narrow_extraction, narrow_insertion, narrow_pad, narrow_parallel_insertions


@pattern
def narrow_generic(op: linalg.GenericOp, b: Rewriter) -> Replacement:
    """Drop the loops that run once, and the unit dims that are then indexed by 0. Other such dims stay.

        linalg.generic [(i, j) -> (i, j), (i, j) -> (j, i)] ins(%x : tensor<1x4xf32>) outs(%y : tensor<4x?xf32>)
    becomes
        %row = tensor.collapse_shape %x [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
        linalg.generic [(j) -> (j), (j) -> (j, 0)] ins(%row : tensor<4xf32>) outs(%y : tensor<4x?xf32>)
    """
    plan, count = plan_for(op, unit_loops(op)), len(op.inputs)

    def make(operands: list[Value]) -> linalg.GenericOp:
        parts = plan.maps, without(op.iterator_types, plan.loops), body_without(op, plan.loops)
        return linalg.GenericOp(operands[:count], operands[count:], *parts, doc=op.doc, attributes=op.attributes)

    return carry_out(b, op, plan, make)


@pattern
def narrow_fill(op: linalg.FillOp, b: Rewriter) -> Replacement:
    """Fill at the lowest rank, unless the result starts a convolution or a contraction, whose rank it then follows.

        %y = linalg.fill ins(%zero : f32) outs(%t : tensor<1x4xf32>)
    becomes
        %row = tensor.collapse_shape %t [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
        %y = linalg.fill ins(%zero : f32) outs(%row : tensor<4xf32>)
        tensor.expand_shape %y [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
    """
    for value in op.results:
        for user in value.users:
            if isinstance(user, linalg.ConvolutionOp | linalg.ContractionOp) and user.init is value:
                return NoMatch(f"it has the rank of the '{user.name}' that it initializes")
    return without_unit_loops(b, op)


FOLD_UNIT_EXTENT_DIMS_PATTERNS = (
    narrow_generic,
    narrow_fill,
    narrow_pad,
    narrow_extraction,
    narrow_insertion,
    narrow_parallel_insertions,
)


def linalg_fold_unit_extent_dims(module: Operation) -> None:
    """Drop the unit loops and dims of generics, fills, pads and slices, through `collapse_shape` and `expand_shape`."""
    apply_patterns(module, [skip_operand_casts, *FOLD_UNIT_EXTENT_DIMS_PATTERNS])
