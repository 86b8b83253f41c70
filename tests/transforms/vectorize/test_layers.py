"""Single ops keep their values, in every layout, and those that cannot be shown to are left with a reason."""

import re
from random import Random

import numpy as np
import pytest

from shapedtypes import DenseResourceAttr
from shapedtypes.cli import opt
from shapedtypes.dialects import arith, linalg, vector
from shapedtypes.interpreter import run
from shapedtypes.rewrite import explain
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import vectorize_convs
from shapedtypes.transforms.vectorize import vectorize_conv_patterns

from ...running import printed_by_mlir, printed_by_us
from ..linalg.programs import function, generic, only, structured
from .programs import AVX2, KINDS, NARROW, choices, joined, layer, literal, names, random_layer, vectorized, with_main


def body(ops, types="i32, i32, i32"):
    arguments = ", ".join(f"%{name}: {type}" for name, type in zip("abc", types.split(", "), strict=True))
    return f"{{ ^bb0({arguments}):\n{ops}\nlinalg.yield %s : {types.split(', ')[-1]} }}"


MULTIPLY_ADD = body("%p = arith.muli %a, %b : i32\n%s = arith.addi %c, %p : i32")
SLIDING = "i, k", ["i + k", "k", "i"], "11", "3", "9"


@pytest.mark.parametrize("name", KINDS)
def test_each_named_op_keeps_its_values(name):
    vectorized(random_layer(Random(name), name))


@pytest.mark.parametrize("target", [NARROW, AVX2, {}], ids=["narrow", "AVX2", "default"])
def test_mlir_compiles_the_output_to_the_same_values(target):
    random = Random(str(target))
    text = joined([with_main(random_layer(random, name)) for name in random.sample(sorted(KINDS), 12)])
    module = parse_module(text)
    vectorize_convs(module, **target)
    assert not list(module.walk(linalg.ConvolutionOp))
    assert printed_by_mlir(str(module)).replace("-0\n", "0\n") == printed_by_us(text).replace("-0\n", "0\n")


@pytest.mark.parametrize("width", [2, 3, 4, 5, 7, 9, 12, 13, 17])
def test_a_tail_of_any_length_needs_no_mask(width):
    module = vectorized(layer("conv_1d_ncw_fcw", {"f": 3, "w": width}, [2], kind="memref"))
    assert all(op.mask is None and all(op.in_bounds) for op in module.walk(vector.TransferOp))


@pytest.mark.parametrize(
    "text",
    [
        structured("linalg.matmul", "5x3", "3x11", "5x11"),
        structured("linalg.batch_matmul", "2x5x3", "2x3x7", "2x5x7"),
        structured("linalg.matvec", "9x6", "6", "9"),
        structured("linalg.vecmat", "3", "3x13", "13"),
        structured("linalg.quantized_matmul", "tensor<5x3xi8>", "tensor<3x6xi8>", "i32", "i32", "5x6"),
        structured("linalg.matmul", *[f"tensor<{shape}xf16>" for shape in ("5x3", "3x11", "5x11")]),
        generic("i, j, k", ["k, i", "j, k", "j, i"], "3x6", "5x3", "5x6", body=MULTIPLY_ADD),
        generic("k, i", ["i - k + 2", "k", "i"], "11", "3", "9", body=MULTIPLY_ADD),
        generic("i, k", ["8 - i + k", "k", "i"], "11", "3", "9", body=MULTIPLY_ADD),
        generic("i, k", ["i, i + k", "k", "0, i"], "6x8", "3", "1x6", body=MULTIPLY_ADD),
        generic(
            *SLIDING, body=body("%d = arith.subi %a, %b : i32\n%m = math.absi %d : i32\n%s = arith.maxui %m, %c : i32")
        ),
        generic(
            *SLIDING,
            body=body("%n = arith.constant 3 : i32\n%m = arith.muli %a, %n : i32\n%s = arith.xori %c, %m : i32"),
        ),
    ],
    ids=lambda text: re.search(r"linalg\.(\w+)", text)[1],
)
def test_contractions_and_generics_keep_their_values(text):
    vectorized(text)


