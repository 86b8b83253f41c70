"""What affine loops, conditions and accesses compute, and what bufferization's ops free."""

import pytest

from shapedtypes.interpreter import UndefinedBehaviorError
from shapedtypes.rewrite import run_passes
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import canonicalize, cse, inline, reduce_rank, unroll_loops
from tests.dialects.one_liners import program
from tests.running import assert_prints_as_mlir, compute, printed_by_mlir, printed_by_us

GRID = "memref<4x6xi32>"
LOOPS = f"""
func.func private @bump(%m: {GRID}, %row: index) {{
  %one = arith.constant 1 : i32
  affine.for %j = 0 to %row {{
    %x = affine.load %m[symbol(%row), %j] : {GRID}
    %y = arith.addi %x, %one : i32
    affine.store %y, %m[symbol(%row), %j] : {GRID}
  }}
  return
}}
func.func @main() {{
  %m = memref.alloc() : {GRID}
  %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %n = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  affine.parallel (%i, %j) = (0, 0) to (4, min(6, symbol(%n) * 3)) {{
    %k = affine.linearize_index [%i, %j] by (4, 6) : index
    %x = arith.index_cast %k : index to i32
    affine.store %x, %m[%i, %j] : {GRID}
  }}
  %before = affine.load %m[3, 0] : {GRID}
  affine.for %i = 0 to 4 {{
    func.call @bump(%m, %i) : ({GRID}, index) -> ()
    func.call @bump(%m, %n) : ({GRID}, index) -> ()
    %seen = affine.load %m[3, 0] : {GRID}
    vector.print %seen : i32
  }}
  scf.for %i = %c0 to %n step %c1 {{ func.call @bump(%m, %i) : ({GRID}, index) -> () }}
  vector.print %before : i32
  %sum = affine.for %k = max affine_map<()[s0] -> (s0 - 9, -3)>()[%n] to 22 step 2 iter_args(%s = %zero) -> i32 {{
    %p, %q, %r = affine.delinearize_index %k into (2, %n) : index, index, index
    vector.print %p : index vector.print %q : index vector.print %r : index
    %t = affine.if affine_set<(d0) : (d0 >= 0, d0 mod 3 == 0)>(%k) -> i32 {{
      %x = affine.load %m[%p, %q * 3 + %r] : {GRID}
      %u = arith.addi %s, %x : i32
      affine.yield %u : i32
    }} else {{ affine.yield %s : i32 }}
    affine.yield %t : i32
  }}
  vector.print %sum : i32
  %r:3 = affine.parallel (%i, %j) = (max(1, symbol(%n) - 1), 1) to (4, 6) step (1, 2) reduce ("addi", "muli", "maximumf")
      -> (i32, i32, f32) {{
    %x = affine.load %m[%i, %j] : {GRID}
    %y = arith.sitofp %x : i32 to f32
    %z = arith.negf %y : f32
    affine.yield %x, %x, %z : i32, i32, f32
  }}
  vector.print %r#0 : i32 vector.print %r#1 : i32 vector.print %r#2 : f32
  %v = affine.vector_load %m[symbol(%n), 2] : {GRID}, vector<4xi32>
  affine.vector_store %v, %m[0, 1] : {GRID}, vector<4xi32>
  affine.prefetch %m[0, 0], read, locality<1>, data : {GRID}
  %w = affine.vector_load %m[0, 0] : {GRID}, vector<6xi32>
  vector.print %w : vector<6xi32>
  return
}}"""
CELL = "memref<2xf32>"
OWNERS = f"""func.func @main() {{
  %yes = arith.constant true %no = arith.constant false %c0 = arith.constant 0 : index %x = arith.constant 2.0 : f32
  %a = memref.alloc() : {CELL} %b = memref.alloc() : {CELL} %c = memref.alloc() : {CELL}
  memref.store %x, %a[%c0] : {CELL} memref.store %x, %b[%c0] : {CELL} memref.store %x, %c[%c0] : {CELL}
  %copy = bufferization.clone %a : {CELL} to {CELL}
  %view = memref.cast %b : {CELL} to memref<?xf32>
  %own:2 = bufferization.dealloc (%a, %a, %b, %c : {CELL}, {CELL}, {CELL}, {CELL}) if (%yes, %yes, %yes, %no)
      retain (%view, %c : memref<?xf32>, {CELL})
  vector.print %own#0 : i1 vector.print %own#1 : i1
  %p = memref.load %copy[%c0] : {CELL} %q = memref.load %b[%c0] : {CELL} %r = memref.load %c[%c0] : {CELL}
  vector.print %p : f32 vector.print %q : f32 vector.print %r : f32
  return
}}"""
LOWERED = {
    LOOPS: ["--lower-affine"],
    OWNERS: ["--bufferization-lower-deallocations", "--convert-bufferization-to-memref"],
}


@pytest.mark.parametrize("text", LOWERED, ids=["affine", "bufferization"])
def test_it_prints_what_compiled_code_prints_before_and_after_our_passes(text):
    assert_prints_as_mlir(text, LOWERED[text])
    run_passes(module := parse_module(text), [inline, unroll_loops, inline, canonicalize, cse, reduce_rank])
    assert printed_by_mlir(print_ir(module), LOWERED[text]) == printed_by_mlir(text, LOWERED[text])
    assert printed_by_us(print_ir(module)) == printed_by_us(text)


def test_a_call_in_an_affine_loop_is_inlined_only_if_its_symbols_stay_symbols():
    inline(module := parse_module(LOOPS))
    passed = [op.operands[1].name for op in module.walk() if op.name == "func.call"]
    assert [name[0] for name in passed] == ["i", "i"]


def test_a_buffer_that_is_not_retained_is_freed():
    with pytest.raises(UndefinedBehaviorError, match="after its memory was freed"):
        printed_by_us(OWNERS.replace("memref.load %copy", "memref.load %a"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"%r = affine.load %m[%i + 1] : {CELL}", r"out of bounds at \[2\]"),
        (f"%r = affine.vector_load %m[%i] : {CELL}, vector<2xf32>", r"out of bounds at \[2\]"),
        (f"%r = affine.load %m[%i mod symbol(%j)] : {CELL}", "with the divisor 0"),
        ("%r:2 = affine.delinearize_index %i into (%j) : index, index", "with the divisor 0"),
        ("affine.parallel (%a) = (0) to (4) step (0) { }", "not positive"),
    ],
)
def test_undefined_behaviour_is_reported(body, message):
    with pytest.raises(UndefinedBehaviorError, match=message):
        compute(program(f"%m = memref.alloc() : {CELL} {body}"), 1, 0, 0.0)
