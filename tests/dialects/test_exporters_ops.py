"""The ops that TOSA's lowering and torch-mlir leave beside linalg."""

import numpy as np
import pytest

from shapedtypes.interpreter import UnsupportedError
from shapedtypes.ir import Effect, IRError
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import reduce_rank
from tests.dialects.one_liners import assert_prints_as_mlir, disagreements, program
from tests.mlir import assert_refused, assert_round_trips, mlir_opt, peer_output
from tests.running import compute

ROW = "tensor<1x64xi32>"
SCALE = f"""func.func @f(%x: {ROW}, %m: {ROW}, %s: tensor<1x64xi8>) -> {ROW} {{
  %r = tosa.apply_scale %x, %m, %s {{rounding_mode = MODE}} : ({ROW}, {ROW}, tensor<1x64xi8>) -> {ROW}
  return %r : {ROW}
}}"""
SCALINGS = [
    "%r = tosa.apply_scale %x{i48}, %m{i32}, %s{i8} {a.b = 1, rounding_mode = SINGLE_ROUND} : (i48, i32, i8) -> i32",
    "%r = tosa.apply_scale %x{vector<4xi32>}, %x, %s{vector<4xi8>} {rounding_mode = INEXACT_ROUND}"
    " : (vector<4xi32>, vector<4xi32>, vector<4xi8>) -> vector<4xi32>",
]
SCALINGS = [*map(program, SCALINGS), SCALE.replace("MODE", "DOUBLE_ROUND")]
SCAN = """%r:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%x : tensor<2x3xi64>) \
outs(%x, %a : tensor<2x3xi64>, tensor<2xi64>) {
    ^bb0(%total: i64, %term: i64):
      %next = arith.subi %total, %term : i64
      tm_tensor.yield %next : i64
    } -> tensor<2x3xi64>, tensor<2xi64>"""
ON_TENSORS = f"""module {{
  func.func @f(%x: tensor<2x3xi64>, %a: tensor<2xi64>) -> (tensor<2x3xi64>, tensor<2xi64>) {{
    {SCAN}
    return %r#0, %r#1 : tensor<2x3xi64>, tensor<2xi64>
  }}
}}
"""
ON_BUFFERS = f"""func.func @f(%x: memref<2x3xi64>, %a: memref<2xi64>) -> (memref<2x3xi64>, memref<2xi64>) {{
  %y = memref.alloc() : memref<2x3xi64>
  {SCAN[len("%r:2 = ") : SCAN.index(" -> ")].replace("tensor<", "memref<").replace("outs(%x", "outs(%y")}
  return %y, %a : memref<2x3xi64>, memref<2xi64>
}}"""


def scan_inputs():
    return np.int64([[1, 2, 4], [8, 16, 32]]), np.int64([100, 200])


def test_apply_scale_round_trips_and_is_verified_as_in_mlir():
    assert_round_trips(SCALINGS)
    assert_prints_as_mlir(SCALINGS)
    assert disagreements(SCALINGS, 60) == []
    assert_refused([(SCALE.replace("{rounding_mode = MODE}", ""), "needs the attribute 'rounding_mode'")])


@pytest.mark.parametrize("stated", ["{double_round = true}", "rounding_mode<DOUBLE_ROUND>"])
def test_apply_scale_keeps_the_form_of_another_version(stated):
    text = SCALE.replace("{rounding_mode = MODE}", stated)
    assert f"%s {stated} : (" in print_ir(parse_module(text))
    inputs = [np.full((1, 64), number, dtype) for number, dtype in [(1, np.int32), (2**30, np.int32), (32, np.int8)]]
    assert compute(text, *inputs) == [[[1] * 64]]  # a quarter, which only the second rounding takes up to 1


@pytest.mark.parametrize("mode", ["SINGLE_ROUND", "DOUBLE_ROUND"])
def test_apply_scale_computes_what_mlir_lowers_it_to(mode):
    rng, text = np.random.default_rng(0), SCALE.replace("MODE", mode)
    values = rng.integers(-(2**31), 2**31, (1, 64), np.int32) >> rng.integers(0, 31, (1, 64), np.int32)
    inputs = values, rng.integers(0, 2**31, (1, 64), np.int32), rng.integers(28, 36, (1, 64), np.int8)
    lowered = mlir_opt(text, "--tosa-to-arith=include-apply-rescale")
    assert "tosa" not in lowered
    assert compute(text, *inputs) == compute(lowered, *inputs)


def test_inexact_rounding_is_not_guessed():
    with pytest.raises(UnsupportedError, match="INEXACT_ROUND"):
        compute(SCALE.replace("MODE", "INEXACT_ROUND"), *[np.ones((1, 64), kind) for kind in ("i4", "i4", "i1")])


def test_apply_scale_on_tensors_loses_its_unit_dims():
    module = parse_module(SCALE.replace("MODE", "DOUBLE_ROUND"))
    reduce_rank(module)
    assert "-> tensor<64xi32>" in mlir_opt(print_ir(module))


def test_a_scan_prints_as_it_was_read_and_writes_only_buffers():
    assert print_ir(parse_module(ON_TENSORS)) == ON_TENSORS
    scans = [op for text in (ON_TENSORS, ON_BUFFERS) for op in parse_module(text).walk() if op.name == "tm_tensor.scan"]
    assert [op.effect() for op in scans] == [Effect.NONE, Effect.WRITE]
    assert_preserved(ON_TENSORS, reduce_rank)


@pytest.mark.parametrize("text", [ON_TENSORS, ON_BUFFERS], ids=["tensors", "buffers"])
def test_a_scan_combines_the_total_with_each_element(text):
    assert compute(text, *scan_inputs()) == [[[1, -1, -5], [8, -8, -40]], [-5, -40]]
    assert compute(text.replace("true", "false"), *scan_inputs()) == [[[100, 99, 97], [200, 192, 176]], [97, 176]]


@pytest.mark.parametrize("inclusive", ["true", "false"])
def test_a_scan_computes_what_torch_mlir_lowers_it_to(inclusive):
    text = ON_BUFFERS.replace("true", inclusive)
    lowered = peer_output("torch-mlir-opt", print_ir(parse_module(text), generic=True), "--tm-tensor-to-loops")
    assert "tm_tensor" not in lowered
    assert compute(text, *scan_inputs()) == compute(lowered, *scan_inputs())


def test_a_scan_whose_body_cannot_run_on_whole_rows_runs_element_by_element():
    region = "scf.execute_region -> i64 { %d = arith.subi %total, %term : i64 scf.yield %d : i64 }"
    text = ON_TENSORS.replace("arith.subi %total, %term : i64", region)
    assert compute(text, *scan_inputs()) == compute(ON_TENSORS, *scan_inputs())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dimension(1)", "dimension(2)", "scans along dim 2"),
        ("tensor<2xi64>", "tensor<3xi64>", "3"),
        ("tensor<2xi64>", "tensor<2xi32>", "same element type"),
        ("yield %next : i64", "yield", "its body yields"),
    ],
)
def test_a_scan_that_does_not_fit_its_operands_is_refused(old, new, message):
    with pytest.raises(IRError, match=f"'tm_tensor.scan' .*{message}"):
        parse_module(ON_TENSORS.replace(old, new))
