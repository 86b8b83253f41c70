"""The builtin attributes, other than dense data, affine maps, layouts and locations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, SupportsFloat, SupportsIndex, TypeAlias, final

from .dims import is_bool, is_masked, whole_number
from .errors import InvalidTypeError
from .floats import FORMATS
from .interning import TABLE, Attribute, Show, Type, intern
from .limits import MAX_CONSTANT_WIDTH
from .naming import maker, on_demand
from .scalars import FloatType, IndexType, IntegerType, NoneType, f64, i1, i64

if TYPE_CHECKING:
    from .arrays import Array, DType
else:
    Array = on_demand("shapedtypes.types.arrays:Array")
    DType = on_demand("shapedtypes.types.arrays:DType")

AttributeLike: TypeAlias = (
    Attribute | Type | bool | int | float | str | Sequence["AttributeLike"] | Mapping[str, "AttributeLike"]
)
"""An attribute, or a Python value that `to_attribute` turns into one."""

_is_bare_name = re.compile(r"[a-zA-Z_][a-zA-Z0-9_$.]*").fullmatch
_ESCAPES = {byte: f"\\{byte:02X}" for byte in [*range(32), ord('"'), *range(127, 256)]} | {ord("\\"): "\\\\"}


def quote(text: str) -> str:
    """A string literal. Every byte outside printable ASCII is escaped, so the text can never end it."""
    return f'"{text.encode("utf-8", "surrogateescape").decode("latin-1").translate(_ESCAPES)}"'


def spell_name(name: str) -> str:
    """A symbol or attribute name, in quotes if it needs them."""
    return name if _is_bare_name(name) else quote(name)


def checked_text(text: object, what: str) -> str:
    """`text` as the one plain str for its bytes. Bytes that are not UTF-8 are held as surrogate escapes."""
    if not isinstance(text, str):
        raise InvalidTypeError(f"{what} must be a str, not {text!r}")
    if type(text) is str and text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raise InvalidTypeError(f"{what} has no UTF-8 form: {text!r}") from None


def _is_one_bool(value: object) -> bool:
    return is_bool(value) and not getattr(value, "ndim", 0) and not is_masked(value)


def checked_integer(value: object, type: IntegerType | IndexType) -> int:
    """`value` as `type` holds it. A signless type takes both its signed and its unsigned range."""
    width = type.width
    if width > MAX_CONSTANT_WIDTH:
        raise InvalidTypeError(f"a constant of type {type} is past the limit of {MAX_CONSTANT_WIDTH} bits")
    signedness = type.signedness if isinstance(type, IntegerType) else "signed"
    half = 1 << width >> 1
    low, high = 0 if signedness == "unsigned" else -half, max(0, (half if signedness == "signed" else 2 * half) - 1)
    if value.__class__ is not int or not low <= value <= high:
        if isinstance(value, bool) or (width == 1 and _is_one_bool(value)):
            value = int(bool(value))
        value = whole_number(value, f"a constant of type {type}", low, high)
    return value if 0 <= value < half else type.wrap(value)


def checked_alignment(alignment: object) -> int:
    """The alignment of a resource's blob. 0 asks for none and becomes 1, since MLIR crashes on it."""
    number = whole_number(alignment, "an alignment", 0, 2**31)
    if number & number - 1:
        raise InvalidTypeError(f"an alignment must be a power of 2, not {number}")
    return number or 1


def float_bits(value: object, type: FloatType) -> int:
    """The bits of the value of `type` that is nearest to `value`."""
    if not isinstance(value, float | int):
        if isinstance(value, str) or not isinstance(value, SupportsFloat) or is_masked(value):
            raise InvalidTypeError(f"a constant of type {type} must be a number, not {value!r}")
        value = value.__float__()
    bits = FORMATS[type.name].encode(value)
    if bits is None:
        raise InvalidTypeError(f"{type} cannot hold {value}")
    return bits


class Numeric(Attribute, init=False):
    """An attribute that `np.asarray` takes."""

    __slots__ = ()

    def to_array(self) -> Array:
        raise NotImplementedError

    def __array__(self, dtype: DType | None = None, copy: bool | None = None) -> Array:
        array = self.to_array()
        return array.astype(dtype or array.dtype, copy=bool(copy))


