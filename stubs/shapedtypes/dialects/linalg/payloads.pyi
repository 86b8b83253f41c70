from collections.abc import Sequence
from shapedtypes.dialects.linalg.structured import StructuredOp
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.maps import AffineMap
class _PayloadOp(StructuredOp):
    def argument_names(self, region: Region) -> Sequence[str | None]: ...
class MapOp(_PayloadOp, name='linalg.map'):
    inputs: Sequence[Value] = operands()
    init: Value = operand()
    body: Region = region()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
class ReduceOp(_PayloadOp, name='linalg.reduce'):
    inputs: Sequence[Value] = operands()
    inits: Sequence[Value] = operands()
    dimensions: Sequence[int] = attribute(REQUIRED)
    body: Region = region()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
