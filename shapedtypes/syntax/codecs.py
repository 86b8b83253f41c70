"""The kinds of attribute that an op's field can hold: each one's Python value, its check and its short syntax."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from ..ir.fields import Codec
from ..types.attributes import (
    UNIT,
    ArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
    to_attribute,
)
from ..types.dense import DenseArrayAttr
from ..types.errors import InvalidTypeError
from ..types.interning import Attribute, Type
from ..types.maps import AffineMap
from ..types.naming import on_demand
from ..types.opaque import OpaqueAttr
from ..types.scalars import IndexType, IntegerType, i1, i32, i64
from .types import starts_type

if TYPE_CHECKING:
    from .parser import Parser
    from .printer import Printer
else:
    Parser = on_demand("shapedtypes.syntax:Parser")
    Printer = on_demand("shapedtypes.syntax:Printer")

__all__ = ["BOOL", "FLAG", "I64", "I64_ARRAY", "STRING", "Enum", "Flags", "Integer", "ListOf"]

_T = TypeVar("_T")
_A = TypeVar("_A", bound=Attribute)


class TextCodec(Codec[_T]):
    """A codec whose field can stand in a format. By default it stands there as the whole attribute."""

    opener: str | None = None
    """What its text starts with, if it is to open an optional group."""

    def parse(self, p: Parser) -> Attribute:
        return p.attribute()

    def print(self, p: Printer, attribute: Any) -> str:
        return p.attribute(attribute)

    def starts(self, p: Parser) -> bool:
        return p.token[:1] == self.opener


class Instance(TextCodec[_A]):
    """The attribute itself, which is of one of these classes."""

    def __init__(self, description: str, *classes: type[_A]) -> None:
        self.description, self.stored = description, classes

    def encode(self, value: _A) -> Attribute:
        return to_attribute(value)

    def decode(self, attribute: _A) -> _A:
        return attribute


class Integer(TextCodec[int]):
    """An `int` of one type, written without the type."""

    def __init__(self, type: IntegerType | IndexType, minimum: int | None = None) -> None:
        self.type, self.minimum = type, minimum
        self.description = f"an integer of type {type}" + ("" if minimum is None else f" that is at least {minimum}")

    def encode(self, value: int) -> Attribute:
        return IntegerAttr(value, self.type)

    def decode(self, attribute: IntegerAttr) -> int:
        return attribute.value

    def accept(self, attribute: Attribute) -> Attribute | None:
        if not isinstance(attribute, IntegerAttr) or attribute.type is not self.type:
            return None
        return attribute if self.minimum is None or attribute.value >= self.minimum else None

    def parse(self, p: Parser) -> Attribute:
        return p.attribute(self.type)

    def print(self, p: Printer, attribute: IntegerAttr) -> str:
        return str(attribute if self.type is i1 else attribute.value)

    def starts(self, p: Parser) -> bool:
        return p.at_number or p.token in ("true", "false")


class _Bool(Integer):
    def decode(self, attribute: IntegerAttr) -> bool:
        return bool(attribute.value)


class _Flag(TextCodec[bool]):
    """A `bool` that is true where a unit attribute is present. Declare it with `default=False`."""

    description, stored = "a unit attribute", UnitAttr

    def encode(self, value: bool) -> Attribute:
        if value is not True:
            raise InvalidTypeError(f"a flag is True or False, not {value!r}")
        return UNIT

    def decode(self, attribute: Attribute) -> bool:
        return True

    def parse(self, p: Parser) -> Attribute:
        return UNIT

    def print(self, p: Printer, attribute: Attribute) -> str:
        return ""


class _String(TextCodec[str]):
    description, opener, stored = "a string", '"', StringAttr

    def encode(self, value: str) -> Attribute:
        return StringAttr(value)

    def decode(self, attribute: StringAttr) -> str:
        return attribute.value

    def parse(self, p: Parser) -> Attribute:
        return StringAttr(p.string()) if p.token == '"' else p.attribute()

    def print(self, p: Printer, attribute: StringAttr) -> str:
        return p.attribute(StringAttr(attribute.value))


class _SymbolName(_String):
    """The `str` that an op defines as its symbol, written `@name`."""

    opener = "@"

    def parse(self, p: Parser) -> Attribute:
        return StringAttr(p.symbol())

    def print(self, p: Printer, attribute: StringAttr) -> str:
        return p.symbol(attribute.value)


class _Symbol(TextCodec[str]):
    """The `str` of a symbol that an op refers to."""

    description, opener = "a symbol with no nested part", "@"

    def encode(self, value: str) -> Attribute:
        return SymbolRefAttr(value)

    def decode(self, attribute: SymbolRefAttr) -> str:
        return attribute.root

    def accept(self, attribute: Attribute) -> Attribute | None:
        return attribute if isinstance(attribute, SymbolRefAttr) and not attribute.nested else None


class TypeOf(TextCodec[Type]):
    """A type of one class."""

    def __init__(self, description: str, kind: type[Type]) -> None:
        self.description, self.kind = description, kind

    def encode(self, value: Type) -> Attribute:
        return TypeAttr(value)

    def decode(self, attribute: TypeAttr) -> Type:
        return attribute.value

    def accept(self, attribute: Attribute) -> Attribute | None:
        return attribute if isinstance(attribute, TypeAttr) and isinstance(attribute.value, self.kind) else None

    def starts(self, p: Parser) -> bool:
        return starts_type(p.token)


class _Dictionary(TextCodec[Mapping[str, Attribute]]):
    description, opener, stored = "a dictionary", "{", DictionaryAttr

    def encode(self, value: Mapping[str, Attribute]) -> Attribute:
        return DictionaryAttr(value)

    def decode(self, attribute: DictionaryAttr) -> Mapping[str, Attribute]:
        return MappingProxyType(dict(attribute.entries))


class IntegerArray(TextCodec[Sequence[int]]):
    """A tuple of ints, stored as `array<i64: 1, 2>` and written `[1, 2]`."""

    opener = "["

    def __init__(self, element_type: IntegerType) -> None:
        self.element_type, self.description = element_type, f"an array<{element_type}>"

    def encode(self, value: Sequence[int]) -> Attribute:
        return DenseArrayAttr(value, self.element_type)

    def decode(self, attribute: DenseArrayAttr) -> tuple[int, ...]:
        return attribute.integers

    def accept(self, attribute: Attribute) -> Attribute | None:
        fits = isinstance(attribute, DenseArrayAttr) and attribute.element_type is self.element_type
        return attribute if fits else None

    def parse(self, p: Parser) -> Attribute:
        return self.encode(p.listed("[]", p.integer)) if p.token == "[" else p.attribute()

    def print(self, p: Printer, attribute: DenseArrayAttr) -> str:
        return str(list(attribute.values))


class ListOf(TextCodec[Sequence[_T]], Generic[_T]):
    """A tuple of another codec's values, stored as `[a, b]`."""

    opener = "["

    def __init__(self, item: Codec[_T]) -> None:
        self.item, self.description = item, f"a list in which each item is {item.description}"
        # The lists that are stored as they stand, with their values. A program repeats a few lists many times.
        self._known: WeakKeyDictionary[Attribute, tuple[_T, ...]] = WeakKeyDictionary()

    def encode(self, value: Sequence[_T]) -> Attribute:
        return ArrayAttr(map(self.item.encode, value))

    def decode(self, attribute: ArrayAttr) -> tuple[_T, ...]:
        return self._known.get(attribute) or tuple(map(self.item.decode, attribute.values))

    def accept(self, attribute: Attribute) -> Attribute | None:
        if attribute in self._known:
            return attribute
        if not isinstance(attribute, ArrayAttr):
            return None
        items = [item for item in map(self.item.accept, attribute.values) if item is not None]
        if len(items) < len(attribute.values):
            return None
        accepted = ArrayAttr(items)
        self._known[accepted] = self.decode(accepted)
        return accepted


