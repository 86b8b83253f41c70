"""How every command reads its program: from a file or standard input, directly or through the tool of `--via`."""

from __future__ import annotations

import argparse
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..ir.errors import NeedsToolError
from ..ir.locations import Source
from ..syntax.files import Bytecode, decode, parse_source
from ..syntax.generic import read_it_via
from .streams import read_standard_input

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp


def add_via_option(parser: argparse.ArgumentParser) -> None:
    description = "go through your own mlir-opt, iree-opt or the like, for any dialect, version or bytecode"
    parser.add_argument("--via", metavar="TOOL", help=description)


def read_source(path: str) -> Source | Bytecode:
    if path == "-":
        return decode(read_standard_input(), "<stdin>")
    with open(path, "rb") as file:
        return decode(file.read(), path)


def read_program(path: str, via: str | None) -> ModuleOp:
    """The verified module in a file, or on standard input for `-`."""
    return parse_source(read_source(path), verify=True, value_names=True, via=via)


@contextmanager
def suggesting_via(command: str, arguments: Sequence[str]) -> Iterator[None]:
    """If a file turns out to need `--via`, have the error give the whole command to type."""
    try:
        yield
    except NeedsToolError as error:
        typed = shlex.join([command, f"--via={_installed(error.tool)}", *arguments])
        error.args = (str(error).replace(read_it_via(error.tool), f"read the file through your own tool: {typed}", 1),)
        raise


def _installed(tool: str) -> str:
    """Debian has no `mlir-opt`, but one with its version in the name."""
    from glob import glob

    names = {name for folder in os.get_exec_path() for name in glob(f"{tool}*", root_dir=folder)}
    versioned = [name for name in names if re.fullmatch(r"-[0-9]+", name.removeprefix(tool))]
    return tool if tool in names else max(versioned, key=lambda name: int(name.rpartition("-")[2]), default=tool)
