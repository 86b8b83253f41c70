"""MLIR 22's tools, always under a cap on memory and time. The tests use them through this file too."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MARKER = "// -----"
LOWERING = (
    "--math-expand-ops=ops=fpowi",
    "--lower-vector-mask",
    "--lower-vector-multi-reduction",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf=full-unroll",
    "--expand-strided-metadata",
    "--lower-affine",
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
"""A plain way to LLVM."""

# On some valid programs MLIR's lowering never ends, and takes all of the machine's memory within a minute.
_MOST_BYTES = 1_000_000_000
# glibc then fills new memory with 0x5A, so that a read of what was never written shows, and in the same way each time.
_DIRTY_HEAP = "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"


class Failure(NamedTuple):
    """Why a tool gave no output for a program."""

    reason: str
    is_crash: bool = False


def find_tool(name: str) -> str:
    path = shutil.which(f"{name}-22")
    if path is None:
        raise FileNotFoundError(f"{name}-22 is not installed (Debian's mlir-22-tools or llvm-22-tools has it)")
    return path


def run_capped(command: Sequence[str], text: str, seconds: int = 60, **env: str) -> subprocess.CompletedProcess[str]:
    """A signal ends the command past the cap. Its seconds are those of the CPU, so that a busy machine ends none."""
    caps = ["prlimit", f"--data={_MOST_BYTES}", f"--cpu={seconds}", "--core=0", "timeout", "-sKILL", str(30 * seconds)]
    env = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1", **env}  # a backtrace takes seconds
    return subprocess.run(
        [*caps, *command], input=text, capture_output=True, encoding="utf-8", errors="replace", env=env, check=False
    )


def run_main(lowered: str, seconds: int = 60) -> subprocess.CompletedProcess[str]:
    """Compile a module of the LLVM dialect, and run its `@main()`."""
    runner = Path(find_tool("mlir-runner")).resolve()
    library = next((runner.parents[1] / "lib").glob("libmlir_c_runner_utils.so*"))
    command = [str(runner), "-O0", "-e", "main", "--entry-point-result=void", f"--shared-libs={library}"]
    return run_capped(command, lowered, seconds, GLIBC_TUNABLES=_DIRTY_HEAP)


def failure_of(done: subprocess.CompletedProcess[str]) -> Failure:
    found = re.search(r"(?:error: |LLVM ERROR: |Assertion |Error: )(.*)", done.stderr)
    is_crash = done.returncode not in (0, 1)
    return Failure(found[1] if found and not is_crash else f"ended with status {done.returncode}", is_crash)


def optimize_each(cases: Sequence[str], flags: Sequence[str], seconds: int = 60) -> list[str | Failure]:
    """What `mlir-opt` prints for each program, from as few runs as can be. A crash costs only its own case."""
    command = [find_tool("mlir-opt"), "--mlir-disable-threading", "--split-input-file", *flags]
    outputs: list[str | Failure] = []
    size = len(cases)
    while batch := cases[len(outputs) : len(outputs) + size]:
        done = run_capped(command, f"\n{MARKER}\n".join(batch) + "\n", seconds)
        parts = [part.strip("\n") for part in re.split(rf"(?m)^{MARKER}$", done.stdout)]
        if done.returncode in (0, 1) and len(parts) == len(batch):
            outputs += _or_errors(parts, batch, done.stderr)
            size *= 8
        elif len(batch) == 1:
            outputs.append(failure_of(done))
            size = len(cases)
        else:
            # The output is buffered, so the case that crashed may be a later one than the first that is missing.
            outputs += _or_errors(parts[:-1], batch, done.stderr) if done.returncode not in (0, 1) else []
            size = 1
    return outputs


def _or_errors(parts: Sequence[str], cases: Sequence[str], errors: str) -> list[str | Failure]:
    """An error names the line at which its case starts, or else its own line."""
    messages = re.findall(r"(?m)^(?:within split at )?<stdin>:(\d+)\b.*?error: (.*)", errors)
    outputs: list[str | Failure] = []
    end = 0
    for part, case in zip(parts, cases, strict=False):
        start, end = end, end + case.count("\n") + 2
        outputs.append(part or Failure(next((text for line, text in messages if start <= int(line) < end), "refused")))
    return outputs
