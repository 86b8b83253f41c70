"""Reading the builtin types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..types.dims import DYNAMIC, AnyDim, Scalable, checked_shape, checked_vector_shape
from ..types.errors import InvalidTypeError
from ..types.floats import FORMATS
from ..types.interning import Attribute, Type
from ..types.layouts import StridedLayout, checked_layout
from ..types.limits import MAX_RANK
from ..types.maps import AffineMap
from ..types.scalars import (
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    NoneType,
    Signedness,
    TupleType,
    checked_part,
)
from ..types.shaped import MemRefType, RankedTensorType, UnrankedMemRefType, UnrankedTensorType, VectorType
from .scanner import SPACE

if TYPE_CHECKING:
    from .attributes import AttributeParser

BRACKETED = frozenset({"tensor", "vector", "memref", "complex", "tuple"})
_integer_type = re.compile(r"(s|u|)i(\d+)", re.ASCII).fullmatch
_SIGNEDNESS: dict[str, Signedness] = {"": "signless", "s": "signed", "u": "unsigned"}
_dim = re.compile(rf"{SPACE}(?:(\d{{1,30}})|(\?)|\[{SPACE}(\d{{1,30}}){SPACE}\]|\*){SPACE}x", re.ASCII).match


def starts_type(token: str) -> bool:
    is_word = token in BRACKETED or token in FORMATS or token in ("index", "none", "(")
    return is_word or token[:1] == "!" or bool(_integer_type(token))


def parse_builtin_type(p: AttributeParser) -> Type:
    token = p.token
    if token == "(":
        inputs = p.listed("()", p.type)
        p.expect("->")
        return FunctionType(inputs, p.result_types())
    if not starts_type(token):
        raise p.unexpected("a type")
    p.advance()
    if token == "tuple":
        return TupleType(p.listed("<>", p.type))
    if token in BRACKETED:
        return _parse_container(p, token)
    if integer := _integer_type(token):
        return IntegerType(int(integer[2].lstrip("0")[:30] or 0), _SIGNEDNESS[integer[1]])
    return IndexType() if token == "index" else NoneType() if token == "none" else FloatType(token)


def _parse_dims(p: AttributeParser) -> list[AnyDim] | None:
    """The sizes after a `<`, or None for `*`. They are matched on the text, where `0x4xf32` is no hex number."""
    if p.token != "<":
        raise p.unexpected("'<'")
    at = p.end
    sizes: list[AnyDim] = []
    while (dim := _dim(p.text, at)) and len(sizes) <= MAX_RANK:
        if dim.lastindex is None:
            p._jump(at if sizes else dim.end())
            return sizes or None
        sizes.append(int(dim[1]) if dim[1] else DYNAMIC if dim[2] else Scalable(int(dim[3])))
        at = dim.end()
    if len(sizes) > MAX_RANK:
        raise InvalidTypeError(f"this rank is past the limit of {MAX_RANK}")
    p._jump(at)
    if p.token == "-":
        raise p.error("a size cannot be negative; an unknown size is written '?'")
    if p.at_number or p.token == "?":
        raise p.error("expected a size that fits 64 bits and an 'x' after it, or an element type")
    return sizes


def _parse_container(p: AttributeParser, kind: str) -> Type:
    shape, element = _parse_dims(p), p.type()
    extras: list[Attribute] = []
    while p.accept(",") and not (kind == "tensor" and p.token == ">" and not extras):  # MLIR allows that comma
        extras.append(p.attribute())
    p.expect(">")
    if kind == "memref":
        return _memref(shape, element, extras)
    if len(extras) > (kind == "tensor" and shape is not None):
        raise InvalidTypeError(f"this {kind} type cannot have the attribute {extras[-1]}")
    if shape is None and kind == "tensor":
        return UnrankedTensorType(element)
    if shape is None or (shape and kind == "complex"):
        raise InvalidTypeError("a vector must have a rank" if kind == "vector" else "a complex type has no shape")
    if kind == "tensor":
        return RankedTensorType(checked_shape(shape, kind), element, *extras)
    return VectorType(checked_vector_shape(shape), element) if kind == "vector" else ComplexType(checked_part(element))


def _memref(shape: list[AnyDim] | None, element: Type, extras: list[Attribute]) -> Type:
    layout = None
    if shape is not None and extras and (len(extras) == 2 or isinstance(extras[0], StridedLayout | AffineMap)):
        layout = checked_layout(extras.pop(0))
    if len(extras) > 1:
        raise InvalidTypeError("a memref has at most a layout and then a memory space")
    if shape is None:
        return UnrankedMemRefType(element, *extras)
    return MemRefType(checked_shape(shape, "memref"), element, layout, *extras)
