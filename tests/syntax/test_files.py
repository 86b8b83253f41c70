import pytest

from shapedtypes import DenseResourceAttr, InvalidTypeError, parse_attribute, parse_type
from shapedtypes.dialects import arith, func
from shapedtypes.ir import CallSiteLocation, IRError, ParseError, clone
from shapedtypes.syntax import parse_module, print_ir

from ..mlir import assert_refused, assert_round_trips, mlir_opt

EXPORT = """
#first = loc("model.py":1:2)
!row = tensor<2xf32>
module attributes {torch.name = "net"} {
  func.func @main(%x: !row loc(#late)) -> (!row, f32) {
    %w = arith.constant dense_resource<weights.0> : !row loc(#site)
    %inf = arith.constant 0xFF800000 : f32 loc(#first)
    %r:2 = "other.op"(%x, %w) <{layout = #other.layout<affine_map<(i) -> (i)>, !row>}> : (!row, !row) -> (!row, f32) loc(#late)
    return %r#0, %r#1 : !row, f32 loc(unknown)
  } loc(#late)
} loc(#late)
#late = loc("relu"("model.py":3:4 to :9))
#site = loc(callsite(#first at #late))
// {-# in a comment
{-#
  dialect_resources: { builtin: { weights.0: "0x040000000100C07F000000C0", unused: "0x0100000000" } },
  external_resources: { tool: { flag: true, note: "kept" } }
#-}
"""


def test_an_export_keeps_its_weights_locations_and_foreign_resources():
    module = parse_module(EXPORT)
    weights = next(module.walk(arith.ConstantOp))
    assert weights.value.to_array().tobytes().hex() == "0100c07f000000c0"
    assert isinstance(weights.location, CallSiteLocation)
    assert next(module.walk(func.FuncOp)).arguments[0].location is weights.location.caller
    text = print_ir(clone(module), debug_info=True)
    assert '"0x040000000100C07F000000C0"' in text and 'note: "kept"' in text and "unused" not in text
    assert "#other.layout<affine_map<(i) -> (i)>, tensor<2xf32>>" in text
    assert print_ir(parse_module(text), debug_info=True) == text
    flags = "--mlir-print-debuginfo", "--mlir-print-local-scope"
    assert mlir_opt(text, *flags) == mlir_opt(EXPORT.replace(", !row>}", ", tensor<2xf32>>}"), *flags)


def test_two_blobs_of_one_name_both_come_out():
    module = parse_module("")
    for data in b"\x01", b"\x02":
        module.body.block.add(arith.ConstantOp(DenseResourceAttr("w", parse_type("tensor<1xi8>"), data)))
    assert [op.value.data for op in parse_module(print_ir(module)).walk(arith.ConstantOp)] == [b"\x01", b"\x02"]


def test_the_layout_is_that_of_mlir_opt():
    text = """
    #m = affine_map<(i) -> (i + 1)>
    func.func private @"a b"(memref<2xf32, #m> {a.b}) -> (i1 {a.c = #m}) attributes {a.d = affine_set<(i) : (i >= 0)>}
    module @inner {
      func.func @f(%0: i1) {
        %1:2 = "a.b"() ({ ^x: }, {}, { "a.c"() : () -> () }) {k = distinct[7]<>} : () -> (i1, i1)
        cf.cond_br %1#1, ^a(%0 : i1), ^b
      ^a(%2: i1):
        %3 = arith.constant dense<[1, 2]> : tensor<2xi8>
        cf.br ^b
      ^b:
        return
      ^dead:
        return
      }
    }"""
    assert print_ir(parse_module(text)) + "\n" == mlir_opt(text)


def test_what_is_not_ours_passes_through():
    assert_round_trips(
        [
            "",
            '%0 = "a.b"() <[1]> {t = !a.t<"x", [1]>, u = #a<"y">} : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>',
            r'"a \"b\".c"() {"k é" = "\00\FF é\\", s = @"x\0Ay"} : () -> ()',
            'func.func @f(%m: memref<4xf32, #gpu.address_space<workgroup>>) {\n"affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = affine_map<() -> (4)>}> ({\n^bb0(%i: index):\n"affine.yield"() : () -> ()\n}) : () -> ()\nreturn\n}',
            '%0 = "arith.constant"() {value = 1 : i32, other} : () -> i32\n"a.b"(%0#0) : (i32) -> ()',
        ]
    )