@final
class IntegerAttr(Numeric, init=False):
    """`7 : i32`, or `true` and `false` in `i1`. `value` is signed, except in unsigned types and `i1`."""

    __slots__ = ("value", "type")
    value: int
    type: IntegerType | IndexType
    _names_dims = False

    def __new__(cls, value: SupportsIndex, type: IntegerType | IndexType = i64) -> IntegerAttr:
        entry = TABLE.get((cls, value, type)) if value.__class__ is int and isinstance(type, Type) else None
        if entry and isinstance(found := entry(), cls):  # only what is valid gets into the table
            return found
        if not isinstance(type, IntegerType | IndexType):
            raise InvalidTypeError(f"an integer attribute needs an integer or index type, not {type!r}")
        return intern(cls, checked_integer(value, type), type)

    def __index__(self) -> int:
        return self.value

    def __bool__(self) -> bool:
        return self.value != 0

    def to_array(self) -> Array:
        """A NumPy array of rank 0, in the dtype of its type."""
        return _scalar_array(self.value & (1 << self.type.width) - 1, self.type)

    def _spell(self, show: Show) -> str:
        return ("false", "true")[self.value] if self.type is i1 else f"{self.value} : {self.type}"


@final
class FloatAttr(Numeric, init=False):
    """`2.5 : f32`, rounded to its type. It is held as bits, so `-0.0` and each NaN are values of their own."""

    __slots__ = ("bits", "type")
    __match_args__ = ("value", "type")
    bits: int
    type: FloatType
    _names_dims = False

    def __new__(cls, value: float, type: FloatType = f64) -> FloatAttr:
        if not isinstance(type, FloatType):
            raise InvalidTypeError(f"a float attribute needs a float type, not {type!r}")
        return intern(cls, float_bits(value, type), type)

    @classmethod
    def from_bits(cls, bits: SupportsIndex, type: FloatType) -> FloatAttr:
        return intern(cls, whole_number(bits, f"the bits of an {type}", 0, (1 << type.width) - 1), type)

    @property
    def value(self) -> float:
        return FORMATS[self.type.name].decode(self.bits)

    def __float__(self) -> float:
        return self.value

    def __int__(self) -> int:
        return int(self.value)

    def __bool__(self) -> bool:
        return self.value != 0

    def to_array(self) -> Array:
        """A NumPy array of rank 0, in the dtype of its type."""
        return _scalar_array(self.bits, self.type)

    def _spell(self, show: Show) -> str:
        return f"{FORMATS[self.type.name].spell(self.bits)} : {self.type}"

    def __repr__(self) -> str:
        return f"FloatAttr({self.value!r}, {self.type!r})"

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return maker(FloatAttr, "from_bits"), (self.bits, self.type)