class IntegerEnum(TextCodec[str]):
    """A `str` that is written as a bare word and stored as its position among the cases, like `arith.cmpi`'s."""

    def __init__(self, cases: Iterable[str], type: IntegerType = i64) -> None:
        self.cases, self.type = tuple(cases), type
        self.description = f"one of {', '.join(self.cases)}, stored as an {type}"
        self._encoded = {case: IntegerAttr(position, type) for position, case in enumerate(self.cases)}

    def encode(self, value: str) -> Attribute:
        return self._encoded[value]

    def decode(self, attribute: IntegerAttr) -> str:
        return self.cases[attribute.value]

    def accept(self, attribute: Attribute) -> Attribute | None:
        return attribute if attribute in self._encoded.values() else None

    def parse(self, p: Parser) -> Attribute:
        offset, case = p.offset, p.name()
        if case not in self.cases:
            raise p.error(f"expected one of {', '.join(self.cases)}, but found {case!r}", offset)
        return self.encode(case)

    def print(self, p: Printer, attribute: IntegerAttr) -> str:
        return self.decode(attribute)

    def starts(self, p: Parser) -> bool:
        return p.token in self.cases


class Enum(TextCodec[str]):
    """A `str` that is stored as `#dialect.name<case>` and written `<case>`."""

    opener = "<"

    def __init__(self, name: str, cases: Iterable[str]) -> None:
        self.name, self.cases = name, tuple(cases)
        self.description = f"#{name}<...> with one of {', '.join(self.cases)}"
        self._encoded = {case: OpaqueAttr(f"#{name}<{case}>") for case in self.cases}

    def encode(self, value: str) -> Attribute:
        return self._encoded[value]

    def decode(self, attribute: OpaqueAttr) -> str:
        return attribute.text[len(self.name) + 2 : -1]

    def accept(self, attribute: Attribute) -> Attribute | None:
        if attribute in self._encoded.values():
            return attribute
        if not isinstance(attribute, OpaqueAttr) or not attribute.text.startswith(f"#{self.name}<"):
            return None
        try:
            return self.encode(self.decode(attribute).strip())
        except KeyError:
            return None

    def parse(self, p: Parser) -> Attribute:
        return OpaqueAttr(f"#{self.name}<{','.join(p.listed('<>', p.keyword))}>") if p.token == "<" else p.attribute()

    def print(self, p: Printer, attribute: OpaqueAttr) -> str:
        return attribute.text[len(self.name) + 1 :]


