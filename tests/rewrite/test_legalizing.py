"""No pass leaves IR that a verifier refuses, whatever becomes a constant in code that may never run."""

import pytest

from shapedtypes.rewrite import run_passes
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize, flatten_groups, inline, reduce_rank, unroll_loops
from tests.mlir import mlir_each
from tests.running import LOWERING

ARGUMENTS = "%c: i1, %x: f32, %t: tensor<8xf32>, %d: tensor<?x?xf32>"
TYPES = "i1, f32, tensor<8xf32>, tensor<?x?xf32>, index"
PARALLEL = "scf.parallel (%i, %j) = (%s, %s) to (%s, %s) step (%s, %s) { vector.print %x : f32 }"
TILING = "inner_dims_pos = [0] inner_tiles = [%s] into"
PACK = f'%p = linalg.pack %t {TILING} %d : tensor<8xf32> -> tensor<?x?xf32> "my.use"(%p) : (tensor<?x?xf32>) -> ()'
UNPACK = f'%p = linalg.unpack %d {TILING} %t : tensor<?x?xf32> -> tensor<8xf32> "my.use"(%p) : (tensor<8xf32>) -> ()'
NESTED = PARALLEL.replace("vector.print %x : f32", PACK)
UNDEFINED = [(PARALLEL, 0), (PARALLEL, -1), (PACK, 0), (PACK, 3), (PACK, -3), (UNPACK, 0), (NESTED, 0)]
ONCE = """%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
    %r = scf.for %k = %c0 to %c1 step %c1 iter_args(%s = %n) -> index { BODY scf.yield %s : index }"""
WAYS = {
    "fold": (canonicalize, "%zero = arith.constant 0 : index %s = arith.addi %n, %zero : index BODY"),
    "branch": (reduce_rank, "cf.br ^next(%n : index) ^next(%s: index): BODY"),
    "group": (flatten_groups, "%s = scf.execute_region -> index { scf.yield %n : index } BODY"),
    "unrolling": (unroll_loops, ONCE),
    "inlining": (inline, f"func.call @g(%c, %x, %t, %d, %n) : ({TYPES}) -> ()"),
}


def program(way, body, number):
    """`%s` becomes the constant `number` in `body`, which runs only if `%c` holds."""
    guarded = f"scf.if %c {{ {body} }}"
    return f"""func.func private @g({ARGUMENTS}, %s: index) {{ {guarded} return }}
        func.func @f({ARGUMENTS}) {{ %n = arith.constant {number} : index {way.replace("BODY", guarded)} return }}"""


def after(text, step):
    run_passes(module := parse_module(text), [step])
    return print_ir(module)


@pytest.mark.parametrize("name", WAYS)
def test_an_operand_that_becomes_a_refused_constant_gives_way_to_poison(name):
    step, way = WAYS[name]
    outputs = [after(program(way, body, number), step) for body, number in UNDEFINED]
    assert all("ub.poison" in output for output in outputs)
    assert all(mlir_each(outputs))


@pytest.mark.parametrize(("body", "number"), [(PARALLEL, 1), (PACK, 4), (UNPACK, 3)])
def test_a_constant_that_is_allowed_stays(body, number):
    assert "ub.poison" not in after(program(WAYS["inlining"][1], body, number), inline)


def test_the_code_around_a_guarded_step_computes_the_same():
    text = """func.func @f(%m: memref<4xf32>, %x: f32) {
      %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c3 = arith.constant 3 : index
      scf.for %s = %c0 to %c3 step %c1 {
        %positive = arith.cmpi sgt, %s, %c0 : index
        scf.if %positive { scf.parallel (%j) = (%c0) to (%c3) step (%s) { memref.store %x, %m[%j] : memref<4xf32> } }
      }
      return }"""
    assert "scf.for" not in str(assert_preserved(text, unroll_loops))


