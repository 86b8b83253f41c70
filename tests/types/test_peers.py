"""Our types and attributes beside those of MLIR, xDSL, NumPy and ml_dtypes."""

import math
import os
import random
import re

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings

from shapedtypes import (
    DenseElementsAttr,
    FloatAttr,
    FloatType,
    InvalidTypeError,
    MemRefType,
    RankedTensorType,
    from_dtype,
    parse_attribute,
    parse_type,
    to_dtype,
)
from shapedtypes import strategies as sts
from shapedtypes.types.floats import FORMATS

from ..mlir import mlir_each


def drawn(strategy, count=300):
    found = []
    settings(max_examples=count)(given(strategy)(lambda value: found.append(value)))()
    return found


def spelled_by_mlir(attributes):
    outputs = mlir_each([f'"a.b"() {{v = {text}}} : () -> ()' for text in attributes], "--mlir-print-local-scope")
    return [output and re.search(r"\{v = (.*)\} : ", output)[1] for output in outputs]


def spelled_by_us(text):
    try:
        return str(parse_attribute(text))
    except InvalidTypeError:
        return ""


def assert_spelled_alike(texts):
    differences = [
        row for row in zip(texts, map(spelled_by_us, texts), spelled_by_mlir(texts), strict=True) if row[1] != row[2]
    ]
    assert not [row for row in differences if row[2] is not None]


def test_mlir_accepts_every_drawn_type_and_spells_it_alike():
    texts = [str(type) for type in drawn(sts.shaped_types())]
    assert spelled_by_mlir(texts) == texts


def test_floats_round_and_print_as_in_mlir():
    rng = random.Random(0)
    texts = []
    for name, format in FORMATS.items():
        if format.width <= 64:
            texts += [f"0x{rng.getrandbits(format.width):X} : {name}" for _ in range(60)]
        numbers = [rng.uniform(0, 2) * 10 ** rng.randint(-12, 12) for _ in range(40)] + [
            0.0,
            0.1,
            1.0,
            100.0,
            448.0,
            464.0,
            465.0,
        ]
        texts += [f"{sign}{number:.17e} : {name}" for number in numbers for sign in ("", "-")[: 1 + format.signed]]
    assert_spelled_alike(texts)


def test_affine_expressions_simplify_as_in_mlir():
    rng = random.Random(0)

    def expr(depth):
        if not depth or rng.random() < 0.15:
            return rng.choice(["d0", "d1", "d2", "s0", "s1", "0", "1", "2", "4", "-3"])
        operator = rng.choice(["+", "+", "-", "*", "*", "floordiv", "ceildiv", "mod"])
        right = expr(depth - 1) if operator in "+-" else rng.choice(["1", "2", "3", "4", "8", "-2", "s0", "d1"])
        return f"({expr(depth - 1)} {operator} {right})"

    texts = [f"affine_map<(d0, d1, d2)[s0, s1] -> ({expr(4)})>" for _ in range(1000)]
    ours, theirs = list(map(spelled_by_us, texts)), spelled_by_mlir(texts)
    assert spelled_by_mlir(ours) == theirs
    assert all(
        parse_attribute(spelled) is parse_attribute(text) for text, spelled in zip(texts, ours, strict=True) if spelled
    )
    # MLIR leaves out the parentheses of `a + (b + c)` even where it then reads another expression back. We do not.
    assert all(a == b or " + (" in a for a, b in zip(ours, theirs, strict=True))


