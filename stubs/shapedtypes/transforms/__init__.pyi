from collections.abc import Iterable
from collections.abc import Mapping
from collections.abc import Sequence
from shapedtypes import Attribute
from shapedtypes import Reassociation
from shapedtypes.dialects import _Index
from shapedtypes.dialects import _Ranked
from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.rewrite import Pattern
from shapedtypes.transforms.linalg import linalg_downscale_conv
from shapedtypes.transforms.linalg import linalg_fold_unit_extent_dims
from shapedtypes.transforms.linalg import linalg_rank_reduce_contractions
from shapedtypes.transforms.vector import reshape_load
from shapedtypes.transforms.vector import reshape_store
from shapedtypes.transforms.vector import vector_drop_leading_unit_dims
from shapedtypes.transforms.vector import vector_drop_transfer_unit_dims
from shapedtypes.transforms.vector import vector_drop_unit_dims
from shapedtypes.transforms.vector import vector_flatten_transfers
from shapedtypes.transforms.vector import vector_lower_contract
from shapedtypes.transforms.vectorize import vectorize_convs
from typing import Any
from typing import TypeAlias
from typing import TypeVar
__all__ = [
    'canonicalize',
    'collapse',
    'cse',
    'drop_unit_dims',
    'expand',
    'flatten_groups',
    'inline',
    'linalg_downscale_conv',
    'linalg_fold_unit_extent_dims',
    'linalg_rank_reduce_contractions',
    'put',
    'put_window',
    'reduce_rank',
    'register_canonical',
    'remove_dead_ops',
    'reshape_load',
    'reshape_store',
    'restore_unit_dims',
    'size_of',
    'take',
    'unroll_loops',
    'vector_drop_leading_unit_dims',
    'vector_drop_transfer_unit_dims',
    'vector_drop_unit_dims',
    'vector_flatten_transfers',
    'vector_lower_contract',
    'vectorize_convs',
    'window',
]
def canonicalize(module: Operation) -> None: ...
_View: TypeAlias = Value[Any]
def collapse(b: Builder, value: Value, groups: Reassociation) -> _View: ...
def cse(module: Operation) -> None: ...
def drop_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> _View: ...
def expand(b: Builder, value: Value, groups: Reassociation, like: Value | _Ranked) -> _View: ...
def flatten_groups(module: Operation) -> None: ...
def inline(module: Operation, *, max_ops: int=100000) -> None: ...
def put(b: Builder, part: Value, into: Value, dim: int | Iterable[int], index: _Index | Sequence[_Index]=0) -> _View: ...
def put_window(b: Builder, part: Value, into: Value, offsets: Sequence[_Index], sizes: Sequence[_Index], strides: Sequence[_Index] | None=None, drop: Iterable[int]=()) -> _View: ...
def reduce_rank(module: Operation) -> None: ...
_Pattern = TypeVar('_Pattern', bound=Pattern)
def register_canonical(pattern: _Pattern) -> _Pattern: ...
def remove_dead_ops(module: Operation) -> None: ...
def restore_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> _View: ...
def size_of(b: Builder, value: Value, dim: int) -> int | Value: ...
def take(b: Builder, value: Value, dim: int | Iterable[int], index: _Index | Sequence[_Index]=0) -> _View: ...
def unroll_loops(module: Operation, *, max_ops: int=100000) -> None: ...
def window(b: Builder, value: Value, offsets: Sequence[_Index], sizes: Sequence[_Index], strides: Sequence[_Index] | None=None, drop: Iterable[int]=(), *, attributes: Mapping[str, Attribute] | None=None) -> _View: ...
