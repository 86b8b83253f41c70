import numpy as np
import pytest
from hypothesis import given, settings

from shapedtypes.dialects import linalg, memref, scf, tensor
from shapedtypes.interpreter import run
from shapedtypes.strategies import generic_programs
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import linalg_fold_unit_extent_dims

from ...mlir import mlir_opt
from .programs import function, generic, only, reasons, shapes, structured, trap

ROW = np.array([[1, 2, 3, 4]], np.int32)
SUM = "{ ^bb0(%a: i32, %w: i32, %b: i32):\n%m = arith.muli %a, %w : i32\n%s = arith.addi %m, %b : i32\nlinalg.yield %s : i32 }"


def folded(program):
    return assert_preserved(program, linalg_fold_unit_extent_dims)


def values(module, *inputs):
    return run(module, *inputs)[0].tolist()


@pytest.mark.slow
@given(generic_programs())
@settings(max_examples=50)
def test_random_programs_compute_the_same_and_no_generic_keeps_a_unit_loop(program):
    after = folded(program)
    assert not any(1 in op.loop_sizes for op in after.walk(linalg.GenericOp))


@pytest.mark.parametrize(
    ("program", "left", "loops"),
    [
        (generic("i, j, n", ["i, j, n", "n, i, j"], "2x1x3", "3x2x1"), ["2x3", "3x2"], 2),
        (generic("i, k", ["i, k", "i"], "1x1", "1"), ["", ""], 0),
        (generic("i, j", ["0, j", "i, j"], "1x3", "2x3"), ["3", "2x3"], 2),
        (generic("i, j", ["i, j", "i, j"], "?x1", "?x1"), ["?", "?"], 1),
        (generic("i, j", ["i, j", "i, j"], "1x3", "?x3"), ["3", "3"], 1),
        (generic("i, j", ["i, j", "i, j"], "?x3", "1x3"), ["?x3", "3"], 1),
        (
            generic("i, j", ["i, j", "i, j"], "memref<1x?xi32>", "memref<1x?xi32, strided<[?, ?], offset: ?>>"),
            ["?", "?"],
            1,
        ),
    ],
)
def test_a_generic_loses_its_unit_loops_and_only_the_dims_that_are_known_to_be_1(program, left, loops):
    op = only(folded(program))
    assert (shapes(op), len(op.iterator_types)) == (left, loops)


@pytest.mark.parametrize("image", ["5", "?"])
def test_an_operand_is_cut_to_the_loop_that_now_indexes_it_alone(image):
    after = folded(generic("i, k", ["i + k", "k", "i"], image, "1", "3", body=SUM))
    assert shapes(only(after)) == ["3", "", "3"]
    assert values(after, np.arange(5, dtype=np.int32), np.array([2], np.int32), np.ones(3, np.int32)) == [1, 3, 5]


def test_an_init_that_is_cut_keeps_its_other_elements():
    after = folded(generic("i, j", ["i, j", "i + j"], "3x1", "5"))
    assert shapes(only(after)) == ["3", "3"]
    assert values(after, np.array([[1], [2], [3]], np.int32), np.full(5, 10, np.int32)) == [11, 12, 13, 10, 10]


def test_a_buffer_with_no_strides_keeps_its_dims_while_the_loop_goes():
    tiled = "memref<1x4xi32, affine_map<(i, j) -> (i, j floordiv 2, j mod 2)>>"
    module = parse_module(generic("i, j", ["i, j", "i, j"], tiled, "memref<1x4xi32>"))
    linalg_fold_unit_extent_dims(module)
    assert shapes(only(module)) == ["1x4", "4"]
    assert str(only(module).indexing_maps[0]) == "affine_map<(d0) -> (0, d0)>"


def test_a_generic_keeps_its_name_location_and_doc():
    program = generic("i, j", ["i, j", "i, j"], "1x4", "1x4", more=', doc = "sum"')
    before, after = only(parse_module(program)), only(folded(program))
    assert (after.result.name, after.location, after.doc) == ("y", before.location, "sum")


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (generic("i, j", ["i, j", "i, j"], "?x4", "?x4"), "none of its loops is known to run once"),
        (generic("i, j", ["i, j", "i, j"], "tensor<1x4xi32, [0, 1]>", "1x4"), "does not say how it follows"),
        (generic("i, j", ["i, j", "i, j"], "1x?", "3x?"), "disagree on whether loop d0 runs once or 3 times"),
    ],
)
def test_a_generic_that_is_left_alone_has_a_reason(program, reason):
    assert reason in reasons(program)


