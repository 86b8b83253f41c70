from collections.abc import Sequence

from shapedtypes.ir import Folded, Operation, Value, attribute, given_type, operand, result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import VectorType

class _Cast(Operation):
    source: Value = operand()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()

class ShapeCastOp(_Cast, name="vector.shape_cast"):
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...

class BitCastOp(_Cast, name="vector.bitcast"):
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...

class BroadcastOp(_Cast, name="vector.broadcast"):
    source: Value = operand()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...

class TransposeOp(Operation, name="vector.transpose"):
    source: Value = operand()
    permutation: Sequence[int] = attribute(REQUIRED)
    result: Value[VectorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    @property
    def is_regular(self) -> bool: ...
    def fold(self) -> Folded | None: ...
