"""Adding an op as what it folds to."""

from shapedtypes import VectorType, f32, i32
from shapedtypes.dialects import arith, vector
from shapedtypes.ir import PURE, Block, Operation, Value, operand, result
from shapedtypes.rewrite import Rewriter, add_folded, pattern
from shapedtypes.testing import assert_preserved


class SameOp(Operation, name="folding.same", traits=(PURE,)):
    source: Value = operand()
    result: Value = result(type="source")

    def fold(self):
        return [self.source]


class RestlessOp(Operation, name="folding.restless", traits=(PURE,)):
    source: Value = operand()
    result: Value = result(type="source")

    def fold(self):
        return RestlessOp(self.source)


def test_an_op_that_does_not_fold_is_added_as_it_is():
    block = Block([i32, i32])
    op = arith.AddIOp(*block.arguments)
    assert add_folded(block, op) is op.result
    assert list(block) == [op]


def test_nothing_is_added_for_a_value_that_exists():
    block = Block([i32])
    assert add_folded(block, SameOp(block.arguments[0])) is block.arguments[0]
    assert list(block) == []


def test_an_op_on_constants_is_added_as_a_constant():
    block = Block()
    product = add_folded(block, arith.MulIOp(arith.constant(block, 6, i32), arith.constant(block, 7, i32)))
    assert product.constant_int == 42 and product.producer is block.last


def test_a_reshape_of_a_reshape_starts_from_the_source_and_keeps_the_name():
    block = Block([VectorType([1, 4], f32)])
    flat = add_folded(block, vector.ShapeCastOp(block.arguments[0], VectorType([4], f32))).named("lanes")
    square = add_folded(block, vector.ShapeCastOp(flat, VectorType([2, 2], f32)))
    assert square.producer.operands == block.arguments
    assert (square.type.shape, square.name) == ((2, 2), "lanes")


def test_folds_that_go_in_a_circle_end():
    block = Block([i32])
    add_folded(block, RestlessOp(block.arguments[0]))
    assert [op.name for op in block] == ["folding.restless"]


def test_a_pattern_adds_to_its_rewriter():
    @pattern
    def add_the_negation(op: arith.SubIOp, b: Rewriter):
        return arith.AddIOp(op.lhs, add_folded(b, arith.SubIOp(arith.constant(b, 0, i32), op.rhs)))

    text = """func.func @f(%x: i32) -> i32 {
      %c = arith.constant 5 : i32
      %y = arith.subi %x, %c : i32
      return %y : i32
    }"""
    (addition,) = assert_preserved(text, add_the_negation).walk(arith.AddIOp)
    assert addition.rhs.constant_int == -5
