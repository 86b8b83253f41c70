"""Time what `--vectorize-convs` makes, beside MLIR's plain lowering, IREE and PyTorch, each on one thread.

    python benchmarks/convs.py layers --vector-bits 256 --registers 16
    python benchmarks/convs.py resnet-50 --vector-bits 256 --registers 16

It needs shapedtypes, Debian's `mlir-22-tools`, a C compiler, `torch`, `iree-base-compiler` and `iree-base-runtime`, and
for a network what networks.py does. The contenders take turns, and the least CPU time of each counts.
"""

from __future__ import annotations

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import networks
import numpy as np
import torch
from native import Contender, with_iree, with_mlir

from shapedtypes.dialects import linalg
from shapedtypes.syntax import parse_module
from shapedtypes.transforms import vectorize_convs

OPS = {kind.name.removeprefix("linalg."): kind for kind in linalg.ConvolutionOp.named_kinds()}
Rates = dict[str, dict[str, float]]
"""For each layer, the GFLOP/s of each contender."""
PEERS = "MLIR", "IREE", "PyTorch"


class Layer:
    """A row of layers.txt. Its filter is an argument, so the time to pack it counts."""

    def __init__(self, row: str) -> None:
        self.name, self.op, self.element, *settings = row.split()
        numbers = {key: [*map(int, text.split(","))] for key, _, text in (each.partition("=") for each in settings)}
        layout = OPS[self.op].layout
        self.layouts = layout.dims.split()
        self.window, self.strides, self.dilations = (
            numbers.pop(key, [1] * len(layout.spatial)) for key in ("k", "s", "dil")
        )
        output = {letter: size for letter, (size,) in numbers.items()}
        image, kernel = dict(output), output | dict(zip(layout.spatial, self.window, strict=True))
        for letter, stride, dilation in zip(layout.spatial, self.strides, self.dilations, strict=True):
            image[letter] = (output[letter] - 1) * stride + (kernel[letter] - 1) * dilation + 1
        operands = zip((image, kernel, output), self.layouts, strict=True)
        self.shapes = [[sizes[letter] for letter in dims] for sizes, dims in operands]
        self.flops = 2 * math.prod(output.values()) * math.prod(self.window)
        given, total = (np.int8, np.int32) if self.element == "i8" else (np.float32, np.float32)
        # Sums of small whole numbers are the same in any order, so the results must be equal.
        self.inputs = [np.random.default_rng(0).integers(-4, 5, shape).astype(given) for shape in self.shapes[:2]]
        self.like = np.zeros(self.shapes[2], total)

    def program(self) -> str:
        total, zero = ("i32", "0") if self.element == "i8" else ("f32", "0.0")
        x, k, y = (
            f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"
            for shape, element in zip(self.shapes, (self.element, self.element, total), strict=True)
        )
        steps = f"tensor<{len(self.window)}xi64>"
        return f"""func.func @main(%x: {x}, %k: {k}) -> {y} {{
          %zero = arith.constant {zero} : {total}
          %empty = tensor.empty() : {y}
          %init = linalg.fill ins(%zero : {total}) outs(%empty : {y}) -> {y}
          %y = linalg.{self.op}
              {{strides = dense<{self.strides}> : {steps}, dilations = dense<{self.dilations}> : {steps}}}
              ins(%x, %k : {x}, {k}) outs(%init : {y}) -> {y}
          return %y : {y}
        }}"""

    def with_torch(self) -> Contender:
        """PyTorch is given its operands with their channels first, and its result is put in our order untimed."""
        rank, (image, kernel, output) = len(self.window), self.layouts
        x = torch.from_numpy(_reordered(self.inputs[0], image, "ngcdhw")).flatten(1, -rank - 1)
        if self.op.startswith("pooling"):
            run = partial(getattr(torch, f"max_pool{rank}d"), x, self.window, self.strides)
        else:
            k = torch.from_numpy(_reordered(self.inputs[1], kernel, "gfcmdhw"))
            k = k.reshape(-1, k.shape[-rank - 1] if "f" in kernel else 1, *self.window)
            convolve = getattr(torch, f"conv{rank}d")
            run = partial(convolve, x, k, None, self.strides, 0, self.dilations, x.shape[1] // k.shape[1])
        theirs = "".join(letter for letter in "ngfcmdhw" if letter in output)

        def result() -> np.ndarray:
            found = _reordered(run().numpy().reshape(_reordered(self.like, output, theirs).shape), theirs, output)
            return np.maximum(found, 0) if self.op.startswith("pooling") else found  # the init takes part

        return Contender(run, result)


def _reordered(array: np.ndarray, dims: str, wanted: str) -> np.ndarray:
    return np.ascontiguousarray(array.transpose([dims.index(letter) for letter in wanted if letter in dims]))


def least_seconds(contenders: Mapping[str, Contender], seconds: float) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in contenders}
    start = time.monotonic()
    while time.monotonic() - start < seconds or len(times["ours"]) < 5:
        for name, contender in contenders.items():
            before = time.thread_time()
            contender.run()
            times[name].append(time.thread_time() - before)
    return {name: min(each) for name, each in times.items()}


