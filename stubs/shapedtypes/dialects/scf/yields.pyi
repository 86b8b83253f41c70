from collections.abc import Sequence

from shapedtypes.ir import Operation, Value, operands

class YieldOp(Operation, name="scf.yield"):
    values: Sequence[Value] = operands(default=())
