"""Reading numbers into their types, and the `dense`, `sparse` and `array` attributes that hold many."""

from __future__ import annotations

import math
import re
import struct
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ..types.attributes import FloatAttr, IntegerAttr
from ..types.dense import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    base_shape,
    element_bytes,
    is_bit,
    pack,
)
from ..types.dims import spell_shape
from ..types.errors import InvalidTypeError
from ..types.interning import Type
from ..types.limits import MAX_DENSE_BYTES, MAX_LITERAL_LENGTH, MAX_RANK
from ..types.scalars import ComplexType, FloatType, IndexType, IntegerType, f32, f64, i1, i64
from ..types.shaped import RankedTensorType, ShapedType
from .scanner import NUMBER

if TYPE_CHECKING:
    from .attributes import AttributeParser

_row_of_numbers = re.compile(rf"-?(?:{NUMBER})(?:, ?-?(?:{NUMBER}))*+(?=\])", re.ASCII).match


def number_attribute(text: str, type: Type) -> IntegerAttr | FloatAttr:
    """The value of a literal such as `-3`, `2.5`, `0x7FC00000` or `true` in a type."""
    if text in ("true", "false"):
        if not isinstance(type, IntegerType) or type.width != 1:
            raise InvalidTypeError(f"{text} is an i1, not a value of {type}")
        return IntegerAttr(type.wrap(text == "true"), type)
    if len(text) > MAX_LITERAL_LENGTH:
        raise InvalidTypeError(f"a number of {len(text)} characters is past the limit of {MAX_LITERAL_LENGTH}")
    if isinstance(type, IntegerType | IndexType) and "." not in text:
        return IntegerAttr(int(text, 16 if "x" in text else 10), type)
    if not isinstance(type, FloatType):
        raise InvalidTypeError(f"{text[:40]} is not a value of {type}")
    if "." in text:
        return FloatAttr(float(text), type)
    if not text.startswith("0x"):
        hint = "the bits of a float have no sign" if "x" in text else f"write {text[:40]}.0"
        raise InvalidTypeError(f"{text[:40]} is not a value of {type}: {hint}")
    return FloatAttr.from_bits(int(text, 16), type)


def _pack_numbers(texts: list[str], type: Type) -> bytes:
    size = element_bytes(type)
    if size * len(texts) > MAX_DENSE_BYTES:
        raise InvalidTypeError(f"a list of numbers that takes {size * len(texts)} bytes is past the limit of 256 MB")
    if type in (f32, f64) and all("." in text for text in texts):
        with suppress(OverflowError):
            return struct.pack(f"<{len(texts)}{'f' if type is f32 else 'd'}", *map(float, texts))
    packed: dict[str, bytes] = {}
    for text in dict.fromkeys(texts):
        number = number_attribute(text, type)
        packed[text] = (
            number.bits.to_bytes(size, "little") if isinstance(number, FloatAttr) else pack(number.value, type)
        )
    return b"".join(map(packed.__getitem__, texts))


class _Literal(NamedTuple):
    """Elements whose type is not yet known, since it follows them. A splat has no shape."""

    kind: str  # "number", "complex", "string", or "hex" with the offset of its string as the one item
    items: list[str]
    shape: tuple[int, ...] | None


def _scalar(p: AttributeParser) -> str:
    return p.advance() if p.token in ("true", "false") else p.number()


def _element(p: AttributeParser, items: list[str]) -> str:
    if p.token == '"':
        items.append(p.string())
        return "string"
    if p.token != "(":
        items.append(_scalar(p))
        return "number"
    parts = p.listed("()", lambda: _scalar(p))
    if len(parts) != 2:
        raise p.error("a complex number has two parts")
    items += parts
    return "complex"


def _literal(p: AttributeParser) -> _Literal:
    items: list[str] = []
    end = p.text.find('"', p.end) if p.token == '"' and p.text.startswith("0x", p.end) else -1
    if end > 0:
        items.append(str(p.offset))
        p._jump(end + 1)
        return _Literal("hex", items, None)
    if p.token != "[":
        return _Literal(_element(p, items), items, None)
    kinds: set[str] = set()
    sizes: dict[int, int] = {}
    counts: list[int] = []
    leaf_depths: set[int] = set()
    while True:
        while p.accept("["):
            counts.append(0)
            if len(counts) > MAX_RANK:
                raise p.error(f"these lists are nested past the rank limit of {MAX_RANK}")
        if row := _row_of_numbers(p.text, p.offset):
            numbers = row[0].replace(" ", "").split(",")
            items += numbers
            counts[-1] += len(numbers)
            kinds.add("number")
            p._jump(row.end())
        elif p.token != "]" or counts[-1]:
            kinds.add(_element(p, items))
            counts[-1] += 1
        leaf_depths.add(len(counts))
        while p.token == "]":
            if sizes.setdefault(len(counts), counts[-1]) != counts.pop() or len(leaf_depths) > 1 or len(kinds) > 1:
                raise p.error("this list differs from an earlier one in its length, depth or kind of element")
            p.advance()
            if not counts:
                return _Literal(next(iter(kinds), "number"), items, tuple([sizes[n] for n in sorted(sizes)]))
            counts[-1] += 1
        if not p.accept(","):
            raise p.unexpected("',' or ']'")


