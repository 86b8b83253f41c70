"""Comparing two values, and choosing between two."""

from __future__ import annotations

from ...ir import Value, attribute, operand, result
from ...ir.constraints import BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import IntegerEnum
from ...types.scalars import i1
from .families import FASTMATH, FASTMATH_SYNTAX, ElementwiseOp, bools_like, is_container

INTEGER_PREDICATES = IntegerEnum(("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"))
FLOAT_PREDICATES = IntegerEnum(
    ("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true")
)


class CmpIOp(ElementwiseOp, name="arith.cmpi"):
    """`CmpIOp("slt", a, b)`. A predicate that starts with `s` is signed, and one with `u` unsigned."""

    predicate: str = attribute(INTEGER_PREDICATES)
    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    result: Value = result(type=("lhs", bools_like))
    syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"


class CmpFOp(ElementwiseOp, name="arith.cmpf"):
    """`CmpFOp("olt", a, b)`. With a NaN, a predicate that starts with `o` is false, and one with `u` true."""

    predicate: str = attribute(FLOAT_PREDICATES)
    lhs: Value = operand(FLOAT_LIKE)
    rhs: Value = operand(type="lhs")
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type=("lhs", bools_like))
    syntax = f"$predicate `,` $lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs)"


class SelectOp(ElementwiseOp, name="arith.select"):
    """One of two values of any type. An `i1` chooses a whole one, and a vector or tensor of `i1` each element."""

    condition: Value = operand(BOOL_LIKE)
    true_value: Value = operand()
    false_value: Value = operand(type="true_value")
    result: Value = result(type="true_value")
    syntax = "$condition `,` $true_value `,` $false_value attr-dict `:` custom<types>"

    @classmethod
    def parse_types(cls, p: Parser, draft: Draft) -> None:
        first = p.type()
        condition, chosen = (first, p.type()) if p.accept(",") else (i1, first)
        draft.set_types(condition=condition, true_value=chosen)

    def print_types(self, p: Printer) -> str:
        return p.types_of([self.result] if self.condition.type is i1 else [self.condition, self.result])

    def verify(self) -> None:
        found, chosen = self.condition.type, self.result.type
        if found is not i1 and not (is_container(chosen) and found is bools_like(chosen)):
            wanted = f"i1 or {bools_like(chosen)}" if is_container(chosen) else "i1"
            raise self.error(f"operand 'condition' must be {wanted} to choose a {chosen}, not {found}")
