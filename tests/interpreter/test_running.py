import gc
import weakref

import numpy as np
import pytest

from shapedtypes.interpreter import (
    BudgetError,
    Data,
    InputError,
    Machine,
    UndefinedBehaviorError,
    UnsupportedError,
    meaning,
    run,
)
from shapedtypes.ir import PURE, Operation, Value, operand, result
from shapedtypes.syntax import parse_module

from ..running import compute


def identity(type):
    return f"func.func @f(%x: {type}) -> {type} {{\nreturn %x : {type}\n}}"


class ReverseOp(Operation, name="demo.reverse", traits=(PURE,)):
    source: Value = operand()
    reversed: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


@meaning
def reverse(op: ReverseOp, m: Machine) -> Data:
    return m.data(op.source).moved(np.flip)


def test_a_users_op_gets_a_meaning_that_carries_poison_along():
    text = "func.func @f(%x: tensor<3xi8>) -> tensor<3xi8> {\n%y = demo.reverse %x : tensor<3xi8>\nreturn %y : tensor<3xi8>\n}"
    assert compute(text, np.ma.masked_array(np.int8([1, 2, 3]), [True, False, False])) == [[3, 2, None]]


def test_an_op_with_no_meaning_is_an_error_at_its_place():
    with pytest.raises(UnsupportedError, match=r"<text>:2:1: error: 'other.op' has no meaning"):
        compute('func.func @f() {\n"other.op"() : () -> ()\nreturn\n}')


@pytest.mark.parametrize(
    ("type", "given", "expected"),
    [
        ("i8", 255, -1),
        ("i8", np.uint8(200), -56),
        ("ui8", 255, 255),
        ("i1", True, True),
        ("i4", np.int8(15), -1),
        ("i128", 2**127, -(2**127)),
        ("vector<[1]xf16>", [1, 0.1], [1, 0.0999755859375]),
        ("tensor<*xindex>", [[1]], [[1]]),
    ],
)
def test_inputs_take_the_form_of_their_type(type, given, expected):
    assert compute(identity(type), given) == [expected]


@pytest.mark.parametrize(
    ("type", "inputs", "message"),
    [
        ("i8", [], "takes 1 inputs, not 0"),
        ("f32", [None], "None is not a number"),
        ("f32", [10**400], "cannot be"),
        ("i8", [256], "cannot hold 256"),
        ("i8", [1.5], "cannot hold 1.5"),
        ("i4", [np.int8(16)], "cannot hold 16"),
        ("f32", ["a"], "cannot be 'a'"),
        ("f32", [[1.0]], r"must have shape \(\), not 1"),
        ("i32", [np.int64(1)], "must have dtype int32, not int64"),
    ],
)
def test_inputs_that_do_not_fit_are_named(type, inputs, message):
    with pytest.raises(InputError, match=message):
        compute(identity(type), *inputs)


def test_an_array_for_a_memref_is_updated_in_place():
    type = "memref<?x2xi32, strided<[?, -3], offset: ?>>"
    array = np.zeros((2, 2), np.int32)
    run(
        parse_module(
            f"func.func @f(%m: {type}, %i: index, %v: i32) {{\nmemref.store %v, %m[%i, %i] : {type}\nreturn\n}}"
        ),
        array,
        1,
        7,
    )
    assert array.tolist() == [[0, 0], [0, 7]]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("cf.br ^again\n^again:\ncf.br ^again", "budget of 1000 steps"),
        ("call @f() : () -> ()\nreturn", "limit of 100 deep"),
        ("%m = memref.alloc() : memref<100000x100000xf32>\nreturn", "needs 40000000000 bytes"),
        (
            "%t = arith.constant dense<0.0> : tensor<100000x100000xf32>\n%u = arith.addf %t, %t : tensor<100000x100000xf32>\nreturn",
            "needs 40000000000 bytes",
        ),
    ],
)
def test_budgets_stop_what_would_not_end_or_fit(body, message):
    with pytest.raises(BudgetError, match=message):
        compute(f"func.func @f() {{\n{body}\n}}", max_steps=1000)


def test_memory_that_is_no_longer_held_does_not_count():
    text = "func.func @f(%a: index, %b: index, %c: index) -> index {\nscf.for %i = %a to %b step %c {\n%m = memref.alloc() : memref<1000xi8>\n}\nreturn %b : index\n}"
    assert compute(text, 0, 100, 1, max_bytes=5000) == [100]


def test_a_stack_buffer_dies_with_its_function():
    with pytest.raises(UndefinedBehaviorError, match="after its memory was freed"):
        compute("func.func @f() -> memref<i8> {\n%m = memref.alloca() : memref<i8>\nreturn %m : memref<i8>\n}")


def test_overlapping_arrays_may_be_read_but_not_written():
    copy = parse_module(
        "func.func @f(%a: memref<2xi8>, %b: memref<2xi8>) {\nmemref.copy %a, %b : memref<2xi8> to memref<2xi8>\nreturn\n}"
    )
    array = np.int8([1, 2, 3])
    run(copy, array[:2], array[:2])
    with pytest.raises(InputError, match="writes to input 1, which overlaps input 0"):
        run(copy, array[:2], array[1:])
    assert array.tolist() == [1, 2, 3]


def test_nothing_keeps_the_types_of_a_module_that_was_run():
    module = parse_module("""
    func.func @f(%x: tensor<7717xf32>) -> tensor<7717xf32> {
      %y = linalg.add ins(%x, %x : tensor<7717xf32>, tensor<7717xf32>) outs(%x : tensor<7717xf32>) -> tensor<7717xf32>
      return %y : tensor<7717xf32>
    }""")
    assert run(module, np.ones(7717, np.float32))[0].sum() == 2 * 7717
    held = weakref.ref(next(op for op in module.walk() if op.results).result.type)
    del module
    for _ in range(3):  # a value that dies frees those inside it only for the next collection
        gc.collect()
    assert held() is None
