"""The quant dialect: casts between a quantized type, the floats that it stands for, and the integers that it stores."""

from __future__ import annotations

from collections.abc import Iterator

from ..ir import Value, operand, result
from ..ir.constraints import SIGNLESS, Constraint, any_of
from ..types.errors import InvalidTypeError
from ..types.interning import Type
from ..types.opaque import OpaqueType
from ..types.quantized import UniformQuantizedType
from ..types.scalars import FloatType, IntegerType
from ..types.shaped import RankedTensorType, UnrankedTensorType, element_type_of, with_element_type
from ._casts import Conversion
from ._size_rules import HasShape, Size, SizeRule

__all__ = ["DequantizeCastOp", "QuantizeCastOp", "StorageCastOp"]


def is_quantized(element: Type) -> bool:
    return isinstance(element, OpaqueType) and element.text.startswith(("!quant.", "!quant<"))


def _scalar_or_tensor(element: Constraint) -> Constraint:
    def accepts(found: Type) -> bool:
        is_tensor = isinstance(found, RankedTensorType | UnrankedTensorType)
        return element.accepts(element_type_of(found) if is_tensor else found)

    return Constraint(f"{element.description}, or a tensor of that", accepts)


_QUANTIZED_ELEMENT = Constraint("a quantized type", is_quantized)
_QUANTIZED = _scalar_or_tensor(_QUANTIZED_ELEMENT)
_FLOATS = _scalar_or_tensor(any_of(FloatType))
_EITHER = _scalar_or_tensor(any_of(SIGNLESS, _QUANTIZED_ELEMENT))


def scale_fault(quantized: Type) -> str | None:
    """Why the scales of a quantized scalar or tensor do not fit its shape, if they do not."""
    element = element_type_of(quantized)
    if not isinstance(element, UniformQuantizedType) or not element.quantized_dims:
        return None
    if not isinstance(quantized, RankedTensorType):
        has_axis = isinstance(quantized, UnrankedTensorType) and element.axis is not None
        return None if has_axis else "scales that vary along dims need a tensor that has those dims"
    if element.block_sizes and 0 in quantized.shape:
        return "a tensor that is quantized in blocks cannot be empty"
    try:
        element.verify_shape(quantized.shape)
    except InvalidTypeError as error:
        return str(error)
    return None


def stored_type(quantized: Type) -> Type:
    """The same scalar or tensor of the integers that a `!quant.uniform` stores. They are signless, also for `u8`."""
    element = element_type_of(quantized)
    assert isinstance(element, UniformQuantizedType)
    return with_element_type(quantized, IntegerType(element.storage_type.width))


class QuantCastOp(Conversion):
    """A cast that has a quantized type on one side."""

    def size_rules(self) -> Iterator[SizeRule]:
        yield from super().size_rules()
        for side in self.source, self.result:
            if isinstance(side.type, RankedTensorType) and isinstance(side.type.element_type, UniformQuantizedType):
                yield HasShape(side, [*map(side.type.element_type.quantized_sizes.get, range(side.type.rank))])

    def result_size(self, result: Value, dim: int) -> Size | None:
        """No size is traced to a quantized tensor, since MLIR does not compile a `tensor.dim` of one."""
        return None if is_quantized(element_type_of(self.source.type)) else super().result_size(result, dim)

    def fault(self, source: Type, target: Type) -> str | None:
        quantized, plain = (source, target) if is_quantized(element_type_of(source)) else (target, source)
        element, other = element_type_of(quantized), element_type_of(plain)
        if is_quantized(other) or not is_quantized(element):
            return "just one of them must be quantized"
        if _outline(source) != _outline(target):
            return "they must both be scalars, or tensors of one shape"
        if isinstance(element, UniformQuantizedType):
            wanted = element.expressed_type if isinstance(other, FloatType) else stored_type(element)
            if other is not wanted:
                return f"the quantized type calls for {wanted}, not {other}"
        return scale_fault(quantized)


def _outline(found: Type) -> object:
    return found.shape if isinstance(found, RankedTensorType) else isinstance(found, UnrankedTensorType)


class QuantizeCastOp(QuantCastOp, name="quant.qcast"):
    """`source / scale + zero_point`, as an integer. MLIR's lowering cuts the fraction off."""

    source: Value = operand(_FLOATS)
    result: Value = result(_QUANTIZED)


class DequantizeCastOp(QuantCastOp, name="quant.dcast"):
    """`(source - zero_point) * scale`."""

    source: Value = operand(_QUANTIZED)
    result: Value = result(_FLOATS)


class StorageCastOp(QuantCastOp, name="quant.scast"):
    """The same bits: the integers that a quantized value stores, or the other way."""

    source: Value = operand(_EITHER)
    result: Value = result(_EITHER)
