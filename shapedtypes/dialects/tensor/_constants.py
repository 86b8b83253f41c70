"""Between scalar constants and dense ones, bit for bit."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import Value
from ...types.attributes import FloatAttr, IntegerAttr
from ...types.dense import DenseElementsAttr, element_bytes, pack, unpack
from ...types.interning import Attribute
from ...types.scalars import FloatType, IndexType, IntegerType
from ...types.shaped import RankedTensorType


def dense_of(scalars: Sequence[Value], made: RankedTensorType) -> DenseElementsAttr | None:
    """The constant with these elements, or with this one everywhere; None unless all are constant numbers."""
    data = []
    for constant in [scalar.constant for scalar in scalars]:
        if isinstance(constant, FloatAttr):
            data.append(constant.bits.to_bytes(element_bytes(constant.type), "little"))
        elif isinstance(constant, IntegerAttr):
            data.append(pack(constant.value, constant.type))
        else:
            return None
    return DenseElementsAttr.from_bytes(b"".join(data), made) if data and made.has_static_shape else None


def element_of(dense: DenseElementsAttr, position: int) -> Attribute | None:
    """The element at a row-major position, if `arith.constant` can hold it."""
    element = dense.type.element_type
    size = element_bytes(element)
    data = dense.data[position * size : (position + 1) * size]
    if isinstance(element, FloatType):
        return FloatAttr.from_bits(int.from_bytes(data, "little"), element)
    if isinstance(element, IndexType) or (isinstance(element, IntegerType) and element.signedness == "signless"):
        return IntegerAttr(unpack(data, element)[0], element)
    return None
