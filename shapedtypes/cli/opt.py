"""`shapedtypes-opt`: read MLIR, run passes on it and write it out, with the habits of `mlir-opt`."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..ir import Operation, clone
from ..ir.locations import Source
from ..syntax.files import parse_source, print_pieces
from ..types.errors import ShapedTypesError
from .common import Arguments, Timer, UsageError, loaded, read_source, report
from .output import open_output
from .process import run_as_process, run_command
from .streams import Writer, show

if TYPE_CHECKING:
    from ..rewrite.passes import Pass

_MARKER = "// -----"
_SWITCHES = {
    "--check": "run each function before and after the passes, and fail if they differ or a changed one cannot be run",
    "--check=partial": "likewise, but accept changes to what cannot be run",
    "--report": "say what each pass rewrote, and why ops kept a unit dim",
    "--diff": "show what each pass changed",
    "--mlir-print-ir-after-all": "show the program after each pass",
    "--mlir-timing": "show how long each step took",
    "--split-input-file": f"treat each part between lines of '{_MARKER}' as a file of its own",
    "--allow-unregistered-dialect": "accepted for mlir-opt's sake: other dialects always pass through",
    "--no-value-names": "keep no names, and number all values",
    "--mlir-print-op-generic": "write every op in generic form",
    "--mlir-print-local-scope": "write aliases out where they are used",
    "--mlir-print-debuginfo": "write locations",
}


def _argument_parser() -> argparse.ArgumentParser:
    parser = Arguments(prog="shapedtypes-opt", description=__doc__, allow_abbrev=False, add_help=False)
    parser.add_argument("file", nargs="?", default="-", help="the input; by default, standard input")
    parser.add_argument("-o", dest="output", default="-", metavar="OUT", help="the output, replaced only on success")
    parser.add_argument("--load", action="append", default=[], metavar="FILE.py", help="add a file's ops and passes")
    parser.add_argument("-h", "--help", action="store_true", help="list the options and the passes")
    for flag, description in _SWITCHES.items():
        # `--check=partial` is a switch of its own. A `--check` that may take a value would take the file after it.
        name = re.sub("[-=]", "_", flag.removeprefix("--"))
        parser.add_argument(flag, dest=name, action="store_true", help=description)
    return parser


def _plain(argument: str) -> str:
    """Users of mlir-opt write `-cse` for `--cse`, and spaces between a pass's options. argparse takes neither."""
    if not re.match(r"--?[a-z][a-z-]{2,}(=|$)", argument) or argument.startswith("--load"):
        return argument
    return "--" + argument.lstrip("-").replace(" ", ",")


def _parts(source: Source) -> Iterator[Source]:
    start, line = 0, 1
    for marker in re.finditer(rf"(?<![^\r\n])[ \t]*{_MARKER}[ \t]*(?![^\r\n])", source.text):
        yield Source(source.name, source.text[start : marker.start()], line)
        start, line = marker.end(), source.locate(marker.start()).line
    yield Source(source.name, source.text[start:], line)


def _process(source: Source, passes: Sequence[Pass], options: argparse.Namespace, output: Writer) -> None:
    def pieces(module: Operation) -> Iterator[str]:
        generic, local_scope = options.mlir_print_op_generic, options.mlir_print_local_scope
        return print_pieces(module, generic=generic, local_scope=local_scope, debug_info=options.mlir_print_debuginfo)

    timer = Timer()
    with timer.span("parse and verify"):
        module = parse_source(source, verify=True, value_names=not options.no_value_names)
    before = clone(module) if options.check or options.check_partial else None
    if passes or options.report:
        from .reports import run_reported

        wanted = {"dump": options.mlir_print_ir_after_all, "diff": options.diff, "report": options.report}
        run_reported(module, passes, lambda op: "".join(pieces(op)), timer, **wanted)
    if before is not None:
        from .check import check

        with timer.span("check"):
            check(before, module, passes, partial=not options.check)
    with timer.span("print"):
        for piece in pieces(module):
            output.write(piece.encode("utf-8", "surrogateescape"))
        output.write(b"\n")
    if options.mlir_timing:
        timer.report()


class _PartFailed(Exception):
    """The errors are reported, and what remains is to leave the output file as it was."""


def _transform(passes: Sequence[Pass], options: argparse.Namespace) -> int:
    source, failed = read_source(options.file), False
    with suppress(_PartFailed), open_output(options.output) as output:
        for number, part in enumerate(_parts(source) if options.split_input_file else [source]):
            if number:
                output.write(f"{_MARKER}\n".encode())
            try:
                _process(part, passes, options, output)
            except ShapedTypesError as error:
                report(error)
                failed = True
        if failed:
            raise _PartFailed
    return int(failed)


def _run(arguments: Sequence[str]) -> int:
    arguments = [*map(_plain, arguments)]
    for argument in arguments:
        if argument.startswith("--check=") and argument not in _SWITCHES:
            raise UsageError(f"unknown option {argument}; there are --check and --check=partial")
    options, flags = _argument_parser().parse_known_args(arguments)
    if not (flags or options.load or options.help):
        return _transform([], options)
    from . import pipeline

    with loaded(options.load) as modules:
        for module in modules:
            pipeline.register_patterns(module)
        if options.help:
            show(f"{_argument_parser().format_help()}\n{pipeline.describe_passes()}")
            return 0
        return _transform([pipeline.parse_pass(flag, ["--help", *_SWITCHES]) for flag in flags], options)


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status for these arguments, by default those of the process."""
    return run_command(lambda: _run(sys.argv[1:] if arguments is None else arguments))


def script() -> int:
    return run_as_process(main)


if __name__ == "__main__":
    sys.exit(script())
