"""What the ops of the quant dialect mean: the arithmetic that MLIR lowers them to."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import arith, quant
from ..dialects.arith.families import ElementwiseOp
from ..ir import Value
from ..types.dims import spell_shape
from ..types.errors import InvalidTypeError
from ..types.interning import Type
from ..types.quantized import UniformQuantizedType
from ..types.scalars import IntegerType
from ..types.shaped import element_type_of
from .arithmetic import scalar_op
from .data import Data
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, broadcasting, meaning


class _Quantization:
    """The scale and the zero point of each element of a quantized value, as data that broadcasts to its shape."""

    def __init__(self, m: Machine, quantized: Value, shape: tuple[int, ...]) -> None:
        element = element_type_of(quantized.type)
        if not isinstance(element, UniformQuantizedType):
            raise UnsupportedError(f"has no meaning on {element}, which MLIR does not lower")
        try:
            element.verify_shape(shape)
        except InvalidTypeError:
            raise UndefinedBehaviorError(f"has scales that do not fit the shape {spell_shape(shape)}") from None
        self._m, self._element, self._shape = m, element, shape
        self.floats, self.integers = element.expressed_type, IntegerType(element.storage_type.width)
        self.is_signed = element.storage_type.signedness != "unsigned"
        self.scales = self._spread(element.scales, self.floats)
        self.zeros = self.to_floats(self._spread([*map(self.integers.wrap, element.zero_points)], self.integers))

    def _spread(self, numbers: Sequence[float], type: Type) -> Data:
        element, values = self._element, Data.of(numbers, type).values
        if element.axis is not None:
            return Data(values.reshape([-1 if dim == element.axis else 1 for dim in range(len(self._shape))]))
        values = values.reshape(element.scales_shape)
        for dim, size in element.block_sizes:
            values = values.repeat(size, dim)
        return Data(values)

    def _converted(self, kind: type[ElementwiseOp], data: Data, source: Type, target: Type) -> Data:
        return self._m.arithmetic.compute(scalar_op(kind, (source,), target), [data], data.shape)[0]

    def to_floats(self, data: Data) -> Data:
        return self._converted(arith.SIToFPOp if self.is_signed else arith.UIToFPOp, data, self.integers, self.floats)

    def to_integers(self, data: Data) -> Data:
        """A float that the storage type cannot hold is poison. The others are kept within the `storage_range`."""
        stored = self._converted(arith.FPToSIOp if self.is_signed else arith.FPToUIOp, data, self.floats, self.integers)
        bounds = (arith.MaxSIOp, arith.MinSIOp) if self.is_signed else (arith.MaxUIOp, arith.MinUIOp)
        for kind, limit in zip(bounds, self._element.storage_range, strict=True):
            bound = Data.of(self.integers.wrap(limit), self.integers)
            stored = self._m.arithmetic.apply(kind, self.integers, stored, bound)
        return stored


@meaning
@broadcasting
def quantize(op: quant.QuantizeCastOp, m: Machine) -> Data:
    given = m.data(op.source)
    m.reserve(given.shape, op.result.type)
    q, apply = _Quantization(m, op.result, given.shape), m.arithmetic.apply
    return q.to_integers(apply(arith.AddFOp, q.floats, apply(arith.DivFOp, q.floats, given, q.scales), q.zeros))


@meaning
@broadcasting
def dequantize(op: quant.DequantizeCastOp, m: Machine) -> Data:
    given = m.data(op.source)
    m.reserve(given.shape, op.result.type)
    q, apply = _Quantization(m, op.source, given.shape), m.arithmetic.apply
    return apply(arith.MulFOp, q.floats, apply(arith.SubFOp, q.floats, q.to_floats(given), q.zeros), q.scales)


@meaning
@broadcasting
def storage_cast(op: quant.StorageCastOp, m: Machine) -> Data:
    return m.data(op.source)