@pytest.mark.parametrize(
    ("step", "symbol"),
    [
        (canonicalize, "%c1 = arith.constant 1 : index %s = arith.muli %i, %c1 : index"),
        (canonicalize, "%k = arith.muli %i, %i : index %s = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%i, %k)"),
        (
            flatten_groups,
            "%k = scf.execute_region -> index { scf.yield %i : index } %s = affine.apply affine_map<(d0) -> (d0 + 1)>(%k)",
        ),
    ],
)
def test_the_index_of_an_affine_loop_never_becomes_a_symbol(step, symbol):
    text = f"""func.func @f(%n: index) {{
      "affine.for"() <{{lowerBoundMap = affine_map<() -> (1)>, upperBoundMap = affine_map<() -> (4)>, step = 1 : index,
          operandSegmentSizes = array<i32: 0, 0, 0>}}> ({{ ^bb0(%i: index):
        {symbol}
        %q = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%n)[%s]
        vector.print %q : index
        "affine.yield"() : () -> ()
      }}) : () -> ()
      return }}"""
    assert all(mlir_each([text, after(text, step)]))


@pytest.mark.parametrize("number", [-(2**63), 1 - 2**63, -1, 2**63 - 1])
def test_a_size_that_no_type_can_state_stays_a_value(number):
    row, flat = "tensor<1x?xf32>", "tensor<?xf32>"
    border = f"{{ ^bb0(%i: index): tensor.yield %x : f32 }} : {flat} to {flat}"
    bodies = [
        f'%e = tensor.empty(%s) : {row} %p = linalg.fill ins(%x : f32) outs(%e : {row}) -> {row} "my.use"(%p) : ({row}) -> ()',
        f"""%e = tensor.cast %t : tensor<8xf32> to {flat} %o = tensor.pad %e low[%s] high[%s] {border}
            %p = tensor.pad %o low[%s] high[1] {border} "my.use"(%p) : ({flat}) -> ()""",
    ]
    assert all(mlir_each([after(program(WAYS["fold"][1], body, number), reduce_rank) for body in bodies]))


def test_a_slice_whose_indices_overflow_stays_dynamic():
    view, cube = "memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>", "memref<?x?x?xf32>"
    subviews = [
        f"""%c4 = arith.constant 4 : index %any = "my.size"() : () -> index
            %m = memref.alloc({sizes}) : {cube} %v = memref.cast %m : {cube} to {view}
            %p = memref.subview %v[{offset}, 0, 0] [%c4, %c4, %c4] [{step}, 1, 1] : {view} to {view}
            "my.use"(%p) : ({view}) -> ()"""
        for sizes, offset, step in [("%any, %c4, %c4", "%s", 1), ("%any, %c4, %c4", 0, "%s"), ("%c4, %s, %s", 0, 1)]
    ]
    backwards = """%back = arith.constant -3 : index
        %p = tensor.extract_slice %t[0] [%s] [%back] : tensor<8xf32> to tensor<?xf32> "my.use"(%p) : (tensor<?xf32>) -> ()"""
    texts = [program(WAYS["fold"][1], body, 2**62) for body in (*subviews, backwards)]
    assert all(mlir_each([after(text, canonicalize) for text in texts]))


def test_a_vector_position_that_becomes_a_constant_out_of_bounds_can_be_lowered():
    rows = (
        "%v = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32> %row = arith.constant dense<5> : vector<2xi32>"
    )
    bodies = [
        f"{rows} %e = vector.extract %v[0, %s] : i32 from vector<2x2xi32> vector.print %e : i32",
        f"{rows} %p = arith.maxsi %s, %s : index %e = vector.extract %v[0, %p] : i32 from vector<2x2xi32> vector.print %e : i32",
        f"{rows} %w = vector.insert %row, %v[%s] : vector<2xi32> into vector<2x2xi32> vector.print %w : vector<2x2xi32>",
    ]
    outputs = [after(program(WAYS["inlining"][1], body, number), inline) for body in bodies for number in (-1, 2)]
    assert all(lowered and "vector." not in lowered for lowered in mlir_each(outputs, *LOWERING))