def test_attributes_are_read_and_refused_as_in_mlir():
    bits = ", ".join(["true", "false", "false"] * 37)
    texts = rf"""
        255 : i8 | -128 : i8 | 256 : i8 | -129 : i8 | 128 : si8 | -1 : ui8 | 0xFF : i8 | 1 : si1 | -1 : i1 | 2 : i1 | 0 : i0 | 1 : i0
        9223372036854775807 : index | 9223372036854775808 : index | 18446744073709551615 | 18446744073709551616 | 1 : f32 | 1.0 : i32
        -0x1 : f32 | 0x1FFFF : f16 | 1. | 1.0e | 1 : tensor<2xi32> | "\0A\t\"\\é" | "\q" | "a" : none | "a" : i1 | @"a b"::@c | @1 | [] | [1,] | {{}}
        {{b, a = 1}} | {{a, a}} | {{"" = 1}} | {{"a b" = unit}} | [1.0, 1 : i32, 0x7FF0000000000000 : f64] | array<i1: true> | array<i4: 1>
        array<i8: 300> | array<f32: 1.5, 0x7FC00000> | array<index: 1> | array<i16> | strided<[]> | strided<[-1, ?], offset: 0> | strided<[1.0]>
        dense<1> : tensor<2x2xi8> | dense<[1, 1]> : tensor<2xi8> | dense<[[1], [2]]> : tensor<2xi8> | dense<[1, [2]]> : tensor<2xi8>
        dense<[[1, 2], [3]]> : tensor<2x2xi8> | dense<> : tensor<0xi8> | dense<> : tensor<1xi8> | dense<[]> : tensor<0xf32> | dense<1> : tensor<?xi8>
        dense<[ 1 , -2 ]> : vector<2xi4> | dense<true> : tensor<2xi8> | dense<[1, 0]> : tensor<2xi1> | dense<1> : tensor<2xf32> | dense<1.0> : f32
        dense<"0x0102"> : tensor<2xi8> | dense<"0x01"> : tensor<2xi8> | dense<"0x010203"> : tensor<2xi8> | dense<"0x1"> : tensor<1xi8>
        dense<"0x05"> : tensor<3xi1> | dense<"0xFF"> : tensor<30xi1> | dense<[{bits}]> : tensor<111xi1> | dense<{list(range(101))}> : tensor<101xi16>
        dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>> | dense<1.0> : tensor<2xcomplex<f32>>
        dense<["a", "a"]> : tensor<2x!x.s> | dense<[1, 2]> : tensor<2x!x.s> | dense<[1.0e39, -0.0]> : tensor<2xf32> | dense<[1, 2]> : tensor<2xindex>
        dense<[170141183460469231731687303715884105727, -1]> : tensor<2xi128> | dense<[1.5, 2.0]> : tensor<2xf80> | dense<[1.5, 2.0]> : tensor<2xtf32>
        sparse<> : tensor<2xi8> | sparse<[[0], [1]], [1, 2]> : tensor<2xi8> | sparse<[[2]], [1]> : tensor<2xi8> | sparse<0, 5> : tensor<2x2xi8>
        affine_set<(i)[s] : (i <= s, i - 2 == 0)> | affine_set<(i) : (i > 0)> | affine_map<(i, i) -> ()> | affine_map<(i) -> (j)> | affine_map<() -> ()>
        #x.y<"a>", (1, [2]), a -> b> | #x<y<1>> | #x.y : i32 | #x.y<(> | !x<y> | !x<"y"> | #nothing | tuple<> | () -> (() -> ()) | (i1) -> (i1) | i16777216
        tensor<0x4xf32> | tensor<2 x f32> | tensor<2xf32, unit> | tensor<2xf32,> | memref<2xf32,> | tensor<*xf32, 1> | tensor<2x*xf32> | vector<2xf32, 1> | memref<2xf32, 1, 2> | memref<*xf32, strided<[]>>
        loc("a":1:2 to :5) | loc(fused["a", "a", unknown]) | loc(fused<1>[]) | loc("a"(unknown)) | loc(callsite("a" "b"))
    """
    assert_spelled_alike([text.strip() for line in texts.strip().splitlines() for text in line.split(" | ")])


