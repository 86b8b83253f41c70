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
from shapedtypes.types.layouts import Layout
from shapedtypes.types.shaped.base import ShapedType
from typing import Generic
from typing import Self
from typing import SupportsIndex
from typing import final
from typing import overload
@final
class MemRefType(ShapedType[E], init=False):
    shape: tuple[Dim, ...]
    layout: Layout | None
    memory_space: Attribute | None
    @final
    class Builder(ShapedBuilder[SupportsIndex | Dynamic, B]):
        @overload
        def __init__(self, source: MemRefType[B], /) -> None:
            ...
        @overload
        def __init__(self, shape: Iterable[SupportsIndex | Dynamic], /, element_type: B, layout: Layout | None=None, memory_space: AttributeLike | None=None) -> None:
            ...
        def set_element_type(self, element_type: F) -> MemRefType.Builder[F]:
            ...
        def set_layout(self, layout: Layout | None) -> Self:
            ...
        def set_memory_space(self, memory_space: AttributeLike | None) -> Self:
            ...
        setElementType = set_element_type
        setLayout = set_layout
        setMemorySpace = set_memory_space
        def build(self) -> MemRefType[B]:
            ...
    def __new__(cls, shape: Iterable[SupportsIndex | Dynamic], element_type: E, layout: Layout | None=None, memory_space: AttributeLike | None=None) -> MemRefType[E]: ...
    @staticmethod
    def from_array(array: Array) -> MemRefType: ...
    def builder(self) -> MemRefType.Builder[E]: ...
    @property
    def is_strided(self) -> bool: ...
    @property
    def strides(self) -> tuple[Dim, ...]: ...
    @property
    def offset(self) -> Dim: ...
    @property
    def contiguous_trailing_dims(self) -> int: ...
    def __repr__(self) -> str: ...
@final
class UnrankedMemRefType(Type, Generic[E], init=False):
    element_type: E
    memory_space: Attribute | None
    def __new__(cls, element_type: E, memory_space: AttributeLike | None=None) -> UnrankedMemRefType[E]: ...
