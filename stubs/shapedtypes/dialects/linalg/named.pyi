from collections.abc import Sequence
from shapedtypes.dialects.linalg.structured import StructuredOp
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import regions
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
class NamedOp(StructuredOp):
    stated_body: Sequence[Region] = regions(default=(), kw_only=True)
    @property
    def init(self) -> Value: ...
    @property
    def body(self) -> Region: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
