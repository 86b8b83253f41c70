"""Running programs on NumPy, with MLIR's exact semantics and with undefined behaviour reported."""

from .data import Buffer, Data
from .errors import BudgetError, ExecutionError, InputError, UndefinedBehaviorError, UnsupportedError
from .machine import Jump, Machine, meaning
from .running import run

__all__ = [
    "BudgetError",
    "Buffer",
    "Data",
    "ExecutionError",
    "InputError",
    "Jump",
    "Machine",
    "UndefinedBehaviorError",
    "UnsupportedError",
    "meaning",
    "run",
]
