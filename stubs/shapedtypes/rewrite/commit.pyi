from collections.abc import Callable
from collections.abc import Iterator
from contextlib import contextmanager
from shapedtypes.ir.operation import Operation
from typing import NamedTuple
class Change(NamedTuple):
    author: str
    op: Operation
@contextmanager
def observe(observer: Callable[[Change], None]) -> Iterator[None]: ...
