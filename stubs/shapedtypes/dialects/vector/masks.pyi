from collections.abc import Sequence
from shapedtypes.dialects.vector.common import MaskableOp
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import given_types
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Type
from shapedtypes.types.scalars import IndexType
from shapedtypes.types.shaped import VectorType
class VectorScaleOp(Operation, name='vector.vscale'):
    result: Value[IndexType] = result()
class ConstantMaskOp(Operation, name='vector.constant_mask'):
    bounds: Sequence[int] = attribute(REQUIRED)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class CreateMaskOp(Operation, name='vector.create_mask'):
    bounds: Sequence[Value] = operands()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class YieldOp(Operation, name='vector.yield'):
    values: Sequence[Value] = operands(default=())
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
def add_masked(b: Builder, op: MaskableOp, mask: Value | None) -> Operation: ...
