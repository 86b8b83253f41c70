"""The shaped types: tensors, vectors and memrefs, each with its builder. One that MLIR refuses cannot be made."""

from typing import TypeAlias, overload

from ..errors import InvalidTypeError
from ..generics import F, R
from ..interning import Type
from .base import ShapedType
from .memrefs import MemRefType, UnrankedMemRefType
from .tensors import RankedTensorType, UnrankedTensorType
from .vectors import VectorType

__all__ = ["MemRefType", "RankedTensorType", "ShapedType", "UnrankedMemRefType", "UnrankedTensorType", "VectorType"]

AnyShaped: TypeAlias = ShapedType | UnrankedTensorType | UnrankedMemRefType


@overload
def element_type_of(type: ShapedType[F] | UnrankedTensorType[F] | UnrankedMemRefType[F]) -> F: ...
@overload
def element_type_of(type: Type) -> Type: ...
def element_type_of(type: Type) -> Type:
    """The element type of a shaped type, ranked or not. Any other type is its own."""
    return type.element_type if isinstance(type, AnyShaped) else _checked_type(type)


@overload
def with_element_type(type: RankedTensorType[Type, R], element_type: F) -> RankedTensorType[F, R]: ...
@overload
def with_element_type(type: VectorType[Type, R], element_type: F) -> VectorType[F, R]: ...
@overload
def with_element_type(type: MemRefType[Type, R], element_type: F) -> MemRefType[F, R]: ...
@overload
def with_element_type(type: ShapedType[Type, R], element_type: F) -> ShapedType[F, R]: ...
@overload
def with_element_type(type: UnrankedTensorType, element_type: F) -> UnrankedTensorType[F]: ...
@overload
def with_element_type(type: UnrankedMemRefType, element_type: F) -> UnrankedMemRefType[F]: ...
@overload
def with_element_type(type: Type, element_type: Type) -> Type: ...
def with_element_type(type: Type, element_type: Type) -> Type:
    """`type` with other elements and all else kept. For a type that has no shape, that is `element_type` itself."""
    if isinstance(type, ShapedType):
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
