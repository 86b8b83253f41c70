from collections.abc import Sequence
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.dialects.vector.common import MaskableOp
from shapedtypes.ir import Effect
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import optional_result
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Type
from shapedtypes.types.maps import AffineMap
from shapedtypes.types.shaped import MemRefType
from shapedtypes.types.shaped import RankedTensorType
from shapedtypes.types.shaped import VectorType
class TransferOp(MaskableOp):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    permutation_map: AffineMap = attribute(REQUIRED)
    in_bounds: Sequence[bool] = attribute(REQUIRED)
    mask: Value | None = optional_operand(default=None)
    @property
    def vector_type(self) -> VectorType: ...
    @property
    def base_type(self) -> MemRefType | RankedTensorType: ...
    @property
    def mask_type(self) -> VectorType: ...
    def verify(self) -> None: ...
class _Padded(Operation):
    base: Value = operand()
    indices: Sequence[Value] = operands()
    padding: Value = operand()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
class _Written(Operation):
    value: Value = operand()
class TransferReadOp(TransferOp, _Padded, name='vector.transfer_read'):
    @property
    def vector_type(self) -> VectorType: ...
    def effect(self) -> Effect: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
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
    def result_size(self, result: Value, dim: int) -> DimOf: ...
    def fold(self) -> Folded | None: ...
