import pytest

from shapedtypes.dialects import memref
from shapedtypes.ir import Effect
from shapedtypes.syntax import parse_module
from tests.dialects.one_liners import assert_prints_as_mlir, disagreements, program
from tests.mlir import assert_refused, assert_round_trips


def view(op, source, middle, result):
    word = "into" if op.endswith("_shape") else "to"
    return f"memref.{op} %a{{memref<{source}>}} {middle} : memref<{source}> {word} memref<{result}>"


ANY = "strided<[?, ?, ?], offset: ?>"
VALID = [
    "memref.alloc(%i)[%j] {alignment = 64} : memref<?x4xf32, strided<[4, 1], offset: ?>, 3>",
    "memref.alloca() : memref<4xf32>",
    "memref.alloca_scope { }",
    "memref.alloca_scope -> (f32) { memref.alloca_scope.return %f : f32 } {my.tag}",
    "memref.realloc %a{memref<4xf32>}(%i) : memref<4xf32> to memref<?xf32>",
    "memref.dealloc %a{memref<*xf32>} : memref<*xf32>",
    'memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]> {alignment = 16}\n'
    "func.func @f() { %0 = memref.get_global @g : memref<2xi32> return }",
    "memref.global @g : memref<2xf32> = uninitialized\nmemref.global @h : memref<f32>",
    "memref.load %a{memref<4x?xf32>}[%i, %j] {nontemporal = true, alignment = 4} : memref<4x?xf32>",
    "memref.store %f, %a{memref<f32>}[] {nontemporal = false} : memref<f32>",
    "memref.prefetch %a{memref<4xf32>}[%i], write, locality<3>, instr : memref<4xf32>",
    "memref.atomic_rmw maxnumf %f, %a{memref<4xf32>}[%i] : (f32, memref<4xf32>) -> f32",
    "memref.generic_atomic_rmw %a{memref<4xf32>}[%i] : memref<4xf32> { ^bb0(%v: f32): memref.atomic_yield %v : f32 }",
    "memref.copy %a{memref<4xf32>}, %b{memref<?xf32, 3>} : memref<4xf32> to memref<?xf32, 3>",
    "memref.dim %a{memref<?xf32>}, %i : memref<?xf32>",
    "memref.rank %a{memref<*xf32>} : memref<*xf32>",
    "memref.assume_alignment %a{memref<4xf32>}, 16 : memref<4xf32>",
    "memref.distinct_objects %a{memref<4xf32>}, %b{memref<?xi32>} : memref<4xf32>, memref<?xi32>",
    "memref.extract_aligned_pointer_as_index %a{memref<4xf32>} : memref<4xf32> -> index",
    "memref.extract_strided_metadata %a{memref<4x?xf32, 3>} : memref<4x?xf32, 3> "
    "-> memref<f32, 3>, index, index, index, index, index",
    "memref.reshape %a{memref<4xf32>}(%b{memref<2xi32>}) : (memref<4xf32>, memref<2xi32>) -> memref<?x2xf32>",
    view("cast", "1x4xf32", "", "?x4xf32, strided<[4, 1], offset: ?>"),
    view("cast", "4xf32, 3", "", "*xf32, 3"),
    view("memory_space_cast", "4xf32, 3", "", "4xf32"),
    view("view", "64xi8", "[%i][%j]", "?x4xf32"),
    view("transpose", "2x?xf32", "(d0, d1) -> (d1, d0)", "?x2xf32, strided<[1, ?]>"),
    view("transpose", "2x4xf32, strided<[1, 2]>", "(d0, d1) -> (d1, d0)", "4x2xf32"),
    view(
        "reinterpret_cast",
        "*xf32",
        "to offset: [%i], sizes: [2, %j], strides: [4, 1]",
        "2x?xf32, strided<[?, 1], offset: ?>",
    ),
    view("reinterpret_cast", "4xf32", "to offset: [0], sizes: [], strides: []", "f32"),
    view("subview", "2x3x4xf32", "[%i, 2, 0] [1, 1, 4] [1, 1, 1]", "1x4xf32, strided<[12, 1], offset: ?>"),
    view("subview", "2x3x4xf32, 3", "[0, 0, 0] [1, 3, 2] [1, 1, 2]", "3x2xf32, strided<[4, 2]>, 3"),
    view("subview", "?x4xf32", "[0, 0] [%i, 4] [1, 1]", "?x4xf32"),
    view("subview", f"?x?x?xf32, {ANY}", "[0, 0, 0] [1, 3, 1] [1, 1, 1]", "1x3xf32, strided<[?, ?], offset: ?>"),
    view("subview", "4xf32", "[3] [1] [1]", "f32, strided<[], offset: 3>"),
    view("collapse_shape", "2x3x?xf32", "[[0, 1], [2]]", "6x?xf32"),
    view("collapse_shape", "2x1x4xf32, strided<[4, 9, 1], offset: 2>", "[[0, 1, 2]]", "8xf32, strided<[1], offset: 2>"),
    view("collapse_shape", "1x?x1xf32, strided<[?, 4, 1]>", "[[0, 1, 2]]", "?xf32, strided<[?]>"),
    view("collapse_shape", "1xf32, strided<[4], offset: ?>", "[]", "f32, strided<[], offset: ?>"),
    view("collapse_shape", "4xf32, strided<[1]>", "[[0]]", "4xf32"),
    view("expand_shape", "?xf32, strided<[2]>", "[[0, 1]] output_shape [%i, 4]", "?x4xf32, strided<[8, 2]>"),
    view("expand_shape", "4xf32, strided<[1]>", "[[0, 1]] output_shape [1, 4]", "1x4xf32"),
    view(
        "expand_shape", "f32, strided<[], offset: 1>", "[] output_shape [1, 1]", "1x1xf32, strided<[1, 1], offset: 1>"
    ),
]
VALID = [program(case) for case in VALID]
INVALID = [
    (view("subview", "4x4xf32", "[1, 0] [2, 4] [1, 1]", "2x4xf32"), "has offset 4, but that of memref<2x4xf32> is 0"),
    (view("subview", "4x4xf32", "[0, 0] [2, 2] [1, 1]", "2x2xf32"), "strides of memref<2x2xf32, strided<[4, 1]>>"),
    (view("subview", "4xf32, 3", "[0] [2] [1]", "2xf32"), "needs the same memory space"),
    (view("collapse_shape", "2x4xf32, strided<[8, 1]>", "[[0, 1]]", "8xf32, strided<[1]>"), "dim 0 has stride 8"),
    (view("expand_shape", "4xf32", "[[0, 1]] output_shape [4, 1]", "2x2xf32"), "has 4 in its output_shape for dim 0"),
    (view("cast", "4xf32", "", "4xf32, strided<[2]>"), "their strides in dim 0 are 1 and 2"),
    (view("cast", "*xf32", "", "*xf32"), "neither has a rank"),
    (view("transpose", "2x2xf32", "(d0, d1) -> (d0, d0)", "2x2xf32"), "needs a permutation of the 2 dims"),
    (view("reinterpret_cast", "4xf32", "to offset: [1], sizes: [2], strides: [1]", "2xf32"), "is given offset 1"),
    (view("view", "64xi8", "[%i][]", "4xf32, strided<[2]>"), "needs the identity layout"),
    ("memref.alloc() : memref<4xf32, strided<[?]>>", "is given 0 symbols"),
    ("memref.alloc() {alignment = 3} : memref<4xf32>", "must be a power of two"),
    ("module { %0 = memref.alloca() : memref<4xf32> }", "must be inside a function"),
    ("memref.alloca_scope -> (f32) { }", "has results f32, but its body gives ()"),
    ("memref.get_global @g : memref<2xf32>", "which is not a 'memref.global'"),
    ("memref.global @g : memref<?xf32>", "static shape"),
    ("memref.global @g : memref<2xf32> = [1.0]", "must start as elements"),
    ("memref.atomic_rmw addi %f, %a{memref<f32>}[] : (f32, memref<f32>) -> f32", "cannot combine values of f32"),
    ("memref.prefetch %a{memref<f32>}[], read, locality<4>, data : memref<f32>", "from 0 to 3, not 4"),
    (
        """memref.generic_atomic_rmw %a{memref<f32>}[] : memref<f32> {
           ^bb0(%v: f32): %w = memref.load %a[] : memref<f32> memref.atomic_yield %w : f32 }""",
        "may have an effect",
    ),
]


