from collections.abc import Iterable
from shapedtypes.types.builders import ShapedBuilder
from shapedtypes.types.dims import Scalable
from shapedtypes.types.dims import VectorDim
from shapedtypes.types.generics import B
from shapedtypes.types.generics import E
from shapedtypes.types.generics import F
from shapedtypes.types.shaped.base import ShapedType
from typing import SupportsIndex
from typing import final
from typing import overload
@final
class VectorType(ShapedType[E], init=False):
    shape: tuple[VectorDim, ...]
    @final
    class Builder(ShapedBuilder[SupportsIndex | Scalable, B]):
        @overload
        def __init__(self, source: VectorType[B], /) -> None:
            ...
        @overload
        def __init__(self, shape: Iterable[SupportsIndex | Scalable], /, element_type: B) -> None:
            ...
        def set_element_type(self, element_type: F) -> VectorType.Builder[F]:
            ...
        setElementType = set_element_type
        def build(self) -> VectorType[B]:
            ...
        def build_or_scalar(self) -> VectorType[B] | B:
            ...
    def __new__(cls, shape: Iterable[SupportsIndex | Scalable], element_type: E) -> VectorType[E]: ...
    @property
    def is_scalable(self) -> bool: ...
    def builder(self) -> VectorType.Builder[E]: ...
    def __repr__(self) -> str: ...
