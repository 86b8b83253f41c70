from collections.abc import Sequence
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.shaped import RankedTensorType
class ExtractOp(Operation, name='tensor.extract'):
    source: Value = operand()
    indices: Sequence[Value] = operands(default=())
    result: Value = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class InsertOp(KnowsSizes, name='tensor.insert'):
    scalar: Value = operand()
    dest: Value = operand()
    indices: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> DimOf: ...
    def fold(self) -> Folded | None: ...
class GatherOp(Operation, name='tensor.gather'):
    source: Value = operand()
    indices: Value = operand()
    gather_dims: Sequence[int] = attribute(REQUIRED)
    result_type: RankedTensorType = given_type()
    unique: bool = attribute(REQUIRED, default=False, kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
class ScatterOp(Operation, name='tensor.scatter'):
    source: Value = operand()
    dest: Value = operand()
    indices: Value = operand()
    scatter_dims: Sequence[int] = attribute(REQUIRED)
    result_type: RankedTensorType = given_type()
    unique: bool = attribute(REQUIRED, default=False, kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
