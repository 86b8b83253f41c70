from collections.abc import Sequence

from shapedtypes.ir import Builder, Operation, Value, attribute, result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Attribute, Type

class ConstantOp(Operation, name="arith.constant"):
    value: Attribute = attribute(REQUIRED)
    result: Value = result()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...

def constant(b: Builder, value: int | float | complex, type: Type = ...) -> Value: ...
