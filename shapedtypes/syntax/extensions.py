"""Reading `!dialect.name<...>` and `#dialect.name<...>`: as a declared class, or else as opaque text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..types.dims import DYNAMIC
from ..types.errors import InvalidTypeError
from ..types.extensions import DEFINED
from ..types.interning import Interned, Type
from ..types.limits import MAX_NESTING
from ..types.opaque import OpaqueAttr, OpaqueType
from ..types.scalars import f64
from .elements import number_attribute
from .references import renumbered, resource_names
from .scanner import STRING

if TYPE_CHECKING:
    from .attributes import AttributeParser

_pieces = re.compile(rf'{STRING}|->|[#!][a-zA-Z$._-][\w$.-]*+(?!<)|[<>(){{}}\[\]"]', re.ASCII).finditer
_string_or_cr = re.compile(rf"(?P<string>{STRING})|\r\n?")
_CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}
_has_short_form = re.compile(r"<([a-zA-Z][\w.]*(?:<.*>)?)>", re.ASCII | re.DOTALL).fullmatch
_WORDS = {"true": True, "false": False, "null": None, "?": DYNAMIC}


def parse_extension(p: AttributeParser, given: Type | None) -> Interned:
    name, has_body = p.token, p.text.startswith("<", p.end)
    if cls := DEFINED.get(name):
        p.advance()
        try:
            return cls(*(p.listed("<>", lambda: _parameter(p, 0)) if has_body else ()))
        except TypeError as error:
            raise InvalidTypeError(str(error)) from None
    body = _body(p) if has_body else ""
    if not has_body:
        p.advance()
    if "." not in name and (short := _has_short_form(body)):  # MLIR takes `!a<b>` and `!a.b` for one
        body = f".{short[1]}"
    blobs = {key: blob for key in resource_names(body) if (blob := p._resources.blob(key, p.offset))}
    if name[0] == "!":
        return OpaqueType(name + body, blobs)
    return OpaqueAttr(name + body, p.type() if given is None and p.accept(":") else None, blobs)


def _body(p: AttributeParser) -> str:
    """The balanced `<...>` after the next token. Aliases in it are written out, since they are not printed again."""
    open_brackets: list[str] = []
    parts, copied = [], p.end
    for piece in _pieces(p.text, p.end):
        text = piece[0]
        if text in _CLOSERS:
            open_brackets.append(_CLOSERS[text])
        elif text == open_brackets[-1]:
            open_brackets.pop()
            if not open_brackets:
                parts.append(renumbered(p.text[copied : piece.end()], p._identity))
                p._jump(piece.end())
                return _string_or_cr.sub(lambda found: found["string"] or "\n", "".join(parts))
        elif text in p._aliases:
            parts += renumbered(p.text[copied : piece.start()], p._identity), str(p._use_alias(text))
            copied = piece.end()
        elif len(text) == 1 and not p.text.startswith(">=", piece.start()):
            raise p.error(f"expected {open_brackets[-1]!r}, but found {text!r}", piece.start())
    raise p.error(f"the '<' after {p.token} is never closed")


def _parameter(p: AttributeParser, depth: int) -> object:
    if depth > MAX_NESTING:
        raise p.error(f"a parameter is nested past the limit of {MAX_NESTING}")
    if p.token in _WORDS:
        return _WORDS[p.advance()]
    if p.token == '"':
        return p.string()
    if p.token == "[":
        return p.listed("[]", lambda: _parameter(p, depth + 1))
    if p.at_number:
        text = p.number()
        if "." not in text and not p.accept(":"):
            return int(text, 16 if "x" in text else 10)
        return number_attribute(text, f64 if "." in text else p.type()).value
    if not p.accept("attr"):
        return p.type()
    return p.enclosed("<>", p.attribute)
