from collections.abc import Iterator
from collections.abc import Sequence
from shapedtypes import AffineMap
from shapedtypes import IndexType
from shapedtypes import MemRefType
from shapedtypes import RankedTensorType
from shapedtypes import Type
from shapedtypes import VectorDim
from shapedtypes import VectorType
from shapedtypes.dialects import _Insert
from shapedtypes.dialects import _InspectsOperands
from shapedtypes.dialects import _ReturnLike
from shapedtypes.dialects.arith import _Vscale
from shapedtypes.dialects.interfaces import KnowsSizes
from shapedtypes.dialects.interfaces import SizeRule
from shapedtypes.ir import Builder
from shapedtypes.ir import Effect
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import given_types
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import optional_result
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from typing import ClassVar
from typing import TypeAlias
__all__ = [
    'BitCastOp',
    'BroadcastOp',
    'CompressStoreOp',
    'ConstantMaskOp',
    'ContractionOp',
    'CreateMaskOp',
    'DeinterleaveOp',
    'ExpandLoadOp',
    'ExtractOp',
    'ExtractStridedSliceOp',
    'FMAOp',
    'FromElementsOp',
    'GatherOp',
    'InsertOp',
    'InsertStridedSliceOp',
    'InterleaveOp',
    'LoadOp',
    'MaskOp',
    'MaskableOp',
    'MaskedLoadOp',
    'MaskedStoreOp',
    'MultiDimReductionOp',
    'OuterProductOp',
    'PrintOp',
    'ReductionOp',
    'ScalableExtractOp',
    'ScalableInsertOp',
    'ScanOp',
    'ScatterOp',
    'ShapeCastOp',
    'ShuffleOp',
    'StepOp',
    'StoreOp',
    'ToElementsOp',
    'TransferOp',
    'TransferReadOp',
    'TransferWriteOp',
    'TransposeOp',
    'TypeCastOp',
    'VectorScaleOp',
    'YieldOp',
    'add_masked',
]
class _Cast(Operation):
    source: Value = operand()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
class BitCastOp(_Cast, name='vector.bitcast'):
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class BroadcastOp(_Cast, name='vector.broadcast'):
    source: Value = operand()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _Access(Operation):
    alignment: int | None = attribute(_REQUIRED, default=None, kw_only=True)
class _Masked(_Access):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    mask: Value = operand()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _MaskedStore(_Masked):
    value: Value = operand()
class CompressStoreOp(_MaskedStore, name='vector.compressstore'):
    mask: Value = operand()
class ConstantMaskOp(Operation, name='vector.constant_mask'):
    bounds: Sequence[int] = attribute(_REQUIRED)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class MaskableOp(Operation):
    takes_passthru: ClassVar[bool] = ...
    @property
    def mask_type(self) -> VectorType: ...
class _Accumulation(MaskableOp):
    @property
    def acc(self) -> Value | None: ...
class ContractionOp(_Accumulation, name='vector.contract'):
    lhs: Value = operand()
    rhs: Value = operand()
    acc: Value = operand()
    indexing_maps: Sequence[AffineMap] = attribute(_REQUIRED)
    iterator_types: Sequence[str] = attribute(_REQUIRED)
    kind: str = attribute(_REQUIRED, default='add')
    result: Value = result()
    @property
    def operand_dims(self) -> tuple[tuple[int, ...], ...]: ...
    @property
    def iterator_sizes(self) -> tuple[VectorDim, ...]: ...
    @property
    def mask_type(self) -> VectorType: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class CreateMaskOp(Operation, name='vector.create_mask'):
    bounds: Sequence[Value] = operands()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class DeinterleaveOp(Operation, name='vector.deinterleave'):
    source: Value = operand()
    even: Value[VectorType] = result()
    odd: Value[VectorType] = result()
class _MaskedLoad(_Masked):
    pass_thru: Value = operand()
    result: Value[VectorType] = result()
class ExpandLoadOp(_MaskedLoad, name='vector.expandload'):
    mask: Value = operand()
class _Take(Operation):
    source: Value = operand()
