"""The ub dialect: poison, and the end of a block that is never reached."""

from __future__ import annotations

from typing import Final

from ..ir import CONSTANT, PURE, TERMINATOR, Operation, Value, attribute, given_type, result
from ..syntax.codecs import Instance
from ..types.interning import Attribute, Type
from ..types.opaque import OpaqueAttr

__all__ = ["POISON", "PoisonOp", "UnreachableOp"]

POISON: Final = OpaqueAttr("#ub.poison")
"""The `constant` of a value that is poison, whatever its type. A fold may return it."""


class _Poison(Instance[Attribute]):
    def accept(self, attribute: Attribute) -> Attribute | None:
        return attribute if attribute is POISON else None


class PoisonOp(Operation, name="ub.poison", traits=(PURE, CONSTANT)):
    """A value that may be passed along, but that nothing may depend on."""

    result_type: Type = given_type()
    value: Attribute = attribute(_Poison(str(POISON)), default=POISON, always=True, kw_only=True)
    result: Value = result()
    syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)"


class UnreachableOp(Operation, name="ub.unreachable", traits=(TERMINATOR,)):
    """To get here is undefined behaviour."""

    syntax = "attr-dict"
