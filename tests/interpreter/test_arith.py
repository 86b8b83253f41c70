"""Each op of arith and math gives one answer: on whole arrays, on scalars, when folded, and compiled by MLIR."""

import itertools
import math
import random
import re
from fractions import Fraction

import numpy as np
import pytest

from shapedtypes import FloatAttr, FloatType, IntegerAttr, IntegerType, parse_type
from shapedtypes.dialects import arith
from shapedtypes.dialects import math as math_dialect
from shapedtypes.dialects._arithmetic import MEANINGS
from shapedtypes.dialects.arith.comparisons import FLOAT_PREDICATES, INTEGER_PREDICATES
from shapedtypes.dialects.arith.folding import fold_constants
from shapedtypes.dialects.func import FuncOp
from shapedtypes.interpreter import Data, Machine, UndefinedBehaviorError, UnsupportedError
from shapedtypes.interpreter.data import constant_data, storage_dtype
from shapedtypes.syntax import parse_module
from shapedtypes.types.floats import FORMATS

from ..running import compute, printed_by_mlir

SMALL_FLOATS = [name for name, format in FORMATS.items() if format.width <= 8]
MODES = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"]
EXACT = ["absf", "ceil", "floor", "round", "roundeven", "sqrt", "trunc", "isnan", "isinf", "isfinite", "isnormal"]
APPROXIMATE = [
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "cbrt",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp2",
    "expm1",
    "log",
    "log10",
    "log1p",
    "log2",
    "rsqrt",
    "sin",
    "sinh",
    "tan",
    "tanh",
    "sincos",
]
# MLIR 22 has no lowering for these, or a wrong one: its clampf swaps the bounds, and its floordivsi takes 2**64 - 1 for -1.
NOT_COMPILED = "|".join(
    ["f8E4M3FN|bf16|isinf|isnormal", *MODES, "(math|_extended).*index", "clampf", "fpowi.*f16", "floordivsi.*i128"]
)


def integer_ops(t):
    """Ops on %a and %b. %d is a divisor for %a, and %e an exponent, with which nothing is undefined."""
    width = parse_type(t).width
    plain = "addi subi muli andi ori xori shli shrsi shrui maxsi maxui minsi minui mulsi_extended mului_extended"
    ops = [f"arith.{name} %a, %b : {t}" for name in plain.split()]
    ops += [
        f"arith.{name} %a, %b overflow<{flag}> : {t}"
        for name in ("addi", "subi", "muli", "shli")
        for flag in ("nsw", "nuw")
    ]
    ops += [f"arith.{name} %a, %b exact : {t}" for name in ("shrsi", "shrui")]
    ops += [f"arith.cmpi {predicate}, %a, %b : {t}" for predicate in INTEGER_PREDICATES.cases]
    ops += [f"arith.addui_extended %a, %b : {t}, i1"]
    ops += [f"math.{name} %a : {t}" for name in ("absi", "ctlz", "cttz", "ctpop")]
    ops += [f"arith.{name} %a, %d : {t}" for name in ("divui", "ceildivui", "remui")]
    if width > 1:
        ops += [f"arith.{name} %a, %d : {t}" for name in ("divsi", "floordivsi", "ceildivsi", "remsi")]
        ops += [f"arith.divsi %a, %d exact : {t}", f"arith.divui %a, %d exact : {t}", f"math.ipowi %d, %b : {t}"]
    if t == "index":
        return ops + [
            f"arith.{name} %a : index to {to}" for name in ("index_cast", "index_castui") for to in ("i8", "i128")
        ]
    ops += [f"arith.{name} %a : {t} to index" for name in ("index_cast", "index_castui")]
    ops += [f"arith.{name} %a : {t} to {to}" for name in ("sitofp", "uitofp") for to in ("f32", "f64")]
    for other in 1, 7, 32, 64, 100:
        names = ["extsi %a", "extui %a"] * (other > width) + [
            "trunci %a",
            "trunci %a overflow<nsw>",
            "trunci %a overflow<nuw>",
        ] * (other < width)
        ops += [f"arith.{name} : {t} to i{other}" for name in names]
    return ops


