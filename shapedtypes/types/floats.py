"""The binary formats of MLIR's float types: rounding a number into one, and spelling its values as MLIR does.

All of it is exact integer arithmetic, so it holds for the formats that no hardware or NumPy type has.
"""

from __future__ import annotations

import math
from typing import Literal, NamedTuple


class FloatFormat(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    bias: int
    # Where the format keeps its special values: infinities and NaNs under the top exponent, one NaN with every
    # bit set, one NaN in the place of -0, or nowhere.
    specials: Literal["ieee", "all-ones", "negative-zero", "none"]
    dtype: str | None
    signed: bool = True
    explicit_one: bool = False  # x87 stores the leading bit of the significand

    @property
    def width(self) -> int:
        return self.signed + self.exponent_bits + self.explicit_one + self.fraction_bits

    @property
    def greatest(self) -> float:
        """The greatest finite value."""
        return self.decode(self._pack(False, self._largest()))

    @property
    def finite_range(self) -> tuple[float, float]:
        """The least and the greatest finite value."""
        return -self.greatest if self.signed else self.decode(0), self.greatest

    def _pack(self, negative: bool, magnitude: int) -> int:
        if self.explicit_one:
            exponent, fraction = divmod(magnitude, 1 << self.fraction_bits)
            magnitude = (exponent << 1 | bool(exponent)) << self.fraction_bits | fraction
        return (negative and self.signed) << self.width - 1 | magnitude

    def _largest(self) -> int:
        """The exponent and fraction fields of the largest finite value."""
        ones = (1 << self.exponent_bits + self.fraction_bits) - 1
        return ones - {"ieee": 1 << self.fraction_bits, "all-ones": 1}.get(self.specials, 0)

    def _overflow(self, negative: bool) -> int:
        """Infinity, or else NaN, or else the largest value."""
        if self.specials == "negative-zero":
            return self._pack(True, 0)
        return self._pack(negative, self._largest() + (self.specials != "none"))

    def encode(self, value: float | int) -> int | None:
        """The bits of the nearest value, ties to even; None for a NaN or a sign that the format lacks."""
        if isinstance(value, float):
            negative = math.copysign(1, value) < 0
            if math.isnan(value):
                quiet = 1 << self.fraction_bits - 1 if self.specials == "ieee" else 0
                return None if self.specials == "none" else self._overflow(negative) | quiet
        else:
            negative = value < 0
        if value < 0 and not self.signed:
            return None
        if abs(value) == math.inf:
            return self._overflow(negative)
        numerator, denominator = abs(value).as_integer_ratio()
        lowest = self.signed - self.bias  # the one unsigned format has no subnormals and no zero
        exponent = max(numerator.bit_length() - denominator.bit_length(), lowest) if numerator else lowest
        shift = self.fraction_bits - exponent
        numerator, denominator = numerator << max(shift, 0), denominator << max(-shift, 0)
        significand, rest = divmod(numerator, denominator)
        significand += 2 * rest + (significand & 1) > denominator
        magnitude = max(0, (exponent + self.bias - 1 << self.fraction_bits) + significand)
        if magnitude > self._largest():
            return self._overflow(negative)
        return self._pack(negative and (magnitude > 0 or self.specials != "negative-zero"), magnitude)

    def _exact(self, bits: int) -> tuple[bool, int, int] | float:
        """The sign, significand and power of two of a finite value; an infinity or NaN as itself."""
        negative = self.signed and bool(bits >> self.width - 1)
        fraction = bits & (1 << self.fraction_bits) - 1
        exponent = bits >> self.fraction_bits + self.explicit_one & (1 << self.exponent_bits) - 1
        magnitude = exponent << self.fraction_bits | fraction
        if self.explicit_one and bool(bits >> self.fraction_bits & 1) != bool(exponent):
            return math.nan
        if magnitude > self._largest():
            special = math.inf if self.specials == "ieee" and not fraction else math.nan
            return -special if negative else special
        if self.specials == "negative-zero" and negative and not magnitude:
            return math.nan
        if exponent or not self.signed:
            return negative, fraction | 1 << self.fraction_bits, exponent - self.bias - self.fraction_bits
        return negative, fraction, 1 - self.bias - self.fraction_bits

    def decode(self, bits: int) -> float:
        """The value of `bits`, which is exact except for formats wider than Python's float."""
        exact = self._exact(bits)
        if isinstance(exact, float):
            return exact
        negative, significand, power = exact
        try:
            value = math.ldexp(significand, power)
        except OverflowError:
            value = math.inf
        return -value if negative else value

    def spell(self, bits: int) -> str:
        """Six digits if they read back as the same bits, else all that the format needs, else hexadecimal."""
        exact = self._exact(bits)
        if not isinstance(exact, float):
            negative, significand, power = exact
            digits, scale = _decimal(significand, power, 6)
            short = f"{'-' * negative}{digits[0]}.{digits[1:]:0<6}e{scale + len(digits) - 1:+03}"
            if self.encode(float(short)) == bits and (self.width <= 64 or _is_exact(digits, scale, exact)):
                return short
            precision = 2 + (self.fraction_bits + 1) * 59 // 196
            full = "-" * negative + _plain(*_decimal(significand, power, precision), precision)
            # A literal is read as a double, so a wider value has only its bits to come back from.
            if "." in full and self.encode(float(full)) == bits:
                return full
        return f"0x{bits:X}"


def _is_exact(digits: str, scale: int, value: tuple[bool, int, int]) -> bool:
    _, significand, power = value
    left, right = int(digits) << max(-power, 0), significand << max(power, 0)
    return bool(left * 10 ** max(scale, 0) == right * 10 ** max(-scale, 0))


def _decimal(significand: int, power: int, precision: int) -> tuple[str, int]:
    """At most `precision` digits and their power of ten. As in MLIR, far digits are cut before it rounds."""
    if not significand:
        return "0", 0
    zeros = (significand & -significand).bit_length() - 1
    significand, power = significand >> zeros, power + zeros
    number, scale = (significand << power, 0) if power >= 0 else (significand * 5**-power, power)
    cut = max(0, number.bit_length() - (precision * 196 + 58) // 59) * 59 // 196
    number, scale = number // 10**cut, scale + cut
    extra = len(str(number)) - precision
    if extra > 0:
        number, scale = (number // 10 ** (extra - 1) + 5) // 10, scale + extra
    digits = str(number).rstrip("0")
    return digits, scale + len(str(number)) - len(digits)


def _plain(digits: str, scale: int, precision: int) -> str:
    """Digits without an exponent, unless that takes more than three zeros of padding."""
    point = len(digits) + scale
    if scale > 3 or point > precision or point < -2:
        return f"{digits[0]}.{digits[1:] or 0}E{point - 1:+}"
    if scale >= 0:
        return digits + "0" * scale
    return f"{digits[:point]}.{digits[point:]}" if point > 0 else f"0.{'0' * -point}{digits}"


FORMATS = {
    "f4E2M1FN": FloatFormat(2, 1, 1, "none", "float4_e2m1fn"),
    "f6E2M3FN": FloatFormat(2, 3, 1, "none", "float6_e2m3fn"),
    "f6E3M2FN": FloatFormat(3, 2, 3, "none", "float6_e3m2fn"),
    "f8E3M4": FloatFormat(3, 4, 3, "ieee", "float8_e3m4"),
    "f8E4M3": FloatFormat(4, 3, 7, "ieee", "float8_e4m3"),
    "f8E4M3FN": FloatFormat(4, 3, 7, "all-ones", "float8_e4m3fn"),
    "f8E4M3FNUZ": FloatFormat(4, 3, 8, "negative-zero", "float8_e4m3fnuz"),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, 11, "negative-zero", "float8_e4m3b11fnuz"),
    "f8E5M2": FloatFormat(5, 2, 15, "ieee", "float8_e5m2"),
    "f8E5M2FNUZ": FloatFormat(5, 2, 16, "negative-zero", "float8_e5m2fnuz"),
    "f8E8M0FNU": FloatFormat(8, 0, 127, "all-ones", "float8_e8m0fnu", signed=False),
    "bf16": FloatFormat(8, 7, 127, "ieee", "bfloat16"),
    "f16": FloatFormat(5, 10, 15, "ieee", "float16"),
    "tf32": FloatFormat(8, 10, 127, "ieee", None),
    "f32": FloatFormat(8, 23, 127, "ieee", "float32"),
    "f64": FloatFormat(11, 52, 1023, "ieee", "float64"),
    "f80": FloatFormat(15, 63, 16383, "ieee", None, explicit_one=True),
    "f128": FloatFormat(15, 112, 16383, "ieee", None),
}
