from shapedtypes.ir import Operation
from shapedtypes.rewrite.patterns import Pattern
from typing import Any
RANK_REDUCE_CONTRACTIONS_PATTERNS: tuple[Pattern[Any], ...]
def linalg_rank_reduce_contractions(module: Operation) -> None: ...
