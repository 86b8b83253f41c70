from collections.abc import Sequence
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import Index
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.shaped import RankedTensorType
class _Sized(KnowsSizes):
    @property
    def sizes(self) -> tuple[int | Value, ...]: ...
    def result_size(self, result: Value, dim: int) -> Index: ...
class EmptyOp(_Sized, name='tensor.empty'):
    result_type: RankedTensorType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
class SplatOp(_Sized, name='tensor.splat'):
    input: Value = operand()
    result_type: RankedTensorType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class FromElementsOp(Operation, name='tensor.from_elements'):
    elements: Sequence[Value] = operands()
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    @classmethod
    def parse_type(cls, p: Parser, draft: Draft) -> None: ...
    def print_type(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class YieldOp(Operation, name='tensor.yield'):
    value: Value = operand()
class GenerateOp(_Sized, name='tensor.generate'):
    result_type: RankedTensorType = given_type()
    body: Region = region()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
class PadOp(KnowsSizes, name='tensor.pad'):
    source: Value = operand()
    low: Sequence[int | Value] = mixed_indices(REQUIRED)
    high: Sequence[int | Value] = mixed_indices(REQUIRED)
    body: Region = region()
    result_type: RankedTensorType = given_type()
    nofold: bool = attribute(REQUIRED, default=False, kw_only=True)
    result: Value[RankedTensorType] = result()
    @property
    def padding_value(self) -> Value | None: ...
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> DimOf | None: ...
    @property
    def is_needless(self) -> bool: ...
    def fold(self) -> Folded | None: ...
class ConcatOp(KnowsSizes, name='tensor.concat'):
    inputs: Sequence[Value] = operands()
    dim: int = attribute(REQUIRED)
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> DimOf | None: ...
    def fold(self) -> Folded | None: ...