def peak(vector_bits: int, folder: Path) -> float:
    """The GFLOP/s of a loop of nothing but independent multiply-adds."""
    lanes, sums, steps = vector_bits // 32, range(12), 1_000_000
    vector, data = f"vector<{lanes}xf32>", f"tensor<12x{lanes}xf32>"
    types = ", ".join([vector] * len(sums))
    lines = [f"func.func @main(%x: {data}) -> {data} {{", "%pad = arith.constant 0.0 : f32"]
    lines += [f"%c{n} = arith.constant {n} : index" for n in (*sums, steps)]
    lines += [f"%x{n} = vector.transfer_read %x[%c{n}, %c0], %pad : {data}, {vector}" for n in sums]
    carried = ", ".join(f"%old{n} = %x{n}" for n in sums)
    lines.append(f"%sum:12 = scf.for %i = %c0 to %c{steps} step %c1 iter_args({carried}) -> ({types}) {{")
    lines += [f"%new{n} = vector.fma %x0, %x1, %old{n} : {vector}" for n in sums]
    lines += [f"scf.yield {', '.join(f'%new{n}' for n in sums)} : {types} }}", f"%y0 = tensor.empty() : {data}"]
    lines += [f"%y{n + 1} = vector.transfer_write %sum#{n}, %y{n}[%c{n}, %c0] : {vector}, {data}" for n in sums]
    ones = np.ones((len(sums), lanes), np.float32)
    loop = with_mlir("\n".join([*lines, f"return %y12 : {data} }}"]), [ones], ones, folder / "peak")
    assert (loop.result() == steps + 1).all()
    return 2e-9 * ones.size * steps / least_seconds({"ours": loop}, 1)["ours"]


def time_layers(layers: list[Layer], vectorized: Callable[[str], str], most: float, folder: Path) -> Rates:
    print(f"GFLOP/s; the core's peak is {most:.0f}\n\n| layer | ours | of peak | {' | '.join(PEERS)} |\n{'|---' * 6}|")
    gains: dict[str, list[float]] = {peer: [] for peer in PEERS}
    measured: Rates = {}
    for layer in layers:
        text = layer.program()
        contenders = {
            "ours": with_mlir(vectorized(text), layer.inputs, layer.like, folder / f"{layer.name}-ours"),
            "MLIR": with_mlir(text, layer.inputs, layer.like, folder / layer.name),
            "IREE": with_iree(text, layer.inputs),
        }
        if layer.element == "f32":
            contenders["PyTorch"] = layer.with_torch()
        for name, contender in contenders.items():
            np.testing.assert_array_equal(contenders["ours"].result(), contender.result(), f"{layer.name}, {name}")
        rates = {name: 1e-9 * layer.flops / spent for name, spent in least_seconds(contenders, 2).items()}
        measured[layer.name] = rates
        for peer in rates.keys() - {"ours"}:
            gains[peer].append(rates["ours"] / rates[peer])
        cells = " | ".join(f"{rates[peer]:.1f}" if peer in rates else "" for peer in PEERS)
        print(f"| {layer.name} | {rates['ours']:.1f} | {rates['ours'] / most:.0%} | {cells} |", flush=True)
    for title, summary in ("geometric mean", statistics.geometric_mean), ("least", min):
        cells = " | ".join(f"{summary(gains[peer]):.2f}" if gains[peer] else "" for peer in PEERS)
        print(f"| ours over theirs, {title} | | | {cells} |")
    return measured


