from typing import Final

from shapedtypes.ir import Folded, Operation, Value, attribute, operand, result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax.codecs import Flags

FASTMATH: Final[Flags]

class ElementwiseOp(Operation):
    def fold(self) -> Folded | None: ...

class IntegerBinaryOp(ElementwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result()

class FloatUnaryOp(ElementwiseOp):
    source: Value = operand()
    fastmath: str = attribute(REQUIRED, default="none")
    result: Value = result()

class FloatBinaryOp(ElementwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    fastmath: str = attribute(REQUIRED, default="none")
    result: Value = result()
