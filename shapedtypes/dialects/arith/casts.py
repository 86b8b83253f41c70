"""Casts from one element type to another. The shape stays."""

from __future__ import annotations

from typing import ClassVar, Literal

from ...ir import Constraint, Folded, Value, any_of, attribute, given_type, like, operand, result, shaped_of
from ...ir.constraints import FLOAT_LIKE, INTEGER_LIKE, SIGNLESS, SIGNLESS_OR_INDEX
from ...syntax.codecs import IntegerEnum
from ...types.floats import FORMATS
from ...types.interning import Type
from ...types.scalars import FloatType, i32, index
from ...types.shaped import MemRefType, UnrankedTensorType, element_type_of, with_element_type
from .families import (
    FASTMATH,
    FASTMATH_SYNTAX,
    OVERFLOW,
    OVERFLOW_SYNTAX,
    ElementwiseOp,
    is_container,
    may_match,
    width_of,
)

ROUNDING_MODES = IntegerEnum(("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"), i32)
_FIXED_WIDTH = like(SIGNLESS)
_INDEX_CASTABLE = any_of(INTEGER_LIKE, shaped_of(MemRefType, SIGNLESS_OR_INDEX))
_BITS = any_of(like(any_of(SIGNLESS, FloatType)), shaped_of(MemRefType, any_of(SIGNLESS, FloatType)))
_TYPES = "attr-dict `:` type($source) `to` type($result)"
_SCALING_TYPES = "attr-dict `:` type($source) `,` type($scale) `to` type($result)"


def _is_lossless(op: ExtFOp) -> bool:
    """Not every wider float type has all the values of a narrower one: `f16` lacks most of `f8E8M0FNU`'s."""
    narrow, wide = (FORMATS[str(element_type_of(value.type))] for value in (op.source, op.result))
    return (
        wide.specials == "ieee"
        and wide.dtype is not None
        and wide.fraction_bits >= narrow.fraction_bits
        and wide.greatest >= narrow.greatest
        and wide.decode(1) <= narrow.decode(narrow.signed)
    )


class _Conversion(ElementwiseOp):
    """The rules of a cast, as data: what its first operand and its result may be, and how their widths compare."""

    _from: ClassVar[Constraint]
    _to: ClassVar[Constraint]
    _width: ClassVar[Literal["wider than", "narrower than", "as wide as"] | None] = None

    def verify(self) -> None:
        source, target = self._operands[0].type, self._results[0].type
        for what, found, wanted in ("operand 'source'", source, self._from), ("result", target, self._to):
            if not wanted.accepts(found):
                raise self.error(f"{what} must be {wanted.description}, not {found}")
        if isinstance(source, UnrankedTensorType):
            raise self.error(f"needs a source that has a rank, not {source}")
        if isinstance(source, MemRefType):
            fits = may_match(source, target)
        else:
            fits = with_element_type(source, element_type_of(target)) is target
        if not fits:
            raise self.error(f"can only change the element type, so it cannot cast {source} to {target}")
        growth = width_of(target) - width_of(source)
        if self._width not in (None, "wider than" if growth > 0 else "narrower than" if growth else "as wide as"):
            raise self.error(f"needs a result that is {self._width} its source, so it cannot cast {source} to {target}")


class CastOp(_Conversion):
    source: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
    syntax = f"$source {_TYPES}"

    def _recast(self, kind: type[CastOp], source: Value) -> Folded:
        """This op's result, made from an earlier value by one cast that promises nothing, or by none."""
        return source if source.type is self.result_type else kind(source, self.result_type, attributes=self.attributes)


class _IntegerCastOp(CastOp):
    """A cast that reads an integer can read it from before it was widened."""

    _unsigned_twin: ClassVar[type[CastOp] | None] = None
    """One that reads it as signed has a twin."""

    def _simplify(self) -> Folded | None:
        inner, twin = self.source.producer, self._unsigned_twin
        if isinstance(inner, ExtUIOp):
            return self._recast(twin or type(self), inner.source)
        return self._recast(type(self), inner.source) if twin and isinstance(inner, ExtSIOp) else None


class ExtUIOp(_IntegerCastOp, name="arith.extui"):
    """A wider integer, filled with zeros."""

    _from, _to, _width = _FIXED_WIDTH, _FIXED_WIDTH, "wider than"


class ExtSIOp(_IntegerCastOp, name="arith.extsi"):
    """A wider integer, filled with the sign bit."""

    _from, _to, _width = _FIXED_WIDTH, _FIXED_WIDTH, "wider than"
    _unsigned_twin = ExtUIOp


class TruncIOp(CastOp, name="arith.trunci"):
    """The low bits of an integer; or poison, if `overflow` promises that the value fits and it does not."""

    overflow: str = attribute(OVERFLOW, key="overflowFlags", default="none", always=True)
    syntax = f"$source {OVERFLOW_SYNTAX} {_TYPES}"
    _from, _to, _width = _FIXED_WIDTH, _FIXED_WIDTH, "narrower than"

    def _simplify(self) -> Folded | None:
        inner = self.source.producer
        if not isinstance(inner, ExtSIOp | ExtUIOp | TruncIOp):
            return None
        growth = width_of(self.result_type) - width_of(inner.source.type)
        return self._recast(type(inner) if growth > 0 else TruncIOp, inner.source)


