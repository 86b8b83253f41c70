from collections.abc import Sequence
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import VectorType
class FromElementsOp(Operation, name='vector.from_elements'):
    elements: Sequence[Value] = operands()
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ToElementsOp(Operation, name='vector.to_elements'):
    source: Value = operand()
    elements: Sequence[Value] = results()
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class ShuffleOp(Operation, name='vector.shuffle'):
    first: Value = operand()
    second: Value = operand()
    mask: Sequence[int] = attribute(REQUIRED)
    result: Value[VectorType] = result()
    def infer_types(self) -> Sequence[Type]: ...
    def fold(self) -> Folded | None: ...
class InterleaveOp(Operation, name='vector.interleave'):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value[VectorType] = result()
class DeinterleaveOp(Operation, name='vector.deinterleave'):
    source: Value = operand()
    even: Value[VectorType] = result()
    odd: Value[VectorType] = result()
class ScalableExtractOp(Operation, name='vector.scalable.extract'):
    source: Value = operand()
    position: int = attribute(REQUIRED)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
class ScalableInsertOp(Operation, name='vector.scalable.insert'):
    value: Value = operand()
    dest: Value = operand()
    position: int = attribute(REQUIRED)
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
class StepOp(Operation, name='vector.step'):
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
class PrintOp(Operation, name='vector.print'):
    source: Value | None = optional_operand(default=None)
    punctuation: str = attribute(REQUIRED, default='newline', kw_only=True)
    string: str | None = attribute(REQUIRED, default=None, kw_only=True)
    @classmethod
    def parse_clauses(cls, p: Parser, draft: Draft) -> None: ...
    def print_clauses(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
