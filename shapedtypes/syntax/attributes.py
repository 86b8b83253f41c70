"""Reading types and attributes, with their aliases and the limits on how deep and how large they may grow."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ..ir.errors import ParseError
from ..ir.locations import Location, Source
from ..types.attributes import UNIT, ArrayAttr, DictionaryAttr, DistinctAttr, StringAttr, SymbolRefAttr, TypeAttr
from ..types.dense import DenseResourceAttr
from ..types.dims import DYNAMIC, Dim
from ..types.errors import InvalidTypeError, ShapeError
from ..types.interning import Attribute, Interned, Type
from ..types.layouts import StridedLayout
from ..types.limits import INT64_MAX, MAX_ALIAS_SIZE, MAX_NESTING
from ..types.scalars import f64, i1, i64
from . import elements
from .affine import parse_affine_map, parse_integer_set
from .extensions import parse_extension
from .generic import Vouched
from .locations import parse_location
from .resources import Resources
from .scanner import Scanner
from .types import BRACKETED, parse_builtin_type, starts_type

_T = TypeVar("_T")
# Where a type or a dictionary probably ends. A wrong guess costs time only: it is checked before it is remembered.
_brackets = re.compile(r"<[^<>]{0,200}+(?:<[^<>]{0,200}+>[^<>]{0,50}+)?>").match
_signature = re.compile(r"[^()]{0,500}+\) -> (?:\([^()]{0,500}+\)|[\w$.]++(?:<[^<>]{0,200}+>)?)").match
_scalar_type = re.compile(r" : (?:[if]\d++|index)(?![\w$.])").match
_braces = re.compile(r"\{[^{}]{0,2000}+\}").match


class _Alias(NamedTuple):
    value: Interned
    size: int  # of its text, with the aliases in that written out
    depth: int


class AttributeParser(Scanner):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._aliases: dict[str, _Alias] = {}
        self._resources = Resources(source)
        self._vouched: Vouched | None = None
        self._distinct: dict[int, DistinctAttr] = {}
        self._identities: dict[int, int] = {}
        self._depth = self._deepest = self._expansion = 0
        # A file repeats a few types, numbers and dictionaries many times, so each text is read once.
        self._types: dict[str, Type] = {}
        self._numbers: dict[str, Attribute] = {}
        self._dictionaries: dict[str, dict[str, Attribute]] = {}

    def _nested(self, read: Callable[..., _T], *arguments: object) -> _T:
        """Read one level deeper. An invalid type or attribute becomes an error at the place where it starts."""
        start = self.end - len(self.token)
        if not self._depth:
            self._expansion = self._deepest = 0
        self._depth += 1
        self._reach(self._depth)
        try:
            return read(*arguments)
        except (InvalidTypeError, ShapeError) as error:
            raise self.error(str(error), start) from None
        finally:
            self._depth -= 1

    def _reach(self, depth: int) -> None:
        if depth > self._deepest:
            if depth > MAX_NESTING:
                raise self.error(f"types, attributes or locations are nested past the limit of {MAX_NESTING}")
            self._deepest = depth

    def _define_alias(self) -> None:
        """`#name = attribute` or `!name = type`."""
        start, name = self.offset, self.token
        if name in self._aliases or "." in name:
            raise self.error(f"{name} is defined twice" if name in self._aliases else "an alias has no '.' in its name")
        self.advance()
        self.expect("=")
        value = self._nested(self._type) if name[0] == "!" else self.attribute()
        self._aliases[name] = _Alias(value, self.offset - start + self._expansion, self._deepest)

    def _use_alias(self, name: str) -> Interned:
        alias = self._aliases[name]
        self._reach(self._depth + alias.depth - 1)
        self._expansion += alias.size
        if self._expansion > MAX_ALIAS_SIZE + len(self.text):
            raise self.error(f"written out, the aliases here are past the limit of {MAX_ALIAS_SIZE} characters")
        return alias.value

    def _alias_or_extension(self, given: Type | None) -> Any:
        if "." in self.token or self.text.startswith("<", self.end):
            return parse_extension(self, given)
        if self.token not in self._aliases:
            raise self.error(f"the alias {self.token} is not defined above this place")
        value = self._use_alias(self.token)
        self.advance()
        return value

    def type(self) -> Type:
        text, end = self.token, self.end
        if text in BRACKETED and (brackets := _brackets(self.text, end)):
            text, end = text + brackets[0], brackets.end()
        elif text == "(" and (signature := _signature(self.text, end)):
            text, end = text + signature[0], signature.end()
        # Inside another type, one that uses an alias is read again, so that the alias counts towards the limits.
        found = self._types.get(text)
        if found is not None and not (self._depth and ("#" in text or "!" in text)):
            self.end = end
            self.advance()
            return found
        is_builtin = self.token[:1] != "!"
        found = self._nested(self._type)
        if is_builtin and self._ended_at(end):
            self._types[text] = found
        return found

    def _ended_at(self, end: int) -> bool:
        return end <= self.offset and not self.text[end : self.offset].strip()

    def _type(self) -> Type:
        found: Type = self._alias_or_extension(None) if self.token[:1] == "!" else parse_builtin_type(self)
        return found

    def types(self) -> list[Type]:
        """One or more types with commas between."""
        return self.separated(self.type)

    def result_types(self) -> list[Type]:
        """What follows an arrow: one type, or any number in parentheses."""
        return self.listed("()", self.type) if self.token == "(" else [self.type()]

    def arrow_types(self) -> list[Type]:
        """`-> types`, or nothing."""
        return self.result_types() if self.accept("->") else []

    def location(self) -> Location:
        return self._nested(parse_location, self)

    def attribute(self, type: Type | None = None) -> Attribute:
        """An attribute. If the op's syntax has given its `type`, no `: type` follows it."""
        typed = None if type or not "0" <= self.token[:1] <= "9" else _scalar_type(self.text, self.end)
        if typed is None:
            return self._nested(self._attribute, type)
        text = self.token + typed[0]
        if text not in self._numbers:
            return self._numbers.setdefault(text, self._nested(self._attribute, type))
        self._jump(typed.end())
        return self._numbers[text]

    def _attribute(self, given: Type | None) -> Attribute:
        token = self.token
        if self.at_number:
            text = self.number()
            default = f64 if "." in text else i64
            return elements.number_attribute(text, given or (self.type() if self.accept(":") else default))
        if token[:1] == "#":
            found: Attribute = self._alias_or_extension(given)
            return found
        if token == '"':
            return StringAttr(self.string(), given or (self.type() if self.accept(":") else None))
        if token == "[":
            return ArrayAttr(self.listed("[]", self.attribute))
        if token == "{":
            return DictionaryAttr(self._entries())
        if token[:1] == "@":
            path = [self.symbol()]
            while self.token == ":" and self.text.startswith(":", self.end):
                self._jump(self.end + 1)
                path.append(self.symbol())
            return SymbolRefAttr(path[0], path[1:])
        if starts_type(token):
            return TypeAttr(self.type())
        if token not in _KEYWORDS:
            raise self.unexpected("an attribute")
        return _KEYWORDS[self.advance()](self, given)

    def _entries(self) -> dict[str, Attribute]:
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            offset, name = self.offset, self.name()
            if name in entries or not name:
                raise self.error(f"{name!r} is given twice" if name else "an attribute's name cannot be empty", offset)
            entries[name] = self.attribute() if self.accept("=") else UNIT

        self.listed("{}", entry)
        return entries

    def attr_dict(self) -> dict[str, Attribute]:
        """`{name = attribute, ...}`, or nothing."""
        if self.token != "{":
            return {}
        braces = _braces(self.text, self.end - 1)
        if braces and braces[0] in self._dictionaries:
            self._jump(braces.end())
            return self._dictionaries[braces[0]].copy()
        entries = self._entries()
        if braces and self._ended_at(braces.end()):
            self._dictionaries[braces[0]] = entries.copy()
        return entries

    def attr_dict_with_keyword(self, keyword: str = "attributes") -> dict[str, Attribute]:
        """`attributes {name = attribute, ...}`, or nothing."""
        if not self.accept(keyword):
            return {}
        if self.token != "{":
            raise self.unexpected("'{'")
        return self.attr_dict()

    def enclosed(self, brackets: str, read: Callable[[], _T]) -> _T:
        """One thing in a pair of brackets such as `"<>"`."""
        self.expect(brackets[0])
        found = read()
        self.expect(brackets[1])
        return found

    def _dim(self) -> Dim:
        return DYNAMIC if self.accept("?") else self.integer()

    def _strided(self) -> StridedLayout:
        strides = self.listed("[]", self._dim)
        if not self.accept(","):
            return StridedLayout(strides)
        self.expect("offset")
        self.expect(":")
        return StridedLayout(strides, self._dim())

    def _resource(self, given: Type | None) -> DenseResourceAttr:
        self.expect("<")
        name, type = self.name(), elements.shaped_type_after(self, given)
        blob = self._resources.blob(name, self.offset)
        return DenseResourceAttr(name, type, *blob) if blob else DenseResourceAttr(name, type)

    def _identity(self, number: int) -> int:
        """What `distinct[number]` stands for throughout this text, inside foreign types and attributes too."""
        if number not in self._identities:
            self._identities[number] = DistinctAttr(UNIT).identity
        return self._identities[number]

    def _distinct_attribute(self, given: Type | None) -> DistinctAttr:
        number = self.enclosed("[]", self.integer)
        value = self.enclosed("<>", lambda: UNIT if self.token == ">" else self.attribute(given))
        found = self._distinct.setdefault(number, DistinctAttr(value, self._identity(number)))
        if found.value is not value:
            raise InvalidTypeError(f"distinct[{number}] already stands for {found.value}")
        return found


