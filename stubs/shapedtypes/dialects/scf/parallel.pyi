from collections.abc import Sequence
from shapedtypes.dialects._operands import InspectsOperands
from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import regions
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Attribute
class ReduceReturnOp(Operation, name='scf.reduce.return'):
    value: Value = operand()
class ReduceOp(Operation, name='scf.reduce'):
    values: Sequence[Value] = operands(default=())
    reductions: Sequence[Region] = regions(default=())
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class ParallelOp(InspectsOperands, name='scf.parallel'):
    lower: Sequence[Value] = operands()
    upper: Sequence[Value] = operands()
    steps: Sequence[Value] = operands()
    inits: Sequence[Value] = operands()
    body: Region = region()
    outputs: Sequence[Value] = results()
    @property
    def induction_variables(self) -> tuple[Value, ...]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
class InParallelOp(Operation, name='scf.forall.in_parallel'):
    body: Region = region()
    @classmethod
    def parse_body(cls, p: Parser, draft: Draft) -> None: ...
    def print_body(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class ForallOp(Operation, name='scf.forall'):
    lower: Sequence[int | Value] = mixed_indices(REQUIRED)
    upper: Sequence[int | Value] = mixed_indices(REQUIRED)
    steps: Sequence[int | Value] = mixed_indices(REQUIRED)
    inits: Sequence[Value] = operands()
    body: Region = region()
    outputs: Sequence[Value] = results()
    mapping: Sequence[Attribute] | None = attribute(REQUIRED, default=None, kw_only=True)
    @property
    def induction_variables(self) -> tuple[Value, ...]: ...
    @property
    def shared(self) -> tuple[Value, ...]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
