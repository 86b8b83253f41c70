import re

import pytest

from shapedtypes.interpreter import BudgetError, UndefinedBehaviorError
from tests.running import assert_prints_as_mlir, compute

PRELUDE = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %minus = arith.constant -1 : index
  %nine = arith.constant 9 : i32
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %d = tensor.cast %x : tensor<2x3xi32> to tensor<?x?xi32>
"""
BY_POSITION = """{ ^bb0(%i: index, %j: index):
  %s = arith.subi %i, %j : index
  %e = arith.index_cast %s : index to i32
  tensor.yield %e : i32 }"""
NINE = "{ ^bb0(%i: index, %j: index): tensor.yield %nine : i32 }"
SHOW = """
func.func @show(%t: tensor<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xi32>
  vector.print %columns : index
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %e = tensor.extract %t[%i, %j] : tensor<?x?xi32>
      vector.print %e : i32
    }
  }
  return
}
"""


def result_type(lines):
    return re.findall(r"tensor<[^>]*>", lines)[-1]


def result_of(lines):
    made = result_type(lines)
    return compute(f"func.func @f() -> {made} {{ {PRELUDE} {lines}\n return %r : {made} }}")[0]


COMPILED = [
    "%r = tensor.splat %nine[%c2] : tensor<?x2xi32>",
    "%e = tensor.extract %x[%c1, %c0] : tensor<2x3xi32>\n%r = tensor.from_elements %e, %nine : tensor<2x1xi32>",
    "%r = tensor.insert %nine into %x[%c1, %c2] : tensor<2x3xi32>",
    f"%r = tensor.generate %c3 {BY_POSITION} : tensor<?x2xi32>",
    f"%r = tensor.pad %x low[1, %c2] high[0, 1] {BY_POSITION} : tensor<2x3xi32> to tensor<3x?xi32>",
    f"%r = tensor.pad %d low[0, 1] high[%c1, 0] {NINE} : tensor<?x?xi32> to tensor<?x?xi32>",
    "%r = tensor.concat dim(1) %x, %d : (tensor<2x3xi32>, tensor<?x?xi32>) -> tensor<2x?xi32>",
    "%r = tensor.extract_slice %d[0, 2] [2, %c2] [1, %minus] : tensor<?x?xi32> to tensor<2x?xi32>",
    """%p = tensor.extract_slice %x[0, 1] [2, 1] [1, 1] : tensor<2x3xi32> to tensor<2xi32>
       %r = tensor.insert_slice %p into %x[1, 0] [1, 2] [1, 2] : tensor<2xi32> into tensor<2x3xi32>""",
    """%p = tensor.collapse_shape %d [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
       %r = tensor.expand_shape %p [[0, 1]] output_shape [%c3, 2] : tensor<?xi32> into tensor<?x2xi32>""",
    """%n = tensor.rank %x : tensor<2x3xi32>
       %p = tensor.from_elements %c3, %n : tensor<2xindex>
       %r = tensor.reshape %x(%p) : (tensor<2x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>""",
]


def test_ops_compute_what_mlirs_compiled_code_does():
    shown = "%t = tensor.cast %r : {} to tensor<?x?xi32>\nfunc.call @show(%t) : (tensor<?x?xi32>) -> ()"
    functions = [
        f"func.func @f{n}() {{ {PRELUDE} {lines}\n{shown.format(result_type(lines))}\nreturn }}"
        for n, lines in enumerate(COMPILED)
    ]
    calls = [f"func.call @f{n}() : () -> ()" for n in range(len(COMPILED))]
    assert_prints_as_mlir("\n".join([SHOW, *functions, "func.func @main() {", *calls, "return }"]))


def bitcast(values, source, target):
    return f"""%p = arith.constant dense<{values}> : tensor<2x{source}>
               %r = tensor.bitcast %p : tensor<2x{source}> to tensor<2x{target}>"""


def columns(first, second):
    return f"%p = arith.constant dense<[[{first}], [{second}]]> : tensor<2x1xindex>\n"


GATHER = "%r = tensor.gather %x[%p] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> "
SCATTER = """%s = arith.constant dense<[[7, 8], [9, 10]]> : tensor<2x2xi32>
  %r = tensor.scatter %s into %x[%p] scatter_dims([1]) unique
    : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>"""


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (columns(2, 0) + GATHER + "tensor<2x2xi32>", [[3, 6], [1, 4]]),
        (columns(1, 1) + GATHER + "tensor<2x2x1xi32>", [[[2], [5]], [[2], [5]]]),
        (columns(2, 0) + SCATTER, [[9, 2, 7], [10, 5, 8]]),
        (bitcast([1.0, -2.0], "f32", "ui32"), [0x3F800000, 0xC0000000]),
        (bitcast([-1, 7], "i4", "ui4"), [15, 7]),
        (bitcast([15, 7], "ui4", "i4"), [-1, 7]),
        (bitcast([-1, 2], "i4", "f4E2M1FN"), [-6.0, 1.0]),
        (bitcast([-1, 2], "i100", "ui100"), [2**100 - 1, 2]),
        ("%p = tensor.empty(%c2) : tensor<?xi32>\n%r = tensor.insert %nine into %p[%c1] : tensor<?xi32>", [None, 9]),
        ("%r = tensor.extract_slice %d[%c2, 0] [%c0, 3] [1, 1] : tensor<?x?xi32> to tensor<?x3xi32>", []),
        (
            """%p = tensor.insert %nine into %x[%c0, %c0] : tensor<2x3xi32>
               %r = tensor.extract_slice %x[0, 0] [1, 1] [1, 1] : tensor<2x3xi32> to tensor<i32>""",
            1,
        ),
    ],
)
def test_ops_that_mlir_does_not_compile(lines, expected):
    assert result_of(lines) == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("%r = tensor.insert %nine into %x[%c2, %c0] : tensor<2x3xi32>", "out of bounds at [2, 0] in shape 2x3"),
        ("%r = tensor.insert %nine into %x[%c0, %minus] : tensor<2x3xi32>", "out of bounds at [0, -1]"),
        ("%r = tensor.cast %d : tensor<?x?xi32> to tensor<3x?xi32>", "shape 2x3, not 3x?"),
        ("%r = tensor.empty(%minus) : tensor<?xi32>", "shape -1"),
        ("%n = tensor.dim %x, %c2 : tensor<2x3xi32>\n%r = tensor.empty(%n) : tensor<?xi32>", "asks for dim 2"),
        ("%r = tensor.extract_slice %d[0, 1] [1, 2] [1, 2] : tensor<?x?xi32> to tensor<2xi32>", "index 3 of dim 1"),
        ("%r = tensor.extract_slice %x[0, 0] [1, 2] [1, -1] : tensor<2x3xi32> to tensor<2xi32>", "index -1 of dim 1"),
        (
            "%r = tensor.insert_slice %d into %x[0, 0] [%c1, %c3] [1, 1] : tensor<?x?xi32> into tensor<2x3xi32>",
            "shape 1x3, not 2x3",
        ),
        (
            "%r = tensor.expand_shape %d [[0], [1, 2]] output_shape [%c3, %c1, 2] : tensor<?x?xi32> into tensor<?x?x2xi32>",
            "shape 3x2, not 2x3",
        ),
        ("%r = tensor.collapse_shape %d [] : tensor<?x?xi32> into tensor<i32>", "shape 1x1, not 2x3"),
        (
            f"%r = tensor.pad %x low[%c1, 0] high[0, 0] {NINE} : tensor<2x3xi32> to tensor<4x3xi32>",
            "shape 3x3, not 4x3",
        ),
        (columns(0, 3) + GATHER + "tensor<2x2xi32>", "index 3 of dim 1"),
        (columns(1, 1) + SCATTER, "has a coordinate twice"),
    ],
)
def test_undefined_behaviour_is_reported(lines, message):
    with pytest.raises(UndefinedBehaviorError, match=re.escape(message)):
        result_of(lines)


def test_a_huge_tensor_of_dynamic_size_is_past_the_budget():
    with pytest.raises(BudgetError):
        result_of("%n = arith.constant 1000000 : index\n%r = tensor.splat %nine[%n, %n] : tensor<?x?xi32>")


def test_the_dims_of_a_vector_element_are_not_dims_of_the_tensor():
    text = """func.func @f(%x: tensor<1x2xvector<2xi32>>, %v: vector<2xi32>) -> (tensor<3xvector<2xi32>>, index) {
      %flat = tensor.collapse_shape %x [[0, 1]] : tensor<1x2xvector<2xi32>> into tensor<2xvector<2xi32>>
      %r = tensor.pad %flat low[1] high[0] { ^bb0(%i: index): tensor.yield %v : vector<2xi32> }
        : tensor<2xvector<2xi32>> to tensor<3xvector<2xi32>>
      %n = tensor.rank %r : tensor<3xvector<2xi32>>
      return %r, %n : tensor<3xvector<2xi32>>, index
    }"""
    assert compute(text, [[[1, 2], [3, 4]]], [8, 9]) == [[[8, 9], [1, 2], [3, 4]], 1]
