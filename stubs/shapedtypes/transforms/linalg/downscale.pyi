from shapedtypes.ir import Operation
from shapedtypes.rewrite.patterns import Pattern
from typing import Any
DOWNSCALE_CONV_PATTERNS: tuple[Pattern[Any], ...]
DOWNSCALE_CONV_TO_NAMED_PATTERNS: tuple[Pattern[Any], ...]
TILE_CONV_PATTERNS: tuple[Pattern[Any], ...]
def linalg_downscale_conv(module: Operation, *, tile: bool=False) -> None: ...