def test_a_sum_in_another_order_promises_nothing_about_overflow():
    text = generic(
        *SLIDING, body=body("%p = arith.muli %a, %b overflow<nsw> : i32\n%s = arith.addi %c, %p overflow<nsw> : i32")
    )
    _, module = choices(text)
    assert {op.name for op in module.walk() if "nsw" in str(op) and not op.regions} == {"arith.muli"}


def test_dynamic_loops_run_around_and_inside_the_tiles():
    x, k, y = "tensor<?x?x?xf32>", "tensor<?x?x6xf32>", "tensor<?x?x6xf32>"
    before = parse_module(structured("linalg.conv_1d_nwc_wcf", x, k, y))
    _, after = choices(str(before))
    assert "vector.fma" in names(after)
    rng = np.random.default_rng(0)
    for batch, width, channels in (2, 5, 3), (0, 4, 2), (1, 1, 0):
        shapes = (batch, width + 1, channels), (2, channels, 6), (batch, width, 6)
        inputs = [rng.integers(-4, 5, shape).astype(np.float32) for shape in shapes]
        assert run(after, *inputs)[0].tolist() == run(before, *inputs)[0].tolist()


def test_a_constant_filter_is_packed_by_the_pass():
    (said,), module = choices(text := layer("conv_1d_ncw_fcw", {"f": 9, "c": 32}, [2], known=True))
    assert "input 1 packed now" in said
    assert "tensor<9x32x2xf32>" not in [str(op.result.type) for op in vectorized(text).walk(arith.ConstantOp)]
    assert names(module).count("bufferization.alloc_tensor") == 1


def test_a_resource_is_packed_into_a_resource():
    text = layer("conv_1d_ncw_fcw", {"f": 8, "c": 32}, [2], known=True)
    weights = np.arange(512, dtype=np.float32).tobytes().hex()
    text = text.replace(literal("tensor<8x32x2xf32>"), "dense_resource<weights> : tensor<8x32x2xf32>")
    module = vectorized(f'{text}\n{{-# dialect_resources: {{ builtin: {{ weights: "0x04000000{weights}" }} }} #-}}')
    (packed,) = [op.value for op in module.walk(arith.ConstantOp) if isinstance(op.value, DenseResourceAttr)]
    assert packed.name == "weights_packed" and packed.to_array()[:8].tolist() == list(range(0, 512, 64))
    (said,), _ = choices(text)
    assert "packed now" not in said  # the file has no data for it


def test_a_constant_behind_dynamic_sizes_is_not_packed_to_guessed_ones():
    text = function(
        ["tensor<66x3xf32>", "tensor<66x5x8xf32>"],
        "tensor<?x5x8xf32>",
        f"""%k = arith.constant {literal("tensor<66x8x3xf32>")}
        %n = arith.constant 66 : index
        %e = tensor.empty(%n) : tensor<?x3x8xf32>
        %t = linalg.generic {{indexing_maps = [affine_map<(b, k, j) -> (b * 1, j, k)>, affine_map<(b, k, j) -> (b, k, j)>], iterator_types = ["parallel", "parallel", "parallel"]}}
            ins(%k : tensor<66x8x3xf32>) outs(%e : tensor<?x3x8xf32>) {{ ^bb0(%a: f32, %b: f32): linalg.yield %a : f32 }} -> tensor<?x3x8xf32>
        %l = arith.constant dense<2.0> : tensor<66x5x3xf32>
        %d = tensor.empty(%n) : tensor<?x5x3xf32>
        %x = linalg.copy ins(%l : tensor<66x5x3xf32>) outs(%d : tensor<?x5x3xf32>) -> tensor<?x5x3xf32>
        %z = arith.constant 0.0 : f32
        %o = tensor.empty(%n) : tensor<?x5x8xf32>
        %i = linalg.fill ins(%z : f32) outs(%o : tensor<?x5x8xf32>) -> tensor<?x5x8xf32>
        %y = linalg.batch_matmul ins(%x, %t : tensor<?x5x3xf32>, tensor<?x3x8xf32>) outs(%i : tensor<?x5x8xf32>) -> tensor<?x5x8xf32>""",
    )
    vectorized(text)


