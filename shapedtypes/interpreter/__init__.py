"""Running programs on NumPy, with MLIR's exact semantics and with undefined behaviour reported."""

from .. import ir, rewrite  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
from .data import Buffer, Data
from .errors import BudgetError, ExecutionError, InputError, UndefinedBehaviorError, UnsupportedError
from .machine import Jump, Machine, broadcasting, meaning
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
    "broadcasting",
    "meaning",
    "run",
]
