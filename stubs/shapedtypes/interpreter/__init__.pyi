from shapedtypes.interpreter.data import Buffer, Data
from shapedtypes.interpreter.errors import (
    BudgetError,
    ExecutionError,
    InputError,
    UndefinedBehaviorError,
    UnsupportedError,
)
from shapedtypes.interpreter.machine import Jump, Machine, meaning
from shapedtypes.interpreter.running import run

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
