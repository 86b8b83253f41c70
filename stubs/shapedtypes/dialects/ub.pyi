from shapedtypes import Attribute
from shapedtypes import OpaqueAttr
from shapedtypes import Type
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import result
from typing import Any
from typing import Final
from typing import cast
__all__ = [
    'POISON',
    'PoisonOp',
    'UnreachableOp',
]
POISON: Final[OpaqueAttr]
class PoisonOp(Operation, name='ub.poison'):
    result_type: Type = given_type()
    value: Attribute = attribute(_REQUIRED, default=cast(Any, ...), kw_only=True)
    result: Value = result()
class UnreachableOp(Operation, name='ub.unreachable'): ...
