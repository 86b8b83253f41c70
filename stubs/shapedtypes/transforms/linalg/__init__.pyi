from shapedtypes.rewrite.patterns import Pattern
from shapedtypes.transforms.linalg.contractions import RANK_REDUCE_CONTRACTIONS_PATTERNS
from shapedtypes.transforms.linalg.contractions import linalg_rank_reduce_contractions as linalg_rank_reduce_contractions
from shapedtypes.transforms.linalg.downscale import DOWNSCALE_CONV_PATTERNS
from shapedtypes.transforms.linalg.downscale import DOWNSCALE_CONV_TO_NAMED_PATTERNS
from shapedtypes.transforms.linalg.downscale import TILE_CONV_PATTERNS
from shapedtypes.transforms.linalg.downscale import linalg_downscale_conv as linalg_downscale_conv
from shapedtypes.transforms.linalg.extents import FOLD_UNIT_EXTENT_DIMS_PATTERNS
from shapedtypes.transforms.linalg.extents import linalg_fold_unit_extent_dims as linalg_fold_unit_extent_dims
from typing import Any
REDUCE_RANK_PATTERNS: tuple[Pattern[Any], ...]
__all__ = ['DOWNSCALE_CONV_PATTERNS', 'DOWNSCALE_CONV_TO_NAMED_PATTERNS', 'FOLD_UNIT_EXTENT_DIMS_PATTERNS', 'RANK_REDUCE_CONTRACTIONS_PATTERNS', 'REDUCE_RANK_PATTERNS', 'TILE_CONV_PATTERNS', 'linalg_downscale_conv', 'linalg_fold_unit_extent_dims', 'linalg_rank_reduce_contractions']
