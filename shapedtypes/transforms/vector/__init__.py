"""The passes on vector ops, and the patterns of each."""

from .lower_contract import CONTRACT_TO_DOT_PATTERNS, CONTRACT_TO_OUTER_PRODUCT_PATTERNS, vector_lower_contract
from .peeling import reshape_load, reshape_store
from .unit_dims import (
    DROP_LEADING_UNIT_DIMS_PATTERNS,
    DROP_TRANSFER_UNIT_DIMS_PATTERNS,
    DROP_UNIT_DIMS_PATTERNS,
    FLATTEN_TRANSFERS_PATTERNS,
    REDUCE_RANK_PATTERNS,
    vector_drop_leading_unit_dims,
    vector_drop_transfer_unit_dims,
    vector_drop_unit_dims,
    vector_flatten_transfers,
)

__all__ = [
    "CONTRACT_TO_DOT_PATTERNS",
    "CONTRACT_TO_OUTER_PRODUCT_PATTERNS",
    "DROP_LEADING_UNIT_DIMS_PATTERNS",
    "DROP_TRANSFER_UNIT_DIMS_PATTERNS",
    "DROP_UNIT_DIMS_PATTERNS",
    "FLATTEN_TRANSFERS_PATTERNS",
    "REDUCE_RANK_PATTERNS",
    "reshape_load",
    "reshape_store",
    "vector_drop_leading_unit_dims",
    "vector_drop_transfer_unit_dims",
    "vector_drop_unit_dims",
    "vector_flatten_transfers",
    "vector_lower_contract",
]
