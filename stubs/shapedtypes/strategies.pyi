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
from shapedtypes.ir import Operation
from shapedtypes.rewrite import Pattern
from typing import Generic
from typing import Literal
from typing import TypeAlias
from typing import TypeVar
from typing import overload
__all__ = [
    'BuilderCall',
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
    'programs_for',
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
class BuilderCall:
    method: str
    args: tuple[object, ...] = ...
    kwargs: tuple[tuple[str, object], ...] = ...
    def apply(self, builder: _Builder) -> _Builder: ...
    def __repr__(self) -> str: ...
@dataclass(frozen=True)
class BuilderChain(Generic[_Shaped]):
    source: _Shaped
    calls: tuple[BuilderCall, ...]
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
def contraction_programs(*, element_type: _Drawn[Type] | None=None, kind: _Drawn[str] | None=None, masked: _Drawn[bool] | None=None, scalable: _Drawn[bool]=True) -> st.SearchStrategy[ModuleOp]: ...
_OpKinds: TypeAlias = type[Operation] | tuple[type[Operation], ...]
_Spatial: TypeAlias = Sequence[int | None]
def convolution_programs(*, op: _Drawn[_OpKinds] | None=None, window: _Drawn[_Spatial] | None=None, output: _Drawn[_Spatial] | None=None, strides: _Drawn[_Spatial] | None=None, dilations: _Drawn[_Spatial] | None=None, element_type: _Drawn[Type] | None=None, on_buffers: _Drawn[bool] | None=None, dynamic: _Drawn[bool]=True) -> st.SearchStrategy[ModuleOp]: ...
def element_types(*, integers: bool=True, floats: bool=True, indices: bool=True, complex_numbers: bool=True) -> st.SearchStrategy[Type]: ...
def generic_programs(*, op: _Drawn[_OpKinds] | None=None, shape: _Drawn[Sequence[int]] | None=None, element_type: _Drawn[Type] | None=None, on_buffers: _Drawn[bool] | None=None, dynamic: _Drawn[bool]=True, max_ops: _Drawn[int]=3) -> st.SearchStrategy[ModuleOp]: ...
def memref_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=0, max_size: int | None=None, element_type: _Drawn[_F] | None=None, dynamic: bool=True, layouts: bool=True, affine_layouts: bool=True, memory_spaces: bool=True) -> st.SearchStrategy[MemRefType[_F]]: ...
def mixed_programs(*, shape: _Drawn[Sequence[int]] | None=None, element_type: _Drawn[Type] | None=None) -> st.SearchStrategy[ModuleOp]: ...
def programs_for(pattern: Pattern) -> st.SearchStrategy[ModuleOp]: ...
def rank_reductions(type: _Drawn[_Shaped], *, min_dropped: int=0) -> st.SearchStrategy[RankReduction[_Shaped]]: ...
def ranked_tensor_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=0, max_size: int | None=None, element_type: _Drawn[_F] | None=None, dynamic: bool=True, encodings: bool=True, quantized: bool=False, bounds: bool=False, sparse: bool=False) -> st.SearchStrategy[RankedTensorType[_F]]: ...
def reassociations(source: _Drawn[ShapedType | Sequence[_AnyDim]]) -> st.SearchStrategy[tuple[tuple[int, ...], ...]]: ...
def reshape_programs(*, shape: _Drawn[Sequence[int]] | None=None, element_type: _Drawn[Type] | None=None, on_buffers: _Drawn[bool] | None=None, max_ops: _Drawn[int]=6, element_types: st.SearchStrategy[Type] | None=None) -> st.SearchStrategy[ModuleOp]: ...
_AnyKind: TypeAlias = RankedTensorType[_F] | VectorType[_F] | MemRefType[_F]
def shaped_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=0, max_size: int | None=None, element_type: _Drawn[_F] | None=None, dynamic: bool=True, scalable: bool=True, encodings: bool=True, layouts: bool=True, affine_layouts: bool=True, memory_spaces: bool=True, quantized: bool=False, bounds: bool=False, sparse: bool=False) -> st.SearchStrategy[_AnyKind[_F]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: Literal[False], scalable: Literal[False]=...) -> st.SearchStrategy[tuple[int, ...]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: bool=..., scalable: Literal[False]=...) -> st.SearchStrategy[tuple[Dim, ...]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: Literal[False], scalable: Literal[True]) -> st.SearchStrategy[tuple[VectorDim, ...]]: ...
@overload
def shapes(*, min_rank: int=..., max_rank: int | None=..., min_size: int=..., max_size: int | None=..., dynamic: bool=..., scalable: bool) -> st.SearchStrategy[tuple[_AnyDim, ...]]: ...
def slice_programs(*, shape: _Drawn[Sequence[int]] | None=None, element_type: _Drawn[Type] | None=None, on_buffers: _Drawn[bool] | None=None, max_ops: _Drawn[int]=6, element_types: st.SearchStrategy[Type] | None=None) -> st.SearchStrategy[ModuleOp]: ...
def transfer_programs(*, op: _Drawn[_OpKinds] | None=None, shape: _Drawn[Sequence[VectorDim]] | None=None, element_type: _Drawn[Type] | None=None, masked: _Drawn[bool] | None=None, on_buffers: _Drawn[bool] | None=None, permuted: _Drawn[bool]=True, overhanging: _Drawn[bool]=True, dynamic: _Drawn[bool]=True, scalable: _Drawn[bool]=True) -> st.SearchStrategy[ModuleOp]: ...
def vector_types(*, min_rank: int=0, max_rank: int | None=None, min_size: int=1, max_size: int | None=None, element_type: _Drawn[_F] | None=None, scalable: bool=True) -> st.SearchStrategy[VectorType[_F]]: ...
