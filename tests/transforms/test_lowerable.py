"""What MLIR compiled to the right values before a pass, it does after it."""

from functools import partial

import pytest

from shapedtypes import transforms
from shapedtypes.rewrite import apply_patterns, run_passes
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms.vector import REDUCE_RANK_PATTERNS

from ..mislowered_programs import compiles_right, program
from ..mlir import mlir_each
from .vector.programs import function, reasons

bare_patterns = partial(apply_patterns, patterns=REDUCE_RANK_PATTERNS)

# fmt: off
SOUND = {
    "a column of i1": (transforms.reduce_rank, "%t: tensor<4x1xi1>",
        "%r = vector.transfer_read %t[%c0, %c0], %pad : tensor<4x1xi1>, vector<4x1xi1>", "vector<4x1xi1>"),
    "packed rows of i4": (transforms.vector_flatten_transfers, "%v: vector<2x2xi4>",
        """%m = memref.alloc() : memref<2x2xi4>
        %row = vector.extract %v[1] : vector<2xi4> from vector<2x2xi4>
        vector.store %row, %m[%c0, %c0] : memref<2x2xi4>, vector<2xi4>
        vector.store %row, %m[%c1, %c0] : memref<2x2xi4>, vector<2xi4>
        %r = vector.transfer_read %m[%c0, %c0], %pad : memref<2x2xi4>, vector<2x2xi4>""", "vector<2x2xi4>"),
    "packed rows that are inlined": (transforms.inline, "%v: vector<2xi4>",
        """%m = memref.alloc() : memref<2xi4>
        vector.store %v, %m[%c0] : memref<2xi4>, vector<2xi4>
        %r = vector.transfer_read %m[%c0], %pad : memref<2xi4>, vector<2xi4>""", "vector<2xi4>"),
    "a row of i24 that loses its bounds check": (transforms.unroll_loops, "%m: memref<3xi24>, %v: vector<2xi24>",
        """scf.for %i = %c0 to %c2 step %c1 {
          vector.transfer_write %v, %m[%i] : vector<2xi24>, memref<3xi24>
        }"""),
    "an expanding load of i4 whose mask becomes known": (transforms.reduce_rank, "%m: memref<2xi4>, %v: vector<2xi4>, %i: index",
        """%zero = arith.muli %i, %c0 : index
        %n = scf.for %j = %c0 to %c1 step %c1 iter_args(%a = %zero) -> index {
          %sum = arith.addi %a, %c2 : index
          scf.yield %sum : index
        }
        %k = vector.create_mask %n : <2?>
        %r = vector.expandload %m[%c0], %k, %v : memref<2xi4>, <2?>, vector<2xi4> into vector<2xi4>""", "vector<2xi4>"),
    "a masked store of i24 whose mask becomes known": (transforms.inline, "%m: memref<2xi24>, %v: vector<2xi24>, %i: index",
        """%n = arith.addi %i, %c2 : index
        %k = vector.create_mask %n : <2?>
        vector.maskedstore %m[%c0], %k, %v : memref<2xi24>, <2?>, vector<2xi24>"""),
    "a masked read that meets a write": (bare_patterns, "%t: tensor<1x2xi32>, %v: <2>, %k: <1x2?>",
        """%w = vector.transfer_write %v, %t[%c0, %c0] : <2>, tensor<1x2xi32>
        %r = vector.mask %k { vector.transfer_read %w[%c0, %c0], %pad : tensor<1x2xi32>, <1x2> } : <1x2?> -> <1x2>""", "<1x2>"),
    "a masked, transposed read": (transforms.vector_drop_leading_unit_dims, "%m: memref<2x3x2xi32>, %k: <2x3x1?>",
        "%r = vector.transfer_read %m[%c0, %c0, %c1], %pad, %k {d2, d1, d0 of 3} : memref<2x3x2xi32>, <1x3x2>", "<1x3x2>"),
    "a masked, transposed read of i4": (transforms.reduce_rank, "%m: memref<2x3x2xi4>, %k: <2x3x1?>",
        "%r = vector.transfer_read %m[%c0, %c0, %c1], %pad, %k {d2, d1, d0 of 3} : memref<2x3x2xi4>, vector<1x3x2xi4>",
        "vector<1x3x2xi4>"),
    "a masked write with a unit dim inside": (transforms.reduce_rank, "%m: memref<2x2x2xi32>, %v: <2x1x2>, %k: <2x1x2?>",
        "vector.transfer_write %v, %m[%c0, %c1, %c0], %k : <2x1x2>, memref<2x2x2xi32>"),
    "a masked write that loses its index": (transforms.reduce_rank, "%t: tensor<1x2xi32>, %v: <1x2>, %k: <1x2?>, %i: index",
        "%r = vector.transfer_write %v, %t[%i, %c0], %k {d0, d1 of 2} : <1x2>, tensor<1x2xi32>", "tensor<1x2xi32>"),
    "a write whose index becomes 0": (transforms.inline, "%t: tensor<2x4xi32>, %v: <4>, %i: index",
        "%r = vector.transfer_write %v, %t[%i, %c0] : <4>, tensor<2x4xi32>", "tensor<2x4xi32>"),
    "a masked write after one that folds away": (transforms.inline, "%t: tensor<2xi32>, %k: <3?>",
        """%v = vector.transfer_read %t[%c0], %pad : tensor<2xi32>, <3>
        %w = vector.transfer_write %v, %t[%c0] : <3>, tensor<2xi32>
        %r = vector.transfer_write %v, %w[%c0], %k : <3>, tensor<2xi32>""", "tensor<2xi32>"),
    "a dynamic index into a shape_cast": (transforms.canonicalize, "%v: <2x1>, %i: index",
        """%row = vector.transpose %v, [1, 0] : <2x1> to <1x2>
        %e = vector.extract %row[0, %i] : i32 from <1x2>
        %r = vector.broadcast %e : i32 to <1>""", "<1>"),
    "a dynamic index into a transpose": (transforms.canonicalize, "%v: <2x2>, %i: index",
        """%t = vector.transpose %v, [1, 0] : <2x2> to <2x2>
        %e = vector.extract %t[1, %i] : i32 from <2x2>
        %r = vector.broadcast %e : i32 to <1>""", "<1>"),
    "an insert into a read that is transposed twice": (transforms.canonicalize, "%t: tensor<2x1x1x1xi32>, %v: <1x1x1>",
        """%x = vector.transfer_read %t[%c0, %c0, %c0, %c0], %pad {d3, d2, d0, d1 of 4} : tensor<2x1x1x1xi32>, <1x1x2x1>
        %y = vector.transpose %x, [2, 3, 0, 1] : <1x1x2x1> to <2x1x1x1>
        %r = vector.insert %v, %y[0] : <1x1x1> into <2x1x1x1>""", "<2x1x1x1>"),
    "a write whose tensor gets a second user": (transforms.cse, "%v: <4>",
        """%e = tensor.empty() : tensor<2x4xi32>
        %one = arith.constant 1 : i32
        %a = linalg.fill ins(%one : i32) outs(%e : tensor<2x4xi32>) -> tensor<2x4xi32>
        %b = linalg.fill ins(%one : i32) outs(%e : tensor<2x4xi32>) -> tensor<2x4xi32>
        %w = vector.transfer_write %v, %a[%c0, %c0] : <4>, tensor<2x4xi32>
        %r = linalg.add ins(%w, %b : tensor<2x4xi32>, tensor<2x4xi32>) outs(%e : tensor<2x4xi32>) -> tensor<2x4xi32>""",
        "tensor<2x4xi32>"),
    "one element of a strided buffer": (bare_patterns, "%m: memref<2x2xi32>, %v: <1>",
        """%s = memref.subview %m[0, 0] [2, 1] [1, 1] : memref<2x2xi32> to memref<2x1xi32, strided<[2, 1]>>
        vector.transfer_write %v, %s[%c1, %c0] : <1>, memref<2x1xi32, strided<[2, 1]>>"""),
    "an insertion whose size becomes 1": (transforms.canonicalize, "%t: tensor<1x2xi32>, %s: tensor<1xi32>",
        """%d = tensor.cast %s : tensor<1xi32> to tensor<?xi32>
        %r = tensor.insert_slice %d into %t[0, 0] [1, %c1] [%c2, 1] : tensor<?xi32> into tensor<1x2xi32>""", "tensor<1x2xi32>"),
    "a parallel insertion whose size becomes 1": (transforms.canonicalize, "%t: tensor<1x2xi32>, %s: tensor<1xi32>",
        """%d = tensor.cast %s : tensor<1xi32> to tensor<?xi32>
        %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<1x2xi32> {
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %d into %o[0, %i] [1, %c1] [%c2, 1] : tensor<?xi32> into tensor<1x2xi32>
          }
        }""", "tensor<1x2xi32>"),
}

