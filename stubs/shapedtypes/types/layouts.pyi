from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias, final

from shapedtypes.types.dims import Dim, Dynamic
from shapedtypes.types.extensions import OpaqueAttr
from shapedtypes.types.interning import Attribute
from shapedtypes.types.maps import AffineMap

@final
class StridedLayout(Attribute, init=False):
    strides: tuple[Dim, ...]
    offset: Dim
    def __new__(
        cls, strides: Iterable[SupportsIndex | Dynamic], offset: SupportsIndex | Dynamic = 0
    ) -> StridedLayout: ...
    def __repr__(self) -> str: ...

Layout: TypeAlias = StridedLayout | AffineMap | OpaqueAttr
