"""By default, MLIR bufferizes a loop only if it yields each tensor in the place in which it got it."""

import pytest

from shapedtypes.syntax import print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize, reduce_rank, vectorize_convs

from ..mlir import mlir_each

T = "tensor<4x4xf32>"


def op(result, name, *operands, fields=""):
    *inputs, init = operands
    types = ", ".join([T] * len(inputs))
    return f"{result} = linalg.{name} ins({', '.join(inputs)} : {types}) outs({init} : {T}) {fields or f'-> {T}'}\n"


def loop(body):
    return f"""func.func @f(%x: {T}, %w: {T}) -> {T} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %y = scf.for %i = %c0 to %c2 step %c1 iter_args(%old = %x) -> {T} {{
        %empty = tensor.empty() : {T}
        %zeros = linalg.fill ins(%zero : f32) outs(%empty : {T}) -> {T}
        {body}
        scf.yield %new : {T}
      }}
      return %y : {T}
    }}"""


PRODUCT = op("%a", "matmul", "%old", "%w", "%zeros")
UPDATE = op("%b", "add", "%old", "%w", "%old")
TURNED = op("%a", "transpose", "%old", "%empty", fields="permutation = [1, 0]")
BODIES = [
    op("%new", "matmul", "%w", "%w", "%old"),
    PRODUCT + op("%new", "add", "%a", "%w", "%old"),
    PRODUCT + op("%new", "copy", "%a", "%old"),
    PRODUCT + UPDATE + op("%new", "add", "%a", "%b", "%b"),
    TURNED + UPDATE + op("%new", "matmul", "%a", "%w", "%b"),
    op("%a", "copy", "%old", "%empty") + UPDATE + op("%new", "add", "%a", "%b", "%b"),
]


@pytest.mark.parametrize("step", [canonicalize, reduce_rank, vectorize_convs])
def test_a_loop_that_updates_its_tensor_in_place_still_does(step):
    after = [assert_preserved(loop(body), step) for body in BODIES]
    assert all(mlir_each([*map(print_ir, after)], "--one-shot-bufferize=bufferize-function-boundaries"))
    assert step is not vectorize_convs or not any("linalg.matmul" in str(module) for module in after)
