from collections.abc import Iterable
from shapedtypes.types.arrays import Array
from shapedtypes.types.attributes import AttributeLike
from shapedtypes.types.builders import ShapedBuilder
from shapedtypes.types.dims import Dim
from shapedtypes.types.dims import Dynamic
from shapedtypes.types.generics import B
from shapedtypes.types.generics import E
from shapedtypes.types.generics import F
from shapedtypes.types.interning import Attribute
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped.base import ShapedType
from typing import Generic
from typing import Self
from typing import SupportsIndex
from typing import final
from typing import overload
@final
class RankedTensorType(ShapedType[E], init=False):
    shape: tuple[Dim, ...]
    encoding: Attribute | None
    @final
    class Builder(ShapedBuilder[SupportsIndex | Dynamic, B]):
        @overload
        def __init__(self, source: RankedTensorType[B], /) -> None:
            ...
        @overload
        def __init__(self, shape: Iterable[SupportsIndex | Dynamic], /, element_type: B, encoding: AttributeLike | None=None) -> None:
            ...
        def set_element_type(self, element_type: F) -> RankedTensorType.Builder[F]:
            ...
        def set_encoding(self, encoding: AttributeLike | None) -> Self:
            ...
        setElementType = set_element_type
        setEncoding = set_encoding
        def build(self) -> RankedTensorType[B]:
            ...
    def __new__(cls, shape: Iterable[SupportsIndex | Dynamic], element_type: E, encoding: AttributeLike | None=None) -> RankedTensorType[E]: ...
    @staticmethod
    def from_array(array: Array) -> RankedTensorType: ...
    def builder(self) -> RankedTensorType.Builder[E]: ...
    def __repr__(self) -> str: ...
@final
class UnrankedTensorType(Type, Generic[E], init=False):
    element_type: E
    def __new__(cls, element_type: E) -> UnrankedTensorType[E]: ...
