from collections.abc import Sequence
from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Attribute
from shapedtypes.types.interning import Type
class ConstantOp(Operation, name='arith.constant'):
    value: Attribute = attribute(REQUIRED)
    result: Value = result()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
def constant(b: Builder, value: int | float | complex, type: Type=...) -> Value: ...
