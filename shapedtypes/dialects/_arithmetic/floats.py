"""The meanings of the ops on floats.

They work in a type that is either the op's own or has over twice its digits, in which case the second rounding of a
sum, product, quotient or square root changes nothing. Fast-math flags permit other results; none is taken up.
"""

from __future__ import annotations

import math

from ...types.floats import FORMATS, FloatFormat
from .integers import RELATIONS
from .numbers import Meaning, Number, Numbers

_SCALE = FORMATS["f8E8M0FNU"]


def _round_half_away(n: Numbers, a: Number) -> Number:
    whole = n.call("trunc", a)
    return n.where(abs(a - whole) >= 0.5, whole + n.call("copysign", 1.0, a), whole)


def _rounded(n: Numbers, a: Number, format: FloatFormat, mode: str) -> Number:
    """`a` on the grid of a narrower format. Past its largest value, it is infinite unless `mode` holds it back."""
    exponent, lowest = n.call("frexp", a)[1] - 1, format.signed - format.bias
    step = n.call("ldexp", 1.0, n.where(exponent < lowest, lowest, exponent) - format.fraction_bits)
    if mode == "to_nearest_away":
        rounded = _round_half_away(n, a / step) * step
    else:
        whole = {"to_nearest_even": "rint", "downward": "floor", "upward": "ceil", "toward_zero": "trunc"}[mode]
        rounded = n.call(whole, a / step) * step
    largest = format.greatest
    is_held = {"downward": a > 0, "upward": a < 0}.get(mode, mode == "toward_zero") & (abs(a) < math.inf)
    rounded = n.where(abs(rounded) > largest, n.call("copysign", n.where(is_held, largest, math.inf), a), rounded)
    return rounded if format.signed else n.where(rounded == 0, 2.0**lowest, rounded)


def nearest(n: Numbers, a: Number, format: FloatFormat) -> Number:
    """A double rounded to a narrower format. It is poison where that lacks the NaN or the sign that it needs."""
    if format.specials == "none":
        n.poison = n.poison | (a != a)
    if not format.signed:
        n.poison = n.poison | (a < 0)
    return _rounded(n, n.wide(a), format, "to_nearest_even")


def _exponent_of(n: Numbers, a: Number) -> Number:
    """As MLIR lowers a plain cast to `f8E8M0FNU`, it keeps the exponent and drops the sign and the fraction."""
    magnitude = abs(n.wide(a))
    return n.where(magnitude < 2.0**128, _rounded(n, magnitude, _SCALE, "toward_zero"), math.nan)


def _truncate(n: Numbers, a: Number) -> Number:
    format, mode = FORMATS[n.target.name], n.op.rounding_mode
    if mode is None:
        return _exponent_of(n, a) if format is _SCALE else a
    return n.where(format.signed | (a >= 0), _rounded(n, n.wide(a), format, mode), a)


def _as_type(n: Numbers, a: Number, name: str) -> Number:
    """`a` as a cast to this type would leave it."""
    format = FORMATS[name]
    if name == "f64":
        return n.wide(a)
    rounded = nearest(n, a, format)
    if format.specials == "ieee":
        return rounded
    past = format.greatest if format.specials == "none" else math.nan
    return n.where(abs(rounded) == math.inf, n.call("copysign", past, a), rounded)


def _scale_up(n: Numbers, a: Number, scale: Number) -> Number:
    return _as_type(n, a, n.target.name) * _as_type(n, _exponent_of(n, scale), n.target.name)


def _scale_down(n: Numbers, a: Number, scale: Number) -> Number:
    divisor = _as_type(n, _exponent_of(n, scale), n.source.name)
    return _truncate(n, _as_type(n, n.divide(n.wide(a), divisor), n.source.name))


def _to_integer(*, signed: bool) -> Meaning:
    def meaning(n: Numbers, a: Number) -> Number:
        whole, bits = n.call("trunc", a), n.target.width - signed
        limit = 2.0**bits if bits < 1024 else math.inf
        fits = (abs(whole) < math.inf) & (whole >= (-limit if signed else 0)) & (whole < limit)
        n.poison = fits ^ True
        return n.to_integer(n.where(fits, whole, 0.0))

    return meaning


def _extreme(relation: str, *, skips_nan: bool) -> Meaning:
    def meaning(n: Numbers, a: Number, b: Number) -> Number:
        by_sign = (a == b) & n.signbit(b if relation == "gt" else a)
        return n.where(RELATIONS[relation](a, b) | by_sign | (b != b if skips_nan else a != a), a, b)

    return meaning


