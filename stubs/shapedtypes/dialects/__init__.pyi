from collections.abc import Iterable
from collections.abc import Iterator
from collections.abc import Sequence
from shapedtypes import Dim
from shapedtypes import IndexType
from shapedtypes import MemRefType
from shapedtypes import RankedTensorType
from shapedtypes import Type
from shapedtypes.dialects.interfaces import Computed
from shapedtypes.dialects.interfaces import DimOf
from shapedtypes.dialects.interfaces import KnowsSizes
from shapedtypes.dialects.interfaces import SizeRule
from shapedtypes.dialects.interfaces import Window
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import result
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from typing import TypeAlias
_Ranked: TypeAlias = RankedTensorType | MemRefType
_Index: TypeAlias = int | Value
_Size: TypeAlias = int | Value | DimOf | Computed
class _Measure:
    operands: Sequence[Value]
    results: Sequence[Value]
    def __init__(self, operands: Sequence[Value], results: Sequence[Value]=()) -> None: ...
    def shape(self, value: Value) -> Sequence[Dim] | None: ...
    def number(self, value: Value) -> Dim: ...
    def size(self, size: _Size | None) -> Dim: ...
    def sizes(self, sizes: Sequence[_Size | None]) -> list[int] | None: ...
    def name(self, value: Value) -> str: ...
    def first_fault(self, rules: Iterable[SizeRule]) -> str | None: ...
class _Conversion(KnowsSizes):
    source: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def can_skip(self, first: Type, middle: Type, last: Type) -> bool: ...
    def fold(self) -> Folded | None: ...
class _Strided(KnowsSizes):
    offsets: Sequence[int | Value] = mixed_indices(_REQUIRED)
    sizes: Sequence[int | Value] = mixed_indices(_REQUIRED)
    strides: Sequence[int | Value] = mixed_indices(_REQUIRED)
    @property
    def window(self) -> Window: ...
class _Source(Operation):
    source: Value = operand()
class _InspectsOperands(Operation):
    def legalized(self, b: Builder) -> Operation | None: ...
class _Prefetch(Operation):
    is_write: bool = attribute(_REQUIRED)
    locality_hint: int = attribute(_REQUIRED)
    is_data_cache: bool = attribute(_REQUIRED)
    @classmethod
    def parse_hints(cls, p: Parser, draft: Draft) -> None: ...
    def print_hints(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class _ReturnLike(Operation):
    values: Sequence[Value] = operands(default=())
class _TakesSizes(KnowsSizes):
    @property
    def dynamic_sizes(self) -> Sequence[Value]: ...
    @property
    def sizes(self) -> tuple[int | Value, ...]: ...
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
class _ReturnsOne(Operation):
    value: Value = operand()
class _DimQuery(Operation):
    source: Value = operand()
    index: Value = operand()
    result: Value[IndexType] = result()
    @property
    def dim(self) -> int | None: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _RankQuery(Operation):
    source: Value = operand()
    result: Value[IndexType] = result()
    def fold(self) -> Folded | None: ...
_Box: TypeAlias = Sequence[range | None]
class _Insert(Operation):
    @property
    def dest(self) -> Value: ...
    @property
    def written(self) -> _Box | None: ...
    def operands_changed(self) -> None: ...
