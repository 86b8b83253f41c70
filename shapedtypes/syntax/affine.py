"""Reading affine maps and integer sets."""

from __future__ import annotations

from ..types.affine import AffineConstant, AffineDim, AffineExpr, AffineSymbol, Operator, combine
from ..types.limits import MAX_NESTING
from ..types.maps import AffineMap, IntegerSet
from .scanner import Scanner

_PRODUCTS: dict[str, Operator] = {"*": "*", "floordiv": "floordiv", "ceildiv": "ceildiv", "mod": "mod"}


class _Expressions:
    """Reads the list of dims and symbols, and then expressions over them."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.names: dict[str, AffineExpr] = {}
        self.dims = len(scanner.listed("()", lambda: self.declare(AffineDim(len(self.names)))))
        if scanner.token == "[":
            scanner.listed("[]", lambda: self.declare(AffineSymbol(len(self.names) - self.dims)))
        self.symbols = len(self.names) - self.dims

    def declare(self, leaf: AffineExpr) -> None:
        if self.scanner.token in self.names:
            raise self.scanner.error(f"{self.scanner.token!r} is declared twice")
        self.names[self.scanner.keyword("the name of a dim or symbol")] = leaf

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
        if scanner.token in self.names:
            return self.names[scanner.advance()]
        if scanner.accept("-"):
            return -self.atom(depth + 1)
        if scanner.at_number:
            return AffineConstant(scanner.integer())
        if scanner.accept("("):
            inner = self.sum(depth + 1)
            scanner.expect(")")
            return inner
        raise scanner.unexpected("a declared dim or symbol, a number or '('")

    def constraint(self) -> tuple[AffineExpr, bool]:
        left = self.sum()
        if self.scanner.token not in (">", "<", "="):
            raise self.scanner.unexpected("'>=', '<=' or '=='")
        relation = self.scanner.advance()
        self.scanner.expect("=")
        return (self.sum() - left if relation == "<" else left - self.sum()), relation == "="


def parse_affine_map(scanner: Scanner) -> AffineMap:
    """`(d0)[s0] -> (d0 + s0)`."""
    space = _Expressions(scanner)
    scanner.expect("->")
    return AffineMap(space.dims, space.symbols, scanner.listed("()", space.sum))


def parse_integer_set(scanner: Scanner) -> IntegerSet:
    """`(d0) : (d0 >= 0)`."""
    space = _Expressions(scanner)
    scanner.expect(":")
    return IntegerSet(space.dims, space.symbols, scanner.listed("()", space.constraint))
