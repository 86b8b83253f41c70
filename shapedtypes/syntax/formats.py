"""Format strings: one description of an op's custom syntax that drives both its parser and its printer.

The language is that of MLIR's declarative formats, so that an op's definition there carries over:

    $field                    an operand, attribute, region or successor field; `[0, %i]` for mixed indices
    `keyword`                 a literal; two backquotes with nothing between leave out the next space
    type($field)              the types of an operand or result field
    functional-type($a, $b)   `(types of a) -> types of b`; `operands` and `results` stand for all of them
    attr-dict                 the attributes that stand nowhere else; also `attr-dict-with-keyword`
    ( ... $field^ ... )?      printed if the marked field is present, and read if its first element comes next;
                              `( ... ):( ... )?` has a second group for when it is not
    custom<name>($a, $b)      the op's own `parse_name(parser, draft)` and `print_name(printer)`, for these fields

An op whose syntax is too irregular for this has `parse(parser, draft)` and `print(printer)` in its place.
A format is compiled when it is first used.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..ir.assembly import schema_of
from ..ir.fields import Field
from ..ir.operation import Operation
from ..ir.schema import split_indices
from ..types.scalars import FunctionType
from . import newer
from .codecs import TextCodec
from .draft import Draft
from .types import starts_type

if TYPE_CHECKING:
    from .parser import Parser
    from .printer import Printer

Read = Callable[["Parser", Draft], None]
Write = Callable[[Operation, "Printer"], str]
_TOKENS = re.compile(r"`[^`]*`|\$\w+|custom<\w+>|[\w-]+|\S")


class _Element(NamedTuple):
    read: Read
    write: Write
    starts: Callable[[Parser], bool] | None = None  # whether it comes next, if it can open an optional group
    present: Callable[[Operation], object] | None = None  # whether an op has it, if it can be a group's anchor
    typed: tuple[str, ...] = ()  # the fields whose types it gives


class _Compiler:
    def __init__(self, cls: type[Operation], syntax: str) -> None:
        self.cls, self.schema = cls, schema_of(cls)
        self.tokens = [*_TOKENS.findall(syntax), ""][::-1]
        self.shown: set[str] = set()
        self.wants_space, self.after_punctuation = True, False
        self.anchor: _Element | None = None

    def fail(self, message: str) -> TypeError:
        return TypeError(f"in the syntax of {self.cls.__name__}: {message}")

    def expect(self, token: str) -> None:
        found = self.tokens.pop()
        if found != token:
            raise self.fail(f"expected {token!r}, but found {found!r}")

    def field(self, token: str) -> Field:
        field = self.schema.fields.get(token.removeprefix("$"))
        if field is None:
            raise self.fail(f"{token!r} is not a field")
        self.shown.add(field.key)
        return field

    def sequence(self, end: str) -> list[_Element]:
        elements = []
        for token in iter(self.tokens.pop, end):
            elements.append(self.element(token))
            if self.tokens[-1] == "^":
                self.tokens.pop()
                self.anchor = elements[-1]
        return elements

    def element(self, token: str) -> _Element:
        if token[:1] == "`":
            return self.literal(token[1:-1])
        if token == "(":
            return self.group()
        if token.startswith("attr-dict"):
            return self.attr_dict("attributes" if token.endswith("keyword") else "")
        if token == "type":
            self.expect("(")
            element = self.types(self.field(self.tokens.pop()))
            self.expect(")")
        elif token == "functional-type":
            element = self.functional_type()
        elif token.startswith("custom<"):
            element = self.custom(token[7:-1])
        else:
            element = self.variable(self.field(token))
        spaced, write = self.wants_space or not self.after_punctuation, element.write
        self.wants_space, self.after_punctuation = True, False

        def write_spaced(op: Operation, p: Printer) -> str:
            text = write(op, p)
            return text and " " + text

        return element._replace(write=write_spaced) if spaced else element

    def literal(self, text: str) -> _Element:
        if not text.strip():
            self.wants_space, self.after_punctuation = False, True
            return _Element(lambda p, d: None, lambda op, p: text)
        tight = ">)}]," if self.after_punctuation else "<>(){}[],"
        spelled = " " + text if self.wants_space and (len(text) > 1 or text not in tight) else text
        self.wants_space, self.after_punctuation = text not in "<({[", not text[0].isidentifier()
        return _Element(lambda p, d: p.expect(text), lambda op, p: spelled, lambda p: p.token == text)

    def group(self) -> _Element:
        outer, self.anchor, before = self.anchor, None, (self.wants_space, self.after_punctuation)
        elements, otherwise = self.sequence(")"), []
        starts, present = next((e.starts for e in elements if e.starts), None), self.anchor and self.anchor.present
        if self.tokens[-1] == ":":
            self.tokens.pop()
            self.expect("(")
            self.wants_space, self.after_punctuation = before
            otherwise = self.sequence(")")
        self.expect("?")
        self.anchor = outer
        if not callable(starts) or not callable(present):
            raise self.fail("an optional group needs a first element that can be recognised, and an anchor (^)")
        then, other = _joined(elements), _joined(otherwise)
        results = [name for name in then.typed if self.schema.fields[name].kind == "result"]

        def read(p: Parser, draft: Draft) -> None:
            if starts(p):
                then.read(p, draft)
            else:
                draft.types.update(dict.fromkeys(results, ()))
                other.read(p, draft)

        return _Element(read, lambda op, p: (then if present(op) else other).write(op, p), starts)

    def attr_dict(self, keyword: str) -> _Element:
        shown = self.shown  # complete by the time it is used

        def read(p: Parser, draft: Draft) -> None:
            if p.token == (keyword or "{"):
                draft.attributes.update(p.attr_dict_with_keyword() if keyword else p.attr_dict())

        def read_newer(p: Parser, draft: Draft) -> None:
            newer.parse_clauses(p, draft)
            read(p, draft)

        def write_newer(op: Operation, p: Printer) -> str:
            clauses, keys = newer.print_clauses(op, p) if p._is_newer else ("", [])
            return clauses + p.attr_dict(op, [*shown, *keys], keyword)

        if self.cls.name in newer.FORMS:
            return _Element(read_newer, write_newer)
        return _Element(read, lambda op, p: p.attr_dict(op, shown, keyword))

    def variable(self, field: Field) -> _Element:
        if field.codec is not None:
            return self.attribute(field)
        if field.kind not in _PARTS:
            raise self.fail(f"only the type of {field.name!r} can be shown")
        name, key, members, (opener, method) = field.name, field.key, self.schema.members(field), _PARTS[field.kind]
        if key:

            def read_indices(p: Parser, draft: Draft) -> None:
                draft.parts[name], draft.properties[key] = split_indices(p.listed("[]", p.mixed_index))

            indices = self.schema.indices(field)
            return _Element(read_indices, lambda op, p: f"[{p.mixed_indices(indices(op))}]", lambda p: p.token == "[")

        def read(p: Parser, draft: Draft) -> None:
            item = getattr(p, method)
            if field.arity == "one" or p.token[:1] == opener:
                draft.parts[name] = p.separated(item) if field.arity == "many" else [item()]

        def present(op: Operation) -> bool:
            return any(member.blocks for member in members(op)) if field.kind == "region" else bool(members(op))

        def write(op: Operation, p: Printer) -> str:
            return ", ".join(map(getattr(p, method), members(op)))

        return _Element(read, write, lambda p: p.token[:1] == opener, present)

    def attribute(self, field: Field) -> _Element:
        codec, key, default = field.codec, field.key, self.schema.defaults.get(field.key)
        if not isinstance(codec, TextCodec):
            raise self.fail(f"the codec of {field.name!r} has no syntax")

        def read(p: Parser, draft: Draft) -> None:
            draft.properties[key] = field.accepted(codec.parse(p))

        def write(op: Operation, p: Printer) -> str:
            return codec.print(p, op.properties[key] if key in op.properties else field.encode(field.default))

        return _Element(read, write, codec.starts, lambda op: op.properties.get(key, default) is not default)

    def types(self, field: Field) -> _Element:
        name, members = field.name, self.schema.members(field)

        def read(p: Parser, draft: Draft) -> None:
            if field.arity == "one" or starts_type(p.token):
                draft.types[name] = p.types() if field.arity == "many" else [p.type()]
            else:
                draft.types[name] = []

        return _Element(read, lambda op, p: p.types_of(members(op)), lambda p: starts_type(p.token), members, (name,))

    def functional_type(self) -> _Element:
        sides = []
        for opener in "(,":
            self.expect(opener)
            token = self.tokens.pop()
            sides.append(self.schema.groups[token[:-1]] if token in ("operands", "results") else [self.field(token)])
        self.expect(")")
        inputs, results = ([self.schema.members(field) for field in side] for side in sides)

        def read(p: Parser, draft: Draft) -> None:
            offset, signature = p.offset, p.type()
            if not isinstance(signature, FunctionType):
                raise p.error(f"expected a function type, not {signature}", offset)
            for side, types in zip(sides, (list(signature.inputs), list(signature.results)), strict=True):
                for field in side:
                    count = len(draft.parts.get(field.name, ())) if field.kind == "operand" else 1
                    count = len(types) if field is side[-1] else count
                    if field.arity == "one" and (count != 1 or not types):
                        raise p.error(f"{signature} has the wrong number of {field.kind} types for this op", offset)
                    draft.types[field.name], types = types[:count], types[count:]

        def write(op: Operation, p: Printer) -> str:
            return p.function_type(*[[v.type for part in side for v in part(op)] for side in (inputs, results)])

        return _Element(read, write)

    def custom(self, name: str) -> _Element:
        fields: list[Field] = []
        while self.tokens[-1] == ("," if fields else "(") and self.tokens[-2][0] == "$" and self.in_arguments():
            self.tokens.pop()
            fields.append(self.field(self.tokens.pop()))
        if fields:
            self.expect(")")
        present = self.variable(fields[0]).present if fields and fields[0].kind != "result" else None
        return _Element(getattr(self.cls, f"parse_{name}"), getattr(self.cls, f"print_{name}"), None, present)

    def in_arguments(self) -> bool:
        """Whether `($field` opens the arguments of a custom directive, and not an optional group."""
        return self.tokens[-3] in ",)"


_PARTS = {"operand": ("%", "operand"), "region": ("{", "region"), "successor": ("^", "successor")}


def _joined(elements: Sequence[_Element]) -> _Element:
    reads, writes = [element.read for element in elements], [element.write for element in elements]

    def read(p: Parser, draft: Draft) -> None:
        for step in reads:
            step(p, draft)

    def write(op: Operation, p: Printer) -> str:
        return "".join([step(op, p) for step in writes])

    return _Element(read, write, typed=tuple(name for element in elements for name in element.typed))


_COMPILED: dict[type[Operation], tuple[Read | None, Write | None]] = {}


def _compile(cls: type[Operation]) -> tuple[Read | None, Write | None]:
    """The nearest class that has either a format or its own methods decides."""
    for base in cls.__mro__:
        if vars(base).get("syntax") is not None:
            whole = _joined(_Compiler(cls, vars(base)["syntax"]).sequence(""))
            return _COMPILED.setdefault(cls, (whole.read, whole.write))
        if "parse" in vars(base):
            return _COMPILED.setdefault(cls, (getattr(cls, "parse"), getattr(cls, "print")))  # noqa: B009
    return None, None


def reader_for(cls: type[Operation]) -> Read | None:
    return (_COMPILED.get(cls) or _compile(cls))[0]


def writer_for(cls: type[Operation]) -> Write | None:
    return (_COMPILED.get(cls) or _compile(cls))[1]
