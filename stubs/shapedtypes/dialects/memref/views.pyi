from collections.abc import Sequence
from shapedtypes.dialects._reshapes import Collapse
from shapedtypes.dialects._reshapes import Expand
from shapedtypes.dialects._reshapes import Reshape
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import Index
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.dialects._slices import Extraction
from shapedtypes.dialects._slices import Strided
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Type
from shapedtypes.types.maps import AffineMap
from shapedtypes.types.shaped import MemRefType
class SubViewOp(Extraction, name='memref.subview'):
    source: Value = operand()
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    @property
    def full_type(self) -> MemRefType: ...
    @property
    def dropped_dims(self) -> tuple[int, ...]: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _AnySource(Operation):
    source: Value = operand()
class ReinterpretCastOp(Strided, KnowsSizes, _AnySource, name='memref.reinterpret_cast'):
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> Index: ...
    def fold(self) -> Folded | None: ...
class _BufferReshape(Reshape):
    source: Value = operand()
class CollapseShapeOp(_BufferReshape, Collapse, name='memref.collapse_shape'):
    result_type: MemRefType | None = given_type(default=None)
    result: Value[MemRefType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class ExpandShapeOp(_BufferReshape, Expand, name='memref.expand_shape'):
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class TransposeOp(KnowsSizes, name='memref.transpose'):
    source: Value = operand()
    permutation: AffineMap = attribute(REQUIRED)
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    @classmethod
    def parse_map(cls, p: Parser, draft: Draft) -> None: ...
    def print_map(self, p: Printer) -> str: ...
    @property
    def order(self) -> tuple[int, ...]: ...
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> DimOf: ...
    def fold(self) -> Folded | None: ...
class ReshapeOp(Operation, name='memref.reshape'):
    source: Value = operand()
    shape: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
    def verify(self) -> None: ...
class ViewOp(KnowsSizes, name='memref.view'):
    source: Value = operand()
    byte_shift: Value = operand()
    result_type: MemRefType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[MemRefType] = result()
    @property
    def sizes(self) -> tuple[int | Value, ...]: ...
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> Index: ...
