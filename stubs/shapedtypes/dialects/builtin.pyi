from collections.abc import Sequence

from shapedtypes.ir import Folded, Operation, Region, Value, attribute, given_types, operands, region, results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft, Parser, Printer
from shapedtypes.types.interning import Type

__all__ = ["ModuleOp", "UnrealizedConversionCastOp"]

class ModuleOp(Operation, name="builtin.module"):
    body: Region = region()
    sym_name: str | None = attribute(REQUIRED, default=None)
    sym_visibility: str | None = attribute(REQUIRED, default=None)
    @classmethod
    def parse_body(cls, p: Parser, draft: Draft) -> None: ...
    def print_body(self, p: Printer) -> str: ...
    def verify(self) -> None: ...

class UnrealizedConversionCastOp(Operation, name="builtin.unrealized_conversion_cast"):
    inputs: Sequence[Value] = operands()
    result_types: Sequence[Type] = given_types()
    outputs: Sequence[Value] = results()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
