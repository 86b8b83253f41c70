from functools import partial

import pytest

from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import unroll_loops
from tests.control_flow_programs import count_of, function, value_names
from tests.running import compute


def counting(lower, upper, step, kind="i8", unsigned=""):
    """A loop that gives the number of its iterations and its last index."""
    return f"""func.func @f() -> (i32, {kind}) {{
      %lower = arith.constant {lower} : {kind}
      %upper = arith.constant {upper} : {kind}
      %step = arith.constant {step} : {kind}
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %r:2 = scf.for {unsigned} %i = %lower to %upper step %step iter_args(%n = %zero, %last = %lower) -> (i32, {kind}) : {kind} {{
        %more = arith.addi %n, %one : i32
        scf.yield %more, %i : i32, {kind}
      }}
      return %r#0, %r#1 : i32, {kind}
    }}"""


@pytest.mark.parametrize(
    ("loop", "results"),
    [
        ((-3, 4, 3), [3, 3]),
        ((5, 5, 1), [0, 5]),
        ((-3, 4, 3, "i8", "unsigned"), [0, -3]),
        ((126, 131, 2, "i8", "unsigned"), [3, -126]),
        ((0, 1, 1, "i1", "unsigned"), [1, False]),
        ((2**100, 2**100 + 2, 1, "i128"), [2, 2**100 + 1]),
        ((-(2**63), 2**62, 2**62, "index"), [3, 0]),
    ],
)
def test_a_loop_of_any_integer_type_is_unrolled(loop, results):
    unroll_loops(module := parse_module(counting(*loop)))
    assert count_of(module, "scf.for") == 0
    assert compute(str(module)) == results


@pytest.mark.parametrize("loop", [(0, 4, 0), (4, 0, -1), (120, 127, 10), (0, 2**120, 1, "i128")])
def test_a_loop_that_is_undefined_or_huge_stays(loop):
    unroll_loops(module := parse_module(counting(*loop)))
    assert count_of(module, "scf.for") == 1


NEST = function("""
    %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) {
      %inner = scf.for %j = %c0 to UPPER step %c1 iter_args(%s = %a) -> i32 {
        %sum = arith.addi %s, %b : i32
        scf.yield %sum : i32
      }
      scf.yield %b, %inner : i32, i32
    }
    return %r#1 : i32""")


def test_each_copy_of_a_name_says_which_iteration_it_is_from():
    names = value_names(assert_preserved(NEST.replace("UPPER", "%c2"), unroll_loops))
    assert names[-6:] == [f"sum.unroll{inner}.unroll{outer}" for outer in range(3) for inner in range(2)]


def test_an_inner_loop_that_runs_up_to_the_outer_index_is_unrolled_too():
    after = assert_preserved(NEST.replace("UPPER", "%i"), unroll_loops)
    assert (count_of(after, "scf.for"), count_of(after, "arith.addi")) == (0, 0 + 1 + 2)


@pytest.mark.parametrize(("max_ops", "loops"), [(1, 2), (2, 1), (7, 1), (8, 0)])
def test_the_budget_goes_to_inner_loops_first(max_ops, loops):
    after = assert_preserved(NEST.replace("UPPER", "%c2"), partial(unroll_loops, max_ops=max_ops))
    assert count_of(after, "scf.for") == loops
    assert count_of(after, "arith.addi") == {2: 1, 1: 2, 0: 6}[loops]
