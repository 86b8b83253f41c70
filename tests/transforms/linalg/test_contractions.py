import numpy as np
import pytest
from hypothesis import given, settings

from shapedtypes.dialects import linalg
from shapedtypes.interpreter import run
from shapedtypes.strategies import generic_programs
from shapedtypes.syntax import print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import linalg_rank_reduce_contractions, vectorize_convs

from ...mlir import mlir_each
from ...running import printed_by_mlir
from ..vectorize.programs import with_main
from .programs import function, maps, only, reasons, shapes, structured, trap

UNSIGNED = "{cast = #linalg.type_fn<cast_unsigned>}"
BYTES = "tensor<1x2x3xi8>", "tensor<1x3x4xi8>"
CASES = [
    ("batch_matmul", ["1x2x3", "1x3x4", "1x2x4"], "matmul", ["2x3", "3x4", "2x4"]),
    ("batch_matmul", ["2x1x3", "2x3x4", "2x1x4"], "batch_vecmat", ["2x3", "2x3x4", "2x4"]),
    ("batch_matmul", ["2x4x3", "2x3x1", "2x4x1"], "batch_matvec", ["2x4x3", "2x3", "2x4"]),
    ("batch_matmul", ["2x1x3", "2x3x1", "2x1x1"], "batch_vecmat", ["2x3", "2x3x1", "2x1"]),
    ("batch_matmul", ["1x1x?", "1x?x?", "1x1x?"], "vecmat", ["?", "?x?", "?"]),
    ("batch_matmul", ["1x1x1", "1x1x1", "1x1x1"], "dot", ["1", "1", ""]),
    ("batch_matvec", ["1x2x3", "1x3", "1x2"], "matvec", ["2x3", "3", "2"]),
    ("batch_vecmat", ["1x3", "1x3x2", "1x2"], "vecmat", ["3", "3x2", "2"]),
    ("matmul", ["memref<2x3xi32>", "memref<3x1xi32>", "memref<2x1xi32>"], "matvec", ["2x3", "3", "2"]),
    ("matvec", ["1x3", "3", "1"], "dot", ["3", "3", ""]),
    ("vecmat", ["3", "3x1", "1"], "dot", ["3", "3", ""]),
    ("batch_reduce_matmul", ["1x2x3", "1x3x4", "2x4"], "matmul", ["2x3", "3x4", "2x4"]),
    ("batch_mmt4d", ["1x2x2x2x3", "1x2x2x4x3", "1x2x2x2x4"], "mmt4d", ["2x2x2x3", "2x2x4x3", "2x2x2x4"]),
    ("mmt4d", ["1x1x2x3", "1x1x4x3", "1x1x2x4"], "matmul", ["2x3", "4x3", "2x4"]),
    ("quantized_batch_matmul", [*BYTES, "i32", "i32", "1x2x4"], "quantized_matmul", ["2x3", "3x4", "", "", "2x4"]),
    # A matvec of a transposed matrix is a vecmat.
    (f"matmul indexing_maps = {maps('m, n, k', 'k, m', 'k, n', 'm, n')}", ["3x2", "3x1", "2x1"], "vecmat", ["3", "3x2", "2"]),
    (f"batch_matmul indexing_maps = {maps('b, m, n, k', 'm, k', 'b, n, k', 'b, m, n')}", ["2x3", "1x4x3", "1x2x4"], "matmul", ["2x3", "4x3", "2x4"]),
    (f"matmul indexing_maps = {maps('m, n, k', 'k', 'k, n', 'm, n')}", ["3", "3x1", "2x1"], "contract", ["3", "3", "2"]),
    (f"contract indexing_maps = {maps('a, m, k', 'm, a, k', 'k', 'a, m')}", ["2x1x3", "3", "1x2"], "matvec", ["2x3", "3", "2"]),
    (f"batch_matmul {UNSIGNED}", [*BYTES, "1x2x4"], "matmul", ["2x3", "3x4", "2x4"]),
    (f"matmul {UNSIGNED}", ["1x3", "3x2", "1x2"], "vecmat", ["3", "3x2", "2"]),  # nothing is extended
]  # fmt: skip


def reduced(program):
    return assert_preserved(program, linalg_rank_reduce_contractions)


