"""Each op before and after the pass that narrows it, and the ops that must be left alone."""

from functools import partial

import pytest

from shapedtypes.rewrite import apply_patterns
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms.vector import (
    DROP_LEADING_UNIT_DIMS_PATTERNS,
    FLATTEN_TRANSFERS_PATTERNS,
    REDUCE_RANK_PATTERNS,
    vector_drop_leading_unit_dims,
    vector_drop_transfer_unit_dims,
    vector_drop_unit_dims,
    vector_flatten_transfers,
)

from ...running import printed_by_mlir
from .programs import function, line, lines, reasons

M = "memref<4x8xi32>"
FLAT = "memref<16xi32>"
ALL_IN = "{in_bounds = [true, true]}"
INDEXED = f"%m: {FLAT}, %at: <1x4>, %k: <1x4?>, %v: <1x4>"
MASKED = f"%m: {FLAT}, %k: <1x4?>, %v: <1x4>"


def contract(maps, iterators, types):
    """`maps` is written as `ik,kj,ij`, and `iterators` as the letters in order, a capital for a reduction."""
    dims = ", ".join(iterators.lower())
    spelled = ", ".join(f"affine_map<({dims}) -> ({', '.join(used)})>" for used in maps.split(","))
    kinds = ", ".join('"reduction"' if letter.isupper() else '"parallel"' for letter in iterators)
    return f"vector.contract {{indexing_maps = [{spelled}], iterator_types = [{kinds}]}} %a, %b, %c : {types}"


def row(name, arguments, body, result, after):
    return pytest.param(name, function(arguments, body, result), after, id=f"{name}: {after}")


