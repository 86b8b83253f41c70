from collections.abc import Callable
from collections.abc import Iterable
from shapedtypes.ir.operation import Operation
from typing import TypeAlias
from typing import TypeVar
Pass: TypeAlias = Callable[[Operation], object]
_P = TypeVar('_P', bound=Callable[..., object])
def register_pass(function: _P) -> _P: ...
def run_passes(module: Operation, passes: Iterable[Pass]) -> None: ...