def float_ops(t):
    width = parse_type(t).width
    ops = [
        f"arith.{name} %a, %b : {t}"
        for name in ["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf"]
    ]
    ops += [f"arith.cmpf {predicate}, %a, %b : {t}" for predicate in FLOAT_PREDICATES.cases]
    ops += [f"math.{name} %a : {t}" for name in EXACT + APPROXIMATE]
    ops += [f"math.{name} %a, %b : {t}" for name in ("atan2", "copysign", "powf")]
    ops += [f"arith.negf %a : {t}", f"arith.bitcast %a : {t} to i{width}", f"math.fpowi %a, %e : {t}, i32"]
    ops += [f"math.fma %a, %b, %d : {t}", f"math.clampf %a to [%b, %d] : {t}"]
    ops += [
        f"arith.{name} %a : {t} to {to}" for name in ("fptosi", "fptoui") for to in ("i1", "i8", "i32", "i64", "i128")
    ]
    for other in "f8E4M3FN", "bf16", "f16", "f32", "f64":
        if growth := FORMATS[other].width - width:
            name = "extf" if growth > 0 else "truncf"
            ops += [f"arith.{name} %a : {t} to {other}", f"arith.scaling_{name} %a, %b : {t}, {t} to {other}"]
            ops += [f"arith.truncf %a {mode} : {t} to {other}" for mode in MODES if growth < 0]
    return ops


def edge_rows(t):
    """Attributes for %a, %b, %d and %e: each pair of edge values, with one of the others."""
    type, rng = parse_type(t), random.Random(t)
    if isinstance(type, FloatType):
        format = FORMATS[t]
        numbers = 0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 1 / 3, 127.9, -128.5, 2.0**63, math.inf, -math.inf, math.nan
        bits = {format.encode(number) for number in numbers} - {None} | {1, format._largest()}
        values = others = [FloatAttr.from_bits(word, type) for word in sorted(bits)]
    else:
        half = 1 << type.width - 1
        numbers = 0, 1, -1, 2, -7, type.width - 1, type.width, half - 1, -half, rng.getrandbits(type.width)
        values = [IntegerAttr(number, type) for number in dict.fromkeys(map(type.wrap, numbers))]
    rows = []
    for a, b in itertools.product(values, repeat=2):
        if isinstance(type, FloatType):
            d = rng.choice(others)
        else:
            d = b if b.value and (a.value, b.value) != (-half, -1) else IntegerAttr(1, type)
        rows.append((a, b, d, IntegerAttr(rng.randint(-3, 4), IntegerType(32))))
    return rows


def parsed(t, lines):
    body = "\n".join(lines)
    module = parse_module(f"func.func @f(%a: {t}, %b: {t}, %d: {t}, %e: i32) {{\n{body}\nreturn }}")
    function = next(module.walk(FuncOp))
    return function.arguments, list(function.body.block)[:-1]


def run_op(op, values):
    machine = Machine()
    for value, data in values.items():
        machine[value] = data
    with np.errstate(all="ignore"):
        machine.run_op(op)
    return machine.each(op.results)


def columns_of(rows):
    return [
        Data(np.stack([constant_data(attribute, ()).values for attribute in column]))
        for column in zip(*rows, strict=True)
    ]


def listed(data):
    """Python numbers, with None for poison."""
    values = data.values if data.values.dtype.kind in "biO" else data.values.astype(np.float64)
    return [
        None if bad else value for value, bad in zip(values.ravel().tolist(), data.poison_mask.ravel(), strict=True)
    ]


def agree(op, found, wanted, ulps):
    if not isinstance(found, float) or not isinstance(wanted, float):
        return found == wanted
    if op.name[5:] in (*APPROXIMATE, "atan2", "powf", "fpowi") and found and wanted and math.isfinite(wanted):
        return math.isclose(found, wanted, rel_tol=ulps * 2.0 ** -FORMATS[op.results[0].type.name].fraction_bits)
    return found.hex() == wanted.hex()


