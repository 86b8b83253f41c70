"""What lies between the convolutions: pads, transposes, elementwise ops and allocations."""

from pathlib import Path

import numpy as np
import pytest

from shapedtypes.interpreter import run
from shapedtypes.syntax import parse_file
from shapedtypes.transforms import reduce_rank, vectorize_convs

from ...mlir import mlir_opt
from ...running import LOWERING, printed_by_mlir, printed_by_us
from ..linalg.programs import function, maps
from .programs import choices, literal, names, vectorized, with_main

EXAMPLES = Path(__file__).parents[3] / "examples"
X, PADDED, K, BIAS = "tensor<1x8x3xf32>", "tensor<1x8x5xf32>", "tensor<8x8x3xf32>", "tensor<8xf32>"
START = f"""%zero = arith.constant 0.0 : f32
%empty = tensor.empty() : {X}
%init = linalg.fill ins(%zero : f32) outs(%empty : {X}) -> {X}
%k = arith.constant {literal(K)}
"""


def conv(result, image, init="%init", low=1):
    return f"""{result}_in = tensor.pad {image} low[0, 0, {low}] high[0, 0, {2 - low}] {{
    ^bb0(%i0: index, %i1: index, %i2: index):
      tensor.yield %zero : f32
    }} : {X} to {PADDED}
    {result} = linalg.conv_1d_ncw_fcw ins({result}_in, %k : {PADDED}, {K}) outs({init} : {X}) -> {X}
    """


def binary(result, op, left, right, indices="n, c, w", type=X, out=X, attributes=""):
    return f"""{result} = linalg.generic {{indexing_maps = {maps("n, c, w", "n, c, w", indices, "n, c, w")}, iterator_types = ["parallel", "parallel", "parallel"]}}
      ins({left}, {right} : {X}, {type}) outs(%empty : {out}) {attributes} {{
    ^bb0(%lhs: f32, %rhs: f32, %out: f32):
      %new = arith.{op} %lhs, %rhs : f32
      linalg.yield %new : f32
    }} -> {out}
    """


def network(*parts):
    return function([X, BIAS], X, START + "".join(parts))


def block(result, image):
    """A layer with a bias, a shortcut, and a clamp that keeps the numbers small."""
    return (
        conv(f"{result}_sum", image)
        + binary(f"{result}_biased", "addf", f"{result}_sum", "%x1", "c", BIAS)
        + binary(f"{result}_both", "subf", image, f"{result}_biased")
        + binary(result, "minimumf", f"{result}_both", "%x1", "c", BIAS)
    )


RESIDUAL = network(block("%a", "%x0"), block("%b", "%a"), block("%c", "%b"), block("%y", "%c"))


def test_elementwise_ops_ride_on_the_accumulators_and_pads_become_copies():
    left = {name for name in names(vectorized(RESIDUAL)) if name.startswith("linalg.") or name == "tensor.pad"}
    assert left == {"linalg.fill"}


def test_channels_stay_last_between_layers_with_no_transpose():
    text = str(choices(RESIDUAL)[1])
    assert "tensor<3x8xf32>" in text and "linalg.transpose" not in text


def test_dead_tensors_are_written_again_with_no_copy():
    _, module = choices(RESIDUAL)
    assert names(module).count("bufferization.alloc_tensor") == 4  # for 4 pads and 4 results
    bufferized = mlir_opt(str(module), *LOWERING[: LOWERING.index("--scf-forall-to-for")], "--canonicalize")
    assert bufferized.count("memref.alloc") == 4 and "memref.copy" not in bufferized


def test_a_tensor_that_became_a_buffer_is_not_written_again():
    buffer = X.replace("tensor", "memref")
    held = f"%held = bufferization.to_buffer %a read_only : {X} to {buffer}\n"
    late = f"%late = bufferization.to_tensor %held restrict : {buffer} to {X}\n"
    layers = block("%b", "%x0") + block("%c", "%b") + block("%d", "%c")
    text = with_main(network(conv("%a", "%x0"), held, layers, late, binary("%y", "addf", "%late", "%d")))
    assert printed_by_mlir(str(choices(text)[1])) == printed_by_us(text)


@pytest.mark.parametrize("flags", [(), ("--canonicalize", "--cse")])
def test_mlir_compiles_a_network_to_the_same_values(flags):
    twins = conv("%p", "%x0", low=0) + conv("%q", "%p", low=0) + conv("%r", "%x0", init="%q", low=0)
    text = with_main(network(twins, block("%s", "%r"), block("%t", "%s"), binary("%y", "addf", "%t", "%p")))
    assert printed_by_mlir(str(choices(text)[1]), flags) == printed_by_us(text)


def test_of_two_layers_that_meet_one_takes_the_sum():
    said, _ = choices(text := network(conv("%p", "%x0"), conv("%q", "%x0", low=2), binary("%y", "subf", "%q", "%p")))
    assert sorted("taken in: 1" in each for each in said) == [False, True]
    assert "linalg.generic" not in names(vectorized(text))


@pytest.mark.parametrize(
    "after",
    [
        binary("%y", "mulf", "%p", "%p"),
        binary("%y", "addf", "%p", "%x0", attributes="attrs = {mine}"),
        binary("%y", "addf", "%x0", "%p", "n, c, 2 - w"),
        binary("%y", "addf", "%x0", "%p", "n, c, 0"),
    ],
    ids=["used twice", "with attributes", "reversed", "one column"],
)
def test_an_op_that_cannot_ride_stays(after):
    left = names(vectorized(network(conv("%p", "%x0"), after)))
    assert "linalg.generic" in left and "linalg.transpose" not in left


def test_a_power_with_an_integer_exponent_goes_lane_by_lane():
    square = binary("%y", "addf", "%p", "%x0").replace(
        "arith.addf %lhs, %rhs : f32", "math.fpowi %lhs, %two : f32, i32"
    )
    module = vectorized(network(conv("%p", "%x0"), "%two = arith.constant 2 : i32\n", square))
    assert "linalg.generic" not in names(module)
    mlir_opt(str(module), "--convert-math-to-llvm")


def test_transposes_and_broadcasts_are_read_through():
    a, b, c = "tensor<5x3xf32>", "tensor<9x3xf32>", "tensor<5x9xf32>"
    ops = f"""%e = tensor.empty() : tensor<3x9xf32>
    %t = linalg.transpose ins(%x1 : {b}) outs(%e : tensor<3x9xf32>) permutation = [1, 0]
    %f = tensor.empty() : {c}
    %bias = linalg.broadcast ins(%x2 : tensor<9xf32>) outs(%f : {c}) dimensions = [0]
    %p = linalg.matmul ins(%x0, %t : {a}, tensor<3x9xf32>) outs(%bias : {c}) -> {c}
    %g = tensor.empty() : tensor<9x5xf32>
    %y = linalg.transpose ins(%p : {c}) outs(%g : tensor<9x5xf32>) permutation = [1, 0]"""
    module = vectorized(function([a, b, "tensor<9xf32>"], "tensor<9x5xf32>", ops))
    assert not [name for name in names(module) if name.startswith("linalg.")]


def test_the_example_network_gives_the_values_of_pytorch():
    module, arrays = parse_file(EXAMPLES / "eegnet.mlir"), np.load(EXAMPLES / "eegnet.npz")
    reduce_rank(module)
    vectorize_convs(module)
    assert not [name for name in names(module) if "conv" in name or "pooling" in name]
    np.testing.assert_allclose(run(module, arrays["arg0"])[0], arrays["out0"], rtol=1e-4, atol=1e-5)