def test_bad_text_is_refused_with_its_cause():
    assert_refused(
        [
            ('"a.b"(%x) : (i32) -> ()', "1:7: error: %x is not defined"),
            ('%x = "a.b"() : () -> i32\n%x = "a.b"() : () -> i32', "2:1: error: %x is defined twice"),
            ('%x = "a.b"() : () -> i32\n"a.b"(%x) : (i1) -> ()', "%x has type i32, but is used here as i1"),
            ('"a.b"(%x) : (i1) -> ()\n%x = "a.b"() : () -> i32', "%x has type i32, but is used here as i1"),
            ('%x:2 = "a.b"() : () -> (i1, i1)\n"a.b"(%x#2) : (i1) -> ()', "%x has no result number 2"),
            ('%x, %y = "a.b"() : () -> i32', "has 1 results, but 2 are named"),
            ('"a.b"() ({ "a.c"()[^x] : () -> () }) : () -> ()', "the block ^x is not defined"),
            ('"a.b"() : () -> () loc(#nowhere)', "the alias #nowhere is not defined"),
            ('"a.b"() {s = "open} : () -> ()', "does not end on its line"),
            ("func.func @f() {", "expected an op, but found the end of the text"),
            ("%x = arith.constnat 1 : i32", "did you mean 'arith.constant'?"),
            ('"arith.adi"() : () -> ()', "the arith dialect has no op 'arith.adi'; did you mean 'arith.a"),
            ("tosa.whatever", "--via=mlir-opt"),
            ("module {\u00a0}", "(U+00A0)"),
            ('{-# dialect_resources: { builtin: { w: "0x03000000" } } #-}', "a power of 2"),
        ]
    )


def doubling(first, step):
    return f"#a0 = {first}\n" + "".join(f"#a{n + 1} = {step.replace('@', f'#a{n}')}\n" for n in range(300))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("module {" * 5000, "regions are nested past the limit of 100"),
        ("#a = " + "[" * 5000, "nested"),
        ("#a = " + "{a = " * 150 + "tuple<" * 5000, "nested"),
        ("#a = loc(" + '"a"(' * 5000, "nested past the limit of 200"),
        ("#a = affine_map<(i) -> (" + "(" * 5000, "nested past the limit of 200"),
        ("#a = affine_map<(i, j) -> (i" + " + j + i" * 5000 + ")>", "nested past the limit of 200"),
        ("#a = dense<" + "[" * 5000, "rank limit"),
        ("!a = tensor<" + "1x" * 5000 + "f32>", "past the limit of 1024"),
        ("!a = tensor<" + "9" * 5000 + "xf32>", "a size that fits 64 bits"),
        ("!a = i" + "9" * 5000, "at most 16777215"),
        ("#a = " + "9" * 5000, "past the limit of 4000"),
        ("#a = dense<[" + "9" * 5000 + "]> : tensor<1xi8>", "past the limit of 4000"),
        ("#a = 1 : i16777215", "past the limit of 8192 bits"),
        (doubling("1", "[@]"), "nested past the limit of 200"),
        (doubling("1", "[@, @]"), "aliases here are past the limit"),
        (doubling("1", "#x.y<@, @>"), "aliases here are past the limit"),
    ],
    ids=range(16),
)
def test_input_past_a_limit_is_refused(text, message):
    with pytest.raises(ParseError, match=message):
        parse_module(text)


def test_input_at_the_limits_goes_through():
    nested = "module {\n" * 100 + "}\n" * 100
    assert print_ir(clone(parse_module(nested))).count("module") == 100
    assert str(parse_attribute("[" * 150 + "]" * 150)).count("[") == 150


def test_a_long_alias_cannot_be_repeated_without_end():
    text = f'#a = "{"x" * 100_000}"\n' + '"a.b"() {k = #a} : () -> ()\n' * 2000
    with pytest.raises(IRError, match="repeated types and attributes"):
        print_ir(parse_module(text))


def test_parse_type_points_at_the_fault():
    with pytest.raises(InvalidTypeError) as caught:
        parse_type("tensor<2xf33>")
    assert str(caught.value) == "expected a type, but found 'f33'\ntensor<2xf33>\n         ^"
