from collections.abc import Sequence
from shapedtypes.dialects._operands import InspectsOperands
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operands
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.affine import AffineExpr
from shapedtypes.types.maps import AffineMap
from shapedtypes.types.scalars import IndexType
__all__ = ['ApplyOp', 'MaxOp', 'MinOp', 'apply']
class _MapOp(Operation):
    map: AffineMap = attribute(REQUIRED)
    map_operands: Sequence[Value] = operands()
    result: Value[IndexType] = result()
    @classmethod
    def parse_arguments(cls, p: Parser, draft: Draft) -> None: ...
    def print_arguments(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ApplyOp(_MapOp, InspectsOperands, name='affine.apply'):
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
class MinOp(_MapOp, name='affine.min'): ...
class MaxOp(_MapOp, name='affine.max'): ...
def apply(b: Builder, expr: AffineExpr, values: Sequence[int | Value]) -> int | Value: ...
