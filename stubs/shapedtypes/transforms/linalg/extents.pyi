from shapedtypes.ir import Operation
from shapedtypes.rewrite.patterns import Pattern
from typing import Any
FOLD_UNIT_EXTENT_DIMS_PATTERNS: tuple[Pattern[Any], ...]
def linalg_fold_unit_extent_dims(module: Operation) -> None: ...