def test_every_elementwise_op_has_a_meaning_that_is_tested():
    classes = [
        getattr(module, name) for module in (arith, math_dialect) for name in module.__all__ if name.endswith("Op")
    ]
    tested = {line.split()[0] for t in ("i32", "index") for line in integer_ops(t)} | {
        line.split()[0] for line in float_ops("f32")
    }
    assert {cls.name for cls in classes} - {"arith.constant", "arith.select"} == set(MEANINGS) == tested


@pytest.mark.parametrize(
    "t", ["i1", "i5", "i32", "i33", "index", "i128", "f4E2M1FN", "f8E4M3FNUZ", "f8E8M0FNU", "bf16", "f32", "f64"]
)
def test_arrays_scalars_and_folds_agree(t):
    rows = edge_rows(t)
    arguments, ops = parsed(t, (integer_ops if t[0] == "i" else float_ops)(t))
    columns, rng = dict(zip(arguments, columns_of(rows), strict=True)), random.Random(0)
    for op in ops:
        whole = list(zip(*map(listed, run_op(op, columns)), strict=True))
        cases = {
            tuple(row[value.index] for value in op.operands): wanted for row, wanted in zip(rows, whole, strict=True)
        }
        for constants, wanted in rng.sample(list(cases.items()), min(len(cases), 24)):
            scalars = run_op(op, {value: constant_data(c, ()) for value, c in zip(op.operands, constants, strict=True)})
            folded = fold_constants(op, constants)
            for at, (data, result) in enumerate(zip(scalars, op.results, strict=True)):
                assert (data.shape, data.values.dtype) == ((), storage_dtype(result.type))
                assert agree(op, listed(data)[0], wanted[at], 4), (str(op), constants)
                assert agree(op, folded and folded[at].value, wanted[at], 4), (str(op), constants)


def compiled_results(t, lines, rows):
    """For each result of each op, what MLIR's compiled code gives on each row."""
    arguments, ops = parsed(t, lines)
    text = ["func.func @main() {", "%c0 = arith.constant 0 : index", "%c1 = arith.constant 1 : index"]
    text += [f"%count = arith.constant {len(rows)} : index", "scf.for %i = %c0 to %count step %c1 {"]
    for value, column in zip(arguments, zip(*rows, strict=True), strict=True):
        words = ", ".join(hex(c.bits) if isinstance(c, FloatAttr) else str(c.value) for c in column)
        tensor = f"tensor<{len(rows)}x{value.type}>"
        text += [f"%all{value.name} = arith.constant dense<[{words}]> : {tensor}"]
        text += [f"%{value.name} = tensor.extract %all{value.name}[%i] : {tensor}"]
    for n, (line, op) in enumerate(zip(lines, ops, strict=True)):
        text += [f"%r{n}:{len(op.results)} = {line}"]
        for at, type in enumerate(op.result_types):
            name = f"%r{n}_{at}"
            if isinstance(type, FloatType):
                text += [
                    f"{name}b = arith.bitcast %r{n}#{at} : {type} to i{type.width}",
                    f"{name} = arith.extui {name}b : i{type.width} to i192",
                ]
            else:
                text += [
                    f"{name} = arith.{'extui' if isinstance(type, IntegerType) else 'index_castui'} %r{n}#{at} : {type} to i192"
                ]
            text += [f"func.call @show({name}) : (i192) -> ()"]
    show = """func.func @show(%x: i192) {
      %c64 = arith.constant 64 : i192
      %top = arith.shrui %x, %c64 : i192
      %low = arith.trunci %x : i192 to i64
      %high = arith.trunci %top : i192 to i64
      vector.print %low : i64
      vector.print %high : i64
      return
    }"""
    passes = "--convert-math-to-funcs", "--convert-arith-to-llvm", "--arith-expand=include-f8e8m0"
    printed = [int(word) % 2**64 for word in printed_by_mlir("\n".join([*text, "}", "return }", show]), passes).split()]
    words = [low | high << 64 for low, high in zip(printed[::2], printed[1::2], strict=True)]
    types = [type for op in ops for type in op.result_types]
    decoders = [FORMATS[type.name].decode if isinstance(type, FloatType) else type.wrap for type in types]
    return [list(map(decode, words[at :: len(types)])) for at, decode in enumerate(decoders)]


