import pytest

from shapedtypes import VectorType, i32, i64
from shapedtypes.dialects import arith, scf
from shapedtypes.ir import (
    CONSTANT,
    PURE,
    Effect,
    FileLocation,
    FusedLocation,
    Operation,
    RewriteError,
    Value,
    VerificationError,
    attribute,
    result,
    verify,
)
from shapedtypes.rewrite import NoMatch, Rewriter, apply_patterns, explain, observe, pattern, run_passes
from shapedtypes.syntax import codecs, parse_module, print_ir

from ..running import compute


def program(body, returned="%r"):
    return parse_module(
        f"func.func @f(%x: i32, %y: i32, %c: i1) -> i32 {{\n{body}\nreturn {returned} : i32\n}}", "p.mlir"
    )


def lines(module):
    return [line.strip() for line in print_ir(module).splitlines()[2:-3]]


def state(module):
    values = [v for op in module.walk() for v in (*op.operands, *op.results)]
    return print_ir(module, debug_info=True), list(module.walk()), [value.uses for value in values]


SQUARE = "%r = arith.muli %x, %y : i32"


@pattern
def to_add(op: arith.MulIOp, b: Rewriter):
    return arith.AddIOp(op.lhs, op.rhs)


@pattern
def to_multiply(op: arith.AddIOp, b: Rewriter):
    return arith.MulIOp(op.lhs, op.rhs)


@pattern(benefit=2)
def to_subtract(op: arith.MulIOp | arith.AndIOp, b: Rewriter):
    return b.add(arith.SubIOp(op.lhs, op.rhs)).result


def test_the_pattern_of_the_highest_benefit_is_tried_first():
    module = program(SQUARE)
    assert apply_patterns(module, [to_add, to_subtract])
    assert lines(module) == ["%r = arith.subi %x, %y : i32"]
    assert next(module.walk(arith.SubIOp)).location is FileLocation("p.mlir", 2, 6)
    assert not apply_patterns(module, [to_add, to_subtract])


def test_constants_fold_move_right_and_are_kept_once_at_the_entry():
    module = program("""
        %dead = arith.muli %x, %x : i32
        %r = scf.if %c -> i32 {
          %two = arith.constant 2 : i32
          %three = arith.constant 3 : i32
          %five = arith.addi %two, %three : i32
          %a = arith.muli %five, %x : i32
          scf.yield %a : i32
        } else {
          %again = arith.constant 5 : i32
          %zero = arith.subi %y, %y : i32
          %b = arith.addi %zero, %again : i32
          scf.yield %b : i32
        }""")
    multiply = list(module.walk(arith.MulIOp))[1]
    apply_patterns(module)
    assert lines(module) == [
        "%five = arith.constant 5 : i32",
        "%r = scf.if %c -> (i32) {",
        "%a = arith.muli %x, %five : i32",
        "scf.yield %a : i32",
        "} else {",
        "scf.yield %five : i32",
        "}",
    ]
    assert next(module.walk(arith.MulIOp)) is multiply


def test_nothing_is_erased_from_or_lifted_out_of_an_unknown_op():
    module = program('%r = "a.b"() ({\n%k = arith.constant 1 : i32\n"a.end"(%k) : (i32) -> ()\n}) : () -> i32', "%x")
    assert not apply_patterns(module)


def test_only_what_a_change_touches_is_visited_again():
    seen = []

    @pattern(benefit=5)
    def watch(op: Operation, b: Rewriter):
        seen.append(op.results[0].name if op.results else op.name)
        return NoMatch("only watching")

    body = "%far = arith.xori %x, %y : i32\n%shared = arith.ori %far, %y : i32\n%m = arith.muli %shared, %far : i32\n%r = arith.xori %m, %shared : i32"
    apply_patterns(program(body), [watch, to_add], fold=False)
    assert seen == ["func.func", "far", "shared", "m", "m", "r", "func.return"]