# fmt: off
LEADING = [
    row("vector.transfer_read", f"%m: {M}", f"%r = vector.transfer_read %m[%c1, %c2], %pad : {M}, <1x4>", "<1x4>",
        f"%m[%c1, %c2], %pad {{in_bounds = [true]}} : {M}, <4>"),
    row("vector.transfer_write", f"%m: {M}, %v: <1x4>, %k: <4x1?>",
        "vector.transfer_write %v, %m[%c0, %c2], %k {permutation_map = affine_map<(i, j) -> (j, i)>} : <1x4>, " + M, None,
        f"permutation_map = affine_map<(d0, d1) -> (d0)>}} : <4>, {M}"),
    row("vector.mask", f"%m: {M}, %k: <1x4?>, %p: <1x4>",
        f"%r = vector.mask %k, %p {{ vector.transfer_read %m[%c1, %c2], %pad : {M}, <1x4> }} : <1x4?> -> <1x4>", "<1x4>",
        f"{M}, <4> }} : <4?> -> <4>"),
    row("vector.load", f"%m: {M}", f"%r = vector.load %m[%c1, %c2] {{alignment = 4, nontemporal = true}} : {M}, <1x4>", "<1x4>",
        f"{{alignment = 4 : i64, nontemporal = true}} : {M}, <4>"),
    row("vector.store", f"%m: {M}, %v: <1x1>", f"vector.store %v, %m[%c1, %c2] : {M}, <1x1>", None, f"{M}, <1>"),
    row("vector.maskedload", MASKED, f"%r = vector.maskedload %m[%c2], %k, %v : {FLAT}, <1x4?>, <1x4> into <1x4>", "<1x4>",
        "<4?>, <4> into <4>"),
    row("vector.maskedstore", MASKED, f"vector.maskedstore %m[%c2], %k, %v : {FLAT}, <1x4?>, <1x4>", None, "<4?>, <4>"),
    row("vector.expandload", MASKED, f"%r = vector.expandload %m[%c2], %k, %v : {FLAT}, <1x4?>, <1x4> into <1x4>", "<1x4>",
        "<4?>, <4> into <4>"),
    row("vector.compressstore", MASKED, f"vector.compressstore %m[%c2], %k, %v : {FLAT}, <1x4?>, <1x4>", None, "<4?>, <4>"),
    row("vector.gather", INDEXED, f"%r = vector.gather %m[%c2] [%at], %k, %v : {FLAT}, <1x4>, <1x4?>, <1x4> into <1x4>", "<1x4>",
        "<4>, <4?>, <4> into <4>"),
    row("vector.mask", INDEXED + ", %l: <1x4?>",
        f"%r = vector.mask %l {{ vector.gather %m[%c2] [%at], %k, %v : {FLAT}, <1x4>, <1x4?>, <1x4> into <1x4> }} : <1x4?> -> <1x4>",
        "<1x4>", "<4> into <4> } : <4?> -> <4>"),
    row("vector.scatter", INDEXED, f"vector.scatter %m[%c2] [%at], %k, %v : {FLAT}, <1x4>, <1x4?>, <1x4>", None, "<4>, <4?>, <4>"),
    row("vector.contract", "%a: <2x1x3>, %b: <1x3x4>, %c: <1x2x4>",
        "%r = " + contract("ibk,bkj,bij", "bijK", "<2x1x3>, <1x3x4> into <1x2x4>"), "<1x2x4>", "<2x3>, <3x4> into <2x4>"),
    row("vector.contract", "%a: <1x3>, %b: <3>, %c: <1>", "%r = " + contract("ik,k,i", "iK", "<1x3>, <3> into <1>"), "<1>",
        "<3>, <3> into i32"),
    row("vector.multi_reduction", "%v: <1x3x4>, %c: <1x3>",
        "%r = vector.multi_reduction <maxsi>, %v, %c [2] : <1x3x4> to <1x3>", "<1x3>", "[1] : <3x4> to <3>"),
    row("arith.addi", "%v: <1x1x4x1>, %w: <1x1x4x1>", "%r = arith.addi %v, %w overflow<nsw> {tag} : <1x1x4x1>", "<1x1x4x1>",
        "overflow<nsw> {tag} : <4x1>"),
    row("arith.select", "%i: i1, %v: <1x4>, %w: <1x4>", "%r = arith.select %i, %v, %w : <1x4>", "<1x4>", ": <4>"),
    row("arith.addui_extended", "%v: <1x4>, %w: <1x4>", "%s, %r = arith.addui_extended %v, %w : <1x4>, <1x4?>", "<1x4?>",
        ": <4>, <4?>"),
    row("vector.fma", "%v: vector<1x4xf32>", "%r = vector.fma %v, %v, %v : vector<1x4xf32>", "vector<1x4xf32>", ": vector<4xf32>"),
    row("vector.extract", "%v: <3x1x4>", "%r = vector.extract %v[2] : <1x4> from <3x1x4>", "<1x4>", "[2, 0] : <4> from <3x1x4>"),
    row("vector.insert", "%x: <1x4>, %v: <1x3x1x4>", "%r = vector.insert %x, %v [0, 2] : <1x4> into <1x3x1x4>", "<1x3x1x4>",
        "[2, 0] : <4> into <3x1x4>"),
    row("vector.insert", "%x: i32, %v: <1x[1]x4>", "%r = vector.insert %x, %v [0, 0, 3] : i32 into <1x[1]x4>", "<1x[1]x4>",
        "[0, 3] : i32 into <[1]x4>"),
    row("vector.extract_strided_slice", "%v: <1x3x4>",
        "%r = vector.extract_strided_slice %v {offsets = [0, 2, 1], sizes = [1, 1, 2], strides = [1, 1, 1]} : <1x3x4> to <1x1x2>",
        "<1x1x2>", "{offsets = [1], sizes = [2], strides = [1]} : <4> to <2>"),
    row("vector.insert_strided_slice", "%x: <1x2>, %v: <1x3x4>",
        "%r = vector.insert_strided_slice %x, %v {offsets = [0, 2, 1], strides = [1, 1]} : <1x2> into <1x3x4>", "<1x3x4>",
        "{offsets = [2, 1], strides = [1]} : <2> into <3x4>"),
    row("vector.constant_mask", "", "%r = vector.constant_mask [1, 2, 3] : <1x4x4?>", "<1x4x4?>", "[2, 3] : <4x4?>"),
    row("vector.create_mask", "%n: index", "%r = vector.create_mask %n, %c2, %n : <1x1x4?>", "<1x1x4?>", "%n, %n : <1x4?>"),
]

