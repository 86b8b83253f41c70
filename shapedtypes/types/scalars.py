"""The builtin types that have no shape: numbers, tuples and functions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, Literal, SupportsIndex, TypeAlias, final

from .dims import whole_number
from .errors import InvalidTypeError
from .floats import FORMATS
from .interning import Show, Type, intern
from .limits import MAX_INTEGER_WIDTH

Signedness: TypeAlias = Literal["signless", "signed", "unsigned"]
_PREFIXES = {"signless": "i", "signed": "si", "unsigned": "ui"}


@final
class IntegerType(Type, init=False):
    """`i32`, `si8` or `ui16`."""

    __slots__ = ("width", "signedness")
    width: int
    signedness: Signedness

    def __new__(cls, width: SupportsIndex, signedness: Signedness = "signless") -> IntegerType:
        if not isinstance(signedness, str) or signedness not in _PREFIXES:
            raise InvalidTypeError(f"signedness must be 'signless', 'signed' or 'unsigned', not {signedness!r}")
        return intern(cls, whole_number(width, "an integer type's width", 0, MAX_INTEGER_WIDTH), signedness)

    def wrap(self, value: int) -> int:
        """`value` modulo 2**width, as attributes hold it: signed, except in unsigned types and `i1`."""
        low = value & (1 << self.width) - 1
        if self.signedness == "unsigned" or self is i1 or not self.width:
            return low
        return low - (low >> self.width - 1 << self.width)

    def _spell(self, show: Show) -> str:
        return f"{_PREFIXES[self.signedness]}{self.width}"

    def __repr__(self) -> str:
        return str(self)


@final
class IndexType(Type, init=False):
    """`index`, the type of sizes and positions. Its constants have 64 bits."""

    __slots__ = ()

    def __new__(cls) -> IndexType:
        return intern(cls)

    @property
    def width(self) -> int:
        return 64

    def wrap(self, value: int) -> int:
        """`value` modulo 2**64, signed."""
        return i64.wrap(value)

    def _spell(self, show: Show) -> str:
        return "index"

    def __repr__(self) -> str:
        return "index"


@final
class FloatType(Type, init=False):
    """One of MLIR's float types, by its name: `FloatType("f8E4M3FN")`."""

    __slots__ = ("name",)
    name: str

    def __new__(cls, name: str) -> FloatType:
        if not isinstance(name, str) or name not in FORMATS:
            raise InvalidTypeError(f"{name!r} is not a float type; they are {', '.join(FORMATS)}")
        return intern(cls, name)

    @property
    def width(self) -> int:
        return FORMATS[self.name].width

    def _spell(self, show: Show) -> str:
        return self.name

    def __repr__(self) -> str:
        return self.name


@final
class ComplexType(Type, init=False):
    """`complex<f32>`."""

    __slots__ = ("element_type",)
    element_type: IntegerType | FloatType

    def __new__(cls, element_type: IntegerType | FloatType) -> ComplexType:
        return intern(cls, checked_part(element_type))

    def _spell(self, show: Show) -> str:
        return f"complex<{self.element_type}>"


def checked_part(part: object) -> IntegerType | FloatType:
    if not isinstance(part, IntegerType | FloatType):
        raise InvalidTypeError(f"the parts of a complex number are integers or floats, not {part!r}")
    return part


@final
class NoneType(Type, init=False):
    """MLIR's `none`."""

    __slots__ = ()

    def __new__(cls) -> NoneType:
        return intern(cls)

    def _spell(self, show: Show) -> str:
        return "none"


def _checked_types(types: Iterable[Type], what: str) -> tuple[Type, ...]:
    if not isinstance(types, Iterable):
        raise InvalidTypeError(f"expected a sequence of types, not {types!r}")
    checked = tuple(types)
    for position, member in enumerate(checked):
        if not isinstance(member, Type):
            raise InvalidTypeError(f"{what} {position} must be a type, not {member!r}")
    return checked


@final
class TupleType(Type, init=False):
    """`tuple<i32, f32>`."""

    __slots__ = ("types",)
    types: tuple[Type, ...]

    def __new__(cls, types: Iterable[Type]) -> TupleType:
        return intern(cls, _checked_types(types, "tuple member"))

    def _spell(self, show: Show) -> str:
        return f"tuple<{', '.join(map(show, self.types))}>"


@final
class FunctionType(Type, init=False):
    """`(i32, f32) -> f32`."""

    __slots__ = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> FunctionType:
        return intern(cls, _checked_types(inputs, "input"), _checked_types(results, "result"))

    def _spell(self, show: Show) -> str:
        return f"({', '.join(map(show, self.inputs))}) -> {spell_results(self.results, show)}"


def spell_results(types: tuple[Type, ...], show: Show) -> str:
    """What follows an arrow: in parentheses, unless it is one type that has no arrow of its own."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return show(types[0])
    return f"({', '.join(map(show, types))})"


i1: Final = IntegerType(1)
i2: Final = IntegerType(2)
i4: Final = IntegerType(4)
i8: Final = IntegerType(8)
i16: Final = IntegerType(16)
i32: Final = IntegerType(32)
i64: Final = IntegerType(64)
si4: Final = IntegerType(4, "signed")
si8: Final = IntegerType(8, "signed")
si16: Final = IntegerType(16, "signed")
si32: Final = IntegerType(32, "signed")
si64: Final = IntegerType(64, "signed")
ui4: Final = IntegerType(4, "unsigned")
ui8: Final = IntegerType(8, "unsigned")
ui16: Final = IntegerType(16, "unsigned")
ui32: Final = IntegerType(32, "unsigned")
ui64: Final = IntegerType(64, "unsigned")
index: Final = IndexType()
bf16: Final = FloatType("bf16")
f16: Final = FloatType("f16")
f32: Final = FloatType("f32")
f64: Final = FloatType("f64")
