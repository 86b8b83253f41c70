from collections.abc import Callable
from collections.abc import Sequence
from shapedtypes.ir import Block
from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Type
class ForOp(Operation, name='scf.for'):
    lower: Value = operand()
    upper: Value = operand()
    step: Value = operand()
    inits: Sequence[Value] = operands()
    body: Region = region()
    outputs: Sequence[Value] = results()
    unsigned: bool = attribute(REQUIRED, default=False, kw_only=True)
    @property
    def induction_variable(self) -> Value: ...
    @property
    def carried(self) -> tuple[Value, ...]: ...
    @property
    def yielded(self) -> tuple[Value, ...]: ...
    def indices(self, lower: int, upper: int, step: int) -> range | None: ...
    @property
    def constant_indices(self) -> range | None: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
def for_loop(b: Builder, lower: int | Value, upper: int | Value, step: int | Value, inits: Sequence[Value], body: Callable[[Block, Value, Sequence[Value]], Sequence[Value]]) -> Sequence[Value]: ...
class ConditionOp(Operation, name='scf.condition'):
    condition: Value = operand()
    values: Sequence[Value] = operands(default=())
class WhileOp(Operation, name='scf.while'):
    inits: Sequence[Value] = operands()
    before: Region = region()
    after: Region = region()
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
