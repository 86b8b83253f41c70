from shapedtypes.dialects import func
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize
from tests.mlir import assert_refused, assert_round_trips, mlir_each

CALLEE = "func.func private @g(i32) -> f32\n"
VALID = [
    "func.func @f() { return }",
    "func.func nested @f(i32 {my.a}, f32) -> (i32, f32 {my.b = 1})",
    "func.func private @f(() -> i32) -> ((i32) -> f32)",
    'func.func public @"a b"(%0: i32 {my.a} loc("x")) -> i32 attributes {no_inline, my.c} { return {d} %0 : i32 }',
    "func.func @f(%0: i32) -> i32 { cf.br ^a(%0 : i32) ^a(%1: i32): return %1 : i32 }",
    CALLEE + "func.func @f(%0: i32) { %1 = call @g(%0) {no_inline, a} : (i32) -> f32 return }",
    CALLEE + "func.func @f(%0: i32) { %1 = call @g(%0) {arg_attrs = [{my.a}], res_attrs = [{}]} : (i32) -> f32 return }",
    CALLEE + "func.func @f(%0: i32) { %1 = constant {a} @g : (i32) -> f32 %2 = call_indirect %1(%0) {b} : (i32) -> f32 return }",
    "func.func @f() { scf.execute_region { func.call @f() : () -> () scf.yield } return }",
]  # fmt: skip


def test_every_op_round_trips():
    assert_round_trips(VALID)


def test_the_text_is_the_same_as_mlirs():
    printed = mlir_each(VALID)
    assert [print_ir(parse_module(text)).strip("\n") for text in printed] == printed


def test_invalid_programs_are_refused():
    assert_refused(
        [
            ("func.func @f()", "must be private or nested"),
            ("func.func @f() { }", "body cannot be empty"),
            ("func.func private @f(%a: i32, f32)", "every argument of a function has a name"),
            ("func.func private @f(i32 {a})", "start with a dialect"),
            ("func.func private @f() -> (i32 {a})", "start with a dialect"),
            ("func.func private @f(i32) attributes {arg_attrs = []}", "attributes for 0 arguments"),
            ('func.func private @f() attributes {sym_name = "g"}', "comes from the signature"),
            ("func.func @f(i32) { return }", "takes i32, but its body takes ()"),
            ("func.func @f(%a: i32) -> f32 { return %a : i32 }", "gives i32, but @f returns f32"),
            ("func.func @f() { %a = arith.constant 1 : i32 }", "must end in a terminator"),
            ("func.func @f() { func.func private @g() return }", "directly inside a module"),
            ("func.func @f() { scf.execute_region { func.return } return }", "directly inside 'func.func'"),
            (CALLEE + CALLEE, "@g a second time"),
            ("func.func @f() { call @g() : () -> () return }", "not a function of this module"),
            (CALLEE + "module { func.func @f() { %0 = constant @g : (i32) -> f32 return } }", "not a function of this"),
            (CALLEE + "func.func @f() { call @g() : () -> () return }", "its type is (i32) -> f32"),
            (CALLEE + "func.func @f() { %0 = constant @g : i32 return }", "uses @g as i32"),
            ("func.func @f(%a: i32) { call_indirect %a() : i32 return }", "must be a function"),
            ("func.func @f(%g: (i32) -> ()) { call_indirect %g() : (i32) -> () return }", "calls for i32"),
            ("%a = arith.constant 1 : i32 func.func @f() -> i32 { return %a : i32 }", "not defined inside"),
        ]
    )


def test_a_call_of_a_known_function_becomes_direct_and_keeps_its_attributes():
    program = """
        func.func @twice(%x: i32) -> i32 { %0 = arith.addi %x, %x : i32 return %0 : i32 }
        func.func @f(%x: i32) -> i32 {
          %g = constant @twice : (i32) -> i32
          %0 = call_indirect %g(%x) {mine, arg_attrs = [{my.a}]} : (i32) -> i32
          return %0 : i32
        }"""
    (call,) = assert_preserved(program, canonicalize).walk(func.CallOp)
    assert (call.callee, list(call.attributes), list(call.arg_attrs[0])) == ("twice", ["mine"], ["my.a"])
