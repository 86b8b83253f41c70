from collections.abc import Iterator
from collections.abc import Sequence
from shapedtypes import AffineMap
from shapedtypes import Attribute
from shapedtypes import IndexType
from shapedtypes import MemRefType
from shapedtypes import Reassociation
from shapedtypes import Type
from shapedtypes.dialects import _Conversion
from shapedtypes.dialects import _DimQuery
from shapedtypes.dialects import _Index
from shapedtypes.dialects import _Prefetch
from shapedtypes.dialects import _RankQuery
from shapedtypes.dialects import _ReturnLike
from shapedtypes.dialects import _ReturnsOne
from shapedtypes.dialects import _Strided
from shapedtypes.dialects import _TakesSizes
from shapedtypes.dialects.interfaces import Cast
from shapedtypes.dialects.interfaces import Collapse
from shapedtypes.dialects.interfaces import Expand
from shapedtypes.dialects.interfaces import Extraction
from shapedtypes.dialects.interfaces import KnowsSizes
from shapedtypes.dialects.interfaces import Reshape
from shapedtypes.dialects.interfaces import SizeRule
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import given_types
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'AllocOp',
    'AllocaOp',
    'AllocaScopeOp',
    'AllocaScopeReturnOp',
    'AssumeAlignmentOp',
    'AtomicRMWOp',
    'AtomicYieldOp',
    'CastOp',
    'CollapseShapeOp',
    'CopyOp',
    'DeallocOp',
    'DimOp',
    'DistinctObjectsOp',
    'ExpandShapeOp',
    'ExtractAlignedPointerAsIndexOp',
    'ExtractStridedMetadataOp',
    'GenericAtomicRMWOp',
    'GetGlobalOp',
    'GlobalOp',
    'LoadOp',
    'MemorySpaceCastOp',
    'PrefetchOp',
    'RankOp',
    'ReallocOp',
    'ReinterpretCastOp',
    'ReshapeOp',
    'StoreOp',
    'SubViewOp',
    'TransposeOp',
    'ViewOp',
]
class _Allocation(_TakesSizes):
    result_type: MemRefType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    symbol_operands: Sequence[Value] = operands(default=())
    alignment: int | None = attribute(_REQUIRED, default=None, kw_only=True)
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class AllocOp(_Allocation, name='memref.alloc'): ...
class AllocaOp(_Allocation, name='memref.alloca'):
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class AllocaScopeOp(Operation, name='memref.alloca_scope'):
    body: Region = region()
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class AllocaScopeReturnOp(_ReturnLike, name='memref.alloca_scope.return'): ...
class AssumeAlignmentOp(KnowsSizes, name='memref.assume_alignment'):
    memref: Value = operand()
    alignment: int = attribute(_REQUIRED)
    result: Value[MemRefType] = result()
    def size_rules(self) -> Iterator[SizeRule]: ...
    def fold(self) -> Folded | None: ...
class _Access(Operation):
    memref: Value = operand()
    indices: Sequence[Value] = operands()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _Value(Operation):
    value: Value = operand()
class _Kind(Operation):
    kind: str = attribute(_REQUIRED)
class AtomicRMWOp(_Access, _Value, _Kind, name='memref.atomic_rmw'):
    memref: Value = operand()
    result: Value = result()
    def verify(self) -> None: ...
class AtomicYieldOp(_ReturnsOne, name='memref.atomic_yield'): ...
class CastOp(Cast, name='memref.cast'):
    source: Value = operand()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
class _BufferReshape(Reshape):
    source: Value = operand()
    def instead_from(self, source: Value, groups: Reassociation, sizes: Sequence[_Index] | None) -> Reshape | None: ...
class CollapseShapeOp(_BufferReshape, Collapse, name='memref.collapse_shape'):
    result_type: MemRefType | None = given_type(default=None)
    result: Value[MemRefType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class CopyOp(KnowsSizes, name='memref.copy'):
    source: Value = operand()
    target: Value = operand()
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def fold(self) -> Folded | None: ...
class DeallocOp(Operation, name='memref.dealloc'):
    memref: Value = operand()
    def fold(self) -> Folded | None: ...
class DimOp(_DimQuery, name='memref.dim'):
    source: Value = operand()
class DistinctObjectsOp(Operation, name='memref.distinct_objects'):
    inputs: Sequence[Value] = operands()
    outputs: Sequence[Value] = results()
    def verify(self) -> None: ...
class ExpandShapeOp(_BufferReshape, Expand, name='memref.expand_shape'):
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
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
class GenericAtomicRMWOp(_Access, name='memref.generic_atomic_rmw'):
    memref: Value = operand()
    body: Region = region()
    result: Value = result()
    def verify(self) -> None: ...
class GetGlobalOp(Operation, name='memref.get_global'):
    symbol: str = attribute(_REQUIRED)
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class GlobalOp(Operation, name='memref.global'):
    sym_name: str = attribute(_REQUIRED)
    type: MemRefType = attribute(_REQUIRED)
    initial_value: Attribute | None = attribute(_REQUIRED, default=None)
    sym_visibility: str | None = attribute(_REQUIRED, default=None, kw_only=True)
    constant: bool = attribute(_REQUIRED, default=False, kw_only=True)
    alignment: int | None = attribute(_REQUIRED, default=None, kw_only=True)
    @classmethod
    def parse_value(cls, p: Parser, draft: Draft) -> None: ...
    def print_value(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class _PlainAccess(_Access):
    nontemporal: bool = attribute(_REQUIRED, default=False, kw_only=True)
    alignment: int | None = attribute(_REQUIRED, default=None, kw_only=True)
class LoadOp(_PlainAccess, name='memref.load'):
    result: Value = result()
class MemorySpaceCastOp(_Conversion, name='memref.memory_space_cast'):
    source: Value = operand()
    result: Value = result()
    def fault(self, source: Type, target: Type) -> str | None: ...
class PrefetchOp(_Prefetch, _Access, name='memref.prefetch'): ...
class RankOp(_RankQuery, name='memref.rank'):
    source: Value = operand()
class ReallocOp(Operation, name='memref.realloc'):
    source: Value = operand()
    result_type: MemRefType = given_type()
    size: Value | None = optional_operand(default=None)
    alignment: int | None = attribute(_REQUIRED, default=None, kw_only=True)
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class _AnySource(Operation):
    source: Value = operand()
class ReinterpretCastOp(_Strided, _AnySource, name='memref.reinterpret_cast'):
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def fold(self) -> Folded | None: ...
class ReshapeOp(Operation, name='memref.reshape'):
    source: Value = operand()
    shape: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
    def verify(self) -> None: ...
class StoreOp(_PlainAccess, _Value, name='memref.store'): ...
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
class TransposeOp(KnowsSizes, name='memref.transpose'):
    source: Value = operand()
    permutation: AffineMap = attribute(_REQUIRED)
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    @classmethod
    def parse_map(cls, p: Parser, draft: Draft) -> None: ...
    def print_map(self, p: Printer) -> str: ...
    @property
    def order(self) -> tuple[int, ...]: ...
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def fold(self) -> Folded | None: ...
class ViewOp(_TakesSizes, name='memref.view'):
    source: Value = operand()
    byte_shift: Value = operand()
    result_type: MemRefType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
