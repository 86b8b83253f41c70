from shapedtypes.dialects.arith.families import ElementwiseOp
from shapedtypes.ir import Folded
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
class CmpIOp(ElementwiseOp, name='arith.cmpi'):
    predicate: str = attribute(REQUIRED)
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result()
class CmpFOp(ElementwiseOp, name='arith.cmpf'):
    predicate: str = attribute(REQUIRED)
    lhs: Value = operand()
    rhs: Value = operand()
    fastmath: str = attribute(REQUIRED, default='none')
    result: Value = result()
class SelectOp(ElementwiseOp, name='arith.select'):
    condition: Value = operand()
    true_value: Value = operand()
    false_value: Value = operand()
    result: Value = result()
    @classmethod
    def parse_types(cls, p: Parser, draft: Draft) -> None: ...
    def print_types(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