def _typed(p: AttributeParser, literal: _Literal, type: ShapedType) -> DenseElementsAttr | DenseStringsAttr:
    shape, element = base_shape(type), type.element_type
    if literal.shape not in (None, shape):
        raise InvalidTypeError(f"the elements have shape {spell_shape(literal.shape or ())}, but the type is {type}")
    if not literal.items and 0 not in shape:
        raise InvalidTypeError(f"{type} has {math.prod(shape)} elements, but none are given")
    is_numeric = isinstance(element, IntegerType | IndexType | FloatType | ComplexType)
    if literal.kind == "hex":
        resume = p.offset
        p._jump(int(literal.items[0]))
        content = p._hex_string() if is_numeric else p.string()
        p._jump(resume)
        if isinstance(content, str):
            return DenseStringsAttr([content], type)
        if p._vouched is not None and (data := _in_another_layout(content, type)) is not None:
            return DenseElementsAttr.from_bytes(data, type)
        return DenseElementsAttr.from_bytes(_unpack_bits(content, type) if is_bit(element) else content, type)
    wanted = "complex" if isinstance(element, ComplexType) else "number" if is_numeric else "string"
    if literal.items and literal.kind != wanted:
        raise InvalidTypeError(f"{type} holds a {wanted} in each element, not a {literal.kind}")
    if not is_numeric:
        return DenseStringsAttr(literal.items, type)
    part = element.element_type if isinstance(element, ComplexType) else element
    return DenseElementsAttr.from_bytes(_pack_numbers(literal.items, part), type)


def _in_another_layout(data: bytes, type: ShapedType) -> bytes | None:
    """Hexadecimal data as other versions have it: a byte for each bit after MLIR 22, and four for a `tf32` in 19."""
    count, element = math.prod(base_shape(type)), type.element_type
    if is_bit(element) and len(data) == count:
        return data.translate(b"\x00".ljust(256, b"\x01"))
    if element is FloatType("tf32") and len(data) == 4 * count:
        narrow = bytearray(data)
        del narrow[3::4]
        return bytes(narrow)
    return None


def _unpack_bits(data: bytes, type: ShapedType) -> bytes:
    """In hexadecimal, MLIR 22 puts eight 1-bit integers in a byte, lowest bit first."""
    count = math.prod(base_shape(type))
    if data in (b"\x00", b"\xff"):
        return data
    if len(data) == count == 1:  # MLIR takes this for a splat, which any bit makes true
        return b"\x01"
    if len(data) == count and max(data, default=0) <= 1 and type.element_type is not i1:
        return data  # a byte for each, as files that shapedtypes wrote may have for `si1` and `ui1`
    if len(data) != (count + 7) // 8:
        raise InvalidTypeError(f"{type} takes {(count + 7) // 8} bytes, not {len(data)}")
    digits = f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"[::-1][:count]
    return digits.encode().translate(bytes.maketrans(b"01", b"\x00\x01"))


def shaped_type_after(p: AttributeParser, given: Type | None) -> ShapedType:
    """The `> : type` that ends one of these attributes. Where the op's syntax has `given` the type, just the `>`."""
    p.expect(">")
    if given is None:
        p.expect(":")
    type = given or p.type()
    if not isinstance(type, ShapedType):
        raise InvalidTypeError(f"a constant needs a ranked shaped type, not {type}")
    return type


def parse_dense(p: AttributeParser, given: Type | None) -> DenseElementsAttr | DenseStringsAttr:
    p.expect("<")
    literal = _Literal("number", [], None) if p.token == ">" else _literal(p)
    return _typed(p, literal, shaped_type_after(p, given))


def parse_sparse(p: AttributeParser, given: Type | None) -> SparseElementsAttr:
    p.expect("<")
    indices = values = None
    if p.token != ">":
        indices = _literal(p)
        p.expect(",")
        values = _literal(p)
    type = shaped_type_after(p, given)
    indices, values = indices or _Literal("number", [], (0, type.rank)), values or _Literal("number", [], (0,))
    index_shape = indices.shape or (1, type.rank)
    coordinates = _typed(p, indices, RankedTensorType(index_shape, i64))
    assert isinstance(coordinates, DenseElementsAttr)
    listed = _typed(p, values, RankedTensorType(values.shape or index_shape[:1], type.element_type))
    return SparseElementsAttr(coordinates, listed, type)


def parse_array(p: AttributeParser) -> DenseArrayAttr:
    p.expect("<")
    type = p.type()
    if not isinstance(type, IntegerType | FloatType):
        raise InvalidTypeError(f"an array holds integers or floats, not {type}")
    texts = p.separated(lambda: _scalar(p)) if p.accept(":") else []
    p.expect(">")
    if is_bit(type) and not set(texts) <= {"true", "false"}:
        raise InvalidTypeError(f"an array of {type} holds true and false")
    return DenseArrayAttr.from_bytes(_pack_numbers(texts, type), type)
