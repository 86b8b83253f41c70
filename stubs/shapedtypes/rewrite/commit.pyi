from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from shapedtypes.ir.operation import Operation

class Change(NamedTuple):
    author: str
    op: Operation

@contextmanager
def observe(observer: Callable[[Change], None]) -> Iterator[None]: ...
