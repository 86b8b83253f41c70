from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar, overload

from shapedtypes.ir.blocks import Block
from shapedtypes.ir.operation import Operation
from shapedtypes.ir.values import Value

_Op = TypeVar("_Op", bound=Operation)
_Root = TypeVar("_Root", bound=Operation, contravariant=True)

class NoMatch(Exception):
    @property
    def reason(self) -> str: ...

Replacement: TypeAlias = Value | Operation | Sequence[Value] | NoMatch

class Rewriter:
    def __init__(self) -> None: ...
    def add(self, op: _Op, /) -> _Op: ...
    def merges(self, *ops: Operation) -> None: ...
    def split_block(self, blocks: Sequence[Block]) -> None: ...
    def replace(
        self, op: Operation, replacement: Value | Operation | Sequence[Value] | None, *, author: str
    ) -> None: ...

class Pattern(Generic[_Root]):
    function: Callable[[_Root, Rewriter], Replacement]
    roots: tuple[type[Operation], ...]
    benefit: int
    name: str
    def __init__(
        self, function: Callable[[_Root, Rewriter], Replacement], roots: tuple[type[Operation], ...], benefit: int
    ) -> None: ...
    def __call__(self, op: _Root, b: Rewriter, /) -> Replacement: ...
    def __repr__(self) -> str: ...

_Function: TypeAlias = Callable[[_Op, Rewriter], Replacement]

@overload
def pattern(function: _Function[_Op], /) -> Pattern[_Op]: ...
@overload
def pattern(*, benefit: int) -> Callable[[_Function[_Op]], Pattern[_Op]]: ...
def explain(op: Operation, patterns: Iterable[Pattern[Any]]) -> dict[str, str | None]: ...