class ExtractOp(_Take, _InspectsOperands, name='vector.extract'):
    position: Sequence[int | Value] = mixed_indices(_REQUIRED)
    result: Value = result()
    def infer_types(self) -> Sequence[Type]: ...
    @property
    def is_regular(self) -> bool: ...
    def legalized(self, b: Builder) -> Operation | None: ...
    def fold(self) -> Folded | None: ...
class ExtractStridedSliceOp(_Take, name='vector.extract_strided_slice'):
    source: Value = operand()
    offsets: Sequence[int] = attribute(_REQUIRED)
    sizes: Sequence[int] = attribute(_REQUIRED)
    strides: Sequence[int] = attribute(_REQUIRED)
    result: Value[VectorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class FMAOp(Operation, name='vector.fma'):
    lhs: Value = operand()
    rhs: Value = operand()
    acc: Value = operand()
    result: Value[VectorType] = result()
class FromElementsOp(Operation, name='vector.from_elements'):
    elements: Sequence[Value] = operands()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _Indexed(_Access):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    offsets: Value = operand()
    mask: Value = operand()
    def verify(self) -> None: ...
class GatherOp(_Indexed, MaskableOp, name='vector.gather'):
    pass_thru: Value = operand()
    result: Value[VectorType] = result()
    @property
    def mask_type(self) -> VectorType: ...
    def effect(self) -> Effect: ...
    def fold(self) -> Folded | None: ...
_Box: TypeAlias = tuple[range, ...]
class _Put(_Insert):
    value: Value = operand()
    dest: Value = operand()
    @property
    def written(self) -> _Box | None: ...
    def fold(self) -> Folded | None: ...
class InsertOp(_Put, _InspectsOperands, name='vector.insert'):
    position: Sequence[int | Value] = mixed_indices(_REQUIRED)
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    @property
    def is_regular(self) -> bool: ...
    @property
    def written(self) -> _Box | None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
    def fold(self) -> Folded | None: ...
class InsertStridedSliceOp(_Put, name='vector.insert_strided_slice'):
    value: Value = operand()
    dest: Value = operand()
    offsets: Sequence[int] = attribute(_REQUIRED)
    strides: Sequence[int] = attribute(_REQUIRED)
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    @property
    def written(self) -> _Box | None: ...
class InterleaveOp(Operation, name='vector.interleave'):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value[VectorType] = result()
class _Plain(_Access):
    nontemporal: bool = attribute(_REQUIRED, default=False, kw_only=True)
    def fold(self) -> Folded | None: ...
class LoadOp(_Plain, name='vector.load'):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
class MaskOp(Operation, name='vector.mask'):
    mask: Value = operand()
    body: Region = region()
    result_types: Sequence[Type] = given_types(default=())
    passthru: Value | None = optional_operand(default=None, kw_only=True)
    outputs: Sequence[Value] = results()
    @staticmethod
    def around(op: MaskableOp, mask: Value, *, passthru: Value | None=None) -> MaskOp: ...
    @property
    def masked(self) -> MaskableOp | None: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class MaskedLoadOp(_MaskedLoad, name='vector.maskedload'): ...
class MaskedStoreOp(_MaskedStore, name='vector.maskedstore'): ...
class _Reduction(_Accumulation):
    kind: str = attribute(_REQUIRED)
    source: Value = operand()
    @property
    def mask_type(self) -> VectorType: ...
class MultiDimReductionOp(_Reduction, name='vector.multi_reduction'):
    source: Value = operand()
    acc: Value = operand()
    reduction_dims: Sequence[int] = attribute(_REQUIRED)
    result: Value = result()
    @property
    def reduced_dims(self) -> tuple[int, ...]: ...
    def verify(self) -> None: ...
class OuterProductOp(_Accumulation, name='vector.outerproduct'):
    lhs: Value = operand()
    rhs: Value = operand()
    acc: Value | None = optional_operand(default=None)
    kind: str = attribute(_REQUIRED, default='add')
    result: Value[VectorType] = result()
    @property
    def mask_type(self) -> VectorType: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class PrintOp(Operation, name='vector.print'):
    source: Value | None = optional_operand(default=None)
    punctuation: str = attribute(_REQUIRED, default='newline', kw_only=True)
    string: str | None = attribute(_REQUIRED, default=None, kw_only=True)
    @classmethod
    def parse_clauses(cls, p: Parser, draft: Draft) -> None: ...
    def print_clauses(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class ReductionOp(_Reduction, name='vector.reduction'):
    acc: Value | None = optional_operand(default=None)
    fastmath: str = attribute(_REQUIRED, default='none', kw_only=True)
    result: Value = result()
    def verify(self) -> None: ...
class ScalableExtractOp(Operation, name='vector.scalable.extract'):
    source: Value = operand()
    position: int = attribute(_REQUIRED)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
class ScalableInsertOp(Operation, name='vector.scalable.insert'):
    value: Value = operand()
    dest: Value = operand()
    position: int = attribute(_REQUIRED)
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
class ScanOp(Operation, name='vector.scan'):
    kind: str = attribute(_REQUIRED)
    source: Value = operand()
    initial_value: Value = operand()
    reduction_dim: int = attribute(_REQUIRED)
    inclusive: bool = attribute(_REQUIRED)
    dest: Value[VectorType] = result()
    accumulated_value: Value[VectorType] = result()
    def verify(self) -> None: ...
class ScatterOp(_Indexed, name='vector.scatter'):
    value: Value = operand()
    result: Value[RankedTensorType] | None = optional_result()
    def effect(self) -> Effect: ...
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class ShapeCastOp(_Cast, name='vector.shape_cast'):
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ShuffleOp(Operation, name='vector.shuffle'):
    first: Value = operand()
    second: Value = operand()
    mask: Sequence[int] = attribute(_REQUIRED)
    result: Value[VectorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class StepOp(Operation, name='vector.step'):
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
class StoreOp(_Plain, name='vector.store'):
    value: Value = operand()
    base: Value = operand()
    indices: Sequence[Value] = operands()
    def verify(self) -> None: ...
class ToElementsOp(Operation, name='vector.to_elements'):
    source: Value = operand()
    elements: Sequence[Value] = results()
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class TransferOp(MaskableOp):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    permutation_map: AffineMap = attribute(_REQUIRED)
    in_bounds: Sequence[bool] = attribute(_REQUIRED)
    mask: Value | None = optional_operand(default=None)
    is_write: ClassVar[bool] = ...
    @property
    def vector_type(self) -> VectorType: ...
    @property
    def base_type(self) -> MemRefType | RankedTensorType: ...
    @property
    def mask_type(self) -> VectorType: ...
    def verify(self) -> None: ...
    def is_known_in_bounds(self, dim: int) -> bool: ...
class _Padded(Operation):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    padding: Value = operand()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
class TransferReadOp(TransferOp, _Padded, name='vector.transfer_read'):
    @property
    def vector_type(self) -> VectorType: ...
    def effect(self) -> Effect: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _Written(Operation):
    value: Value = operand()
class TransferWriteOp(TransferOp, _Written, KnowsSizes, name='vector.transfer_write'):
    result: Value[RankedTensorType] | None = optional_result()
    @property
    def vector_type(self) -> VectorType: ...
    def effect(self) -> Effect: ...
    def infer_types(self) -> Sequence[Type]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
    def fold(self) -> Folded | None: ...
class TransposeOp(Operation, name='vector.transpose'):
    source: Value = operand()
    permutation: Sequence[int] = attribute(_REQUIRED)
    result: Value[VectorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    @property
    def is_regular(self) -> bool: ...
    def fold(self) -> Folded | None: ...
class TypeCastOp(Operation, name='vector.type_cast'):
    source: Value = operand()
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class VectorScaleOp(_Vscale, name='vector.vscale'):
    result: Value[IndexType] = result()
class YieldOp(_ReturnLike, name='vector.yield'): ...
def add_masked(b: Builder, op: MaskableOp, mask: Value | None) -> Operation: ...