ANYWHERE = [
    row("arith.muli", "%v: <2x1x[1]x1>", "%r = arith.muli %v, %v : <2x1x[1]x1>", "<2x1x[1]x1>", ": <2x[1]>"),
    row("arith.trunci", "%v: <1x1>", "%r = arith.trunci %v : <1x1> to <1x1?>", "<1x1?>", ": <1> to <1?>"),
    row("vector.transpose", "%v: <2x1x3x4>", "%r = vector.transpose %v, [3, 1, 0, 2] : <2x1x3x4> to <4x1x2x3>", "<4x1x2x3>",
        "[2, 0, 1] : <2x3x4> to <4x2x3>"),
    row("vector.broadcast", "%v: <3x1x1>, %w: <1x3x4x1>",
        "%b = vector.broadcast %v : <3x1x1> to <1x3x4x1>\n%r = arith.subi %b, %w : <1x3x4x1>", "<1x3x4x1>", "<3x1> to <3x4>"),
    row("scf.for", "%v: <2x1x3>, %n: i32", """%s, %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%t = %n, %x = %v) -> (i32, <2x1x3>) {
          %y = arith.muli %x, %x : <2x1x3>
          scf.yield %t, %y : i32, <2x1x3>
        }""", "<2x1x3>", "-> (i32, <2x3>) {"),
    row("scf.while", "%v: <1x3>", """%n, %r = scf.while (%i = %c0, %x = %v) : (index, <1x3>) -> (index, <3x1>) {
          %go = arith.cmpi slt, %i, %c2 : index
          %column = vector.shape_cast %x : <1x3> to <3x1>
          scf.condition(%go) %i, %column : index, <3x1>
        } do {
        ^bb0(%j: index, %y: <3x1>):
          %next = arith.addi %j, %c1 : index
          %square = arith.muli %y, %y : <3x1>
          %row = vector.shape_cast %square : <3x1> to <1x3>
          scf.yield %next, %row : index, <1x3>
        }""", "<3x1>", ": (index, <3>) -> (index, <3>) {"),
]

TRANSFERS = [
    row("vector.transfer_read", "%m: memref<1x4x1x8xi32, 3>",
        "%r = vector.transfer_read %m[%c0, %c1, %c0, %c2], %pad : memref<1x4x1x8xi32, 3>, <2x1x4>", "<2x1x4>",
        "[%c1, %c2], %pad {in_bounds = [true, true]} : memref<4x8xi32, strided<[8, 1]>, 3>, <2x4>"),
    row("vector.transfer_read", "%m: tensor<1x?x1xi32>",
        "%r = vector.transfer_read %m[%c0, %c1, %c0], %pad : tensor<1x?x1xi32>, <4x1>", "<4x1>", "[%c1], %pad : tensor<?xi32>, <4>"),
    row("vector.transfer_read", f"%m: {M}", f"%r = vector.transfer_read %m[%c0, %c2], %pad : {M}, <4x1>", "<4x1>",
        f"permutation_map = affine_map<(d0, d1) -> (d0)>}} : {M}, <4>"),
    row("vector.transfer_read", "%m: memref<1x1xi32>", "%r = vector.transfer_read %m[%c0, %c0], %pad : memref<1x1xi32>, <1x1>",
        "<1x1>", "[], %pad : memref<i32, strided<[]>>, vector<i32>"),
    row("vector.transfer_read", "%m: memref<1x4xi32>",
        "%r = vector.transfer_read %m[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, 0, 0)>} : memref<1x4xi32>, <4x1x2>",
        "<4x1x2>", "affine_map<(d0) -> (d0, 0)>} : memref<4xi32, strided<[1]>>, <4x2>"),
    row("vector.transfer_write", '%t: tensor<?x1xi32, "packed">, %v: <3x1>',
        '%r = vector.transfer_write %v, %t[%c1, %c0] {tag} : <3x1>, tensor<?x1xi32, "packed">', 'tensor<?x1xi32, "packed">',
        '[%c1] {tag} : <3>, tensor<?xi32, "packed">'),
    row("vector.mask", "%t: tensor<1x5x1xi32>, %v: <4x1>, %n: index", """%k = vector.create_mask %c2, %n : <4x1?>
        %r = vector.mask %k { vector.transfer_write %v, %t[%c0, %c0, %c0] : <4x1>, tensor<1x5x1xi32> } {tag} : <4x1?> -> tensor<1x5x1xi32>""",
        "tensor<1x5x1xi32>", "<4>, tensor<5xi32> } {tag} : <4?> -> tensor<5xi32>"),
]

