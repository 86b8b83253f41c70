import typing_extensions
from collections.abc import Callable
from collections.abc import Iterable
from collections.abc import Iterator
from collections.abc import Sequence
from contextlib import contextmanager
from shapedtypes.ir import Block
from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
from shapedtypes.ir import Trait
from shapedtypes.ir import Value
from typing import Generic
from typing import NamedTuple
from typing import TypeAlias
from typing import TypeVar
from typing import overload
__all__ = [
    'Change',
    'Mutator',
    'NoMatch',
    'Pass',
    'Pattern',
    'Replacement',
    'Rewriter',
    'Visitor',
    'add_folded',
    'apply_patterns',
    'explain',
    'observe',
    'pattern',
    'register_pass',
    'run_passes',
]
class Change(NamedTuple):
    author: str
    op: Operation
class _Dispatching:
    def __init_subclass__(cls) -> None: ...
_Op = TypeVar('_Op', bound=Operation)
class Rewriter:
    def __init__(self) -> None: ...
    def add(self, op: _Op, /) -> _Op: ...
    def merges(self, *ops: Operation) -> None: ...
    def split_block(self, blocks: Sequence[Block]) -> None: ...
    def replace(self, op: Operation, replacement: Value | Operation | Sequence[Value] | None, *, author: str) -> None: ...
_Op2 = TypeVar('_Op2', bound=Operation)
class Mutator(_Dispatching):
    rewriter: Rewriter
    def add(self, op: _Op2, /) -> _Op2: ...
    def run(self, root: Operation, *, reverse: bool=False) -> bool: ...
class NoMatch(Exception):
    @property
    def reason(self) -> str: ...
Pass: TypeAlias = Callable[[Operation], object]
_Root = typing_extensions.TypeVar('_Root', bound=Operation, default=Operation, covariant=True)
Replacement: TypeAlias = Value | Operation | Sequence[Value] | NoMatch
class Pattern(Generic[_Root]):
    function: Callable[..., Replacement]
    roots: tuple[type[Operation], ...]
    benefit: int
    name: str
    def __init__(self, function: Callable[[_Root, Rewriter], Replacement], roots: tuple[type[Operation], ...], benefit: int=1, traits: Iterable[Trait]=()) -> None: ...
    def __call__(self, op: Operation, b: Rewriter, /) -> Replacement: ...
    def __repr__(self) -> str: ...
    def is_for(self, kind: type[Operation]) -> bool: ...
    def only_for(self, *roots: type[Operation]) -> Pattern[_Root]: ...
class Visitor(_Dispatching):
    def run(self, root: Operation) -> None: ...
def add_folded(b: Builder, op: Operation) -> Value: ...
def apply_patterns(root: Operation, patterns: Iterable[Pattern]=(), *, fold: bool=True, max_depth: int | None=None) -> bool: ...
def explain(op: Operation, patterns: Iterable[Pattern]) -> dict[str, str | None]: ...
@contextmanager
def observe(observer: Callable[[Change], None]) -> Iterator[None]: ...
_Function: TypeAlias = Callable[[_Op, Rewriter], Replacement]
@overload
def pattern(function: _Function[_Op], /) -> Pattern[_Op]: ...
@overload
def pattern(*, benefit: int=1, traits: Iterable[Trait]=()) -> Callable[[_Function[_Op]], Pattern[_Op]]: ...
_P = TypeVar('_P', bound=Callable[..., object])
def register_pass(function: _P) -> _P: ...
def run_passes(module: Operation, passes: Iterable[Pass]) -> None: ...
