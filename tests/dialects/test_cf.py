from shapedtypes import f32, i8
from shapedtypes.dialects import cf
from shapedtypes.ir import Block
from shapedtypes.syntax import parse_module, print_ir
from tests.dialects.control_flow import function
from tests.mlir import assert_refused, assert_round_trips, mlir_each

TARGETS = "^a(%0: f32): cf.br ^b {z} ^b:"
LIKE_MLIR = [
    'cf.assert %c, "a line\\n" {a}',
    f"cf.br ^a(%x : f32) {TARGETS}",
    f"cf.cond_br %c, ^b, ^a(%x : f32) {TARGETS}",
    f"cf.cond_br %c weights([1, 2]), ^a(%x : f32), ^b {{a}} {TARGETS}",
    "cf.cond_br %c weights([]), ^b, ^b ^b:",
    "cf.switch %n : i32, [default: ^b] {a} ^b:",
    f"cf.switch %n : i32, [default: ^a(%x : f32), -1: ^b, 7: ^a(%x : f32), 4294967297: ^b, 1: ^b] {TARGETS}",
    "cf.switch %u : ui8, [default: ^b, -1: ^b, 200: ^b] ^b:",
    "cf.switch %c : i1, [default: ^b, true: ^b, 0: ^b] ^b:",
]
SWITCH = '"cf.switch"({})[^b, ^b] <{{case_operand_segments = array<i32: 0>, case_values = {}, operandSegmentSizes = array<i32: 1, 0, 0>}}> : ({}) -> () ^b:'
LOST_BY_MLIR = [
    "cf.switch %w : i64, [default: ^b, -1: ^b, -9223372036854775808: ^b] ^b:",
    '%0:2 = "my.op"() : () -> (f32, f32) "cf.switch"(%n, %0#1)[^a] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 1, 0>}> : (i32, f32) -> () ^a(%1: f32):',
    SWITCH.format("%n", "dense<1> : tensor<1x1xi32>", "i32"),
    "%0 = arith.extui %w : i64 to i128 " + SWITCH.format("%0", "dense<0x10000000000000000> : vector<1xi128>", "i128"),
]
VALID = [function(body) for body in LIKE_MLIR + LOST_BY_MLIR]


def test_every_op_round_trips():
    assert_round_trips(VALID)


def test_the_text_is_the_same_as_mlirs():
    printed = mlir_each(VALID[: len(LIKE_MLIR)])
    assert [print_ir(parse_module(text)).strip("\n") for text in printed] == printed


def test_invalid_programs_are_refused():
    def switch(segments, values):
        properties = f"case_operand_segments = array<i32{segments}>, {values} operandSegmentSizes = array<i32: 1, 0, 0>"
        return f'"cf.switch"(%n)[^b, ^b] <{{{properties}}}> : (i32) -> () ^b:'

    cases = [
        ('cf.assert %n, "a"', "%n has type i32, but is used here as i1"),
        (f"cf.br ^a {TARGETS}", "passes (), but successor 0 takes f32"),
        (f"cf.cond_br %c, ^b, ^a(%n : i32) {TARGETS}", "passes i32, but successor 1 takes f32"),
        ("cf.cond_br %c weights([1]), ^b, ^b ^b:", "needs two weights"),
        ("cf.cond_br %c weights([0, 0]), ^b, ^b ^b:", "not both zero"),
        ("cf.switch %i : index, [default: ^b] ^b:", "branches on an integer, not on index"),
        (f"cf.switch %n : i32, [default: ^b, 1: ^b, 2: ^a] {TARGETS}", "successor 2 takes f32"),
        (switch(": 1", "case_values = dense<1> : vector<1xi32>,"), "add up to 0"),
        (switch(": 0", "case_values = dense<1> : vector<1xi8>,"), "has cases of type i8"),
        (switch(": 0", "case_values = dense<1> : vector<100000000000xi32>,"), "100000000000 cases, but 1 successors"),
    ]
    assert_refused([(function(body), message) for body, message in cases])


def test_a_switch_is_built_from_its_cases_and_gives_them_back():
    flag, value = Block([i8, f32]).arguments
    default, first, second = cf.Edge(Block()), cf.Edge(Block([f32]), (value,)), cf.Edge(Block())
    op = cf.SwitchOp.of(flag, default, [(255, first), (3, second)])
    assert op.cases == [(-1, first), (3, second)]
    assert [op.edge_for(n) for n in (-1, 255, 3, 4)] == [first, first, second, default]
