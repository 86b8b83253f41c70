from numpy.typing import ArrayLike
from shapedtypes.interpreter.data import Array
from shapedtypes.ir import Operation
from typing import TextIO
def run(program: Operation, *inputs: ArrayLike, function: str | None=None, vscale: int=2, max_steps: int=..., max_bytes: int=..., output: TextIO | None=None) -> list[Array]: ...
