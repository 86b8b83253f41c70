from collections.abc import Sequence
from dataclasses import dataclass
from hypothesis import strategies as st
from shapedtypes import Dim
from shapedtypes import MemRefType
from shapedtypes import RankedTensorType
from shapedtypes import ShapedType
from shapedtypes import Type
from shapedtypes import VectorDim
from shapedtypes import VectorType
from shapedtypes import _AnyDim
from shapedtypes import _Array
from shapedtypes import _F
from shapedtypes import _Shaped
from shapedtypes.dialects.builtin import ModuleOp
from typing import Any
from typing import Generic
from typing import Literal
from typing import TypeAlias
from typing import TypeVar
from typing import overload
__all__ = [
    'BuilderChain',
    'RankReduction',
    'arrays',
    'builder_chains',
    'contraction_programs',
    'convolution_programs',
    'element_types',
    'generic_programs',
    'memref_types',
    'mixed_programs',
    'rank_reductions',
    'ranked_tensor_types',
    'reassociations',
    'reshape_programs',
    'shaped_types',
    'shapes',
    'slice_programs',
    'transfer_programs',
    'vector_types',
]
_Builder = TypeVar('_Builder')
@dataclass(frozen=True)
class _BuilderCall:
    method: str
    args: tuple[Any, ...] = ...
    kwargs: tuple[tuple[str, Any], ...] = ...
    def apply(self, builder: _Builder) -> _Builder: ...
    def __repr__(self) -> str: ...
@dataclass(frozen=True)
class BuilderChain(Generic[_Shaped]):
    source: _Shaped
    calls: tuple[_BuilderCall, ...]
    def build(self) -> _Shaped: ...
    def __repr__(self) -> str: ...
@dataclass(frozen=True)
class RankReduction(Generic[_Shaped]):
    original: _Shaped
    dropped: tuple[int, ...]
    reduced: _Shaped
_T = TypeVar('_T')
_Drawn: TypeAlias = _T | st.SearchStrategy[_T]
def arrays(type: _Drawn[ShapedType], *, elements: st.SearchStrategy[object] | None=None, max_size: int=4, vscale: int=2) -> st.SearchStrategy[_Array]: ...
def builder_chains(type: _Drawn[_Shaped], *, max_calls: int=6) -> st.SearchStrategy[BuilderChain[_Shaped]]: ...
@st.composite
def contraction_programs(draw: st.DrawFn, *, scalable: bool=True) -> ModuleOp: ...
@st.composite
def convolution_programs(draw: st.DrawFn) -> ModuleOp: ...
def element_types(*, integers: bool=True, floats: bool=True, indices: bool=True, complex_numbers: bool=True) -> st.SearchStrategy[Type]: ...
@st.composite
def generic_programs(draw: st.DrawFn, *, max_ops: int=3) -> ModuleOp: ...
def memref_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=0, max_size: int | None=None, element_type: _Drawn[_F] | None=None, dynamic: bool=True, layouts: bool=True, affine_layouts: bool=True, memory_spaces: bool=True) -> st.SearchStrategy[MemRefType[_F]]: ...
@st.composite
def mixed_programs(draw: st.DrawFn) -> ModuleOp: ...
def rank_reductions(type: _Drawn[_Shaped]) -> st.SearchStrategy[RankReduction[_Shaped]]: ...
def ranked_tensor_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=0, max_size: int | None=None, element_type: _Drawn[_F] | None=None, dynamic: bool=True, encodings: bool=True) -> st.SearchStrategy[RankedTensorType[_F]]: ...
def reassociations(source: _Drawn[ShapedType | Sequence[_AnyDim]]) -> st.SearchStrategy[tuple[tuple[int, ...], ...]]: ...
def reshape_programs(*, element_types: st.SearchStrategy[Type]=...) -> st.SearchStrategy[ModuleOp]: ...
_AnyKind: TypeAlias = RankedTensorType[_F] | VectorType[_F] | MemRefType[_F]
def shaped_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=0, max_size: int | None=None, element_type: _Drawn[_F] | None=None, dynamic: bool=True, scalable: bool=True, encodings: bool=True, layouts: bool=True, affine_layouts: bool=True, memory_spaces: bool=True) -> st.SearchStrategy[_AnyKind[_F]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: Literal[False], scalable: Literal[False]=...) -> st.SearchStrategy[tuple[int, ...]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: bool=..., scalable: Literal[False]=...) -> st.SearchStrategy[tuple[Dim, ...]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: Literal[False], scalable: Literal[True]) -> st.SearchStrategy[tuple[VectorDim, ...]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: bool=..., scalable: bool) -> st.SearchStrategy[tuple[_AnyDim, ...]]: ...
def slice_programs(*, element_types: st.SearchStrategy[Type]=...) -> st.SearchStrategy[ModuleOp]: ...
@st.composite
def transfer_programs(draw: st.DrawFn, *, scalable: bool=True) -> ModuleOp: ...
def vector_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=1, max_size: int | None=None, element_type: _Drawn[_F] | None=None, scalable: bool=True) -> st.SearchStrategy[VectorType[_F]]: ...
