"""Arithmetic for the search: one that holds ops to their fast-math flags, and one that rounds worse on purpose.

How far rounding can move an element is measured, not assumed. Each op that rounds gets a random error several times
its own, and the program carries those errors to its results as it does the real ones, through branches too.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, sqrt

import numpy as np

from ..dialects import arith, math
from ..dialects.arith.families import ElementwiseOp, FloatBinaryOp, FloatUnaryOp
from ..interpreter.arithmetic import Arithmetic
from ..interpreter.data import Array, Data, scalar_of
from ..types.floats import FORMATS, FloatFormat
from ..types.interning import Type
from ..types.scalars import FloatType
from .programs import flags_of

_ERRORS = 8
"""The greatest error that is added to a result, in units of its own greatest rounding error."""
_SUMS = arith.AddFOp, arith.SubFOp
_SUMS_AND_PRODUCTS = *_SUMS, arith.MulFOp, arith.DivFOp, math.FmaOp
_FUNCTIONS = FloatUnaryOp, FloatBinaryOp, math.FmaOp, math.FPowIOp, math.SincosOp
_EXACT_FUNCTIONS = (
    *(arith.NegFOp, arith.RemFOp, arith.MaximumFOp, arith.MinimumFOp, arith.MaxNumFOp, arith.MinNumFOp),
    *(math.AbsFOp, math.CopySignOp, math.CeilOp, math.FloorOp, math.RoundOp, math.RoundEvenOp, math.TruncOp),
)
_GRID = 16  # sums of multiples of 1/16 are exact in any order, while they stay small


class Flagged(Arithmetic):
    """An op that is marked `nnan` or `ninf` gives poison if it meets or makes such a value."""

    def compute(self, op: ElementwiseOp, operands: Sequence[Data], shape: tuple[int, ...]) -> list[Data]:
        results = super().compute(op, operands, shape)
        if getattr(op, "fastmath", None) in (None, "none"):
            return results
        broken = np.broadcast_to(_broken_promises(op, [*operands, *results]), shape)
        return [data.with_poison(data.poison_mask | broken) for data in results] if broken.any() else results

    def reduce(self, combine: ElementwiseOp, terms: Data, *, in_order: bool = False) -> Data:
        total = super().reduce(combine, terms, in_order=in_order)
        if not flags_of(combine):
            return total
        broken = np.broadcast_to(_broken_promises(combine, [terms, total]), terms.shape).any(0)
        return total.with_poison(np.asarray(total.poison_mask | broken))


def _broken_promises(op: ElementwiseOp, parts: Sequence[Data]) -> Array:
    flags, broken = flags_of(op), np.array(False)
    for data in parts:
        if data.values.dtype.kind not in "iubO":
            broken = broken | (np.isnan(data.values) & ("nnan" in flags)) | (np.isinf(data.values) & ("ninf" in flags))
    return broken


class Noisy(Flagged):
    """With `spares_exact`, a result that needed no rounding gets no error."""

    def __init__(self, random: np.random.Generator, *, spares_exact: bool) -> None:
        self._random, self._spares_exact = random, spares_exact
        self.has_rounded = False
        self.may_overflow = False
        """Whether a sum or a product overflowed, or might in another order, which can move a result any distance."""

    def compute(self, op: ElementwiseOp, operands: Sequence[Data], shape: tuple[int, ...]) -> list[Data]:
        results, type = super().compute(op, operands, shape), scalar_of(op.results[0].type)
        if not isinstance(type, FloatType):
            return results
        if "nsz" in flags_of(op):
            results = [self._either_zero(data, data.values == 0) for data in results]
        if not _rounds(op):
            return results
        format, found = FORMATS[type.name], _wide(results[0].values)
        if not isinstance(op, _SUMS_AND_PRODUCTS):
            return [self._moved(data, format, abs(_wide(data.values)), np.array(False)) for data in results]
        a, b, *rest = (_wide(data.values) for data in operands)
        exact, scale = np.array(True), abs(found)
        if not isinstance(op, _SUMS):
            divides = isinstance(op, arith.DivFOp)
            product = a / b if divides else a * b
            self.may_overflow |= bool(((abs(product) > format.greatest) & np.isfinite(a * 0 + b) & (b != 0)).any())
            scale = np.where((found == 0) & (a != 0) & (b != 0) & np.isfinite(b), _least(format), scale)
            if self._spares_exact:
                exact = _is_exact_product(found if divides else a, b, format)
                exact = exact & (found * b == a) if divides else exact & (scale != _least(format))
            if not rest:
                return [self._moved(results[0], format, scale, exact)]
            a, b = product, rest[0]
        # Another order of the same terms has other partial sums, so the error goes by the terms and not by the sum.
        b = -b if isinstance(op, arith.SubFOp) else b
        lesser = np.minimum(abs(a), abs(b))
        self.may_overflow |= bool(((lesser > format.greatest / 16) & (lesser < inf)).any())
        if self._spares_exact:
            exact = exact & (found - a == b) & (found - b == a)
        total = self._either_zero(results[0], (found == 0) & np.signbit(found))
        return [self._moved(total, format, abs(a) + abs(b), exact)]

    def reduce(self, combine: ElementwiseOp, terms: Data, *, in_order: bool = False) -> Data:
        total, type = Flagged().reduce(combine, terms, in_order=in_order), combine.results[0].type
        if not isinstance(combine, arith.AddFOp | arith.MulFOp) or not isinstance(type, FloatType):
            return total
        format, values = FORMATS[type.name], _wide(terms.values)
        sizes = np.where(np.isfinite(values), abs(values), 0)
        if isinstance(combine, arith.AddFOp):
            on_grid = np.asarray(_is_on_grid(values).all(0))
            return self._moved_sum(total, format, len(values), sizes.sum(0), on_grid, _GRID)
        exponents = abs(np.log2(np.where(sizes == 0, 1, sizes))).sum(0)
        self.may_overflow |= bool((exponents >= format.bias - 1).any())
        exact = (values == np.rint(values)).all(0) & (exponents < format.fraction_bits)
        return self._moved(total, format, sqrt(len(values)) * abs(_wide(total.values)), exact)

    def matmul(self, type: Type, a: Data, b: Data) -> Data:
        total = super().matmul(type, a, b)
        if not isinstance(type, FloatType):
            return total
        left, right = (np.where(np.isfinite(data.values), abs(data.values), 0) for data in (a, b))
        on_grid = np.array(self._spares_exact and _is_on_grid(left).all() and _is_on_grid(right).all())
        return self._moved_sum(total, FORMATS[type.name], a.shape[-1], left @ right, on_grid, _GRID**2)

    def _moved_sum(self, total: Data, format: FloatFormat, count: int, sizes: Array, on_grid: Array, grid: int) -> Data:
        """`sizes` is the sum of the sizes of the finite terms."""
        self.may_overflow |= bool((sizes > format.greatest).any())
        exact = on_grid & (sizes * grid < 2.0**format.fraction_bits)
        scale = sizes + sqrt(count) * abs(_wide(total.values))
        return self._moved(self._either_zero(total, total.values == 0), format, scale, exact)

    def _either_zero(self, data: Data, where: Array) -> Data:
        if not where.any():
            return data
        self.has_rounded = True
        flips = where & (self._random.random(data.shape, np.float32) < 0.5)
        return Data(np.where(flips, -data.values, data.values), data.poison)

    def _moved(self, data: Data, format: FloatFormat, scale: Array, exact: Array) -> Data:
        """With an error such as rounding a number of the size `scale` makes."""
        values = _wide(data.values)
        moves = np.isfinite(values) & (scale > 0) & ~(exact & self._spares_exact)
        if not moves.any():
            return data
        self.has_rounded = True
        greatest = np.clip(scale, _least(format), format.greatest) * (_ERRORS * 2.0 ** -(format.fraction_bits + 1))
        errors = greatest * (2 * self._random.random(data.shape, np.float32) - 1)
        moved = np.where(moves, np.clip(values + errors, *format.finite_range), values)
        return Data(moved.astype(data.values.dtype), data.poison)


def _rounds(op: ElementwiseOp) -> bool:
    """A cast rounds too, but no rewrite may change how, unless a flag lets it drop the cast."""
    if isinstance(op, arith.TruncFOp):
        return "contract" in str(op.fastmath) or op.fastmath == "fast"
    return isinstance(op, _FUNCTIONS) and not isinstance(op, _EXACT_FUNCTIONS)


def _wide(values: Array) -> Array:
    return values if values.itemsize >= 4 else values.astype(np.float32)


def _least(format: FloatFormat) -> float:
    """The least normal number, below which errors shrink no further."""
    return 2.0 ** (1 - format.bias)


def _is_on_grid(values: Array) -> Array:
    return np.asarray(values * _GRID == np.rint(values * _GRID))


def _is_exact_product(a: Array, b: Array, format: FloatFormat) -> Array:
    """Whether a factor is a power of two, or each has at most half the digits of the format."""
    first, second = abs(np.frexp(a)[0]), abs(np.frexp(b)[0])
    half = 2.0 ** ((format.fraction_bits + 1) // 2)
    return np.asarray((first == 0.5) | (second == 0.5) | ((first * half % 1 == 0) & (second * half % 1 == 0)))
