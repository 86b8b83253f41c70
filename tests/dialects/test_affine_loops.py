"""The loops, conditions, accesses and index ops of the affine dialect, beside MLIR."""

import itertools

from shapedtypes.ir import Effect, IRError
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import cse
from tests.dialects.one_liners import assert_prints_as_mlir, disagreements, program
from tests.mlir import assert_refused, assert_round_trips, mlir_each

M, GRID = "%m{memref<4x?xf32>}", "memref<4x?xf32>"
TAG = "%t{memref<1xi32>}"
SET = "affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>"
VALID = [
    "affine.for %a = -1 to %i step 2 { affine.for %b = affine_map<(d0) -> (d0)>(%a) to 4 { } {my.tag} }",
    "affine.for %a = max affine_map<(d0)[s0] -> (d0, s0)>(%i)[%j] to min affine_map<()[s0] -> (s0, 9)>()[%j] { }",
    "%r:2 = affine.for %a = 0 to 4 iter_args(%x = %f, %y = %i) -> (f32, index) { affine.yield %x, %a : f32, index }",
    "affine.if " + SET + "(%i)[%j] { } else { } {my.tag}",
    "%r = affine.if " + SET + "(%i)[%j] -> f32 { affine.yield %f : f32 } else { affine.yield %f : f32 }",
    "affine.parallel (%a, %b) = (0, max(%i, symbol(%j) - 1)) to (min(%j, 4), %i + %j) step (2, 1) { } {my.tag}",
    '%r = affine.parallel (%a) = (0) to (4) reduce ("maximumf") -> (f32) { affine.yield %f : f32 }',
    "affine.parallel () = () to () { }",
    f"%r = affine.load {M}[%j * 2 - %i, symbol(%k{{index}}) floordiv 3 + %j] {{my.tag}} : {GRID}",
    "%r = affine.load %m{memref<f32>}[] : memref<f32>",
    f"affine.store %f, {M}[-%i + 3, 0] : {GRID}",
    f"%r = affine.vector_load {M}[%i, 1] : {GRID}, vector<2xf32> affine.vector_store %r, %m[0, %i] : {GRID}, vector<2xf32>",
    f"affine.prefetch {M}[%i, %j + 5], write, locality<2>, data : {GRID}",
    "%r:3 = affine.delinearize_index %i into (4, %j) : index, index, index",
    "%r = affine.linearize_index disjoint [%i, %j] by (4, %j) {my.tag} : index",
    "%r = affine.linearize_index [%i, %j] by (4) : index",
    f"affine.dma_start {M}[%i + 1, symbol(%j)], %d{{memref<4xf32, 1>}}[%i], {TAG}[0], %j, %i, %j"
    f" : {GRID}, memref<4xf32, 1>, memref<1xi32>",
    f"affine.dma_wait {TAG}[0], %j : memref<1xi32>",
    "affine.for %a = 0 to 4 { %s = memref.alloca() : memref<2xf32> }",
]
VALID = [program(case) for case in VALID]
INVALID = [
    ("affine.for %a = affine_map<() -> (0, 1)>() to 4 { }", "so it needs 'max' before it"),
    ("affine.for %a = 0 to affine_map<(d0) -> (d0)>()[%i] { }", "has 1 dims and 0 symbols, but 0 and 1 are given"),
    ("affine.for %a = 0 to 4 step -1 { }", "at least 1"),
    ("affine.for %a = 0 to 4 { affine.for %b = 0 to %a { } }", "uses operand 0 as a symbol"),
    (
        "%r = affine.for %a = 0 to 4 iter_args(%x = %f) -> f32 { affine.yield %a : index }",
        "yields index, but it carries",
    ),
    ("%r = affine.if " + SET + "(%i)[%j] -> f32 { affine.yield %f : f32 }", "needs an 'else' region"),
    ("affine.parallel (%a, %b) = (0) to (4, 4) { }", "has 1 lower bounds for 2 loops"),
    ('%r = affine.parallel (%a) = (0) to (4) reduce ("addi") -> f32 { affine.yield %f : f32 }', "cannot reduce values"),
    ('%r = affine.parallel (%a) = (0) to (4) reduce ("addf") -> f32 { affine.yield %i : index }', "operands call for"),
    (f"%r = affine.load {M}[%i] : {GRID}", "has 1 indices"),
    (f"%r = affine.load {M}[%i * %j, 0] : {GRID}", "affine"),
    (f"%r = affine.vector_load {M}[0, 0] : {GRID}, vector<2xi32>", "needs the same element type"),
    (f"scf.for %a = %i to %j step %j {{ %r = affine.load {M}[%a, 0] : {GRID} }}", "uses operand 1 as a dim"),
    (f"affine.dma_wait {TAG}[0], %j, %j : memref<1xi32>", "takes 1 operands after its buffers, not 2"),
    ("%r:3 = affine.delinearize_index %i into (4) : index, index, index", "that many sizes or one less"),
    ("%r:2 = affine.delinearize_index %i into (4, 0) : index, index", "needs positive sizes"),
    ("%r = affine.linearize_index [%i] by (4, 4) : index", "that many sizes or one less"),
]
# Each defines %x inside an affine loop over %a, from %s.
STEPS = [
    "%x = affine.apply affine_map<(d0) -> (d0 + 1)>(%s)",
    "%x = affine.min affine_map<(d0) -> (d0, 1)>(%s)",
    "%x = affine.linearize_index [%s, %i] by (4) : index",
    "%x, %y = affine.delinearize_index %s into (4) : index, index",
    "%x = arith.addi %s, %i : index",
    *[
        f"%n = arith.constant {number} : index %x = arith.{name} %s, {divisor} : index"
        for name in ("divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui")
        for number, divisor in [(2, "%n"), (-1, "%n"), (2, "%j")]
    ],
    "%c = arith.cmpi eq, %s, %i : index %x = arith.select %c, %s, %i : index",
    "%x = memref.load %p{memref<4xindex>}[%s] : memref<4xindex>",
    "%x = memref.dim %p{memref<?xf32>}, %s : memref<?xf32>",
    "%z = arith.constant 0 : index %p = memref.alloc(%s) : memref<?xf32> %x = memref.dim %p, %z : memref<?xf32>",
    "%z = arith.constant 0 : index %p = memref.alloca(%s) : memref<?xf32> %x = memref.dim %p, %z : memref<?xf32>",
    "%z = arith.constant 0 : index %p = tensor.empty(%s) : tensor<?xf32> %x = tensor.dim %p, %z : tensor<?xf32>",
    """%z = arith.constant 0 : index %v = memref.subview %p{memref<?xf32>}[0] [%s] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
       %w = memref.cast %v : memref<?xf32, strided<[1]>> to memref<?xf32> %x = memref.dim %w, %z : memref<?xf32>""",
]


