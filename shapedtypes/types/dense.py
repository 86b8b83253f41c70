"""Attributes that hold many numbers. They keep raw little-endian bytes, so weights come back bit for bit."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, final

from .attributes import Numeric, checked_alignment, checked_integer, checked_text, float_bits, quote, spell_name
from .dims import Scalable
from .errors import InvalidTypeError, ShapeError
from .floats import FORMATS
from .interning import Attribute, Show, Type, intern
from .naming import maker, on_demand
from .scalars import ComplexType, FloatType, IndexType, IntegerType, i1
from .shaped import RankedTensorType, ShapedType

if TYPE_CHECKING:
    from .arrays import Array
else:
    Array = on_demand("shapedtypes.types.arrays:Array")

Number: TypeAlias = int | float | complex | tuple[int, int]
"""An element as Python holds it. A complex number with integer parts is a pair."""

_LONGEST_LIST = 100  # MLIR writes more elements than this in hexadecimal


def element_bytes(element_type: Type) -> int:
    """How many bytes one element takes in `data`. An `i1` takes a whole one."""
    if isinstance(element_type, ComplexType):
        return 2 * element_bytes(element_type.element_type)
    if not isinstance(element_type, IntegerType | IndexType | FloatType):
        raise InvalidTypeError(f"dense data holds integers, floats or complex numbers, not {element_type}")
    return max(1, (element_type.width + 7) // 8)


def is_bit(element_type: Type) -> bool:
    """Whether it is `i1`, `si1` or `ui1`, all of which MLIR stores and spells as it does `i1`."""
    return isinstance(element_type, IntegerType) and element_type.width == 1


def pack(value: Number, element_type: Type) -> bytes:
    size = element_bytes(element_type)
    if isinstance(element_type, ComplexType):
        real, imaginary = value if isinstance(value, tuple) else (value.real, value.imag)
        return pack(real, element_type.element_type) + pack(imaginary, element_type.element_type)
    if isinstance(element_type, FloatType):
        return float_bits(value, element_type).to_bytes(size, "little")
    assert isinstance(element_type, IntegerType | IndexType)
    return (checked_integer(value, element_type) & (1 << element_type.width) - 1).to_bytes(size, "little")


def _words(data: bytes, element_type: Type) -> Sequence[int]:
    size = element_bytes(element_type)
    if code := {1: "B", 2: "H", 4: "I", 8: "Q"}.get(size):
        return struct.unpack(f"<{len(data) // size}{code}", data)
    return [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]


def unpack(data: bytes, element_type: Type) -> tuple[Any, ...]:
    if isinstance(element_type, ComplexType):
        parts = unpack(data, element_type.element_type)
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return tuple([complex(*pair) for pair in pairs] if isinstance(element_type.element_type, FloatType) else pairs)
    if isinstance(element_type, FloatType):
        return tuple(map(FORMATS[element_type.name].decode, _words(data, element_type)))
    assert isinstance(element_type, IntegerType | IndexType)
    return tuple(map(element_type.wrap, _words(data, element_type)))


def _as_integers(values: tuple[Any, ...], element_type: Type) -> tuple[int, ...]:
    if not isinstance(element_type, IntegerType | IndexType):
        raise InvalidTypeError(f"elements of {element_type} are not integers; read `values`")
    return values


def _spell_elements(data: bytes, element_type: Type) -> list[str]:
    if isinstance(element_type, ComplexType):
        parts = _spell_elements(data, element_type.element_type)
        return [f"({real},{imaginary})" for real, imaginary in zip(parts[::2], parts[1::2], strict=True)]
    if isinstance(element_type, FloatType):
        return [FORMATS[element_type.name].spell(bits) for bits in _words(data, element_type)]
    return [("false", "true")[value] if element_type is i1 else str(value) for value in unpack(data, element_type)]


def _nest(items: list[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        items = [f"[{', '.join(items[start : start + size])}]" for start in range(0, len(items), size)]
    return items[0]


def base_shape(type: Type) -> tuple[int, ...]:
    """The shape of a constant, in which a scalable dim counts as its base size."""
    if isinstance(type, ShapedType):
        sizes = [size.base if isinstance(size, Scalable) else size for size in type.shape]
        static = [size for size in sizes if isinstance(size, int)]
        if len(static) == len(sizes):
            return tuple(static)
    raise InvalidTypeError(f"a constant needs a shaped type with no dynamic size, not {type}")


def _length(type: ShapedType) -> int:
    if not type.rank:
        raise TypeError(f"a constant of type {type} has no length, since it has no dims")
    return base_shape(type)[0]


@final
class DenseElementsAttr(Numeric, init=False):
    """`dense<[1, 2]> : tensor<2xi32>`, from its elements in row-major order, or from one number for all of them.

    A splat, whose elements are all the same, stores one of them whatever its size.
    """

    __slots__ = ("data", "type")
    data: bytes
    type: ShapedType

    def __new__(cls, values: Iterable[Number] | int | float | complex, type: ShapedType) -> DenseElementsAttr:
        count = math.prod(base_shape(type))
        if not isinstance(values, Iterable):
            return cls.from_bytes(pack(values, type.element_type), type)
        packed = [pack(value, type.element_type) for value in values]
        if len(packed) != count:
            raise InvalidTypeError(f"{type} has {count} elements, not {len(packed)}")
        return cls.from_bytes(b"".join(packed), type)

    @classmethod
    def from_bytes(cls, data: bytes, type: ShapedType) -> DenseElementsAttr:
        """From little-endian elements, each in whole bytes: all of them, or one for a splat."""
        count, size, data = math.prod(base_shape(type)), element_bytes(type.element_type), bytes(data)
        if len(data) not in (size, size * count):
            raise InvalidTypeError(f"{type} takes {size * count} bytes, or {size} as a splat, not {len(data)}")
        if isinstance(type.element_type, IntegerType | FloatType) and (spare := -type.element_type.width % 8):
            cleared = bytearray(data)  # bits past the width would make two attributes of one value
            cleared[size - 1 :: size] = data[size - 1 :: size].translate(bytes(n & 255 >> spare for n in range(256)))
            data = bytes(cleared)
        if len(data) > size and data[:size] == data[-size:] and data[:size] * count == data:
            data = data[:size]
        return intern(cls, data, type)

    @staticmethod
    def from_array(array: Array, type: ShapedType | None = None) -> DenseElementsAttr:
        """From a NumPy array. By default its type is the tensor type of that array."""
        from .arrays import to_bytes

        type = type or RankedTensorType.from_array(array)
        if array.shape != base_shape(type):
            raise InvalidTypeError(f"an array of shape {array.shape} is not a {type}")
        return DenseElementsAttr.from_bytes(to_bytes(array, type.element_type), type)

    def to_array(self) -> Array:
        """A read-only NumPy array of the elements. A splat takes no more memory as one."""
        from .arrays import from_bytes

        return from_bytes(self.data, base_shape(self.type), self.type.element_type)

    @property
    def is_splat(self) -> bool:
        return len(self.data) == element_bytes(self.type.element_type)

    @property
    def splat_value(self) -> Number:
        """The value that every element has. Raises `ShapeError` unless `is_splat`."""
        if not self.is_splat:
            raise ShapeError(f"this constant of type {self.type} is not a splat")
        value: Number = unpack(self.data, self.type.element_type)[0]
        return value

    @property
    def values(self) -> tuple[Number, ...]:
        """Every element, in row-major order. This expands a splat, so ask `is_splat` first of a large one."""
        values = unpack(self.data, self.type.element_type)
        return values * math.prod(base_shape(self.type)) if self.is_splat else values

    @property
    def integers(self) -> tuple[int, ...]:
        """`values`, as a type checker needs them. Raises `InvalidTypeError` if they are not integers."""
        return _as_integers(self.values, self.type.element_type)

    def __len__(self) -> int:
        """The size of its first dim, as in NumPy."""
        return _length(self.type)

    def __bool__(self) -> bool:
        """At rank 0, whether its element is not zero; otherwise, whether it has a length."""
        return bool(len(self) if self.type.rank else self.splat_value)

    def __int__(self) -> int:
        """The value of a splat."""
        return int(self._real_value())

    def __float__(self) -> float:
        """The value of a splat."""
        return float(self._real_value())

    def _real_value(self) -> int | float:
        if not isinstance(value := self.splat_value, int | float):
            raise TypeError(f"the elements of {self.type} are complex; read `splat_value`")
        return value

    def _literal(self, allow_hex: bool = True) -> str:
        element_type, shape = self.type.element_type, base_shape(self.type)
        if self.is_splat or not self.data:
            return "".join(_spell_elements(self.data, element_type))
        if math.prod(shape) <= _LONGEST_LIST or not allow_hex:
            return _nest(_spell_elements(self.data, element_type), shape)
        data = self.data
        if is_bit(element_type):  # eight to a byte, lowest bit first
            data = int(data[::-1].translate(b"01".ljust(256)), 2).to_bytes((len(data) + 7) // 8, "little")
        return f'"0x{data.hex().upper()}"'

    def _spell(self, show: Show) -> str:
        return f"dense<{self._literal()}> : {show(self.type)}"

    def __repr__(self) -> str:
        return str(self) if len(self.data) < 1000 else f"dense<...> : {self.type}"

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return maker(DenseElementsAttr, "from_bytes"), (self.data, self.type)


@final
class DenseStringsAttr(Attribute, init=False):
    """`dense<["a", "b"]> : tensor<2x!my.string>`. A splat holds one string."""

    __slots__ = ("values", "type")
    values: tuple[str, ...]
    type: ShapedType

    def __new__(cls, values: Iterable[str], type: ShapedType) -> DenseStringsAttr:
        strings = tuple([checked_text(value, "an element") for value in values])
        if len(strings) not in (1, count := math.prod(base_shape(type))):
            raise InvalidTypeError(f"{type} has {count} elements, not {len(strings)}")
        return intern(cls, strings[:1] if len(set(strings)) == 1 else strings, type)

    def _literal(self) -> str:
        strings = list(map(quote, self.values))
        return _nest(strings, base_shape(self.type)) if len(strings) > 1 else "".join(strings)

    def _spell(self, show: Show) -> str:
        return f"dense<{self._literal()}> : {show(self.type)}"


@final
class SparseElementsAttr(Numeric, init=False):
    """`sparse<[[0, 1]], [2.0]> : tensor<2x2xf32>`: zero except at a list of coordinates."""

    __slots__ = ("indices", "values", "type")
    indices: DenseElementsAttr
    values: DenseElementsAttr | DenseStringsAttr
    type: ShapedType

    def __new__(
        cls, indices: DenseElementsAttr, values: DenseElementsAttr | DenseStringsAttr, type: ShapedType
    ) -> SparseElementsAttr:
        shape, listed = base_shape(type), base_shape(values.type)
        forms = [(*listed, len(shape)), *[listed] * (len(shape) == 1)]
        if len(listed) != 1 or base_shape(indices.type) not in forms:
            raise InvalidTypeError(f"indices of {indices.type} and values of {values.type} do not describe a {type}")
        for n, coordinate in enumerate(indices.integers):
            if not 0 <= coordinate < shape[n % len(shape)]:
                raise InvalidTypeError(f"sparse index {n // len(shape)} has {coordinate}, which is outside {type}")
        return intern(cls, indices, values, type)

    def to_array(self) -> Array:
        """A NumPy array of all the elements. Where a coordinate is listed twice, the first counts."""
        from .arrays import scattered

        if not isinstance(self.values, DenseElementsAttr):
            raise InvalidTypeError(f"the elements of a {self.type} are not numbers")
        return scattered(self.values.to_array(), self.indices.to_array(), base_shape(self.type))

    def __len__(self) -> int:
        """The size of its first dim, as in NumPy."""
        return _length(self.type)

    def __bool__(self) -> bool:
        return not self.type.rank or len(self) > 0

    def _spell(self, show: Show) -> str:
        body = f"{self.indices._literal(allow_hex=False)}, {self.values._literal()}" if self.indices.data else ""
        return f"sparse<{body}> : {show(self.type)}"


@final
class DenseResourceAttr(Numeric, init=False):
    """`dense_resource<name> : tensor<2xf32>`, with the blob that the file gives for that name, if it gives one."""

    __slots__ = ("name", "type", "data", "alignment")
    name: str
    type: ShapedType
    data: bytes | None
    alignment: int

    def __new__(cls, name: str, type: ShapedType, data: bytes | None = None, alignment: int = 8) -> DenseResourceAttr:
        if not isinstance(type, ShapedType):
            raise InvalidTypeError(f"a resource needs a ranked shaped type, not {type}")
        name = checked_text(name, "a resource's name")
        return intern(cls, name, type, None if data is None else bytes(data), checked_alignment(alignment))

    def to_array(self) -> Array:
        """A read-only NumPy array of the elements."""
        from .arrays import from_bytes

        shape = base_shape(self.type)
        expected = math.prod(shape) * element_bytes(self.type.element_type)
        if self.data is None or len(self.data) != expected:
            found = "no data" if self.data is None else f"{len(self.data)} bytes"
            raise ShapeError(f"the resource {self.name!r} has {found}, and a {self.type} takes {expected} bytes")
        return from_bytes(self.data, shape, self.type.element_type)

    def __len__(self) -> int:
        """The size of its first dim, as in NumPy."""
        return _length(self.type)

    def __bool__(self) -> bool:
        return not self.type.rank or len(self) > 0

    def _spell(self, show: Show, name: str | None = None) -> str:
        return f"dense_resource<{spell_name(name or self.name)}> : {show(self.type)}"

    def __repr__(self) -> str:
        return str(self)


@final
class DenseArrayAttr(Numeric, init=False):
    """`array<i64: 1, 2>`."""

    data: bytes
    element_type: IntegerType | FloatType
    _can_be_encoding = False

    def __new__(cls, values: Iterable[float], element_type: IntegerType | FloatType) -> DenseArrayAttr:
        return cls.from_bytes(b"".join([pack(value, element_type) for value in values]), element_type)

    @classmethod
    def from_bytes(cls, data: bytes, element_type: IntegerType | FloatType) -> DenseArrayAttr:
        if not isinstance(element_type, IntegerType | FloatType) or (element_type.width % 8 and element_type.width > 1):
            raise InvalidTypeError(f"an array holds bits, or integers or floats of whole bytes, not {element_type}")
        made = intern(cls, bytes(data), element_type)
        if not hasattr(made, "values"):
            object.__setattr__(made, "values", unpack(data, element_type))
        return made

    if TYPE_CHECKING:  # It is a slot that is derived from the fields, and an annotation would make it one of them.

        @property
        def values(self) -> tuple[int | float, ...]: ...

    else:
        __slots__ = ("data", "element_type", "values")

    @property
    def integers(self) -> tuple[int, ...]:
        """`values`, as a type checker needs them. Raises `InvalidTypeError` if they are not integers."""
        return _as_integers(self.values, self.element_type)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[int | float]:
        return iter(self.values)

    def __getitem__(self, position: int) -> int | float:
        return self.values[position]

    def to_array(self) -> Array:
        """A read-only NumPy array of the elements."""
        from .arrays import from_bytes

        return from_bytes(self.data, (len(self),), self.element_type)

    def _spell(self, show: Show) -> str:
        elements = ", ".join(_spell_elements(self.data, i1 if is_bit(self.element_type) else self.element_type))
        return f"array<{self.element_type}{': ' if elements else ''}{elements}>"

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return maker(DenseArrayAttr, "from_bytes"), (self.data, self.element_type)
