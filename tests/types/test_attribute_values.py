"""Attributes act as the Python values that they hold."""

import numpy as np
import pytest

from shapedtypes import (
    DYNAMIC,
    DenseArrayAttr,
    DenseElementsAttr,
    InvalidTypeError,
    MemRefType,
    RankedTensorType,
    ShapeError,
    VectorType,
    f32,
    i4,
    i8,
    parse_attribute,
    parse_type,
    si16,
    ui8,
)

A = parse_attribute


def test_numbers():
    assert (int(A("-3 : i8")), float(A("3")), int(A("2.75 : f32")), float(A("2.75 : f16"))) == (-3, 3.0, 2, 2.75)
    assert [10, 20, 30][A("1 : index")] == 20 and int(A("dense<7> : tensor<2xi32>")) == 7
    assert (
        RankedTensorType(A("[2, 3]"), f32)
        is RankedTensorType(A("array<i64: 2, 3>"), f32)
        is parse_type("tensor<2x3xf32>")
    )
    with pytest.raises(ShapeError, match="is not a splat"):
        float(A("dense<[1.0, 2.0]> : tensor<2xf32>"))


def test_truth():
    false = (
        "false",
        "0 : i4",
        "-0.0 : f32",
        '""',
        "[]",
        "{}",
        "array<i64>",
        "dense<false> : tensor<i1>",
        "dense<> : tensor<0xi8>",
    )
    true = (
        "true",
        "0x7FC00000 : f32",
        '"a"',
        "[0]",
        "{a = 0}",
        "array<i64: 0>",
        "dense<0> : tensor<2xi8>",
        "unit",
        "@f",
        "#a.b",
    )
    assert [text for text in false + true if A(text)] == list(true)


def test_containers():
    texts = (
        '"héé"',
        "[1, unit, 3]",
        "{a, b, c}",
        "array<i8: 1, 2, 3>",
        "dense<1> : tensor<3x5xi8>",
        "dense_resource<r> : tensor<3xi8>",
    )
    assert {len(A(text)) for text in texts} == {3}
    assert list(A("array<i8: 1, 2>")) == [1, 2] and A("[1, 2]")[-1] is A("2") and dict(A("{a = 1}")) == {"a": A("1")}
    assert "a" in A("{a}") and "b" not in A("{a}")
    with pytest.raises(TypeError, match="has no length"):
        len(A("dense<1> : tensor<i8>"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-3 : i8", np.int8(-3)),
        ("200 : ui8", np.uint8(200)),
        ("true", np.True_),
        ("0.1 : f32", np.float32(0.1)),
        ("[[1, 2], [3, 4]]", np.int64([[1, 2], [3, 4]])),
        ("array<i32: 5>", np.int32([5])),
        ("array<f32>", np.float32([])),
        ("dense<[[1.5], [2.0]]> : tensor<2x1xf16>", np.float16([[1.5], [2]])),
        ("sparse<[[0, 1], [1, 0], [0, 1]], [5, 6, 7]> : tensor<2x2xi8>", np.int8([[0, 5], [6, 0]])),
        ("sparse<[2], [1.5]> : tensor<3xf32>", np.float32([0, 0, 1.5])),
        ("sparse<> : tensor<2xf32>", np.float32([0, 0])),
        ("sparse<> : tensor<2x0xf32>", np.float32([[], []])),
    ],
)
def test_arrays(text, expected):
    array = np.asarray(A(text))
    assert (array.dtype, array.shape, array.tolist()) == (expected.dtype, expected.shape, expected.tolist())
    assert np.asarray(A(text), np.float64).dtype == np.float64 and np.array(A(text)).flags.writeable


def test_an_array_of_other_things_is_no_numpy_array():
    with pytest.raises(InvalidTypeError, match="holds more than numbers"):
        np.asarray(A('[1, "a"]'))


@pytest.mark.parametrize("attribute", ["0 : i64", "false", '""', "0.000000e+00 : f32"])
def test_an_encoding_that_is_false_is_kept(attribute):
    assert (
        str(parse_type(f"tensor<1x2xf32, {attribute}>").builder().drop_dim(0).build()) == f"tensor<2xf32, {attribute}>"
    )
    assert str(MemRefType([2], f32, memory_space="")) == 'memref<2xf32, "">'


def test_types_take_a_format_and_know_their_dynamic_dims():
    image = RankedTensorType([DYNAMIC, 1, DYNAMIC], ui8)
    assert f"{image:>20}|{i4:<3}|{si16}" == "   tensor<?x1x?xui8>|i4 |si16" and image.dynamic_dims == (0, 2)


def test_integers_are_the_values_of_integer_elements_only():
    assert DenseArrayAttr([1, -2], i8).integers == (1, -2)
    assert DenseElementsAttr([3, 3], VectorType([2], i8)).integers == (3, 3)
    for floats in DenseArrayAttr([1.0], f32), DenseElementsAttr([1.0], VectorType([1], f32)):
        with pytest.raises(InvalidTypeError, match="f32 are not integers"):
            _ = floats.integers
