from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeVar

from shapedtypes.ir.operation import Operation

Pass: TypeAlias = Callable[[Operation], object]
_P = TypeVar("_P", bound=Callable[..., object])

def register_pass(function: _P) -> _P: ...
def run_passes(module: Operation, passes: Iterable[Pass]) -> None: ...
