"""The math dialect: elementary functions, rounding and counting bits."""

from __future__ import annotations

from ..ir import Folded, Value, attribute, operand, result
from ..ir.constraints import FLOAT_LIKE, INTEGER_LIKE
from . import arith  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
from .arith.families import (
    FASTMATH,
    FASTMATH_SYNTAX,
    ElementwiseOp,
    FloatBinaryOp,
    FloatUnaryOp,
    PartialOp,
    bools_like,
    width_of,
)

__all__ = [
    "AbsFOp",
    "AbsIOp",
    "AcosOp",
    "AcoshOp",
    "AsinOp",
    "AsinhOp",
    "Atan2Op",
    "AtanOp",
    "AtanhOp",
    "CbrtOp",
    "CeilOp",
    "ClampFOp",
    "CopySignOp",
    "CosOp",
    "CoshOp",
    "CountLeadingZerosOp",
    "CountTrailingZerosOp",
    "CtPopOp",
    "ErfOp",
    "ErfcOp",
    "Exp2Op",
    "ExpM1Op",
    "ExpOp",
    "FPowIOp",
    "FloorOp",
    "FmaOp",
    "IPowIOp",
    "IsFiniteOp",
    "IsInfOp",
    "IsNaNOp",
    "IsNormalOp",
    "Log1pOp",
    "Log2Op",
    "Log10Op",
    "LogOp",
    "PowFOp",
    "RoundEvenOp",
    "RoundOp",
    "RsqrtOp",
    "SinOp",
    "SincosOp",
    "SinhOp",
    "SqrtOp",
    "TanOp",
    "TanhOp",
    "TruncOp",
]


class _IntegerUnaryOp(ElementwiseOp):
    source: Value = operand(INTEGER_LIKE)
    result: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


class _FloatTestOp(ElementwiseOp):
    source: Value = operand(FLOAT_LIKE)
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type=("source", bools_like))
    syntax = "$source attr-dict `:` type($source)"


class AbsFOp(FloatUnaryOp, name="math.absf"):
    """The absolute value."""

    works_on_bits = True


class AcosOp(FloatUnaryOp, name="math.acos"):
    """The inverse cosine."""


class AcoshOp(FloatUnaryOp, name="math.acosh"):
    """The inverse hyperbolic cosine."""


class AsinOp(FloatUnaryOp, name="math.asin"):
    """The inverse sine."""


class AsinhOp(FloatUnaryOp, name="math.asinh"):
    """The inverse hyperbolic sine."""


class AtanOp(FloatUnaryOp, name="math.atan"):
    """The inverse tangent."""


class AtanhOp(FloatUnaryOp, name="math.atanh"):
    """The inverse hyperbolic tangent."""


class CbrtOp(FloatUnaryOp, name="math.cbrt"):
    """The cube root."""


class CeilOp(FloatUnaryOp, name="math.ceil"):
    """`source` rounded up to a whole number."""


class CosOp(FloatUnaryOp, name="math.cos"):
    """The cosine."""


class CoshOp(FloatUnaryOp, name="math.cosh"):
    """The hyperbolic cosine."""


class ErfOp(FloatUnaryOp, name="math.erf"):
    """The error function."""


class ErfcOp(FloatUnaryOp, name="math.erfc"):
    """`1 - erf(source)`."""


class ExpOp(FloatUnaryOp, name="math.exp"):
    """`e ** source`."""


class Exp2Op(FloatUnaryOp, name="math.exp2"):
    """`2 ** source`."""


class ExpM1Op(FloatUnaryOp, name="math.expm1"):
    """`e ** source - 1`."""


class FloorOp(FloatUnaryOp, name="math.floor"):
    """`source` rounded down to a whole number."""


class LogOp(FloatUnaryOp, name="math.log"):
    """The natural logarithm."""


class Log10Op(FloatUnaryOp, name="math.log10"):
    """The logarithm to base 10."""


class Log1pOp(FloatUnaryOp, name="math.log1p"):
    """`log(1 + source)`."""


class Log2Op(FloatUnaryOp, name="math.log2"):
    """The logarithm to base 2."""


class RoundOp(FloatUnaryOp, name="math.round"):
    """The nearest whole number, ties away from zero."""


