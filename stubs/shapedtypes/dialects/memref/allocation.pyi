from collections.abc import Sequence
from shapedtypes.dialects._sizes import Index
from shapedtypes.dialects._sizes import KnowsSizes
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import given_types
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.interning import Attribute
from shapedtypes.types.interning import Type
from shapedtypes.types.shaped import MemRefType
class Allocation(KnowsSizes):
    result_type: MemRefType = given_type()
    dynamic_sizes: Sequence[Value] = operands(default=())
    symbol_operands: Sequence[Value] = operands(default=())
    alignment: int | None = attribute(REQUIRED, default=None, kw_only=True)
    result: Value[MemRefType] = result()
    @property
    def sizes(self) -> tuple[int | Value, ...]: ...
    def verify(self) -> None: ...
    def result_size(self, result: Value, dim: int) -> Index: ...
class AllocOp(Allocation, name='memref.alloc'): ...
class AllocaOp(Allocation, name='memref.alloca'):
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class ReallocOp(Operation, name='memref.realloc'):
    source: Value = operand()
    result_type: MemRefType = given_type()
    size: Value | None = optional_operand(default=None)
    alignment: int | None = attribute(REQUIRED, default=None, kw_only=True)
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
class DeallocOp(Operation, name='memref.dealloc'):
    memref: Value = operand()
    def fold(self) -> Folded | None: ...
class AllocaScopeReturnOp(Operation, name='memref.alloca_scope.return'):
    values: Sequence[Value] = operands(default=())
class AllocaScopeOp(Operation, name='memref.alloca_scope'):
    body: Region = region()
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class GlobalOp(Operation, name='memref.global'):
    sym_name: str = attribute(REQUIRED)
    type: MemRefType = attribute(REQUIRED)
    initial_value: Attribute | None = attribute(REQUIRED, default=None)
    sym_visibility: str | None = attribute(REQUIRED, default=None, kw_only=True)
    constant: bool = attribute(REQUIRED, default=False, kw_only=True)
    alignment: int | None = attribute(REQUIRED, default=None, kw_only=True)
    @classmethod
    def parse_value(cls, p: Parser, draft: Draft) -> None: ...
    def print_value(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class GetGlobalOp(Operation, name='memref.get_global'):
    symbol: str = attribute(REQUIRED)
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result()
    def verify(self) -> None: ...