def draw_chart(measured: Rates, most: float, path: Path) -> None:
    from matplotlib import pyplot, rcParams

    rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(7, 1 + 0.42 * len(measured)), layout="constrained")
    for place, who in enumerate(["ours", *reversed(PEERS)]):
        rows = np.arange(len(measured)) + 0.2 * (place - 1.5)
        axes.barh(rows, [rates.get(who, 0) for rates in measured.values()], 0.2, label=who)
    axes.axvline(most, color="gray", linestyle=":", label="the core's peak")
    axes.set(yticks=range(len(measured)), yticklabels=list(measured), xlabel="GFLOP/s on one thread")
    axes.set_ylim(len(measured) - 0.5, -0.5)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def time_network(name: str, vectorized: Callable[[str], str], folder: Path) -> None:
    path = networks.exported(name)
    text, arrays = path.read_text(encoding="utf-8"), np.load(path.with_suffix(".npz"))
    image, expected = arrays["arg0"], arrays["out0"]
    start = time.monotonic()
    ours = vectorized(text)
    middle = time.monotonic()
    contenders = {"ours": with_mlir(ours, [image], np.zeros_like(expected), folder / name)}
    print(f"reading, the pass and writing took {middle - start:.0f} s, and MLIR {time.monotonic() - middle:.0f} s")
    network = partial(networks.load(name), torch.from_numpy(image))
    contenders |= {"IREE": with_iree(text, [image]), "PyTorch": Contender(network, lambda: network().numpy())}
    times = least_seconds(contenders, 20)
    print(f"\n| {name} | ms | over ours | largest error |\n{'|---' * 4}|")
    for who, contender in contenders.items():
        np.testing.assert_allclose(contender.result(), expected, atol=1e-3, err_msg=who)
        error = np.abs(contender.result() - expected).max()
        print(f"| {who} | {1000 * times[who]:.0f} | {times[who] / times['ours']:.2f} | {error:.0e} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["layers", *networks.CLASSIFIERS])
    parser.add_argument("--vector-bits", type=int, required=True, help="512 for AVX-512, 256 for AVX2, 128 for NEON")
    parser.add_argument("--registers", type=int, required=True, help="16 for AVX2, and 32 for the others")
    parser.add_argument("--table", type=Path, default=Path(__file__).with_name("layers.txt"), help="of layers")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the layers, which needs matplotlib")
    options = parser.parse_args()
    torch.set_num_threads(1)

    def vectorized(text: str) -> str:
        module = parse_module(text)
        vectorize_convs(module, vector_bits=options.vector_bits, registers=options.registers)
        return str(module)

    with tempfile.TemporaryDirectory() as scratch:
        if options.what == "layers":
            rows = options.table.read_text(encoding="utf-8").splitlines()
            layers = [Layer(row) for row in rows if row.strip() and not row.startswith("#")]
            most = peak(options.vector_bits, Path(scratch))
            measured = time_layers(layers, vectorized, most, Path(scratch))
            if options.chart:
                draw_chart(measured, most, options.chart)
        else:
            time_network(options.what, vectorized, Path(scratch))


if __name__ == "__main__":
    main()
