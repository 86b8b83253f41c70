"""The func dialect: functions, and calls to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..ir import (
    AUTOMATIC_ALLOCATION_SCOPE,
    ISOLATED,
    PURE,
    Folded,
    Operation,
    Region,
    Value,
    attribute,
    given_type,
    given_types,
    lookup_symbol,
    operand,
    operands,
    region,
    result,
    results,
)
from ..ir.schema import spell_types
from ..syntax import Argument, Draft, Parser, Printer
from ..syntax.codecs import DICTIONARY, FLAG, STRING, SYMBOL, SYMBOL_NAME, ListOf, TypeOf
from ..types.interning import Attribute, Type
from ..types.scalars import FunctionType
from ._edges import ReturnLike
from ._symbols import VISIBILITIES, verify_symbol

__all__ = ["CallIndirectOp", "CallOp", "ConstantOp", "FuncOp", "ReturnOp"]

_DICTIONARIES = ListOf(DICTIONARY)
_PerValue = Sequence[Mapping[str, Attribute]]


class FuncOp(Operation, name="func.func", traits=(ISOLATED, AUTOMATIC_ALLOCATION_SCOPE)):
    """A function. One with an empty body is a declaration."""

    sym_name: str = attribute(SYMBOL_NAME)
    function_type: FunctionType = attribute(TypeOf("a function type", FunctionType))
    body: Region = region("any", default=None)
    sym_visibility: str | None = attribute(STRING, default=None, kw_only=True)
    arg_attrs: _PerValue | None = attribute(_DICTIONARIES, default=None, kw_only=True)
    res_attrs: _PerValue | None = attribute(_DICTIONARIES, default=None, kw_only=True)
    no_inline: bool = attribute(FLAG, default=False, kw_only=True)
    default_dialect = "func"

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(sym_visibility=p.advance() if p.token in VISIBILITIES else None, sym_name=p.symbol())
        named: list[Argument] = []

        def typed() -> tuple[Type, Mapping[str, Attribute]]:
            return p.type(), p.attr_dict()

        def parameter() -> tuple[Type, Mapping[str, Attribute]]:
            if p.token[:1] != "%":
                found = typed()
                if p.token == "loc":
                    p.trailing_location()
                return found
            named.append(argument := p.argument(typed=True, attributes=True))
            assert argument.type is not None
            return argument.type, argument.attributes or {}

        inputs, outputs = p.listed("()", parameter), []
        if len(named) not in (0, len(inputs)):
            raise p.error("either every argument of a function has a name, or none has", named[0].offset)
        if p.accept("->"):
            outputs = p.listed("()", typed) if p.token == "(" else [(p.type(), {})]
        draft.set(function_type=FunctionType([t for t, _ in inputs], [t for t, _ in outputs]))
        for field, pairs in ("arg_attrs", inputs), ("res_attrs", outputs):
            if any(attributes for _, attributes in pairs):
                draft.set(**{field: [attributes for _, attributes in pairs]})
        offset, draft.attributes = p.offset, p.attr_dict_with_keyword()
        for key in "sym_name", "sym_visibility", "function_type":
            if key in draft.attributes:
                raise p.error(f"'{key}' comes from the signature, so it cannot be among the attributes", offset)
        if p.token == "{":
            offset, body = p.offset, p.region(named)
            if body.is_empty:
                raise p.error("a function's body cannot be empty; a declaration has no braces", offset)
            draft.set(body=body)

    def print(self, p: Printer) -> str:
        signature = self.function_type
        shown = [p.dictionary(entries.items()) for entries in self.arg_attrs or [{}] * len(signature.inputs)]
        if self.body.is_empty:
            inputs = [p.type(t) + extra for t, extra in zip(signature.inputs, shown, strict=True)]
        else:
            inputs = [p.argument(v, attributes=extra) for v, extra in zip(self.arguments, shown, strict=True)]
        outputs = p.arrow_types(signature.results)
        if any(self.res_attrs or ()):
            pairs = zip(signature.results, self.res_attrs or (), strict=True)
            outputs = f" -> ({', '.join([p.type(t) + p.dictionary(entries.items()) for t, entries in pairs])})"
        visibility = f" {self.sym_visibility}" if self.sym_visibility else ""
        elided = "sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"
        head = f"{visibility} {p.symbol(self.sym_name)}({', '.join(inputs)}){outputs}"
        head += p.attr_dict(self, elided, "attributes")
        return head if self.body.is_empty else f"{head} {p.region(self.body, arguments=False)}"

    @property
    def arguments(self) -> tuple[Value, ...]:
        return self.body.block.arguments

    def verify(self) -> None:
        verify_symbol(self, self.sym_visibility)
        signature = self.function_type
        sides = ("argument", self.arg_attrs, signature.inputs), ("result", self.res_attrs, signature.results)
        for kind, lists, types in sides:
            if lists is not None and len(lists) != len(types):
                raise self.error(f"has attributes for {len(lists)} {kind}s, but has {len(types)} {kind}s")
            for name in [name for entries in lists or () for name in entries if "." not in name]:
                raise self.error(f"{kind}s can only have attributes whose names start with a dialect, not '{name}'")
        if self.body.is_empty:
            if self.sym_visibility in (None, "public"):
                raise self.error(f"@{self.sym_name} has no body, so it must be private or nested")
        elif (found := self.body.block.argument_types) != signature.inputs:
            raise self.error(f"takes {spell_types(signature.inputs)}, but its body takes {spell_types(found)}")


class ReturnOp(ReturnLike, name="func.return"):
    """End a function, and give its results."""

    parents = ("func.func",)

    def verify(self) -> None:
        function = self.parent
        if isinstance(function, FuncOp) and (wanted := function.function_type.results) != self.operand_types:
            found = spell_types(self.operand_types)
            raise self.error(f"gives {found}, but @{function.sym_name} returns {spell_types(wanted)}")


def _verify_callee(op: Operation, symbol: str, used_as: Type) -> None:
    callee = lookup_symbol(op, symbol)
    if isinstance(callee, FuncOp):
        if callee.function_type is not used_as:
            raise op.error(f"uses @{symbol} as {used_as}, but its type is {callee.function_type}")
    elif op.in_module and (callee is None or callee.name != FuncOp.name):  # one with unknown properties passes through
        raise op.error(f"refers to @{symbol}, which is not a function of this module")


class CallOp(Operation, name="func.call"):
    """Call the function that a symbol names."""

    callee: str = attribute(SYMBOL)
    arguments: Sequence[Value] = operands(default=())
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    arg_attrs: _PerValue | None = attribute(_DICTIONARIES, default=None, kw_only=True)
    res_attrs: _PerValue | None = attribute(_DICTIONARIES, default=None, kw_only=True)
    no_inline: bool = attribute(FLAG, default=False, kw_only=True)
    syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)"

    def verify(self) -> None:
        _verify_callee(self, self.callee, FunctionType(self.operand_types, self.result_types))


class ConstantOp(Operation, name="func.constant", traits=(PURE,)):
    """A function as a value."""

    value: str = attribute(SYMBOL)
    result_type: Type = given_type()
    result: Value = result(name="f")
    syntax = "attr-dict $value `:` type($result)"

    def verify(self) -> None:
        _verify_callee(self, self.value, self.result_type)


class CallIndirectOp(Operation, name="func.call_indirect"):
    """Call a function that is a value."""

    callee: Value = operand(FunctionType)
    arguments: Sequence[Value] = operands(type=("callee", lambda callee: callee.inputs), default=())
    outputs: Sequence[Value] = results(type=("callee", lambda callee: callee.results))
    arg_attrs: _PerValue | None = attribute(_DICTIONARIES, default=None, kw_only=True)
    res_attrs: _PerValue | None = attribute(_DICTIONARIES, default=None, kw_only=True)
    syntax = "$callee `(` $arguments `)` attr-dict `:` type($callee)"

    def fold(self) -> Folded | None:
        if not isinstance(known := self.callee.producer, ConstantOp):
            return None
        shared = {"arg_attrs": self.arg_attrs, "res_attrs": self.res_attrs}
        return CallOp(known.value, self.arguments, self.result_types, attributes=self.attributes).replace(**shared)
