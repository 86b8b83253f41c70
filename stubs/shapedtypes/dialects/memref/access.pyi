from collections.abc import Sequence
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
class _Value(Operation):
    value: Value = operand()
class _Access(Operation):
    memref: Value = operand()
    indices: Sequence[Value] = operands()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _PlainAccess(_Access):
    nontemporal: bool = attribute(REQUIRED, default=False, kw_only=True)
    alignment: int | None = attribute(REQUIRED, default=None, kw_only=True)
class LoadOp(_PlainAccess, name='memref.load'):
    result: Value = result()
class StoreOp(_PlainAccess, _Value, name='memref.store'): ...
class PrefetchOp(_Access, name='memref.prefetch'):
    is_write: bool = attribute(REQUIRED)
    locality_hint: int = attribute(REQUIRED)
    is_data_cache: bool = attribute(REQUIRED)
    @classmethod
    def parse_hints(cls, p: Parser, draft: Draft) -> None: ...
    def print_hints(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class _Kind(Operation):
    kind: str = attribute(REQUIRED)
class AtomicRMWOp(_Access, _Value, _Kind, name='memref.atomic_rmw'):
    memref: Value = operand()
    result: Value = result()
    def verify(self) -> None: ...
class AtomicYieldOp(Operation, name='memref.atomic_yield'):
    value: Value = operand()
class GenericAtomicRMWOp(_Access, name='memref.generic_atomic_rmw'):
    memref: Value = operand()
    body: Region = region()
    result: Value = result()
    def verify(self) -> None: ...
class CopyOp(Operation, name='memref.copy'):
    source: Value = operand()
    target: Value = operand()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
