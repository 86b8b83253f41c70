from collections.abc import Sequence
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.ir import Effect
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import RankedTensorType
class SoftmaxOp(KnowsSizes, name='linalg.softmax'):
    input: Value = operand()
    init: Value = operand()
    dimension: int = attribute(REQUIRED)
    tensors: Sequence[Value[RankedTensorType]] = results()
    def infer_types(self) -> Sequence[Type]: ...
    def result_size(self, result: Value, dim: int) -> DimOf: ...
    def effect(self) -> Effect: ...
    def verify(self) -> None: ...
