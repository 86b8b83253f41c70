from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import flatten_groups, remove_dead_ops
from tests.control_flow_programs import count_of, function, value_names


def test_one_sweep_removes_chains_of_dead_ops_through_regions_and_keeps_effects():
    program = function("""
        %a = memref.load %m[%c0] : memref<2xi32>
        %b = arith.muli %a, %a : i32
        %buffer = memref.alloc() : memref<2xi32>
        %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%s = %b) -> i32 {
          %t = arith.addi %s, %a : i32
          scf.yield %t : i32
        }
        scf.if %c {
          %dead = arith.subi %r, %x : i32
          memref.store %x, %m[%c1] : memref<2xi32>
        }
        return %y : i32""")
    names = [op.name for op in assert_preserved(program, remove_dead_ops).walk()][2:]
    assert names == ["arith.constant", "scf.if", "memref.store", "scf.yield", "func.return"]


def test_unknown_ops_and_calls_are_never_dead():
    module = parse_module(
        function('%a = "my.op"() : () -> i32 %b = call @g() : () -> i32 return %x : i32')
        + "func.func private @g() -> i32"
    )
    remove_dead_ops(module)
    assert value_names(module) == ["a", "b"]
    assert count_of(module, "func.func") == 2


def test_groups_are_spliced_at_any_depth_and_their_names_stay_unique():
    program = function("""
        %r = scf.if %c -> i32 {
          %outer = scf.execute_region -> i32 {
            %inner = scf.execute_region -> i32 {
              %sum = arith.addi %x, %y : i32
              scf.yield %sum : i32
            }
            %sum = arith.muli %inner, %y : i32
            scf.yield %sum : i32
          }
          scf.yield %outer : i32
        } else { scf.yield %x : i32 }
        return %r : i32""")
    after = assert_preserved(program, flatten_groups)
    assert count_of(after, "scf.execute_region") == 0
    assert sorted(value_names(after)[-2:]) == ["sum", "sum_0"]


def test_groups_that_cannot_be_spliced_stay():
    module = parse_module(
        function("""
        scf.execute_region no_inline { scf.yield }
        scf.execute_region { cf.br ^a ^a: scf.yield }
        scf.execute_region { "my.exit"() : () -> () }
        return %x : i32""")
    )
    flatten_groups(module)
    assert count_of(module, "scf.execute_region") == 3
