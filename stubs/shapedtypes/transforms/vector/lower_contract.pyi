from shapedtypes.ir import Operation
from shapedtypes.rewrite import Pattern
from typing import Any
from typing import Literal
CONTRACT_TO_DOT_PATTERNS: tuple[Pattern[Any], ...]
CONTRACT_TO_OUTER_PRODUCT_PATTERNS: tuple[Pattern[Any], ...]
def vector_lower_contract(module: Operation, *, strategy: Literal['dot', 'outerproduct']='dot') -> None: ...
