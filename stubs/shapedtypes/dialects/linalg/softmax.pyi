from collections.abc import Sequence

from shapedtypes.dialects._sizes import DimOf, KnowsSizes
from shapedtypes.ir import Effect, Value, attribute, operand, results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import RankedTensorType

class SoftmaxOp(KnowsSizes, name="linalg.softmax"):
    input: Value = operand()
    init: Value = operand()
    dimension: int = attribute(REQUIRED)
    tensors: Sequence[Value[RankedTensorType]] = results()
    def infer_types(self) -> Sequence[Type]: ...
    def result_size(self, result: Value, dim: int) -> DimOf: ...
    def effect(self) -> Effect: ...
    def verify(self) -> None: ...
