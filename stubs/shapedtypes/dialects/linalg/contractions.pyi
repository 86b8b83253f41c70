from collections.abc import Sequence
from shapedtypes.dialects.linalg.named import NamedOp
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.maps import AffineMap
class _ProductOp(NamedOp):
    lhs: Value = operand()
    rhs: Value = operand()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
class ContractionOp(_ProductOp):
    init: Value = operand()
class DotOp(ContractionOp, name='linalg.dot'): ...
class MatvecOp(ContractionOp, name='linalg.matvec'): ...
class VecmatOp(ContractionOp, name='linalg.vecmat'): ...
class BatchMatvecOp(ContractionOp, name='linalg.batch_matvec'): ...
class BatchVecmatOp(ContractionOp, name='linalg.batch_vecmat'): ...
class Mmt4DOp(ContractionOp, name='linalg.mmt4d'): ...
class BatchMmt4DOp(ContractionOp, name='linalg.batch_mmt4d'): ...
class _QuantizedOp(_ProductOp):
    lhs_zero_point: Value = operand()
    rhs_zero_point: Value = operand()
    init: Value = operand()
class QuantizedMatmulOp(_QuantizedOp, name='linalg.quantized_matmul'): ...
class QuantizedBatchMatmulOp(_QuantizedOp, name='linalg.quantized_batch_matmul'): ...
class _MappedOp(ContractionOp):
    cast: str = attribute(REQUIRED, default='cast_signed', kw_only=True)
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class ContractOp(_MappedOp, name='linalg.contract'):
    indexing_maps: Sequence[AffineMap] = attribute(REQUIRED)
class _MatmulLike(_MappedOp):
    @property
    def iterator_types(self) -> Sequence[str]: ...
class MatmulOp(_MatmulLike, name='linalg.matmul'):
    indexing_maps: Sequence[AffineMap] = attribute(REQUIRED, default=..., kw_only=True)
class BatchMatmulOp(_MatmulLike, name='linalg.batch_matmul'):
    indexing_maps: Sequence[AffineMap] = attribute(REQUIRED, default=..., kw_only=True)
class BatchReduceMatmulOp(_MatmulLike, name='linalg.batch_reduce_matmul'):
    indexing_maps: Sequence[AffineMap] = attribute(REQUIRED, default=..., kw_only=True)
