"""Measure shapedtypes beside the peers that are installed: `python benchmarks/run.py [GROUP ...]`.

Each contender runs in a process of its own. The contenders of one row take turns, and the best of their rounds counts.
It needs Linux or macOS, for the peak memory of a child process.
"""

from __future__ import annotations

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import programs

ROOT = Path(__file__).resolve().parents[1]
OURS = "shapedtypes"
# A child's peak memory starts from that of its parent, so a small process in between starts it and reports.
LAUNCHER = """import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10))
sys.exit(status != 0)"""
TIMEIT = """import timeit
{setup}
timer = timeit.Timer({statement!r}, globals=globals())
count = max(1, timer.autorange()[0] // 20)
print(min(timer.repeat(40, count)) / count)"""
BINDINGS = """import atexit
from {} import Context, F32Type, Location, RankedTensorType
for make in Context, Location.unknown:
    atexit.register(make().__enter__().__exit__, None, None, None)
f32 = F32Type.get()"""
IMPORTS = {
    OURS: "from shapedtypes import RankedTensorType, f32",
    "xDSL": "from xdsl.dialects.builtin import TensorType, f32",
    "bindings": BINDINGS.format("mlir.ir"),
    "jaxlib": BINDINGS.format("jaxlib.mlir.ir"),
}
MAKE = {OURS: "RankedTensorType({}, f32)", "xDSL": "TensorType(f32, {})", "bindings": "RankedTensorType.get({}, f32)"}
DROP = {
    OURS: "image.builder().drop_dim(0).drop_dim(0).build()",
    "xDSL": "TensorType(image.element_type, image.get_shape()[2:], image.encoding)",
    "bindings": "RankedTensorType.get(image.shape[2:], image.element_type, image.encoding)",
}
MAKE["jaxlib"], DROP["jaxlib"] = MAKE["bindings"], DROP["bindings"]
BINDINGS_OPT = """import sys
from mlir import ir, passmanager
with ir.Context(), open(sys.argv[1]) as file:
    module = ir.Module.parse(file.read())
    if sys.argv[2:]:
        passmanager.PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    open("/dev/null", "w").write(str(module))"""
CONVOLUTION = """import numpy as np
from shapedtypes.interpreter import run
from shapedtypes.syntax import parse_module
x, k, o = "tensor<1x64x56x56xf32>", "tensor<64x64x3x3xf32>", "tensor<1x64x54x54xf32>"
module = parse_module(f'''func.func @f(%x: {x}, %k: {k}, %o: {o}) -> {o} {{
  %y = linalg.conv_2d_nchw_fchw ins(%x, %k : {x}, {k}) outs(%o : {o}) -> {o}
  return %y : {o} }}''')
image, kernel, init = (np.ones(shape, np.float32) for shape in [(1, 64, 56, 56), (64, 64, 3, 3), (1, 64, 54, 54)])
windows = np.lib.stride_tricks.sliding_window_view"""


class Sample(NamedTuple):
    seconds: float
    megabytes: float | None = None

    def __str__(self) -> str:
        scale, unit = (1, "s") if self.seconds >= 0.5 else (1e3, "ms") if self.seconds >= 5e-4 else (1e6, "us")
        return f"{self.seconds * scale:.3g} {unit}" + (f", {self.megabytes:.0f} MB" if self.megabytes else "")


Contender = Callable[[], Sample]
Row = tuple[str, dict[str, Contender]]
"""What is measured, and who takes part. Ratios are to the first of them."""


def last_line(*command: str) -> list[float]:
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": str(ROOT)})
    if done.returncode:
        raise ChildProcessError(done.stderr.strip()[-200:])
    return [float(word) for word in done.stdout.splitlines()[-1].split()]


def process(*command: str) -> Contender:
    return lambda: Sample(*last_line(sys.executable, "-S", "-c", LAUNCHER, *command))


def snippet(python: str, code: str) -> Contender:
    return lambda: Sample(last_line(python, "-c", code)[0])


