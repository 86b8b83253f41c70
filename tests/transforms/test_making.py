import numpy as np
import pytest

from shapedtypes import i8, parse_type
from shapedtypes.dialects import func
from shapedtypes.interpreter import run
from shapedtypes.ir import Block, Region
from shapedtypes.rewrite import NoMatch
from shapedtypes.transforms import empty, size_of, transpose

from ..mlir import mlir_opt


def function(type, make):
    block = Block([parse_type(type)])
    made = make(block, block.arguments[0])
    block.add(func.ReturnOp([made]))
    return func.FuncOp("f", parse_type(f"({type}) -> {made.type}"), Region(block)), str(made.type)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("tensor<2x?x4xi32>", "tensor<4x2x?xi32>"),
        ("tensor<2x?x4xi32, #stablehlo.bounds<?, 3, ?>>", "tensor<4x2x?xi32, #stablehlo.bounds<?, ?, 3>>"),
        ("memref<2x?x4xi32, 3>", "memref<4x2x?xi32, strided<[1, ?, 4]>, 3>"),
        ("vector<2x3x4xi32>", "vector<4x2x3xi32>"),
    ],
)
def test_transpose(source, expected):
    made, type = function(source, lambda b, x: transpose(b, x, [-1, 0, 1]))
    array = np.arange(24, dtype=np.int32).reshape(2, 3, 4)
    assert type == expected and np.array_equal(run(made, array)[0], array.transpose(2, 0, 1))
    mlir_opt(str(made))


def test_a_transpose_that_moves_nothing_or_cannot_be_made():
    block = Block([parse_type("tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 2.0}>>")])
    assert transpose(block, block.arguments[0], [0, 1]) is block.arguments[0]
    with pytest.raises(NoMatch, match="lets no view change that type"):
        transpose(block, block.arguments[0], [1, 0])


def test_empty_takes_what_size_of_gives():
    made, type = function("tensor<2x?xi32>", lambda b, x: empty(b, [size_of(b, x, 1), size_of(b, x, 0)], i8, "tag"))
    assert type == 'tensor<?x2xi8, "tag">' and run(made, np.zeros((2, 5), np.int32))[0].shape == (5, 2)
    mlir_opt(str(made))
