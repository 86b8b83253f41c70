import pytest

from shapedtypes import FunctionType, f32, i8, index
from shapedtypes.dialects import arith, func, scf
from shapedtypes.ir import Block, Effect, Region, verify
from shapedtypes.syntax import parse_module, print_ir
from tests.dialects.control_flow import function
from tests.mlir import assert_refused, assert_round_trips, mlir_each

REDUCTION = "{ ^bb0(%0: f32, %1: f32): scf.reduce.return %0 : f32 }"
INSERT = "tensor.parallel_insert_slice %t into {}[0] [4] [1] : tensor<4xf32> into tensor<4xf32>"
LIKE_MLIR = [
    "scf.for %0 = %i to %i step %i { }",
    "scf.for unsigned %0 = %n to %n step %n : i32 { } {a}",
    "scf.for %0 = %i to %i step %i iter_args() -> () { } {unsignedCmp}",
    'scf.for %0 = %i to %i step %i { "my.op"(%0) : (index) -> () }',
    "%2 = scf.for %0 = %n to %n step %n iter_args(%1 = %x) -> f32 : i32 { scf.yield %1 : f32 }",
    "%3:2 = scf.for %0 = %i to %i step %i iter_args(%1 = %x, %2 = %t) -> (f32, tensor<4xf32>) { scf.yield %1, %2 : f32, tensor<4xf32> }",
    "scf.if %c { }",
    "scf.if %c -> () { } else { } {a}",
    "%0 = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield {a} %x : f32 }",
    "%0 = scf.execute_region -> f32 no_inline { scf.yield %x : f32 } {a}",
    "%0:2 = scf.execute_region -> (f32, i32) { cf.br ^a(%x : f32) ^a(%1: f32): scf.yield %1, %n : f32, i32 }",
    'scf.execute_region { "my.exit"() : () -> () }',
    "scf.while () : () -> () { scf.condition(%c) {a} } do { scf.yield } attributes {b}",
    "%2 = scf.while (%0 = %x) : (f32) -> i32 { scf.condition(%c) %n : i32 } do { ^bb0(%1: i32): scf.yield %x : f32 }",
    "scf.index_switch %i {a} case 2 { scf.yield } case -9223372036854775808 { scf.yield } default { }",
    "%0:2 = scf.index_switch %i -> f32, i32 default { scf.yield %x, %n : f32, i32 }",
    "scf.parallel (%0, %1) = (%i, %i) to (%i, %i) step (%i, %i) init () { } {a}",
    f"%3:2 = scf.parallel (%2) = (%i) to (%i) step (%i) init (%x, %x) -> (f32, f32) {{ scf.reduce(%x, %x : f32, f32) {REDUCTION}, {REDUCTION} {{a}} }}",
    "scf.forall (%0, %1) in (4, %i) { } {mapping = [#gpu.thread<x>, #gpu.block<y>, #gpu.mask<3>], a}",
    "scf.forall (%0) = (1) to (%i) step (2) { } {mapping = []}",
    "scf.forall (%0) = (0) to (%i) step (1) { scf.forall.in_parallel { } }",
    "scf.forall () in () { }",
    "%2 = scf.forall (%0) = (%i) to (3) step (%i) shared_outs(%1 = %t) -> tensor<4xf32> { }",
    f"%2 = scf.forall (%0) in (3) shared_outs(%1 = %t) -> tensor<4xf32> {{ scf.forall.in_parallel {{ {INSERT.format('%1')} }} }}",
]
LOST_BY_MLIR = [
    "scf.for %0 = %i to %i step %i { scf.yield {a} }",
    "scf.if %c { scf.yield {a} } else { scf.yield {b} }",
    "scf.index_switch %i case 1 { ^bb0(%0: f32): scf.yield } default { ^bb0(%0: f32): scf.yield {a} }",
    "scf.forall (%0) in (3) { scf.forall.in_parallel { } {a} }",
    'scf.parallel (%0) = (%i) to (%i) step (%i) { "scf.reduce"() {a} : () -> () }',
]
VALID = [function(body) for body in LIKE_MLIR + LOST_BY_MLIR]