def is_excused(op, row, ours, theirs):
    if op.name in ("math.expm1", "math.log1p") and abs(row[0].value) < 2.0**-14:  # MLIR computes exp(x) - 1, log(1 + x)
        return ours.hex() == row[0].value.hex()
    if "scaling" in op.name:  # MLIR widens the least f8E8M0FNU to zero
        return abs(row[1].value) < 2.0**-126
    return "numf" in op.name and ours == theirs == 0  # either zero is allowed


@pytest.mark.parametrize("t", ["i1", "i5", "i8", "i32", "i64", "index", "i128", "f16", "f32", "f64"])
def test_values_are_those_of_mlir(t):
    lines = (integer_ops if t[0] == "i" else float_ops)(t)
    lines = [line for line in lines if not re.search(NOT_COMPILED, line)]
    rows = edge_rows(t)
    arguments, ops = parsed(t, lines)
    columns = dict(zip(arguments, columns_of(rows), strict=True))
    ours = [(op, listed(data)) for op in ops for data in run_op(op, columns)]
    wrong = []
    for (op, found), wanted in zip(ours, compiled_results(t, lines, rows), strict=True):
        assert any(value is not None for value in found), str(op)
        for row, one, other in zip(rows, found, wanted, strict=True):
            if one is not None and not is_excused(op, row, one, other) and not agree(op, one, other, 4):
                wrong.append((str(op), [row[value.index].value for value in op.operands], one, other))
    assert not wrong, "\n".join(map(str, wrong[:400]))


def evaluate(line, *inputs):
    """One op on tensors, whose operands' types and result's type are written in braces after it."""
    line, _, types = line.partition(" {")
    *sources, target = [f"tensor<{len(inputs[0])}x{name}>" for name in types.rstrip("}").split()]
    arguments = ", ".join(f"%{name}: {type}" for name, type in zip("abc", sources, strict=False))
    spelled = sources[0] + (f" to {target}" if sources[0] != target else "")
    return compute(
        f"func.func @f({arguments}) -> {target} {{ %r = {line} : {spelled} return %r : {target} }}", *inputs
    )[0]


@pytest.mark.parametrize(
    ("line", "inputs", "wanted"),
    [
        ("arith.addi %a, %b overflow<nsw> {i8 i8 i8}", ([126, 127, -128, -1], [1, 1, -1, -1]), [127, None, None, -2]),
        ("arith.addi %a, %b overflow<nuw> {i8 i8 i8}", ([127, -1], [1, 1]), [-128, None]),
        ("arith.subi %a, %b overflow<nuw> {i64 i64 i64}", ([1, 1, -1], [1, 2, 1]), [0, None, -2]),
        ("arith.muli %a, %b overflow<nuw> {i32 i32 i32}", ([-1, -1, 65536], [-1, 1, 65536]), [None, -1, None]),
        ("arith.shli %a, %b {i8 i8 i8}", ([1, 1, 1], [7, 8, -1]), [-128, None, None]),
        ("arith.shli %a, %b overflow<nsw> {i8 i8 i8}", ([1, -1], [7, 7]), [None, -128]),
        ("arith.shrui %a, %b exact {i8 i8 i8}", ([-2, -1], [1, 1]), [127, None]),
        ("arith.divsi %a, %b exact {i8 i8 i8}", ([-6, -7], [2, 2]), [-3, None]),
        ("arith.trunci %a overflow<nuw> {i32 i8}", ([255, 256, -1],), [-1, None, None]),
        ("arith.trunci %a overflow<nsw> {i32 i8}", ([127, 128, -128],), [127, None, -128]),
        ("arith.fptosi %a {f32 i8}", ([127.9, 128, -128.9, -129, math.nan],), [127, None, -128, None, None]),
        ("arith.fptoui %a {f32 i8}", ([255.9, 256, -0.9, -1],), [-1, None, 0, None]),
        ("arith.truncf %a {f32 f4E2M1FN}", ([math.nan, 100, 2.5],), [None, 6, 2]),
    ],
)
def test_a_broken_promise_poisons_only_its_element(line, inputs, wanted):
    assert evaluate(line, *inputs) == wanted


