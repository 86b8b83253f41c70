from collections.abc import Sequence
from shapedtypes.dialects._casts import Cast
from shapedtypes.dialects._casts import Conversion
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import DimQuery
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.dialects._sizes import RankQuery
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Type
from shapedtypes.types.scalars import IndexType
from shapedtypes.types.shaped import MemRefType
class DimOp(DimQuery, name='memref.dim'):
    source: Value = operand()
class RankOp(RankQuery, name='memref.rank'):
    source: Value = operand()
class CastOp(Cast, name='memref.cast'):
    source: Value = operand()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
class MemorySpaceCastOp(Conversion, name='memref.memory_space_cast'):
    source: Value = operand()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
class AssumeAlignmentOp(KnowsSizes, name='memref.assume_alignment'):
    memref: Value = operand()
    alignment: int = attribute(REQUIRED)
    result: Value[MemRefType] = result()
    def result_size(self, result: Value, dim: int) -> DimOf: ...
    def fold(self) -> Folded | None: ...
class DistinctObjectsOp(Operation, name='memref.distinct_objects'):
    inputs: Sequence[Value] = operands()
    outputs: Sequence[Value] = results()
    def verify(self) -> None: ...
class ExtractAlignedPointerAsIndexOp(Operation, name='memref.extract_aligned_pointer_as_index'):
    source: Value = operand()
    result: Value[IndexType] = result()
class ExtractStridedMetadataOp(Operation, name='memref.extract_strided_metadata'):
    source: Value = operand()
    base_buffer: Value[MemRefType] = result()
    offset: Value[IndexType] = result()
    sizes: Sequence[Value] = results()
    strides: Sequence[Value] = results()
    @classmethod
    def parse_types(cls, p: Parser, draft: Draft) -> None: ...
    def print_types(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def result_names(self) -> Sequence[str | None]: ...
    def fold(self) -> Folded | None: ...