def generic(name, operands, regions, types, properties=""):
    return f'"scf.{name}"({operands}) {properties} ({regions}) : {types}'


def test_every_op_round_trips():
    assert_round_trips(VALID)


def test_the_text_is_the_same_as_mlirs():
    printed = mlir_each(VALID[: len(LIKE_MLIR)])
    assert [print_ir(parse_module(text)).strip("\n") for text in printed] == printed


def test_invalid_programs_are_refused():
    loop, parallel = "scf.for %j = %i to %i step %i", "scf.parallel (%j) = (%i) to (%i) step (%i)"
    cases = [
        ("scf.for %j = %x to %x step %x : f32 { }", "must be a signless integer"),
        ("scf.for %j = %i to %n step %i { }", "%n has type i32, but is used here as index"),
        (f"%r = {loop} iter_args(%a = %x) -> f32 {{ }}", "yields (), but it carries f32"),
        (f"%r = {loop} iter_args(%a = %x) -> f32 {{ scf.yield %n : i32 }}", "yields i32, but it carries f32"),
        (f"{loop} iter_args(%a = %x) -> () {{ }}", "0 types are given for 1 operands"),
        (f"{loop} {{ cf.br ^a ^a: }}", "must have one block, not 2"),
        (generic("for", "%i, %i, %i", "{ ^a(%j: i32): scf.yield }", "(index, index, index) -> ()"), "body takes i32"),
        (generic("for", "%i, %i, %i", "{ scf.yield }", "(index, index, index) -> ()"), "its body takes ()"),
        ("scf.yield ^a:", "must be directly inside"),
        ("%r = scf.if %c -> f32 { scf.yield %x : f32 }", "needs an 'else' region"),
        ("%r = scf.if %c -> f32 { scf.yield %x : f32 } else { }", "yields from its 'else' region (), but"),
        ("scf.if %c { ^a(%q: f32): }", "its 'then' region takes f32"),
        ("scf.execute_region { }", "at least one block"),
        ("scf.execute_region { ^a(%q: f32): scf.yield }", "its region takes f32"),
        ("%r = scf.execute_region -> f32 { scf.yield %x : f32 ^a: scf.yield }", "yields (), but its results are f32"),
        ("scf.while : () -> () { scf.yield } do { scf.yield }", "must end in 'scf.condition'"),
        ("scf.while : () -> () { scf.condition(%c) %x : f32 } do { scf.yield }", "its 'after' region takes ()"),
        ("scf.while : () -> () { scf.condition(%c) %x : f32 } do { ^a(%q: f32): scf.yield }", "results are ()"),
        ("scf.while : () -> () { scf.condition(%c) } do { scf.yield %x : f32 }", "yields f32, but"),
        ("scf.while : () -> () { ^a(%q: f32): scf.condition(%c) } do { scf.yield %x : f32 }", "starts with ()"),
        ("scf.while : f32 { scf.condition(%c) } do { scf.yield }", "expected a function type"),
        ("scf.index_switch %i case 1 { scf.yield } case 1 { scf.yield } default { }", "case 1 more than once"),
        ("scf.index_switch %i case 1 { scf.yield %x : f32 } default { }", "yields from case 1 f32"),
        ("scf.index_switch %i case 9223372036854775808 { scf.yield } default { }", "signed 64-bit"),
        (generic("index_switch", "%i", "{ scf.yield }", "(index) -> ()", "<{cases = array<i64: 1>}>"), "0 regions"),
        ("scf.parallel () = () to () step () { }", "at least one loop"),
        ("scf.parallel (%j) = (%i) to (%i, %i) step (%i) { }", "2 upper bounds"),
        ("%k = arith.constant 0 : index scf.parallel (%j) = (%i) to (%i) step (%k) { }", "not positive"),
        (f"%r = {parallel} init (%x) -> f32 {{ }}", "reduces (), but its results are f32"),
        (f"%r = {parallel} init (%x) -> f32 {{ scf.reduce(%x : f32) }}", "0 regions to reduce"),
        (f"%r = {parallel} init (%n) -> i32 {{ scf.reduce(%n : i32) {REDUCTION} }}", "region 0 takes (f32, f32)"),
        (f"%r = {parallel} init (%x) -> f32 {{ scf.reduce(%x : f32) {{ ^a(%p: f32, %q: f32): scf.reduce.return %n : i32 }} }}", "returns i32"),
        ("scf.forall (%j, %k) = (0) to (3) step (1) { }", "its body takes (index, index)"),
        ("%r = scf.forall (%j) in (3) shared_outs(%o = %m) -> memref<4xf32> { }", "must be a ranked tensor"),
        ("scf.forall (%j) in (3) { } {mapping = [1]}", "names no processor"),
        ("scf.forall (%j) in (3) { } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}", "maps 2 loops"),
        ("scf.forall (%j) in (3) { } {mapping = [#gpu.thread<x>, #gpu.mask<1>, #gpu.mask<1>]}", "2 masks"),
        ("scf.forall (%j) in (3) { scf.forall.in_parallel { %k = arith.constant 0 : index } }", "can only hold"),
        (f"scf.forall (%j) in (3) {{ scf.forall.in_parallel {{ {INSERT.format('%t')} }} }}", "shared output"),
    ]  # fmt: skip
    assert_refused([(function(body), message) for body, message in cases])


