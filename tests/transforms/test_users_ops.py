"""An op that the package has never seen gets what its traits earn."""

import pytest

from shapedtypes import VectorType, i32
from shapedtypes.interpreter import Data, Machine, meaning
from shapedtypes.ir import ELEMENTWISE, PURE, Operation, Value, operand, result
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import reduce_rank, vector_drop_leading_unit_dims, vector_drop_unit_dims


class TripleOp(Operation, name="narrowed.triple", traits=(PURE, ELEMENTWISE)):
    source: Value = operand()
    result: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


class ReverseOp(Operation, name="narrowed.reverse", traits=(PURE,)):
    source: Value = operand()
    result: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


@meaning
def triple(op: TripleOp, m: Machine) -> Data:
    return m.data(op.source).moved(lambda array: array + array + array)


@meaning
def reverse(op: ReverseOp, m: Machine) -> Data:
    return m.data(op.source).moved(lambda array: array[:, ::-1])


def types_after(step, name, type):
    text = f"func.func @f(%x: {type}) -> {type} {{ %y = narrowed.{name} %x : {type} return %y : {type} }}"
    return [str(op.result.type) for op in assert_preserved(text, step).walk() if op.name.startswith("narrowed.")]


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        (reduce_rank, "tensor"),
        (reduce_rank, "vector"),
        (vector_drop_unit_dims, "vector"),
        (vector_drop_leading_unit_dims, "vector"),
    ],
)
def test_a_pure_elementwise_op_loses_its_unit_dims_and_another_keeps_them(step, kind):
    assert types_after(step, "triple", f"{kind}<1x4xi32>") == [f"{kind}<4xi32>"]
    assert types_after(step, "reverse", f"{kind}<1x4xi32>") == [f"{kind}<1x4xi32>"]


class MatrixOnlyOp(TripleOp, name="narrowed.matrix_only"):
    def verify(self):
        if self.source.type.rank != 2:
            raise self.error("needs rank 2")


class TileOnlyOp(Operation, name="narrowed.tile_only", traits=(PURE, ELEMENTWISE)):
    source: Value = operand(VectorType([1, 4], i32))
    result: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


@pytest.mark.parametrize(
    ("name", "type"),
    [("matrix_only", "tensor<1x4xi32>"), ("matrix_only", "vector<1x4xi32>"), ("tile_only", "vector<1x4xi32>")],
)
def test_an_op_that_would_not_verify_at_a_lower_rank_stays(name, type):
    text = f"func.func @f(%x: {type}) -> {type} {{ %y = narrowed.{name} %x : {type} return %y : {type} }}"
    reduce_rank(module := parse_module(text))
    assert str(module) == str(parse_module(text))
