"""How values enter and leave the regions of scf's ops: `scf.yield`, and the syntax that binds a region's arguments."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import Region, Value
from ...syntax import Argument, Draft, Parser, Printer
from ...types.interning import Type
from .._edges import ReturnLike


class YieldOp(ReturnLike, name="scf.yield"):
    """Leave a region, with the results of its op or the values that the next iteration starts from."""

    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


def print_body(p: Printer, body: Region, *, arguments: bool = False) -> str:
    """A region whose `scf.yield` is left out where it says nothing."""
    last = body.block.terminator
    return p.region(body, arguments=arguments, terminators=bool(last.operands or last.attributes))


def parse_bindings(p: Parser) -> list[tuple[Argument, Value]]:
    """`(%argument = %initial, ...)`. The types stand further on in the text."""

    def binding() -> tuple[Argument, Value]:
        argument = p.argument()
        p.expect("=")
        return argument, p.operand()

    return p.listed("()", binding)


def bind_inits(
    p: Parser, draft: Draft, bindings: Sequence[tuple[Argument, Value]], types: Sequence[Type]
) -> list[Argument]:
    """Give an op its `inits`, once their types are read. Returns the arguments of its region for them."""
    draft.set(inits=[value for _, value in bindings])
    draft.set_types(inits=types)
    p.expect_types(draft.operands("inits"), types)
    for (argument, _), stated in zip(bindings, types, strict=True):
        argument.type = stated
    return [argument for argument, _ in bindings]


def parse_iter_args(p: Parser, draft: Draft) -> list[Argument]:
    """`iter_args(%argument = %initial, ...) -> (types)`, or nothing."""
    if not p.accept("iter_args"):
        return bind_inits(p, draft, [], [])
    bindings = parse_bindings(p)
    p.expect("->")
    return bind_inits(p, draft, bindings, p.result_types())


def print_bindings(p: Printer, prefix: str, arguments: Sequence[Value], values: Sequence[Value]) -> str:
    pairs = [f"{p.name_of(argument)} = {p.operand(value)}" for argument, value in zip(arguments, values, strict=True)]
    return f" {prefix}({', '.join(pairs)})" if pairs else ""