def test_every_op_round_trips_and_prints_as_in_mlir():
    assert_round_trips(VALID)
    assert_prints_as_mlir(VALID)


def test_broken_rules_are_named():
    assert_refused([(program(case), message) for case, message in INVALID])


def test_mutants_are_accepted_exactly_where_mlir_accepts_them():
    assert disagreements(VALID, 300) == []


def test_dims_and_symbols_are_those_that_mlir_allows():
    uses = "affine.for %b = 0 to %x { }", "affine.store %f, %m{memref<4xf32>}[%x] : memref<4xf32>"
    cases = [
        program(f"affine.for %a = 0 to 4 {{ {step.replace('%s', source)} {use} }}")
        for step, source, use in itertools.product(STEPS, ("%a", "%j"), uses)
    ]

    def is_valid(text):
        try:
            parse_module(text)
        except IRError:
            return False
        return True

    verdicts = [bool(output) for output in mlir_each(cases)]
    assert set(verdicts) == {False, True}
    assert [case for case, verdict in zip(cases, verdicts, strict=True) if is_valid(case) != verdict] == []


def test_a_value_that_is_both_a_dim_and_a_symbol_is_printed_so_that_it_reads_back():
    module = parse_module(
        program(f"""%a = arith.addi %i, %j : index %b = arith.addi %i, %j : index
        affine.store %f, {M}[%a * symbol(%b), 0] : {GRID}""")
    )
    cse(module)
    assert "d0 * s0" in print_ir(parse_module(print_ir(module)))
    assert all(mlir_each([print_ir(module)]))


def test_results_that_share_a_name_are_printed_so_that_mlir_reads_them_back():
    text = program(f"%a, %b = affine.delinearize_index %i into (4) : index, index affine.load {M}[%a, %b] : {GRID}")
    assert "affine.load %m[%a, %b]" in print_ir(parse_module(text))
    assert all(mlir_each([print_ir(parse_module(text, value_names=False))]))


def test_a_loop_has_the_effects_of_its_body():
    bodies = "", f"%r = affine.load {M}[0, 0] : {GRID}", f"affine.store %f, {M}[0, 0] : {GRID}"
    functions = [parse_module(program(f"affine.for %a = 0 to 4 {{ {body} }}")).body.block.first for body in bodies]
    assert [each.body.block.first.effect() for each in functions] == [Effect.NONE, Effect.READ, Effect.WRITE]
