from collections.abc import Iterable
from shapedtypes.types.dims import Dim
from shapedtypes.types.dims import Dynamic
from shapedtypes.types.extensions import OpaqueAttr
from shapedtypes.types.interning import Attribute
from shapedtypes.types.maps import AffineMap
from typing import SupportsIndex
from typing import TypeAlias
from typing import final
@final
class StridedLayout(Attribute, init=False):
    strides: tuple[Dim, ...]
    offset: Dim
    def __new__(cls, strides: Iterable[SupportsIndex | Dynamic], offset: SupportsIndex | Dynamic=0) -> StridedLayout: ...
    def __repr__(self) -> str: ...
Layout: TypeAlias = StridedLayout | AffineMap | OpaqueAttr