def ops_of(kind):
    return [op for case in VALID for op in parse_module(case).walk(kind)]


def test_every_op_round_trips_and_prints_as_in_mlir():
    assert {op.name for case in VALID for op in parse_module(case).walk()} >= {
        getattr(memref, name).name for name in memref.__all__
    }
    assert_round_trips(VALID)
    assert_prints_as_mlir(VALID)


def test_broken_rules_are_named():
    assert_refused([(program(case), message) for case, message in INVALID])


def test_mutants_are_accepted_exactly_where_mlir_accepts_them():
    assert disagreements(VALID, 500) == []


def test_strides_and_sizes_together_say_which_dims_a_subview_drops():
    assert [op.dropped_dims for op in ops_of(memref.SubViewOp)] == [(1,), (0,), (), (2,), (0,)]


@pytest.mark.parametrize(
    ("kind", "effect"),
    [
        (memref.LoadOp, Effect.READ),
        (memref.ReshapeOp, Effect.READ),
        (memref.AllocOp, Effect.ALLOCATE),
        (memref.ReallocOp, Effect.WRITE),
        (memref.AtomicRMWOp, Effect.WRITE),
        (memref.SubViewOp, Effect.NONE),
    ],
)
def test_effects(kind, effect):
    assert {op.effect() for op in ops_of(kind)} == {effect}
