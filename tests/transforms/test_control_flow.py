"""What every general pass must do to any program."""

import pytest

from shapedtypes.ir import clone, structurally_equal
from shapedtypes.rewrite import run_passes
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize, cse, flatten_groups, inline, remove_dead_ops, unroll_loops
from tests.control_flow_programs import random_program
from tests.mlir import normal_forms

PASSES = [inline, unroll_loops, flatten_groups, cse, remove_dead_ops, canonicalize]
SEEDS = range(6)


@pytest.mark.parametrize("step", PASSES)
def test_a_pass_keeps_the_values_of_random_programs_and_finishes_its_work(step):
    changed = 0
    for seed in SEEDS:
        before = parse_module(random_program(seed))
        after = assert_preserved(before, step)
        changed += not structurally_equal(before, after)
        step(again := clone(after))
        assert structurally_equal(after, again), f"a second run found more to do, at seed {seed}"
    assert changed


def test_the_passes_together_keep_values_with_or_without_names():
    named, bare = [], []
    for seed in SEEDS:
        named.append(print_ir(assert_preserved(random_program(seed), *PASSES), debug_info=True))
        run_passes(module := parse_module(random_program(seed), value_names=False), PASSES)
        bare.append(print_ir(module))
    assert all(forms := normal_forms(named))
    assert forms == normal_forms(bare)


@pytest.mark.parametrize("step", PASSES)
def test_an_op_that_uses_its_own_result_is_left_alone(step):
    module = parse_module("""
        func.func private @same(%x: i32) -> i32 { return %x : i32 }
        func.func @f(%y: i32) -> i32 {
          return %y : i32
        ^dead:
          %0 = call @same(%0) : (i32) -> i32
          return %0 : i32
        }
        %c0 = arith.constant 0 : index
        %true = arith.constant true
        %a = scf.execute_region -> i32 { scf.yield %a : i32 }
        %b = scf.for %i = %c0 to %c0 step %c0 iter_args(%v = %b) -> i32 { scf.yield %v : i32 }
        %c = scf.if %true -> i32 { scf.yield %c : i32 } else { scf.yield %c : i32 }
        "my.use"(%a, %b, %c) : (i32, i32, i32) -> ()""")
    run_passes(module, [step])
    assert {"scf.execute_region", "scf.for", "scf.if"} <= {op.name for op in module.walk()}
