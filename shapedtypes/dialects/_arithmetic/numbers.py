"""The few steps of a meaning that Python's operators do not cover, on Python numbers."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

Number: TypeAlias = Any
"""An int, a float or a bool; in the interpreter, also an array of them."""
Meaning: TypeAlias = Callable[..., Number]


class Undefined(Exception):
    """An op has no meaning for these operands. The message goes on from the op's name: "divides by zero"."""


class Numbers:
    """One evaluation of an op. `source` and `target` are the element types of its first operand and first result."""

    __slots__ = ("op", "source", "target", "poison")

    def __init__(self, op: Any, source: Any, target: Any) -> None:
        self.op, self.source, self.target = op, source, target
        self.poison: Number = False
        """Where the results are poison. A meaning adds to it."""

    def forbid(self, condition: Number, message: str) -> None:
        if condition:
            raise Undefined(message)

    def where(self, condition: Number, then: Number, otherwise: Number) -> Number:
        return then if condition else otherwise

    def each(self, function: Callable[..., int | float], kind: type[int | float], *operands: Number) -> Number:
        """A Python function of single numbers, for what has no form on whole arrays."""
        return function(*operands)

    def unsigned(self, integer: Number) -> Number:
        return integer & (1 << self.source.width) - 1

    def wide(self, number: Number) -> Number:
        """An operand with room to spare: a float as a double, and an integer such that a product of two is exact."""
        return number

    def to_float(self, integer: Number) -> Number:
        """A double that rounds to the same `target` as the integer does."""
        return integer_to_float(integer, self.target.width < 64)

    def to_integer(self, whole: Number) -> Number:
        """The integer of a whole float that fits `target`, signed or unsigned."""
        return int(whole)

    def divide(self, a: Number, b: Number) -> Number:
        return a / b if b else a * math.copysign(math.inf, b)

    def signbit(self, a: Number) -> Number:
        return math.copysign(1, a) < 0

    def call(self, name: str, *operands: Number) -> Number:
        """The function of C's math library with this name, on doubles. It gives NaN or infinity, never an error."""
        try:
            return _ROUNDINGS[name](*operands) if name in _ROUNDINGS else getattr(math, name)(*operands)
        except (ValueError, OverflowError) as fault:
            x, is_overflow = operands[0], isinstance(fault, OverflowError)
        if name == "pow" and (is_overflow or x == 0):
            return math.copysign(math.inf, x) if operands[1] % 2 == 1 else math.inf
        if is_overflow or (name == "atanh" and abs(x) == 1):
            return math.inf if name == "cosh" else math.copysign(math.inf, x)
        return -math.inf if name.startswith("log") and x == -(name == "log1p") else math.nan


def integer_to_float(integer: int, rounds_again: bool) -> float:
    magnitude = abs(integer)
    if rounds_again and (cut := magnitude.bit_length() - 53) > 0:  # rounding to odd makes a second rounding harmless
        magnitude = (magnitude >> cut | bool(magnitude & (1 << cut) - 1)) << cut
    try:
        value = float(magnitude)
    except OverflowError:
        value = math.inf
    return -value if integer < 0 else value


def _keeping_float(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


_ROUNDINGS = {
    "ceil": _keeping_float(math.ceil),
    "floor": _keeping_float(math.floor),
    "rint": _keeping_float(round),
    "trunc": _keeping_float(math.trunc),
}
