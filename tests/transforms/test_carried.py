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


ROW = "tensor<1x4x4xf32>"
WHOLE = "[0, 0, 0] [1, 4, 4] [1, 1, 1]"
WIDENED = f"[[0, 1], [2]] output_shape [1, 4, 4] : {T} into {ROW}"


def around_unit_dim(update):
    """`update` makes `%wide_new` of the product and of `%wide`, which is the carried tensor with a unit dim."""
    return f"""{PRODUCT} %wide = tensor.expand_shape %old {WIDENED}
        {update}
        %new = tensor.collapse_shape %wide_new [[0, 1], [2]] : {ROW} into {T}"""


MOVES = [
    around_unit_dim(f"%wide_new = tensor.insert_slice %a into %wide{WHOLE} : {T} into {ROW}"),
    around_unit_dim(f"%wide_new = linalg.broadcast ins(%a : {T}) outs(%wide : {ROW}) dimensions = [0]"),
    TURNED + op("%new", "transpose", "%a", "%old", fields="permutation = [1, 0]"),
    f"%ones = arith.constant dense<1.0> : {T}"
    + op("%new", "transpose", "%ones", "%old", fields="permutation = [1, 0]"),
]


@pytest.mark.parametrize("step", [canonicalize, reduce_rank])
def test_a_move_into_a_carried_tensor_stays_in_a_form_that_mlir_does_not_fold(step):
    after = [print_ir(assert_preserved(loop(body), step)) for body in MOVES]
    assert all(mlir_each(after, "--canonicalize", "--one-shot-bufferize=bufferize-function-boundaries"))


def test_a_whole_slice_that_is_updated_in_its_place_needs_no_copy():
    body = f"""%part = tensor.extract_slice %old[0, 0] [4, 4] [1, 1] : {T} to {T}
        {op("%a", "matmul", "%w", "%w", "%part")}
        %new = tensor.insert_slice %a into %old[0, 0] [4, 4] [1, 1] : {T} into {T}"""
    text = print_ir(assert_preserved(loop(body), canonicalize))
    assert "slice" not in text and "linalg.copy" not in text