_KEYWORDS: dict[str, Callable[[AttributeParser, Type | None], Attribute]] = {
    "true": lambda p, _: elements.number_attribute("true", i1),
    "false": lambda p, _: elements.number_attribute("false", i1),
    "unit": lambda p, _: UNIT,
    "affine_map": lambda p, _: p.enclosed("<>", lambda: parse_affine_map(p)),
    "affine_set": lambda p, _: p.enclosed("<>", lambda: parse_integer_set(p)),
    "strided": lambda p, _: p.enclosed("<>", p._strided),
    "loc": lambda p, _: p.enclosed("()", p.location),
    "array": lambda p, _: elements.parse_array(p),
    "dense": elements.parse_dense,
    "sparse": elements.parse_sparse,
    "dense_resource": AttributeParser._resource,
    "distinct": AttributeParser._distinct_attribute,
}


class _LoneParser(AttributeParser):
    """Reads a type or attribute outside any file."""

    def _identity(self, number: int) -> int:
        # A file counts from 0, but str() writes the identity itself, which must read back as the same value.
        return number if 2**32 <= number <= INT64_MAX else super()._identity(number)


def parse_whole(what: str, text: str) -> Interned:
    """The one type or attribute that a text holds."""
    if not isinstance(text, str):
        raise TypeError(f"parse_{what} takes a str, not {text!r}; for another library's {what}, give its str()")
    parser = _LoneParser(Source(f"<{what}>", text))
    try:
        found = parser.type() if what == "type" else parser.attribute()
        if parser.token:
            raise parser.unexpected(f"the end of the {what}")
    except ParseError as error:
        raise InvalidTypeError(error.message + "\n" + str(error).partition("\n")[2]) from None
    except RecursionError:
        raise InvalidTypeError(f"this {what} is nested too deeply for Python's recursion limit") from None
    return found
