from collections.abc import Iterable
from typing import Any

from shapedtypes.ir.operation import Operation
from shapedtypes.rewrite.patterns import Pattern

def apply_patterns(
    root: Operation, patterns: Iterable[Pattern[Any]] = (), *, fold: bool = True, max_depth: int | None = None
) -> bool: ...
def is_dead(op: Operation) -> bool: ...
