"""Running programs in tests: in our interpreter, and compiled by MLIR 22 as its peer."""

import io
import re

from shapedtypes.interpreter import run
from shapedtypes.syntax import parse_module
from tools.fuzz import toolchain

from .mlir import mlir_opt, tool

# Some tests have ops that the fuzzer's plain lowering does not take.
_BUFFERIZED = toolchain.LOWERING.index("--convert-linalg-to-loops")
LOWERING = (
    "--arith-expand",
    *toolchain.LOWERING[:_BUFFERIZED],
    "--scf-forall-to-for",
    "--expand-realloc",
    *toolchain.LOWERING[_BUFFERIZED:],
)


def compute(text, *inputs, **options):
    """The results of a program's one function, as nested lists with None for poison."""
    return [result.tolist() for result in run(parse_module(text), *inputs, **options)]


def printed_by_us(text):
    output = io.StringIO()
    run(parse_module(text), function="main", output=output)
    return output.getvalue()


def printed_by_mlir(text, before=()):
    """What `@main()` prints when MLIR compiles and runs it, after the passes in `before`."""
    tool("mlir-runner")
    done = toolchain.run_main(mlir_opt(text, *before, *LOWERING))
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_prints_as_mlir(text, before=()):
    """`@main()` prints the same words and numbers in both, line by line. The sign of a NaN does not count."""
    ours, theirs = (
        [re.findall(r"[-+\w.]+", line.replace("-nan", "nan")) for line in printed.splitlines()]
        for printed in (printed_by_us(text), printed_by_mlir(text, before))
    )
    assert theirs, "the program prints nothing"
    assert ours == theirs
