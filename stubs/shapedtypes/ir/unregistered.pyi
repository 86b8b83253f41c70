from collections.abc import Sequence
from shapedtypes.ir.blocks import Block
from shapedtypes.ir.blocks import Region
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.ir.fields import attribute
from shapedtypes.ir.fields import given_types
from shapedtypes.ir.fields import operands
from shapedtypes.ir.fields import regions
from shapedtypes.ir.fields import results
from shapedtypes.ir.fields import successors
from shapedtypes.ir.operation import Operation
from shapedtypes.ir.values import Value
from shapedtypes.types.interning import Attribute
from shapedtypes.types.interning import Type
class UnregisteredOp(Operation):
    inputs: Sequence[Value] = operands(default=())
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    inherent: Attribute | None = attribute(REQUIRED, default=None)
    bodies: Sequence[Region] = regions(default=())
    targets: Sequence[Block] = successors(default=())
