from collections.abc import Iterator
from collections.abc import Sequence
from shapedtypes import Attribute
from shapedtypes import Type
from shapedtypes.dialects.interfaces import KnowsSizes
from shapedtypes.dialects.interfaces import SizeRule
from shapedtypes.ir import Effect
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import optional_result
from shapedtypes.ir import result
from shapedtypes.ir import results
__all__ = [
    'AllocTensorOp',
    'CloneOp',
    'DeallocOp',
    'DeallocTensorOp',
    'MaterializeInDestinationOp',
    'ToBufferOp',
    'ToTensorOp',
]
class AllocTensorOp(KnowsSizes, name='bufferization.alloc_tensor'):
    result_type: Type = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    copy: Value | None = optional_operand(default=None, kw_only=True)
    size_hint: Value | None = optional_operand(default=None, kw_only=True)
    memory_space: Attribute | None = attribute(_REQUIRED, default=None, kw_only=True)
    result: Value = result()
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
class CloneOp(Operation, name='bufferization.clone'):
    source: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
class DeallocOp(Operation, name='bufferization.dealloc'):
    memrefs: Sequence[Value] = operands()
    conditions: Sequence[Value] = operands()
    retained: Sequence[Value] = operands(default=())
    ownerships: Sequence[Value] = results()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class DeallocTensorOp(Operation, name='bufferization.dealloc_tensor'):
    tensor: Value = operand()
class MaterializeInDestinationOp(KnowsSizes, name='bufferization.materialize_in_destination'):
    source: Value = operand()
    dest: Value = operand()
    restrict: bool = attribute(_REQUIRED, default=False, kw_only=True)
    writable: bool = attribute(_REQUIRED, default=False, kw_only=True)
    result: Value | None = optional_result()
    def infer_types(self) -> Sequence[Type]: ...
    def effect(self) -> Effect: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def verify(self) -> None: ...
class _Crossing(KnowsSizes):
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
class ToBufferOp(_Crossing, name='bufferization.to_buffer'):
    tensor: Value = operand()
    result_type: Type = given_type()
    read_only: bool = attribute(_REQUIRED, default=False, kw_only=True)
    result: Value = result()
    def effect(self) -> Effect: ...
class ToTensorOp(_Crossing, name='bufferization.to_tensor'):
    buffer: Value = operand()
    result_type: Type = given_type()
    restrict: bool = attribute(_REQUIRED, default=False, kw_only=True)
    writable: bool = attribute(_REQUIRED, default=False, kw_only=True)
    result: Value = result()
    def fold(self) -> Folded | None: ...