@pytest.mark.slow
@given(generic_programs())
@settings(max_examples=50)
def test_random_programs_compute_the_same_and_their_contractions_stay_named(program):
    before, after = (list(module.walk(linalg.ContractionOp)) for module in (program, reduced(program)))
    assert len(after) == len(before)
    assert all(len(new.iterator_types) <= len(old.iterator_types) for new, old in zip(after, before, strict=True))


@pytest.mark.parametrize(("head", "types", "name", "left"), CASES)
def test_a_contraction_becomes_the_smallest_named_one(head, types, name, left):
    op = only(reduced(structured(f"linalg.{head}", *types)))
    assert (op.name, shapes(op)) == (f"linalg.{name}", left)


def test_mlir_accepts_the_smaller_contractions():
    assert all(mlir_each([print_ir(reduced(structured(f"linalg.{head}", *types))) for head, types, _, _ in CASES]))


def test_a_unit_dim_is_seen_through_a_cast_that_hides_it():
    text = """%x = memref.cast %x0 : memref<1x3xi32> to memref<?x?xi32>
    linalg.matvec ins(%x, %x1 : memref<?x?xi32>, memref<3xi32>) outs(%x2 : memref<1xi32>)"""
    after = reduced(function(["memref<1x3xi32>", "memref<3xi32>", "memref<1xi32>"], None, text))
    assert only(after).name == "linalg.dot"


def test_a_batch_reduce_matmul_extends_its_inputs_as_signed_whatever_its_cast_says():
    text = with_main(structured(f"linalg.batch_reduce_matmul {UNSIGNED}", *BYTES, "2x4"))
    expected = printed_by_mlir(text)
    for step in linalg_rank_reduce_contractions, vectorize_convs:
        assert printed_by_mlir(print_ir(assert_preserved(text, step))) == expected


def test_attributes_and_the_name_of_the_result_survive():
    op = only(reduced(structured('linalg.matmul {note = "keep"}', "1x3", "3x2", "1x2")))
    assert (op.name, op.result.name, list(op.attributes)) == ("linalg.vecmat", "y", ["note"])


@pytest.mark.parametrize(
    ("head", "types", "reason"),
    [
        ("matmul", ["2x1", "1x3", "2x3"], "its only unit loop is the one that it sums over"),
        ("matmul", ["1x3", "3x2", "?x2"], "operand 2, tensor<?x2xi32>, has a dim that is not a unit dim"),
        ("batch_matvec", ["2x1x3", "2x3", "2x1"], "no named op of a lower rank"),
        (
            f"batch_reduce_matmul indexing_maps = {maps('b, m, n, k', 'm, k', 'b, k, n', 'm, n')}",
            ["1x3", "2x3x4", "1x4"],
            "no named op",
        ),
        ("mmt4d {cast = 1}", ["1x1x2x3", "1x1x4x3", "1x1x2x4"], "its attribute 'cast' would mean something"),
    ],
)
def test_a_contraction_that_is_left_alone_has_a_reason(head, types, reason):
    assert reason in reasons(structured(f"linalg.{head}", *types))


def test_trap_a_row_of_a_buffer_keeps_its_offset():
    after, out = reduced(trap("matmul-strided-buffer-row")), np.zeros((1, 2), np.int32)
    a, b = np.arange(12, dtype=np.int32).reshape(3, 4), np.arange(8, dtype=np.int32).reshape(4, 2)
    assert str(only(after, linalg.VecmatOp).lhs.type) == "memref<4xi32, strided<[1], offset: 8>>"
    run(after, a, b, out)
    assert out.tolist() == (a[2:] @ b).tolist()


def test_trap_bytes_above_127_still_count_as_large():
    after = reduced(trap("matmul-unsigned-unit-row"))
    assert (shapes(only(after)), only(after).cast) == (["3", "3x2", "2"], "cast_unsigned")
    (found,) = run(after, np.array([[-1, 0, 1]], np.int8), np.ones((3, 2), np.int8), np.zeros((1, 2), np.int32))
    assert found.tolist() == [[256, 256]]


def test_trap_the_left_operand_is_still_read_transposed():
    after, x = reduced(trap("batch-matmul-transposed-maps")), np.arange(9, dtype=np.int32).reshape(1, 3, 3)
    assert only(after, linalg.MatmulOp).indexing_maps[0].positions == (2, 0)
    assert run(after, x, x + 1, 0 * x)[0].tolist() == [(x[0].T @ (x[0] + 1)).tolist()]