@pytest.mark.parametrize("name", [name for name, format in FORMATS.items() if format.width <= 16 and format.dtype])
def test_small_floats_have_the_values_and_rounding_of_ml_dtypes(name):
    type = FloatType(name)
    dtype = to_dtype(type)
    codes = np.arange(0, 2**type.width, 1 if type.width <= 8 else 37)
    with np.errstate(invalid="ignore"):
        values = codes.astype(f"u{dtype.itemsize}").view(dtype).astype(float)
    np.testing.assert_array_equal([FloatAttr.from_bits(code, type).value for code in codes], values)
    finite = np.unique(values[np.isfinite(values)])
    if type.name != "f8E8M0FNU":  # ml_dtypes rounds its smallest values otherwise than MLIR
        between = ((finite[1:] + finite[:-1]) / 2).astype(np.float32)
        assert [FloatAttr(x, type).value for x in between] == between.astype(dtype).astype(float).tolist()
    assert from_dtype(dtype) is type


@pytest.mark.slow
def test_xdsl_and_we_read_each_others_types():
    if not os.environ.get("SHAPEDTYPES_REQUIRE_PEERS"):
        pytest.importorskip("xdsl")
    from xdsl.context import Context
    from xdsl.dialects import builtin
    from xdsl.parser import Parser

    context = Context()
    context.load_dialect(builtin.Builtin)
    for type in drawn(
        sts.shaped_types(
            element_type=sts.element_types(floats=False)
            | sts.element_types().filter(lambda t: str(t) in ("f16", "bf16", "f32", "f64"))
        ),
        150,
    ):
        assert parse_type(str(Parser(context, str(type)).parse_type())) is type
    theirs = builtin.MemRefType(
        builtin.f32, [builtin.DYNAMIC_INDEX, 4], builtin.StridedLayoutAttr([4, 1], None), builtin.IntegerAttr(3, 32)
    )
    assert str(parse_type(str(theirs))) == "memref<?x4xf32, strided<[4, 1], offset: ?>, 3 : i32>"
    with pytest.raises(TypeError, match=r"give its str\(\)"):
        parse_type(theirs)


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.zeros((2, 3), np.float32), "2x3xf32"),
        (np.zeros((2, 3), bool).T, "3x2xi1, strided<[1, 3]>"),
        (np.zeros((4, 6), ml_dtypes.bfloat16)[1:, ::-2], "3x3xbf16, strided<[6, -2]>"),
        (np.broadcast_to(np.uint8(0), (5,)), "5xui8, strided<[0]>"),
        (np.zeros((2, 0), ml_dtypes.float8_e4m3fn), "2x0xf8E4M3FN"),
        (np.zeros((), ">c8"), "complex<f32>"),
    ],
)
def test_the_type_of_an_array(array, expected):
    assert MemRefType.from_array(array) is parse_type(f"memref<{expected}>")
    assert RankedTensorType.from_array(array) is parse_type(f"tensor<{expected.partition(',')[0]}>")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: to_dtype(parse_type("tf32")), "no dtype for tf32"),
        (lambda: RankedTensorType.from_array(np.array(["a"])), "no element type"),
        (lambda: MemRefType.from_array(np.zeros(2, "i1,f4")["f1"]), "steps 5 bytes"),
        (lambda: DenseElementsAttr.from_array(np.zeros(2), parse_type("tensor<2xf32>")), "needs an array of float32"),
    ],
)
def test_what_numpy_and_mlir_do_not_share_is_refused(call, message):
    with pytest.raises(InvalidTypeError, match=message):
        call()


@pytest.mark.parametrize(
    "dtype", [bool, np.int8, np.uint16, ml_dtypes.int4, ml_dtypes.bfloat16, np.float64, np.complex64]
)
def test_dense_data_goes_to_numpy_and_back(dtype):
    array = np.array([[1, 0, 3], [0, -2, 1]]).astype(dtype)
    attribute = DenseElementsAttr.from_array(array)
    assert attribute.to_array().tolist() == array.tolist()
    assert attribute is DenseElementsAttr(array.ravel().tolist(), attribute.type) is parse_attribute(str(attribute))


def test_a_splat_is_never_expanded():
    splat = parse_attribute("dense<-0.0> : tensor<100000x100000xf32>")
    assert len(splat.data) == 4 and math.copysign(1, splat.splat_value) == -1
    assert splat.to_array().strides == (0, 0)
