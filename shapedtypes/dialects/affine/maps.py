"""The ops of the affine dialect that compute an index: `apply`, `min` and `max`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ...ir import PURE, Builder, Folded, Operation, Value, attribute, operands, result
from ...ir.caching import remembered
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import AFFINE_MAP
from ...types.affine import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineSymbol, combine
from ...types.attributes import IntegerAttr
from ...types.errors import InvalidTypeError
from ...types.limits import INT64_MIN
from ...types.maps import AffineMap
from ...types.scalars import IndexType, index
from .. import arith
from .._operands import InspectsOperands
from .._sizes import resolved
from ..ub import POISON
from .arguments import print_arguments, verify_arguments
from .scope import KeepsDims, is_loop_index

_MAX_COMPOSED = 128  # parts of a map; without a bound, each op of a chain could double its size


class _MapOp(Operation, traits=(PURE,)):
    """`map_operands` has a value for each dim of `map`, and then one for each symbol."""

    map: AffineMap = attribute(AFFINE_MAP)
    map_operands: Sequence[Value] = operands(index)
    result: Value[IndexType] = result(index)
    syntax = "$map `` custom<arguments> attr-dict"

    @classmethod
    def parse_arguments(cls, p: Parser, draft: Draft) -> None:
        offset, dims, map = p.offset, p.listed("()", p.operand), draft.properties["map"]
        if cls is ApplyOp and isinstance(map, AffineMap) and len(dims) != map.num_dims:
            raise p.error(f"{map} has {map.num_dims} dims, but {len(dims)} are given", offset)
        draft.set(map_operands=dims + (p.listed("[]", p.operand) if p.token == "[" else []))

    def print_arguments(self, p: Printer) -> str:
        return print_arguments(p, self.map, self._operands)

    def verify(self) -> None:
        map = self.map
        verify_arguments(self, map, self._operands)
        if not map.results:
            raise self.error(f"needs a map that has a result, not {map}")

    def fold(self) -> Folded | None:
        """Take in constants and the ops that compute its operands, and leave out what cannot affect the result."""
        if any(value.constant is POISON for value in self._operands):
            return POISON
        for composes in True, False:
            try:
                results, leaves = _gathered(self, composes)
                if not composes or _size(results) <= _MAX_COMPOSED:
                    return self._rebuilt(results, leaves)
            except InvalidTypeError:  # the new map would be past a limit
                continue
        return None

    def _rebuilt(self, results: list[AffineExpr], leaves: dict[Value, AffineExpr]) -> Folded | None:
        best: dict[frozenset[object], tuple[int, AffineExpr]] = {}  # of the results that differ only by a constant
        for expr in map(_simplified, results):
            terms, offset = _terms(expr)
            key, rank = frozenset(terms.items()), -offset if isinstance(self, MaxOp) else offset
            if key not in best or rank < best[key][0]:
                best[key] = rank, expr
        results = [expr for _, expr in best.values()]
        parts = {part for expr in results for part in expr.walk()}
        for part in parts:
            match part:
                case AffineBinary(operator, _, AffineConstant(divisor)) if is_undefined(operator, divisor):
                    return None
        used = {leaf: value for value, leaf in leaves.items() if leaf in parts}
        if len(results) == 1 and isinstance(results[0], AffineConstant):
            return IntegerAttr(results[0].value, index)
        if len(results) == 1 and results[0] in used:
            return used[results[0]]
        dims, symbols = ([leaf for leaf in used if isinstance(leaf, kind)] for kind in (AffineDim, AffineSymbol))
        places = {leaf: n for group in (dims, symbols) for n, leaf in enumerate(group)}
        renumbered = [[kind(places.get(kind(n), 0)) for n in range(len(leaves))] for kind in (AffineDim, AffineSymbol)]
        folded = AffineMap(len(dims), len(symbols), [expr.substitute(*renumbered) for expr in results])
        values, cls = [used[leaf] for leaf in (*dims, *symbols)], ApplyOp if len(results) == 1 else type(self)
        if (cls, folded, values) == (type(self), self.map, self._operands):
            return None
        return cls(folded, values, attributes=self.attributes)


class ApplyOp(_MapOp, KeepsDims, InspectsOperands, name="affine.apply"):
    """The one result of `map`."""

    def verify(self) -> None:
        super().verify()
        if len(self.map.results) > 1:
            raise self.error(f"needs a map with one result, but {self.map} has {len(self.map.results)}")

    def legalized(self, b: Builder) -> Operation | None:
        """MLIR refuses the index of an affine loop as a symbol here, but takes it as a dim.

        Where a product or a divisor needs a symbol, the same number from any other op will do.
        """
        dims, symbols = self._operands[: self.map.num_dims], self._operands[self.map.num_dims :]
        if not (indices := [value for value in symbols if _follows_affine_loop(value)]):
            return None
        kept = [value for value in symbols if value not in indices]
        moved = [*dims, *indices]
        places = [AffineSymbol(kept.index(v)) if v in kept else AffineDim(moved.index(v)) for v in symbols]
        with suppress(InvalidTypeError):
            expr = self.map.results[0].substitute([*map(AffineDim, range(len(dims)))], places)
            return self.replace(map=AffineMap(len(moved), len(kept), [expr]), map_operands=[*moved, *kept])
        zero = arith.constant(b, 0)
        hidden = [b.add(arith.AddIOp(value, zero)).result if value in indices else value for value in symbols]
        return self.replace(map_operands=[*dims, *hidden])


class MinOp(_MapOp, name="affine.min"):
    """The least of the results of `map`."""


class MaxOp(_MapOp, name="affine.max"):
    """The greatest of the results of `map`."""


def _follows_affine_loop(value: Value) -> bool:
    """Whether it is the index of an affine loop, or computed from one by `affine.apply` alone."""
    pending, seen = [value], {value}
    while pending:
        if is_loop_index(found := pending.pop()):
            return True
        if isinstance(found.producer, ApplyOp):
            pending += (earlier := set(found.producer.operands) - seen)
            seen |= earlier
    return False


def is_undefined(operator: str, rhs: Any) -> Any:
    """Whether an affine operator has no meaning with this on its right: an int, or an array of them."""
    return rhs <= 0 if operator == "mod" else (rhs == 0) & (operator in ("floordiv", "ceildiv"))


def _size(exprs: Iterable[AffineExpr]) -> int:
    """How many parts they have, counted only to just past the bound."""
    return sum(1 for _ in islice((part for expr in exprs for part in expr.walk()), _MAX_COMPOSED + 1))


def _gathered(op: _MapOp, composes: bool) -> tuple[list[AffineExpr], dict[Value, AffineExpr]]:
    """The op's results over the values that are left when constants, and maybe producers, are taken in.

    Each value is one leaf. It is a symbol if it reaches the op as one, since a product or a divisor may need that.
    """
    bare = set(op.map.results)
    own = [*map(AffineDim, range(op.map.num_dims)), *map(AffineSymbol, range(op.map.num_symbols))]
    inner: dict[Value, _MapOp] = {}
    is_symbol: dict[Value, bool] = {}
    for leaf, value in zip(own, op.operands, strict=True):
        producer = value.producer
        reached = [(value, False)]
        is_nested = type(producer) is type(op) and leaf in bare  # a minimum among the results of a minimum
        if composes and isinstance(producer, _MapOp) and (isinstance(producer, ApplyOp) or is_nested):
            inner[value] = producer
            given = [(operand, n >= producer.map.num_dims) for n, operand in enumerate(producer.operands)]
            reached = given if isinstance(producer, ApplyOp) else reached + given
        for found, as_symbol in reached:
            is_symbol[found] = is_symbol.get(found, False) or as_symbol or isinstance(leaf, AffineSymbol)
    leaves: dict[Value, AffineExpr] = {
        value: (AffineSymbol if as_symbol else AffineDim)(n) for n, (value, as_symbol) in enumerate(is_symbol.items())
    }

    def plain(value: Value) -> AffineExpr:
        return leaves[value] if value.constant_int in (None, INT64_MIN) else AffineConstant(value.constant_int or 0)

    def results_of(source: _MapOp, given: list[AffineExpr]) -> list[AffineExpr]:
        dims = source.map.num_dims
        return [expr.substitute(given[:dims], given[dims:]) for expr in source.map.results]

    taken = {value: results_of(producer, list(map(plain, producer.operands))) for value, producer in inner.items()}
    given_exprs = [taken[v][0] if isinstance(inner.get(v), ApplyOp) else plain(v) for v in op.operands]
    nested = {leaves[value]: exprs for value, exprs in taken.items() if not isinstance(inner[value], ApplyOp)}
    return [part for expr in results_of(op, given_exprs) for part in nested.get(expr, [expr])], leaves


def _terms(expr: AffineExpr) -> tuple[dict[AffineExpr, int], int]:
    """As a sum: the factor of each part that is not itself a sum, and the constant."""
    terms: dict[AffineExpr, int] = {}
    offset, pending = 0, [(expr, 1)]
    while pending:
        match pending.pop():
            case AffineConstant(value), factor:
                offset += factor * value
            case AffineBinary("+", lhs, rhs), factor:
                pending += (rhs, factor), (lhs, factor)
            case AffineBinary("*", lhs, AffineConstant(value)), factor:
                pending.append((lhs, factor * value))
            case part, factor:
                terms[part] = terms.get(part, 0) + factor
    return {part: factor for part, factor in terms.items() if factor}, offset


@remembered
def _simplified(expr: AffineExpr) -> AffineExpr:
    """With like terms collected, wherever that makes it shorter."""
    if not isinstance(expr, AffineBinary):
        return expr
    expr = combine(expr.operator, _simplified(expr.lhs), _simplified(expr.rhs))
    terms, offset = _terms(expr)
    collected = sum([part * factor for part, factor in terms.items()], AffineConstant(0)) + offset
    return collected if _size([collected]) < _size([expr]) else expr


def apply(b: Builder, expr: AffineExpr, values: Sequence[int | Value]) -> int | Value:
    """`expr` with `values[n]` for dim n. An op is added only if that is neither a constant nor one of the values."""
    try:
        return _applied(b, expr, resolved(values))
    except InvalidTypeError:  # with its constants taken in, it would overflow
        return _applied(b, expr, [arith.constant(b, value) if isinstance(value, int) else value for value in values])


def _applied(b: Builder, expr: AffineExpr, values: Sequence[int | Value]) -> int | Value:
    used = list(dict.fromkeys([value for n in sorted(expr.dims) if isinstance(value := values[n], Value)]))
    expr = expr.substitute([v if isinstance(v, int) else AffineDim(used.index(v)) if v in used else 0 for v in values])
    if isinstance(expr, AffineConstant):
        return expr.value
    if isinstance(expr, AffineDim):
        return used[expr.position]
    return b.add(ApplyOp(AffineMap(len(used), 0, [expr]), used)).result
