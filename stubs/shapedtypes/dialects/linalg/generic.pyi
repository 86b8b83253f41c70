from collections.abc import Callable
from collections.abc import Sequence
from shapedtypes.dialects.linalg.structured import StructuredOp
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.types.maps import AffineMap
def make_body(values: Sequence[Value], compute: Callable[..., Value | Sequence[Value]]) -> Region: ...
class GenericOp(StructuredOp, name='linalg.generic'):
    inputs: Sequence[Value] = operands()
    inits: Sequence[Value] = operands()
    indexing_maps: Sequence[AffineMap] = attribute(REQUIRED)
    iterator_types: Sequence[str] = attribute(REQUIRED)
    body: Region = region()
    doc: str | None = attribute(REQUIRED, default=None, kw_only=True)
    library_call: str | None = attribute(REQUIRED, default=None, kw_only=True)
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def as_generic(self) -> GenericOp: ...
    def argument_names(self, region: Region) -> Sequence[str | None]: ...