def test_a_fill_of_an_empty_tensor_needs_one_reshape():
    text = "%e = tensor.empty(%x1) : tensor<1x?x1xi32>\n%y = linalg.fill ins(%x0 : i32) outs(%e : tensor<1x?x1xi32>) -> tensor<1x?x1xi32>"
    after = folded(function(["i32", "index"], "tensor<1x?x1xi32>", text))
    assert str(only(after, tensor.EmptyOp).result_type) == "tensor<?xi32>"
    assert shapes(only(after)) == ["", "?"]
    assert not list(after.walk(tensor.CollapseShapeOp))


def test_a_fill_of_a_buffer_goes_through_a_view():
    assert shapes(only(folded(structured("linalg.fill", "i32", "memref<2x1x3xi32>")))) == ["", "2x3"]


def test_a_fill_keeps_the_rank_of_the_named_op_that_it_initializes():
    text = """%f = linalg.fill ins(%x0 : i32) outs(%x1 : tensor<1x1xi32>) -> tensor<1x1xi32>
    %y = linalg.matmul ins(%x1, %x1 : tensor<1x1xi32>, tensor<1x1xi32>) outs(%f : tensor<1x1xi32>) -> tensor<1x1xi32>"""
    after = folded(function(["i32", "tensor<1x1xi32>"], "tensor<1x1xi32>", text))
    assert only(after, linalg.MatmulOp).init is only(after, linalg.FillOp).result


def test_a_pad_loses_the_unit_dims_that_get_no_padding_and_its_body_sees_0_there():
    text = """%y = tensor.pad %x0 nofold low[0, 1, 0] high[0, 0, 1] { ^bb0(%i: index, %j: index, %k: index):
      %ij = arith.addi %i, %j : index
      %ijk = arith.addi %ij, %k : index
      %v = arith.index_cast %ijk : index to i32
      tensor.yield %v : i32
    } {note} : tensor<1x1x2xi32> to tensor<1x2x3xi32>"""
    after = folded(function(["tensor<1x1x2xi32>"], "tensor<1x2x3xi32>", text))
    pad = only(after, tensor.PadOp)
    assert (shapes(pad), pad.nofold, list(pad.attributes)) == (["1x2"], True, ["note"])
    assert values(after, np.array([[[8, 9]]], np.int32)) == [[[0, 1, 2], [8, 9, 3]]]


def test_a_slice_drops_all_its_unit_dims():
    text = (
        "%y = tensor.extract_slice %x0[1, 0, 2, 1] [1, 2, 1, 1] [1, 2, 1, 1] : tensor<2x3x4x2xi32> to tensor<2x1xi32>"
    )
    after = folded(function(["tensor<2x3x4x2xi32>"], "tensor<2x1xi32>", text))
    assert only(after, tensor.ExtractSliceOp).result_type.shape == (2,)


def test_a_part_is_inserted_without_its_unit_dims():
    text = (
        "%y = tensor.insert_slice %x0 into %x1[1, 1, 0] [1, 2, 1] [1, 1, 1] : tensor<1x2x1xi32> into tensor<2x3x2xi32>"
    )
    after = folded(function(["tensor<1x2x1xi32>", "tensor<2x3x2xi32>"], "tensor<2x3x2xi32>", text))
    assert shapes(only(after, tensor.InsertSliceOp)) == ["2", "2x3x2"]


def test_the_reshape_for_a_parallel_insertion_stands_outside_its_parent():
    text = """%y = scf.forall (%i) in (3) shared_outs(%o = %x1) -> tensor<3x4xi32> {
      scf.forall.in_parallel { tensor.parallel_insert_slice %x0 into %o[%i, 0] [1, 4] [1, 1] : tensor<1x4xi32> into tensor<3x4xi32> }
    }"""
    after = folded(function(["tensor<1x4xi32>", "tensor<3x4xi32>"], "tensor<3x4xi32>", text))
    assert shapes(only(after, tensor.ParallelInsertSliceOp))[0] == "4"
    assert only(after, tensor.CollapseShapeOp).parent is only(after, scf.ForallOp)


