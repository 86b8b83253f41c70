import re

import pytest
from hypothesis import given, settings

from shapedtypes.dialects import arith, linalg, memref, scf, tensor
from shapedtypes.rewrite import observe
from shapedtypes.strategies import convolution_programs, generic_programs
from shapedtypes.syntax import parse_file, parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import reduce_rank

from ..mlir import mlir_each
from .linalg.programs import TRAPS, function, generic, maps, only, reasons, shapes, structured

ROW = "tensor<1x4xi32>"
IMAGE = "tensor<1x1x6x2xi32>"
SAME = maps("n, h, w, c", "n, h, w, c", "n, h, w, c")
PARALLEL = ", ".join(['"parallel"'] * 4)


def reduced(program):
    """What the pass makes of a program, which computes the same and is a fixed point."""
    after, changes = assert_preserved(program, reduce_rank), []
    with observe(changes.append):
        reduce_rank(after)
    assert not changes
    return after


def names(module):
    return [op.name.partition(".")[2] for op in module.body.block.first.body.block]


def layers(count):
    """Convolutions of height 1, each followed by an elementwise generic."""
    text = "%zero = arith.constant 0 : i32\n"
    for n in range(count):
        text += f"""%empty{n} = tensor.empty() : {IMAGE}
        %init{n} = linalg.fill ins(%zero : i32) outs(%empty{n} : {IMAGE}) -> {IMAGE}
        %conv{n} = linalg.conv_2d_nhwc_hwcf ins({f"%act{n - 1}" if n else "%x0"}, %x1 : {IMAGE}, tensor<1x1x2x2xi32>) outs(%init{n} : {IMAGE}) -> {IMAGE}
        {f"%act{n}" if n < count - 1 else "%y"} = linalg.generic {{indexing_maps = {SAME}, iterator_types = [{PARALLEL}]}} ins(%conv{n} : {IMAGE}) outs(%empty{n} : {IMAGE}) {{
        ^bb0(%v: i32, %unused: i32):
          %relu = arith.maxsi %v, %zero : i32
          linalg.yield %relu : i32
        }} -> {IMAGE}\n"""
    return function([IMAGE, "tensor<1x1x2x2xi32>"], IMAGE, text)


def test_random_programs_compute_the_same_reach_a_fixed_point_and_are_valid_to_mlir():
    outputs = []

    @given(generic_programs() | convolution_programs())
    @settings(max_examples=80)
    def check(program):
        after = reduced(program)
        assert len(list(after.walk(linalg.GenericOp))) <= len(list(program.walk(linalg.GenericOp)))
        outputs.append(print_ir(after))

    check()
    assert [text for text, accepted in zip(outputs, mlir_each(outputs), strict=True) if not accepted] == []


@pytest.mark.parametrize("path", sorted(TRAPS.glob("*.mlir")), ids=lambda path: path.stem)
def test_no_trap_is_miscompiled(path):
    text = print_ir(reduced(parse_file(path)))
    assert [kept for kept in re.findall("// KEEPS: (.*)", path.read_text()) if kept not in text] == []


