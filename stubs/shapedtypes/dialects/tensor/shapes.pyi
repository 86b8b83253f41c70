from collections.abc import Sequence
from shapedtypes.dialects._casts import Cast
from shapedtypes.dialects._casts import Conversion
from shapedtypes.dialects._reshapes import Collapse
from shapedtypes.dialects._reshapes import Expand
from shapedtypes.dialects._reshapes import Reshape
from shapedtypes.dialects._sizes import DimQuery
from shapedtypes.dialects._sizes import RankQuery
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.types.interning import Type
from shapedtypes.types.scalars import IndexType
from shapedtypes.types.shaped import RankedTensorType
class DimOp(DimQuery, name='tensor.dim'):
    source: Value = operand()
class RankOp(RankQuery, name='tensor.rank'):
    source: Value = operand()
    result: Value[IndexType] = result()
class CastOp(Cast, name='tensor.cast'):
    source: Value = operand()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
    def fold(self) -> Folded | None: ...
class BitcastOp(Conversion, name='tensor.bitcast'):
    source: Value = operand()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
class _TensorReshape(Reshape):
    source: Value = operand()
class CollapseShapeOp(_TensorReshape, Collapse, name='tensor.collapse_shape'):
    result_type: RankedTensorType | None = given_type(default=None)
    result: Value[RankedTensorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ExpandShapeOp(_TensorReshape, Expand, name='tensor.expand_shape'):
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ReshapeOp(Operation, name='tensor.reshape'):
    source: Value = operand()
    shape: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
