"""The values of the ops of arith and math: the arithmetic that folds use, on whole arrays."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..dialects._arithmetic import MEANINGS, Numbers, Undefined, nearest
from ..dialects._arithmetic.numbers import Number, integer_to_float
from ..dialects.arith.families import ElementwiseOp, PartialOp
from ..dialects.arith.folding import integer_element
from ..types.floats import FORMATS
from ..types.interning import Type
from ..types.scalars import FloatType, IndexType, IntegerType, f16, f32, f64, i1
from ..types.shaped import element_type_of
from .data import Array, Data, any_poison, storage_dtype
from .errors import UndefinedBehaviorError

_NUMPY_NAMES = {"pow": "power"} | {f"a{f}": f"arc{f}" for f in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")}


class _Arrays(Numbers):
    """Integers are in their storage dtype, and floats in `float32` or `float64`. No array is 0-D."""

    __slots__ = ()

    def forbid(self, condition: Number, message: str) -> None:
        super().forbid(condition.any(), message)

    def where(self, condition: Number, then: Number, otherwise: Number) -> Number:
        return np.where(condition, then, otherwise)

    def each(self, function: Callable[..., int | float], kind: type[int | float], *operands: Number) -> Number:
        if kind is int:
            return np.frompyfunc(function, len(operands), 1)(*operands)
        arrays = np.broadcast_arrays(*operands)
        return np.fromiter(map(function, *[array.flat for array in arrays]), np.float64).reshape(arrays[0].shape)

    def unsigned(self, integer: Number) -> Number:
        return super().unsigned(integer if integer.dtype.hasobject else integer.view(f"u{integer.itemsize}"))

    def wide(self, number: Number) -> Number:
        # A product of two unsigned 32-bit integers may come out negative, which still shows that it is too large.
        dtype = np.float64 if number.dtype.kind == "f" else np.int64 if number.itemsize <= 4 else object
        return number.astype(dtype, copy=False)

    def to_float(self, integer: Number) -> Number:
        if not integer.dtype.hasobject:
            doubles = integer.astype(np.float64)
            if integer.itemsize < 8 or self.target is f64 or (abs(doubles) < 2.0**53).all():
                return doubles
        return self.each(lambda number: integer_to_float(int(number), self.target is not f64), float, integer)

    def to_integer(self, whole: Number) -> Number:
        if self.target.width > 64:
            return self.each(int, int, whole)
        return np.where(whole >= 2.0**63, whole - 2.0**64, whole).astype(np.int64)

    def divide(self, a: Number, b: Number) -> Number:
        return np.divide(a, b)

    def signbit(self, a: Number) -> Number:
        return np.signbit(a)

    def call(self, name: str, *operands: Number) -> Number:
        if name in ("erf", "erfc"):
            return self.each(getattr(math, name), float, *operands)
        first, *rest = operands
        if name == "pow":  # given one exponent for all, NumPy takes 0.5 for a square root, which -0.0 and -inf show up
            rest = [np.array(np.broadcast_arrays(*operands)[1], np.float64)]
        rest = [other if name == "ldexp" else np.asarray(other, np.float64) for other in rest]
        return getattr(np, _NUMPY_NAMES.get(name, name))(np.asarray(first, np.float64), *rest)


def _wrapped(values: Array, type: IntegerType | IndexType) -> Array:
    """Integers of any dtype, in the canonical form of an integer type."""
    dtype, width = storage_dtype(type), type.width
    if type is i1:
        return values if values.dtype == bool else (values & 1).astype(bool)
    if dtype.hasobject:
        half = 1 << width - 1
        return np.asarray((values.astype(object) + half) % (2 * half) - half)
    if values.dtype.hasobject:
        values = (values & 2**64 - 1).astype(np.uint64)
    values, spare = values.astype(dtype, copy=False), 8 * dtype.itemsize - width
    return values << spare >> spare if spare else values


def _load(values: Array, type: Type, on_bits: bool) -> Array:
    if type is i1:
        return -values.astype(np.int8)
    if not isinstance(type, FloatType):
        return values
    if on_bits:
        return _wrapped(values.view(f"i{values.itemsize}"), IntegerType(type.width))
    return values if type is f64 else values.astype(np.float32, copy=False)


def _store(n: Numbers, found: Number, type: Type, on_bits: bool) -> Array:
    dtype = storage_dtype(type)
    if not isinstance(type, FloatType):
        if isinstance(found, np.ndarray):
            return _wrapped(found, integer_element(type))
        return np.asarray(integer_element(type).wrap(found), dtype)
    if on_bits:
        bits = found.view(f"u{dtype.itemsize}") if isinstance(found, np.ndarray) else found
        return np.asarray(bits & (1 << type.width) - 1, f"u{dtype.itemsize}").view(dtype)
    if type is not f32 and type is not f64 and type is not f16:  # ml_dtypes rounds a double twice
        found = nearest(n, found, FORMATS[type.name])
    return np.asarray(found).astype(dtype, copy=False)


def compute(op: ElementwiseOp, operands: Sequence[Data], shape: tuple[int, ...]) -> list[Data]:
    """The results of an op of arith or math, other than `select`, for operands that broadcast to `shape`."""
    on_bits = op.works_on_bits
    sources = [element_type_of(value.type) for value in op.operands]
    targets = [element_type_of(value.type) for value in op.results]
    at_risk = op if isinstance(op, PartialOp) and any(operand.has_poison for operand in operands) else None
    loaded = []
    for position, (operand, source) in enumerate(zip(operands, sources, strict=True)):
        values = operand.values
        if at_risk:  # poison may be any number, so an op on it is undefined if it is for the worst one
            values = np.where(operand.poison_mask, Data.of(at_risk.worst_operand(position), source).values, values)
        if shape:
            loaded.append(_load(values if values.ndim else values.reshape(1), source, on_bits))
        else:
            loaded.append((_load(values.reshape(1), source, on_bits) if on_bits or source is i1 else values).item())
    n = (_Arrays if shape else Numbers)(op, sources[0], targets[0])
    try:
        found = MEANINGS[op.name](n, *loaded)
    except Undefined as fault:
        doubt = ", or may, as it has an operand that is poison or was never written" if at_risk else ""
        raise UndefinedBehaviorError(f"{fault}{doubt}") from None
    parts = found if len(targets) > 1 else (found,)
    stored = [_store(n, part, target, on_bits) for part, target in zip(parts, targets, strict=True)]
    poison = any_poison(operands, shape)
    if n.poison is not False and np.any(n.poison):
        poison = np.broadcast_to(n.poison if poison is None else n.poison | poison, shape)
    return [Data(values if values.shape == shape else np.broadcast_to(values, shape), poison) for values in stored]