FLATTENED = [
    row("vector.transfer_read", "%m: memref<?x4x3xi32>",
        f"%r = vector.transfer_read %m[%c1, %c2, %c0], %pad {ALL_IN} : memref<?x4x3xi32>, <2x3>", "<2x3>",
        "[%c1, %c6], %pad {in_bounds = [true]} : memref<?x12xi32>, <6>"),
    row("vector.transfer_write", "%m: memref<?x1x3xi32>, %v: <2x1x3>, %i: index",
        "vector.transfer_write %v, %m[%i, %c0, %c0] {in_bounds = [true, true, true]} : <2x1x3>, memref<?x1x3xi32>", None,
        "<6>, memref<?xi32>"),
    row("vector.transfer_write", "%m: memref<3x2x2xi32, strided<[9, 2, 1], offset: ?>>, %v: <1x2x2>",
        "vector.transfer_write %v, %m[%c2, %c0, %c0] : <1x2x2>, memref<3x2x2xi32, strided<[9, 2, 1], offset: ?>>", None,
        "<4>, memref<3x4xi32, strided<[9, 1], offset: ?>>"),
    row("vector.mask", f"%m: {M}, %k: <2x8?>",
        f"%r = vector.mask %k {{ vector.transfer_read %m[%c1, %c0], %pad : {M}, <2x8> }} : <2x8?> -> <2x8>", "<2x8>",
        "memref<32xi32>, <16> } : <16?> -> <16>"),
    *ANYWHERE[:1],
]

LEFT_ALONE = [
    row("vector.transfer_read", f"%m: {M}, %i: index", f"%r = vector.transfer_read %m[%i, %c0], %pad : {M}, <1x4>", "<1x4>",
        "dim 0 of its vector may be out of bounds; set in_bounds"),
    row("vector.transfer_read", "%m: memref<4x1xi32>", "%r = vector.transfer_read %m[%c0, %c0], %pad : memref<4x1xi32>, <4x2>",
        "<4x2>", "its vector runs along dim 1"),
    row("vector.transfer_read", "%t: tensor<1x4xi32, [1]>", "%r = vector.transfer_read %t[%c0, %c0], %pad : tensor<1x4xi32, [1]>, <4>",
        "<4>", "does not say how it follows its dims"),
    row("vector.transfer_read", "%m: memref<1x4xi32, affine_map<(i, j) -> (i, j floordiv 2)>>",
        "%r = vector.transfer_read %m[%c0, %c0], %pad : memref<1x4xi32, affine_map<(i, j) -> (i, j floordiv 2)>>, <4>", "<4>", "stride"),
    row("vector.transfer_read", "%m: memref<1x4xvector<1x2xi32>>, %p: <1x2>",
        "%r = vector.transfer_read %m[%c0, %c0], %p {in_bounds = [true]} : memref<1x4xvector<1x2xi32>>, <1x1x2>", "<1x1x2>",
        "are not those of"),
    row("vector.mask", "%m: memref<1xi32>, %k: <1?>",
        "%r = vector.mask %k { vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<1xi32>, <1> } : <1?> -> <1>", "<1>",
        "its mask needs one dim"),
    row("vector.load", "%m: memref<4x4xvector<1x2xi32>>", "%r = vector.load %m[%c0, %c0] : memref<4x4xvector<1x2xi32>>, <1x2>", "<1x2>",
        "one element of the buffer"),
    row("vector.load", f"%m: {M}", f"%r = vector.load %m[%c0, %c0] : {M}, <4x1>", "<4x1>", "only leading unit dims"),
    row("arith.addi", "%v: <[1]x4>", "%r = arith.addi %v, %v : <[1]x4>", "<[1]x4>", "[1] is not a unit dim"),
    row("vector.contract", "%a: <2x1>, %b: <1x3>, %c: <2x3>", "%r = " + contract("ik,kj,ij", "ijK", "<2x1>, <1x3> into <2x3>"), "<2x3>",
        "needs one reduction dim"),
    row("vector.insert", "%v: <1x4>, %i: index", "%r = vector.insert %pad, %v [%i, 2] : i32 into <1x4>", "<1x4>", "not the constant 0"),
]

