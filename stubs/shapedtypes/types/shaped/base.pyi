from shapedtypes.types.dims import AnyDim
from shapedtypes.types.generics import E
from shapedtypes.types.interning import Type
from typing import Generic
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