@pytest.mark.parametrize(
    ("line", "a", "b", "message"),
    [
        *[(f"arith.{name}", 1, 0, "divides by zero") for name in ("divsi", "divui", "remsi", "remui", "ceildivui")],
        *[
            (f"arith.{name}", -128, -1, "divides the least i8 by -1")
            for name in ("divsi", "floordivsi", "ceildivsi", "remsi")
        ],
        ("math.ipowi", 0, -1, "raises zero to a negative power"),
    ],
)
def test_undefined_arithmetic_is_reported_with_its_place(line, a, b, message):
    with pytest.raises(UndefinedBehaviorError, match=f":1:\\d+: error: '{line}' {message}"):
        evaluate(f"{line} %a, %b {{i8 i8 i8}}", [1, a], [1, b])


@pytest.mark.parametrize("t", [*SMALL_FLOATS, "bf16", "f16"])
def test_a_double_is_rounded_once_in_each_mode(t):
    format = FORMATS[t]
    words = range(format._largest()) if format.width <= 8 else [0, 1, 2, 0x3C00, 0x3C01, format._largest() - 1]
    cases = []
    for word in words:
        low, high = format.decode(word), format.decode(word + 1)
        middle, even = (low + high) / 2, high if word & 1 or not format.fraction_bits else low
        cases += [(low, *[low] * 5), (middle, even, low, high, low, high)]
        cases += [
            (math.nextafter(middle, 0), low, low, high, low, low),
            (math.nextafter(middle, high), high, low, high, low, high),
        ]
    if format.signed:
        cases += [(-x, -even, -up, -down, -zero, -away) for x, even, down, up, zero, away in cases]
    inputs, *wanted = map(list, zip(*cases, strict=True))
    for mode, column in zip([*MODES, ""], [*wanted, wanted[0 if format.signed else 3]], strict=True):
        assert evaluate(f"arith.truncf %a {mode} {{f64 {t}}}", inputs) == column, mode


def test_directed_rounding_stops_at_the_largest_value():
    inputs, most = [1e9, -1e9, math.inf], 65504
    assert evaluate("arith.truncf %a downward {f32 f16}", inputs) == [most, -math.inf, math.inf]
    assert evaluate("arith.truncf %a upward {f32 f16}", inputs) == [math.inf, -most, math.inf]
    assert evaluate("arith.truncf %a toward_zero {f32 f16}", inputs) == [most, -most, math.inf]


def test_a_long_integer_and_a_fused_product_are_rounded_once():
    assert evaluate("arith.sitofp %a {i64 f32}", [2**60 + 2**36 + 1]) == [2**60 + 2**37]
    assert evaluate("arith.sitofp %a {i64 bf16}", [2**30 + 2**22 + 1]) == [2**30 + 2**23]
    a, c = 1 + 2**-12, 2.0**-80
    assert Fraction(a) ** 2 == 1 + Fraction(1, 2**11) + Fraction(1, 2**24)  # halfway between two f32
    assert evaluate("math.fma %a, %b, %c {f32 f32 f32 f32}", [a, a], [a, a], [c, -c]) == [
        1 + 2**-11 + 2**-23,
        1 + 2**-11,
    ]


def test_a_change_of_sign_keeps_the_payload_of_a_nan():
    text = """func.func @f(%a: i16) -> i16 {
      %0 = arith.bitcast %a : i16 to bf16
      %1 = arith.negf %0 : bf16
      %2 = arith.bitcast %1 : bf16 to i16
      return %2 : i16
    }"""
    assert compute(text, 0x7F83) == [0xFF83 - 2**16]