NOT_FLATTENED = [
    row("vector.transfer_read", f"%m: {base}", f"%r = vector.transfer_read %m[%c0, %c0], %pad {flags} : {base}, {moved}", moved, reason)
    for base, moved, flags, reason in [
        (M, "<2x4>", ALL_IN, "only a part of dim 1"),
        ("memref<4x?xi32>", "<2x4>", ALL_IN, "only a part of dim 1"),
        ("memref<4x4xi32, strided<[5, 1]>>", "<2x4>", ALL_IN, "dims 0 and 1 are not known to be contiguous"),
        ("memref<4x4xi32, strided<[?, 1]>>", "<2x4>", ALL_IN, "dims 0 and 1 are not known to be contiguous"),
        ("memref<4x4xi32, strided<[8, 2]>>", "<2x4>", ALL_IN, "stride of 1"),
        ("memref<?x4xi32>", "<2x4>", "{in_bounds = [false, true]}", "dim 0 of its vector may be out of bounds"),
        ("memref<4x4xi32>", "<4x4>", "{in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>}", "reorders"),
        ("memref<4x4xi32>", "<2x[4]>", ALL_IN, "scalable"),
        ("tensor<4x4xi32>", "<2x4>", ALL_IN, "after bufferization"),
    ]
]
# fmt: on


@pytest.mark.parametrize(("name", "text", "after"), LEADING)
def test_leading_unit_dims_are_dropped(name, text, after):
    assert line(assert_preserved(text, vector_drop_leading_unit_dims), name).endswith(after)


@pytest.mark.parametrize(("name", "text", "after"), ANYWHERE)
def test_unit_dims_are_dropped_anywhere(name, text, after):
    assert line(assert_preserved(text, vector_drop_unit_dims), name).endswith(after)


@pytest.mark.parametrize(("name", "text", "after"), TRANSFERS)
def test_a_transfer_loses_the_unit_dims_of_its_vector_and_its_base(name, text, after):
    assert line(assert_preserved(text, vector_drop_transfer_unit_dims), name).endswith(after)


@pytest.mark.parametrize(("name", "text", "after"), FLATTENED)
def test_a_contiguous_transfer_becomes_flat(name, text, after):
    assert line(assert_preserved(text, vector_flatten_transfers), name).endswith(after)


@pytest.mark.parametrize(("name", "text", "reason"), LEFT_ALONE)
def test_an_op_that_keeps_a_unit_dim_says_why(name, text, reason):
    assert reason in reasons(text, name, REDUCE_RANK_PATTERNS)


@pytest.mark.parametrize(("name", "text", "reason"), NOT_FLATTENED)
def test_a_transfer_that_is_not_flattened_says_why(name, text, reason):
    assert reason in reasons(text, name, FLATTEN_TRANSFERS_PATTERNS)


def test_a_bound_that_may_be_zero_keeps_its_dim_of_the_mask():
    text = function("%n: index", "%r = vector.create_mask %n, %c2 : <1x4?>", "<1x4?>")
    assert "may be 0" in reasons(text, "vector.create_mask", DROP_LEADING_UNIT_DIMS_PATTERNS)


