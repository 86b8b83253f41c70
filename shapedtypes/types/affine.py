"""Affine expressions, simplified as they are built, in the way that MLIR simplifies them.

The rules matter beyond taste: a layout map is part of a memref type, so two spellings that MLIR takes for one
must be one object here too.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias, TypeVar, final

from .dims import whole_number
from .errors import InvalidTypeError
from .interning import Interned, Show, intern
from .limits import INT64_MAX, INT64_MIN, MAX_NESTING

Coordinate = TypeVar("Coordinate")
Operator: TypeAlias = Literal["+", "*", "floordiv", "ceildiv", "mod"]
_ARITHMETIC: dict[Operator, Callable[..., Any]] = {
    "+": lambda a, b: a + b,
    "*": lambda a, b: a * b,
    "floordiv": lambda a, b: a // b,
    "ceildiv": lambda a, b: -(-a // b),
    "mod": lambda a, b: a % b,
}


class AffineExpr(Interned, init=False):
    """An expression of dims, symbols and constants. Combine them with `+`, `-`, `*`, `//`, `%` and `ceildiv`."""

    __slots__ = ()

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return _add(self, as_expr(other))

    def __radd__(self, other: int) -> AffineExpr:
        return _add(as_expr(other), self)

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -as_expr(other)

    def __rsub__(self, other: int) -> AffineExpr:
        return other + -self

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return _multiply(self, as_expr(other))

    def __rmul__(self, other: int) -> AffineExpr:
        return _multiply(as_expr(other), self)

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("floordiv", self, as_expr(other))

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _modulo(self, as_expr(other))

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("ceildiv", self, as_expr(other))

    def walk(self) -> Iterator[AffineExpr]:
        """This expression and all that are inside it, from left to right."""
        stack = [self]
        while stack:
            expr = stack.pop()
            yield expr
            if isinstance(expr, AffineBinary):
                stack += expr.rhs, expr.lhs

    @property
    def dims(self) -> frozenset[int]:
        """The positions of the dims that occur in it."""
        return frozenset(expr.position for expr in self.walk() if isinstance(expr, AffineDim))

    def substitute(
        self, dims: Sequence[AffineExpr | int], symbols: Sequence[AffineExpr | int] | None = None
    ) -> AffineExpr:
        """The expression with `dims[n]` for dim n, and `symbols[n]` for symbol n if they are given."""
        if isinstance(self, AffineDim):
            return as_expr(dims[self.position])
        if isinstance(self, AffineSymbol) and symbols is not None:
            return as_expr(symbols[self.position])
        if isinstance(self, AffineBinary):
            return combine(self.operator, self.lhs.substitute(dims, symbols), self.rhs.substitute(dims, symbols))
        return self

    def evaluate(self, dims: Sequence[Coordinate], symbols: Sequence[Coordinate] = ()) -> Coordinate | int:
        """Its value at a point. The coordinates may be ints, or NumPy arrays of them."""
        if isinstance(self, AffineBinary):
            operator: Callable[..., Coordinate | int] = _ARITHMETIC[self.operator]
            return operator(self.lhs.evaluate(dims, symbols), self.rhs.evaluate(dims, symbols))
        if isinstance(self, AffineDim):
            return dims[self.position]
        if isinstance(self, AffineSymbol):
            return symbols[self.position]
        assert isinstance(self, AffineConstant)
        return self.value

    def linear_terms(self) -> tuple[dict[int, int], int] | None:
        """As a sum of dims times constants: each dim's factor, and the constant. None if it is no such sum."""
        match self:
            case AffineDim(position):
                return {position: 1}, 0
            case AffineConstant(value):
                return {}, value
            case AffineBinary("*", lhs, AffineConstant(factor)) if inner := lhs.linear_terms():
                return {dim: factor * old for dim, old in inner[0].items()}, factor * inner[1]
            case AffineBinary("+", lhs, rhs) if (left := lhs.linear_terms()) and (right := rhs.linear_terms()):
                sums = {dim: left[0].get(dim, 0) + right[0].get(dim, 0) for dim in left[0] | right[0]}
                return {dim: factor for dim, factor in sums.items() if factor}, left[1] + right[1]
        return None

    def __repr__(self) -> str:
        return str(self)


@final
class AffineDim(AffineExpr, init=False):
    """`d0`."""

    __slots__ = ("position",)
    position: int

    def __new__(cls, position: SupportsIndex) -> AffineDim:
        return intern(cls, whole_number(position, "a dim's position", 0))

    def _spell(self, show: Show) -> str:
        return f"d{self.position}"


@final
class AffineSymbol(AffineExpr, init=False):
    """`s0`."""

    __slots__ = ("position",)
    position: int

    def __new__(cls, position: SupportsIndex) -> AffineSymbol:
        return intern(cls, whole_number(position, "a symbol's position", 0))

    def _spell(self, show: Show) -> str:
        return f"s{self.position}"


