from shapedtypes.interpreter.data import Buffer
from shapedtypes.interpreter.data import Data
from shapedtypes.interpreter.errors import BudgetError
from shapedtypes.interpreter.errors import ExecutionError
from shapedtypes.interpreter.errors import InputError
from shapedtypes.interpreter.errors import UndefinedBehaviorError
from shapedtypes.interpreter.errors import UnsupportedError
from shapedtypes.interpreter.machine import Jump
from shapedtypes.interpreter.machine import Machine
from shapedtypes.interpreter.machine import meaning
from shapedtypes.interpreter.running import run
__all__ = ['BudgetError', 'Buffer', 'Data', 'ExecutionError', 'InputError', 'Jump', 'Machine', 'UndefinedBehaviorError', 'UnsupportedError', 'meaning', 'run']
