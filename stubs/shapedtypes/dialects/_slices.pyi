from collections.abc import Sequence
from typing import NamedTuple

from shapedtypes.dialects._sizes import Index, KnowsSizes
from shapedtypes.ir import Operation, Value, mixed_indices, operand
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.dims import Dim

class Window(NamedTuple):
    offsets: Sequence[Index]
    sizes: Sequence[Index]
    strides: Sequence[Index]
    def resolved(self) -> Window: ...
    def overrun(self, shape: Sequence[Dim]) -> str | None: ...
    def covers(self, whole: Value) -> bool: ...

class Strided(Operation):
    offsets: Sequence[int | Value] = mixed_indices(REQUIRED)
    sizes: Sequence[int | Value] = mixed_indices(REQUIRED)
    strides: Sequence[int | Value] = mixed_indices(REQUIRED)
    @property
    def window(self) -> Window: ...

class Slice(Strided):
    @property
    def whole(self) -> Value: ...
    @property
    def part(self) -> Value: ...
    @property
    def dropped_dims(self) -> tuple[int, ...]: ...
    @property
    def kept_dims(self) -> tuple[int, ...]: ...
    def is_at(self, other: Slice) -> bool: ...
    def verify(self) -> None: ...

class _Source(Operation):
    source: Value = operand()

class Extraction(Slice, KnowsSizes, _Source):
    @property
    def whole(self) -> Value: ...
    @property
    def part(self) -> Value: ...
    def result_size(self, result: Value, dim: int) -> Index: ...
