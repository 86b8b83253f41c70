"""The passes that lower the rank of linalg ops, and their patterns."""

from ...dialects.linalg import ConvolutionOp
from .carrying import narrow_carried_tensors, narrow_element_read, narrow_tensor_arithmetic
from .contractions import RANK_REDUCE_CONTRACTIONS_PATTERNS, linalg_rank_reduce_contractions
from .downscale import (
    DOWNSCALE_CONV_PATTERNS,
    DOWNSCALE_CONV_TO_NAMED_PATTERNS,
    TILE_CONV_PATTERNS,
    downscale_conv_to_named,
    linalg_downscale_conv,
)
from .extents import (
    FOLD_UNIT_EXTENT_DIMS_PATTERNS,
    TENSOR_PATTERNS,
    linalg_fold_unit_extent_dims,
    narrow_generic_with_users,
)
from .named import narrow_named_op, narrow_softmax
from .quantized import QUANTIZED_PATTERNS
from .tensors import narrow_concat

REDUCE_RANK_PATTERNS = (
    # Not for generics, which have no name to keep and so can lose all their unit loops.
    downscale_conv_to_named.only_for(ConvolutionOp),
    *RANK_REDUCE_CONTRACTIONS_PATTERNS,
    narrow_generic_with_users,
    *TENSOR_PATTERNS,
    narrow_named_op,
    narrow_softmax,
    narrow_concat,
    narrow_element_read,
    narrow_tensor_arithmetic,
    narrow_carried_tensors,
    *QUANTIZED_PATTERNS,
)
"""What `reduce_rank` does to linalg ops and to tensors."""

__all__ = [
    "DOWNSCALE_CONV_PATTERNS",
    "DOWNSCALE_CONV_TO_NAMED_PATTERNS",
    "FOLD_UNIT_EXTENT_DIMS_PATTERNS",
    "RANK_REDUCE_CONTRACTIONS_PATTERNS",
    "REDUCE_RANK_PATTERNS",
    "TILE_CONV_PATTERNS",
    "linalg_downscale_conv",
    "linalg_fold_unit_extent_dims",
    "linalg_rank_reduce_contractions",
]
