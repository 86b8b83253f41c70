from shapedtypes.transforms.canonical import canonicalize
from shapedtypes.transforms.cleanup import flatten_groups, remove_dead_ops
from shapedtypes.transforms.inlining import inline
from shapedtypes.transforms.linalg import (
    linalg_downscale_conv,
    linalg_fold_unit_extent_dims,
    linalg_rank_reduce_contractions,
)
from shapedtypes.transforms.reduction import reduce_rank
from shapedtypes.transforms.subexpressions import cse
from shapedtypes.transforms.unrolling import unroll_loops
from shapedtypes.transforms.vector import (
    reshape_load,
    reshape_store,
    vector_drop_leading_unit_dims,
    vector_drop_transfer_unit_dims,
    vector_drop_unit_dims,
    vector_flatten_transfers,
    vector_lower_contract,
)
from shapedtypes.transforms.views import (
    collapse,
    drop_unit_dims,
    expand,
    put,
    put_window,
    restore_unit_dims,
    size_of,
    take,
    window,
)

__all__ = [
    "canonicalize",
    "collapse",
    "cse",
    "drop_unit_dims",
    "expand",
    "flatten_groups",
    "inline",
    "linalg_downscale_conv",
    "linalg_fold_unit_extent_dims",
    "linalg_rank_reduce_contractions",
    "put",
    "put_window",
    "reduce_rank",
    "remove_dead_ops",
    "reshape_load",
    "reshape_store",
    "restore_unit_dims",
    "size_of",
    "take",
    "unroll_loops",
    "vector_drop_leading_unit_dims",
    "vector_drop_transfer_unit_dims",
    "vector_drop_unit_dims",
    "vector_flatten_transfers",
    "vector_lower_contract",
    "window",
]
