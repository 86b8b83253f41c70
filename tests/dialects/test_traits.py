"""A user's op gets from a trait what ours get, and one of ours that only passes through keeps it."""

from collections.abc import Sequence

import pytest

from shapedtypes import index
from shapedtypes.dialects.interfaces import CarriesValues
from shapedtypes.interpreter import Machine, UndefinedBehaviorError, meaning, run
from shapedtypes.ir import (
    AUTOMATIC_ALLOCATION_SCOPE,
    MERGES_WITHIN_BLOCK,
    PURE,
    RECURSIVE_EFFECTS,
    RUNS_ONE_REGION,
    TERMINATOR,
    IRError,
    Operation,
    Region,
    UnregisteredOp,
    Value,
    operands,
    region,
    result,
    results,
)
from shapedtypes.syntax import parse_module
from shapedtypes.transforms import canonicalize, cse, unroll_loops


class GiveOp(Operation, name="traits.give", traits=(PURE, TERMINATOR)):
    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"


class _Holder(Operation, traits=(RECURSIVE_EFFECTS,)):
    inputs: Sequence[Value] = operands()
    body: Region = region(terminator="traits.give")
    outputs: Sequence[Value] = results(type="inputs")
    syntax = "($inputs^ `:` type($inputs))? $body attr-dict"


class PlainOp(_Holder, name="traits.plain"):
    pass


class ScopeOp(_Holder, name="traits.scope", traits=(AUTOMATIC_ALLOCATION_SCOPE,)):
    pass


class OnceOp(_Holder, name="traits.once", traits=(RUNS_ONE_REGION,)):
    pass


class LoopOp(_Holder, CarriesValues, name="traits.loop"):
    pass


class AnywhereOp(Operation, name="traits.anywhere", traits=(PURE,)):
    number: Value = result(index)
    syntax = "attr-dict"


class DepthOp(AnywhereOp, name="traits.depth", traits=(MERGES_WITHIN_BLOCK,)):
    pass


@meaning
def hold(op: _Holder, m: Machine) -> Sequence[object]:
    return m.run_region(op.body, m.each(op.inputs))


ALLOCA = "%a = memref.alloca() : memref<i8>"


class EchoOp(Operation, name="traits.echo"):
    values: Sequence[Value] = operands()
    echoes: Sequence[Value] = results(type="values")
    syntax = "$values attr-dict"


def test_a_result_follows_an_operand_whose_type_the_syntax_leaves_out():
    module = parse_module("func.func @f(%x: i8) -> i8 { %y = traits.echo %x traits.echo return %y : i8 }")
    assert [[*map(str, op.result_types)] for op in module.walk(EchoOp)] == [["i8"], []]


def test_an_alloca_needs_a_scope_around_it():
    parse_module(f"traits.scope {{ {ALLOCA} traits.give }}")
    with pytest.raises(IRError, match="must be inside a function"):
        parse_module(f"traits.plain {{ {ALLOCA} traits.give }}")


def test_a_run_frees_the_stack_at_the_end_of_a_scope():
    text = f"""func.func @f(%m: memref<i8>, %v: i8) -> i8 {{
      %r = traits.HOLDER %m : memref<i8> {{
      ^bb0(%unused: memref<i8>):
        {ALLOCA}
        memref.store %v, %a[] : memref<i8>
        traits.give %a : memref<i8>
      }}
      %x = memref.load %r[] : memref<i8>
      return %x : i8
    }}"""
    assert run(parse_module(text.replace("HOLDER", "plain")), 0, 7)[0] == 7
    with pytest.raises(UndefinedBehaviorError, match="after its memory was freed"):
        run(parse_module(text.replace("HOLDER", "scope")), 0, 7)


@pytest.mark.parametrize(("holder", "copies"), [("scope", 2), ("plain", 1)])
def test_a_loop_is_unrolled_if_a_scope_inside_it_frees_the_stack(holder, copies):
    module = parse_module(f"""func.func @f(%v: i8) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      scf.for %i = %c0 to %c2 step %c1 {{
        traits.{holder} {{ {ALLOCA} "other.use"(%a) : (memref<i8>) -> () traits.give }}
      }}
      return
    }}""")
    unroll_loops(module)
    assert str(module).count("memref.alloca") == copies


@pytest.mark.parametrize(("name", "left"), [("anywhere", 1), ("depth", 2)])
def test_an_op_that_depends_on_its_parent_is_merged_only_within_a_block(name, left):
    module = parse_module(f"""func.func @f() -> index {{
      %a = traits.{name}
      %b = traits.{name}
      %r = traits.plain %a : index {{
        %c = traits.{name}
        traits.give %c : index
      }}
      %s = arith.addi %r, %b : index
      return %s : index
    }}""")
    cse(module)
    assert len(list(module.walk(AnywhereOp))) == left


@pytest.mark.parametrize(("holder", "copies"), [("loop", 1), ("plain", 0)])
def test_a_copy_into_a_tensor_that_a_loop_carries_stays(holder, copies):
    module = parse_module(f"""func.func @f(%x: tensor<4xi8>, %y: tensor<4xi8>) -> tensor<4xi8> {{
      %r = traits.{holder} %x : tensor<4xi8> {{
      ^bb0(%carried: tensor<4xi8>):
        %next = tensor.insert_slice %y into %carried[0] [4] [1] : tensor<4xi8> into tensor<4xi8>
        traits.give %next : tensor<4xi8>
      }}
      return %r : tensor<4xi8>
    }}""")
    canonicalize(module)
    assert str(module).count("linalg.copy") == copies


@pytest.mark.parametrize(("holder", "loads"), [("once", 1), ("plain", 2)])
def test_a_region_that_runs_once_starts_with_the_memory_from_before_it(holder, loads):
    module = parse_module(f"""func.func @f(%m: memref<i8>) -> i8 {{
      %before = memref.load %m[] : memref<i8>
      traits.{holder} {{
        %inside = memref.load %m[] : memref<i8>
        %twice = arith.addi %inside, %inside : i8
        memref.store %twice, %m[] : memref<i8>
        traits.give
      }}
      return %before : i8
    }}""")
    cse(module)
    assert str(module).count("memref.load") == loads


def test_an_affine_op_with_unknown_properties_still_gives_dims():
    module = parse_module("""func.func @f(%m: memref<8xi8>) {
      affine.for %i = 0 to 4 {
        %j = "affine.apply"(%i) <{map = affine_map<(d0) -> (d0 * 2)>, novel = 1}> : (index) -> index
        %x = affine.load %m[%j] : memref<8xi8>
      }
      return
    }""")
    assert [op.name for op in module.walk(UnregisteredOp)] == ["affine.apply"]
