from collections.abc import Sequence
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import VectorType
class _Cast(Operation):
    source: Value = operand()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
class ShapeCastOp(_Cast, name='vector.shape_cast'):
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class BitCastOp(_Cast, name='vector.bitcast'):
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class BroadcastOp(_Cast, name='vector.broadcast'):
    source: Value = operand()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class TransposeOp(Operation, name='vector.transpose'):
    source: Value = operand()
    permutation: Sequence[int] = attribute(REQUIRED)
    result: Value[VectorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    @property
    def is_regular(self) -> bool: ...
    def fold(self) -> Folded | None: ...
