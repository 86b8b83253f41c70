"""After `reduce_rank`, a later compiler finds what it looks for: a bias on its init, and ops that it can vectorize."""

import pytest

from shapedtypes.dialects import linalg
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import reduce_rank
from shapedtypes.transforms.linalg import linalg_downscale_conv
from tests.mlir import mlir_each, peer_output
from tests.transforms.test_reduction import reduced

BIASES = {
    "named": "linalg.broadcast ins(%b : tensor<8xf32>) outs(%e : OUT) dimensions = [0, 2, 3]",
    "generic": """linalg.generic {
        indexing_maps = [affine_map<(n, c, h, w) -> (c)>, affine_map<(n, c, h, w) -> (n, c, h, w)>],
        iterator_types = ["parallel", "parallel", "parallel", "parallel"]
      } ins(%b : tensor<8xf32>) outs(%e : OUT) { ^bb0(%in: f32, %out: f32): linalg.yield %in : f32 } -> OUT""",
}
VECTORIZE = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %v = transform.structured.vectorize_children_and_apply_patterns %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}"""


def biased(bias, height):
    """A convolution of dynamic width. With a height of 1 it becomes a 1-D one, and else it stays as it is."""
    image, kernel = f"tensor<1x4x{height}x?xf32>", "tensor<8x4x1x3xf32>"
    return f"""func.func @main(%x: {image}, %k: {kernel}, %b: tensor<8xf32>) -> OUT {{
      %c2 = arith.constant 2 : index %c3 = arith.constant 3 : index
      %width = tensor.dim %x, %c3 : {image}
      %n = arith.subi %width, %c2 : index
      %e = tensor.empty(%n) : OUT
      %init = {BIASES[bias]}
      %y = linalg.conv_2d_nchw_fchw ins(%x, %k : {image}, {kernel}) outs(%init : OUT) -> OUT
      %z = linalg.map {{ math.tanh }} ins(%y : OUT) outs(%e : OUT)
      return %z : OUT
    }}""".replace("OUT", f"tensor<1x8x{height}x?xf32>")


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize(("height", "name"), [(1, "linalg.conv_1d_ncw_fcw"), (2, "linalg.conv_2d_nchw_fchw")])
def test_no_reshape_comes_between_a_bias_and_its_convolution(bias, height, name):
    module = reduced(biased(bias, height))
    (conv,), (tanh,) = module.walk(linalg.ConvolutionOp), module.walk(linalg.MapOp)
    assert conv.name == name
    assert isinstance(conv.init.producer, linalg.BroadcastOp | linalg.GenericOp)
    assert 1 not in tanh.result.type.shape


def test_a_bias_follows_a_contraction_down():
    row = "tensor<1x4xf32>"
    module = reduced(f"""func.func @f(%x: {row}, %w: tensor<4x4xf32>, %b: {row}) -> {row} {{
      %init = linalg.exp ins(%b : {row}) outs(%b : {row}) -> {row}
      %y = linalg.matmul ins(%x, %w : {row}, tensor<4x4xf32>) outs(%init : {row}) -> {row}
      return %y : {row}
    }}""")
    (product,) = module.walk(linalg.VecmatOp)
    assert isinstance(product.init.producer, linalg.ExpOp)


@pytest.mark.parametrize("height", [1, 2])
def test_iree_compiles_a_biased_convolution_of_dynamic_size(height):
    reduce_rank(module := parse_module(biased("named", height)))
    flags = "--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"
    peer_output("iree-compile", print_ir(module), "-", *flags, "--iree-llvmcpu-target-cpu=generic", "-o", "/dev/null")


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("depthwise_conv_2d_nchw_chw", ["1x8x1x10xf32", "8x1x3xf32", "1x8x1x8xf32"]),
        ("conv_2d", ["1x10xi8", "1x3xi8", "1x8xi32"]),
    ],
)
def test_no_convolution_is_made_that_stops_the_vectorizer(name, types, tmp_path):
    image, kernel, out = [f"tensor<{each}>" for each in types]
    text = f"""func.func @f(%x: {image}, %k: {kernel}, %o: {out}) -> {out} {{
      %y = linalg.{name} ins(%x, %k : {image}, {kernel}) outs(%o : {out}) -> {out}
      return %y : {out}
    }}"""
    (script := tmp_path / "vectorize.mlir").write_text(VECTORIZE)
    linalg_downscale_conv(downscaled := parse_module(text))
    flags = f"--transform-preload-library=transform-library-paths={script}", "--transform-interpreter"
    outputs = mlir_each([text, print_ir(reduced(text)), print_ir(downscaled)], *flags)
    assert [bool(output) for output in outputs] == [True, True, False]  # when the last holds, the rule can go