def test_patterns_that_go_in_circles_are_named():
    module = program(SQUARE)
    with pytest.raises(
        RewriteError,
        match=r"p.mlir:2:6: error: pattern 'to_\w+' and pattern 'to_\w+' rewrote this 'arith.\w+' over and over, to a depth of 50",
    ):
        apply_patterns(module, [to_add, to_multiply], max_depth=50)
    verify(module)


def test_a_pattern_that_grows_the_program_for_ever_is_stopped():
    @pattern
    def grow(op: arith.MulIOp, b: Rewriter):
        return arith.MulIOp(b.add(arith.MulIOp(op.lhs, op.rhs)).result, op.rhs)

    with pytest.raises(RewriteError, match="pattern 'grow' rewrote"):
        apply_patterns(program(SQUARE), [grow])


def inner_value(op):
    return next(op.parent.walk(arith.OrIOp)).result


@pytest.mark.parametrize(
    ("finish", "error", "message"),
    [
        (lambda op, b: NoMatch("no"), None, ""),
        (lambda op, b: op.lhs.expect(VectorType), None, ""),
        (lambda op, b: 1 // 0, ZeroDivisionError, "p.mlir:6:6: error: pattern 'faulty' raised this on a 'arith.muli'"),
        (
            lambda op, b: arith.ExtSIOp(op.lhs, i64),
            RewriteError,
            "pattern 'faulty' replaces this 'arith.muli' with i64, but its users need i32",
        ),
        (lambda op, b: [op.lhs, op.rhs], RewriteError, r"with \(i32, i32\)"),
        (lambda op, b: arith.AddIOp(op.lhs, op.rhs).result, RewriteError, "never added"),
        (lambda op, b: arith.AddIOp(op.result, op.rhs), RewriteError, "uses its own result"),
        (lambda op, b: inner_value(op), RewriteError, "from inside a region"),
        (lambda op, b: b.add(inner_value(op).producer), RewriteError, "already placed"),
        (lambda op, b: True, RewriteError, "returns True, which is not a value"),
    ],
)
def test_a_pattern_that_gives_up_or_fails_leaves_the_ir_as_it_was(finish, error, message):
    @pattern
    def faulty(op: arith.MulIOp, b: Rewriter):
        scf.for_loop(b, 0, 2, 1, [op.lhs], lambda body, _, carried: [body.add(arith.AddIOp(carried[0], op.rhs)).result])
        return finish(op, b)

    module = program(f'scf.if %c {{\n%k = arith.ori %x, %y : i32\n"a.use"(%k) : (i32) -> ()\n}}\n{SQUARE}')
    before = state(module)
    if error is None:
        assert not apply_patterns(module, [faulty])
    else:
        with pytest.raises(error, match=message):
            apply_patterns(module, [faulty])
    assert state(module) == before


def test_explain_says_why_each_pattern_does_not_match():
    @pattern
    def on_vectors(op: arith.MulIOp, b: Rewriter):
        return op.lhs.expect(VectorType)

    @pattern
    def picky(op: arith.MulIOp, b: Rewriter):
        raise NoMatch("not today")

    module = program(SQUARE)
    before = state(module)
    reasons = explain(next(module.walk(arith.MulIOp)), [on_vectors, picky, to_add, to_multiply])
    assert reasons == {"on_vectors": "expected a VectorType, not i32", "picky": "not today", "to_add": None}
    assert state(module) == before


def test_merging_ops_fuses_their_locations():
    @pattern
    def double_negation(op: arith.SubIOp, b: Rewriter):
        if not isinstance(inner := op.rhs.producer, arith.XOrIOp):
            return NoMatch("no xor")
        b.merges(inner)
        return arith.OrIOp(inner.lhs, inner.rhs)

    module = program("%a = arith.xori %x, %y : i32\n%r = arith.subi %x, %a : i32")
    apply_patterns(module, [double_negation])
    assert next(module.walk(arith.OrIOp)).location is FusedLocation(
        [FileLocation("p.mlir", 3, 6), FileLocation("p.mlir", 2, 6)]
    )


def test_a_long_chain_folds_without_recursion():
    chain = "".join(f"%s{n + 1} = arith.addi %s{n}, %one : i32\n" for n in range(3000))
    module = program(f"%s0 = arith.constant 0 : i32\n%one = arith.constant 1 : i32\n{chain}", "%s3000")
    apply_patterns(module)
    assert len(lines(module)) == 1 and compute(str(module), 0, 0, True) == [3000]


def test_an_observer_sees_each_change():
    changes = []
    with observe(changes.append):
        apply_patterns(program(f"%dead = arith.ori %x, %y : i32\n{SQUARE}"), [to_add])
    assert [(change.author, change.op.name) for change in changes] == [
        ("dead code removal", "arith.ori"),
        ("pattern 'to_add'", "arith.muli"),
    ]


def test_a_pipeline_names_the_pass_that_makes_invalid_ir():
    def break_it(module):
        product = next(module.walk(arith.MulIOp))
        Rewriter().replace(product, arith.ExtSIOp(product.lhs, i32), author="a test")

    with pytest.raises(VerificationError, match="the pass 'break-it' made this invalid IR"):
        run_passes(program(SQUARE), [apply_patterns, break_it])


def test_a_pattern_needs_an_op_class_and_its_decorator():
    with pytest.raises(TypeError, match="annotate the op parameter"):
        pattern(lambda op, b: op)
    with pytest.raises(TypeError, match="decorate the function"):
        apply_patterns(program(SQUARE), [lambda op, b: op])


def test_constants_of_a_users_op_are_merged_only_if_they_are_the_same():
    class NumberOp(Operation, name="demo.number", traits=(PURE, CONSTANT)):
        number: int = attribute(codecs.I64)
        value: Value = result(i32)
        syntax = "$number attr-dict"

    module = program(
        "%a = demo.number 1\n%b = demo.number 2\n%d = demo.number 1\n%s = arith.subi %a, %b : i32\n%r = arith.subi %s, %d : i32"
    )
    apply_patterns(module)
    assert [op.number for op in module.walk(NumberOp)] == [1, 2]


def test_ops_must_be_added_in_the_order_of_their_uses():
    @pattern
    def backwards(op: arith.MulIOp, b: Rewriter):
        first = arith.AddIOp(op.lhs, op.rhs)
        second = b.add(arith.SubIOp(first.result, op.rhs))
        b.add(first)
        return second

    with pytest.raises(RewriteError, match="adds an op before the one that makes its operand"):
        apply_patterns(program(SQUARE), [backwards])


class WritesOp(Operation, name="greedy.writes"):
    """It may do anything."""


def test_the_op_around_many_erasures_is_looked_at_again_only_once():
    looks = []

    @pattern
    def look(op: scf.IfOp, b: Rewriter):
        looks.append(op)
        return NoMatch("it only looks")

    @pattern
    def erase(op: WritesOp, b: Rewriter):
        return ()

    module = program("scf.if %c {\n" + '"greedy.writes"() : () -> ()\n' * 50 + '"my.stays"() : () -> ()\n}', "%x")
    assert apply_patterns(module, [look, erase]) and len(looks) == 2


def test_a_nest_is_searched_for_a_write_once_and_goes_with_the_last_one():
    @pattern
    def erase(op: WritesOp, b: Rewriter):
        return ()

    class Reads(Operation, name="greedy.reads"):
        def effect(self):
            searched.append(self)
            return Effect.READ

    searched = []
    body = '%v = "my.value"() : () -> i1\n' + "scf.if %v {\n" * 30 + '"greedy.reads"() : () -> ()\n'
    module = program(body + '"greedy.writes"() : () -> ()\n' + "}\n" * 30, "%x")
    assert all(op.effect() is Effect.WRITE for op in module.walk(scf.IfOp)) and len(searched) == 1
    assert apply_patterns(module, [erase]) and not list(module.walk(scf.IfOp))
