from shapedtypes.ir import Operation
from shapedtypes.rewrite import Pattern
__all__ = [
    'DOWNSCALE_CONV_PATTERNS',
    'DOWNSCALE_CONV_TO_NAMED_PATTERNS',
    'FOLD_UNIT_EXTENT_DIMS_PATTERNS',
    'RANK_REDUCE_CONTRACTIONS_PATTERNS',
    'REDUCE_RANK_PATTERNS',
    'TILE_CONV_PATTERNS',
    'linalg_downscale_conv',
    'linalg_fold_unit_extent_dims',
    'linalg_rank_reduce_contractions',
]
def linalg_downscale_conv(module: Operation, *, tile: bool=False) -> None: ...
def linalg_fold_unit_extent_dims(module: Operation) -> None: ...
def linalg_rank_reduce_contractions(module: Operation) -> None: ...
DOWNSCALE_CONV_PATTERNS: tuple[Pattern, ...]
DOWNSCALE_CONV_TO_NAMED_PATTERNS: tuple[Pattern, ...]
FOLD_UNIT_EXTENT_DIMS_PATTERNS: tuple[Pattern, ...]
RANK_REDUCE_CONTRACTIONS_PATTERNS: tuple[Pattern, ...]
REDUCE_RANK_PATTERNS: tuple[Pattern, ...]
TILE_CONV_PATTERNS: tuple[Pattern, ...]
