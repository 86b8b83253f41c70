"""A function `@main` on tensors as native code for this CPU, from MLIR 22's tools or from IREE, on one thread."""

from __future__ import annotations

import ctypes
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

LOWERING = [
    "--canonicalize",
    "--cse",
    "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map",
    "--canonicalize",
    "--cse",
    "--canonicalize",
    "--buffer-results-to-out-params=modify-public-functions hoist-static-allocs",
    "--buffer-deallocation-pipeline",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
"""Those of docs/vectorizing.md. The result becomes a last argument."""


class Contender(NamedTuple):
    run: Callable[[], object]
    result: Callable[[], np.ndarray]
    """Runs it, and fetches the result. Only `run` is timed."""


def call_tool(command: Sequence[str | Path], text: str = "") -> str:
    if not shutil.which(command[0]):
        raise SystemExit(f"{command[0]} is not on PATH")
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed: {done.stderr[:2000]}")
    return done.stdout


def with_mlir(text: str, inputs: Sequence[np.ndarray], like: np.ndarray, stem: Path) -> Contender:
    """`like` has the shape and the dtype of the result. `stem` is a new name for the files that are made."""
    # mlir-runner compiles all of a module for this CPU, but must also be given something to run.
    text = re.sub(r"(?=func\.func @main)", "func.func @idle() { return }\n", text, count=1)
    lowered = call_tool(["mlir-opt-22", "--llvm-request-c-wrappers", *LOWERING], text)
    libraries = Path(shutil.which("mlir-opt-22") or "").resolve().parents[1] / "lib"
    runtime = next(libraries.glob("libmlir_c_runner_utils.so*"))
    options = ["-O3", "-e", "idle", "--entry-point-result=void", f"--shared-libs={runtime}"]
    call_tool(["mlir-runner-22", *options, "--dump-object-file", f"--object-filename={stem}.o"], lowered)
    call_tool(["cc", "-shared", "-o", f"{stem}.so", f"{stem}.o", runtime, f"-Wl,-rpath,{libraries}", "-lm"])
    function = ctypes.CDLL(f"{stem}.so")._mlir_ciface_main
    buffers = [_on_a_line(array) for array in (*inputs, like)]
    arguments = [_descriptor(buffer) for buffer in buffers]

    def run() -> np.ndarray:
        function(*arguments)
        return buffers[-1]

    return Contender(run, run)


def _on_a_line(array: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, as the peers' own tensors do."""
    memory = np.zeros(array.size + 64, array.dtype)
    first = -memory.ctypes.data % 64 // array.itemsize
    memory[first : first + array.size] = array.ravel()
    return memory[first : first + array.size].reshape(array.shape)


def _descriptor(buffer: np.ndarray) -> ctypes.Array[ctypes.c_int64]:
    """A memref as C sees it: two pointers, an offset, the sizes and the strides."""
    words = [*[buffer.ctypes.data] * 2, 0, *buffer.shape, *[stride // buffer.itemsize for stride in buffer.strides]]
    return (ctypes.c_int64 * len(words))(*words)


def with_iree(text: str, inputs: Sequence[np.ndarray]) -> Contender:
    from iree import compiler, runtime

    flags = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]
    binary = compiler.compile_str(text, extra_args=[*flags, "--iree-llvmcpu-target-cpu=host"])
    config = runtime.Config("local-sync")
    function = runtime.load_vm_module(runtime.VmModule.copy_buffer(config.vm_instance, binary), config)["main"]
    arguments = [runtime.asdevicearray(config.device, array) for array in inputs]
    return Contender(lambda: function(*arguments), lambda: function(*arguments).to_host())
