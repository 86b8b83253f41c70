from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.rewrite import Pattern
from typing import Literal
__all__ = [
    'CONTRACT_TO_DOT_PATTERNS',
    'CONTRACT_TO_OUTER_PRODUCT_PATTERNS',
    'DROP_LEADING_UNIT_DIMS_PATTERNS',
    'DROP_TRANSFER_UNIT_DIMS_PATTERNS',
    'DROP_UNIT_DIMS_PATTERNS',
    'FLATTEN_TRANSFERS_PATTERNS',
    'REDUCE_RANK_PATTERNS',
    'reshape_load',
    'reshape_store',
    'vector_drop_leading_unit_dims',
    'vector_drop_transfer_unit_dims',
    'vector_drop_unit_dims',
    'vector_flatten_transfers',
    'vector_lower_contract',
]
def reshape_load(b: Builder, value: Value, dim: int | None, position: int | Value) -> Value: ...
def reshape_store(b: Builder, value: Value, into: Value, dim: int | None, position: int | Value) -> Value: ...
def vector_drop_leading_unit_dims(module: Operation) -> None: ...
def vector_drop_transfer_unit_dims(module: Operation) -> None: ...
def vector_drop_unit_dims(module: Operation) -> None: ...
def vector_flatten_transfers(module: Operation, *, target_bitwidth: int | None=None) -> None: ...
def vector_lower_contract(module: Operation, *, strategy: Literal['dot', 'outerproduct']='dot') -> None: ...
CONTRACT_TO_DOT_PATTERNS: tuple[Pattern, ...]
CONTRACT_TO_OUTER_PRODUCT_PATTERNS: tuple[Pattern, ...]
DROP_LEADING_UNIT_DIMS_PATTERNS: tuple[Pattern, ...]
DROP_TRANSFER_UNIT_DIMS_PATTERNS: tuple[Pattern, ...]
DROP_UNIT_DIMS_PATTERNS: tuple[Pattern, ...]
FLATTEN_TRANSFERS_PATTERNS: tuple[Pattern, ...]
REDUCE_RANK_PATTERNS: tuple[Pattern, ...]
