from shapedtypes import Type
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'ApplyScaleOp',
]
class ApplyScaleOp(Operation, name='tosa.apply_scale'):
    value: Value = operand()
    multiplier: Value = operand()
    shift: Value = operand()
    result_type: Type = given_type()
    rounding_mode: str | None = attribute(_REQUIRED, default=None)
    double_round: bool | None = attribute(_REQUIRED, default=None, kw_only=True)
    result: Value = result()
    @classmethod
    def parse_attributes(cls, p: Parser, draft: Draft) -> None: ...
    def print_attributes(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
