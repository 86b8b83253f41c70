import pytest

from shapedtypes import FunctionType, i32
from shapedtypes.dialects import arith, builtin, func
from shapedtypes.ir import Block, IRError, Region, clone, drop_value_names
from shapedtypes.rewrite import NoMatch, apply_patterns, pattern
from shapedtypes.syntax import parse_module, print_ir

from ..mlir import assert_round_trips

TEXT = """module {
  func.func @f(%c: i1, %x: i32) -> i32 {
    %r:2 = scf.if %c -> (i32, i32) {
      %t = arith.addi %x, %x : i32
      %r = arith.subi %t, %x : i32
      scf.yield %r, %t : i32, i32
    } else {
      %t = arith.muli %x, %x : i32
      scf.yield %t, %t : i32, i32
    }
    %0 = arith.xori %r#0, %r#1 : i32
    return %0 : i32
  }
}
"""


def names(module):
    return [value.name for op in module.walk() for value in op.results]


def test_names_survive_and_sibling_regions_repeat_them():
    assert print_ir(parse_module(TEXT)) == print_ir(clone(parse_module(TEXT))) == TEXT


def test_ops_name_their_results_and_numbers_are_not_names():
    module = parse_module(
        "func.func @f(%7: i32) {\n%1 = arith.constant 0 : index\n%2:2 = arith.mului_extended %7, %7 : i32\n%c0 = arith.addi %7, %7 : i32\n%3 = arith.addi %7, %7 : i32\nreturn\n}"
    )
    assert names(module) == ["c0_0", "low", "high", "c0", None]
    assert "%0 = arith.addi %arg0, %arg0" in print_ir(module)


@pytest.mark.parametrize(
    ("target", "wanted", "given"),
    [
        (arith.XOrIOp, "t", "t_0"),
        (arith.MulIOp, "x", "x_0"),
        (arith.MulIOp, "sum.a-b$", "sum.a-b$"),
        (arith.MulIOp, "t", "t"),
    ],
)
def test_a_name_is_made_unique_against_outer_and_inner_regions(target, wanted, given):
    module = parse_module(TEXT)
    assert next(module.walk(target)).result.named(wanted).name == given
    assert_round_trips([print_ir(module)])


@pytest.mark.parametrize("name", ["0", "1a", "%x", "", "a b", "é", "a#1", 3])
def test_a_name_outside_the_grammar_is_refused(name):
    with pytest.raises(IRError, match="is not a value name"):
        next(parse_module(TEXT).walk(arith.AddIOp)).result.name = name


def test_names_are_made_unique_in_a_function_built_by_hand():
    block = Block([i32])
    value = block.arguments[0].named("x")
    for _ in range(3):
        value = block.add(arith.AddIOp(value, arith.constant(block, 1, i32))).result.named("x")
    block.add(func.ReturnOp([value]))
    module = builtin.ModuleOp(Region(Block(ops=[func.FuncOp("f", FunctionType([i32], [i32]), Region(block))])))
    assert names(module) == ["c1_i32", "x_0", "c1_i32_0", "x_1", "c1_i32_1", "x_2"]


def test_an_unnamed_argument_avoids_the_stored_names():
    module = parse_module("func.func @f(%0: i32, %arg0: i32) {\n%arg1 = arith.addi %0, %arg0 : i32\nreturn\n}")
    assert "@f(%arg2: i32, %arg0: i32)" in print_ir(module)


@pattern
def through_negation(op: arith.SubIOp | arith.XOrIOp, b):
    if "seen" in op.attributes:
        return NoMatch("done")
    helper = b.add(arith.OrIOp(op.lhs, op.lhs)).result.named("r")
    return op.replace(lhs=helper, attributes={"seen": True})


def test_a_replacement_inherits_the_name_and_other_names_stay():
    module = parse_module(TEXT)
    apply_patterns(module, [through_negation], fold=False)
    assert names(module) == ["r", None, "t", "r_0", "r", "t", "r_1", None]
    assert_round_trips([print_ir(module)])


@pytest.mark.parametrize(
    "read",
    [
        lambda: parse_module(TEXT, value_names=False),
        lambda: (module := parse_module(TEXT), drop_value_names(module))[0],
    ],
)
def test_a_module_without_names_never_gets_any(read):
    module = clone(read())
    apply_patterns(module, [through_negation], fold=False)
    next(module.walk(arith.AddIOp)).result.name = "ignored"
    assert set(names(module)) == {None}
    assert "@f(%arg0: i1, %arg1: i32)" in print_ir(module)
