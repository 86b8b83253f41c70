"""Reading what stands inside `loc(...)`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..ir.locations import UNKNOWN, CallSiteLocation, FileLocation, Location, NamedLocation, fuse

if TYPE_CHECKING:
    from .attributes import AttributeParser

_plain_place = re.compile(r'([^"\\\n]*+)":(\d{1,9}+):(\d{1,9}+)(?=\))', re.ASCII).match


def parse_location(p: AttributeParser) -> Location:
    if p.token[:1] == "#":
        offset, aliased = p.offset, p.attribute()
        if not isinstance(aliased, Location):
            raise p.error(f"expected a location, but this is {str(aliased)[:80]}", offset)
        return aliased
    if p.token == '"':
        if plain := _plain_place(p.text, p.end):  # an export has one of these for each op
            p._jump(plain.end())
            return FileLocation(plain[1], int(plain[2]), int(plain[3]))
        return _file_or_name(p, p.string())
    if p.accept("callsite"):
        p.expect("(")
        callee = p.location()
        p.expect("at")
        caller = p.location()
        p.expect(")")
        return CallSiteLocation(callee, caller)
    if p.accept("fused"):
        metadata = None
        if p.accept("<"):
            metadata = p.attribute()
            p.expect(">")
        return fuse(p.listed("[]", p.location), metadata)
    if not p.accept("unknown"):
        raise p.unexpected("a location")
    return UNKNOWN


def _file_or_name(p: AttributeParser, name: str) -> Location:
    if p.accept("("):
        child = p.location()
        p.expect(")")
        return NamedLocation(name, child)
    if not p.accept(":"):
        return NamedLocation(name)
    line = p.integer()
    if not p.accept(":"):
        return FileLocation(name, line)
    column = p.integer()
    if not p.accept("to"):
        return FileLocation(name, line, column)
    end_line = line if p.token == ":" else p.integer()
    p.expect(":")
    return FileLocation(name, line, column, end_line, p.integer())