class Bench:
    def __init__(self, folder: Path, bindings: str) -> None:
        self.folder = folder
        pythons = {OURS: sys.executable, "xDSL": sys.executable, "bindings": bindings, "jaxlib": sys.executable}
        self.pythons = {
            name: python
            for name, python in pythons.items()
            if name == OURS or not subprocess.run([python, "-c", IMPORTS[name]], capture_output=True).returncode
        }

    def file(self, text: str) -> str:
        with tempfile.NamedTemporaryFile("w", suffix=".mlir", dir=self.folder, delete=False) as file:
            file.write(text)
        return file.name

    def ours(self, path: str, *passes: str) -> Contender:
        return process(sys.executable, "-m", "shapedtypes.cli.opt", path, *passes, "-o", os.devnull)

    def tools(self, path: str, *passes: str, xdsl: bool = True) -> dict[str, Contender]:
        """Every command that can read, verify and write this file, with no pass or with `--canonicalize`."""
        found = {OURS: self.ours(path, *passes)}
        if xdsl and "xDSL" in self.pythons:
            flags = ["-p", "canonicalize"] * len(passes)
            found["xDSL"] = process(sys.executable, "-m", "xdsl.tools.xdsl_opt", path, *flags, "-o", os.devnull)
        if shutil.which("mlir-opt-22"):
            found["mlir-opt"] = process("mlir-opt-22", path, *passes, "-o", os.devnull)
        if "bindings" in self.pythons:
            found["bindings"] = process(self.pythons["bindings"], "-c", BINDINGS_OPT, path, *passes)
        return found

    def types(self) -> Iterator[Row]:
        def timed(statements: dict[str, str]) -> dict[str, Contender]:
            found = {}
            for name, python in self.pythons.items():
                held = f"image, flat = {MAKE[name].format('shape')}, {MAKE[name].format('shape[2:]')}"
                setup = f"{IMPORTS[name]}\nshape, sizes = [1, 1, 224, 8], iter(range(1000, 2**40))\n{held}"
                found[name] = snippet(python, TIMEIT.format(setup=setup, statement=statements[name]))
            return found

        yield "make an existing rank-4 tensor type", timed({name: MAKE[name].format("shape") for name in MAKE})
        yield "drop two dims and build", timed(DROP)
        yield (
            "make a new type, and free it",
            timed({name: MAKE[name].format("[1, 1, next(sizes), 8]") for name in MAKE}),
        )

    def interop(self) -> Iterator[Row]:
        """Each library's own way to drop a dim, beside our builder on that library's type."""
        for name in [name for name in self.pythons if name != OURS]:
            held = f"image = {MAKE[name].format('[1, 1, 224, 8]')}"
            setup = f"{IMPORTS[name]}\nfrom shapedtypes.interop import builder\n{held}"
            statements = {
                "by hand": DROP[name].replace("[2:]", "[1:]"),
                "builder": "builder(image).drop_dim(0).build()",
            }
            codes = {way: TIMEIT.format(setup=setup, statement=statement) for way, statement in statements.items()}
            yield (
                f"drop a dim of a type of {name}",
                {way: snippet(self.pythons[name], code) for way, code in codes.items()},
            )

    def startup(self) -> Iterator[Row]:
        code = "import time\nstart = time.perf_counter()\n{}\nprint(time.perf_counter() - start)"
        yield (
            "import the types",
            {name: snippet(python, code.format(IMPORTS[name])) for name, python in self.pythons.items()},
        )
        yield "the command on an empty module", self.tools(self.file("module {}\n"))

    def text(self) -> Iterator[Row]:
        yield "parse, verify and print `layers 20000`", self.tools(self.file(programs.layers(20_000)))
        yield (
            "the same, with no layer's types repeated",
            self.tools(self.file(programs.layers(20_000, fresh_types=True))),
        )

    def passes(self) -> Iterator[Row]:
        yield "`--canonicalize` on `folds 20000`", self.tools(self.file(programs.folds(20_000)), "--canonicalize")
        for what, fresh in (
            ("`--reduce-rank` on `layers 20000`", False),
            ("the same, with no layer's types repeated", True),
        ):
            path = self.file(programs.layers(20_000, fresh_types=fresh))
            yield what, {"no pass": self.ours(path), "with the pass": self.ours(path, "--reduce-rank")}

    def scaling(self) -> Iterator[Row]:
        general = "--inline", "--canonicalize", "--cse"
        for make, size, passes in [
            (programs.layers, 20_000, ()),
            (programs.folds, 20_000, ("--canonicalize",)),
            (programs.layers, 20_000, ("--reduce-rank",)),
            *[(make, 10_000, general) for make in (programs.many_uses, programs.one_name)],
            *[(make, 1000, general) for make in (programs.many_functions, programs.many_blocks)],
            *[(make, 1000, general) for make in (programs.ladder, programs.many_writers)],
            *[(make, 1000, ("--canonicalize",)) for make in (programs.tensor_inserts, programs.vector_inserts)],
            (programs.call_chain, 200, ("--canonicalize", "--check=partial")),
            *[(make, size, (flag,)) for make, size in LOOPS.items() for flag in ("--canonicalize", "--reduce-rank")],
        ]:
            sized = {f"{n:,}": self.ours(self.file(make(n)), *passes) for n in (size, 10 * size)}
            yield f"`{' '.join([make.__name__, *passes])}`", sized

    def networks(self) -> Iterator[Row]:
        path = self.file(programs.weights(100))
        yield f"100 MB of weights, in a file of {os.path.getsize(path) / 2**20:.0f} MB", self.tools(path, xdsl=False)
        for network in NETWORKS:
            yield (
                network.name,
                self.tools(str(network)) | {"with `--reduce-rank`": self.ours(str(network), "--reduce-rank")},
            )

    def interpreter(self) -> Iterator[Row]:
        statements = {
            "NumPy": "np.tensordot(windows(image, (3, 3), (2, 3)), kernel, ((1, 4, 5), (1, 2, 3)))",
            OURS: "run(module, image, kernel, init)",
        }
        codes = {name: TIMEIT.format(setup=CONVOLUTION, statement=statement) for name, statement in statements.items()}
        yield (
            "run a 3x3 convolution at 1x64x56x56",
            {name: snippet(sys.executable, code) for name, code in codes.items()},
        )


