from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

from shapedtypes import DYNAMIC
from shapedtypes.dialects import linalg, memref, scf, tensor
from shapedtypes.dialects.linalg import ConvolutionOp
from shapedtypes.interpreter import run
from shapedtypes.rewrite import explain
from shapedtypes.strategies import convolution_programs
from shapedtypes.syntax import parse_file, parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms.linalg import DOWNSCALE_CONV_TO_NAMED_PATTERNS, TILE_CONV_PATTERNS, linalg_downscale_conv
from tests.mlir import mlir_opt

from ...mlir import mlir_each, normal_forms

TRAPS = Path(__file__).parents[2] / "data" / "traps"
tiled = partial(linalg_downscale_conv, tile=True)


def only(module):
    (op,) = module.walk(linalg.StructuredOp)
    return op


def trap(name):
    return assert_preserved(parse_file(TRAPS / f"{name}.mlir"), linalg_downscale_conv)


def sliding(op):
    """The sizes of the output and window loops of each spatial dim."""
    indices = op.indexing_maps[0].results
    return [[op.loop_sizes[loop] for loop in expr.dims] for expr in indices if len(expr.dims) == 2]


def function(op, *types, body="", before=""):
    """One op on all the arguments of a function, the last of which is its init."""
    names = [f"%x{n}" for n in range(len(types))]
    signature = ", ".join(f"{name}: {type}" for name, type in zip(names, types, strict=True))
    op = f"{op} ins({', '.join(names[:-1])} : {', '.join(types[:-1])}) outs({names[-1]} : {types[-1]}) {body}"
    if types[-1].startswith("memref"):
        return f"func.func @f({signature}) {{\n{before}\n{op}\nreturn\n}}"
    return (
        f"func.func @f({signature}) -> {types[-1]} {{\n{before}\n%y = {op} -> {types[-1]}\nreturn %y : {types[-1]}\n}}"
    )


def generic_2d(image, body, shapes=("1x7", "1x3", "1x3"), more="", extra=""):
    maps = ", ".join(f"affine_map<(p, h, w, q) -> ({result})>" for result in (image, "p, q", "h, w"))
    kinds = '"reduction", "parallel", "parallel", "reduction"'
    op = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]{more}}}"
    region = f"{extra} {{ ^bb0(%a: i32, %b: i32, %c: i32):\n{body}\nlinalg.yield %r : i32 }}"
    return function(op, *[f"tensor<{shape}xi32>" for shape in shapes], body=region)


PRODUCT = "%m = arith.muli %b, %a : i32\n%r = arith.addi %m, %c : i32"
INDICES = """%p = linalg.index 0 : index\n%h = linalg.index 1 : index\n%w = linalg.index 2 : index\n%q = linalg.index 3 : index
%n = affine.apply affine_map<(p, h, w, q) -> (p + h * 10 + w * 100 + q * 1000)>(%p, %h, %w, %q)
%i = arith.index_cast %n : index to i32\n%m = arith.muli %i, %a : i32\n%r = arith.addi %c, %m : i32"""


def test_a_dynamic_image_height_is_sliced_with_size_one():
    module = trap("conv-dynamic-input-height")
    assert type(op := only(module)) is linalg.DepthwiseConv1DNwcWcOp
    assert op.image.producer.sizes == (2, 1, 5, 2)


def test_a_filter_first_layout_loses_filter_dim_one():
    op = only(trap("conv-filter-first-layout"))
    assert type(op) is linalg.GenericOp
    assert op.inputs[1].producer.dropped_dims == (1,)


def test_a_generic_that_zero_extends_stays_a_generic():
    module = trap("conv-generic-zero-extends")
    assert len(sliding(only(module))) == 1
    image, kernel = np.full((1, 1, 4, 2), -56, np.int8), np.full((1, 2, 2, 2), -1, np.int8)
    assert (run(module, image, kernel, np.zeros((1, 1, 3, 2), np.int32))[0] == 4 * 200 * 255).all()


def test_only_row_zero_of_a_taller_image_is_read():
    op = only(trap("conv-input-taller-than-window"))
    assert (type(op), op.strides) == (linalg.Conv1DNwcWcfOp, (1,))
    assert (op.image.producer.offsets, op.image.producer.sizes) == ((0, 0, 0, 0), (1, 1, 5, 2))


def test_buffers_get_subviews():
    op = only(trap("conv-on-buffers"))
    assert type(op) is linalg.Conv1DOp
    assert all(isinstance(value.producer, memref.SubViewOp) for value in op.operands)


def test_every_reduced_tensor_keeps_its_encoding():
    types = [str(found) for found in only(trap("conv-tensor-encoding")).operand_types]
    assert types == [f'tensor<{size}xf32, "tag">' for size in (6, 3, 4)]


