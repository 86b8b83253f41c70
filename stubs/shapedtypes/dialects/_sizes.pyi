from typing import NamedTuple, TypeAlias

from shapedtypes.ir import Folded, Operation, Value, operand, result
from shapedtypes.types.scalars import IndexType
from shapedtypes.types.shaped import MemRefType, RankedTensorType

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