@pytest.mark.parametrize(
    "line", ["arith.subi %a, %b : i32", "arith.shli %a, %b : i32", "arith.select %p, %a, %b : i32"]
)
def test_operands_broadcast_whatever_their_types_say(line):
    module = parse_module(f"func.func @f(%p: i1, %a: i32, %b: i32) {{ {line} return }}")
    function = next(module.walk(FuncOp))
    arrays = np.array([[[True]], [[False]]]), np.array([[1], [2]], np.int32), np.array([0, 3, 40], np.int32)
    for shapes in itertools.product([lambda x: x, lambda x: x.ravel()[-1:].reshape(())], repeat=3):
        given = [Data(shape(array)) for shape, array in zip(shapes, arrays, strict=True)]
        op = function.body.block.first
        operands = {value: given[value.index] for value in op.operands}
        full = np.broadcast_arrays(*[data.values for data in operands.values()])
        (found,), (wanted,) = run_op(op, operands), run_op(op, dict(zip(operands, map(Data, full), strict=True)))
        assert (found.shape, listed(found)) == (wanted.shape, listed(wanted))


def test_select_takes_poison_from_its_condition_and_from_what_it_chooses():
    text = """func.func @f(%p: vector<3xi1>, %a: vector<3xi8>) -> vector<3xi8> {
      %bad = ub.poison : vector<3xi8>
      %r = arith.select %p, %a, %bad : vector<3xi1>, vector<3xi8>
      return %r : vector<3xi8>
    }"""
    assert compute(text, np.ma.masked_array([True, False, True], [0, 0, 1]), [1, 2, 3]) == [[1, None, None]]


def test_select_chooses_a_whole_buffer_or_tensor():
    for kind in "memref", "tensor":
        text = f"""func.func @f(%p: i1, %a: {kind}<?xi8>, %b: {kind}<?xi8>) -> {kind}<?xi8> {{
          %r = arith.select %p, %a, %b : {kind}<?xi8>
          return %r : {kind}<?xi8>
        }}"""
        assert [compute(text, p, [1], [2, 3]) for p in (True, False)] == [[[1]], [[2, 3]]]


def test_tensors_of_different_sizes_do_not_broadcast():
    text = "func.func @f(%a: tensor<?xi8>, %b: tensor<?xi8>) { %r = arith.addi %a, %b : tensor<?xi8> return }"
    with pytest.raises(UndefinedBehaviorError, match="has operands of different shapes: 1 and 2"):
        compute(text, [1], [1, 2])


@pytest.mark.parametrize("t", ["tf32", "f80", "f128"])
def test_floats_that_numpy_lacks_do_not_run(t):
    with pytest.raises(UnsupportedError, match=t):
        compute(f"func.func @f(%a: i8) {{ %r = arith.sitofp %a : i8 to {t} return }}", 1)


def test_reaching_the_unreachable_is_reported():
    with pytest.raises(UndefinedBehaviorError, match=r"'ub\.unreachable' was reached"):
        compute("func.func @f() { ub.unreachable }")


def test_floats_are_classified_by_their_own_type():
    inputs = [0.0, 2.0**-15, 2.0**-14, -65504, -math.inf, math.nan]
    for name, wanted in ("isnormal", [0, 0, 1, 1, 0, 0]), ("isinf", [0, 0, 0, 0, 1, 0]):
        text = f"func.func @f(%a: vector<6xf16>) -> vector<6xi1> {{ %r = math.{name} %a : vector<6xf16> return %r : vector<6xi1> }}"
        assert compute(text, inputs) == [wanted]


def test_clamp_keeps_a_value_between_its_bounds():
    text = """func.func @f(%a: f32, %low: f32, %high: f32) -> f32 { %r = math.clampf %a to [%low, %high] : f32 return %r : f32 }"""
    assert [compute(text, value, -1, 2) for value in (-3, 0.5, 7)] == [[-1], [0.5], [2]]
    assert math.isnan(compute(text, math.nan, -1, 2)[0])
