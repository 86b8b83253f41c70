"""Running programs in tests: in our interpreter, and compiled by MLIR 22 as its peer."""

import io
import re
import subprocess
from pathlib import Path

from shapedtypes.interpreter import run
from shapedtypes.syntax import parse_module

from .mlir import mlir_opt, tool

LOWERING = (
    "--math-expand-ops=ops=fpowi",
    "--arith-expand",
    "--lower-vector-mask",
    "--lower-vector-multi-reduction",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-loops",
    "--scf-forall-to-for",
    "--convert-vector-to-scf=full-unroll",
    "--expand-realloc",
    "--expand-strided-metadata",
    "--convert-vector-to-scf",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-vector-to-llvm",
    "--finalize-memref-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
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
    runner = Path(tool("mlir-runner")).resolve()
    library = next((runner.parents[1] / "lib").glob("libmlir_c_runner_utils.so*"))
    command = [runner, "-O0", "-e", "main", "--entry-point-result=void", f"--shared-libs={library}"]
    done = subprocess.run(
        command, input=mlir_opt(text, *before, *LOWERING), capture_output=True, text=True, timeout=120
    )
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
