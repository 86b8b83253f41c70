"""The syntax and the verifiers of arith, math and ub."""

import itertools
import re

import pytest

from shapedtypes import InvalidTypeError, f32, i1, i32, parse_type
from shapedtypes.dialects import arith, math, ub
from shapedtypes.ir import ELEMENTWISE, Block, IRError, verify
from shapedtypes.syntax import parse_module, print_ir

from ..mlir import assert_refused, assert_round_trips, mlir_each

CLASSES = [getattr(module, name) for module in (arith, math) for name in module.__all__ if name.endswith("Op")]
ELEMENTWISE_OPS = [cls for cls in CLASSES if cls is not arith.ConstantOp]


def function(types, body):
    arguments = ", ".join(f"%arg{n}: {type}" for n, type in enumerate(types))
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}"


def generic(cls, inputs, outputs):
    properties = " <{predicate = 3}>" if "predicate" in cls.__match_args__ else ""
    operands = ", ".join(f"%arg{n}" for n in range(len(inputs)))
    return function(
        inputs, f'"{cls.name}"({operands}){properties} {{note}} : ({", ".join(inputs)}) -> ({", ".join(outputs)})'
    )


def ours(text):
    try:
        return print_ir(parse_module(text)).rstrip("\n")
    except IRError:
        return ""


def assert_same_as_mlir(cases):
    """Both refuse each program, or both print the same text. Returns those that are valid."""
    wanted = mlir_each(cases)
    for case, text in zip(cases, wanted, strict=True):
        assert ours(case) == text, case
    return [case for case, text in zip(cases, wanted, strict=True) if text]


@pytest.mark.slow
def test_each_op_takes_the_element_types_that_mlir_does():
    elements, cases = ["i1", "i16", "index", "f16", "f32", "si16"], []
    for cls in ELEMENTWISE_OPS:
        inputs, outputs = len(cls._schema.operands), len(cls._schema.results)
        signatures = {((a,) * inputs, (b,) * outputs) for a in elements for b in (a, "i1")}
        if "result_type" in cls.__match_args__:
            signatures |= {((a,) * inputs, (b,)) for a in elements for b in elements}
        signatures |= {
            (("i1", "f32", "f32")[:inputs], ("f32",) * outputs),
            (("f32", "i16", "f32")[:inputs], ("f32",) * outputs),
        }
        signatures |= {(("i16",) * inputs, ("i16", "i1")[:outputs])}
        cases += [generic(cls, *signature) for signature in sorted(signatures)]
    valid = assert_same_as_mlir(cases)
    assert {re.search('"(.*?)"', case)[1] for case in valid} == {cls.name for cls in ELEMENTWISE_OPS}
    assert all(ELEMENTWISE in cls.traits for cls in ELEMENTWISE_OPS)
    assert all(ours(ours(case)) == ours(case) for case in valid)


SHAPES = [
    "{}",
    "vector<{}>",
    "vector<4x{}>",
    "vector<[4]x{}>",
    "tensor<4x{}>",
    "tensor<?x{}>",
    "tensor<5x{}>",
    "tensor<*x{}>",
]
SHAPES += ['tensor<4x{}, "packed">', "memref<4x{}>", "memref<?x{}, 3>", "memref<*x{}>"]


@pytest.mark.parametrize(
    ("cls", "inputs", "outputs"),
    [
        (arith.ExtSIOp, "A:i8", "B:i32"),
        (arith.IndexCastOp, "A:i8", "B:index"),
        (arith.BitcastOp, "A:i32", "B:f32"),
        (arith.CmpIOp, "A:i8 A:i8", "B:i1"),
        (arith.SelectOp, "A:i1 B:f32 B:f32", "B:f32"),
        (arith.ScalingExtFOp, "A:f16 B:f16", "A:f32"),
        (math.FPowIOp, "A:f32 B:i8", "A:f32"),
    ],
)
def test_shapes_must_agree_as_in_mlir(cls, inputs, outputs):
    cases = []
    for pair in itertools.product(SHAPES, repeat=2):
        sides = [[pair[word[0] == "B"].format(word[2:]) for word in side.split()] for side in (inputs, outputs)]
        if cls is not arith.SelectOp or pair[0] == "{}" or pair[1][0] in "vt":  # MLIR crashes on the others
            cases.append(generic(cls, *sides))
    assert assert_same_as_mlir(cases)


