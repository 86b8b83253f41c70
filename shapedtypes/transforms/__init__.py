"""The passes, each a function that changes a module in place, and the helpers that their patterns are written with.

The patterns of each pass are in `shapedtypes.transforms.linalg`, `.vector` and `.vectorize`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Where each name lives. A module is loaded when one of its names is first used, so one pass costs only its own.
_PASSES = {
    "canonicalize": "canonical",
    "cse": "subexpressions",
    "flatten_groups": "cleanup",
    "inline": "inlining",
    "linalg_downscale_conv": "linalg",
    "linalg_fold_unit_extent_dims": "linalg",
    "linalg_rank_reduce_contractions": "linalg",
    "reduce_rank": "reduction",
    "remove_dead_ops": "cleanup",
    "unroll_loops": "unrolling",
    "vector_drop_leading_unit_dims": "vector",
    "vector_drop_transfer_unit_dims": "vector",
    "vector_drop_unit_dims": "vector",
    "vector_flatten_transfers": "vector",
    "vector_lower_contract": "vector",
    "vectorize_convs": "vectorize",
}
_VIEWS = ("collapse", "drop_unit_dims", "expand", "put", "put_window", "restore_unit_dims", "size_of", "take", "window")
_OTHERS = {"register_canonical": "canonical.registry", "reshape_load": "vector", "reshape_store": "vector"}
_HOMES = _PASSES | dict.fromkeys(_VIEWS, "views") | dict.fromkeys(["empty", "transpose"], "making") | _OTHERS

__all__ = [
    "canonicalize",
    "collapse",
    "cse",
    "drop_unit_dims",
    "empty",
    "expand",
    "flatten_groups",
    "inline",
    "linalg_downscale_conv",
    "linalg_fold_unit_extent_dims",
    "linalg_rank_reduce_contractions",
    "put",
    "put_window",
    "reduce_rank",
    "register_canonical",
    "remove_dead_ops",
    "reshape_load",
    "reshape_store",
    "restore_unit_dims",
    "size_of",
    "take",
    "transpose",
    "unroll_loops",
    "vector_drop_leading_unit_dims",
    "vector_drop_transfer_unit_dims",
    "vector_drop_unit_dims",
    "vector_flatten_transfers",
    "vector_lower_contract",
    "vectorize_convs",
    "window",
]

if TYPE_CHECKING:
    from .canonical import canonicalize
    from .canonical.registry import register_canonical
    from .cleanup import flatten_groups, remove_dead_ops
    from .inlining import inline
    from .linalg import linalg_downscale_conv, linalg_fold_unit_extent_dims, linalg_rank_reduce_contractions
    from .making import empty, transpose
    from .reduction import reduce_rank
    from .subexpressions import cse
    from .unrolling import unroll_loops
    from .vector import (
        reshape_load,
        reshape_store,
        vector_drop_leading_unit_dims,
        vector_drop_transfer_unit_dims,
        vector_drop_unit_dims,
        vector_flatten_transfers,
        vector_lower_contract,
    )
    from .vectorize import vectorize_convs
    from .views import collapse, drop_unit_dims, expand, put, put_window, restore_unit_dims, size_of, take, window
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
