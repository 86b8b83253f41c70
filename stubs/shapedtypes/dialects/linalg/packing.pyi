from collections.abc import Sequence
from shapedtypes.dialects._operands import InspectsOperands
from shapedtypes.dialects._sizes import DimOf
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import optional_operand
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.shaped import RankedTensorType
class _RelayoutOp(KnowsSizes, InspectsOperands):
    source: Value = operand()
    dest: Value = operand()
    def result_size(self, result: Value, dim: int) -> DimOf: ...
class PackOp(_RelayoutOp, name='linalg.pack'):
    padding_value: Value | None = optional_operand(default=None, kw_only=True)
    inner_dims_pos: Sequence[int] = attribute(REQUIRED)
    inner_tiles: Sequence[int | Value] = mixed_indices(REQUIRED)
    outer_dims_perm: Sequence[int] = attribute(REQUIRED, default=(), kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
class UnPackOp(_RelayoutOp, name='linalg.unpack'):
    inner_dims_pos: Sequence[int] = attribute(REQUIRED)
    inner_tiles: Sequence[int | Value] = mixed_indices(REQUIRED)
    outer_dims_perm: Sequence[int] = attribute(REQUIRED, default=(), kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
    def fold(self) -> Folded | None: ...
