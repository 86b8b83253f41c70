from collections.abc import Sequence
from shapedtypes.dialects.vector.common import MaskableOp
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import optional_operand
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.dims import VectorDim
from shapedtypes.types.interning import Type
from shapedtypes.types.maps import AffineMap
from shapedtypes.types.shaped import VectorType
class ContractionOp(MaskableOp, name='vector.contract'):
    lhs: Value = operand()
    rhs: Value = operand()
    acc: Value = operand()
    indexing_maps: Sequence[AffineMap] = attribute(REQUIRED)
    iterator_types: Sequence[str] = attribute(REQUIRED)
    kind: str = attribute(REQUIRED, default='add')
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
class OuterProductOp(MaskableOp, name='vector.outerproduct'):
    lhs: Value = operand()
    rhs: Value = operand()
    acc: Value | None = optional_operand(default=None)
    kind: str = attribute(REQUIRED, default='add')
    result: Value[VectorType] = result()
    @property
    def mask_type(self) -> VectorType: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class FMAOp(Operation, name='vector.fma'):
    lhs: Value = operand()
    rhs: Value = operand()
    acc: Value = operand()
    result: Value[VectorType] = result()
class _Reduction(MaskableOp):
    kind: str = attribute(REQUIRED)
    source: Value = operand()
    @property
    def mask_type(self) -> VectorType: ...
class ReductionOp(_Reduction, name='vector.reduction'):
    acc: Value | None = optional_operand(default=None)
    fastmath: str = attribute(REQUIRED, default='none', kw_only=True)
    result: Value = result()
    def verify(self) -> None: ...
class MultiDimReductionOp(_Reduction, name='vector.multi_reduction'):
    source: Value = operand()
    acc: Value = operand()
    reduction_dims: Sequence[int] = attribute(REQUIRED)
    result: Value = result()
    @property
    def reduced_dims(self) -> tuple[int, ...]: ...
    def verify(self) -> None: ...
class ScanOp(Operation, name='vector.scan'):
    kind: str = attribute(REQUIRED)
    source: Value = operand()
    initial_value: Value = operand()
    reduction_dim: int = attribute(REQUIRED)
    inclusive: bool = attribute(REQUIRED)
    dest: Value[VectorType] = result()
    accumulated_value: Value[VectorType] = result()
    def verify(self) -> None: ...
