"""Arithmetic on integers. Types are signless: each op says whether it reads its operands as signed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from ...ir import COMMUTATIVE, Folded, Operation, Value, attribute, operand, result
from ...ir.constraints import INTEGER_LIKE
from ...syntax.codecs import FLAG
from ...types.scalars import index
from .families import OVERFLOW, OVERFLOW_SYNTAX, ElementwiseOp, IntegerBinaryOp, PartialOp, bools_like
from .folding import all_of, is_all


def _other_operand(of: Value, kind: type[IntegerBinaryOp], known: Value) -> Value | None:
    """`x`, if `of` is `x` and `known` combined by a commutative op of this kind."""
    op = of.producer
    if not isinstance(op, kind):
        return None
    return op.lhs if op.rhs is known else op.rhs if op.lhs is known else None


def negated(value: Value) -> Value | None:
    """`x`, if this is `x` with every bit flipped."""
    op = value.producer
    return op.lhs if isinstance(op, XOrIOp) and is_all(op.rhs, -1) else None


class _WrappingOp(IntegerBinaryOp):
    """It wraps around, or gives poison if `overflow` promises that it will not: `"nsw"`, `"nuw"` or both."""

    overflow: str = attribute(OVERFLOW, key="overflowFlags", default="none", always=True)
    syntax = f"$lhs `,` $rhs {OVERFLOW_SYNTAX} attr-dict `:` type($lhs)"


class _RoundingOp(IntegerBinaryOp):
    """It drops a remainder, or gives poison if `exact` promises that there is none."""

    exact: bool = attribute(FLAG, key="isExact", default=False)
    syntax = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($lhs)"


class _QuotientOp(PartialOp):
    _neutral = 1


class _DivisionOp(_RoundingOp, _QuotientOp):
    _promise: ClassVar[str]

    def _cancel(self, lhs: Value, rhs: Value) -> Folded | None:
        is_exact = isinstance(product := lhs.producer, MulIOp) and self._promise in product.overflow
        return _other_operand(lhs, MulIOp, rhs) if is_exact else None


class _RemainderOp(PartialOp):
    def _cancel(self, lhs: Value, rhs: Value) -> Folded | None:
        return all_of(0, lhs) if is_all(rhs, 1) else None


class _LatticeOp(IntegerBinaryOp, traits=(COMMUTATIVE,)):
    _idempotent = True

    def _cancel(self, lhs: Value, rhs: Value) -> Folded | None:
        for outer, inner in (lhs, rhs), (rhs, lhs):
            if _other_operand(outer, type(self), inner):
                return outer
            if isinstance(self, AndIOp | OrIOp) and negated(outer) is inner:
                return all_of(self._absorbing, lhs)
        return None


class Vscale(Operation):
    """The base of `vector.vscale`, by which `MulIOp` knows that op without loading its dialect."""


class MulIOp(_WrappingOp, name="arith.muli", traits=(COMMUTATIVE,)):
    """`lhs * rhs`."""

    _neutral, _absorbing = 1, 0

    def result_names(self) -> Sequence[str | None]:
        if self.result.type is index:
            for factor, other in (self.lhs, self.rhs), (self.rhs, self.lhs):
                if isinstance(other.producer, Vscale) and factor.constant_int is not None:
                    return (f"c{factor.constant_int}_vscale",)
        return (None,)


class AddIOp(_WrappingOp, name="arith.addi", traits=(COMMUTATIVE,)):
    """`lhs + rhs`."""

    _neutral = 0

    def _cancel(self, lhs: Value, rhs: Value) -> Folded | None:
        for one, other in (lhs, rhs), (rhs, lhs):
            if isinstance(difference := one.producer, SubIOp) and difference.rhs is other:
                return difference.lhs
        return None


class SubIOp(_WrappingOp, name="arith.subi"):
    """`lhs - rhs`."""

    _neutral = 0

    def _cancel(self, lhs: Value, rhs: Value) -> Folded | None:
        if isinstance(difference := rhs.producer, SubIOp) and difference.lhs is lhs:
            return difference.rhs
        return all_of(0, lhs) if lhs is rhs else _other_operand(lhs, AddIOp, rhs)


class DivSIOp(_DivisionOp, name="arith.divsi"):
    """The signed quotient, rounded toward zero. A divisor of zero, or an overflow, is undefined behaviour."""

    _promise = "nsw"


class DivUIOp(_DivisionOp, name="arith.divui"):
    """The unsigned quotient, rounded down. A divisor of zero is undefined behaviour."""

    _promise = "nuw"


class CeilDivSIOp(_QuotientOp, name="arith.ceildivsi"):
    """The signed quotient, rounded up."""


class CeilDivUIOp(_QuotientOp, name="arith.ceildivui"):
    """The unsigned quotient, rounded up."""


class FloorDivSIOp(_QuotientOp, name="arith.floordivsi"):
    """The signed quotient, rounded down."""


class RemSIOp(_RemainderOp, name="arith.remsi"):
    """The signed remainder, which has the sign of `lhs`."""


class RemUIOp(_RemainderOp, name="arith.remui"):
    """The unsigned remainder."""


class AndIOp(_LatticeOp, name="arith.andi"):
    """`lhs & rhs`."""

    _neutral, _absorbing = -1, 0


class OrIOp(_LatticeOp, name="arith.ori"):
    """The bits that are set in either operand."""

    _neutral, _absorbing = 0, -1


class XOrIOp(IntegerBinaryOp, name="arith.xori", traits=(COMMUTATIVE,)):
    """`lhs ^ rhs`."""

    _neutral = 0

    def _cancel(self, lhs: Value, rhs: Value) -> Folded | None:
        return all_of(0, lhs) if lhs is rhs else _other_operand(lhs, XOrIOp, rhs) or _other_operand(rhs, XOrIOp, lhs)


class ShLIOp(_WrappingOp, name="arith.shli"):
    """`lhs << rhs`. Any shift by the width or more gives poison."""

    _neutral = 0


class ShRSIOp(_RoundingOp, name="arith.shrsi"):
    """`lhs >> rhs`, filled with the sign bit."""

    _neutral = 0


class ShRUIOp(_RoundingOp, name="arith.shrui"):
    """`lhs >> rhs`, filled with zeros."""

    _neutral = 0


class MaxSIOp(_LatticeOp, name="arith.maxsi"):
    """The greater operand, both read as signed."""

    _neutral, _absorbing = "least", "greatest"


class MaxUIOp(_LatticeOp, name="arith.maxui"):
    """The greater operand, both read as unsigned."""

    _neutral, _absorbing = 0, -1


class MinSIOp(_LatticeOp, name="arith.minsi"):
    """The lesser operand, both read as signed."""

    _neutral, _absorbing = "greatest", "least"


class MinUIOp(_LatticeOp, name="arith.minui"):
    """The lesser operand, both read as unsigned."""

    _neutral, _absorbing = -1, 0


class AddUIExtendedOp(ElementwiseOp, name="arith.addui_extended", traits=(COMMUTATIVE,)):
    """The unsigned sum, and whether it wrapped around."""

    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    sum: Value = result(type="lhs", name="sum")
    overflow: Value = result(type=("lhs", bools_like), name="overflow")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($overflow)"

    def _simplify(self) -> Folded | None:
        no = all_of(0, self.overflow) if is_all(self.rhs, 0) else None
        return None if no is None else (self.lhs, no)


class _MulExtendedOp(ElementwiseOp, traits=(COMMUTATIVE,)):
    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    low: Value = result(type="lhs", name="low")
    high: Value = result(type="lhs", name="high")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"

    def _simplify(self) -> Folded | None:
        if is_all(self.rhs, 0):
            return self.rhs, self.rhs
        is_unchanged = isinstance(self, MulUIExtendedOp) and is_all(self.rhs, 1)
        zero = all_of(0, self.high) if is_unchanged else None
        return None if zero is None else (self.lhs, zero)


class MulSIExtendedOp(_MulExtendedOp, name="arith.mulsi_extended"):
    """Both halves of the signed product."""


class MulUIExtendedOp(_MulExtendedOp, name="arith.mului_extended"):
    """Both halves of the unsigned product."""
