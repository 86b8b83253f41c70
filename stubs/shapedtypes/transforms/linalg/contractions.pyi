from typing import Any

from shapedtypes.ir import Operation
from shapedtypes.rewrite.patterns import Pattern

RANK_REDUCE_CONTRACTIONS_PATTERNS: tuple[Pattern[Any], ...]

def linalg_rank_reduce_contractions(module: Operation) -> None: ...