_maximum, _minimum = _extreme("gt", skips_nan=False), _extreme("lt", skips_nan=False)


def _compare(n: Numbers, a: Number, b: Number) -> Number:
    predicate, unordered = n.op.predicate, (a != a) | (b != b)
    relation = RELATIONS.get(predicate[1:])
    holds = relation(a, b) if relation else predicate in ("ord", "true")
    return holds | unordered if predicate[0] == "u" or predicate == "true" else holds & (unordered ^ True)


def _exact_fma(a: float, b: float, c: float) -> float:
    if not (a and b and math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    (p, q), (r, s), (t, u) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
    numerator = p * r * u + t * q * s
    try:
        return numerator / (q * s * u)  # Python rounds a quotient of integers correctly
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def _fma(n: Numbers, a: Number, b: Number, c: Number) -> Number:
    if n.source.width == 64:
        return n.each(_exact_fma, float, a, b, c)
    # The product is exact in a double. The sum is rounded to odd, which makes a second rounding harmless.
    product = n.wide(a) * n.wide(b)
    total = product + c
    error = (product - (total - (share := total - product))) + (c - share)
    half_digits = n.call("frexp", total)[0] * 2.0**52
    is_even = half_digits == n.call("floor", half_digits)
    return n.where(is_even & (abs(error) > 0), n.call("nextafter", total, error * math.inf), total)


def _integer_power(n: Numbers, a: Number, b: Number) -> Number:
    magnitude = n.call("pow", abs(a), n.to_float(b))
    return n.where(n.signbit(a) & (b & 1 == 1), -magnitude, magnitude)


def _is_normal(n: Numbers, a: Number) -> Number:
    format = FORMATS[n.source.name]
    return (abs(a) >= 2.0 ** (format.signed - format.bias)) & (abs(a) < math.inf)


def _with_sign(n: Numbers, bits: Number, negative: Number) -> Number:
    format = FORMATS[n.source.name]
    if not format.signed:
        n.poison = negative
        return bits
    sign = -(1 << format.width - 1)
    changed = n.where(negative, bits | sign, bits & ~sign)
    return n.where(bits & ~sign == 0, bits, changed) if format.specials == "negative-zero" else changed


def _is_negative(n: Numbers, bits: Number) -> Number:
    return (bits < 0) & FORMATS[n.source.name].signed


def _library(name: str) -> Meaning:
    return lambda n, *operands: n.call(name, *operands)


_AS_IN_C = (
    *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "erfc", "exp"),
    *("exp2", "expm1", "floor", "log", "log10", "log1p", "log2", "sin", "sinh", "sqrt", "tan", "tanh", "trunc"),
)

MEANINGS: dict[str, Meaning] = {
    "arith.addf": lambda n, a, b: a + b,
    "arith.subf": lambda n, a, b: a - b,
    "arith.mulf": lambda n, a, b: a * b,
    "arith.divf": lambda n, a, b: n.divide(a, b),
    "arith.remf": _library("fmod"),
    "arith.maximumf": _maximum,
    "arith.minimumf": _minimum,
    "arith.maxnumf": _extreme("gt", skips_nan=True),
    "arith.minnumf": _extreme("lt", skips_nan=True),
    "arith.cmpf": _compare,
    "arith.extf": lambda n, a: a,
    "arith.truncf": _truncate,
    "arith.scaling_extf": _scale_up,
    "arith.scaling_truncf": _scale_down,
    "arith.fptosi": _to_integer(signed=True),
    "arith.fptoui": _to_integer(signed=False),
    **{f"math.{name}": _library(name) for name in _AS_IN_C},
    "math.clampf": lambda n, a, low, high: _maximum(n, _minimum(n, a, high), low),
    "math.fma": _fma,
    "math.fpowi": _integer_power,
    "math.isfinite": lambda n, a: abs(a) < math.inf,
    "math.isinf": lambda n, a: abs(a) == math.inf,
    "math.isnan": lambda n, a: a != a,
    "math.isnormal": _is_normal,
    "math.powf": _library("pow"),
    "math.round": _round_half_away,
    "math.roundeven": _library("rint"),
    "math.rsqrt": lambda n, a: n.divide(1.0, n.call("sqrt", a)),
    "math.sincos": lambda n, a: (n.call("sin", a), n.call("cos", a)),
    # The ops that work on bits
    "arith.bitcast": lambda n, a: a,
    "arith.negf": lambda n, a: _with_sign(n, a, _is_negative(n, a) ^ True),
    "math.absf": lambda n, a: _with_sign(n, a, False),
    "math.copysign": lambda n, a, b: _with_sign(n, a, _is_negative(n, b)),
}
