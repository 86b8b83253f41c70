from collections.abc import Callable
from collections.abc import Sequence
from shapedtypes import Attribute
from shapedtypes import Type
from shapedtypes.dialects import _InspectsOperands
from shapedtypes.dialects import _ReturnLike
from shapedtypes.dialects import _ReturnsOne
from shapedtypes.dialects.interfaces import CarriesValues
from shapedtypes.ir import Block
from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_types
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import regions
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'ConditionOp',
    'ExecuteRegionOp',
    'ForOp',
    'ForallOp',
    'IfOp',
    'InParallelOp',
    'IndexSwitchOp',
    'ParallelOp',
    'ReduceOp',
    'ReduceReturnOp',
    'WhileOp',
    'YieldOp',
    'for_loop',
]
class _IfThenElse(Operation):
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class ConditionOp(Operation, name='scf.condition'):
    condition: Value = operand()
    values: Sequence[Value] = operands(default=())
class ExecuteRegionOp(Operation, name='scf.execute_region'):
    body: Region = region()
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    no_inline: bool = attribute(_REQUIRED, default=False, kw_only=True)
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class ForOp(CarriesValues, name='scf.for'):
    lower: Value = operand()
    upper: Value = operand()
    step: Value = operand()
    inits: Sequence[Value] = operands()
    body: Region = region()
    outputs: Sequence[Value] = results()
    unsigned: bool = attribute(_REQUIRED, default=False, kw_only=True)
    @property
    def induction_variable(self) -> Value: ...
    @property
    def carried(self) -> tuple[Value, ...]: ...
    @property
    def yielded(self) -> tuple[Value, ...]: ...
    def unchanging_value(self, argument: Value) -> Value | None: ...
    def indices(self, lower: int, upper: int, step: int) -> range | None: ...
    @property
    def constant_indices(self) -> range | None: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class ForallOp(Operation, name='scf.forall'):
    lower: Sequence[int | Value] = mixed_indices(_REQUIRED)
    upper: Sequence[int | Value] = mixed_indices(_REQUIRED)
    steps: Sequence[int | Value] = mixed_indices(_REQUIRED)
    inits: Sequence[Value] = operands()
    body: Region = region()
    outputs: Sequence[Value] = results()
    mapping: Sequence[Attribute] | None = attribute(_REQUIRED, default=None, kw_only=True)
    @property
    def induction_variables(self) -> tuple[Value, ...]: ...
    @property
    def shared(self) -> tuple[Value, ...]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class IfOp(_IfThenElse, name='scf.if'):
    condition: Value = operand()
    then_region: Region = region()
    else_region: Region = region(default=None)
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
class InParallelOp(Operation, name='scf.forall.in_parallel'):
    body: Region = region()
    @classmethod
    def parse_body(cls, p: Parser, draft: Draft) -> None: ...
    def print_body(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class IndexSwitchOp(Operation, name='scf.index_switch'):
    selector: Value = operand()
    default_region: Region = region()
    cases: Sequence[int] = attribute(_REQUIRED)
    case_regions: Sequence[Region] = regions()
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def region_for(self, selector: int) -> Region: ...
    def verify(self) -> None: ...
class ParallelOp(_InspectsOperands, name='scf.parallel'):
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
class ReduceOp(Operation, name='scf.reduce'):
    values: Sequence[Value] = operands(default=())
    reductions: Sequence[Region] = regions(default=())
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class ReduceReturnOp(_ReturnsOne, name='scf.reduce.return'): ...
class WhileOp(CarriesValues, name='scf.while'):
    inits: Sequence[Value] = operands()
    before: Region = region()
    after: Region = region()
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class YieldOp(_ReturnLike, name='scf.yield'): ...
def for_loop(b: Builder, lower: int | Value, upper: int | Value, step: int | Value, inits: Sequence[Value], body: Callable[[Block, Value, Sequence[Value]], Sequence[Value]]) -> Sequence[Value]: ...
