"""`shapedtypes-run`: run a function of an MLIR file in the interpreter."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

import numpy as np

from ..dialects.func import FuncOp
from ..interpreter.data import Array, Data
from ..interpreter.machine import MAX_BYTES, MAX_OPEN_STEPS, MAX_STEPS, Machine
from ..interpreter.running import execute, find_function
from ..types.attributes import spell_name
from ..types.interning import Type
from .common import Arguments, UsageError, loaded
from .npz import as_npz, read_arguments
from .output import is_standard_output, open_output
from .process import run_as_process, run_command
from .progress import counting_steps
from .reading import add_via_option, read_program, suggesting_via
from .streams import Text, Writer, note, show, standard_error, standard_output


def _argument_parser() -> argparse.ArgumentParser:
    parser = Arguments(prog="shapedtypes-run", description=__doc__, allow_abbrev=False, add_help=False)
    parser.add_argument("-h", "--help", action="store_true", help="list the options")
    parser.add_argument("file", nargs="?", help="the program; - is standard input")
    parser.add_argument("--function", metavar="NAME", help="by default main, or the only public function")
    parser.add_argument("--inputs", metavar="IN.npz", help="the arguments, under the keys arg0, arg1, ...")
    parser.add_argument("-o", dest="output", metavar="OUT.npz", help="write results as out0, ..., and written buffers")
    parser.add_argument("--vscale", type=int, default=2, metavar="N", help="for scalable dims (default 2)")
    steps = f"by default {MAX_STEPS}, and {MAX_OPEN_STEPS} for a loop that may be endless"
    parser.add_argument("--max-steps", type=int, metavar="N", help=steps)
    parser.add_argument("--max-bytes", type=int, default=MAX_BYTES, metavar="N", help=f"default {MAX_BYTES}")
    parser.add_argument("--load", action="append", default=[], metavar="FILE.py", help="add a file's ops and meanings")
    add_via_option(parser)
    return parser


def _execute(
    function: FuncOp, inputs: Sequence[Array], options: argparse.Namespace, printed: Writer
) -> dict[str, tuple[Type, Data]]:
    """The results, and then the buffer arguments that were written to, each under its key."""
    budgets = {"max_steps": options.max_steps, "max_bytes": options.max_bytes}
    with counting_steps("running") as progress:
        machine = Machine(vscale=options.vscale, output=Text(printed), progress=progress, **budgets)
        outcome = execute(machine, function, inputs)
    signature = function.function_type
    results = {f"out{n}": (signature.results[n], data) for n, data in enumerate(outcome.results)}
    return results | {f"arg{n}": (signature.inputs[n], data) for n, data in outcome.written().items()}


def _spelled(data: Data) -> str:
    """Every element, with `--` for poison. NumPy's own text for a large masked array leaves elements out unmarked."""
    values = data.values
    if data.has_poison:
        values = values.astype(object)
        np.copyto(values, np.array(np.ma.masked_print_option, object), where=data.poison_mask)
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        return ("\n" if values.ndim > 1 else " ") + str(values)


def _run_file(options: argparse.Namespace) -> None:
    function = find_function(read_program(options.file, options.via), options.function)
    count = len(function.function_type.inputs)
    if count and not options.inputs:
        raise UsageError(f"@{spell_name(function.sym_name)} takes {count} inputs; give them with --inputs IN.npz")
    inputs = read_arguments(options.inputs, count, options.max_bytes) if options.inputs else []
    if options.output is None:
        for key, (type, data) in _execute(function, inputs, options, standard_output()).items():
            show(f"{key} : {type} ={_spelled(data)}")
        return
    printed = standard_error() if is_standard_output(options.output) else standard_output()
    with open_output(options.output) as output:
        named = {key: data for key, (_, data) in _execute(function, inputs, options, printed).items()}
        output.write(as_npz(named))
    for key, data in named.items():
        if data.has_poison:
            note(f"warning: {key} has elements with no value; they are 0 there, and poison_{key} marks them")


def _run(arguments: Sequence[str]) -> int:
    options = _argument_parser().parse_args(arguments)
    if options.help:
        show(_argument_parser().format_help().rstrip())
    elif options.file is None:
        raise UsageError("name the file to run, or - for standard input")
    else:
        with loaded(options.load), suggesting_via("shapedtypes-run", arguments):
            _run_file(options)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status for these arguments, by default those of the process."""
    return run_command(lambda: _run(sys.argv[1:] if arguments is None else arguments))


def script() -> int:
    return run_as_process(main)


if __name__ == "__main__":
    sys.exit(script())
