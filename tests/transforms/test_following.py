"""The passes make no new type under an encoding, element type or layout that cannot follow its dims."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapedtypes import MemRefType, RankedTensorType, transforms
from shapedtypes import strategies as sts
from shapedtypes.dialects import tensor
from shapedtypes.interpreter import run
from shapedtypes.ir import IRError
from shapedtypes.rewrite import apply_patterns, explain, pattern, run_passes
from shapedtypes.syntax import parse_module

from ..mlir import mlir_each, mlir_opt
from ..types.test_peers import drawn

PASSES = [
    lambda module: transforms.linalg_downscale_conv(module, tile=True),
    transforms.canonicalize,
    transforms.vector_flatten_transfers,
    transforms.reduce_rank,
]
programs = st.one_of(
    sts.convolution_programs(),
    sts.generic_programs(),
    sts.slice_programs(),
    sts.reshape_programs(),
    sts.transfer_programs(),
)


def types_with(marker, module):
    found = {type for op in module.walk() for type in (*op.operand_types, *op.result_types)}
    return {type for type in found if marker in str(type) and isinstance(type, RankedTensorType | MemRefType)}


@settings(max_examples=120)
@given(programs)
def test_no_pass_makes_a_new_type_under_a_foreign_encoding_or_layout(program):
    text = re.sub(r'(tensor<[^<>,]*)(, "tag")?>', r"\1, #my.dims<1, 2>>", str(program))
    text = re.sub(r"(memref<[^<>,]*(, strided<[^<>]*>)?)(, [^<>]+)?>", r"\1, #my.dims<1, 2>>", text)
    module = parse_module(re.sub(r"(dense<[^<>]*> : tensor<[^<>,]*), #my.dims<1, 2>(>[,}])", r"\1\2", text))
    before = types_with("#my.dims", module)
    run_passes(module, PASSES)
    new = types_with("#my.dims", module) - before
    # Where a layout stands before it, the attribute is a memory space.
    assert not new or any(getattr(type, "layout", None) for type in before)


def encoded(kind, shape):
    sizes = shape.split("x")[:-1]
    if kind == "bounds":
        return f"tensor<{shape}, #stablehlo.bounds<{', '.join('9' if size == '?' else '?' for size in sizes)}>>"
    dims = [f"d{n}" for n in range(len(sizes))]
    levels = ", ".join(f"{dim} : {'compressed' if dim is dims[-1] else 'dense'}" for dim in dims)
    return f"tensor<{shape}, #sparse_tensor.encoding<{{ map = ({', '.join(dims)}) -> ({levels}) }}>>"


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "least"), [("bounds", 10), ("sparse", 0)])
def test_passes_have_an_encoding_that_can_follow_do_so(kind, least):
    """A sparse result keeps its rank, and here every tensor is sparse."""
    texts, narrowed = [], 0
    for program in drawn(sts.convolution_programs() | sts.generic_programs() | sts.slice_programs(), 90):
        text = re.sub(r'tensor<((?:[\d?]+x)+\w+)(, "tag")?>', lambda found: encoded(kind, found[1]), str(program))
        try:
            module = parse_module(text)
        except IRError:  # the attribute of an op now has an encoding too
            continue
        before = types_with("#s", module)
        run_passes(module, PASSES)
        narrowed += bool(types_with("#s", module) - before)
        for type in types_with("#s", module):
            type.encoding.verify_shape(type.shape)
        texts += text, str(module)
    accepted = mlir_each(texts)
    assert narrowed >= least and all(
        after for before, after in zip(accepted[::2], accepted[1::2], strict=True) if before
    )


def test_a_sparse_input_loses_its_unit_dim_and_mlir_still_compiles_it():
    csr, dense = encoded("sparse", "1x4xf32"), "tensor<1x4xf32>"
    text = f"""func.func @f(%a: {csr}, %b: {dense}, %s: {csr}) -> ({dense}, {csr}) {{
      %y = linalg.add ins(%a, %b : {csr}, {dense}) outs(%b : {dense}) -> {dense}
      %e = tensor.empty() : {csr}
      %z = linalg.mul ins(%a, %s : {csr}, {csr}) outs(%e : {csr}) -> {csr}
      return %y, %z : {dense}, {csr}
    }}"""
    module = parse_module(text)
    transforms.reduce_rank(module)
    assert [op.results[0].type.rank for op in module.walk() if op.name.startswith("linalg.")] == [1, 2]
    mlir_opt(str(module), "--sparsifier")


QUANTIZED = """
!q = !quant.uniform<i8:f32:2, {0.5, 4.0}>
func.func @f(%a: tensor<1x2x2x!q>, %b: tensor<1x3x2x!q>, %z: !q) -> (tensor<1x5x2x!q>, tensor<1x?x2x!q>, tensor<1x3x2x!q>) {
  %c1 = arith.constant 1 : index
  %joined = tensor.concat dim(1) %a, %b : (tensor<1x2x2x!q>, tensor<1x3x2x!q>) -> tensor<1x5x2x!q>
  %part = tensor.extract_slice %b[0, 1, 0] [1, %c1, 2] [1, 1, 1] : tensor<1x3x2x!q> to tensor<1x?x2x!q>
  %padded = tensor.pad %a low[0, 1, 0] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %z : !q
  } : tensor<1x2x2x!q> to tensor<1x3x2x!q>
  return %joined, %part, %padded : tensor<1x5x2x!q>, tensor<1x?x2x!q>, tensor<1x3x2x!q>
}"""


def test_tensors_that_are_quantized_along_an_axis_move_as_integers_unless_a_scalar_has_that_type():
    module = parse_module(QUANTIZED)
    run_passes(module, PASSES)
    (concat,), (pad,) = module.walk(tensor.ConcatOp), module.walk(tensor.PadOp)
    assert str(concat.result.type) == "tensor<5x2xi8>" and pad.result.type.shape == (1, 3, 2)
    mlir_opt(str(module))


def test_they_lose_the_unit_dims_that_come_after_the_axis():
    text = QUANTIZED.replace(":2, {0.5, 4.0}", ":0, {0.5}").replace("x2x!q", "x1x!q").replace("%c1, 2]", "%c1, 1]")
    module = parse_module(
        text.replace("tensor<1x", "tensor<2x").replace("{0.5}", "{0.5, 4.0}").replace("[1, %c1", "[2, %c1")
    )
    run_passes(module, PASSES)
    (concat,) = module.walk(tensor.ConcatOp)
    assert concat.result.type.shape == (2, 5)
    mlir_opt(str(module))


def test_tensors_that_are_quantized_as_a_whole_lose_their_unit_dims():
    module = parse_module(QUANTIZED.replace(":2, {0.5, 4.0}", ", 0.5"))
    run_passes(module, PASSES)
    (concat,) = module.walk(tensor.ConcatOp)
    assert concat.result.type.shape == (5, 2)
    mlir_opt(str(module))


def test_a_pattern_whose_builder_refuses_does_not_match():
    @pattern
    def flatten(op: tensor.ConcatOp, b):
        return tensor.EmptyOp(op.result.type.builder().drop_dim(2).build())

    module = parse_module(QUANTIZED)
    assert not apply_patterns(module, [flatten], fold=False)
    assert explain(next(module.walk(tensor.ConcatOp)), [flatten])["flatten"].endswith("call set_element_type")


@pytest.mark.parametrize("space", ["#llvm.address_space<3>", "#gpu.address_space<workgroup>"])
def test_views_of_a_buffer_in_a_foreign_memory_space_verify_and_run(space):
    text = """
    func.func @f(%m: memref<1x2x2xi32, S>) -> (i32, index) {
      %c1 = arith.constant 1 : index
      %flat = memref.collapse_shape %m [[0, 1, 2]] : memref<1x2x2xi32, S> into memref<4xi32, S>
      %square = memref.expand_shape %flat [[0, 1]] output_shape [2, 2] : memref<4xi32, S> into memref<2x2xi32, S>
      %again = memref.reinterpret_cast %square to offset: [0], sizes: [2, 2], strides: [2, 1] : memref<2x2xi32, S> to memref<2x2xi32, S>
      %turned = memref.transpose %again (i, j) -> (j, i) : memref<2x2xi32, S> to memref<2x2xi32, strided<[1, 2]>, S>
      %row = memref.subview %turned[0, 0] [1, 2] [1, 1] : memref<2x2xi32, strided<[1, 2]>, S> to memref<2xi32, strided<[2]>, S>
      %vague = memref.cast %flat : memref<4xi32, S> to memref<?xi32, strided<[?]>, S>
      %base, %offset, %size, %stride = memref.extract_strided_metadata %flat : memref<4xi32, S> -> memref<i32, S>, index, index, index
      %x = memref.load %row[%c1] : memref<2xi32, strided<[2]>, S>
      return %x, %stride : i32, index
    }""".replace("S>", f"{space}>")
    module = parse_module(text)
    run_passes(module, PASSES)
    for program in parse_module(text), module:
        assert [result.tolist() for result in run(program, [[[1, 2], [3, 4]]])] == [3, 1]
    mlir_opt(str(module))
