from collections.abc import Sequence

from shapedtypes.ir.blocks import Block, Region
from shapedtypes.ir.fields import REQUIRED, attribute, given_types, operands, regions, results, successors
from shapedtypes.ir.operation import Operation
from shapedtypes.ir.values import Value
from shapedtypes.types.interning import Attribute, Type

class UnregisteredOp(Operation):
    inputs: Sequence[Value] = operands(default=())
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    inherent: Attribute | None = attribute(REQUIRED, default=None)
    bodies: Sequence[Region] = regions(default=())
    targets: Sequence[Block] = successors(default=())
