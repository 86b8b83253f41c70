"""Time networks under IREE before and after `--reduce-rank`: `python benchmarks/under_iree.py [NETWORK.mlir ...]`.

Each network has a `@main`, and beside it an .npz file with its inputs as `arg0`, `arg1` and so on. Both sides run on
one thread and take turns, and the least CPU time of a run counts. It exits with 1 if the pass makes IREE fail, changes
a result, or costs more than 5%. A network that IREE cannot compile as it stands is named and left out. It needs `pip
install iree-base-compiler iree-base-runtime`.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from iree import runtime

from shapedtypes.ir import Operation
from shapedtypes.syntax import parse_file, print_ir
from shapedtypes.transforms import reduce_rank

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "eegnet.mlir"
FOR_THIS_CPU = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
]
MOST_SLOWDOWN = 1.05
Call = Callable[[], object]


class CompileError(Exception):
    pass


def compiled(module: Operation, inputs: Sequence[np.ndarray]) -> tuple[Call, list[np.ndarray]]:
    """A call of `@main` that does no work in Python beyond the call itself, and its results."""
    text = print_ir(module, generic=True)  # which reads alike in every version of MLIR
    done = subprocess.run(["iree-compile", "-", *FOR_THIS_CPU], input=text.encode(), capture_output=True, check=False)
    if done.returncode:
        raise CompileError(done.stderr.decode(errors="replace").partition("\n")[0][:200])
    context = runtime.SystemContext(config=runtime.Config("local-sync"))
    context.add_vm_module(runtime.VmModule.copy_buffer(context.instance, done.stdout))
    main = context.modules.module["main"]
    arrays = [runtime.asdevicearray(context.config.device, array) for array in inputs]
    found = main(*arrays)
    results = [np.array(result.to_host()) for result in (found if isinstance(found, tuple | list) else [found])]
    arguments = runtime.VmVariantList(len(arrays))
    for array in arrays:
        arguments.push_ref(array._buffer_view)
    invoke, function = context.vm_context.invoke, main.vm_function
    return lambda: invoke(function, arguments, runtime.VmVariantList(len(results))), results


def best_times(calls: Sequence[Call], seconds: float) -> list[float]:
    """The least CPU time of each call. A turn is several runs, so that most of them find the caches warm."""
    best = [float("inf")] * len(calls)
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        for side, call in enumerate(calls):
            for _ in range(5):
                start = time.thread_time()
                call()
                best[side] = min(best[side], time.thread_time() - start)
    return best


def compare(path: Path, seconds: float) -> tuple[str, bool]:
    """The line for one network, and whether the pass did it no harm."""
    with np.load(path.with_suffix(".npz")) as stored:
        inputs = [stored[f"arg{number}"] for number in range(sum(name.startswith("arg") for name in stored))]
    module = parse_file(path)
    try:
        before, expected = compiled(module, inputs)
    except (CompileError, ValueError) as error:
        return f"not measured, as IREE cannot run the network itself: {error}", True
    reduce_rank(module)
    try:
        after, found = compiled(module, inputs)
    except CompileError as error:
        return f"IREE fails after the pass: {error}", False
    if not all(np.allclose(new, old, rtol=1e-3, atol=1e-4) for new, old in zip(found, expected, strict=True)):
        return "the results differ", False
    old, new = best_times([before, after], seconds)
    return f"{old * 1e6:9.1f} us -> {new * 1e6:9.1f} us  {new / old:5.2f}x", new <= MOST_SLOWDOWN * old


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", type=Path, default=[EXAMPLE], metavar="NETWORK.mlir")
    parser.add_argument("--seconds", type=float, default=5, help="how long to time each network (default: 5)")
    options = parser.parse_args()
    all_hold = True
    for path in options.networks:
        line, holds = compare(path, options.seconds)
        print(f"{path.stem:20} {line}", flush=True)
        all_hold &= holds
    return not all_hold


if __name__ == "__main__":
    sys.exit(main())
