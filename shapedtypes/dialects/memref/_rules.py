"""The rules that several ops of the memref dialect have."""

from __future__ import annotations

from ...ir import Operation
from ...syntax.codecs import Integer
from ...types.attributes import IntegerAttr
from ...types.interning import Attribute, Type
from ...types.scalars import IntegerType, i64
from ...types.shaped import MemRefType
from ...types.views import geometry, has_identity_layout
from .._sizes import with_rank


class PowerOfTwo(Integer):
    def __init__(self, type: IntegerType) -> None:
        super().__init__(type, 1)
        self.description = f"a power of two of type {type}"

    def accept(self, attribute: Attribute) -> Attribute | None:
        return (
            super().accept(attribute)
            if isinstance(attribute, IntegerAttr) and attribute.value.bit_count() == 1
            else None
        )


ALIGNMENT = PowerOfTwo(i64)
ONE_DIM = with_rank(MemRefType, 1, "a 1-D memref")


def memory_space_of(type: Type) -> Attribute | None:
    return getattr(type, "memory_space", None)


def check_same_space(op: Operation, source: Type, target: Type) -> None:
    if memory_space_of(source) is not memory_space_of(target):
        raise op.error(f"needs the same memory space in {source} and {target}")


def check_identity_layouts(op: Operation, *types: Type) -> None:
    for found in types:
        if isinstance(found, MemRefType) and not has_identity_layout(geometry(found)):
            raise op.error(f"needs the identity layout, not that of {found}")
