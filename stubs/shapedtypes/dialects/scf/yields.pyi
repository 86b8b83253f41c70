from collections.abc import Sequence
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import operands
class YieldOp(Operation, name='scf.yield'):
    values: Sequence[Value] = operands(default=())
