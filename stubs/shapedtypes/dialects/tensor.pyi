from collections.abc import Iterator
from collections.abc import Sequence
from shapedtypes import IndexType
from shapedtypes import RankedTensorType
from shapedtypes import Reassociation
from shapedtypes import Type
from shapedtypes.dialects import _Box
from shapedtypes.dialects import _Conversion
from shapedtypes.dialects import _DimQuery
from shapedtypes.dialects import _Index
from shapedtypes.dialects import _Insert
from shapedtypes.dialects import _RankQuery
from shapedtypes.dialects import _ReturnsOne
from shapedtypes.dialects import _TakesSizes
from shapedtypes.dialects.interfaces import Cast
from shapedtypes.dialects.interfaces import Collapse
from shapedtypes.dialects.interfaces import Expand
from shapedtypes.dialects.interfaces import Extraction
from shapedtypes.dialects.interfaces import KnowsSizes
from shapedtypes.dialects.interfaces import Reshape
from shapedtypes.dialects.interfaces import SizeRule
from shapedtypes.dialects.interfaces import Slice
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'BitcastOp',
    'CastOp',
    'CollapseShapeOp',
    'ConcatOp',
    'DimOp',
    'EmptyOp',
    'ExpandShapeOp',
    'ExtractOp',
    'ExtractSliceOp',
    'FromElementsOp',
    'GatherOp',
    'GenerateOp',
    'InsertOp',
    'InsertSliceOp',
    'PadOp',
    'ParallelInsertSliceOp',
    'RankOp',
    'ReshapeOp',
    'ScatterOp',
    'SplatOp',
    'YieldOp',
]
class BitcastOp(_Conversion, name='tensor.bitcast'):
    source: Value = operand()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
class CastOp(Cast, name='tensor.cast'):
    source: Value = operand()
    result: Value = result()
    def fold(self) -> Folded | None: ...
class _TensorReshape(Reshape):
    source: Value = operand()
    def instead_from(self, source: Value, groups: Reassociation, sizes: Sequence[_Index] | None) -> Reshape | None: ...
class CollapseShapeOp(_TensorReshape, Collapse, name='tensor.collapse_shape'):
    result_type: RankedTensorType | None = given_type(default=None)
    result: Value[RankedTensorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ConcatOp(KnowsSizes, name='tensor.concat'):
    inputs: Sequence[Value] = operands()
    dim: int = attribute(_REQUIRED)
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def fold(self) -> Folded | None: ...
class DimOp(_DimQuery, name='tensor.dim'):
    source: Value = operand()
class EmptyOp(_TakesSizes, name='tensor.empty'):
    result_type: RankedTensorType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
class ExpandShapeOp(_TensorReshape, Expand, name='tensor.expand_shape'):
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ExtractOp(Operation, name='tensor.extract'):
    source: Value = operand()
    indices: Sequence[Value] = operands(default=())
    result: Value = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ExtractSliceOp(Extraction, name='tensor.extract_slice'):
    source: Value = operand()
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    def fold(self) -> Folded | None: ...
class FromElementsOp(Operation, name='tensor.from_elements'):
    elements: Sequence[Value] = operands()
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result()
    @classmethod
    def parse_type(cls, p: Parser, draft: Draft) -> None: ...
    def print_type(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class GatherOp(Operation, name='tensor.gather'):
    source: Value = operand()
    indices: Value = operand()
    gather_dims: Sequence[int] = attribute(_REQUIRED)
    result_type: RankedTensorType = given_type()
    unique: bool = attribute(_REQUIRED, default=False, kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
class GenerateOp(_TakesSizes, name='tensor.generate'):
    result_type: RankedTensorType = given_type()
    body: Region = region()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
class InsertOp(_Insert, KnowsSizes, name='tensor.insert'):
    scalar: Value = operand()
    dest: Value = operand()
    indices: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    @property
    def written(self) -> _Box: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def fold(self) -> Folded | None: ...
class _SourceAndDest(Operation):
    source: Value = operand()
    dest: Value = operand()
class _Insertion(Slice, _SourceAndDest):
    @property
    def whole(self) -> Value: ...
    @property
    def part(self) -> Value: ...
class InsertSliceOp(_Insertion, name='tensor.insert_slice'):
    result: Value[RankedTensorType] = result()
    def size_rules(self) -> Iterator[SizeRule]: ...
    @property
    def moves_carried_tensor(self) -> bool: ...
    def fold(self) -> Folded | None: ...
class PadOp(KnowsSizes, name='tensor.pad'):
    source: Value = operand()
    low: Sequence[int | Value] = mixed_indices(_REQUIRED)
    high: Sequence[int | Value] = mixed_indices(_REQUIRED)
    body: Region = region()
    result_type: RankedTensorType = given_type()
    nofold: bool = attribute(_REQUIRED, default=False, kw_only=True)
    result: Value[RankedTensorType] = result()
    @property
    def padding_value(self) -> Value | None: ...
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    @property
    def is_needless(self) -> bool: ...
    def fold(self) -> Folded | None: ...
class ParallelInsertSliceOp(_Insertion, name='tensor.parallel_insert_slice'):
    def verify(self) -> None: ...
class RankOp(_RankQuery, name='tensor.rank'):
    source: Value = operand()
    result: Value[IndexType] = result()
class ReshapeOp(Operation, name='tensor.reshape'):
    source: Value = operand()
    shape: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ScatterOp(Operation, name='tensor.scatter'):
    source: Value = operand()
    dest: Value = operand()
    indices: Value = operand()
    scatter_dims: Sequence[int] = attribute(_REQUIRED)
    result_type: RankedTensorType = given_type()
    unique: bool = attribute(_REQUIRED, default=False, kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
class SplatOp(_TakesSizes, name='tensor.splat'):
    input: Value = operand()
    result_type: RankedTensorType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[RankedTensorType] = result()
    def fold(self) -> Folded | None: ...
class YieldOp(_ReturnsOne, name='tensor.yield'): ...
