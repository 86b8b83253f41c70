from collections.abc import Sequence
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_types
from shapedtypes.ir import operand
from shapedtypes.ir import region
from shapedtypes.ir import regions
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Type
class ExecuteRegionOp(Operation, name='scf.execute_region'):
    body: Region = region()
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    no_inline: bool = attribute(REQUIRED, default=False, kw_only=True)
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class IfOp(Operation, name='scf.if'):
    condition: Value = operand()
    then_region: Region = region()
    else_region: Region = region(default=None)
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class IndexSwitchOp(Operation, name='scf.index_switch'):
    selector: Value = operand()
    default_region: Region = region()
    cases: Sequence[int] = attribute(REQUIRED)
    case_regions: Sequence[Region] = regions()
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def region_for(self, selector: int) -> Region: ...
    def verify(self) -> None: ...
