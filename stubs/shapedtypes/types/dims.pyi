from enum import Enum
from shapedtypes.types.interning import Interned
from typing import Any
from typing import Final
from typing import SupportsIndex
from typing import TypeAlias
from typing import final
class Dynamic(Enum):
    DYNAMIC = '?'
    def __repr__(self) -> str: ...
    def __str__(self) -> str: ...
    def __reduce_ex__(self, protocol: object) -> Any: ...
DYNAMIC: Final = Dynamic.DYNAMIC
@final
class Scalable(Interned, init=False):
    base: int
    def __new__(cls, base: SupportsIndex) -> Scalable: ...
Dim: TypeAlias = int | Dynamic
VectorDim: TypeAlias = int | Scalable
AnyDim: TypeAlias = int | Dynamic | Scalable
