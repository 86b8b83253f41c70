"""What the ops with regions or successors share: the values that go along an edge, and the cases of a switch."""

from __future__ import annotations

from collections.abc import Sequence

from ..ir import PURE, TERMINATOR, Operation, Value, operand, operands
from ..ir.schema import spell_types
from ..syntax import Parser
from ..types.limits import INT64_MAX, INT64_MIN


class ReturnLike(Operation, traits=(PURE, TERMINATOR)):
    """A terminator that hands any number of values to the op around it."""

    values: Sequence[Value] = operands(default=())
    syntax = "attr-dict ($values^ `:` type($values))?"


class ReturnsOne(Operation, traits=(PURE, TERMINATOR)):
    """A terminator that hands one value to the op around it."""

    value: Value = operand()
    syntax = "$value attr-dict `:` type($value)"


class CarriesValues(Operation):
    """A loop that hands values from one run of its body to the next. Its last operands are their first values.

    Passes keep a tensor that it carries in its place, as bufferization requires.
    """

    def unchanging_value(self, argument: Value) -> Value | None:
        """The value from outside that an argument of its body always is, if the body just hands it on."""
        return None


def verify_edge(op: Operation, source: str, given: Sequence[Value], target: str, taken: Sequence[Value]) -> None:
    """Check that the values passed along an edge have the types of those that they become.

    `source` and `target` are the message's words before each list of types, as in "yields" and "its results are".
    """
    found, wanted = [value.type for value in given], [value.type for value in taken]
    if found != wanted:
        raise op.error(f"{source} {spell_types(found)}, but {target} {spell_types(wanted)}")


def parse_case(p: Parser) -> int:
    """Any signed 64-bit integer, the least one too, which elsewhere marks a dynamic size."""
    if p.token in ("true", "false"):
        return int(p.advance() == "true")
    offset, text = p.offset, p.number()
    if "." in text or not INT64_MIN <= (case := int(text, 16 if "x" in text else 10)) <= INT64_MAX:
        raise p.error(f"a case is a signed 64-bit integer, not {text[:40]}", offset)
    return case
