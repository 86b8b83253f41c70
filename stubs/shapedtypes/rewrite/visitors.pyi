from typing import TypeVar

from shapedtypes.ir.operation import Operation
from shapedtypes.rewrite.patterns import Rewriter

_Op = TypeVar("_Op", bound=Operation)

class _Dispatching:
    def __init_subclass__(cls) -> None: ...

class Visitor(_Dispatching):
    def run(self, root: Operation) -> None: ...

class Mutator(_Dispatching):
    rewriter: Rewriter
    def add(self, op: _Op, /) -> _Op: ...
    def run(self, root: Operation, *, reverse: bool = False) -> bool: ...
