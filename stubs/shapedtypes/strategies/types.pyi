from typing import Literal, TypeAlias, TypeVar, overload

from hypothesis import strategies as st

from shapedtypes.types.dims import AnyDim, Dim, VectorDim
from shapedtypes.types.generics import F
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import MemRefType, RankedTensorType, VectorType

_T = TypeVar("_T")
Drawn: TypeAlias = _T | st.SearchStrategy[_T]

def element_types(
    *, integers: bool = True, floats: bool = True, indices: bool = True, complex_numbers: bool = True
) -> st.SearchStrategy[Type]: ...
@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: Literal[False],
    scalable: Literal[False] = ...,
) -> st.SearchStrategy[tuple[int, ...]]: ...
@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: bool = ...,
    scalable: Literal[False] = ...,
) -> st.SearchStrategy[tuple[Dim, ...]]: ...
@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: Literal[False],
    scalable: Literal[True],
) -> st.SearchStrategy[tuple[VectorDim, ...]]: ...
@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: bool = ...,
    scalable: bool,
) -> st.SearchStrategy[tuple[AnyDim, ...]]: ...
def ranked_tensor_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    dynamic: bool = True,
    encodings: bool = True,
) -> st.SearchStrategy[RankedTensorType[F]]: ...
def vector_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 1,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    scalable: bool = True,
) -> st.SearchStrategy[VectorType[F]]: ...
def memref_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    dynamic: bool = True,
    layouts: bool = True,
    affine_layouts: bool = True,
    memory_spaces: bool = True,
) -> st.SearchStrategy[MemRefType[F]]: ...
def shaped_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    dynamic: bool = True,
    scalable: bool = True,
    encodings: bool = True,
    layouts: bool = True,
    affine_layouts: bool = True,
    memory_spaces: bool = True,
) -> st.SearchStrategy[RankedTensorType[F] | VectorType[F] | MemRefType[F]]: ...