def test_an_unsigned_pool_stays_unsigned():
    module = trap("pool-unsigned-max")
    assert type(only(module)) is linalg.PoolingNwcMaxUnsignedOp
    image = np.array([1, 1, -56, -56] * 3, np.int8).reshape(1, 1, 6, 2)
    assert (run(module, image, np.zeros((1, 2), np.int8), np.zeros((1, 1, 3, 2), np.int32))[0] == 200).all()


@pytest.mark.slow
def test_every_op_comes_down_to_one_spatial_dim_and_mlir_accepts_it():
    outputs, names = [], {}
    for cls in ConvolutionOp.named_kinds():
        if len(spatial := cls.layout.spatial) > 1:
            sizes = [{"d": 1, "h": 1, "w": width} for width in (4, 2, 3)]
            shapes = ["x".join(str(s.get(letter, 2)) for letter in dims) for s, dims in zip(sizes, cls.layout.dims.split(), strict=True)]  # fmt: skip
            types = [f"tensor<{shape}xi32>" for shape in shapes]
            types[2:2] = ["i32", "i32"] * cls.name.endswith("_q")
            module = assert_preserved(function(f"{cls.name} {{tag}}", *types), linalg_downscale_conv)
            assert (len(sliding(only(module))), list(only(module).attributes)) == (1, ["tag"]), spatial
            names[cls.name.removeprefix("linalg.")] = only(module).name.removeprefix("linalg.")
            outputs.append(print_ir(module))
    assert all(normal_forms(outputs))
    for before, after in names.items():
        has_no_name = any(part in before for part in ("_q", "_fhwc", "_ngchw", "_nhwgc"))
        family, *layouts = (
            before.replace("2d", "1d").replace("3d", "1d").replace("pooling", "pooling1d").partition("1d")
        )
        named = (family + layouts[0] + layouts[1].replace("dh", "").replace("h", "")).replace("pooling1d", "pooling")
        assert after == ("generic" if has_no_name else named)


def test_the_steps_of_the_dim_that_goes_go_with_it():
    steps = "{strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[4, 5]> : tensor<2xi64>}"
    text = function(f"linalg.pooling_nchw_sum {steps}", "tensor<1x2x7x2xf32>", "tensor<2x1xf32>", "tensor<1x2x2x1xf32>")
    op = only(assert_preserved(text, linalg_downscale_conv))
    assert (type(op), op.strides, op.dilations) == (linalg.PoolingNcwSumOp, (2,), (4,))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (generic_2d("h + p, w + q", PRODUCT), "linalg.conv_1d"),
        (generic_2d("h + p + 1, w + q", PRODUCT, ("2x7", "1x3", "1x3")), "linalg.conv_1d"),
        (generic_2d("h + p, w * 2 + q", PRODUCT), "linalg.generic"),
        (generic_2d("h + p, w + q + 1", PRODUCT), "linalg.generic"),
        (generic_2d("h + p, w + q", PRODUCT.replace("addi %m, %c", "addi %m, %c overflow<nsw>")), "linalg.generic"),
        (generic_2d("h + p, w + q", PRODUCT.replace("addi", "maxsi")), "linalg.generic"),
        (generic_2d("h + p, w + q", PRODUCT, more=', doc = "kept"'), "linalg.generic"),
        (generic_2d("h + p, w + q", INDICES), "linalg.generic"),
    ],
)
def test_a_generic_gets_a_name_only_where_that_means_exactly_the_same(text, name):
    op = only(assert_preserved(text, linalg_downscale_conv))
    assert (op.name, len(sliding(op))) == (name, 1)
    assert ("kept" in text) == ("kept" in str(op))


def test_a_stated_body_is_not_taken_for_the_implied_one():
    (text,) = normal_forms([function("linalg.conv_2d", "tensor<1x4xi8>", "tensor<1x2xi8>", "tensor<1x3xi32>")])
    op = only(assert_preserved(text.replace("extsi", "extui"), linalg_downscale_conv))
    assert (op.name, op.body.block.first.name) == ("linalg.generic", "arith.extui")


def test_the_named_variant_stops_at_the_last_named_op():
    types = "tensor<1x1x1x4x2xi8>", "tensor<1x1x2x2x3xi8>", "i32", "i32", "tensor<1x1x1x3x3xi32>"
    module = assert_preserved(function("linalg.conv_3d_ndhwc_dhwcf_q", *types), DOWNSCALE_CONV_TO_NAMED_PATTERNS)
    assert type(only(module)) is linalg.Conv2DNhwcHwcfQOp


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (function("linalg.conv_2d", *[f"tensor<1x{n}xf32, #my.blocked<1, 8>>" for n in (6, 3, 4)]), "encoding"),
        (function("linalg.conv_2d", "memref<1x6xf32, affine_map<(i, j) -> (i, j mod 4)>>", "memref<1x3xf32>", "memref<1x4xf32>"), "strides"),
        (function("linalg.conv_2d", "tensor<0x6xf32>", "tensor<1x3xf32>", "tensor<1x4xf32>"), "no elements"),
        (generic_2d("h + p, w + q", PRODUCT, more=', library_call = "conv"'), "library function"),
        (generic_2d("h + p, w + q + h", PRODUCT), "not a convolution"),
    ],
)  # fmt: skip
def test_what_cannot_be_shown_right_is_left_alone(text, reason):
    assert all(reason in why for why in explain(only(parse_module(text)), TILE_CONV_PATTERNS).values())


