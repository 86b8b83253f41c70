from collections.abc import Sequence
from shapedtypes.dialects.vector.common import MaskableOp
from shapedtypes.ir import Effect
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_result
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import MemRefType
from shapedtypes.types.shaped import RankedTensorType
from shapedtypes.types.shaped import VectorType
class _Access(Operation):
    alignment: int | None = attribute(REQUIRED, default=None, kw_only=True)
class _Plain(_Access):
    nontemporal: bool = attribute(REQUIRED, default=False, kw_only=True)
    def fold(self) -> Folded | None: ...
class LoadOp(_Plain, name='vector.load'):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
class StoreOp(_Plain, name='vector.store'):
    value: Value = operand()
    base: Value = operand()
    indices: Sequence[Value] = operands()
    def verify(self) -> None: ...
class _Masked(_Access):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    mask: Value = operand()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _MaskedLoad(_Masked):
    pass_thru: Value = operand()
    result: Value[VectorType] = result()
class _MaskedStore(_Masked):
    value: Value = operand()
class MaskedLoadOp(_MaskedLoad, name='vector.maskedload'): ...
class MaskedStoreOp(_MaskedStore, name='vector.maskedstore'): ...
class ExpandLoadOp(_MaskedLoad, name='vector.expandload'):
    mask: Value = operand()
class CompressStoreOp(_MaskedStore, name='vector.compressstore'):
    mask: Value = operand()
class _Indexed(_Access):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    offsets: Value = operand()
    mask: Value = operand()
    def verify(self) -> None: ...
class GatherOp(_Indexed, MaskableOp, name='vector.gather'):
    pass_thru: Value = operand()
    result: Value[VectorType] = result()
    @property
    def mask_type(self) -> VectorType: ...
    def effect(self) -> Effect: ...
    def fold(self) -> Folded | None: ...
class ScatterOp(_Indexed, name='vector.scatter'):
    value: Value = operand()
    result: Value[RankedTensorType] | None = optional_result()
    def effect(self) -> Effect: ...
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class TypeCastOp(Operation, name='vector.type_cast'):
    source: Value = operand()
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