GROUPS = "types", "interop", "startup", "text", "passes", "scaling", "networks", "interpreter"
LOOPS = {
    programs.erasures: 1000,
    programs.carried_vectors: 1000,
    programs.carried_tensors: 1000,
    programs.carried_unused: 1000,
    programs.carried_unchanged: 1000,
    programs.carried_by_while: 1000,
    programs.carried_folding: 1000,
    programs.nests: 9,
    programs.nested_vectors: 9,
    programs.nested_tensors: 9,
    programs.nested_single_trips: 9,
    programs.nested_branches: 9,
    programs.nested_unchanged: 9,
    programs.nested_threaded: 9,
    programs.nested_whiles: 9,
}
NETWORKS = [ROOT / "examples/eegnet.mlir"]


def measure(contenders: dict[str, Contender], rounds: int, patience: float) -> str:
    samples: dict[str, list[Sample]] = {name: [] for name in contenders}
    failed, start = {}, time.perf_counter()
    for _ in range(rounds):
        for name in [name for name in contenders if name not in failed]:
            try:
                samples[name].append(contenders[name]())
            except ChildProcessError as error:
                failed[name] = error
        if time.perf_counter() - start > patience:
            break
    first = next(iter(contenders))
    if first in failed:
        raise failed[first]
    base, cells = min(samples[first]), []
    for name in contenders:
        best = None if name in failed else min(samples[name])
        ratio = f" (**{best.seconds / base.seconds:.3g}x**)" if best and name != first else ""
        cells.append(f"{name} {best or 'fails'}{ratio}")
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--bindings", default=sys.executable, metavar="PYTHON", help="a Python with MLIR's bindings")
    parser.add_argument("--network", type=Path, nargs="+", default=[], metavar="FILE", help="more networks to time")
    parser.add_argument("--rounds", type=int, default=5, help="the most rounds for a row")
    parser.add_argument("--patience", type=float, default=45, help="start no round of a row after this many seconds")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)!r}")
    NETWORKS.extend(options.network)
    compileall.compile_dir(ROOT / "shapedtypes", quiet=1)  # as pip did for the peers
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.bindings)
        for group in options.groups or GROUPS:
            print(f"\n{group}: time and peak memory, and the time as a multiple of the first in the row\n")
            for what, contenders in getattr(bench, group)():
                print(f"| {what} | {measure(contenders, options.rounds, options.patience)} |", flush=True)


if __name__ == "__main__":
    main()
