from collections.abc import Sequence
from shapedtypes import DenseElementsAttr
from shapedtypes.ir import Block
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import successor
from shapedtypes.ir import successors
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from typing import NamedTuple
__all__ = [
    'AssertOp',
    'BranchOp',
    'CondBranchOp',
    'Edge',
    'SwitchOp',
]
class AssertOp(Operation, name='cf.assert'):
    condition: Value = operand()
    message: str = attribute(_REQUIRED)
    def fold(self) -> Folded | None: ...
class Edge(NamedTuple):
    target: Block
    values: Sequence[Value] = ...
class _Branch(Operation):
    @property
    def edges(self) -> Sequence[Edge]: ...
    def verify(self) -> None: ...
class BranchOp(_Branch, name='cf.br'):
    target: Block = successor()
    values: Sequence[Value] = operands(default=())
    @property
    def edges(self) -> Sequence[Edge]: ...
class CondBranchOp(_Branch, name='cf.cond_br'):
    condition: Value = operand()
    true_target: Block = successor()
    true_values: Sequence[Value] = operands()
    false_target: Block = successor()
    false_values: Sequence[Value] = operands()
    weights: Sequence[int] | None = attribute(_REQUIRED, default=None, kw_only=True)
    @property
    def edges(self) -> Sequence[Edge]: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class SwitchOp(_Branch, name='cf.switch'):
    flag: Value = operand()
    default_target: Block = successor()
    default_values: Sequence[Value] = operands()
    case_targets: Sequence[Block] = successors()
    case_operands: Sequence[Value] = operands()
    case_operand_segments: Sequence[int] = attribute(_REQUIRED)
    case_values: DenseElementsAttr | None = attribute(_REQUIRED, default=None)
    @classmethod
    def of(cls, flag: Value, default: Edge, cases: Sequence[tuple[int, Edge]]) -> SwitchOp: ...
    @property
    def edges(self) -> Sequence[Edge]: ...
    @property
    def cases(self) -> list[tuple[int, Edge]]: ...
    def edge_for(self, flag: int) -> Edge: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
