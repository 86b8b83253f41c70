"""The two ways in which affine ops show the operands of a map: in lists after it, or inside its expressions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...ir import Operation, Value
from ...syntax import Parser, Printer
from ...types.maps import AffineMap, IntegerSet

_LEAF = re.compile(r"\b([ds])(\d+)")


def parse_arguments(p: Parser, space: AffineMap | IntegerSet) -> list[Value]:
    """`(%dim, ...)[%symbol, ...]`."""
    offset, dims = p.offset, p.listed("()", p.operand)
    symbols = p.listed("[]", p.operand) if p.token == "[" else []
    if (len(dims), len(symbols)) != (space.num_dims, space.num_symbols):
        wanted = f"{space.num_dims} dims and {space.num_symbols} symbols"
        raise p.error(f"{space} has {wanted}, but {len(dims)} and {len(symbols)} are given", offset)
    return dims + symbols


def print_arguments(p: Printer, space: AffineMap | IntegerSet, values: Sequence[Value]) -> str:
    dims, symbols = values[: space.num_dims], values[space.num_dims :]
    return f"({p.operands(dims)})" + (f"[{p.operands(symbols)}]" if symbols else "")


def verify_arguments(op: Operation, space: AffineMap | IntegerSet, values: Sequence[Value]) -> None:
    if len(values) != space.num_dims + space.num_symbols:
        raise op.error(f"has {len(values)} operands, but {space} takes {space.num_dims + space.num_symbols}")


def spell_results(p: Printer, map: AffineMap, values: Sequence[Value]) -> list[str]:
    """Each result with the operands in their places, as in `%i + symbol(%n)`."""

    def spell(leaf: re.Match[str]) -> str:
        name = p.operand(values[_position(map, leaf)])
        return name if leaf[1] == "d" else f"symbol({name})"

    return [_LEAF.sub(spell, str(expr)) for expr in map.results]


def can_spell_results(map: AffineMap, values: Sequence[Value]) -> bool:
    """MLIR reads a name that is a dim in one place as a dim in all, and cannot read `%r#1` once it has met `%r`."""
    if not set(values[: map.num_dims]).isdisjoint(values[map.num_dims :]):
        return False
    shown = [values[_position(map, leaf)].producer for expr in map.results for leaf in _LEAF.finditer(str(expr))]
    return not any(op and _are_numbered(op) and shown.count(op) > 1 for op in shown)


def _are_numbered(op: Operation) -> bool:
    return any(value.name is None for value in op.results[1:])


def _position(map: AffineMap, leaf: re.Match[str]) -> int:
    return int(leaf[2]) + (map.num_dims if leaf[1] == "s" else 0)
