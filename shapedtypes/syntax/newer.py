"""What the MLIR after version 22, such as the one inside IREE 3.14, writes otherwise.

It shows an op's properties in clauses before the dictionary, and refuses them inside it. A text in which the parser
meets such a clause, or a property that only that version has, is marked, and its module is printed in the same way.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ..ir.operation import Operation
from ..types.interning import Attribute
from ..types.opaque import OpaqueAttr
from .codecs import ANY_ATTRIBUTE, BOOL, FLAG, I64, Enum, TextCodec
from .draft import Draft

if TYPE_CHECKING:
    from .parser import Parser
    from .printer import Printer


class _Clause(NamedTuple):
    key: str
    text: str
    """With `$` where the value stands."""
    codec: TextCodec[Any]


class _Form(NamedTuple):
    clauses: tuple[_Clause, ...]
    separator: str = " "
    brackets: tuple[str, str] = ("", "")


def _assigned(key: str, codec: TextCodec[Any] = ANY_ATTRIBUTE) -> _Clause:
    return _Clause(key, f"{key} = $", codec)


def _called(key: str, codec: TextCodec[Any]) -> _Clause:
    return _Clause(key, f"{key}($)", codec)


_ALIGNED = _Form((_assigned("alignment", I64),))
_ACCESS = _called("alignment", I64), _called("nontemporal", BOOL)
_CALL = _assigned("arg_attrs"), _assigned("res_attrs")
_MASKED = "maskedload", "maskedstore", "expandload", "compressstore", "gather", "scatter"
FORMS: Mapping[str, _Form] = {
    **dict.fromkeys(["memref.alloc", "memref.alloca", "memref.realloc", "memref.global"], _ALIGNED),
    **dict.fromkeys([f"vector.{name}" for name in _MASKED], _ALIGNED),
    **dict.fromkeys(["vector.load", "vector.store"], _Form((*_ALIGNED.clauses, _assigned("nontemporal", BOOL)))),
    **dict.fromkeys(["arith.extui", "arith.uitofp", "arith.index_castui"], _Form((_Clause("nonNeg", "nneg$", FLAG),))),
    "memref.load": _Form((*_ACCESS, _called("invariant", BOOL))),
    "memref.store": _Form(_ACCESS),
    "vector.extract_strided_slice": _Form((_assigned("offsets"), _assigned("sizes"), _assigned("strides")), ", "),
    "vector.insert_strided_slice": _Form((_assigned("offsets"), _assigned("strides")), ", "),
    "vector.scan": _Form((_assigned("reduction_dim", I64), _assigned("inclusive", BOOL)), ", "),
    "vector.multi_reduction": _Form((_Clause("fastmath", "fastmath$", Enum("arith.fastmath", ())),)),
    "bufferization.alloc_tensor": _Form((_assigned("memory_space"),), ", ", ("<{", "}>")),
    "func.call": _Form((*_CALL, _Clause("no_inline", "no_inline$", FLAG)), ", ", ("<", ">")),
    "func.call_indirect": _Form(_CALL, ", "),
}

_HINTS: Mapping[str, str] = {
    **dict.fromkeys(["affine.load", "affine.store", "affine.vector_load", "affine.vector_store"], "alignment"),
    **dict.fromkeys(["vector.contract", "vector.multi_reduction"], "fastmath"),
    "memref.load": "invariant",
}
"""The properties that MLIR 22 lacks, and that only allow a compiler more. An op means the same without them."""
_NO_FLAGS = re.compile(r"#arith\.(fastmath|overflow)<none>")


def is_hint(name: str, key: str) -> bool:
    """Whether it is a property of the newer version that the op of this name means the same without."""
    return _HINTS.get(name) == key


def is_empty_flags(value: Attribute) -> bool:
    return isinstance(value, OpaqueAttr) and _NO_FLAGS.fullmatch(value.text) is not None


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|\S", text)


def _expect_all(p: Parser, text: str) -> None:
    for token in _tokens(text):
        p.expect(token)


def parse_clauses(p: Parser, draft: Draft) -> None:
    """The clauses of an op in `FORMS`, if the text has any."""
    clauses, separator, (opener, closer) = FORMS[draft.cls.name]
    by_word = {_tokens(clause.text)[0]: clause for clause in clauses}
    if p.token not in (_tokens(opener)[:1] or by_word):
        return
    p.source.is_newer = True
    _expect_all(p, opener)
    while True:
        if p.token not in by_word:
            raise p.unexpected(" or ".join(map(repr, by_word)))
        key, text, codec = by_word.pop(p.token)
        before, _, after = text.partition("$")
        _expect_all(p, before)
        (draft.attributes if key in draft.cls.property_names else draft.undeclared)[key] = codec.parse(p)
        _expect_all(p, after)
        if not (by_word and p.accept(",") if separator == ", " else p.token in by_word):
            break
    _expect_all(p, closer)


def print_clauses(op: Operation, p: Printer) -> tuple[str, list[str]]:
    """The text of an op's clauses, and the keys of the properties that they stand for."""
    clauses, separator, (opener, closer) = FORMS[op.name]
    shown = [
        text.replace("$", codec.print(p, op.properties[key]))
        for key, text, codec in clauses
        if key in op.properties and not is_empty_flags(op.properties[key])
    ]
    return f" {opener}{separator.join(shown)}{closer}" if shown else "", [clause.key for clause in clauses]
