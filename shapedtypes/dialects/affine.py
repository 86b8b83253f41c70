"""The ops of the affine dialect that compute an index: `apply`, `min` and `max`."""

from __future__ import annotations

from collections.abc import Sequence

from ..ir import PURE, Builder, Operation, Value, attribute, operands, result
from ..syntax import Draft, Parser, Printer
from ..syntax.codecs import AFFINE_MAP
from ..types.affine import AffineConstant, AffineDim, AffineExpr
from ..types.maps import AffineMap
from ..types.scalars import IndexType, index

__all__ = ["ApplyOp", "MaxOp", "MinOp", "apply"]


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
        dims, symbols = self._operands[: self.map.num_dims], self._operands[self.map.num_dims :]
        return f"({p.operands(dims)})" + (f"[{p.operands(symbols)}]" if symbols else "")

    def verify(self) -> None:
        map = self.map
        if len(self._operands) != map.num_dims + map.num_symbols:
            raise self.error(f"has {len(self._operands)} operands, but {map} takes {map.num_dims + map.num_symbols}")
        if not map.results:
            raise self.error(f"needs a map that has a result, not {map}")


class ApplyOp(_MapOp, name="affine.apply"):
    """The one result of `map`."""

    def verify(self) -> None:
        super().verify()
        if len(self.map.results) > 1:
            raise self.error(f"needs a map with one result, but {self.map} has {len(self.map.results)}")


class MinOp(_MapOp, name="affine.min"):
    """The least of the results of `map`."""


class MaxOp(_MapOp, name="affine.max"):
    """The greatest of the results of `map`."""


def apply(b: Builder, expr: AffineExpr, values: Sequence[int | Value]) -> int | Value:
    """`expr` with `values[n]` for dim n. An op is added only if that is neither a constant nor one of the values."""
    known = [value if isinstance(value, int) or value.constant_int is None else value.constant_int for value in values]
    used = list(dict.fromkeys([value for n in sorted(expr.dims) if isinstance(value := known[n], Value)]))
    expr = expr.substitute([v if isinstance(v, int) else AffineDim(used.index(v)) if v in used else 0 for v in known])
    if isinstance(expr, AffineConstant):
        return expr.value
    if isinstance(expr, AffineDim):
        return used[expr.position]
    return b.add(ApplyOp(AffineMap(len(used), 0, [expr]), used)).result
