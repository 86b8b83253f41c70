"""`shapedtypes-opt`: read MLIR, run passes on it and write it out, with the habits of `mlir-opt`."""

from __future__ import annotations

import argparse
import atexit
import gc
import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO

from ..ir import Operation, clone
from ..ir.locations import Source
from ..syntax.files import parse_source, print_pieces
from ..types.errors import ShapedTypesError
from .common import Arguments, Timer, load, open_output, read_source, report, run_command

if TYPE_CHECKING:
    from ..rewrite.passes import Pass

_MARKER = "// -----"
_SWITCHES = {
    "--help": "list the options and the passes",
    "--check": "run each function before and after the passes, and fail if they differ",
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
    for flag, description in _SWITCHES.items():
        parser.add_argument(*["-h"] * (flag == "--help"), flag, action="store_true", help=description)
    return parser


def _plain(argument: str) -> str:
    """Users of mlir-opt write `-cse` for `--cse`, and spaces between a pass's options. argparse takes neither."""
    if not re.match(r"--?[a-z][a-z-]{2,}(=|$)", argument) or argument.startswith("--load"):
        return argument
    return "--" + argument.lstrip("-").replace(" ", ",")


def _parts(source: Source) -> Iterator[Source]:
    line = 1
    for text in re.split(rf"(?m)^[ \t]*{_MARKER}[ \t\r]*$", source.text):
        yield Source(source.name, text, line)
        line += text.count("\n")


def _process(source: Source, passes: Sequence[Pass], options: argparse.Namespace, output: BinaryIO) -> None:
    def pieces(module: Operation) -> Iterator[str]:
        generic, local_scope = options.mlir_print_op_generic, options.mlir_print_local_scope
        return print_pieces(module, generic=generic, local_scope=local_scope, debug_info=options.mlir_print_debuginfo)

    timer = Timer()
    with timer.span("parse and verify"):
        module = parse_source(source, verify=True, value_names=not options.no_value_names)
    before = clone(module) if options.check else None
    if passes or options.report:
        from .reports import run_reported

        wanted = {"dump": options.mlir_print_ir_after_all, "diff": options.diff, "report": options.report}
        run_reported(module, passes, lambda op: "".join(pieces(op)), timer, **wanted)
    if before is not None:
        from .check import check

        with timer.span("check"):
            check(before, module, passes)
    with timer.span("print"):
        for piece in pieces(module):
            output.write(piece.encode("utf-8", "surrogateescape"))
        output.write(b"\n")
    if options.mlir_timing:
        timer.report()


class _PartFailed(Exception):
    """The errors are reported, and what remains is to leave the output file as it was."""


def _run(arguments: Sequence[str]) -> int:
    options, flags = _argument_parser().parse_known_args([*map(_plain, arguments)])
    passes: list[Pass] = []
    if flags or options.load or options.help:
        from . import pipeline

        for path in options.load:
            pipeline.register_patterns(load(path))
        if options.help:
            print(_argument_parser().format_help(), pipeline.describe_passes(), sep="\n", flush=True)
            return 0
        passes = [pipeline.parse_pass(flag, list(_SWITCHES)) for flag in flags]
    source, failed = read_source(options.file), False
    try:
        with open_output(options.output) as output:
            for number, part in enumerate(_parts(source) if options.split_input_file else [source]):
                output.write(f"{_MARKER}\n".encode() * bool(number))
                try:
                    _process(part, passes, options, output)
                except ShapedTypesError as error:
                    report(error)
                    failed = True
            if failed:
                raise _PartFailed
    except _PartFailed:
        sys.stdout.flush()
    return int(failed)


def main(arguments: Sequence[str] | None = None) -> int:
    # Nearly all that is allocated stays alive, so frequent collections would take a third of the time for nothing.
    gc.set_threshold(1_000_000, 20, 20)
    atexit.register(gc.freeze)  # nor is there a point in taking the IR apart as the process ends
    return run_command(lambda: _run(sys.argv[1:] if arguments is None else arguments))


if __name__ == "__main__":
    sys.exit(main())
