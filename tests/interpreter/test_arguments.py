"""Each value goes into a function and comes out of it as it is, or is refused."""

import array
import io
import math

import ml_dtypes
import numpy as np
import pytest

from shapedtypes.interpreter import InputError, run
from shapedtypes.syntax import parse_module

from ..running import compute
from .test_running import identity


def copying(type):
    return parse_module(f"""func.func @f(%a: memref<{type}>, %b: memref<{type}>) {{
      memref.copy %a, %b : memref<{type}> to memref<{type}>
      return
    }}""")


@pytest.mark.parametrize(
    ("type", "given", "message"),
    [
        ("f16", ml_dtypes.bfloat16(1), "must have dtype float16, not bfloat16"),
        ("f16", np.zeros((), "V2"), "not 2 raw bytes"),
        ("bf16", np.zeros((), "i1,i1"), "must have dtype bfloat16"),
        ("f8E5M2", ml_dtypes.float8_e4m3fn(1), "not float8_e4m3fn"),
        ("f8E4M3FN", ml_dtypes.int4(1), "not int4"),
        ("f4E2M1FN", np.array(0x38, np.uint8).view("V1"), "more than 4 bits"),
        ("ui8", ml_dtypes.int4(-1), "not int4"),
        ("tensor<1xf32>", array.array("d", [0.1]), "not float64"),
        ("si8", np.uint8(200), "cannot hold 200"),
        ("si8", 128, "cannot hold 128"),
        ("ui8", -1, "cannot hold -1"),
        ("ui4", ml_dtypes.int4(-1), "cannot hold -1"),
        ("ui128", np.int64(-1), "cannot hold -1"),
        ("f32", "1.5", "is not a number"),
        ("f32", 1j, "cannot be 1j"),
        ("tensor<1xf32>", [np.complex64(1j)], "cannot be"),
        ("f16", 65520.0, "outside the range of f16"),
        ("complex<f32>", 1e39j, "outside the range of f32"),
        ("f8E4M3FN", math.inf, "outside the range"),
        ("f4E2M1FN", 7, "outside the range"),
        ("f4E2M1FN", math.nan, "outside the range"),
        ("f8E8M0FNU", -1, "outside the range"),
        ("tensor<2x2xi8>", [[1, 2], [3]], "cannot hold"),
        ("memref<2xi8, strided<[0]>>", np.int8([1, 2]), "must have equal elements"),
    ],
)
def test_a_value_that_would_become_another_is_refused(type, given, message):
    with pytest.raises(InputError, match=message):
        compute(identity(type), given)


@pytest.mark.parametrize(
    ("type", "given", "expected"),
    [
        ("bf16", np.array(1.5, ml_dtypes.bfloat16).view("V2"), 1.5),
        ("f32", np.array(1.5, ">f4"), 1.5),
        ("i4", ml_dtypes.uint4(15), -1),
        ("si8", np.uint8(127), 127),
        ("bf16", 1 + 2**-8 + 2**-40, 1 + 2**-7),
        ("f4E2M1FN", 6.9, 6),
        ("tensor<2xf16>", [65519, -math.inf], [65504, -math.inf]),
        ("tensor<2xcomplex<f32>>", [1, 2j], [1, 2j]),
        ("tensor<0xcomplex<f32>>", [], []),
        ("tensor<2xi4>", np.ma.masked_array(np.int8([1, 99]), [False, True]), [1, None]),
        ("tensor<1x2xf32>", [np.ma.masked_array([1.0, 2.0], [False, True])], [[1, None]]),
        ("tensor<2xi8>", [1, np.ma.masked], [1, None]),
        ("memref<2xi8, strided<[0]>>", np.int8([2, 2]), [2, 2]),
    ],
)
def test_a_value_that_fits_comes_through(type, given, expected):
    assert compute(identity(type), given) == [expected]


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("type", "source", "target", "message"),
    [
        ("i8", [1, 2], read_only(np.int8([7, 7])), "input 1, which is read-only"),
        ("i8", [1, 2], np.lib.stride_tricks.as_strided(np.int8([7]), [2], [0]), "share their memory"),
        ("i8", [1, np.ma.masked], np.int8([7, 7]), "leaves poison in input 1"),
        ("i8", [1, 2], np.ma.masked_array(np.int8([7, 7]), [True, False], hard_mask=True), "hard mask"),
        ("i128", [1, 2**64], np.int64([7, 7]), f"cannot hold {2**64}"),
        ("si8", [1, -1], np.uint8([7, 7]), "cannot hold -1"),
    ],
)
def test_a_write_that_an_array_cannot_take_is_an_error(type, source, target, message):
    with pytest.raises(InputError, match=message):
        run(copying(f"2x{type}"), source, target)
    assert np.asarray(target).tolist() == [7, 7]


@pytest.mark.parametrize(
    ("type", "source", "target", "expected"),
    [
        ("i8", read_only(np.int8([1, 2])), np.zeros(4, np.int8)[::-2], [1, 2]),
        ("i8", [1, 2], array.array("b", [0, 0]), [1, 2]),
        ("i8", [1, -1], np.uint8([0, 0]), [1, 255]),
        ("i4", read_only(np.uint8([1, 15])), np.uint8([0, 0]), [1, 15]),
        ("i4", [1, -1], np.zeros(2, ml_dtypes.int4), [1, -1]),
        ("i128", [1, -1], np.int64([0, 0]), [1, -1]),
        ("f32", [1, np.ma.masked], np.ma.masked_array(np.float32([0, 0]), [True, False]), [1, None]),
        ("f32", [0, 0], np.ma.masked_array(np.float32([0, 0]), True), [0, 0]),
        ("bf16", [1, 0], np.zeros(2, "V2"), [b"\x80\x3f", b"\0\0"]),
    ],
)
def test_an_array_gets_what_was_written(type, source, target, expected):
    run(copying(f"2x{type}"), source, target)
    assert target.tolist() == expected


def test_a_result_does_not_change_with_the_array_that_it_came_from():
    text = """func.func @f(%t: tensor<i8>, %m: memref<i8>, %v: i8) -> tensor<i8> {
      memref.store %v, %m[] : memref<i8>
      return %t : tensor<i8>
    }"""
    shared = np.array(1, np.int8)
    assert (compute(text, shared, shared, 2), shared.item()) == ([1], 2)


def test_a_string_that_the_output_cannot_encode_is_escaped():
    output = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    compute('func.func @f() {\nvector.print str "a\\FF"\nreturn\n}', output=output)
    assert output.buffer.getvalue() == b"a\\xff"
