from collections.abc import Callable
from collections.abc import Iterable
from collections.abc import Mapping
from collections.abc import Sequence
from shapedtypes import Attribute
from shapedtypes import AttributeLike
from shapedtypes import MemRefType
from shapedtypes import RankedTensorType
from shapedtypes import Reassociation
from shapedtypes import ShapedType
from shapedtypes import _F
from shapedtypes import _Shaped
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
from typing import Concatenate
from typing import ParamSpec
from typing import Protocol
from typing import TypeVar
from typing import overload
__all__ = [
    'canonicalize',
    'collapse',
    'cse',
    'drop_unit_dims',
    'empty',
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
    'transpose',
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
_P = ParamSpec('_P')
class _Taking(Protocol[_P]):
    @overload
    def __call__(self, b: Builder, value: Value[RankedTensorType[_F]], *args: _P.args, **kwargs: _P.kwargs) -> Value[RankedTensorType[_F]]: ...
    @overload
    def __call__(self, b: Builder, value: Value[MemRefType[_F]], *args: _P.args, **kwargs: _P.kwargs) -> Value[MemRefType[_F]]: ...
    @overload
    def __call__(self, b: Builder, value: Value, *args: _P.args, **kwargs: _P.kwargs) -> Value[RankedTensorType | MemRefType]: ...
def _taking(helper: Callable[Concatenate[Builder, Value, _P], Value]) -> _Taking[_P]: ...
@_taking
def collapse(b: Builder, value: Value, groups: Reassociation) -> Value: ...
def cse(module: Operation) -> None: ...
@_taking
def drop_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> Value: ...
def empty(b: Builder, sizes: Sequence[int | Value], element_type: _F, encoding: AttributeLike | None=None) -> Value[RankedTensorType[_F]]: ...
@_taking
def expand(b: Builder, value: Value, groups: Reassociation, like: Value | _Ranked) -> Value: ...
def flatten_groups(module: Operation) -> None: ...
def inline(module: Operation, *, max_ops: int=100000) -> None: ...
_Whole = TypeVar('_Whole', bound=RankedTensorType | MemRefType)
class _Putting(Protocol[_P]):
    @overload
    def __call__(self, b: Builder, part: Value, into: Value[_Whole], *args: _P.args, **kwargs: _P.kwargs) -> Value[_Whole]: ...
    @overload
    def __call__(self, b: Builder, part: Value, into: Value, *args: _P.args, **kwargs: _P.kwargs) -> Value[RankedTensorType | MemRefType]: ...
def _putting(helper: Callable[Concatenate[Builder, Value, Value, _P], Value]) -> _Putting[_P]: ...
@_putting
def put(b: Builder, part: Value, into: Value, dim: int | Iterable[int], index: _Index | Sequence[_Index]=0) -> Value: ...
@_putting
def put_window(b: Builder, part: Value, into: Value, offsets: Sequence[_Index], sizes: Sequence[_Index], strides: Sequence[_Index] | None=None, drop: Iterable[int]=()) -> Value: ...
def reduce_rank(module: Operation) -> None: ...
_Pattern = TypeVar('_Pattern', bound=Pattern)
def register_canonical(pattern: _Pattern) -> _Pattern: ...
def remove_dead_ops(module: Operation) -> None: ...
@_taking
def restore_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> Value: ...
def size_of(b: Builder, value: Value, dim: int) -> int | Value: ...
@_taking
def take(b: Builder, value: Value, dim: int | Iterable[int], index: _Index | Sequence[_Index]=0) -> Value: ...
@overload
def transpose(b: Builder, value: Value[_Shaped], order: Iterable[int]) -> Value[_Shaped]: ...
@overload
def transpose(b: Builder, value: Value, order: Iterable[int]) -> Value[ShapedType]: ...
def unroll_loops(module: Operation, *, max_ops: int=100000) -> None: ...
@_taking
def window(b: Builder, value: Value, offsets: Sequence[_Index], sizes: Sequence[_Index], strides: Sequence[_Index] | None=None, drop: Iterable[int]=(), *, attributes: Mapping[str, Attribute] | None=None) -> Value: ...