def test_a_dynamic_size_is_not_a_unit_size():
    text = function("linalg.conv_2d", "tensor<?x6xf32>", "tensor<1x3xf32>", "tensor<?x4xf32>")
    assert type(only(assert_preserved(text, linalg_downscale_conv))) is linalg.Conv2DOp


def test_tiling_does_not_uncover_sizes_that_do_not_fit():
    module = parse_module(function("linalg.conv_2d", "tensor<?x3xf32>", "tensor<?x3xf32>", "tensor<2x4xf32>"))
    assert "do not fit" in explain(only(module), TILE_CONV_PATTERNS)["tile_conv"]


@pytest.mark.parametrize("kind", ["tensor", "memref"])
def test_tiling_handles_dynamic_sizes(kind):
    steps = "{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}"
    text = function(f"linalg.conv_2d_nhwc_hwcf {steps}", *[f"{kind}<?x?x?x?xi64>"] * 3)
    tiled(module := parse_module(text))
    found = []
    for program in parse_module(text), module:
        numbers = np.random.default_rng(0)
        arrays = [numbers.integers(-9, 9, shape) for shape in ((2, 9, 7, 2), (2, 3, 2, 4), (2, 3, 2, 4))]
        found.append([array.tolist() for array in (*run(program, *arrays), *arrays)])
    assert found[0] == found[1]
    assert (type(only(module)), len(list(module.walk(scf.ForOp)))) == (linalg.Conv1DNwcWcfOp, 2)
    assert set(only(module).loop_sizes) == {DYNAMIC}
    assert all(mlir_each([print_ir(module)]))


def test_tiling_gives_a_body_the_indices_of_the_new_loops():
    module = assert_preserved(generic_2d("h + p, w + q", INDICES, ("4x7", "2x3", "3x3")), tiled)
    assert [op.dim for op in module.walk(linalg.IndexOp)] == [0, 1]


def test_a_loop_that_runs_once_is_left_out():
    module = assert_preserved(
        function("linalg.conv_2d", "tensor<3x6xf32>", "tensor<1x3xf32>", "tensor<3x4xf32>"), tiled
    )
    assert len(list(module.walk(scf.ForOp))) == len(list(module.walk(tensor.InsertSliceOp))) == 1


@settings(max_examples=60)
@given(convolution_programs())
def test_downscaling_keeps_the_values_and_leaves_no_unit_window(program):
    dims = sliding(only(assert_preserved(program, linalg_downscale_conv)))
    assert len(dims) == 1 or [1, 1] not in dims


@settings(max_examples=30)
@given(convolution_programs())
def test_the_named_variant_never_makes_a_generic(program):
    after = only(assert_preserved(program, DOWNSCALE_CONV_TO_NAMED_PATTERNS))
    assert isinstance(after, linalg.NamedOp) or after.indexing_maps == only(program).indexing_maps


@pytest.mark.slow
@settings(max_examples=40)
@given(convolution_programs())
def test_tiling_keeps_the_values_and_leaves_one_spatial_dim(program):
    assert len(sliding(only(assert_preserved(program, tiled)))) == 1


def test_a_body_whose_index_is_an_affine_symbol_is_not_tiled():
    module = parse_module("""#image = affine_map<(h, w, p, q) -> (h + p, w + q)>
    func.func @f(%x: tensor<4x4xf32>, %k: tensor<2x2xf32>, %y: tensor<3x3xf32>, %m: memref<3xf32>) -> tensor<3x3xf32> {
      %r = linalg.generic {
        indexing_maps = [#image, affine_map<(h, w, p, q) -> (p, q)>, affine_map<(h, w, p, q) -> (h, w)>],
        iterator_types = ["parallel", "parallel", "reduction", "reduction"]
      } ins(%x, %k : tensor<4x4xf32>, tensor<2x2xf32>) outs(%y : tensor<3x3xf32>) {
      ^bb0(%a: f32, %b: f32, %sum: f32):
        %h = linalg.index 0 : index
        %scale = affine.load %m[%h] : memref<3xf32>
        %term = arith.mulf %a, %scale : f32
        %next = arith.addf %sum, %term : f32
        linalg.yield %next : f32
      } -> tensor<3x3xf32>
      return %r : tensor<3x3xf32>
    }""")
    linalg_downscale_conv(module, tile=True)
    assert "scf.for" not in mlir_opt(str(module))
