from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax.codecs import Flags
from typing import Final
FASTMATH: Final[Flags]
class ElementwiseOp(Operation):
    def fold(self) -> Folded | None: ...
class IntegerBinaryOp(ElementwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result()
class FloatUnaryOp(ElementwiseOp):
    source: Value = operand()
    fastmath: str = attribute(REQUIRED, default='none')
    result: Value = result()
class FloatBinaryOp(ElementwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    fastmath: str = attribute(REQUIRED, default='none')
    result: Value = result()