@pytest.mark.parametrize(("target", "after"), [(256, "<2x8>"), (257, "<16>")])
def test_rows_that_fill_the_target_are_not_flattened(target, after):
    text = function(f"%m: {M}", f"%r = vector.transfer_read %m[%c1, %c0], %pad : {M}, <2x8>", "<2x8>")
    module = assert_preserved(text, partial(vector_flatten_transfers, target_bitwidth=target))
    assert line(module, "vector.transfer_read").endswith(after)


@pytest.mark.parametrize("step", [vector_drop_leading_unit_dims, vector_drop_transfer_unit_dims])
def test_mlir_still_sees_that_a_write_of_one_row_keeps_the_others(step):
    text = """func.func @main() {
        %c0 = arith.constant 0 : index
        %old = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
        %row = arith.constant dense<[[5, 6]]> : vector<1x2xi32>
        %new = vector.transfer_write %row, %old[%c0, %c0] : vector<1x2xi32>, tensor<2x2xi32>
        %pad = arith.constant 0 : i32
        %all = vector.transfer_read %new[%c0, %c0], %pad : tensor<2x2xi32>, vector<2x2xi32>
        vector.print %all : vector<2x2xi32>
        return
    }"""
    module = assert_preserved(text, step)
    assert line(module, "vector.transfer_write").endswith("<2>, tensor<2xi32>")
    assert printed_by_mlir(str(module)) == "( ( 5, 6 ), ( 3, 4 ) )\n"


def test_an_op_that_uses_its_own_result_is_left_alone():
    text = """func.func @f() {
        return
    ^unreachable:
        %r = arith.muli %r, %r : vector<1x4xi32>
        return
    }"""
    assert "its own result" in reasons(text, "arith.muli", REDUCE_RANK_PATTERNS)


def test_a_chain_is_reshaped_only_at_its_ends():
    text = function(
        "%t: tensor<1x4x1xi32>, %w: <1x4x4>",
        """%v = vector.transfer_read %t[%c0, %c0, %c0], %pad : tensor<1x4x1xi32>, <1x4x1>
            %sum = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %v) -> (<1x4x1>) {
              %wide = vector.broadcast %x : <1x4x1> to <1x4x4>
              %turned = vector.transpose %wide, [0, 2, 1] : <1x4x4> to <1x4x4>
              %product = arith.muli %turned, %w : <1x4x4>
              %acc = vector.shape_cast %x : <1x4x1> to <1x4>
              %rows = vector.multi_reduction <add>, %product, %acc [2] : <1x4x4> to <1x4>
              %column = vector.shape_cast %rows : <1x4> to <1x4x1>
              scf.yield %column : <1x4x1>
            }
            %r = vector.transfer_write %sum, %t[%c0, %c0, %c0] : <1x4x1>, tensor<1x4x1xi32>""",
        "tensor<1x4x1xi32>",
    )
    module = assert_preserved(text, REDUCE_RANK_PATTERNS)
    for name in (
        "vector.transfer_read",
        "scf.for",
        "vector.transpose",
        "vector.multi_reduction",
        "vector.transfer_write",
    ):
        assert "1x" not in line(module, name) and "x1" not in line(module, name)
    # What is left casts the argument, and gives the broadcast a dim to stretch.
    assert [cast.partition(" : ")[2] for cast in lines(module, "vector.shape_cast")] == [
        "<4> to <4x1>",
        "<1x4x4> to <4x4>",
    ]


def test_locations_and_names_survive():
    module = parse_module(function("%v: <1x4>", '%r = arith.muli %v, %v : <1x4> loc("square")', "<1x4>"))
    apply_patterns(module, DROP_LEADING_UNIT_DIMS_PATTERNS)
    new = [op for op in module.walk() if op.name in ("arith.muli", "vector.shape_cast")]
    assert [str(op.location) for op in new] == ['loc("square")'] * 3
    assert line(module, "arith.muli").startswith("%r = ")
