from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from shapedtypes.types.dims import AnyDim, Dim
from shapedtypes.types.generics import F
from shapedtypes.types.shaped import MemRefType, RankedTensorType, VectorType
from shapedtypes.types.shapes import Reassociation

_Shaped = TypeVar("_Shaped", bound=RankedTensorType[Any] | VectorType[Any] | MemRefType[Any])

def encoding_follows_rank(type: RankedTensorType) -> bool: ...
def slice_type(
    source: RankedTensorType[F], sizes: Sequence[Dim], *, drop: Iterable[int] = ()
) -> RankedTensorType[F]: ...
def subview_type(
    source: MemRefType[F],
    offsets: Sequence[Dim],
    sizes: Sequence[Dim],
    strides: Sequence[Dim] | None = None,
    *,
    drop: Iterable[int] = (),
) -> MemRefType[F]: ...
def memref_rank_reduction_mask(original: MemRefType, reduced: MemRefType) -> frozenset[int] | None: ...
def collapse_type(source: _Shaped, groups: Reassociation) -> _Shaped: ...
def expand_type(source: _Shaped, groups: Reassociation, shape: Sequence[AnyDim]) -> _Shaped: ...
def transpose_type(source: _Shaped, order: Iterable[int]) -> _Shaped: ...
