from collections.abc import Iterator
from collections.abc import Sequence
from shapedtypes import Type
from shapedtypes.dialects import _ReturnLike
from shapedtypes.dialects.interfaces import KnowsSizes
from shapedtypes.dialects.interfaces import SizeRule
from shapedtypes.ir import Effect
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'ScanOp',
    'YieldOp',
]
class ScanOp(KnowsSizes, name='tm_tensor.scan'):
    dimension: int = attribute(_REQUIRED)
    inclusive: bool = attribute(_REQUIRED)
    inputs: Sequence[Value] = operands()
    inits: Sequence[Value] = operands()
    body: Region = region()
    outputs: Sequence[Value] = results()
    @classmethod
    def parse_groups(cls, p: Parser, draft: Draft) -> None: ...
    def print_groups(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def effect(self) -> Effect: ...
    def verify(self) -> None: ...
    def size_rules(self) -> Iterator[SizeRule]: ...
class YieldOp(_ReturnLike, name='tm_tensor.yield'): ...