class ExtFOp(CastOp, name="arith.extf"):
    """A float in a wider type."""

    fastmath: str | None = attribute(FASTMATH, default=None)
    syntax = f"$source {FASTMATH_SYNTAX} {_TYPES}"
    _from, _to, _width = FLOAT_LIKE, FLOAT_LIKE, "wider than"

    def _simplify(self) -> Folded | None:
        inner = self.source.producer
        return self.replace(source=inner.source) if isinstance(inner, ExtFOp) and _is_lossless(inner) else None


class TruncFOp(CastOp, name="arith.truncf"):
    """A float in a narrower type. By default it is rounded to the nearest value, ties to even."""

    rounding_mode: str | None = attribute(ROUNDING_MODES, key="roundingmode", default=None)
    fastmath: str | None = attribute(FASTMATH, default=None)
    syntax = f"$source ($rounding_mode^)? {FASTMATH_SYNTAX} {_TYPES}"
    _from, _to, _width = FLOAT_LIKE, FLOAT_LIKE, "narrower than"

    def _simplify(self) -> Folded | None:
        inner = self.source.producer
        if not isinstance(inner, ExtFOp) or not _is_lossless(inner):
            return None
        if inner.source.type is self.result_type:
            return inner.source
        return self.replace(source=inner.source) if width_of(inner.source.type) > width_of(self.result_type) else None


class UIToFPOp(_IntegerCastOp, name="arith.uitofp"):
    """The float that is nearest to an unsigned integer."""

    _from, _to = _FIXED_WIDTH, FLOAT_LIKE


class SIToFPOp(_IntegerCastOp, name="arith.sitofp"):
    """The float that is nearest to a signed integer."""

    _from, _to = _FIXED_WIDTH, FLOAT_LIKE
    _unsigned_twin = UIToFPOp


class FPToSIOp(CastOp, name="arith.fptosi"):
    """A float rounded toward zero to a signed integer, or poison if that does not fit."""

    _from, _to = FLOAT_LIKE, _FIXED_WIDTH


class FPToUIOp(CastOp, name="arith.fptoui"):
    """A float rounded toward zero to an unsigned integer, or poison if that does not fit."""

    _from, _to = FLOAT_LIKE, _FIXED_WIDTH


class BitcastOp(CastOp, name="arith.bitcast"):
    """The same bits, in another type of the same width."""

    _from, _to, _width = _BITS, _BITS, "as wide as"
    works_on_bits = True

    def _simplify(self) -> Folded | None:
        if self.source.type is self.result_type:
            return self.source
        inner = self.source.producer
        is_chain = isinstance(inner, BitcastOp) and may_match(inner.source.type, self.result_type)
        return self._recast(BitcastOp, inner.operands[0]) if inner and is_chain else None


class _IndexCastOp(_IntegerCastOp):
    _from, _to = _INDEX_CASTABLE, _INDEX_CASTABLE

    def verify(self) -> None:
        super().verify()
        source, target = self.source.type, self.result_type
        if (element_type_of(source) is index) == (element_type_of(target) is index):
            raise self.error(f"needs index on one side and an integer on the other, not {source} and {target}")

    def _simplify(self) -> Folded | None:
        inner = self.source.producer
        if isinstance(inner, type(self)) and inner.source.type is self.result_type:
            return inner.source if width_of(self.source.type) >= width_of(self.result_type) else None
        return super()._simplify()


class IndexCastUIOp(_IndexCastOp, name="arith.index_castui"):
    """To or from `index`, filled with zeros if that is wider."""


class IndexCastOp(_IndexCastOp, name="arith.index_cast"):
    """To or from `index`, filled with the sign bit if that is wider."""

    _unsigned_twin = IndexCastUIOp


class _ScalingOp(_Conversion):
    source: Value = operand()
    scale: Value = operand(FLOAT_LIKE)
    result_type: Type = given_type()
    fastmath: str | None = attribute(FASTMATH, default=None, kw_only=True)
    result: Value = result()
    _from, _to = FLOAT_LIKE, FLOAT_LIKE

    def verify(self) -> None:
        super().verify()
        if is_container(self.scale.type):
            self._verify_shapes(source=self.source, scale=self.scale)


class ScalingExtFOp(_ScalingOp, name="arith.scaling_extf"):
    """A float in a wider type, times `scale` as an `f8E8M0FNU`: a power of two."""

    syntax = f"$source `,` $scale {FASTMATH_SYNTAX} {_SCALING_TYPES}"
    _width = "wider than"


class ScalingTruncFOp(_ScalingOp, name="arith.scaling_truncf"):
    """A float divided by `scale` as an `f8E8M0FNU`, in a narrower type."""

    rounding_mode: str | None = attribute(ROUNDING_MODES, key="roundingmode", default=None)
    syntax = f"$source `,` $scale ($rounding_mode^)? {FASTMATH_SYNTAX} {_SCALING_TYPES}"
    _width = "narrower than"
