from collections.abc import Sequence
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import Index
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.ir import Effect
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import optional_result
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Attribute
from shapedtypes.types.interning import Type
__all__ = ['AllocTensorOp', 'MaterializeInDestinationOp', 'ToBufferOp', 'ToTensorOp']
class _Crossing(KnowsSizes):
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> DimOf | None: ...
class ToTensorOp(_Crossing, name='bufferization.to_tensor'):
    buffer: Value = operand()
    result_type: Type = given_type()
    restrict: bool = attribute(REQUIRED, default=False, kw_only=True)
    writable: bool = attribute(REQUIRED, default=False, kw_only=True)
    result: Value = result()
    def fold(self) -> Folded | None: ...
class ToBufferOp(_Crossing, name='bufferization.to_buffer'):
    tensor: Value = operand()
    result_type: Type = given_type()
    read_only: bool = attribute(REQUIRED, default=False, kw_only=True)
    result: Value = result()
    def effect(self) -> Effect: ...
class AllocTensorOp(KnowsSizes, name='bufferization.alloc_tensor'):
    result_type: Type = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    copy: Value | None = optional_operand(default=None, kw_only=True)
    size_hint: Value | None = optional_operand(default=None, kw_only=True)
    memory_space: Attribute | None = attribute(REQUIRED, default=None, kw_only=True)
    result: Value = result()
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> Index | DimOf: ...
class MaterializeInDestinationOp(Operation, name='bufferization.materialize_in_destination'):
    source: Value = operand()
    dest: Value = operand()
    restrict: bool = attribute(REQUIRED, default=False, kw_only=True)
    writable: bool = attribute(REQUIRED, default=False, kw_only=True)
    result: Value | None = optional_result()
    def infer_types(self) -> Sequence[Type]: ...
    def effect(self) -> Effect: ...
    def verify(self) -> None: ...
