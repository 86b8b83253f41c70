from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.types.scalars import IndexType
from shapedtypes.types.scalars import index
from shapedtypes.types.shaped import MemRefType
from shapedtypes.types.shaped import RankedTensorType
from typing import NamedTuple
from typing import TypeAlias
Index: TypeAlias = int | Value
Ranked: TypeAlias = RankedTensorType | MemRefType
class DimOf(NamedTuple):
    value: Value
    dim: int
class KnowsSizes(Operation):
    def result_size(self, result: Value, dim: int) -> Index | DimOf | None: ...
class DimQuery(Operation):
    source: Value = operand()
    index: Value = operand()
    result: Value[IndexType] = result()
    @property
    def dim(self) -> int | None: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class RankQuery(Operation):
    source: Value = operand()
    result: Value[IndexType] = result()
    def fold(self) -> Folded | None: ...
