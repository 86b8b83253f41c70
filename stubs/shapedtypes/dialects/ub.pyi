from typing import Final

from shapedtypes.ir import Operation, Value, attribute, given_type, result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.extensions import OpaqueAttr
from shapedtypes.types.interning import Attribute, Type

__all__ = ["POISON", "PoisonOp", "UnreachableOp"]
POISON: Final[OpaqueAttr]

class PoisonOp(Operation, name="ub.poison"):
    result_type: Type = given_type()
    value: Attribute = attribute(REQUIRED, default=..., kw_only=True)
    result: Value = result()

class UnreachableOp(Operation, name="ub.unreachable"): ...
