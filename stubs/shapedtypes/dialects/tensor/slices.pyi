from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.dialects._slices import Extraction
from shapedtypes.dialects._slices import Slice
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.types.shaped import RankedTensorType
class _SourceAndDest(Operation):
    source: Value = operand()
    dest: Value = operand()
class ExtractSliceOp(Extraction, name='tensor.extract_slice'):
    source: Value = operand()
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    def fold(self) -> Folded | None: ...
class Insertion(Slice, _SourceAndDest):
    @property
    def whole(self) -> Value: ...
    @property
    def part(self) -> Value: ...
class InsertSliceOp(Insertion, KnowsSizes, name='tensor.insert_slice'):
    result: Value[RankedTensorType] = result()
    def result_size(self, result: Value, dim: int) -> DimOf: ...
    def fold(self) -> Folded | None: ...
class ParallelInsertSliceOp(Insertion, name='tensor.parallel_insert_slice'):
    def verify(self) -> None: ...
