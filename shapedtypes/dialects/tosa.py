"""`tosa.apply_scale`, the one op of TOSA that its lowering to linalg leaves behind."""

from __future__ import annotations

from ..ir import ELEMENTWISE, PURE, Operation, Value, attribute, given_type, operand, result
from ..ir.constraints import Constraint, like
from ..syntax import Draft, Parser, Printer
from ..syntax.codecs import BOOL, Enum
from ..types.attributes import UNIT, spell_name
from ..types.interning import Type
from ..types.scalars import IntegerType, i8
from ..types.shaped import element_type_of
from ._casts import may_be_same_shape

__all__ = ["ApplyScaleOp"]

_ROUNDING = Enum("tosa.rounding_mode", ("SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"))
_INTEGERS = like(
    Constraint("a signless or unsigned integer", lambda t: isinstance(t, IntegerType) and t.signedness != "signed")
)


class ApplyScaleOp(Operation, name="tosa.apply_scale", traits=(PURE, ELEMENTWISE)):
    """`value * multiplier`, shifted right by `shift` and rounded to the nearest, all in 64 bits.

    MLIR 19 has `double_round` in the place of `rounding_mode`.
    """

    value: Value = operand(_INTEGERS)
    multiplier: Value = operand(_INTEGERS)
    shift: Value = operand(like(i8))
    result_type: Type = given_type()
    rounding_mode: str | None = attribute(_ROUNDING, default=None)
    double_round: bool | None = attribute(BOOL, default=None, kw_only=True)
    result: Value = result(_INTEGERS)
    syntax = (
        "$value `,` $multiplier `,` $shift `` custom<attributes>($rounding_mode) `:` functional-type(operands, results)"
    )

    @classmethod
    def parse_attributes(cls, p: Parser, draft: Draft) -> None:
        def entry() -> None:
            name = p.name()
            if not p.accept("="):
                draft.attributes[name] = UNIT
            elif name == "rounding_mode" and p.token in _ROUNDING.cases:
                draft.set(rounding_mode=p.advance())
            else:
                draft.attributes[name] = p.attribute()

        if p.accept("rounding_mode"):
            p.source.is_newer = True
            draft.attributes["rounding_mode"] = _ROUNDING.parse(p)
        if p.token == "{":
            p.listed("{}", entry)

    def print_attributes(self, p: Printer) -> str:
        if self.rounding_mode is None:
            return p.attr_dict(self)
        if p._is_newer:
            return f" rounding_mode<{self.rounding_mode}>{p.attr_dict(self, ['rounding_mode'])}"
        entries = {name: p.attribute(value) for name, value in self.attributes.items()}
        entries["rounding_mode"] = self.rounding_mode
        return f" {{{', '.join([f'{spell_name(name)} = {text}' for name, text in sorted(entries.items())])}}}"

    def verify(self) -> None:
        if (self.rounding_mode is None) == (self.double_round is None):
            raise self.error("needs the attribute 'rounding_mode', or else MLIR 19's 'double_round'")
        made = self.result.type
        shaped = [found for found in self.operand_types if element_type_of(found) is not found]
        if bool(shaped) == (element_type_of(made) is made):
            raise self.error(f"gives a vector or tensor exactly if it takes one, and so not {made}")
        for found in shaped:
            if type(found) is not type(made) or not may_be_same_shape(found, made):
                raise self.error(f"needs the same shape in {found} and {made}")