class RoundEvenOp(FloatUnaryOp, name="math.roundeven"):
    """The nearest whole number, ties to even."""


class RsqrtOp(FloatUnaryOp, name="math.rsqrt"):
    """`1 / sqrt(source)`."""


class SinOp(FloatUnaryOp, name="math.sin"):
    """The sine."""


class SinhOp(FloatUnaryOp, name="math.sinh"):
    """The hyperbolic sine."""


class SqrtOp(FloatUnaryOp, name="math.sqrt"):
    """The square root."""


class TanOp(FloatUnaryOp, name="math.tan"):
    """The tangent."""


class TanhOp(FloatUnaryOp, name="math.tanh"):
    """The hyperbolic tangent."""


class TruncOp(FloatUnaryOp, name="math.trunc"):
    """`source` rounded toward zero to a whole number."""


class Atan2Op(FloatBinaryOp, name="math.atan2"):
    """The angle of the point whose y is `lhs` and whose x is `rhs`."""


class CopySignOp(FloatBinaryOp, name="math.copysign"):
    """`lhs` with the sign of `rhs`."""

    works_on_bits = True


class PowFOp(FloatBinaryOp, name="math.powf"):
    """`lhs ** rhs`."""


class IsFiniteOp(_FloatTestOp, name="math.isfinite"):
    """Whether it is neither infinite nor NaN."""


class IsInfOp(_FloatTestOp, name="math.isinf"):
    """Whether it is infinite."""


class IsNaNOp(_FloatTestOp, name="math.isnan"):
    """Whether it is NaN."""


class IsNormalOp(_FloatTestOp, name="math.isnormal"):
    """Whether it is finite, and neither zero nor subnormal."""


class AbsIOp(_IntegerUnaryOp, name="math.absi"):
    """The absolute value. That of the least integer wraps around to itself."""


class CountLeadingZerosOp(_IntegerUnaryOp, name="math.ctlz"):
    """How many zeros there are above the highest bit that is set."""


class CountTrailingZerosOp(_IntegerUnaryOp, name="math.cttz"):
    """How many zeros there are below the lowest bit that is set."""


class CtPopOp(_IntegerUnaryOp, name="math.ctpop"):
    """How many bits are set."""


class IPowIOp(PartialOp, name="math.ipowi"):
    """`lhs ** rhs`, both signed, rounded toward zero. A negative power of zero is undefined behaviour."""

    _worst = 0, -1

    def fold(self) -> Folded | None:
        return super().fold() if width_of(self.result.type) <= 256 else None  # the time grows as the width cubed


class FPowIOp(ElementwiseOp, name="math.fpowi"):
    """A float to the power of a signed integer."""

    lhs: Value = operand(FLOAT_LIKE)
    rhs: Value = operand(INTEGER_LIKE)
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type="lhs")
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)"

    def verify(self) -> None:
        self._verify_shapes(lhs=self.lhs, rhs=self.rhs)


class FmaOp(ElementwiseOp, name="math.fma"):
    """`a * b + c`, rounded once."""

    a: Value = operand(FLOAT_LIKE)
    b: Value = operand(type="a")
    c: Value = operand(type="a")
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type="a")
    syntax = f"$a `,` $b `,` $c {FASTMATH_SYNTAX} attr-dict `:` type($a)"


class ClampFOp(ElementwiseOp, name="math.clampf"):
    """`value`, brought into the range from `min` to `max`."""

    value: Value = operand(FLOAT_LIKE)
    min: Value = operand(type="value")
    max: Value = operand(type="value")
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    result: Value = result(type="value")
    syntax = f"$value `to` ` ` `[` $min `,` $max `]` {FASTMATH_SYNTAX} attr-dict `:` type($value)"


class SincosOp(ElementwiseOp, name="math.sincos"):
    """The sine and the cosine."""

    source: Value = operand(FLOAT_LIKE)
    fastmath: str = attribute(FASTMATH, default="none", always=True)
    sin: Value = result(type="source", name="sin")
    cos: Value = result(type="source", name="cos")
    syntax = f"$source {FASTMATH_SYNTAX} attr-dict `:` type($source)"
