"""Comparing two values, and choosing between two."""

from __future__ import annotations

import math

from ...ir import Folded, Value, attribute, operand, result
from ...ir.constraints import BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import IntegerEnum
from ...types.dense import DenseElementsAttr, element_bytes
from ...types.scalars import i1
from ..ub import POISON
from .casts import ExtSIOp, ExtUIOp
from .families import FASTMATH, FASTMATH_SYNTAX, ElementwiseOp, bools_like, is_container
from .folding import MAX_FOLDED_ELEMENTS, all_of, is_all, splat
from .integers import negated

INTEGER_PREDICATES = IntegerEnum(("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"))
FLOAT_PREDICATES = IntegerEnum(
    ("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true")
)
_MIRRORED = str.maketrans("lg", "gl")


class CmpIOp(ElementwiseOp, name="arith.cmpi"):
    """`CmpIOp("slt", a, b)`. A predicate that starts with `s` is signed, and one with `u` unsigned."""

    predicate: str = attribute(INTEGER_PREDICATES)
    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    result: Value = result(type=("lhs", bools_like))
    syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"

    def _simplify(self) -> Folded | None:
        predicate, lhs, rhs = self.predicate, self.lhs, self.rhs
        if lhs is rhs:
            return all_of(predicate[-2:] in ("eq", "le", "ge"), self.result)
        if lhs.constant is not None and rhs.constant is None:
            return self.replace(predicate=predicate.translate(_MIRRORED), lhs=rhs, rhs=lhs)
        if predicate not in ("eq", "ne"):
            return None
        if lhs.type is self.result.type and is_all(rhs, predicate == "eq"):
            return lhs
        if isinstance(left := lhs.producer, ExtSIOp | ExtUIOp):
            if predicate == "ne" and left.source.type is self.result.type and is_all(rhs, 0):
                return left.source
            if isinstance(right := rhs.producer, type(left)) and left.source.type is right.source.type:
                return self.replace(lhs=left.source, rhs=right.source)
        return None


class CmpFOp(ElementwiseOp, name="arith.cmpf"):
    """`CmpFOp("olt", a, b)`. With a NaN, a predicate that starts with `o` is false, and one with `u` true."""

    predicate: str = attribute(FLOAT_PREDICATES)
    lhs: Value = operand(FLOAT_LIKE)
    rhs: Value = operand(type="lhs")
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type=("lhs", bools_like))
    syntax = f"$predicate `,` $lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs)"

    def _simplify(self) -> Folded | None:
        if self.predicate in ("true", "false") or any(math.isnan(splat(value) or 0) for value in self._operands):
            return all_of(self.predicate[0] in "ut", self.result)
        return None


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

    def fold(self) -> Folded | None:
        condition, then, otherwise = self._operands
        known = splat(condition)
        if known is not None:
            return then if known else otherwise
        if then is otherwise or otherwise.constant is POISON or condition.constant is POISON:
            return then
        if then.constant is POISON:
            return otherwise
        if condition.type is then.type and is_all(then, 1) and is_all(otherwise, 0):
            return condition
        test = condition.producer
        if isinstance(test, CmpIOp) and test.predicate in ("eq", "ne") and {test.lhs, test.rhs} == {then, otherwise}:
            return otherwise if test.predicate == "eq" else then
        if opposite := negated(condition):
            return self.replace(condition=opposite, true_value=otherwise, false_value=then)
        if isinstance(inner := then.producer, SelectOp) and inner.condition is condition:
            return self.replace(true_value=inner.true_value)
        if isinstance(inner := otherwise.producer, SelectOp) and inner.condition is condition:
            return self.replace(false_value=inner.false_value)
        return self._blend()

    def _blend(self) -> DenseElementsAttr | None:
        match [value.constant for value in self._operands]:
            case DenseElementsAttr(mask), DenseElementsAttr(then, type), DenseElementsAttr(otherwise):
                if len(mask) <= MAX_FOLDED_ELEMENTS:
                    size, chosen = element_bytes(type.element_type), [then if bit else otherwise for bit in mask]
                    parts = [data[at * size % len(data) :][:size] for at, data in enumerate(chosen)]
                    return DenseElementsAttr.from_bytes(b"".join(parts), type)
        return None