OPTIONS = """
%0 = arith.addi %arg0, %arg0 overflow<nuw, nsw> {a = 1} : i32
%0 = arith.shli %arg0, %arg0 overflow<none> : i32
%0 = arith.trunci %arg0 overflow<nuw> : i32 to i8
%0 = arith.divui %arg0, %arg0 exact {a} : i32
%0 = arith.cmpi "uge", %arg0, %arg0 : i32
%0 = arith.cmpf uno, %arg1, %arg1 fastmath<nnan> : f32
%0 = arith.mulf %arg1, %arg1 fastmath<afn,reassoc> : f32
%0 = arith.negf %arg1 fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
%0 = arith.extf %arg1 fastmath<none> : f32 to f64
%0 = arith.truncf %arg1 toward_zero fastmath<fast> : f32 to bf16
%0 = arith.scaling_truncf %arg1, %arg1 upward fastmath<nsz> : f32, f32 to f4E2M1FN
%0 = math.clampf %arg1 to [%arg1, %arg1] fastmath<ninf> : f32
%0 = math.isnan %arg1 {fastmath = #arith.fastmath<nsz>} : f32
%0 = arith.constant {a} -1 : i8
%0 = arith.constant 1 : i1
%0 = arith.constant 7 : index
%0 = arith.constant 0x7FC00001 : f32
%0 = arith.constant dense<1> : vector<[2]xsi8>
%0 = arith.constant sparse<[[0]], [1.0]> : tensor<2xf32>
%0 = arith.constant 4 : index %1 = vector.vscale %2 = arith.muli %1, %0 : index
%0 = ub.poison {a} <#ub.poison> : memref<2xf32>
%0 = "ub.poison"() : () -> i32
scf.execute_region { ub.unreachable {a} }
""".strip().splitlines()


def test_optional_parts_print_as_in_mlir_and_survive_generic_form():
    cases = [function(["i32", "f32"], line) for line in OPTIONS]
    assert assert_same_as_mlir(cases) == cases
    assert_round_trips(cases)


def test_an_error_names_the_operand_and_both_types():
    types = ["i32", "f32", "vector<4xi1>", "vector<4xf32>"]
    faults = {
        "arith.addi %arg1, %arg1 : f32": "operand 'lhs' must be a signless integer or an index",
        "arith.extsi %arg0 : i32 to i8": "needs a result that is wider than its source, so it cannot cast i32 to i8",
        "arith.bitcast %arg0 : i32 to f64": "needs a result that is as wide as its source",
        "arith.sitofp %arg0 : i32 to i64": "result must be a float, or a vector or tensor of that, not i64",
        "arith.extf %arg3 : vector<4xf32> to vector<2xf64>": "cannot cast vector<4xf32> to vector<2xf64>",
        "arith.index_cast %arg0 : i32 to i64": "needs index on one side and an integer on the other, not i32 and i64",
        "arith.select %arg2, %arg1, %arg1 : vector<4xi1>, f32": "'condition' must be i1 to choose a f32, not vector<4xi1>",
        "math.fpowi %arg3, %arg0 : vector<4xf32>, i32": "needs 'lhs' and 'rhs' of one shape, not vector<4xf32> and i32",
        "arith.cmpi lt, %arg0, %arg0 : i32": "expected one of eq, ne, slt",
        "arith.addi %arg0, %arg0 overflow<nnan> : i32": "'overflowFlags' must be #arith.overflow<...>",
        "arith.constant 1 : ui8": "must be a signless integer, not ui8",
        'arith.constant "text"': "must be an integer, a float or the elements of a shaped type",
        "arith.constant dense<[1, 2]> : vector<[2]xi8>": "must have one value for all elements",
        '"arith.constant"() <{value = 1 : i8}> : () -> i32': "has result type i32",
        "ub.poison <1> : i32": "must be #ub.poison",
    }
    assert_refused([(function(types, f"%0 = {line}"), message) for line, message in faults.items()])


def test_constructors_work_out_result_types():
    block = Block([parse_type("vector<[4]xi32>")])
    (x,) = block.arguments
    test = arith.CmpIOp("slt", x, arith.constant(block, -1, x.type))
    assert str(test.rhs.constant) == "dense<-1> : vector<[4]xi32>"
    assert test.result.type is parse_type("vector<[4]xi1>")
    assert arith.SelectOp(test.result, x, x).result.type is x.type
    assert arith.AddUIExtendedOp(x, x).result_types == (x.type, test.result.type)
    assert ub.PoisonOp(f32).result.constant is ub.POISON
    assert [str(arith.constant(block, 1, type).constant) for type in (i1, i32, f32)] == [
        "true",
        "1 : i32",
        "1.000000e+00 : f32",
    ]
    with pytest.raises(InvalidTypeError, match="no constant has the type tuple<>"):
        arith.constant(block, 1, parse_type("tuple<>"))


def test_a_cast_is_rebuilt_at_another_shape_with_its_flags():
    wide, flat = Block(map(parse_type, ["vector<1x4xf32>", "vector<4xf32>"])).arguments
    op = arith.TruncFOp(wide, parse_type("vector<1x4xf16>"), "upward", "nnan")
    rebuilt = op.replace(source=flat, result_type=parse_type("vector<4xf16>"))
    verify(rebuilt)
    assert (rebuilt.rounding_mode, rebuilt.fastmath) == ("upward", "nnan")