def _scalar_array(bits: int, type: IntegerType | IndexType | FloatType) -> Array:
    from .arrays import from_bytes

    return from_bytes(bits.to_bytes(max(1, (type.width + 7) // 8), "little"), (), type)


@final
class StringAttr(Attribute, init=False):
    """`"text"`, which MLIR allows to have a type."""

    __slots__ = ("value", "type")
    value: str
    type: Type | None
    _names_dims = False

    def __new__(cls, value: str, type: Type | None = None) -> StringAttr:
        return intern(cls, checked_text(value, "a string attribute"), optional_type(type))

    def __len__(self) -> int:
        return len(self.value)

    def _spell(self, show: Show) -> str:
        return quote(self.value) + (f" : {show(self.type)}" if self.type else "")

    def __repr__(self) -> str:
        return f"StringAttr({self.value!r}{f', {self.type!r}' if self.type else ''})"


def optional_type(type: Type | None) -> Type | None:
    """The type of an attribute that need not have one. MLIR's `none` means that it has not."""
    if type is not None and not isinstance(type, Type):
        raise InvalidTypeError(f"expected a type, not {type!r}")
    return None if isinstance(type, NoneType) else type


@final
class UnitAttr(Attribute, init=False):
    """`unit`: an attribute whose presence is all that it says."""

    __slots__ = ()
    _names_dims = False

    def __new__(cls) -> UnitAttr:
        return intern(cls)

    def _spell(self, show: Show) -> str:
        return "unit"


@final
class TypeAttr(Attribute, init=False):
    """A type, where an attribute is wanted."""

    __slots__ = ("value",)
    value: Type

    def __new__(cls, value: Type) -> TypeAttr:
        if not isinstance(value, Type):
            raise InvalidTypeError(f"expected a type, not {value!r}")
        return intern(cls, value)

    def _spell(self, show: Show) -> str:
        return show(self.value)


@final
class SymbolRefAttr(Attribute, init=False):
    """`@name`, or `@outer::@inner`."""

    __slots__ = ("root", "nested")
    root: str
    nested: tuple[str, ...]
    _names_dims = False

    def __new__(cls, root: str, nested: Iterable[str] = ()) -> SymbolRefAttr:
        return intern(cls, checked_text(root, "a symbol"), tuple([checked_text(name, "a symbol") for name in nested]))

    def _spell(self, show: Show) -> str:
        return "::".join([f"@{spell_name(name)}" for name in (self.root, *self.nested)])


@final
class ArrayAttr(Numeric, init=False):
    """`[1, "a"]`."""

    __slots__ = ("values",)
    values: tuple[Attribute, ...]

    def __new__(cls, values: Iterable[AttributeLike]) -> ArrayAttr:
        return intern(cls, tuple([value if isinstance(value, Attribute) else to_attribute(value) for value in values]))

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.values)

    def __getitem__(self, position: int) -> Attribute:
        return self.values[position]

    def to_array(self) -> Array:
        """A NumPy array of its numbers, or of its arrays of numbers."""
        import numpy as np

        numbers = [value.to_array() for value in self.values if isinstance(value, Numeric)]
        if len(numbers) < len(self.values):
            raise InvalidTypeError(f"{self} holds more than numbers, so it has no NumPy array")
        return np.array(numbers)

    def _spell(self, show: Show) -> str:
        return f"[{', '.join([spell_short(value, show) for value in self.values])}]"


def spell_short(value: Attribute, show: Show) -> str:
    """An attribute less the `: i64` or `: f64` that a reader would assume."""
    if isinstance(value, IntegerAttr) and value.type is i64:
        return str(value.value)
    text = show(value)
    return text.removesuffix(" : f64") if isinstance(value, FloatAttr) and not text.startswith("0x") else text


@final
class DictionaryAttr(Attribute, init=False):
    """`{a = 1, b}`. `entries` is sorted by name, so the order in which they were given does not count."""

    __slots__ = ("entries",)
    entries: tuple[tuple[str, Attribute], ...]

    def __new__(cls, entries: Mapping[str, AttributeLike] | Iterable[tuple[str, AttributeLike]] = ()) -> DictionaryAttr:
        return intern(cls, tuple(sorted(to_attributes(dict(entries)).items())))

    def get(self, name: str) -> Attribute | None:
        return dict(self.entries).get(name)

    def keys(self) -> list[str]:
        return [name for name, _ in self.entries]

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, name: str) -> Attribute:
        return dict(self.entries)[name]

    def _spell(self, show: Show) -> str:
        return spell_entries(self.entries, show)


def spell_entries(entries: Iterable[tuple[str, Attribute]], show: Show) -> str:
    parts = [spell_name(name) + ("" if value is UNIT else f" = {show(value)}") for name, value in entries]
    return f"{{{', '.join(parts)}}}"


@final
class DistinctAttr(Attribute, init=False):
    """`distinct[0]<...>`: equal only to an attribute with the same `identity`, which by default is a new one."""

    __slots__ = ("value", "identity")
    value: Attribute
    identity: int
    _can_be_encoding = False

    def __new__(cls, value: AttributeLike, identity: int | None = None) -> DistinctAttr:
        from secrets import randbits

        identity = randbits(63) if identity is None else whole_number(identity, "an identity", 0)
        return intern(cls, to_attribute(value), identity)

    def _spell(self, show: Show, number: int | None = None) -> str:
        return (
            f"distinct[{self.identity if number is None else number}]<{'' if self.value is UNIT else show(self.value)}>"
        )


def to_attribute(value: AttributeLike) -> Attribute:
    """The attribute for a Python value: an int is an `i64`, a float an `f64`, a list an array, and so on."""
    if isinstance(value, Attribute):
        return value
    if isinstance(value, str):
        return StringAttr(value)
    if _is_one_bool(value):
        return IntegerAttr(bool(value), i1)
    if isinstance(value, float):
        return FloatAttr(value)
    if isinstance(value, Type):
        return TypeAttr(value)
    if isinstance(value, Mapping):
        return DictionaryAttr(value)
    if isinstance(value, list | tuple | range):
        return ArrayAttr(value)
    if isinstance(value, SupportsIndex):
        return IntegerAttr(value)
    raise InvalidTypeError(f"{value!r} is not an attribute, and no attribute stands for a {type(value).__name__}")


def to_attributes(values: Mapping[str, AttributeLike]) -> dict[str, Attribute]:
    if "" in values:
        raise InvalidTypeError("an attribute's name cannot be empty")
    return {checked_text(name, "an attribute's name"): to_attribute(value) for name, value in values.items()}


UNIT = UnitAttr()
