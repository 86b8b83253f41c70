"""Affine maps and integer sets."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import SupportsIndex, final

from .affine import AffineDim, AffineExpr, AffineSymbol, Coordinate, as_expr, left_nested
from .dims import whole_number
from .errors import InvalidTypeError, ShapeError
from .interning import Attribute, Show, intern
from .limits import MAX_RANK


def _checked_space(num_dims: SupportsIndex, num_symbols: SupportsIndex, exprs: Iterable[AffineExpr]) -> tuple[int, int]:
    dims = whole_number(num_dims, "the number of dims", 0, MAX_RANK)
    symbols = whole_number(num_symbols, "the number of symbols", 0, MAX_RANK)
    for expr in exprs:
        for leaf in (expr,) if isinstance(expr, AffineDim) else expr.walk():
            if isinstance(leaf, AffineDim) and leaf.position >= dims:
                raise InvalidTypeError(f"{expr} uses {leaf}, but there are only {dims} dims")
            if isinstance(leaf, AffineSymbol) and leaf.position >= symbols:
                raise InvalidTypeError(f"{expr} uses {leaf}, but there are only {symbols} symbols")
    return dims, symbols


def _spell_space(dims: int, symbols: int) -> str:
    head = f"({', '.join([f'd{n}' for n in range(dims)])})"
    return f"{head}[{', '.join([f's{n}' for n in range(symbols)])}]" if symbols else head


@final
class AffineMap(Attribute, init=False):
    """`affine_map<(d0, d1)[s0] -> (d0 + s0, d1)>`. A plain int among the results is a constant."""

    __slots__ = ("num_dims", "num_symbols", "results")
    num_dims: int
    num_symbols: int
    results: tuple[AffineExpr, ...]

    def __new__(
        cls, num_dims: SupportsIndex, num_symbols: SupportsIndex, results: Iterable[AffineExpr | int]
    ) -> AffineMap:
        exprs = tuple([left_nested(as_expr(result)) for result in results])
        return intern(cls, *_checked_space(num_dims, num_symbols, exprs), exprs)

    @staticmethod
    def from_callable(function: Callable[..., Iterable[AffineExpr | int]]) -> AffineMap:
        """A map with one dim for each parameter: `AffineMap.from_callable(lambda i, j: (j, i + 1))`."""
        count = function.__code__.co_argcount
        return AffineMap(count, 0, function(*map(AffineDim, range(count))))

    @staticmethod
    def projection(num_dims: int, positions: Iterable[int]) -> AffineMap:
        """The map that picks these dims, in this order."""
        return AffineMap(num_dims, 0, map(AffineDim, positions))

    @staticmethod
    def identity(rank: int) -> AffineMap:
        return AffineMap.projection(rank, range(rank))

    @staticmethod
    def minor_identity(num_dims: int, num_results: int) -> AffineMap:
        """The map that picks the last `num_results` dims."""
        return AffineMap.projection(num_dims, range(num_dims - num_results, num_dims))

    @property
    def positions(self) -> tuple[int | None, ...]:
        """For each result, the dim that it is, or None where it is not a bare dim."""
        return tuple([expr.position if isinstance(expr, AffineDim) else None for expr in self.results])

    @property
    def is_identity(self) -> bool:
        return self.positions == tuple(range(self.num_dims))

    @property
    def is_minor_identity(self) -> bool:
        return not self.num_symbols and self.positions == tuple(range(self.num_dims - len(self.results), self.num_dims))

    @property
    def is_projected_permutation(self) -> bool:
        """Whether every result is a bare dim, and no dim occurs twice."""
        positions = self.positions
        return not self.num_symbols and None not in positions and len(set(positions)) == len(positions)

    @property
    def is_permutation(self) -> bool:
        return len(self.results) == self.num_dims and self.is_projected_permutation

    def evaluate(self, dims: Sequence[Coordinate], symbols: Sequence[Coordinate] = ()) -> tuple[Coordinate | int, ...]:
        """The results at a point. The coordinates may be ints, or NumPy arrays of them."""
        return tuple([expr.evaluate(dims, symbols) for expr in self.results])

    def compose(self, inner: AffineMap) -> AffineMap:
        """The map that applies `inner` and then this one. This map's symbols come first."""
        if len(inner.results) != self.num_dims:
            raise ShapeError(f"cannot compose {self} with {inner}: {self.num_dims} dims, {len(inner.results)} results")
        dims = [AffineDim(n) for n in range(inner.num_dims)]
        symbols = [AffineSymbol(self.num_symbols + n) for n in range(inner.num_symbols)]
        given = [expr.substitute(dims, symbols) for expr in inner.results]
        results = [expr.substitute(given) for expr in self.results]
        return AffineMap(inner.num_dims, self.num_symbols + inner.num_symbols, results)

    def drop_results(self, positions: Collection[int]) -> AffineMap:
        kept = [expr for n, expr in enumerate(self.results) if n not in positions]
        return AffineMap(self.num_dims, self.num_symbols, kept)

    def drop_dims(self, positions: Collection[int]) -> AffineMap:
        """The map with these dims fixed at 0, and the later ones renumbered."""
        return self.select_dims([n for n in range(self.num_dims) if n not in positions])

    def select_dims(self, order: Sequence[int]) -> AffineMap:
        """The map whose dim n is this map's dim `order[n]`. Dims that are left out are fixed at 0."""
        dims: list[AffineExpr | int] = [0] * self.num_dims
        for new, old in enumerate(order):
            dims[old] = AffineDim(new)
        return AffineMap(len(order), self.num_symbols, [expr.substitute(dims) for expr in self.results])

    def _spell(self, show: Show) -> str:
        return f"affine_map<{_spell_space(self.num_dims, self.num_symbols)} -> ({', '.join(map(str, self.results))})>"

    def __repr__(self) -> str:
        return str(self)


@final
class IntegerSet(Attribute, init=False):
    """`affine_set<(d0) : (d0 - 4 >= 0)>`. A constraint is an expression, and whether it is `== 0` or else `>= 0`."""

    __slots__ = ("num_dims", "num_symbols", "constraints")
    num_dims: int
    num_symbols: int
    constraints: tuple[tuple[AffineExpr, bool], ...]

    def __new__(
        cls, num_dims: SupportsIndex, num_symbols: SupportsIndex, constraints: Iterable[tuple[AffineExpr | int, bool]]
    ) -> IntegerSet:
        checked = tuple((left_nested(as_expr(expr)), bool(is_equality)) for expr, is_equality in constraints)
        space = _checked_space(num_dims, num_symbols, [expr for expr, _ in checked])
        return intern(cls, *space, checked or ((as_expr(0), True),))

    def _spell(self, show: Show) -> str:
        constraints = [f"{expr} {'==' if is_equality else '>='} 0" for expr, is_equality in self.constraints]
        return f"affine_set<{_spell_space(self.num_dims, self.num_symbols)} : ({', '.join(constraints)})>"
