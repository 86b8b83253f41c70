"""Arithmetic on floats. Each result is rounded to the nearest value of its type, ties to even."""

from __future__ import annotations

from ...ir import COMMUTATIVE
from .families import FloatBinaryOp, FloatUnaryOp


class NegFOp(FloatUnaryOp, name="arith.negf"):
    """`source` with the other sign."""


class AddFOp(FloatBinaryOp, name="arith.addf", traits=(COMMUTATIVE,)):
    """`lhs + rhs`."""


class SubFOp(FloatBinaryOp, name="arith.subf"):
    """`lhs - rhs`."""


class MulFOp(FloatBinaryOp, name="arith.mulf", traits=(COMMUTATIVE,)):
    """`lhs * rhs`."""


class DivFOp(FloatBinaryOp, name="arith.divf"):
    """`lhs / rhs`."""


class RemFOp(FloatBinaryOp, name="arith.remf"):
    """The remainder that has the sign of `lhs`, as C's `fmod` gives."""


class MaximumFOp(FloatBinaryOp, name="arith.maximumf", traits=(COMMUTATIVE,)):
    """The greater operand, or NaN if either is. -0.0 is less than 0.0."""


class MinimumFOp(FloatBinaryOp, name="arith.minimumf", traits=(COMMUTATIVE,)):
    """The lesser operand, or NaN if either is. -0.0 is less than 0.0."""


class MaxNumFOp(FloatBinaryOp, name="arith.maxnumf", traits=(COMMUTATIVE,)):
    """The greater operand, or the one that is not NaN."""


class MinNumFOp(FloatBinaryOp, name="arith.minnumf", traits=(COMMUTATIVE,)):
    """The lesser operand, or the one that is not NaN."""
