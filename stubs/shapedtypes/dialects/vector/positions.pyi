from collections.abc import Sequence
from shapedtypes.dialects._operands import InspectsOperands
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import VectorType
class _Take(Operation):
    source: Value = operand()
class _Put(Operation):
    value: Value = operand()
    dest: Value = operand()
class ExtractOp(_Take, InspectsOperands, name='vector.extract'):
    position: Sequence[int | Value] = mixed_indices(REQUIRED)
    result: Value = result()
    def infer_types(self) -> Sequence[Type]: ...
    @property
    def is_regular(self) -> bool: ...
    def legalized(self, b: Builder) -> Operation | None: ...
    def fold(self) -> Folded | None: ...
class InsertOp(_Put, InspectsOperands, name='vector.insert'):
    position: Sequence[int | Value] = mixed_indices(REQUIRED)
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    @property
    def is_regular(self) -> bool: ...
    def legalized(self, b: Builder) -> Operation | None: ...
    def fold(self) -> Folded | None: ...
class ExtractStridedSliceOp(_Take, name='vector.extract_strided_slice'):
    source: Value = operand()
    offsets: Sequence[int] = attribute(REQUIRED)
    sizes: Sequence[int] = attribute(REQUIRED)
    strides: Sequence[int] = attribute(REQUIRED)
    result: Value[VectorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class InsertStridedSliceOp(_Put, name='vector.insert_strided_slice'):
    value: Value = operand()
    dest: Value = operand()
    offsets: Sequence[int] = attribute(REQUIRED)
    strides: Sequence[int] = attribute(REQUIRED)
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
