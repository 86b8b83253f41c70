"""Which ops a pattern is for."""

from shapedtypes import i32
from shapedtypes.dialects import arith
from shapedtypes.ir import COMMUTATIVE, PURE, Block, Operation, Value, operand, result
from shapedtypes.rewrite import NoMatch, Rewriter, apply_patterns, explain, pattern
from shapedtypes.syntax import parse_module


class MeanOp(Operation, name="patterns.mean", traits=(PURE, COMMUTATIVE)):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result(type="lhs")


class SwapOp(Operation, name="patterns.swap", traits=(COMMUTATIVE,)):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result(type="lhs")


TEXT = """func.func @f(%x: i32, %y: i32) -> i32 {
  %0 = arith.addi %x, %y : i32
  %1 = arith.subi %0, %y : i32
  %2 = "patterns.mean"(%1, %y) : (i32, i32) -> i32
  %3 = "patterns.swap"(%2, %y) : (i32, i32) -> i32
  return %3 : i32
}"""


def test_a_pattern_is_tried_on_the_ops_that_have_all_its_traits():
    tried = []

    @pattern(traits=(PURE, COMMUTATIVE))
    def note(op: Operation, b: Rewriter):
        tried.append(op.name)
        return NoMatch("it only looks")

    assert not apply_patterns(parse_module(TEXT), [note], fold=False)
    assert tried == ["arith.addi", "patterns.mean"]


def test_the_annotation_and_the_traits_must_both_hold():
    @pattern(traits=(COMMUTATIVE,))
    def first(op: arith.AddIOp | arith.SubIOp, b: Rewriter):
        return op.lhs

    assert [op.name for op in parse_module(TEXT).walk() if explain(op, [first])] == ["arith.addi"]


def test_a_pattern_that_is_called_on_another_kind_of_op_does_not_match():
    @pattern
    def first(op: arith.AddIOp, b: Rewriter):
        return op.lhs

    x, y = Block([i32, i32]).arguments
    assert first(arith.AddIOp(x, y), Rewriter()) is x
    assert first(arith.SubIOp(x, y), Rewriter()).reason == "it is not for 'arith.subi'"
