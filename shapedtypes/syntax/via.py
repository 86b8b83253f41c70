"""Reading and writing through a user's tool, which turns any dialect or version of MLIR into generic form and back."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from ..ir.assembly import forget_origin, locate
from ..ir.cloning import clone
from ..ir.diagnostics import silenced
from ..ir.errors import IRError, ParseError
from ..ir.locations import FileLocation, Origin, Source, file_location
from ..ir.operation import Operation
from ..ir.schema import stated_attributes
from ..ir.verifier import fault_in
from .files import Bytecode, Style, print_pieces, read_module
from .generic import Vouched, is_ours
from .parser import Parser
from .tools import run_tool

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp

_MOST_RETRIES = 4  # for ops of one name, after which all of that name pass through
_generic_op = re.compile(r'^[^"\n]*"([\w.]+)"\((.*)', re.MULTILINE)
_key = re.compile(r"[{ ](\w+)(?= =|[,}])")


def read_via(tool: str, given: Source | Bytecode, value_names: bool) -> ModuleOp:
    """The module in a file that the tool can read. Its ops point into that file, and not into the generic text."""
    if isinstance(given, Bytecode):
        program, places = [given.data], _Places(Source(given.name, ""))
    else:
        program, places = [b"\n" * (given.first_line - 1), given.text.encode()], _Places(given)
    flags = "--mlir-print-op-generic", "--mlir-print-debuginfo"
    text = run_tool(tool, flags, program, given.name, f"read {given.name}").decode("utf-8", "replace")
    generic = Source(f"<{given.name} in generic form>", text)
    try:
        module = _read_vouched(generic, value_names)
    except ParseError as error:
        raise _in_users_file(error, generic, places, tool) from None
    for op in module.walk():
        location = op.location
        if file_location(location) is not None:
            forget_origin(op)
        if isinstance(location, FileLocation) and (origin := places.origin_of(location)):
            locate(op, origin)
    return module


def _read_vouched(generic: Source, value_names: bool) -> ModuleOp:
    """The tool has verified the program. So an op that breaks a rule of ours is of another version of MLIR."""
    vouched, retries = Vouched(set(), set()), Counter[str]()
    while True:
        module = read_module(Parser(generic, value_names, vouched), value_names)
        misfit = _first_invalid(module)
        if misfit is None or misfit is module or not is_ours(type(misfit)):
            return module  # for the caller to verify, once its ops point into the user's file
        alike = [op for op in module.walk(type(misfit)) if op is misfit or _first_invalid(op) is op]
        vouched.foreign_places.update([op.source_place for op in alike])
        retries[misfit.name] += 1
        if retries[misfit.name] >= _MOST_RETRIES:
            vouched.foreign_names.add(misfit.name)


def _first_invalid(root: Operation) -> Operation | None:
    fault = fault_in(root)
    return None if fault is None else fault.op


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
    _check_properties(tool, root)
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


def _check_properties(tool: str, root: Operation) -> None:
    """MLIR drops a property that it does not know without a word, as MLIR 19 does the maps of a transposed matmul."""
    with silenced():
        echo = _printed_by(tool, root, Style(generic=True, elide_elements=0, elide_resources=0))
    kept: dict[str, set[str]] = defaultdict(set)
    for name, rest in _generic_op.findall(echo):
        kept[name].update(_key.findall(rest))
    for op in root.walk():
        if is_ours(type(op)):
            for key, _ in stated_attributes(op, op.attributes):
                if key in op.properties and key not in kept[op.name]:
                    problem = f"{tool} drops the property '{key}' of this '{op.name}', which would change its meaning"
                    way_out = "use a tool of MLIR 22, or leave out the pass that made the op"
                    raise IRError.at(op, f"{problem}; {way_out}")
