"""Arithmetic on integers. Types are signless: each op says whether it reads its operands as signed."""

from __future__ import annotations

from collections.abc import Iterable

from ...ir import COMMUTATIVE, Value, attribute, operand, result
from ...ir.constraints import INTEGER_LIKE
from ...syntax.codecs import FLAG
from ...types.scalars import index
from .families import OVERFLOW, OVERFLOW_SYNTAX, ElementwiseOp, IntegerBinaryOp, bools_like


class _WrappingOp(IntegerBinaryOp):
    """It wraps around, or gives poison if `overflow` promises that it will not: `"nsw"`, `"nuw"` or both."""

    overflow: str = attribute(OVERFLOW, key="overflowFlags", default="none", always=True)
    syntax = f"$lhs `,` $rhs {OVERFLOW_SYNTAX} attr-dict `:` type($lhs)"


class _RoundingOp(IntegerBinaryOp):
    """It drops a remainder, or gives poison if `exact` promises that there is none."""

    exact: bool = attribute(FLAG, key="isExact", default=False)
    syntax = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($lhs)"


class MulIOp(_WrappingOp, name="arith.muli", traits=(COMMUTATIVE,)):
    """`lhs * rhs`."""

    def result_names(self) -> Iterable[str | None]:
        if self.result.type is index:
            for factor, other in (self.lhs, self.rhs), (self.rhs, self.lhs):
                if other.producer and other.producer.name == "vector.vscale" and factor.constant_int is not None:
                    return (f"c{factor.constant_int}_vscale",)
        return (None,)


class AddIOp(_WrappingOp, name="arith.addi", traits=(COMMUTATIVE,)):
    """`lhs + rhs`."""


class SubIOp(_WrappingOp, name="arith.subi"):
    """`lhs - rhs`."""


class DivSIOp(_RoundingOp, name="arith.divsi"):
    """The signed quotient, rounded toward zero. A divisor of zero, or an overflow, is undefined behaviour."""


class DivUIOp(_RoundingOp, name="arith.divui"):
    """The unsigned quotient, rounded down. A divisor of zero is undefined behaviour."""


class CeilDivSIOp(IntegerBinaryOp, name="arith.ceildivsi"):
    """The signed quotient, rounded up."""


class CeilDivUIOp(IntegerBinaryOp, name="arith.ceildivui"):
    """The unsigned quotient, rounded up."""


class FloorDivSIOp(IntegerBinaryOp, name="arith.floordivsi"):
    """The signed quotient, rounded down."""


class RemSIOp(IntegerBinaryOp, name="arith.remsi"):
    """The signed remainder, which has the sign of `lhs`."""


class RemUIOp(IntegerBinaryOp, name="arith.remui"):
    """The unsigned remainder."""


class AndIOp(IntegerBinaryOp, name="arith.andi", traits=(COMMUTATIVE,)):
    """`lhs & rhs`."""


class OrIOp(IntegerBinaryOp, name="arith.ori", traits=(COMMUTATIVE,)):
    """The bits that are set in either operand."""


class XOrIOp(IntegerBinaryOp, name="arith.xori", traits=(COMMUTATIVE,)):
    """`lhs ^ rhs`."""


class ShLIOp(_WrappingOp, name="arith.shli"):
    """`lhs << rhs`. Any shift by the width or more gives poison."""


class ShRSIOp(_RoundingOp, name="arith.shrsi"):
    """`lhs >> rhs`, filled with the sign bit."""


class ShRUIOp(_RoundingOp, name="arith.shrui"):
    """`lhs >> rhs`, filled with zeros."""


class MaxSIOp(IntegerBinaryOp, name="arith.maxsi", traits=(COMMUTATIVE,)):
    """The greater operand, both read as signed."""


class MaxUIOp(IntegerBinaryOp, name="arith.maxui", traits=(COMMUTATIVE,)):
    """The greater operand, both read as unsigned."""


class MinSIOp(IntegerBinaryOp, name="arith.minsi", traits=(COMMUTATIVE,)):
    """The lesser operand, both read as signed."""


class MinUIOp(IntegerBinaryOp, name="arith.minui", traits=(COMMUTATIVE,)):
    """The lesser operand, both read as unsigned."""


class AddUIExtendedOp(ElementwiseOp, name="arith.addui_extended", traits=(COMMUTATIVE,)):
    """The unsigned sum, and whether it wrapped around."""

    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    sum: Value = result(type="lhs", name="sum")
    overflow: Value = result(type=("lhs", bools_like), name="overflow")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($overflow)"


class _MulExtendedOp(ElementwiseOp, traits=(COMMUTATIVE,)):
    lhs: Value = operand(INTEGER_LIKE)
    rhs: Value = operand(type="lhs")
    low: Value = result(type="lhs", name="low")
    high: Value = result(type="lhs", name="high")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class MulSIExtendedOp(_MulExtendedOp, name="arith.mulsi_extended"):
    """Both halves of the signed product."""


class MulUIExtendedOp(_MulExtendedOp, name="arith.mului_extended"):
    """Both halves of the unsigned product."""
