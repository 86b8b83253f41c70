"""The meanings of the ops on integers.

An array of integers may wrap around at any width from that of its type up, so whatever needs the bits above that
width asks for `n.wide` operands.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TypeAlias

from .numbers import Meaning, Number, Numbers

_Operator: TypeAlias = Callable[[Number, Number], Number]


def _keep_promises(n: Numbers, function: Callable[..., Number], *operands: Number) -> None:
    """Poison where `nsw` or `nuw` says that the exact result fits, and it does not."""
    flags, size = n.op.overflow, 1 << n.target.width
    if "nsw" in flags:
        exact = function(*map(n.wide, operands))
        n.poison = n.poison | (exact < -(size >> 1)) | (exact > (size - 1) >> 1)
    if "nuw" in flags:
        exact = function(*[n.wide(n.unsigned(operand)) for operand in operands])
        n.poison = n.poison | (exact < 0) | (exact >= size)


def _wrapping(function: Callable[..., Number]) -> Meaning:
    def meaning(n: Numbers, *operands: Number) -> Number:
        _keep_promises(n, function, *operands)
        return function(*operands)

    return meaning


def _unsigned(meaning: Meaning) -> Meaning:
    return lambda n, *operands: meaning(n, *map(n.unsigned, operands))


def _dividing(answer: Callable[[Number, Number, Number, Number], Number], *, signed: bool) -> Meaning:
    """`answer` is given the quotient rounded down, its remainder, the divisor, and whether truncating goes up."""

    def meaning(n: Numbers, a: Number, b: Number) -> Number:
        n.forbid(b == 0, "divides by zero")
        if signed:
            n.forbid((a == -(1 << n.source.width >> 1)) & (b == -1), f"divides the least {n.source} by -1")
        rest = a % b
        if getattr(n.op, "exact", False):
            n.poison = rest != 0
        return answer(a // b, rest, b, (rest != 0) & ((a < 0) != (b < 0)))

    return meaning if signed else _unsigned(meaning)


def _distance(n: Numbers, b: Number) -> Number:
    n.poison = (b < 0) | (b >= n.source.width)
    return n.where(n.poison, 0, b)


def _shift_left(n: Numbers, a: Number, b: Number) -> Number:
    _keep_promises(n, operator.lshift, a, distance := _distance(n, b))
    return a << distance


def _shift_right(n: Numbers, a: Number, b: Number) -> Number:
    shifted = a >> (distance := _distance(n, b))
    if n.op.exact:
        n.poison = n.poison | (shifted << distance != a)
    return shifted


def _add_extended(n: Numbers, a: Number, b: Number) -> tuple[Number, Number]:
    return a + b, n.unsigned(a + b) < n.unsigned(a)


def _multiply_extended(n: Numbers, a: Number, b: Number) -> tuple[Number, Number]:
    product = n.wide(a) * n.wide(b)
    return product, product >> n.source.width


RELATIONS: dict[str, _Operator] = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def _compare(n: Numbers, a: Number, b: Number) -> Number:
    predicate = n.op.predicate
    return RELATIONS[predicate[-2:]](*(map(n.unsigned, (a, b)) if predicate[0] == "u" else (a, b)))


def _power(n: Numbers, a: Number, b: Number) -> Number:
    n.forbid((a == 0) & (b < 0), "raises zero to a negative power")
    size = 1 << n.source.width
    return n.each(lambda x, y: pow(x, abs(y), size) if y >= 0 or abs(x) == 1 else 0, int, a, b)


def _counting(count: Callable[[int, int], int]) -> Meaning:
    return lambda n, a: n.each(lambda bits: count(bits, n.source.width), int, n.unsigned(a))


def _greater(n: Numbers, a: Number, b: Number) -> Number:
    return n.where(a > b, a, b)


def _lesser(n: Numbers, a: Number, b: Number) -> Number:
    return n.where(a < b, a, b)


MEANINGS: dict[str, Meaning] = {
    "arith.divsi": _dividing(lambda down, rest, b, up: down + up, signed=True),
    "arith.divui": _dividing(lambda down, rest, b, up: down, signed=False),
    "arith.floordivsi": _dividing(lambda down, rest, b, up: down, signed=True),
    "arith.ceildivsi": _dividing(lambda down, rest, b, up: down + (rest != 0), signed=True),
    "arith.ceildivui": _dividing(lambda down, rest, b, up: down + (rest != 0), signed=False),
    "arith.remsi": _dividing(lambda down, rest, b, up: rest - b * up, signed=True),
    "arith.remui": _dividing(lambda down, rest, b, up: rest, signed=False),
    "math.ipowi": _power,
    "arith.addi": _wrapping(operator.add),
    "arith.subi": _wrapping(operator.sub),
    "arith.muli": _wrapping(operator.mul),
    "arith.andi": lambda n, a, b: a & b,
    "arith.ori": lambda n, a, b: a | b,
    "arith.xori": lambda n, a, b: a ^ b,
    "arith.shli": _shift_left,
    "arith.shrsi": _shift_right,
    "arith.shrui": _unsigned(_shift_right),
    "arith.maxsi": _greater,
    "arith.maxui": _unsigned(_greater),
    "arith.minsi": _lesser,
    "arith.minui": _unsigned(_lesser),
    "arith.addui_extended": _add_extended,
    "arith.mulsi_extended": _multiply_extended,
    "arith.mului_extended": _unsigned(_multiply_extended),
    "arith.cmpi": _compare,
    "arith.extsi": lambda n, a: a,
    "arith.extui": lambda n, a: n.unsigned(a),
    "arith.trunci": _wrapping(lambda a: a),
    "arith.index_cast": lambda n, a: a,
    "arith.index_castui": lambda n, a: n.unsigned(a),
    "arith.sitofp": lambda n, a: n.to_float(a),
    "arith.uitofp": lambda n, a: n.to_float(n.unsigned(a)),
    "math.absi": lambda n, a: abs(a),
    "math.ctlz": _counting(lambda bits, width: width - bits.bit_length()),
    "math.cttz": _counting(lambda bits, width: (bits & -bits).bit_length() - 1 if bits else width),
    "math.ctpop": _counting(lambda bits, width: bits.bit_count()),
}