KEPT = {
    "a masked write to an empty tensor": ("%v: <4>, %k: <4?>", """%t = tensor.empty() : tensor<4xi32>
        %r = vector.transfer_write %v, %t[%c0], %k {in_bounds = [true]} : <4>, tensor<4xi32>""", "tensor<4xi32>"),
    "a masked write to a fill of its own": ("%v: <4>, %k: <4?>", """%e = tensor.empty() : tensor<4xi32>
        %t = linalg.fill ins(%pad : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
        %r = vector.transfer_write %v, %t[%c0], %k {in_bounds = [true]} : <4>, tensor<4xi32>""", "tensor<4xi32>"),
    "a mask that has the shape of the tensor": ("%v: <4>", """%t = arith.constant dense<1> : tensor<3xi32>
        %k = vector.constant_mask [3] : <4?>
        %r = vector.transfer_write %v, %t[%c0], %k : <4>, tensor<3xi32>""", "tensor<3xi32>"),
    "a fault of the input": ("%t: tensor<4xi32>, %v: <4>, %k: <4?>",
        "%r = vector.transfer_write %v, %t[%c0], %k {in_bounds = [true]} : <4>, tensor<4xi32>", "tensor<4xi32>"),
}
# fmt: on


def after(text, step):
    module = parse_module(text)
    run_passes(module, [step])
    return print_ir(module)


