"""What each elementwise op of arith and math computes, stated once for both folds and the interpreter.

A meaning is a function `(n, *operands)` that returns its result, or a tuple of them. It uses only Python's operators
and the methods of `n`, a `Numbers`, so the same lines run on Python numbers here and on whole NumPy arrays there.

An integer comes in signed, even an `i1`. Whoever calls a meaning wraps or rounds its result to the result's type.
"""

from . import floats, integers
from .floats import nearest
from .numbers import Meaning, Numbers, Undefined

__all__ = ["MEANINGS", "Meaning", "Numbers", "Undefined", "nearest"]

MEANINGS: dict[str, Meaning] = integers.MEANINGS | floats.MEANINGS
