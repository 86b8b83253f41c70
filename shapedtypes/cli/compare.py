"""`shapedtypes-check`: tell whether the functions of two MLIR files compute the same."""

from __future__ import annotations

import argparse
import shlex
import sys
import traceback
from collections.abc import Sequence

from ..checking import Comparison, Difference, compare
from ..checking.changes import uncovered_changes
from ..checking.programs import functions_of
from ..interpreter.data import Array
from ..interpreter.machine import MAX_BYTES
from ..interpreter.running import find_function
from ..ir import Operation
from .common import Arguments, UsageError, loaded
from .npz import as_npz, read_arguments
from .output import open_output
from .process import run_as_process, run_command
from .progress import counting_steps
from .reading import add_via_option, read_program, suggesting_via
from .streams import show

_SAME, _DIFFERS, _TROUBLE = 0, 1, 2
_STATUSES = "The exit status is 0 if all is checked and the same, 1 if a function differs, and 2 otherwise."


def _argument_parser() -> argparse.ArgumentParser:
    parser = Arguments(
        prog="shapedtypes-check", description=__doc__, epilog=_STATUSES, allow_abbrev=False, add_help=False
    )
    add = parser.add_argument
    add("-h", "--help", action="store_true", help="list the options")
    add("before", nargs="?", metavar="BEFORE", help="the original; - is standard input")
    add("after", nargs="?", metavar="AFTER", help="what a rewrite made of it")
    add("--prove", action="store_true", help="also prove each function, and fail if one is only tested")
    add("--seed", type=int, default=0, metavar="N", help="for the inputs and the fingerprints (default 0)")
    add("--function", metavar="NAME", help="check only this one")
    add("--inputs", metavar="IN.npz", help="arguments to try first, under the keys arg0, arg1, ...")
    add("--save-inputs", metavar="OUT.npz", help="write the arguments that show the first difference")
    add("--load", action="append", default=[], metavar="FILE.py", help="add a file's ops and meanings")
    add_via_option(parser)
    return parser


def _name_of(program: Operation, name: str | None) -> str:
    """The name under which a function gets its verdict. By default it is the one that `shapedtypes-run` takes."""
    functions = functions_of(program)
    if name is not None and name.removeprefix("@") in functions:
        return name.removeprefix("@")
    found = find_function(program, name)
    return next(key for key, function in functions.items() if function is found)


def _given_inputs(before: Operation, options: argparse.Namespace) -> dict[str, list[Array]]:
    if options.inputs is None:
        return {}
    name = _name_of(before, options.function)
    return {name: read_arguments(options.inputs, len(functions_of(before)[name].arguments), MAX_BYTES)}


def _show_verdicts(comparison: Comparison, arguments: Sequence[str], options: argparse.Namespace) -> None:
    for name, verdict in comparison.verdicts.items():
        show(f"@{name}: {verdict}")
        if verdict.difference is not None and verdict.difference.inputs:
            for line in verdict.difference.spell_inputs():
                show(f"  {line}")
            if options.save_inputs is None:
                only = [] if options.function or options.inputs else [f"--function={name}"]
                again = shlex.join(["shapedtypes-check", *arguments, *only, "--save-inputs=inputs.npz"])
                show(f"  to save these for shapedtypes-run --inputs: {again}")


def _save(differences: Sequence[Difference], path: str) -> None:
    for trial in [found.trial for found in differences if found.trial is not None][:1]:
        with open_output(path) as output:
            output.write(as_npz({f"arg{n}": data for n, data in enumerate(trial.inputs)}))


def _check_files(arguments: Sequence[str], options: argparse.Namespace) -> int:
    before, after = read_program(options.before, options.via), read_program(options.after, options.via)
    only = None if options.function is None else [_name_of(before, options.function)]
    inputs = _given_inputs(before, options)
    with counting_steps("checking") as progress:
        comparison = compare(
            before, after, prove=options.prove, seed=options.seed, functions=only, inputs=inputs, progress=progress
        )
    _show_verdicts(comparison, arguments, options)
    others = [] if only else uncovered_changes(before, after, [*comparison.verdicts, *comparison.helpers])
    for change in others:
        show(f"not checked: {change}")
    if comparison.differences:
        if options.save_inputs is not None:
            _save(comparison.differences, options.save_inputs)
        return _DIFFERS
    if not comparison.verdicts:
        raise UsageError(f"{options.before} has no function with a body to compare, so nothing was checked")
    passing = ("proved",) if options.prove else ("proved", "tested")
    return _TROUBLE if others or any(v.kind not in passing for v in comparison.verdicts.values()) else _SAME


def _run(arguments: Sequence[str]) -> int:
    options = _argument_parser().parse_intermixed_args(arguments)
    if options.help:
        show(_argument_parser().format_help().rstrip())
        return _SAME
    if options.after is None:
        raise UsageError("name the two files to compare: shapedtypes-check BEFORE AFTER")
    if options.before == options.after == "-":
        raise UsageError("only one of the two files can be standard input")
    with loaded(options.load), suggesting_via("shapedtypes-check", arguments):
        return _check_files(arguments, options)


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status for these arguments, by default those of the process."""
    try:
        return run_command(lambda: _run(sys.argv[1:] if arguments is None else arguments), failure=_TROUBLE)
    except Exception:  # Python would end with 1, which says that the files differ
        traceback.print_exc()
        return _TROUBLE


def script() -> int:
    return run_as_process(main)


if __name__ == "__main__":
    sys.exit(script())