@pytest.mark.parametrize("name", SOUND)
def test_mlir_still_compiles_the_right_values(name):
    step, *parts = SOUND[name]
    assert compiles_right(text := program(*parts))
    assert compiles_right(after(text, step))


@pytest.mark.parametrize("name", KEPT)
def test_a_masked_write_that_is_no_worse_than_it_was_stays(name):
    assert "arith.select" not in after(function(*KEPT[name]), transforms.reduce_rank)


def test_padded_elements_lose_the_unit_dims_that_leave_their_rows_alone():
    read = "%r = vector.transfer_read %m[%c0, %c0, %c0], %p : memref<1x4x1xi1>, <1x4x1?>"
    text = after(function("%m: memref<1x4x1xi1>, %p: i1", read, "<1x4x1?>"), transforms.vector_drop_leading_unit_dims)
    assert "memref<1x4x1xi1>, vector<4x1xi1>" in text


def test_a_transfer_says_that_its_padded_rows_must_stay():
    read = "%r = vector.transfer_read %m[%c0, %c0], %p {in_bounds = [true, true]} : memref<2x2xi1>, <2x2?>"
    text = function("%m: memref<2x2xi1>, %p: i1", read, "<2x2?>")
    assert "MLIR packs i1 in a vector" in reasons(text, "vector.transfer_read", REDUCE_RANK_PATTERNS)


def test_constants_that_overflow_in_a_slice_leave_valid_ir():
    view = "memref<?x2xi32, strided<[?, 1], offset: ?>>"
    ops = {
        f"memref.subview %m[%a, 0] [%b, 2] [%c, 1] : memref<?x4xi32> to {view}": view,
        "tensor.extract_slice %t[%a] [%b] [%c] : tensor<4xi32> to tensor<?xi32>": "tensor<?xi32>",
        "tensor.insert_slice %s into %t[%a] [%b] [%c] : tensor<?xi32> into tensor<4xi32>": "tensor<4xi32>",
    }
    outputs = []
    for op, result in ops.items():
        for numbers in (2**62, 2, 1), (1, 2, 2**62), (1, 2**62, -3), (-1, -1, -(2**63)):
            constants = "".join(
                f"%{name} = arith.constant {n} : index\n" for name, n in zip("abc", numbers, strict=True)
            )
            text = function(
                "%m: memref<?x4xi32>, %t: tensor<4xi32>, %s: tensor<?xi32>", f"{constants}%r = {op}", result
            )
            outputs.append(after(text, transforms.canonicalize))
    assert all(mlir_each(outputs))


def test_an_init_that_is_read_again_survives_the_inlining_of_branches_before_its_op():
    callee = """func.func private @wait(%c: i1) {
      cf.cond_br %c, ^bb1, ^bb2
    ^bb1:
      cf.br ^bb2
    ^bb2:
      return
    }"""
    row = "tensor<2xi32>"
    body = f"""%c = arith.cmpi eq, %i, %c0 : index
        func.call @wait(%c) : (i1) -> ()
        %twice = linalg.add ins(%t, %t : {row}, {row}) outs(%t : {row}) -> {row}
        %r = linalg.add ins(%twice, %t : {row}, {row}) outs(%twice : {row}) -> {row}"""
    module = parse_module(callee + program(f"%t: {row}, %i: index", body, row).replace("private ", ""))
    run_passes(module, [transforms.inline])
    text = print_ir(module)
    assert "@wait" not in text and "alloc_tensor" in text
    assert compiles_right(text)
