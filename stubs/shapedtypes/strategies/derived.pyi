from collections.abc import Sequence
from dataclasses import dataclass
from hypothesis import strategies as st
from numpy.typing import NDArray
from shapedtypes.strategies.types import Drawn
from shapedtypes.types.dims import AnyDim
from shapedtypes.types.shaped import MemRefType
from shapedtypes.types.shaped import RankedTensorType
from shapedtypes.types.shaped import ShapedType
from shapedtypes.types.shaped import VectorType
from typing import Any
from typing import Generic
from typing import TypeVar
_Shaped = TypeVar('_Shaped', bound=RankedTensorType[Any] | VectorType[Any] | MemRefType[Any])
_Builder = TypeVar('_Builder')
@dataclass(frozen=True)
class RankReduction(Generic[_Shaped]):
    original: _Shaped
    dropped: tuple[int, ...]
    reduced: _Shaped
def rank_reductions(type: Drawn[_Shaped]) -> st.SearchStrategy[RankReduction[_Shaped]]: ...
def reassociations(source: Drawn[ShapedType | Sequence[AnyDim]]) -> st.SearchStrategy[tuple[tuple[int, ...], ...]]: ...
@dataclass(frozen=True)
class BuilderCall:
    method: str
    args: tuple[Any, ...] = ...
    kwargs: tuple[tuple[str, Any], ...] = ...
    def apply(self, builder: _Builder) -> _Builder: ...
    def __repr__(self) -> str: ...
@dataclass(frozen=True)
class BuilderChain(Generic[_Shaped]):
    source: _Shaped
    calls: tuple[BuilderCall, ...]
    def build(self) -> _Shaped: ...
    def __repr__(self) -> str: ...
def builder_chains(type: Drawn[_Shaped], *, max_calls: int=6) -> st.SearchStrategy[BuilderChain[_Shaped]]: ...
def arrays(type: Drawn[ShapedType], *, elements: st.SearchStrategy[Any] | None=None, max_size: int=4, vscale: int=2) -> st.SearchStrategy[NDArray[Any]]: ...
