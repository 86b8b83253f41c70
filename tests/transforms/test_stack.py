"""A stack allocation leaves the function or loop that frees it only where the stack stays small."""

import pytest

from shapedtypes.dialects import memref
from shapedtypes.rewrite import run_passes
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import canonicalize, inline, unroll_loops
from tests.control_flow_programs import count_of
from tests.running import printed_by_mlir

CALL = "func.call @g(%n) : (index) -> ()\n"
LOOP = "scf.for %i = %c0 to %n step %c1 { BODY }"
WHILE = "scf.while : () -> () { BODY scf.condition(%c) } do { scf.yield }"


def alloca(size=4):
    held = f"memref<{size}xindex>"
    return f"""%m = memref.alloca({"%n" * (size == "?")}) : {held} memref.store %n, %m[%c0] : {held}
        %v = memref.load %m[%c0] : {held} vector.print %v : index"""


def program(caller, callee=""):
    constants = " ".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 100))
    return f"""func.func private @g(%n: index) {{ {constants} {callee} return }}
        func.func @f(%n: index, %c: i1) {{ {constants} {caller} return }}"""


def after(text, step):
    run_passes(module := parse_module(text), [step])
    return module


@pytest.mark.parametrize(
    ("caller", "callee", "calls"),
    [
        (CALL, alloca(), 0),
        (f"scf.if %c {{ {CALL} }}", alloca(), 0),
        (LOOP.replace("BODY", f"memref.alloca_scope {{ {CALL} }}"), "%m = memref.alloca() : memref<4xf32>", 0),
        (LOOP.replace("BODY", CALL), f"memref.alloca_scope {{ {alloca('?')} }}", 0),
        (LOOP.replace("BODY", CALL), alloca(), 1),
        (WHILE.replace("BODY", CALL), alloca(), 1),
        (f"scf.forall (%i) in (%n) {{ {CALL} }}", alloca(), 1),
        (f"cf.br ^loop ^loop: {CALL} cf.cond_br %c, ^loop, ^done ^done:", alloca(), 1),
        (f"cf.br ^once ^once: {CALL} cf.br ^done ^done:", alloca(), 0),
        (f"{CALL} scf.if %c {{ func.call @f(%n, %c) : (index, i1) -> () }}", alloca(), 2),
        (CALL, alloca("?"), 1),
        (CALL, LOOP.replace("BODY", alloca()), 1),
        (CALL, '%p = "llvm.alloca"(%n) : (index) -> !llvm.ptr', 1),
        (CALL * 10, alloca(1024), 2),
    ],
)
def test_a_call_stays_where_its_allocations_would_pile_up(caller, callee, calls):
    assert count_of(after(program(caller, callee), inline), "func.call") == calls


def test_many_calls_of_a_function_with_a_large_frame_still_run():
    callee = alloca(1024).replace("vector.print %v : index", "")
    calls = f"%n = arith.constant 5000 : index {LOOP.replace('BODY', CALL)} vector.print %n : index"
    text = program(calls, callee).replace("@f(%n: index, %c: i1)", "@main()")
    assert printed_by_mlir(print_ir(after(text, inline))).split() == ["5000"]


@pytest.mark.parametrize(("size", "copies"), [(4, 100), (1024, 1), ("?", 1)])
def test_a_loop_is_unrolled_only_if_all_its_allocations_together_are_small(size, copies):
    text = program(LOOP.replace("%n", "%c100").replace("BODY", alloca(size)))
    assert count_of(after(text, unroll_loops), "memref.alloca") == copies


@pytest.mark.parametrize(
    ("once", "step"),
    [
        (LOOP.replace("%n", "%c1"), unroll_loops),
        (LOOP.replace("%n", "%c1"), canonicalize),
        ("scf.forall (%i) in (1) { BODY }", canonicalize),
        ("scf.parallel (%i) = (%c0) to (%c1) step (%c1) { BODY }", canonicalize),
    ],
)
def test_a_loop_of_one_trip_stays_if_it_alone_frees_an_allocation(once, step):
    loop = once.replace("BODY", alloca())
    texts = program(loop), program(WHILE.replace("BODY", loop))
    parents = [op.parent.name for text in texts for op in after(text, step).walk(memref.AllocaOp)]
    assert parents == ["func.func", once.split()[0]]
