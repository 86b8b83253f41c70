"""Arithmetic on floats. Each result is rounded to the nearest value of its type, ties to even."""

from __future__ import annotations

import math

from ...ir import COMMUTATIVE, Folded
from .families import FloatBinaryOp, FloatUnaryOp


class _ProductOp(FloatBinaryOp):
    _neutral = (1.0,)

    def _simplify(self) -> Folded | None:
        lhs, rhs = self.lhs.producer, self.rhs.producer
        if isinstance(lhs, NegFOp) and isinstance(rhs, NegFOp):
            return self.replace(lhs=lhs.source, rhs=rhs.source)
        return super()._simplify()


class NegFOp(FloatUnaryOp, name="arith.negf"):
    """`source` with the other sign."""

    works_on_bits = True

    def _simplify(self) -> Folded | None:
        return inner.source if isinstance(inner := self.source.producer, NegFOp) else None


class AddFOp(FloatBinaryOp, name="arith.addf", traits=(COMMUTATIVE,)):
    """`lhs + rhs`."""

    _neutral = (-0.0,)


class SubFOp(FloatBinaryOp, name="arith.subf"):
    """`lhs - rhs`."""

    _neutral = (0.0,)


class MulFOp(_ProductOp, name="arith.mulf", traits=(COMMUTATIVE,)):
    """`lhs * rhs`."""


class DivFOp(_ProductOp, name="arith.divf"):
    """`lhs / rhs`."""


class RemFOp(FloatBinaryOp, name="arith.remf"):
    """The remainder that has the sign of `lhs`, as C's `fmod` gives."""


class MaximumFOp(FloatBinaryOp, name="arith.maximumf", traits=(COMMUTATIVE,)):
    """The greater operand, or NaN if either is. -0.0 is less than 0.0."""

    _neutral, _idempotent = (-math.inf,), True


class MinimumFOp(FloatBinaryOp, name="arith.minimumf", traits=(COMMUTATIVE,)):
    """The lesser operand, or NaN if either is. -0.0 is less than 0.0."""

    _neutral, _idempotent = (math.inf,), True


class MaxNumFOp(FloatBinaryOp, name="arith.maxnumf", traits=(COMMUTATIVE,)):
    """The greater operand, or the one that is not NaN."""

    _neutral, _idempotent = (math.nan, -math.inf), True


class MinNumFOp(FloatBinaryOp, name="arith.minnumf", traits=(COMMUTATIVE,)):
    """The lesser operand, or the one that is not NaN."""

    _neutral, _idempotent = (math.nan, math.inf), True
