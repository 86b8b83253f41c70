from typing import Any

from shapedtypes.ir import Operation
from shapedtypes.rewrite.patterns import Pattern

DROP_LEADING_UNIT_DIMS_PATTERNS: tuple[Pattern[Any], ...]
DROP_UNIT_DIMS_PATTERNS: tuple[Pattern[Any], ...]
DROP_TRANSFER_UNIT_DIMS_PATTERNS: tuple[Pattern[Any], ...]
FLATTEN_TRANSFERS_PATTERNS: tuple[Pattern[Any], ...]
REDUCE_RANK_PATTERNS: tuple[Pattern[Any], ...]

def vector_drop_leading_unit_dims(module: Operation) -> None: ...
def vector_drop_unit_dims(module: Operation) -> None: ...
def vector_drop_transfer_unit_dims(module: Operation) -> None: ...
def vector_flatten_transfers(module: Operation, *, target_bitwidth: int | None = None) -> None: ...
