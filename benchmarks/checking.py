"""Time `shapedtypes-check` on published networks beside their `--reduce-rank`: `python benchmarks/checking.py`.

Each command runs in a process of its own, with its default settings and one thread. The times are also given as
multiples of one run of the interpreter. A network that is not yet exported needs what networks.py does.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import networks
import numpy as np

MOST_SECONDS = {"check": 60, "prove": 180}
MOST_BYTES = 4e9


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    said: str


def measure(command: str, *arguments: str | Path) -> Cost:
    """Run one of the commands of shapedtypes, which must succeed."""
    line, start = [sys.executable, "-m", f"shapedtypes.cli.{command}", *map(str, arguments)], time.perf_counter()
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, env=env) as process:
        said = process.stdout.read().strip()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(line)} failed: {said}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, said)


def benchmark(name: str, folder: Path) -> bool:
    """Whether the network is checked and proved within the limits, by CPU time."""
    original, reduced, results = networks.exported(name), folder / "reduced.mlir", folder / "results.npz"
    measure("opt", original, "--reduce-rank", "-o", reduced)
    run = measure("run", original, "--inputs", original.with_suffix(".npz"), "-o", results)
    expected = np.load(original.with_suffix(".npz"))["out0"]
    error = abs(np.load(results)["out0"] - expected).max() / abs(expected).max()
    print(f"{name}: the interpreter is within {error:.0e} of PyTorch's largest output")
    holds = True
    for job, flags in ("run", None), ("check", []), ("prove", ["--prove"]):
        cost = run if flags is None else measure("compare", original, reduced, *flags)
        runs = cost.cpu_seconds / run.cpu_seconds
        times = f"{cost.seconds:6.1f} s, {cost.cpu_seconds:6.1f} s of CPU, {runs:4.1f} runs"
        print(f"  {job:5} {times}, {cost.peak_bytes / 1e9:.2f} GB  {cost.said}", flush=True)
        holds &= flags is None or (cost.cpu_seconds <= MOST_SECONDS[job] and cost.peak_bytes <= MOST_BYTES)
    return holds


if __name__ == "__main__":
    names = [*networks.CLASSIFIERS, *networks.SPEECH_ENCODERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", choices=names, action="append", help="by default, all")
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = [benchmark(name, Path(scratch)) for name in parser.parse_args().network or names]
    sys.exit(not all(outcomes))
