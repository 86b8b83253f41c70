"""`shapedtypes-run`: run a function of an MLIR file in the interpreter."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from zipfile import BadZipFile, ZipFile
from zlib import error as DamagedData

import numpy as np

from ..interpreter import run
from ..interpreter.data import Array
from ..interpreter.machine import MAX_BYTES, MAX_STEPS
from ..interpreter.running import find_function
from ..syntax.files import parse_source
from .common import Arguments, UsageError, load, open_output, read_source, run_command


def _argument_parser() -> argparse.ArgumentParser:
    parser = Arguments(prog="shapedtypes-run", description=__doc__, allow_abbrev=False)
    parser.add_argument("file", help="the program; - is standard input")
    parser.add_argument("--function", metavar="NAME", help="by default main, or the only public function")
    parser.add_argument("--inputs", metavar="IN.npz", help="the arguments, under the keys arg0, arg1, ...")
    parser.add_argument("-o", dest="output", metavar="OUT.npz", help="write the results as out0, out1, ...")
    parser.add_argument("--vscale", type=int, default=2, metavar="N", help="for scalable dims (default 2)")
    parser.add_argument("--max-steps", type=int, default=MAX_STEPS, metavar="N", help=f"default {MAX_STEPS}")
    parser.add_argument("--max-bytes", type=int, default=MAX_BYTES, metavar="N", help=f"default {MAX_BYTES}")
    parser.add_argument("--load", action="append", default=[], metavar="FILE.py", help="add a file's ops and meanings")
    return parser


def _read_inputs(path: str, count: int, max_bytes: int) -> list[Array]:
    try:
        with ZipFile(path) as archive:
            members = {info.filename.removesuffix(".npy"): info for info in archive.infolist()}
            found, wanted = [key for key in members if re.fullmatch(r"arg\d+", key)], [f"arg{n}" for n in range(count)]
            if set(found) != set(wanted):
                has = ", ".join(list(members)[:20]) or "no keys"
                raise UsageError(f"the function takes {count} inputs ({', '.join(wanted)}), but {path} has {has}")
            if (size := sum(members[key].file_size for key in wanted)) > max_bytes:
                raise UsageError(f"the inputs in {path} take {size} bytes, past the budget of {max_bytes}")
            return [np.lib.format.read_array(archive.open(members[key]), allow_pickle=False) for key in wanted]
    except (BadZipFile, DamagedData, EOFError, ValueError) as error:
        raise UsageError(f"{path} is not an .npz file of plain arrays, as numpy.savez writes: {error}") from None


def _run(arguments: Sequence[str]) -> int:
    options = _argument_parser().parse_args(arguments)
    for path in options.load:
        load(path)
    function = find_function(parse_source(read_source(options.file), verify=True, value_names=True), options.function)
    count = len(function.function_type.inputs)
    if count and not options.inputs:
        raise UsageError(f"@{function.sym_name} takes {count} inputs; give them with --inputs IN.npz")
    inputs = _read_inputs(options.inputs, count, options.max_bytes) if options.inputs else []
    results = run(function, *inputs, vscale=options.vscale, max_steps=options.max_steps, max_bytes=options.max_bytes)
    named = {f"out{n}": result for n, result in enumerate(results)}
    if options.output is None:
        for (key, result), type in zip(named.items(), function.function_type.results, strict=True):
            with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
                print(f"{key} : {type} =", result, sep="\n" if result.ndim > 1 else " ")
        sys.stdout.flush()
        return 0
    for key, result in list(named.items()):
        if result.dtype.hasobject:
            raise UsageError(f"{key} holds integers of more than 64 bits, which .npz cannot store; leave out -o")
        if isinstance(result, np.ma.MaskedArray):
            named[key], named[f"poison_{key}"] = result.filled(0), np.ma.getmaskarray(result)
            print(
                f"warning: {key} has elements with no value; they are 0 there, and poison_{key} marks them",
                file=sys.stderr,
            )
    with open_output(options.output) as file, ZipFile(file, "w") as archive:
        for key, result in named.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                # The format has no names for the floats of ml_dtypes, so those go as their bytes.
                plain = result if result.dtype.isbuiltin == 1 else result.view(f"V{result.itemsize}")
                np.lib.format.write_array(member, plain, allow_pickle=False)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(lambda: _run(sys.argv[1:] if arguments is None else arguments))


if __name__ == "__main__":
    sys.exit(main())