@pytest.mark.parametrize(
    ("head", "types", "tail", "left", "fields"),
    [
        ("transpose", ["2x1x3", "1x3x2"], "permutation = [1, 2, 0]", ["2x3", "3x2"], {"permutation": (1, 0)}),
        ("transpose", ["memref<2x1x3x4xi32>", "memref<3x4x1x2xi32>"], "permutation = [2, 3, 1, 0]", ["2x3x4", "3x4x2"], {"permutation": (1, 2, 0)}),
        ("broadcast", ["1x3", "1x1x3x2"], "dimensions = [1, 3]", ["3", "3x2"], {"dimensions": (1,)}),
        ("reduce { arith.addi }", ["1x2x1x3", "1x2"], "dimensions = [2, 3]", ["2x3", "2"], {"dimensions": (1,)}),
        ("reduce { arith.addi }", ["2x1", "2"], "dimensions = [1]", ["2", "2"], {"dimensions": ()}),
        ("map { arith.subi }", ["1x?", "1x?", "1x?"], "", ["?", "?", "?"], {}),
        ("fill", ["i32", "1x4"], "-> tensor<1x4xi32>", ["", "4"], {}),
        ("sub", ["4x1", "4x1", "4x1"], "-> tensor<4x1xi32>", ["4", "4", "4"], {}),
        ("copy {cast = #linalg.type_fn<cast_unsigned>}", ["memref<1x4xi8>", "memref<1x4xi32>"], "", ["4", "4"], {"cast": "cast_unsigned"}),
        (f"elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = {maps('i, j, n', 'n, i, j', 'j', 'i, j, n')}", ["3x2x1", "1", "2x1x3"], "-> tensor<2x1x3xi32>", ["3x2", "", "2x3"], {"kind": "sub"}),
        ("softmax dimension(1)", ["tensor<1x4x1xf32>", "tensor<1x4x1xf32>"], "-> tensor<1x4x1xf32>", ["4", "4"], {"dimension": 0}),
    ],
)  # fmt: skip
def test_a_named_op_loses_its_unit_dims_and_keeps_its_name(head, types, tail, left, fields):
    after = reduced(structured(f"linalg.{head}", *types, tail=tail, arrow=False))
    (op,) = [op for op in after.walk() if op.name == f"linalg.{head.split()[0]}"]
    assert (shapes(op), {name: getattr(op, name) for name in fields}) == (left, fields)


def test_a_transpose_that_only_moves_unit_dims_leaves_reshapes():
    after = reduced(structured("linalg.transpose", "1x4", "4x1", tail="permutation = [1, 0]", arrow=False))
    assert names(after) == ["collapse_shape", "expand_shape", "return"]


def test_a_concatenation_keeps_the_dim_that_it_joins_along():
    types = ["tensor<1x1x2xi32>", "tensor<1x1x2xi32>"]
    text = f"%y = tensor.concat dim(1) %x0, %x1 : ({', '.join(types)}) -> tensor<1x2x2xi32>"
    op = only(reduced(function(types, "tensor<1x2x2xi32>", text)), tensor.ConcatOp)
    assert (shapes(op), op.dim) == (["1x2", "1x2"], 0)


def test_a_chain_of_different_ops_is_reshaped_only_at_its_ends():
    text = f"""%zero = arith.constant 0 : i32
    %e = tensor.empty() : {ROW}
    %f = linalg.fill ins(%zero : i32) outs(%e : {ROW}) -> {ROW}
    %m = linalg.matmul ins(%x0, %x1 : {ROW}, tensor<4x4xi32>) outs(%f : {ROW}) -> {ROW}
    %a = linalg.add ins(%m, %x0 : {ROW}, {ROW}) outs(%e : {ROW}) -> {ROW}
    %s = tensor.extract_slice %a[0, 1] [1, 2] [1, 1] : {ROW} to tensor<1x2xi32>
    %p = tensor.pad %s low[0, 1] high[0, 1] {{ ^bb0(%i: index, %j: index): tensor.yield %zero : i32 }} : tensor<1x2xi32> to {ROW}
    %q = arith.muli %p, %a : {ROW}
    %r = tensor.insert_slice %s into %q[0, 0] [1, 2] [1, 1] : tensor<1x2xi32> into {ROW}
    %y = tensor.concat dim(1) %r, %a : ({ROW}, {ROW}) -> tensor<1x8xi32>"""
    after = reduced(function([ROW, "tensor<4x4xi32>"], "tensor<1x8xi32>", text))
    assert only(after, tensor.CollapseShapeOp).source.name == "x0"
    assert only(after, tensor.ExpandShapeOp).source is only(after, tensor.ConcatOp).result
    assert {"m", "a", "s", "p", "q", "r", "y"} <= {value.name for op in after.walk() for value in op.results}


def test_a_chain_on_buffers_has_one_view_of_each():
    buffer = "memref<1x4xi32>"
    op = f"linalg.sub ins(%x0, %x1 : {buffer}, {buffer}) outs(%x1 : {buffer})\n"
    after = reduced(function([buffer, buffer], None, op * 3))
    assert len(list(after.walk(memref.CollapseShapeOp))) == 2


