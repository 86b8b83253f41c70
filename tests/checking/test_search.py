"""The search must find what only rare inputs show, and must not take rounding for a fault."""

import numpy as np
import pytest

from shapedtypes.checking.search import THOROUGH
from shapedtypes.testing import assert_equivalent

from .pairs import function, sides, verdict

FLOATS = "%x: F, %y: F, %z: F"
SUM = "%s = arith.addf «%x, %y|%y, %z» : F", "%t = arith.addf %s, «%z|%x» : F"


def constant(name, value):
    return f"%{name} = arith.constant dense<{value}> : F"


DIFFERENT = {
    "for NaN": function(FLOATS, "F", "%r = arith.«minimumf|minnumf» %x, %y : F"),
    "where a sum is exactly 0": function(
        FLOATS, "vector<4xi1>", *SUM, constant("c", "0.0"), "%r = arith.cmpf «ogt|oge», %t, %c : F"
    ),
    "at a tie": function(
        FLOATS, "F", constant("c", "0.25"), "%d = arith.divf %x, %c : F", "%r = math.«roundeven|round» %d : F"
    ),
    "past a clamp": function(
        FLOATS, "F", constant("c", "127.0"), "%m = arith.minimumf %x, %c : F", "%r = math.floor «%m|%x» : F"
    ),
    "in a small element beside large ones": function(
        FLOATS, "F", constant("c", "[1.0e9, 1.0e9, 1.0e9, «1.0|1.001»]"), "%r = arith.mulf %x, %c : F"
    ),
    "by a sum in a narrower type": function(
        FLOATS,
        "F",
        "«%r = arith.addf %x, %y : F|%a = arith.truncf %x : F to vector<4xf16>\n%b = arith.truncf %y : F to vector<4xf16>\n"
        "%s = arith.addf %a, %b : vector<4xf16>\n%r = arith.extf %s : vector<4xf16> to F»",
    ),
    "by a flag that was not there": function(FLOATS, "F", "%r = arith.addf %x, %y «|fastmath<nnan>» : F"),
    "at one integer": function(
        "%x: i32", "i1", "%c = arith.constant 70001 : i32", "%r = arith.cmpi «ult|ule», %x, %c : i32"
    ),
    "at an integer that is no constant": function(
        "%x: i32",
        "i1",
        "%three = arith.constant 3 : i32",
        "%c = arith.constant 3000 : i32",
        "%m = arith.muli %x, %three : i32",
        "%r = arith.cmpi «slt|sle», %m, %c : i32",
    ),
    "at one size": function(
        "%t: tensor<?xi8>",
        "index",
        "%c0 = arith.constant 0 : index",
        "%n = tensor.dim %t, %c0 : tensor<?xi8>",
        "%r = affine.min affine_map<(n) -> (n, «48|49»)>(%n)",
    ),
    "in whose memory a result is": function(
        "%m: memref<2xi8>",
        "memref<2xi8>",
        "%new = memref.alloc() : memref<2xi8>",
        "memref.copy %m, %new : memref<2xi8> to memref<2xi8>",
        "%r = memref.cast «%new|%m» : memref<2xi8> to memref<2xi8>",
    ),
    "at a negative index": function(
        "%x: F, %i: index",
        "index",
        "%c = arith.constant 4 : index",
        "%r = «affine.apply affine_map<(i) -> (i floordiv 4)>(%i)|arith.divsi %i, %c : index»",
    ),
    "at another rank": function(
        "%t: tensor<*xi8>", "index", "%r = «tensor.rank %t : tensor<*xi8>|arith.constant 2 : index»"
    ),
    "by the offset of another buffer": function(
        "%a: S, %b: S", "index", "%base, %r = memref.extract_strided_metadata «%a|%b» : S -> memref<i8>, index"
    ).replace("S", "memref<i8, strided<[], offset: ?>>"),
    "by rounding twice": function(
        "%x: vector<16xf64>",
        "vector<16xf16>",
        "%s = arith.truncf %x : vector<16xf64> to vector<16xf32>",
        "%r = arith.truncf «%x : vector<16xf64>|%s : vector<16xf32>» to vector<16xf16>",
    ),
}
SAME = {
    "then a comparison": function(FLOATS, "vector<4xi1>", *SUM, "%r = arith.cmpf ogt, %t, %x : F"),
    "then a floor": function(FLOATS, "F", *SUM, "%r = math.floor %t : F"),
    "then a division": function(FLOATS, "F", *SUM, "%r = arith.divf %x, %t : F"),
    "then printed": function(FLOATS, "F", *SUM, "vector.print %t : F", "%r = math.sqrt %t : F"),
    "of a product": function(FLOATS, "F", *SUM, "%r = math.absf %t : F").replace("addf", "mulf"),
    "in bf16": function(FLOATS, "F", *SUM, "%r = math.exp %t : F").replace("f32", "bf16"),
    "in f64": function(FLOATS, "F", *SUM, "%r = math.sin %t : F").replace("f32", "f64"),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_found(name):
    assert verdict(DIFFERENT[name]).kind == "differs"


@pytest.mark.parametrize("name", SAME)
def test_a_sum_in_another_order_is_not_blamed(name):
    assert verdict(SAME[name].replace("<4x", "<256x"), effort=1500).kind == "tested"


def test_a_huge_integer_constant_is_a_mark_for_floats_too():
    lines = (
        f"%c = arith.constant {2**62} : i64",
        "%k = arith.sitofp %c : i64 to f32",
        "%r = arith.mulf «%x, %k|%k, %x» : f32",
    )
    assert verdict(function("%x: f32", "f32", *lines)).kind == "tested"


def test_the_inputs_are_made_small():
    difference = verdict(DIFFERENT["past a clamp"]).difference
    assert [np.count_nonzero(array) for array in difference.inputs] == [1, 0, 0]
    assert difference.spell_inputs()[1] == "input 1: all 0.0, in shape [4]"


def test_a_function_that_gives_only_nan_is_not_checked():
    found = verdict(function(FLOATS, "F", constant("c", "0x7FC00000"), "%r = arith.addf «%x|%y», %c : F"))
    assert found.kind == "not checked" and "only NaN" in found.reason


def test_ops_that_never_ran_are_listed():
    lines = "%no = arith.constant false", "scf.if %no { vector.print %x : F }", "%r = math.exp %x : F"
    assert verdict(function(FLOATS, "F", *lines), effort=0).notes == [
        f"the block of 'vector.print' at <text>:3:14 never ran {side} the rewrite" for side in ("before", "after")
    ]


def test_a_private_function_is_judged_by_its_callers():
    helper = "func.func private @g(%x: i8, %k: i8) -> i8 {\n%r = arith.addi %x, «%k|%x» : i8\nreturn %r : i8\n}\n"
    assert_equivalent(*sides(helper + function("%x: i8", "i8", "%r = call @g(%x, %x) : (i8, i8) -> i8")))
    with pytest.raises(AssertionError, match="@g: result 0"):
        assert_equivalent(*sides(helper))


def test_maps_compare_functions_of_other_layouts():
    type = "«tensor<2x3xf32>|tensor<3x2xf32>»"
    before, after = sides(function(f"%x: {type}", type, f"%r = math.exp %x : {type}"))
    assert_equivalent(before, after, map_inputs=np.transpose, map_results=np.transpose)
    with pytest.raises(AssertionError, match=r"result 0\[\d, \d\] was"):
        assert_equivalent(before, after, map_inputs=np.transpose, map_results=lambda r: r.reshape(2, 3))
    with pytest.raises(AssertionError, match="as result 0 is for a tensor<2x3xf32>, so it must have shape 2x3"):
        assert_equivalent(before, after, map_inputs=np.transpose)


def test_maps_compare_a_result_with_a_buffer():
    before = function("%x: i8", "i8", "%r = math.absi %x : i8")
    after = (
        "func.func @f(%x: i8, %m: memref<i8>) {\n%r = math.absi %x : i8\nmemref.store %r, %m[] : memref<i8>\nreturn\n}"
    )
    maps = {"map_inputs": lambda x: (x, np.int8(0)), "map_results": lambda held: held}
    assert_equivalent(before, after, **maps)
    with pytest.raises(AssertionError, match="result 0 was"):
        assert_equivalent(before, after.replace("store %r", "store %x"), **maps)


def test_a_returned_buffer_must_stay_the_callers_own():
    text = """memref.global "private" constant @g : memref<i8> = dense<3>
    func.func @f() -> (memref<i8>, memref<i8>) {
      %g = memref.get_global @g : memref<i8>
      %a = bufferization.clone %g : memref<i8> to memref<i8>
      %b = bufferization.clone %g : memref<i8> to memref<i8>
      return %a, SECOND : memref<i8>, memref<i8>
    }"""
    assert verdict(text.replace("SECOND", "«%b|%a»")).reason.endswith("new memory, and is now one of result 0")
    assert verdict(text.replace("SECOND", "«%b|%g»")).reason.endswith("new memory, and is now one of a constant")
    assert verdict(text.replace("SECOND", "«%g|%b»"), prove=True).kind == "proved"


@pytest.mark.parametrize(("rows", "kind"), [(0, "proved"), (1, "differs")])
def test_a_rewrite_may_add_an_empty_slice_out_of_bounds(rows, kind):
    whole, part, window = "tensor<2x2xf32>", "tensor<?x2xf32>", "[%at, %at] [%rows, 2] [1, 1]"
    lines = (
        "%at = arith.constant 3 : index",
        f"%rows = arith.constant {rows} : index",
        f"«|%p = tensor.extract_slice %x{window} : {whole} to {part}»",
        f"«|%y = tensor.insert_slice %p into %x{window} : {part} into {whole}»",
        f"%r = math.exp «%x|%y» : {whole}",
    )
    assert verdict(function(f"%x: {whole}", whole, *lines), prove=True, effort=0).kind == kind


def test_an_input_may_be_infinite_throughout():
    lines = (
        "%c = arith.constant «0xFF800000|-3.40282347E+38» : f32",
        "%r = vector.reduction <maximumf>, %x, %c : vector<64xf32> into f32",
    )
    assert verdict(function("%x: vector<64xf32>", "f32", *lines), effort=THOROUGH).kind == "differs"


@pytest.mark.parametrize(
    ("visibility", "elsewhere", "line", "kind"),
    [
        ("public", "", "%r = «memref.load %g[] : memref<i8>|arith.constant 3 : i8»", "differs"),
        (
            "private",
            "linalg.copy ins(%m : M) outs(%g : M)",
            "%r = «memref.load %g[] : M|arith.constant 3 : i8»",
            "differs",
        ),
        (
            "private",
            "linalg.copy ins(%g : M) outs(%m : M)",
            "%r = «memref.load %g[] : M|arith.constant 3 : i8»",
            "tested",
        ),
        ("private", "", "%r = arith.constant 3 : i8\n«memref.store %r, %g[] : M|»", "differs"),
    ],
)
def test_an_earlier_call_may_have_changed_a_global(visibility, elsewhere, line, kind):
    get = "%g = memref.get_global @g : M"
    text = (
        f'memref.global "{visibility}" @g : M = dense<3>\nfunc.func @other(%m: M) {{\n{get}\n{elsewhere}\nreturn\n}}\n'
    )
    found = verdict((text + function("", "i8", get, line)).replace("M", "memref<i8>"), effort=0)
    assert found.kind == kind and ("where an earlier call left" in found.reason) == (kind == "differs")


def test_a_returned_view_must_stay_where_it_was():
    text = """func.func @f(%m: memref<4xi8>, %x: i8) -> memref<2xi8, strided<[1], offset: ?>> {
      linalg.fill ins(%x : i8) outs(%m : memref<4xi8>)
      %at = arith.constant «0|2» : index
      %half = memref.subview %m[%at] [2] [1] : memref<4xi8> to memref<2xi8, strided<[1], offset: ?>>
      return %half : memref<2xi8, strided<[1], offset: ?>>
    }"""
    assert "is now one of buffer argument 0 (offset 2, strides [1])" in verdict(text).reason


PARALLELIZED = """func.func @f(%m: memref<5xi32>, %x: i32) {
  «affine.for %i = 0 to 4|affine.parallel (%i) = (0) to (4)» {
    %old = affine.load %m[FROM] : memref<5xi32>
    %new = arith.addi %old, %x : i32
    affine.store %new, %m[TO] : memref<5xi32>
  }
  return
}"""


def test_a_loop_whose_iterations_need_each_other_may_not_become_parallel():
    found = verdict(PARALLELIZED.replace("FROM", "%i").replace("TO", "%i + 1"))
    assert found.kind == "differs" and "run backwards" in found.reason
    assert verdict(PARALLELIZED.replace("FROM", "%i").replace("TO", "%i")).kind == "tested"


def test_a_race_that_no_order_shows_is_not_proved():
    found = verdict(PARALLELIZED.replace("FROM", "0").replace("TO", "0"), prove=True)
    assert found.kind == "tested" and "may race" in found.reason
