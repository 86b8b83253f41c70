"""The shaped types: tensors, vectors and memrefs, each with its builder. One that MLIR refuses cannot be made."""

from typing import TypeAlias

from ..errors import InvalidTypeError
from ..interning import Type
from .base import ShapedType
from .memrefs import MemRefType, UnrankedMemRefType
from .tensors import RankedTensorType, UnrankedTensorType
from .vectors import VectorType

__all__ = ["MemRefType", "RankedTensorType", "ShapedType", "UnrankedMemRefType", "UnrankedTensorType", "VectorType"]

AnyShaped: TypeAlias = ShapedType | UnrankedTensorType | UnrankedMemRefType


def element_type_of(type: Type) -> Type:
    """The element type of a shaped type, ranked or not. Any other type is its own."""
    return type.element_type if isinstance(type, AnyShaped) else _checked_type(type)


def with_element_type(type: Type, element_type: Type) -> Type:
    """`type` with other elements and all else kept. For a type that has no shape, that is `element_type` itself."""
    if isinstance(type, RankedTensorType | VectorType | MemRefType):
        return type.builder().set_element_type(element_type).build()
    if isinstance(type, UnrankedMemRefType):
        return UnrankedMemRefType(element_type, type.memory_space)
    if isinstance(_checked_type(type), UnrankedTensorType):
        return UnrankedTensorType(element_type)
    return _checked_type(element_type)


def _checked_type(given: object) -> Type:
    if not isinstance(given, Type):
        raise InvalidTypeError(f"expected one of shapedtypes' types, not {given!r}; parse_type makes one from its text")
    return given
