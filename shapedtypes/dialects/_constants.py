"""Between scalar constants and the bytes of dense ones, bit for bit."""

from __future__ import annotations

from ..types.attributes import FloatAttr, IntegerAttr
from ..types.dense import element_bytes, pack, unpack
from ..types.interning import Attribute, Type
from ..types.scalars import FloatType, IndexType, IntegerType


def scalar_bytes(constant: Attribute | None) -> bytes | None:
    """A number as dense data holds it; None for any other constant."""
    if isinstance(constant, FloatAttr):
        return constant.bits.to_bytes(element_bytes(constant.type), "little")
    return pack(constant.value, constant.type) if isinstance(constant, IntegerAttr) else None


def scalar_from_bytes(data: bytes, type: Type) -> Attribute | None:
    """The reverse, if `arith.constant` can have the type."""
    if isinstance(type, FloatType):
        return FloatAttr.from_bits(int.from_bytes(data, "little"), type)
    if isinstance(type, IndexType) or (isinstance(type, IntegerType) and type.signedness == "signless"):
        return IntegerAttr(unpack(data, type)[0], type)
    return None
