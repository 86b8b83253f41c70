from collections.abc import Iterable
from shapedtypes import _ArrayMap
from shapedtypes.ir import Operation
from shapedtypes.rewrite import Pass
from shapedtypes.rewrite import Pattern
__all__ = [
    'assert_equivalent',
    'assert_preserved',
]
def assert_equivalent(before: Operation | str, after: Operation | str, *, seed: int=0, prove: bool=False, map_inputs: _ArrayMap | None=None, map_results: _ArrayMap | None=None) -> None: ...
def assert_preserved(program: Operation | str, *rewrites: Pattern | Iterable[Pattern] | Pass, seed: int=0, must_apply: bool=False, prove: bool=False) -> Operation: ...
