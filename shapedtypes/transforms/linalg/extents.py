"""`--linalg-fold-unit-extent-dims`: generics lose their unit loops and dims, and so do the ops that feed them."""

from __future__ import annotations

from ...dialects import linalg
from ...ir import Operation
from ...rewrite import Replacement, Rewriter, apply_patterns, pattern
from ...types.drops import Drop
from .._lowerable import kept_lowerable
from ..canonical.linalg import skip_operand_casts
from .inits import loops_to_drop
from .named import narrow_named_op
from .smaller import Smaller
from .tensors import narrow_extraction, narrow_insertion, narrow_pad, narrow_parallel_insertions


@pattern
def narrow_generic(op: linalg.GenericOp, b: Rewriter) -> Replacement:
    """Drop the loops that run once, and the unit dims that are then indexed by 0. Other such dims stay.

        linalg.generic [(i, j) -> (j, i), (i, j) -> (i, j)] ins(%x : tensor<4x?xf32>) outs(%y : tensor<1x4xf32>)
    becomes
        %row = tensor.collapse_shape %y [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
        linalg.generic [(j) -> (j, 0), (j) -> (j)] ins(%x : tensor<4x?xf32>) outs(%row : tensor<4xf32>)
    """
    return Smaller(op, Drop.units(op.loop_sizes)).replacement(b)


@pattern
def narrow_generic_with_users(op: linalg.GenericOp, b: Rewriter) -> Replacement:
    """Like `narrow_generic`, but one that starts a named convolution or contraction follows the rank of that.

        %bias = linalg.generic ... outs(%e : tensor<1x8x1x?xf32>)
        %init = tensor.collapse_shape %bias [[0], [1], [2, 3]]  // for a linalg.conv_1d_ncw_fcw
    becomes
        %init = linalg.generic ... outs(%e0 : tensor<1x8x?xf32>)
    """
    return Smaller(op, loops_to_drop(op)).replacement(b)


TENSOR_PATTERNS = narrow_pad, narrow_extraction, narrow_insertion, narrow_parallel_insertions
FOLD_UNIT_EXTENT_DIMS_PATTERNS = (narrow_generic, *TENSOR_PATTERNS, narrow_named_op.only_for(linalg.FillOp))


def linalg_fold_unit_extent_dims(module: Operation) -> None:
    """Drop the unit loops and dims of generics, fills, pads and slices, through `collapse_shape` and `expand_shape`."""
    with kept_lowerable(module):
        apply_patterns(module, [skip_operand_casts, *FOLD_UNIT_EXTENT_DIMS_PATTERNS])
