"""The lexer: one token of lookahead over the text, read on demand so that the parser can skip ahead."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from ..ir.errors import ParseError
from ..ir.locations import Source
from ..types.limits import INT64_MAX, INT64_MIN, MAX_LITERAL_LENGTH

_T = TypeVar("_T")
SPACE = r"[ \t\r\n\0]*+(?://[^\r\n]*+[ \t\r\n\0]*+)*+"
NUMBER = r"0x[0-9a-fA-F]++|\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?"
STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_SUFFIX = r"(?:\d++|[a-zA-Z$._-][\w$.-]*+)"
_next_token = re.compile(
    rf"{SPACE}(%{_SUFFIX}(?:#\d++)?|[a-zA-Z_][\w$.]*+|->|{NUMBER}|#-\}}|[#!^]{_SUFFIX}|@[a-zA-Z_][\w$.]*+|\{{-#|.|\Z)",
    re.ASCII | re.DOTALL,
).match
_string = re.compile(STRING).match
_escape = re.compile(rb"\\([0-9a-fA-F]{2}|.)", re.DOTALL)
_ESCAPED = {b'"': b'"', b"\\": b"\\", b"n": b"\n", b"t": b"\t"}


class Scanner:
    """`token` is the next token's text: `""` at the end, and only the opening quote of a string."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text: str = source.text
        self.token: str = ""
        self.end: int = 0
        self.advance()

    @property
    def offset(self) -> int:
        """Where the next token starts."""
        return self.end - len(self.token)

    def advance(self) -> str:
        """Move past the next token, and return it."""
        passed = self.token
        match = _next_token(self.text, self.end)
        assert match is not None
        self.token = match[1]
        self.end = match.end()
        return passed

    def _jump(self, offset: int) -> None:
        self.end = offset
        self.advance()

    def error(self, message: str, offset: int | None = None) -> ParseError:
        """An error to raise, which points at `offset` or else at the next token."""
        if offset is None:
            offset = self.offset if self.token else len(self.text.rstrip())
        return ParseError(message, (self.source, offset))

    def unexpected(self, wanted: str) -> ParseError:
        found = {"": "the end of the text", '"': "a string"}.get(self.token) or repr(self.token[:40])
        if not self.token.isascii():
            found += f" (U+{ord(self.token):04X})"
        return self.error(f"expected {wanted}, but found {found}")

    def accept(self, token: str) -> bool:
        """Move past the next token if it is this one."""
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, token: str) -> None:
        if self.token != token:
            raise self.unexpected(repr(token))
        self.advance()

    def separated(self, item: Callable[[], _T]) -> list[_T]:
        """One or more items with commas between."""
        items = [item()]
        while self.token == ",":
            self.advance()
            items.append(item())
        return items

    def listed(self, brackets: str, item: Callable[[], _T]) -> list[_T]:
        """Any number of items with commas between, in a pair of brackets such as `"()"`."""
        self.expect(brackets[0])
        items = [] if self.token == brackets[1] else self.separated(item)
        if self.token != brackets[1]:
            raise self.unexpected(f"',' or {brackets[1]!r}")
        self.advance()
        return items

    @property
    def at_keyword(self) -> bool:
        return self.token[:1].isidentifier() and self.token.isascii()

    @property
    def at_number(self) -> bool:
        return "0" <= self.token[:1] <= "9" or self.token == "-"

    def keyword(self, wanted: str = "a keyword") -> str:
        if not self.at_keyword:
            raise self.unexpected(wanted)
        return self.advance()

    def number(self) -> str:
        """The text of an integer or float, with its sign."""
        sign = "-" if self.accept("-") else ""
        if not "0" <= self.token[:1] <= "9":
            raise self.unexpected("a number")
        if len(self.token) > MAX_LITERAL_LENGTH:
            raise self.error(f"a number of {len(self.token)} characters is past the limit of {MAX_LITERAL_LENGTH}")
        return sign + self.advance()

    def integer(self) -> int:
        """An integer that fits 64 signed bits."""
        offset, text = self.offset, self.number()
        value = None if "." in text else int(text, 16 if "x" in text else 10)
        if value is None or not INT64_MIN < value <= INT64_MAX:
            raise self.error(f"expected a 64-bit integer, but found {text[:40]}", offset)
        return value

    def string(self) -> str:
        if self.token != '"':
            raise self.unexpected("a string")
        start, text = self.end, self.text
        end = text.find('"', start)
        if end >= 0 and text.find("\\", start, end) < 0 and text.find("\n", start, end) < 0:
            self._jump(end + 1)
            return text[start:end]
        match = _string(text, start - 1)
        if match is None:
            raise self.error("this string does not end on its line")

        def unescape(escape: re.Match[bytes]) -> bytes:
            if len(escape[1]) == 1 and escape[1] not in _ESCAPED:
                raise self.error(r"this string has an unknown escape: only \", \\, \n, \t and two hex digits exist")
            return _ESCAPED.get(escape[1]) or bytes.fromhex(escape[1].decode())

        value = _escape.sub(unescape, match[0][1:-1].encode("utf-8", "surrogateescape"))
        self._jump(match.end())
        return value.decode("utf-8", "surrogateescape")

    def _hex_string(self) -> bytes:
        """The bytes of `"0x..."`, read a piece at a time, since weights are most of a file."""
        start, end = self.end + 2, self.text.find('"', self.end)
        try:
            if self.token != '"' or end < 0 or not self.text.startswith("0x", self.end):
                raise ValueError
            step = 1 << 20
            data = b"".join([bytes.fromhex(self.text[at : min(at + step, end)]) for at in range(start, end, step)])
            if 2 * len(data) != end - start:
                raise ValueError
        except ValueError:
            raise self.error('expected a string of "0x" and pairs of hex digits') from None
        self._jump(end + 1)
        return data

    def name(self) -> str:
        """A bare word or a string."""
        return self.string() if self.token == '"' else self.keyword("a name")

    def symbol(self) -> str:
        """`@name` or `@"name"`, without the `@`."""
        if self.token[:1] != "@":
            raise self.unexpected("a symbol, such as @name")
        if len(self.token) > 1:
            return self.advance()[1:]
        if not self.text.startswith('"', self.end):
            raise self.error("a symbol's name starts with a letter or '_', or stands in quotes")
        self.advance()
        return self.string()
