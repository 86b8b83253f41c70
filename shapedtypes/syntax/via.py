"""Reading and writing through a user's tool, which turns any dialect or version of MLIR into generic form and back."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..ir.assembly import forget_origin, locate
from ..ir.cloning import clone
from ..ir.diagnostics import silenced
from ..ir.errors import ParseError
from ..ir.locations import FileLocation, Origin, Source, file_location
from ..ir.operation import Operation
from .files import Bytecode, Style, print_pieces
from .tools import run_tool
from .versions import check_properties, read_vouched

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp


def read_via(tool: str, given: Source | Bytecode, value_names: bool) -> ModuleOp:
    """The module in a file that the tool can read. Its ops point into that file, and not into the generic text."""
    if isinstance(given, Bytecode):
        program, places = [given.data], _Places(Source(given.name, ""))
    else:
        program, places = [b"\n" * (given.first_line - 1), given.text.encode()], _Places(given)

    def to_generic(pieces: list[bytes]) -> str:
        flags = "--mlir-print-op-generic", "--mlir-print-debuginfo"
        return run_tool(tool, flags, pieces, given.name, f"read {given.name}").decode("utf-8", "replace")

    generic = Source(f"<{given.name} in generic form>", to_generic(program))
    try:
        module = read_vouched(generic, value_names, lambda text: to_generic([text.encode()]))
    except ParseError as error:
        raise _in_users_file(error, generic, places, tool) from None
    for op in module.walk():
        location = op.location
        if file_location(location) is not None:
            forget_origin(op)
        if isinstance(location, FileLocation) and (origin := places.origin_of(location)):
            locate(op, origin)
    return module


class _Places:
    """Finds a tool's places in the text that it read. To MLIR a line ends at a line feed, and a column is a byte."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.starts = [0, *[found.end() for found in re.finditer("\n", source.text)]]

    def origin_of(self, place: FileLocation) -> Origin | None:
        line, text = place.line - self.source.first_line, self.source.text
        if place.file != self.source.name or not 0 <= line < len(self.starts) or not place.column:
            return None
        start, width = self.starts[line], place.column - 1
        if not text.isascii():
            width = len(text[start : start + width].encode()[:width].decode("utf-8", "ignore"))
        return (self.source, start + width) if start + width < len(text) else None


def _in_users_file(error: ParseError, generic: Source, places: _Places, tool: str) -> ParseError:
    """The same error at the op's own place. That follows the op: on its line, or on the one that ends its regions."""
    place, origin = error.location, None
    if isinstance(place, FileLocation) and place.line:
        rest = generic.text.split("\n", place.line - 1)[-1]
        indent = len(rest) - len(rest.lstrip(" "))
        if alias := re.search(rf"(?m)^ {{{indent}}}\S.* loc\((#\w+)\)$", rest):
            found = re.search(rf'(?m)^{alias[1]} = loc\(".*":(\d+):(\d+)\)$', generic.text)
            if found and str(stated := FileLocation(places.source.name, int(found[1]), int(found[2]))) in found[0]:
                origin = places.origin_of(stated)
    moved = error if origin is None else ParseError(error.message, origin)
    moved.add_note(f"note: this is in what `{tool} --mlir-print-op-generic` prints for the file")
    return moved


def write_via(tool: str, op: Operation, style: Style) -> str:
    """The tool's own text for a module or a function."""
    root = op if op.block is None else clone(op)
    text = _printed_by(tool, root, style).rstrip("\n") + "\n"
    with silenced():
        echo = _printed_by(tool, root, Style(generic=True, elide_elements=0, elide_resources=0))
    check_properties(root, echo, tool)
    if style.local_scope:  # in which MLIR prints no resources, so that the weights would be lost
        ours = "".join(print_pieces(root, Style(generic=True, elide_resources=style.elide_resources)))
        _, start, resources = ours.partition("\n{-#\n")
        text += start + resources
    return text


def _printed_by(tool: str, root: Operation, style: Style) -> str:
    """The tool gets the locations, so that its errors point into the user's file."""
    switches = {
        "--mlir-print-op-generic": style.generic,
        "--mlir-print-local-scope": style.local_scope,
        "--mlir-print-debuginfo": style.debug_info,
        "--no-implicit-module": root.name != "builtin.module",
    }
    flags = [flag for flag, is_on in switches.items() if is_on]
    if style.elide_elements is not None:
        flags.append(f"--mlir-elide-elementsattrs-if-larger={style.elide_elements}")
    ours = Style(generic=True, debug_info=True, elide_resources=style.elide_resources)
    program = (piece.encode("utf-8", "surrogateescape") for piece in print_pieces(root, ours, portable=True))
    return run_tool(tool, flags, program, "<output>", "take the output").decode("utf-8", "surrogateescape")