LEFT = [
    (
        generic(*SLIDING, body=body("%p = arith.muli %a, %b : i32\n%s = arith.subi %p, %c : i32")),
        "must keep their order",
    ),
    (generic(*SLIDING, body=MULTIPLY_ADD, more=', library_call = "conv"'), "library call"),
    (generic("i, k", ["i floordiv 2 + k", "k", "i"], "11", "3", "9", body=MULTIPLY_ADD), "an index divides"),
    (generic("i, k", ["i + k", "k", "i, i"], "11", "3", "9x9", body=MULTIPLY_ADD), "each element of the init once"),
    (
        generic(*SLIDING, body=body("vector.print %a : i32\n%s = arith.addi %c, %b : i32")),
        "'vector.print', which is not elementwise",
    ),
    (structured("linalg.conv_1d", "?", "3", "?"), "no parallel loop has a static size"),
    (structured("linalg.dot", "9", "9", ""), "no parallel loop has a static size"),
    (
        generic(
            "h, i, j, k",
            ["h, i, k", "k, j", "h, i, j"],
            f"{2**32}x{2**32}x2",
            "2x8",
            f"{2**32}x{2**32}x8",
            body=MULTIPLY_ADD,
        ),
        "must be at most",
    ),
    (structured("linalg.matvec", "9x64", "64", "9"), "each row of an integer matrix about once"),
    (structured("linalg.matmul", "5x0", "0x8", "5x8"), "no elements"),
    (structured("linalg.conv_1d", "tensor<11xi4>", "tensor<3xi4>", "9"), "elements of type i4"),
    (structured("linalg.conv_1d", 'tensor<11xi32, "sparse">', "3", "9"), "has an encoding"),
    (
        structured("linalg.conv_1d", "memref<11xi32, affine_map<(i) -> (i mod 11)>>", "memref<3xi32>", "memref<9xi32>"),
        "not strided",
    ),
]


@pytest.mark.parametrize(("text", "reason"), LEFT, ids=[reason for _, reason in LEFT])
def test_what_cannot_be_shown_right_is_left_with_a_reason(text, reason):
    (said,), module = choices(text)
    assert reason in said and str(module) == str(parse_module(text))
    assert reason in explain(only(module), vectorize_conv_patterns())["vectorize_conv"]


def test_the_patterns_work_without_the_pass():
    assert "vector.fma" in names(
        assert_preserved(layer("conv_2d", {"h": 3, "w": 9}, [2, 2]), vectorize_conv_patterns(**NARROW))
    )


def test_the_report_says_what_was_chosen_and_what_was_left(tmp_path, capsys):
    source = tmp_path / "in.mlir"
    source.write_text(
        layer("conv_1d", {"w": 8}, [30]) + "\n" + structured("linalg.dot", "9", "9", "").replace("@f", "@g")
    )
    assert opt.main([str(source), "--vectorize-convs=vector-bits=128,registers=8", "--report"]) == 0
    report = capsys.readouterr().err
    assert re.search(r"in.mlir:\d+:\d+ +linalg.conv_1d +2 x vector<4xf32> along d0\n", report)
    assert re.search(r"linalg.dot +left, since no parallel loop", report)


@pytest.mark.parametrize("option", ["vector-bits=100", "vector-bits=0", "registers=0", "registers=100000"])
def test_options_that_describe_no_core_are_refused(option, tmp_path, capsys):
    (source := tmp_path / "in.mlir").write_text("")
    assert opt.main([str(source), f"--vectorize-convs={option}"]) == 1
    name, value = option.split("=")
    assert re.search(f"{name} must be .*, not {value}", capsys.readouterr().err)
