from collections.abc import Sequence
from shapedtypes import Type
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_types
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'ModuleOp',
    'UnrealizedConversionCastOp',
]
class ModuleOp(Operation, name='builtin.module'):
    body: Region = region()
    sym_name: str | None = attribute(_REQUIRED, default=None)
    sym_visibility: str | None = attribute(_REQUIRED, default=None)
    @classmethod
    def parse_body(cls, p: Parser, draft: Draft) -> None: ...
    def print_body(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class UnrealizedConversionCastOp(Operation, name='builtin.unrealized_conversion_cast'):
    inputs: Sequence[Value] = operands()
    result_types: Sequence[Type] = given_types()
    outputs: Sequence[Value] = results()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