def test_trap_a_nested_region_uses_the_new_arguments_and_the_old_outer_value():
    after = folded(trap("fold-body-with-nested-region"))
    op = only(after)
    then = only(after, scf.IfOp).regions[0].block.first
    assert shapes(op) == ["4", "4"]
    assert then.operands == (op.body.block.arguments[1], op.block.arguments[2])
    assert values(after, ROW, ROW * 10, np.int32(100)) == [[9, 18, 130, 140]]


def test_trap_a_dropped_loop_reads_as_0_and_later_loops_shift_down():
    after = folded(trap("fold-index-renumbering"))
    assert [op.dim for op in after.walk(linalg.IndexOp)] == [0, 1]
    assert values(after, np.zeros((2, 1, 3), np.int32)) == [[[0, 1, 2]], [[10, 11, 12]]]


def test_trap_attributes_survive():
    after = folded(trap("fold-keeps-attributes"))
    assert (shapes(only(after)), str(only(after).attributes["note"])) == (["4", "4"], '"keep"')
    assert values(after, ROW, ROW) == [[2, 4, 6, 8]]


def test_trap_a_view_stays_in_its_memory_space():
    after, out = folded(trap("fold-memory-space")), ROW * 10
    assert list(map(str, only(after).operand_types)) == ["memref<4xi32, 3>", "memref<4xi32>"]
    run(after, ROW, out)
    assert out.tolist() == [[11, 22, 33, 44]]


def test_trap_a_padding_value_from_inside_the_body_is_still_seen():
    after = folded(trap("fold-pad-value-inside-region"))
    assert shapes(only(after, tensor.PadOp)) == ["3"]
    assert values(after, ROW[:, :3]) == [[7, 1, 2, 3, 7, 7]]


def test_trap_an_init_that_is_written_in_part_keeps_its_other_columns():
    after = folded(trap("fold-partial-update-keeps-init"))
    assert shapes(only(after)) == ["4", "4x3"]
    assert values(after, ROW.T, np.full((4, 3), 10, np.int32)) == [
        [11, 10, 10],
        [12, 10, 10],
        [13, 10, 10],
        [14, 10, 10],
    ]


def test_trap_a_strided_column_keeps_its_stride_and_offset():
    after, out = folded(trap("fold-strided-buffer")), np.zeros((4, 1), np.int32)
    column = only(after).inputs[0]
    assert isinstance(column.producer, memref.CollapseShapeOp)
    assert str(column.type) == "memref<4xi32, strided<[3], offset: 2>>"
    run(after, np.arange(12, dtype=np.int32).reshape(4, 3), out)
    assert out.tolist() == [[2], [5], [8], [11]]


def test_trap_an_encoding_survives():
    after = folded(trap("fold-tensor-encoding"))
    assert str(only(after).result.type) == 'tensor<4xi32, "tag">'
    assert 'into tensor<1x4xi32, "tag">\n    return' in print_ir(after)
    assert values(after, ROW, ROW) == [[2, 4, 6, 8]]


def test_mlir_finds_the_size_of_a_dynamic_result_whose_loop_is_gone():
    rows, same = "tensor<?x3xi32>", "affine_map<(i, j) -> (i, j)>"
    module = folded(f"""func.func @f(%x: tensor<1x3xi32>, %init: {rows}) -> ({rows}, {rows}) {{
      %y = linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = ["parallel", "parallel"]}}
        ins(%x : tensor<1x3xi32>) outs(%init : {rows}) {{
      ^bb0(%a: i32, %b: i32):
        %square = arith.muli %a, %a : i32
        linalg.yield %square : i32
      }} -> {rows}
      %twice = linalg.add ins(%y, %y : {rows}, {rows}) outs(%y : {rows}) -> {rows}
      return %y, %twice : {rows}, {rows}
    }}""")
    copied = mlir_opt(print_ir(module), "--one-shot-bufferize=bufferize-function-boundaries")
    assert "memref.alloc" in copied and "memref.alloc(%c0" not in copied
