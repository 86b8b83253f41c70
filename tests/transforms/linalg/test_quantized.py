"""Quantized axes move with their dims, and the code that MLIR compiles gives the same numbers."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st

from shapedtypes import DYNAMIC, RankedTensorType, UniformQuantizedType, f32, i8, ui8, with_element_type
from shapedtypes.checking import compare
from shapedtypes.dialects import bufferization, func, quant, tensor
from shapedtypes.ir import ELEMENTWISE, PURE, Operation, Value, operand, result
from shapedtypes.rewrite import run_passes
from shapedtypes.strategies.parts import quantized_types
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import inline, reduce_rank
from tools.fuzz.compiling import numbers_in, printed_by_each

from ...mlir import mlir_each, mlir_opt, tool
from ...running import printed_by_us
from ...types.test_peers import drawn

AXIS = "!quant.uniform<i8:f32:2, {0.5, 0.25:1}>"


def reduced(text):
    module = parse_module(text)
    run_passes(module, [reduce_rank])
    return module


def compiled(texts):
    tool("mlir-runner")
    return printed_by_each(
        mlir_each(
            texts, "--lower-quant-ops", "--strip-func-quant-types", "--canonicalize", "--convert-elementwise-to-linalg"
        )
    )


def with_main(function, given, made):
    """`@main` passes `@f` small numbers in the shape `given`, through a cast to its type, and prints its result."""
    stated = parse_module(function).body.block.first.function_type
    (argument,), (outcome,) = stated.inputs, stated.results
    numbers = (
        (np.arange(math.prod(given)) * 5 % 7).reshape(given).astype(int if argument.element_type is not f32 else float)
    )
    static, flat = (
        RankedTensorType(given, argument.element_type),
        RankedTensorType([math.prod(made)], outcome.element_type),
    )
    lines = [f"%c{n} = arith.constant {n} : index" for n in range(max(made))]
    for n, place in enumerate(np.ndindex(*made)):
        lines.append(f"%e{n} = tensor.extract %y[{', '.join(f'%c{at}' for at in place)}] : {outcome}")
        lines.append(f"vector.print %e{n} : {flat.element_type}")
    printing = "\n".join(lines)
    return f"""{function}
    func.func @main() {{
      %k = arith.constant dense<{numbers.tolist()}> : {static}
      %x = tensor.cast %k : {static} to {argument}
      %y = func.call @f(%x) : {stated}
      {printing}
      return
    }}"""


@st.composite
def quantizing_programs(draw):
    """A quantization or a dequantization beside arithmetic, with a quantized tensor across a call."""
    sizes = draw(st.lists(st.sampled_from([1, 1, 2, 4]), min_size=2, max_size=4))
    drawn_type = draw(quantized_types(sizes).filter(lambda found: found.quantized_dims))
    element = (
        UniformQuantizedType(
            draw(st.sampled_from([i8, ui8])),
            f32,
            drawn_type.scales,
            drawn_type.zero_points,
            axis=drawn_type.axis,
            block_sizes=drawn_type.block_sizes,
            scales_shape=drawn_type.scales_shape,
            storage_range=draw(st.sampled_from([None, (1, 9)])),
        )
        if draw(st.integers(0, 3))
        else UniformQuantizedType(i8, f32, 0.25, 2)
    )
    q = RankedTensorType([DYNAMIC if size > 1 and draw(st.booleans()) else size for size in sizes], element)
    floats, integers = with_element_type(q, f32), with_element_type(q, i8)
    if draw(st.booleans()):
        text = f"""func.func @f(%x: {floats}) -> {integers} {{
          %q = func.call @g(%x) : ({floats}) -> {q}
          %y = quant.scast %q : {q} to {integers}
          return %y : {integers}
        }}
        func.func @g(%x: {floats}) -> {q} {{
          %twice = arith.addf %x, %x : {floats}
          %q = quant.qcast %twice : {floats} to {q}
          return %q : {q}
        }}"""
    else:
        text = f"""func.func @f(%x: {integers}) -> {floats} {{
          %q = quant.scast %x : {integers} to {q}
          %y = func.call @g(%q) : ({q}) -> {floats}
          return %y : {floats}
        }}
        func.func @g(%q: {q}) -> {floats} {{
          %y = quant.dcast %q : {q} to {floats}
          %twice = arith.addf %y, %y : {floats}
          return %twice : {floats}
        }}"""
    return with_main(text, sizes, sizes), q


@pytest.mark.slow
def test_random_casts_lose_all_unit_dims_without_scales_and_compile_to_the_same_numbers():
    programs = drawn(quantizing_programs(), 30)
    outputs, moved = [], 0
    for text, before in programs:
        module = reduced(text)
        (cast,) = [op for op in module.walk(quant.QuantCastOp) if not isinstance(op, quant.StorageCastOp)]
        (after,) = [side.type for side in (cast.source, cast.result) if side.type.element_type is not f32]
        assert set(after.unit_dims) <= set(after.element_type.quantized_dims)
        moved += after.element_type is not before.element_type
        outputs.append(str(module))
    expected = [numbers_in(printed_by_us(text)) for text, _ in programs]
    assert compiled([text for text, _ in programs]) == expected
    assert compiled(outputs) == expected
    assert moved >= 8


CHAIN = f"""func.func @f(%x: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {{
  %q = quant.qcast %x : tensor<1x3x2xf32> to tensor<1x3x2x{AXIS}>
  %n = quant.scast %q : tensor<1x3x2x{AXIS}> to tensor<1x3x2xi8>
  %sum = arith.addi %n, %n : tensor<1x3x2xi8>
  %r = quant.scast %sum : tensor<1x3x2xi8> to tensor<1x3x2x{AXIS}>
  %y = quant.dcast %r : tensor<1x3x2x{AXIS}> to tensor<1x3x2xf32>
  return %y : tensor<1x3x2xf32>
}}"""


def test_a_chain_is_reshaped_only_at_its_ends():
    names = [op.name.partition(".")[2] for op in reduced(CHAIN).walk()][2:]
    assert names == ["collapse_shape", "qcast", "scast", "addi", "scast", "dcast", "expand_shape", "return"]
    assert_preserved(parse_module(CHAIN), reduce_rank, must_apply=True, prove=True)


def test_the_check_finds_the_size_of_a_dynamic_axis_and_a_scale_in_the_wrong_place():
    def program(scales):
        q = f"tensor<1x?x?x!quant.uniform<i8:f32:2, {{{', '.join(map(str, scales))}}}>>"
        return f"""func.func @f(%n: tensor<1x?x?xi8>, %x: tensor<1x?x?xf32>) -> tensor<1x?x?xf32> {{
          %q = quant.scast %n : tensor<1x?x?xi8> to {q}
          %y = quant.dcast %q : {q} to tensor<1x?x?xf32>
          %sum = arith.addf %x, %y : tensor<1x?x?xf32>
          return %sum : tensor<1x?x?xf32>
        }}"""

    scales = [n + 0.5 for n in range(37)]
    assert_preserved(program(scales), reduce_rank, must_apply=True, prove=True)
    verdicts = compare(parse_module(program(scales)), parse_module(program(scales[::-1]))).verdicts
    assert [verdict.kind for verdict in verdicts.values()] == ["differs"]


def test_a_quantization_that_loses_precision_still_does_once_nothing_stands_before_the_dequantization():
    wide, row = "!quant.uniform<i8:f32:1, {4.0, 2.0}>", "!quant.uniform<i8:f32:0, {4.0, 2.0}>"
    function = f"""func.func @f(%x: tensor<1x2xf32>) -> tensor<2xf32> {{
      %q = quant.qcast %x : tensor<1x2xf32> to tensor<1x2x{wide}>
      %n = quant.scast %q : tensor<1x2x{wide}> to tensor<1x2xi8>
      %m = tensor.collapse_shape %n [[0, 1]] : tensor<1x2xi8> into tensor<2xi8>
      %r = quant.scast %m : tensor<2xi8> to tensor<2x{row}>
      %y = quant.dcast %r : tensor<2x{row}> to tensor<2xf32>
      return %y : tensor<2xf32>
    }}"""
    text = with_main(function, [1, 2], [2])
    assert compiled([text, str(reduced(text))]) == [["0", "4"]] * 2


def test_a_pair_that_mlir_leaves_out_is_still_a_pair():
    function = f"""func.func @f(%x: tensor<1x1x2xf32>) -> tensor<1x1x2xf32> {{
      %q = quant.qcast %x : tensor<1x1x2xf32> to tensor<1x1x2x{AXIS}>
      %y = quant.dcast %q : tensor<1x1x2x{AXIS}> to tensor<1x1x2xf32>
      return %y : tensor<1x1x2xf32>
    }}"""
    (last,) = reduced(function).walk(quant.DequantizeCastOp)
    assert isinstance(last.source.producer, quant.QuantizeCastOp) and last.result.type.shape == (2,)


class ReluOp(Operation, name="quantized_test.relu", traits=(PURE, ELEMENTWISE)):
    source: Value = operand()
    result: Value = result(type="source")


def test_a_users_op_in_a_loop_gets_the_moved_axis():
    wide = f"tensor<1x3x2x{AXIS}>"
    module = reduced(
        f"""func.func @f(%q: {wide}, %low: index, %n: index) -> {wide} {{
      %last = scf.for %i = %low to %n step %n iter_args(%t = %q) -> {wide} {{
        %r = "quantized_test.relu"(%t) : ({wide}) -> {wide}
        scf.yield %r : {wide}
      }}
      return %last : {wide}
    }}"""
    )
    (relu,) = module.walk(ReluOp)
    assert (relu.result.type.shape, relu.result.type.element_type.axis) == ((3, 2), 1)
    assert [op.name for op in relu.block] == [relu.name, "scf.yield"]
    mlir_opt(str(module))


def test_slices_and_copies_move_the_integers():
    whole, part = f"tensor<1x3x2x{AXIS}>", f"tensor<1x1x2x{AXIS}>"
    text = f"""func.func @f(%q: {whole}) -> {whole} {{
      %row = tensor.extract_slice %q[0, 1, 0] [1, 1, 2] [1, 1, 1] : {whole} to {part}
      %e = tensor.empty() : {part}
      %copy = linalg.copy ins(%row : {part}) outs(%e : {part}) -> {part}
      %y = tensor.insert_slice %copy into %q[0, 2, 0] [1, 1, 2] [1, 1, 1] : {part} into {whole}
      return %y : {whole}
    }}"""
    (taken,) = reduced(text).walk(tensor.ExtractSliceOp)
    assert str(taken.result.type) == "tensor<2xi8>"
    assert_preserved(parse_module(text), reduce_rank, must_apply=True, prove=True)


def test_an_axis_that_fits_no_dim_stays_where_it_is():
    odd = f"tensor<1x3x{AXIS}>"
    text = f"""func.func @f(%q: {odd}) -> ({odd}, tensor<1x1x{AXIS}>) {{
      %r = "quantized_test.relu"(%q) : ({odd}) -> {odd}
      %s = tensor.extract_slice %q[0, 1] [1, 1] [1, 1] : {odd} to tensor<1x1x{AXIS}>
      return %r, %s : {odd}, tensor<1x1x{AXIS}>
    }}"""
    assert str(reduced(text)) == str(parse_module(text))


Q = "!quant.uniform<i8:f32, 0.3>"
JOINED_BY_INLINING = f"""func.func private @quantize(%x: f32) -> {Q} {{
  %q = quant.qcast %x : f32 to {Q} loc(unknown)
  return %q : {Q}
}}
func.func private @dequantize(%q: {Q}) -> f32 {{
  %x = quant.dcast %q : {Q} to f32 loc(unknown)
  return %x : f32
}}
func.func @with_pairs_of_its_own(%x: f32) -> {Q} {{
  %q = quant.qcast %x : f32 to {Q} loc(unknown)
  %y = quant.dcast %q : {Q} to f32 loc(unknown)
  %r = quant.qcast %y : f32 to {Q} loc(unknown)
  return %r : {Q}
}}
func.func @main() {{
  %x = arith.constant 4.6 : f32
  %q = func.call @quantize(%x) : (f32) -> {Q}
  %y = func.call @dequantize(%q) : ({Q}) -> f32
  %r = func.call @quantize(%y) : (f32) -> {Q}
  %n = quant.scast %r : {Q} to i8
  vector.print %y : f32
  vector.print %n : i8
  return
}}"""


def test_scalar_casts_stay_apart_also_under_mlirs_canonicalizer_and_beside_pairs_at_their_location():
    module = parse_module(JOINED_BY_INLINING)
    inline(module)
    assert compiled([JOINED_BY_INLINING, *mlir_each([str(module)], "--canonicalize")]) == [["4.5", "14"]] * 2
    untouched = next(module.walk(func.FuncOp))
    assert [op.name for op in untouched.body.block] == ["quant.qcast", "quant.dcast", "quant.qcast", "func.return"]


def test_no_size_is_asked_and_no_copy_is_made_of_a_quantized_tensor():
    wide = f"tensor<1x?x{Q}>"
    module = reduced(
        f"""func.func @f(%q: {wide}, %i: index, %n: index) -> {wide} {{
      %s = scf.index_switch %i -> {wide} case 1 {{ scf.yield %q : {wide} }} default {{
        %other = "quantized_test.relu"(%q) : ({wide}) -> {wide}
        scf.yield %other : {wide}
      }}
      %last = scf.for %j = %i to %n step %n iter_args(%t = %s) -> {wide} {{
        %r = "quantized_test.relu"(%t) : ({wide}) -> {wide}
        scf.yield %r : {wide}
      }}
      return %last : {wide}
    }}"""
    )
    asked = [op.operands[0].type.element_type for op in module.walk(tensor.DimOp)]
    copied = [op.result.type.element_type for op in module.walk(bufferization.AllocTensorOp)]
    assert set(asked) == set(copied) == {i8}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("limits", ["<-128:100>", "<-127:127>"])
def test_the_check_finds_a_narrower_range(limits, seed):
    def program(limits):
        q = f"tensor<2x!quant.uniform<i8{limits}:f32, 0.5>>"
        return parse_module(f"""func.func @f(%x: tensor<2xf32>) -> tensor<2xi8> {{
          %q = quant.qcast %x : tensor<2xf32> to {q}
          %n = quant.scast %q : {q} to tensor<2xi8>
          return %n : tensor<2xi8>
        }}""")

    assert compare(program(""), program(limits), seed=seed).verdicts["f"].kind == "differs"


def test_a_tensor_that_a_switch_hands_on_through_a_pair_is_not_overwritten():
    q = "tensor<2x!quant.uniform<i8:f32, 1.0>>"
    function = f"""func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {{
      %c0 = arith.constant 0 : index
      %first = tensor.extract %x[%c0] : tensor<2xf32>
      %whole = arith.fptosi %first : f32 to i32
      %n = arith.index_cast %whole : i32 to index
      %s = scf.index_switch %n -> tensor<2xf32> case 0 {{
        %q = quant.qcast %x : tensor<2xf32> to {q}
        %y = quant.dcast %q : {q} to tensor<2xf32>
        scf.yield %y : tensor<2xf32>
      }} default {{
        %z = arith.addf %x, %x : tensor<2xf32>
        scf.yield %z : tensor<2xf32>
      }}
      %nine = arith.constant 9.0 : f32
      %r = tensor.insert %nine into %s[%n] : tensor<2xf32>
      %sum = arith.addf %r, %x : tensor<2xf32>
      return %sum : tensor<2xf32>
    }}"""
    text = with_main(function, [2], [2])
    before, after = compiled([text, str(reduced(text))])
    assert after == ["9", "10"] != before


def test_a_second_run_changes_nothing_where_a_pair_was_kept_apart():
    q = "tensor<2x!quant.uniform<i8:f32, 4.0>>"
    once = reduced(f"""func.func @f(%x: tensor<2xf32>) -> (tensor<2xi8>, tensor<2xf32>) {{
      %q = quant.qcast %x : tensor<2xf32> to {q}
      %n = quant.scast %q : {q} to tensor<2xi8>
      %r = quant.scast %n : tensor<2xi8> to {q}
      %y = quant.dcast %r : {q} to tensor<2xf32>
      return %n, %y : tensor<2xi8>, tensor<2xf32>
    }}""")
    assert any(once.walk(bufferization.AllocTensorOp)) and str(reduced(str(once))) == str(once)