class Flags(Enum):
    """A set of flags as one `str`, in MLIR's spelling: `"none"`, `"nnan,ninf"`, or the word for all of them."""

    def __init__(self, name: str, flags: Iterable[str], *, separator: str = ",", everything: str | None = None) -> None:
        self.flags, self.separator, self.everything = tuple(flags), separator, everything
        super().__init__(name, ["none", *self.flags, everything] if everything else ["none", *self.flags])

    def encode(self, value: str) -> Attribute:
        if value not in self._encoded:
            given = {word.strip() for word in value.split(",")}
            if not given <= set(self.cases):
                raise KeyError(value)
            chosen = [flag for flag in self.flags if flag in given or self.everything in given]
            whole = self.everything if len(chosen) == len(self.flags) else None
            return OpaqueAttr(f"#{self.name}<{whole or self.separator.join(chosen) or 'none'}>")
        return self._encoded[value]


ANY_ATTRIBUTE = Instance("an attribute", Attribute)
AFFINE_MAP = Instance("an affine map", AffineMap)
BOOL = _Bool(i1)
DICTIONARY = _Dictionary()
FLAG = _Flag()
I32 = Integer(i32)
I64 = Integer(i64)
I32_ARRAY = IntegerArray(i32)
I64_ARRAY = IntegerArray(i64)
STRING = _String()
SYMBOL = _Symbol()
SYMBOL_NAME = _SymbolName()
