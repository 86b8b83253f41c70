"""Reading affine maps and integer sets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..types.affine import AffineConstant, AffineDim, AffineExpr, AffineSymbol, Operator, combine
from ..types.limits import MAX_NESTING
from ..types.maps import AffineMap, IntegerSet
from .scanner import Scanner

if TYPE_CHECKING:
    from ..ir.values import Value
    from .parser import Parser

_PRODUCTS: dict[str, Operator] = {"*": "*", "floordiv": "floordiv", "ceildiv": "ceildiv", "mod": "mod"}


class _Expressions:
    """Reads expressions. A subclass says how their dims and symbols are written."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner

    def leaf(self) -> AffineExpr:
        raise NotImplementedError

    def sum(self, depth: int = 0) -> AffineExpr:
        total = self.product(depth)
        while self.scanner.token in ("+", "-"):
            total = total + self.product(depth) if self.scanner.advance() == "+" else total - self.product(depth)
        return total

    def product(self, depth: int) -> AffineExpr:
        product = self.atom(depth)
        while self.scanner.token in _PRODUCTS:
            product = combine(_PRODUCTS[self.scanner.advance()], product, self.atom(depth))
        return product

    def atom(self, depth: int) -> AffineExpr:
        scanner = self.scanner
        if depth > MAX_NESTING:
            raise scanner.error(f"an affine expression is nested past the limit of {MAX_NESTING}")
        if scanner.accept("-"):
            return -self.atom(depth + 1)
        if scanner.at_number:
            return AffineConstant(scanner.integer())
        if scanner.accept("("):
            inner = self.sum(depth + 1)
            scanner.expect(")")
            return inner
        return self.leaf()

    def constraint(self) -> tuple[AffineExpr, bool]:
        left = self.sum()
        if self.scanner.token not in (">", "<", "="):
            raise self.scanner.unexpected("'>=', '<=' or '=='")
        relation = self.scanner.advance()
        self.scanner.expect("=")
        return (self.sum() - left if relation == "<" else left - self.sum()), relation == "="


class _Declared(_Expressions):
    """Reads the list of dims and symbols, and then expressions over them."""

    def __init__(self, scanner: Scanner) -> None:
        super().__init__(scanner)
        self.names: dict[str, AffineExpr] = {}
        self.dims = len(scanner.listed("()", lambda: self.declare(AffineDim(len(self.names)))))
        if scanner.token == "[":
            scanner.listed("[]", lambda: self.declare(AffineSymbol(len(self.names) - self.dims)))
        self.symbols = len(self.names) - self.dims

    def declare(self, leaf: AffineExpr) -> None:
        if self.scanner.token in self.names:
            raise self.scanner.error(f"{self.scanner.token!r} is declared twice")
        self.names[self.scanner.keyword("the name of a dim or symbol")] = leaf

    def leaf(self) -> AffineExpr:
        if self.scanner.token not in self.names:
            raise self.scanner.unexpected("a declared dim or symbol, a number or '('")
        return self.names[self.scanner.advance()]


class OperandExpressions(_Expressions):
    """Reads expressions such as `%i + symbol(%n)`. A value stays what it is where it first appears."""

    def __init__(self, parser: Parser) -> None:
        super().__init__(parser)
        self.parser = parser
        self.leaves: dict[Value, AffineExpr] = {}
        self.dims: list[Value] = []
        self.symbols: list[Value] = []

    def leaf(self) -> AffineExpr:
        p = self.parser
        is_symbol = p.accept("symbol")
        value = p.enclosed("()", p.operand) if is_symbol else p.operand()
        if value not in self.leaves:
            kind, values = (AffineSymbol, self.symbols) if is_symbol else (AffineDim, self.dims)
            self.leaves[value] = kind(len(values))
            values.append(value)
        return self.leaves[value]

    def finish(self, results: Sequence[AffineExpr]) -> tuple[AffineMap, list[Value]]:
        """The map with these results, and its operands."""
        return AffineMap(len(self.dims), len(self.symbols), results), self.dims + self.symbols


def parse_affine_map(scanner: Scanner) -> AffineMap:
    """`(d0)[s0] -> (d0 + s0)`."""
    space = _Declared(scanner)
    scanner.expect("->")
    return AffineMap(space.dims, space.symbols, scanner.listed("()", space.sum))


def parse_integer_set(scanner: Scanner) -> IntegerSet:
    """`(d0) : (d0 >= 0)`."""
    space = _Declared(scanner)
    scanner.expect(":")
    return IntegerSet(space.dims, space.symbols, scanner.listed("()", space.constraint))
