"""Compile the `@main` of each file with MLIR 22, and time it: `python benchmarks/time_main.py FILE...`.

Each takes tensors of static shapes and gives one. All get the same random inputs, and must give the same result.
"""

from __future__ import annotations

import argparse
import tempfile
import timeit
from pathlib import Path

import numpy as np
from native import with_mlir

from shapedtypes import RankedTensorType, Type, to_dtype
from shapedtypes.dialects import func
from shapedtypes.syntax import parse_file


def random_array(type: Type, random: np.random.Generator) -> np.ndarray:
    """Small whole numbers, which no order of a sum rounds."""
    if not isinstance(type, RankedTensorType) or not type.has_static_shape:
        raise SystemExit(f"@main has the type {type}, which is no tensor of a static shape")
    return random.integers(0, 4, type.static_shape).astype(to_dtype(type.element_type))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    first: tuple[np.ndarray, float] | None = None
    with tempfile.TemporaryDirectory() as folder:
        for number, path in enumerate(parser.parse_args().files):
            module, random = parse_file(path), np.random.default_rng(0)
            signatures = [op.function_type for op in module.walk(func.FuncOp) if op.sym_name == "main"]
            if not signatures or len(signatures[0].results) != 1:
                raise SystemExit(f"{path} has no @main with one result")
            *inputs, like = [random_array(type, random) for type in (*signatures[0].inputs, *signatures[0].results)]
            compiled = with_mlir(str(module), inputs, like, Path(folder, str(number)))
            result = compiled.result().copy()
            seconds = min(timeit.repeat(compiled.run, number=1, repeat=30))
            first = first or (result, seconds)
            if result.shape != first[0].shape or not np.allclose(result, first[0], rtol=1e-3):
                raise SystemExit(f"{path} gives other values than the first file")
            print(f"{path}: {seconds * 1e3:.3g} ms, {first[1] / seconds:.3g} times as fast as the first")


if __name__ == "__main__":
    main()
