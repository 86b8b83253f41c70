"""Whole programs: from text or a file to a module, and from any op to text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from ..ir.assembly import assemble, locate, make_root, root_settings, source_of
from ..ir.blocks import Region, unlink
from ..ir.errors import NeedsToolError, ParseError
from ..ir.locations import FileLocation, Source
from ..ir.operation import Operation
from ..ir.registry import lookup_op
from ..ir.verifier import fault_in
from ..ir.verifier import verify as verify_ir
from ..types.naming import on_demand
from .aliases import Spellings
from .generic import read_it_via
from .parser import Parser
from .printer import Printer
from .resources import spell_resources

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp
else:
    ModuleOp = on_demand("shapedtypes.dialects.builtin:ModuleOp")


Tool: TypeAlias = str | os.PathLike[str]
"""The name or the path of `mlir-opt`, or of a program that is built like it, such as `iree-opt`."""


class Bytecode(NamedTuple):
    name: str
    data: bytes


def parse_module(
    text: str, filename: str = "<text>", *, verify: bool = True, value_names: bool = True, via: Tool | None = None
) -> ModuleOp:
    """The module that a text holds. Ops that stand outside any module are put into one.

    Raises `ParseError` or `VerificationError`. Without `value_names`, the module stores no names, now or later.
    With `via`, that tool reads the text, in any dialect that it knows, and a `ToolError` says if it could not.
    """
    return parse_source(Source(filename, text.removeprefix("\ufeff")), verify=verify, value_names=value_names, via=via)


def parse_file(
    path: str | os.PathLike[str], *, verify: bool = True, value_names: bool = True, via: Tool | None = None
) -> ModuleOp:
    """Like `parse_module`, for a file of UTF-8 text or, with `via`, of bytecode."""
    with open(path, "rb") as file:
        source = decode(file.read(), os.fspath(path))
    return parse_source(source, verify=verify, value_names=value_names, via=via)


def decode(data: bytes, filename: str) -> Source | Bytecode:
    if data.startswith(b"ML\xefR"):
        return Bytecode(filename, data)
    if b"\0" in data[:2]:  # MLIR skips null bytes, so this would be misread and not refused
        raise ParseError(f"{filename} is not UTF-8 text, and may be UTF-16; save it in UTF-8")
    try:
        return Source(filename, data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ParseError(f"{filename} is not UTF-8 text (line {line}); save it in that encoding") from None


def parse_source(source: Source | Bytecode, *, verify: bool, value_names: bool, via: Tool | None = None) -> ModuleOp:
    if via is not None:
        from .via import read_via

        module = read_via(os.fspath(via), source, value_names)
    elif isinstance(source, Bytecode):
        raise NeedsToolError(f"{source.name} is MLIR bytecode; {read_it_via(NeedsToolError.tool)}")
    else:
        module = read_module(Parser(source, value_names), value_names)
    if verify:
        verify_ir(module)
    return module


def read_module(parser: Parser, value_names: bool) -> ModuleOp:
    try:
        block = parser._top_level()
    except RecursionError:
        raise parser.error("this is nested too deeply for Python's recursion limit") from None
    kind, module = cast("type[ModuleOp]", lookup_op("builtin.module")), block.first
    if isinstance(module, kind) and module is block.last:
        unlink(module)
    else:
        module = assemble(kind, [], (), {}, regions=[Region(block)])
        locate(module, FileLocation(parser.source.name, 0, 0))
    make_root(module, parser._resources.foreign, value_names)
    for value, name in parser._scopes.unnamed:
        value.name = name
    return module


class Style(NamedTuple):
    """How to print. `print_ir` says what each setting does."""

    generic: bool = False
    local_scope: bool = False
    debug_info: bool = False
    elide_elements: int | None = None
    elide_resources: int | None = None


def print_ir(
    op: Operation,
    *,
    generic: bool = False,
    local_scope: bool = False,
    debug_info: bool = False,
    elide_elements: int | None = None,
    elide_resources: int | None = None,
    via: Tool | None = None,
) -> str:
    """An op as MLIR text. One that does not verify is written in generic form, which assumes nothing about it.

    With `local_scope`, as for any op that is not a whole module or function, aliases are written out. A constant of
    more than `elide_elements` elements is left out, and so is a resource of more than `elide_resources` characters.
    With `via`, that tool writes a module or a function, in the custom form of each dialect that it knows.
    """
    if via is None:
        generic |= fault_in(op) is not None
        local_scope |= op.block is not None or not op._is_root
    return "".join(print_pieces(op, Style(generic, local_scope, debug_info, elide_elements, elide_resources), via))


def print_pieces(op: Operation, style: Style, via: Tool | None = None, *, portable: bool = False) -> Iterator[str]:
    """The text of a verified op, in pieces, so that weights need never be one string.

    `portable` text is for any version of MLIR. It leaves out the properties that MLIR fills in, which an older one may
    not have, and lists the elements whose hexadecimal form has changed.
    """
    if via is not None:
        from .via import write_via

        yield write_via(os.fspath(via), op, style)
        return
    source = source_of(op)
    spellings = Spellings(not style.local_scope, 4 * len(source.text), style.elide_elements, portable)
    printer = Printer(spellings, style.generic, style.debug_info, source.is_newer)
    printer._start_at(op)
    yield from spellings.expand(printer.operation(op))
    if op.block is None:
        yield from spell_resources(spellings.blobs, root_settings(op)[0], style.elide_resources)
