"""The builtin dialect: the module, and the cast that stands in for a conversion not yet made."""

from __future__ import annotations

from collections.abc import Sequence

from ..ir import (
    GRAPH_REGIONS,
    ISOLATED,
    NO_TERMINATOR,
    PURE,
    SYMBOL_TABLE,
    Block,
    Folded,
    Operation,
    Region,
    Value,
    attribute,
    given_types,
    operands,
    region,
    results,
)
from ..syntax import Draft, Parser, Printer
from ..syntax.codecs import STRING, SYMBOL_NAME
from ..types.interning import Type
from ._symbols import verify_symbol

__all__ = ["ModuleOp", "UnrealizedConversionCastOp"]


class ModuleOp(Operation, name="builtin.module", traits=(ISOLATED, SYMBOL_TABLE, NO_TERMINATOR, GRAPH_REGIONS)):
    """A whole program: `ModuleOp(Region(Block(ops=functions)))`."""

    body: Region = region()
    sym_name: str | None = attribute(SYMBOL_NAME, default=None)
    sym_visibility: str | None = attribute(STRING, default=None)
    syntax = "($sym_name^)? attr-dict-with-keyword custom<body>"
    default_dialect = "builtin"

    @classmethod
    def parse_body(cls, p: Parser, draft: Draft) -> None:
        body = p.region()
        draft.set(body=Region(Block()) if body.is_empty else body)

    def print_body(self, p: Printer) -> str:
        return p.region(self.body)

    def verify(self) -> None:
        if self.body.block.arguments:
            raise self.error("cannot have block arguments")
        for name in self.attributes:
            if "." not in name:
                raise self.error(f"can only have attributes whose names start with a dialect, not '{name}'")
        if self.sym_name is not None:
            verify_symbol(self, self.sym_visibility)


class UnrealizedConversionCastOp(Operation, name="builtin.unrealized_conversion_cast", traits=(PURE,)):
    """Values of some types, taken for values of others."""

    inputs: Sequence[Value] = operands()
    result_types: Sequence[Type] = given_types()
    outputs: Sequence[Value] = results()
    syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"

    def verify(self) -> None:
        if not self.outputs:
            raise self.error("needs at least one result")

    def fold(self) -> Folded | None:
        if self.operand_types == self.result_types:
            return self.inputs
        earlier = self.inputs[0].producer if self.inputs else None
        undoes = isinstance(earlier, UnrealizedConversionCastOp) and earlier.outputs == self.inputs
        return earlier.operands if earlier and undoes and earlier.operand_types == self.result_types else None
