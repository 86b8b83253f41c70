"""How values enter and leave the regions of scf's ops: `scf.yield`, and the syntax that binds a region's arguments."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import PURE, TERMINATOR, Operation, Region, Value, operands
from ...syntax import Argument, Parser, Printer
from ...types.interning import Type


class YieldOp(Operation, name="scf.yield", traits=(PURE, TERMINATOR)):
    """Leave a region, with the results of its op or the values that the next iteration starts from."""

    values: Sequence[Value] = operands(default=())
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


def print_body(p: Printer, body: Region, *, arguments: bool = False) -> str:
    """A region whose `scf.yield` is left out where it says nothing."""
    last = body.block.terminator
    return p.region(body, arguments=arguments, terminators=bool(last.operands or last.attributes))


class Bindings:
    """`(%argument = %initial, ...)`, as read. The types stand further on in the text."""

    def __init__(self, p: Parser, present: bool) -> None:
        def binding() -> tuple[Argument, Value]:
            argument = p.argument()
            p.expect("=")
            return argument, p.operand()

        pairs = p.listed("()", binding) if present else []
        self.arguments = [argument for argument, _ in pairs]
        self.values = [value for _, value in pairs]

    def set_types(self, p: Parser, types: Sequence[Type]) -> None:
        p.expect_types(self.values, types)
        for argument, stated in zip(self.arguments, types, strict=True):
            argument.type = stated


def print_bindings(p: Printer, prefix: str, arguments: Sequence[Value], values: Sequence[Value]) -> str:
    pairs = [f"{p.name_of(argument)} = {p.operand(value)}" for argument, value in zip(arguments, values, strict=True)]
    return f" {prefix}({', '.join(pairs)})" if pairs else ""