def test_nested_loops_carry_a_tensor_at_the_lower_rank():
    text = f"""%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c3 = arith.constant 3 : index
    %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%outer = %x0) -> {ROW} {{
      %z = scf.for %j = %c0 to %c3 step %c1 iter_args(%inner = %outer) -> {ROW} {{
        %e = tensor.extract %inner[%c0, %j] : {ROW}
        %f = linalg.fill ins(%e : i32) outs(%inner : {ROW}) -> {ROW}
        %sum = arith.addi %inner, %f : {ROW}
        scf.yield %sum : {ROW}
      }} {{note}}
      scf.yield %z : {ROW}
    }}"""
    after = reduced(function([ROW], ROW, text))
    outer, inner = after.walk(scf.ForOp)
    assert "1x4" not in str(outer)
    assert (inner.carried[0].name, inner.results[0].name, list(inner.attributes)) == ("inner", "z", ["note"])


def test_a_select_of_tensors_keeps_its_scalar_condition():
    after = reduced(function(["i1", ROW, ROW], ROW, f"%y = arith.select %x0, %x1, %x2 : {ROW}"))
    assert shapes(only(after, arith.SelectOp)) == ["", "4", "4"]


def test_a_convolution_stays_named_with_its_batch_and_starts_from_a_fill():
    after = reduced(layers(2))
    for conv in after.walk(linalg.ConvolutionOp):
        assert (conv.name, shapes(conv)) == ("linalg.conv_1d_nwc_wcf", ["1x6x2", "1x2x2", "1x6x2"])
        assert isinstance(conv.init.producer, linalg.FillOp)
    assert [shapes(op) for op in after.walk(linalg.GenericOp)] == [["6x2", "6x2"]] * 2


def test_each_op_of_a_layer_is_rewritten_once():
    module, changes = parse_module(layers(10)), []
    with observe(changes.append):
        reduce_rank(module)
    rewritten = [change.op.name for change in changes if change.author.startswith(("pattern", "the fold"))]
    assert rewritten == ["linalg.conv_2d_nhwc_hwcf", "linalg.generic"] * 10


def test_a_fill_that_two_convolutions_share_is_not_made_twice():
    out = "tensor<1x3xi32>"
    text = f"""%f = linalg.fill ins(%x0 : i32) outs(%x1 : {out}) -> {out}
    %tall = linalg.conv_2d ins(%x2, %x4 : tensor<2x4xi32>, tensor<2x2xi32>) outs(%f : {out}) -> {out}
    %flat = linalg.conv_2d ins(%x1, %x3 : {out}, tensor<1x1xi32>) outs(%f : {out}) -> {out}
    %y = arith.addi %tall, %flat : {out}"""
    after = reduced(function(["i32", out, "tensor<2x4xi32>", "tensor<1x1xi32>", "tensor<2x2xi32>"], out, text))
    filled = only(after, linalg.FillOp).result
    assert only(after, linalg.Conv2DOp).init is filled
    assert only(after, linalg.Conv1DOp).init.producer.source is filled


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (structured("linalg.conv_2d_nhwc_fhwc", "1x1x4x2", "3x1x2x2", "1x1x3x3"), "no named op of a lower rank"),
        (structured("linalg.sub", "1x4", "?x4", "1x4"), "operand 1, tensor<?x4xi32>, has a dim that is not a unit dim"),
        (
            structured(
                f"linalg.elementwise kind=#linalg.elementwise_kind<add> indexing_maps = {maps('i, j', 'i, j', 'i, j', 'i, 0')}",
                "2x3",
                "2x3",
                "2x1",
            ),
            "no named op",
        ),
        (generic("i", ["i, 0", "i"], "tensor<4x1xi32, [1]>", "4"), "the encoding [1] does not say"),
    ],
)
def test_an_op_that_is_left_alone_has_a_reason(program, reason):
    assert reason in reasons(program)
    assert print_ir(reduced(program)) == print_ir(parse_module(program))
