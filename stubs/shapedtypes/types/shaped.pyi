from collections.abc import Iterable
from typing import Any, Generic, SupportsIndex, final

from numpy.typing import NDArray

from shapedtypes.types.attributes import AttributeLike
from shapedtypes.types.builders import MemRefTypeBuilder, RankedTensorTypeBuilder, VectorTypeBuilder
from shapedtypes.types.dims import AnyDim, Dim, Dynamic, Scalable, VectorDim
from shapedtypes.types.generics import B, E
from shapedtypes.types.interning import Attribute, Type
from shapedtypes.types.layouts import Layout

class ShapedType(Type, Generic[E], init=False):
    shape: tuple[AnyDim, ...]
    element_type: E
    @property
    def rank(self) -> int: ...
    @property
    def has_static_shape(self) -> bool: ...
    @property
    def static_shape(self) -> tuple[int, ...]: ...
    @property
    def element_count(self) -> int: ...
    @property
    def unit_dims(self) -> tuple[int, ...]: ...

@final
class RankedTensorType(ShapedType[E], init=False):
    shape: tuple[Dim, ...]
    encoding: Attribute | None
    @final
    class Builder(RankedTensorTypeBuilder[B]): ...

    def __new__(
        cls, shape: Iterable[SupportsIndex | Dynamic], element_type: E, encoding: AttributeLike | None = None
    ) -> RankedTensorType[E]: ...
    @staticmethod
    def from_array(array: NDArray[Any]) -> RankedTensorType: ...
    def builder(self) -> RankedTensorType.Builder[E]: ...
    def __repr__(self) -> str: ...

@final
class VectorType(ShapedType[E], init=False):
    shape: tuple[VectorDim, ...]
    @final
    class Builder(VectorTypeBuilder[B]): ...

    def __new__(cls, shape: Iterable[SupportsIndex | Scalable], element_type: E) -> VectorType[E]: ...
    @property
    def is_scalable(self) -> bool: ...
    def builder(self) -> VectorType.Builder[E]: ...
    def __repr__(self) -> str: ...

@final
class MemRefType(ShapedType[E], init=False):
    shape: tuple[Dim, ...]
    layout: Layout | None
    memory_space: Attribute | None
    @final
    class Builder(MemRefTypeBuilder[B]): ...

    def __new__(
        cls,
        shape: Iterable[SupportsIndex | Dynamic],
        element_type: E,
        layout: Layout | None = None,
        memory_space: AttributeLike | None = None,
    ) -> MemRefType[E]: ...
    @staticmethod
    def from_array(array: NDArray[Any]) -> MemRefType: ...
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
class UnrankedTensorType(Type, Generic[E], init=False):
    element_type: E
    def __new__(cls, element_type: E) -> UnrankedTensorType[E]: ...

@final
class UnrankedMemRefType(Type, Generic[E], init=False):
    element_type: E
    memory_space: Attribute | None
    def __new__(cls, element_type: E, memory_space: AttributeLike | None = None) -> UnrankedMemRefType[E]: ...

def element_type_of(type: Type) -> Type: ...
def with_element_type(type: Type, element_type: Type) -> Type: ...
