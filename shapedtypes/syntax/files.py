"""Whole programs: from text or a file to a module, and from any op to text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from ..ir.assembly import assemble, locate, make_root, root_settings, source_length
from ..ir.blocks import Region, unlink
from ..ir.errors import IRError, ParseError
from ..ir.locations import FileLocation, Source
from ..ir.operation import Operation
from ..ir.registry import lookup_op
from ..ir.verifier import verify as verify_ir
from ..types.naming import on_demand
from .aliases import Spellings
from .parser import Parser
from .printer import Printer
from .resources import spell_resources

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp
else:
    ModuleOp = on_demand("shapedtypes.dialects.builtin:ModuleOp")


def parse_module(text: str, filename: str = "<text>", *, verify: bool = True, value_names: bool = True) -> ModuleOp:
    """The module that a text holds. Ops that stand outside any module are put into one.

    Raises `ParseError` or `VerificationError`. Without `value_names`, the module stores no names, now or later.
    """
    return parse_source(Source(filename, text.removeprefix("\ufeff")), verify=verify, value_names=value_names)


def parse_file(path: str | os.PathLike[str], *, verify: bool = True, value_names: bool = True) -> ModuleOp:
    """Like `parse_module`, for a file of UTF-8 text."""
    with open(path, "rb") as file:
        text = decode(file.read(), os.fspath(path))
    return parse_source(Source(os.fspath(path), text), verify=verify, value_names=value_names)


def decode(data: bytes, filename: str) -> str:
    if data.startswith(b"ML\xefR"):
        raise ParseError(f"{filename} is MLIR bytecode; `mlir-opt {filename}` writes it as text")
    if b"\0" in data[:2]:  # MLIR skips null bytes, so this would be misread and not refused
        raise ParseError(f"{filename} is not UTF-8 text, and may be UTF-16; save it in UTF-8")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ParseError(f"{filename} is not UTF-8 text (line {line}); save it in that encoding") from None


def parse_source(source: Source, *, verify: bool, value_names: bool) -> ModuleOp:
    parser = Parser(source, value_names)
    try:
        block = parser._top_level()
    except RecursionError:
        raise parser.error("this is nested too deeply for Python's recursion limit") from None
    kind, module = cast("type[ModuleOp]", lookup_op("builtin.module")), block.first
    if isinstance(module, kind) and module is block.last:
        unlink(module)
    else:
        module = assemble(kind, [], (), {}, regions=[Region(block)])
        locate(module, FileLocation(source.name, 0, 0))
    make_root(module, parser._resources.foreign, value_names)
    for value, name in parser._scopes.unnamed:
        value.name = name
    if verify:
        verify_ir(module)
    return module


def print_ir(op: Operation, *, generic: bool = False, local_scope: bool = False, debug_info: bool = False) -> str:
    """An op as MLIR text. One that does not verify is written in generic form, which assumes nothing about it.

    With `local_scope`, as for any op that is not a whole module or function, aliases are written out.
    """
    try:
        verify_ir(op)
    except IRError:
        generic = True
    local_scope |= op.block is not None or not op._is_root
    return "".join(print_pieces(op, generic=generic, local_scope=local_scope, debug_info=debug_info))


def print_pieces(op: Operation, *, generic: bool, local_scope: bool, debug_info: bool) -> Iterator[str]:
    """The text of a verified op, in pieces, so that weights need never be one string."""
    spellings = Spellings(not local_scope, 4 * source_length(op))
    printer = Printer(spellings, generic, debug_info)
    printer._start_at(op)
    yield from spellings.expand(printer.operation(op))
    if op.block is None:
        yield from spell_resources(spellings.blobs, root_settings(op)[0])
