from collections.abc import Sequence
from shapedtypes import AffineExpr
from shapedtypes import AffineMap
from shapedtypes import IndexType
from shapedtypes.dialects import _InspectsOperands
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import operands
from shapedtypes.ir import result
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'ApplyOp',
    'MaxOp',
    'MinOp',
    'apply',
]
class _MapOp(Operation):
    map: AffineMap = attribute(_REQUIRED)
    map_operands: Sequence[Value] = operands()
    result: Value[IndexType] = result()
    @classmethod
    def parse_arguments(cls, p: Parser, draft: Draft) -> None: ...
    def print_arguments(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ApplyOp(_MapOp, _InspectsOperands, name='affine.apply'):
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
class MaxOp(_MapOp, name='affine.max'): ...
class MinOp(_MapOp, name='affine.min'): ...
def apply(b: Builder, expr: AffineExpr, values: Sequence[int | Value]) -> int | Value: ...
