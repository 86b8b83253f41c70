from collections.abc import Callable
from collections.abc import Iterable
from collections.abc import Iterator
from collections.abc import Sequence
from shapedtypes import Dim
from shapedtypes import Reassociation
from shapedtypes import Type
from shapedtypes.dialects import _Conversion
from shapedtypes.dialects import _Index
from shapedtypes.dialects import _Measure
from shapedtypes.dialects import _Size
from shapedtypes.dialects import _Source
from shapedtypes.dialects import _Strided
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from typing import NamedTuple
from typing import TypeAlias
__all__ = [
    'AtLeast',
    'CarriesValues',
    'Cast',
    'Collapse',
    'Computed',
    'DimOf',
    'Expand',
    'Extraction',
    'HasShape',
    'KnowsSizes',
    'Reaches',
    'Reshape',
    'SizeRule',
    'Slice',
    'Window',
    'dims_of',
]
class DimOf(NamedTuple):
    value: Value
    dim: int
class Computed(NamedTuple):
    function: Callable[..., int]
    inputs: Sequence[int | Value | DimOf]
    neutral: int | None = ...
class HasShape(NamedTuple):
    value: Value
    shape: Sequence[_Size | None] | Value
    def fault(self, measure: _Measure) -> str | None: ...
class Reaches(NamedTuple):
    along: DimOf
    span: Callable[..., tuple[int, int]]
    inputs: Sequence[int | Value | DimOf]
    def fault(self, measure: _Measure) -> str | None: ...
SizeRule: TypeAlias = HasShape | Reaches | AtLeast
class AtLeast(NamedTuple):
    size: int | Value | DimOf
    least: int
    what: str
    def fault(self, measure: _Measure) -> str | None: ...
class CarriesValues(Operation):
    def unchanging_value(self, argument: Value) -> Value | None: ...
class KnowsSizes(Operation):
    def size_rules(self) -> Iterable[SizeRule]: ...
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> _Size | None: ...
class Cast(_Conversion):
    def can_skip(self, first: Type, middle: Type, last: Type) -> bool: ...
class Reshape(KnowsSizes):
    source: Value = operand()
    reassociation: Reassociation = attribute(_REQUIRED)
    @property
    def fine_shape(self) -> tuple[Dim, ...]: ...
    @property
    def is_sound(self) -> bool: ...
    def instead_from(self, source: Value, groups: Reassociation, sizes: Sequence[_Index] | None) -> Reshape | None: ...
    def verify(self) -> None: ...
    def shortcut(self) -> Value | Reshape | None: ...
    def fold(self) -> Folded | None: ...
class Collapse(Reshape):
    @property
    def fine_shape(self) -> tuple[Dim, ...]: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def merged_sizes(self, sizes: Sequence[_Index]) -> list[_Index] | None: ...
class Expand(Reshape):
    output_shape: Sequence[int | Value] = mixed_indices(_REQUIRED)
    @property
    def fine_shape(self) -> tuple[Dim, ...]: ...
    @property
    def sizes(self) -> tuple[int | Value, ...]: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def verify(self) -> None: ...
class Window(NamedTuple):
    offsets: Sequence[_Index]
    sizes: Sequence[_Index]
    strides: Sequence[_Index]
    def resolved(self) -> Window: ...
    def overrun(self, shape: Sequence[Dim]) -> str | None: ...
    def covers(self, whole: Value) -> bool: ...
class Slice(_Strided):
    @property
    def whole(self) -> Value: ...
    @property
    def part(self) -> Value: ...
    @property
    def dropped_dims(self) -> tuple[int, ...]: ...
    @property
    def kept_dims(self) -> tuple[int, ...]: ...
    def is_at(self, other: Slice) -> bool: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def verify(self) -> None: ...
class Extraction(Slice, _Source):
    @property
    def whole(self) -> Value: ...
    @property
    def part(self) -> Value: ...
def dims_of(value: Value) -> list[DimOf]: ...
