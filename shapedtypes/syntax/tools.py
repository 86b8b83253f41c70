"""Running a user's `mlir-opt`, or a tool built like it, and reading what it has to say."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import get_args

from ..ir.diagnostics import Diagnostic, Severity, emit
from ..ir.errors import ToolError
from ..ir.locations import UNKNOWN, FileLocation
from ..types.attributes import quote

_SEVERITIES: dict[str, Severity] = {severity: severity for severity in get_args(Severity)}
_heading = re.compile(rf"^(?:(.+?):(\d{{1,9}}):(\d{{1,9}})|<unknown>:0): ({'|'.join(_SEVERITIES)}): (.*)", re.MULTILINE)
# MLIR 22 says this of each `expected-error` comment, even when it was not asked to verify diagnostics.
_is_unmet_expectation = re.compile(r'expected \w+ ".*" was not produced\s*').fullmatch


def run_tool(tool: str, flags: Sequence[str], program: Iterable[bytes], name: str, job: str) -> bytes:
    """What the tool prints for a program. There and in its messages, the program's file is called `name`.

    The program goes through a file, since `<stdin>` may also stand in the locations that the program states.
    """
    with TemporaryDirectory(prefix="shapedtypes-") as folder:
        path = os.path.join(folder, "program.mlir")
        with open(path, "wb") as file:
            file.writelines(program)
        command = [tool, path, "--allow-unregistered-dialect", *flags]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        except OSError as error:
            way_out = "name one program, such as mlir-opt, that is on PATH, or give its path"
            raise ToolError(f"cannot run {tool!r}: {error.strerror}; {way_out}") from None
    said = done.stderr.decode("utf-8", "replace").replace(path, name).rstrip()
    diagnostics = _diagnostics_in(said)
    if done.returncode:
        ending = f"exit status {done.returncode}" if done.returncode > 0 else f"signal {-done.returncode}"
        raise ToolError(f"{tool} could not {job} ({ending})", said, diagnostics if done.returncode == 1 else ())
    if not done.stdout or done.stdout.isspace():
        raise ToolError(f"{tool} printed nothing when it was to {job}; it must work as mlir-opt does", said)
    if preamble := _heading.split(said, maxsplit=1)[0].strip():
        emit(Diagnostic("warning", f"{tool} says: {preamble}"))
    for diagnostic in diagnostics:
        emit(diagnostic)
    return done.stdout.replace(quote(path).encode(), quote(name).encode())


def _diagnostics_in(said: str) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    headings = list(_heading.finditer(said))
    ends = [heading.start() for heading in headings[1:]] + [len(said)]
    for heading, end in zip(headings, ends, strict=False):
        file, line, column, severity, message = heading.groups()
        location = FileLocation(file, int(line), int(column)) if file else UNKNOWN
        diagnostic = Diagnostic(_SEVERITIES[severity], message, location, said[heading.end() : end].strip("\r\n"))
        if _is_unmet_expectation(message):
            continue
        if severity != "note" or not found:
            found.append(diagnostic)
        elif not message.startswith("see current operation:"):  # MLIR too leaves it out when it checks diagnostics
            found[-1] = replace(found[-1], notes=(*found[-1].notes, diagnostic))
    return found