@final
class AffineConstant(AffineExpr, init=False):
    """A 64-bit integer."""

    __slots__ = ("value",)
    value: int

    def __new__(cls, value: SupportsIndex) -> AffineConstant:
        return intern(cls, whole_number(value, "an affine constant"))

    def _spell(self, show: Show) -> str:
        return str(self.value)


@final
class AffineBinary(AffineExpr, init=False):
    """Two expressions and an operator, exactly as given. The Python operators simplify first."""

    __slots__ = ("operator", "lhs", "rhs", "_depth", "_symbolic")
    operator: Operator
    lhs: AffineExpr
    rhs: AffineExpr

    def __new__(cls, operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> AffineBinary:
        if operator not in _ARITHMETIC or not isinstance(lhs, AffineExpr) or not isinstance(rhs, AffineExpr):
            raise InvalidTypeError(f"{lhs!r} {operator} {rhs!r} is not an affine expression")
        if operator != "+" and not _is_symbolic(rhs) and not (operator == "*" and _is_symbolic(lhs)):
            raise InvalidTypeError(f"({lhs}) {operator} ({rhs}) is not affine: the right side must hold no dim")
        depth = 1 + max(getattr(lhs, "_depth", 0), getattr(rhs, "_depth", 0))
        if depth > MAX_NESTING:
            raise InvalidTypeError(f"an affine expression is nested past the limit of {MAX_NESTING}")
        made = intern(cls, operator, lhs, rhs)
        object.__setattr__(made, "_depth", depth)
        object.__setattr__(made, "_symbolic", _is_symbolic(lhs) and _is_symbolic(rhs))
        return made

    def _spell(self, show: Show) -> str:
        match self:
            case AffineBinary("*", lhs, AffineConstant(-1)):
                return f"-{_tight(lhs)}"
            case AffineBinary("+", lhs, AffineBinary("*", term, AffineConstant(-1))):
                return f"{lhs} - {_tight(term) if getattr(term, 'operator', None) == '+' else term}"
            case AffineBinary("+", lhs, AffineBinary("*", term, AffineConstant(factor))) if factor < 0:
                return f"{lhs} - {_tight(term)} * {-factor}"
            case AffineBinary("+", lhs, AffineConstant(value)) if value < 0:
                return f"{lhs} - {-value}"
            case AffineBinary("+", lhs, AffineBinary("+") as rhs):  # see `left_nested`
                return f"{lhs} + ({rhs})"
            case AffineBinary("+", lhs, rhs):
                return f"{lhs} + {rhs}"
        return f"{_tight(self.lhs)} {self.operator} {_tight(self.rhs)}"


def as_expr(value: AffineExpr | int) -> AffineExpr:
    return value if isinstance(value, AffineExpr) else AffineConstant(value)


def combine(operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """`lhs operator rhs`, simplified."""
    if operator == "+":
        return _add(lhs, rhs)
    if operator == "*":
        return _multiply(lhs, rhs)
    return _modulo(lhs, rhs) if operator == "mod" else _divide(operator, lhs, rhs)


def left_nested(expr: AffineExpr) -> AffineExpr:
    """The expression with `a + (b + c)` as `a + b + c`, wherever reading that simplifies nothing.

    MLIR spells both without parentheses, so its text may read back as another expression. We spell the two apart,
    and make them one where that changes no text of MLIR's.
    """
    if not isinstance(expr, AffineBinary):
        return expr
    lhs, rhs = left_nested(expr.lhs), left_nested(expr.rhs)
    kept = AffineBinary(expr.operator, lhs, rhs)
    if combine(expr.operator, lhs, rhs) is not kept:
        return expr
    terms: list[AffineExpr] = []
    while expr.operator == "+" and isinstance(rhs, AffineBinary) and rhs.operator == "+":
        terms.append(rhs.rhs)
        rhs = rhs.lhs
    if not terms or str(AffineBinary("+", lhs, rhs)) != f"{lhs} + {rhs}":  # `a + -b` would become `a - b`
        return kept
    for term in rhs, *reversed(terms):
        as_written = AffineBinary("+", lhs, term)
        if lhs + term is not as_written:
            return kept
        lhs = as_written
    return lhs


def _tight(expr: AffineExpr) -> str:
    return f"({expr})" if isinstance(expr, AffineBinary) else str(expr)


def _is_symbolic(expr: AffineExpr) -> bool:
    return bool(getattr(expr, "_symbolic", not isinstance(expr, AffineDim)))


def _constant(operator: Operator, lhs: AffineConstant, rhs: AffineConstant) -> AffineExpr:
    value = _ARITHMETIC[operator](lhs.value, rhs.value)
    return AffineConstant(value) if INT64_MIN < value <= INT64_MAX else AffineBinary(operator, lhs, rhs)


def _in_order(operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """Two dims, or two symbols, stand in the order of their positions."""
    if isinstance(lhs, AffineDim | AffineSymbol) and isinstance(rhs, type(lhs)) and rhs.position < lhs.position:
        lhs, rhs = rhs, lhs
    return AffineBinary(operator, lhs, rhs)


def _split(expr: AffineExpr, operator: Operator) -> tuple[AffineExpr, AffineConstant] | None:
    """`e` and `c` of `e operator c`, where `c` is a constant and `e` is not."""
    if isinstance(expr, AffineBinary) and expr.operator == operator and isinstance(expr.rhs, AffineConstant):
        return None if isinstance(expr.lhs, AffineConstant) else (expr.lhs, expr.rhs)
    return None


def _divisor(expr: AffineExpr) -> int:
    """The largest number that is known to divide it."""
    match expr:
        case AffineConstant(value):
            return abs(value)
        case AffineBinary("*", lhs, rhs):
            return _divisor(lhs) * _divisor(rhs)
        case AffineBinary("+" | "mod", lhs, rhs):
            return math.gcd(_divisor(lhs), _divisor(rhs))
        case AffineBinary(_, lhs, AffineConstant(value)) if value:
            known = _divisor(lhs)
            return 1 if known % value else abs(known // value)
    return 1


def _add(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _simpler_sum(lhs, rhs) or _in_order("+", lhs, rhs)


def _simpler_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, AffineConstant) and isinstance(rhs, AffineConstant):
        return _constant("+", lhs, rhs)
    if isinstance(lhs, AffineConstant) or (_is_symbolic(lhs) and not _is_symbolic(rhs)):
        return _add(rhs, lhs)
    if rhs is _ZERO:
        return lhs
    shifted = _split(lhs, "+")
    if shifted and isinstance(rhs, AffineConstant):
        total = shifted[1] + rhs
        return shifted[0] + total if isinstance(total, AffineConstant) else AffineBinary("+", lhs, rhs)
    (left, left_factor), (right, right_factor) = (_split(side, "*") or (side, _ONE) for side in (lhs, rhs))
    if left is right:
        return left * (left_factor + right_factor)
    if shifted:
        return shifted[0] + rhs + shifted[1]
    match rhs:  # e - (e floordiv q) * q is e mod q
        case AffineBinary("*", AffineBinary("*", AffineBinary("floordiv", e, q), again), AffineConstant(-1)):
            if e is lhs and q is again:
                return lhs % q
        case AffineBinary("*", AffineBinary("floordiv", e, q), factor):
            if e is lhs and isinstance(q, AffineConstant) and q.value > 0 and factor is -q:
                return lhs % q
            if isinstance(lhs, AffineBinary) and lhs.operator == "+" and (tail := _simpler_sum(lhs.rhs, rhs)):
                return lhs.lhs + tail
    return None


def _multiply(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(lhs, AffineConstant) and isinstance(rhs, AffineConstant):
        return _constant("*", lhs, rhs)
    if _is_symbolic(lhs) and (isinstance(lhs, AffineConstant) or not _is_symbolic(rhs)):
        return _multiply(rhs, lhs)
    if rhs is _ONE:
        return lhs
    if rhs is _ZERO:
        return rhs
    if scaled := _split(lhs, "*"):
        if not isinstance(rhs, AffineConstant):
            return scaled[0] * rhs * scaled[1]
        if isinstance(factor := scaled[1] * rhs, AffineConstant):
            return scaled[0] * factor
    return _in_order("*", lhs, rhs)


def _divide(operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, AffineConstant) and rhs.value:
        if isinstance(lhs, AffineConstant):
            return _constant(operator, lhs, rhs)
        if rhs is _ONE:
            return lhs
        if (scaled := _split(lhs, "*")) and scaled[1].value % rhs.value == 0:
            return scaled[0] * (scaled[1].value // rhs.value)
        match operator, lhs:
            case "floordiv", AffineBinary("+", a, b) if 0 in (_divisor(a) % rhs.value, _divisor(b) % rhs.value):
                return a // rhs + b // rhs
    return AffineBinary(operator, lhs, rhs)


def _modulo(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, AffineConstant) and rhs.value > 0:
        if isinstance(lhs, AffineConstant):
            return _constant("mod", lhs, rhs)
        if _divisor(lhs) % rhs.value == 0:
            return _ZERO
        match lhs:
            case AffineBinary("+", a, b) if _divisor(a) % rhs.value == 0:
                return b % rhs
            case AffineBinary("+", a, b) if _divisor(b) % rhs.value == 0:
                return a % rhs
            case AffineBinary("mod", a, AffineConstant(first)) if first > 0 and first % rhs.value == 0:
                return a % rhs
    return AffineBinary("mod", lhs, rhs)


_ZERO, _ONE = AffineConstant(0), AffineConstant(1)