@pytest.mark.parametrize(
    ("body", "effect"),
    [
        ("scf.if %c { %0 = arith.addf %x, %x : f32 }", Effect.NONE),
        ('scf.for %j = %i to %i step %i { scf.if %c { } else { cf.assert %c, "no" } }', Effect.WRITE),
        ("scf.forall (%j) in (4) { %0 = memref.load %m[%j] : memref<4xf32> }", Effect.READ),
        (LIKE_MLIR[-1], Effect.NONE),
    ],
)
def test_an_op_has_the_effects_of_its_regions(body, effect):
    assert next(parse_module(function(body)).walk(func.FuncOp)).body.block.first.effect() is effect


def test_for_loop_gives_int_bounds_the_type_of_the_others():
    entry = Block([i8, f32])
    count, start = entry.arguments

    def double(block, i, carried):
        assert i.type is i8
        return [block.add(arith.AddFOp(carried[0], carried[0])).result]

    entry.add(func.ReturnOp(scf.for_loop(entry, 0, count, 2, [start], double)))
    verify(built := func.FuncOp("f", FunctionType([i8, f32], [f32]), Region(entry)))
    assert "scf.for %arg2 = %c0_i8 to %arg0 step %c2_i8 iter_args(%arg3 = %arg1) -> (f32)  : i8 {" in str(built)
    assert scf.for_loop(block := Block(), 0, 4, 1, [], lambda *_: []) == ()
    assert block.last.induction_variable.type is index
    assert block.last.constant_indices == range(4)


@pytest.mark.parametrize(
    ("bounds", "signed", "unsigned"),
    [
        ((0, 6, 2), range(0, 6, 2), range(0, 6, 2)),
        ((-2, 2, 1), range(-2, 2), range(0)),
        ((126, -126, 1), range(0), range(126, 130)),
        ((0, 100, -128), None, range(0, 1)),
        ((0, 4, 0), None, None),
        ((120, 127, 10), None, range(120, 121)),
    ],
)
def test_a_loop_reads_its_bounds_as_signed_or_unsigned(bounds, signed, unsigned):
    block = Block()
    scf.for_loop(block, arith.constant(block, bounds[0], i8), *bounds[1:], [], lambda *_: [])
    assert block.last.constant_indices == signed
    assert block.last.replace(unsigned=True).constant_indices == unsigned


def test_a_loop_may_be_mapped_to_the_processors_of_another_dialect():
    mapping = "{mapping = [#iree_codegen.workgroup_mapping<x>]}"
    assert mapping in str(parse_module(f"func.func @f() {{ scf.forall (%i) in (3) {{ }} {mapping} return }}"))
