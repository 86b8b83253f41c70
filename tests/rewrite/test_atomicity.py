"""A rewrite happens whole or not at all."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from shapedtypes import FunctionType, IntegerAttr, i32
from shapedtypes.dialects import arith, func, linalg
from shapedtypes.ir import (
    PURE,
    Block,
    IRError,
    Operation,
    Region,
    RewriteError,
    Value,
    attribute,
    clone,
    clone_region,
    drop_value_names,
    operand,
    result,
    verify,
)
from shapedtypes.ir.order import precedes
from shapedtypes.rewrite import Mutator, NoMatch, Rewriter, apply_patterns, explain, observe, pattern
from shapedtypes.syntax import codecs, parse_module, print_ir
from shapedtypes.transforms import canonicalize, cse, flatten_groups, inline, reduce_rank, unroll_loops

from .test_greedy import lines, program, state

BODY = "%a = arith.addi %x, %y : i32\n%b = arith.addi %x, %y : i32\n%r = arith.muli %a, %b : i32"


class Stop(Exception):
    pass


def function_of(op):
    return op.ancestor(func.FuncOp)


def declaration():
    return func.FuncOp("g", FunctionType([], []), Region(), sym_visibility="private")


def capture(op, b):
    inner = func.FuncOp("g", FunctionType([], []), Region(Block(ops=[arith.AddIOp(*op.operands)])))
    inner.body.block.add(arith.AddIOp(*op.operands))


TAKEN_BACK = {
    "named": lambda op, b: op.operands[0].named("y").named("other"),
    "name": lambda op, b: setattr(op.results[0], "name", None),
    "block.add": lambda op, b: op.block.add(arith.AddIOp(*op.operands)).result.named("y"),
    "a new function": lambda op, b: function_of(op).block.add(declaration()),
    "region.add": lambda op, b: op.block.region.add(Block.like(op.operands)).add(func.ReturnOp(op.results)),
    "clone_region": lambda op, b: clone_region(op.block.region, into=op.block.region),
    "a use in another function": capture,
}
REFUSED = {
    "b.replace": lambda op, b: b.replace(op, op.operands[0], author="inner"),
    "a new rewriter": lambda op, b: Rewriter().replace(op.operands[0].producer, op.block.arguments[0], author="inner"),
    "apply_patterns": lambda op, b: apply_patterns(function_of(op)),
    "a mutator": lambda op, b: flatten_groups(function_of(op)),
    "cse": lambda op, b: cse(function_of(op)),
    "drop_value_names": lambda op, b: drop_value_names(function_of(op).parent),
}


class HookOp(Operation, name="atomicity.hook", traits=(PURE,)):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result(type="lhs")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs)"


HOOKED = BODY.replace("arith.muli %a, %b : i32", "atomicity.hook %a, %b : i32, i32")


def as_pattern(act):
    @pattern
    def meddle(op: HookOp, b: Rewriter):
        return act(op, b)

    return meddle


def by_pattern(module, act, monkeypatch):
    apply_patterns(module, [as_pattern(act)], fold=False)


def by_explain(module, act, monkeypatch):
    explain(next(module.walk(HookOp)), [as_pattern(act)])


def by_fold(module, act, monkeypatch):
    monkeypatch.setattr(HookOp, "fold", lambda op: act(op, Rewriter()))
    apply_patterns(module)


def by_mutator(module, act, monkeypatch):
    class Meddler(Mutator):
        def mutate_hook(self, op: HookOp):
            return act(op, self.rewriter)

    Meddler().run(module)


def stop(op):
    raise Stop


ENDINGS = {"gives up": lambda op: None, "raises": stop, "is refused": lambda op: op.block.arguments[2]}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("drive", [by_pattern, by_explain, by_fold, by_mutator])
@pytest.mark.parametrize("deed", TAKEN_BACK | REFUSED)
def test_an_attempt_that_does_not_succeed_leaves_no_trace(deed, drive, ending, monkeypatch):
    module, calls = program(HOOKED), []
    before = state(module)

    def act(op, b):
        calls.append(op)
        (TAKEN_BACK | REFUSED)[deed](op, b)
        return ENDINGS[ending](op)

    with pytest.raises(RewriteError, match="at work on") if deed in REFUSED else suppress(Stop, RewriteError):
        drive(module, act, monkeypatch)
    assert calls and state(module) == before
    assert calls[0].result.named("y").name == "y_0"
    assert calls[0].result.named("other").name == "other"


@pytest.mark.parametrize("drive", [by_pattern, by_fold, by_mutator])
def test_what_a_successful_attempt_names_and_appends_stays(drive, monkeypatch):
    def act(op, b):
        assert op.lhs.named("y").name == "y_0"
        function_of(op).block.add(declaration())
        return arith.SubIOp(op.lhs, op.rhs)

    module = program(HOOKED)
    with observe(stop), pytest.raises(Stop):
        drive(module, act, monkeypatch)
    assert "%r = arith.subi %y_0, %b" in str(module) and "func.func private @g()" in str(module)


def test_a_mutator_may_name_the_values_of_an_op_that_it_keeps(monkeypatch):
    by_mutator(module := program(HOOKED), lambda op, b: op.result.named("kept").producer, monkeypatch)
    assert lines(module)[-1].startswith("%kept = ")


def test_a_pattern_may_rewrite_a_clone(monkeypatch):
    copies = []

    def act(op, b):
        copies.append(clone(function_of(op)))
        cse(copies[0])
        return NoMatch("it only looked")

    by_pattern(module := program(HOOKED), act, monkeypatch)
    assert [len(list(root.walk(arith.AddIOp))) for root in (module, *copies)] == [2, 1]


def test_a_body_that_ops_share_never_changes():
    t = "tensor<2xf32>"
    module = parse_module(
        f"func.func @f(%x: {t}) {{\n%0 = linalg.add ins(%x, %x : {t}, {t}) outs(%x : {t}) -> {t}\nreturn\n}}"
    )
    before, (op,) = print_ir(module, generic=True), module.walk(linalg.AddOp)
    value = op.body.block.arguments[0].named("mine")
    with pytest.raises(IRError, match="clone"):
        op.body.block.add(arith.NegFOp(value))
    with pytest.raises(IRError, match="clone"):
        op.as_generic().replace(body=op.body)
    assert print_ir(module, generic=True) == before


CHAINS = """
func.func private @leaf(%x: i32) -> i32 {
  cf.br ^a(%x : i32)
^a(%a: i32):
  cf.br ^b(%a : i32)
^b(%b: i32):
  return %b : i32
}
func.func private @middle(%x: i32) -> i32 {
  %0 = call @leaf(%x) : (i32) -> i32
  return %0 : i32
}
func.func @f(%x: i32) -> i32 {
  %0 = call @middle(%x) : (i32) -> i32
  %1 = arith.addi %0, %0 : i32
  %2 = arith.addi %0, %0 : i32
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %3 = scf.for %i = %c1 to %c3 step %c1 iter_args(%s = %1) -> i32 {
    %t = arith.muli %s, %2 : i32
    scf.yield %t : i32
  }
  return %3 : i32
}"""


@pytest.mark.parametrize("step", [canonicalize, reduce_rank, cse, inline, unroll_loops])
def test_an_observer_sees_valid_ir_after_every_change(step):
    traps = sorted((Path(__file__).parents[1] / "data/traps").glob("*.mlir"))[::4]
    seen = []
    for text in [CHAINS, *[path.read_text(encoding="utf-8") for path in traps]]:
        module = parse_module(text)
        with observe(lambda change, module=module: seen.append(verify(module))):
            step(module)
    assert seen


ZERO_STEP = """
func.func private @loop(%s: index) {
  scf.parallel (%i) = (%s) to (%s) step (%s) { "some.effect"() : () -> () }
  return
}
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  call @loop(%c0) : (index) -> ()
  cf.br ^next(%c0 : index)
^next(%s: index):
  %zero = arith.subi %n, %n : index
  scf.parallel (%i) = (%n) to (%n) step (%s) { "some.effect"() : () -> () }
  scf.parallel (%i) = (%n) to (%n) step (%zero) { "some.effect"() : () -> () }
  return
}"""


@pytest.mark.parametrize("step", [canonicalize, inline])
def test_an_observer_that_raises_leaves_valid_ir(step):
    changes = []
    with observe(changes.append):
        step(parse_module(ZERO_STEP))
    assert any("legalization" in change.author for change in changes)
    for count in range(len(changes)):
        module, allowed = parse_module(ZERO_STEP), [None] * count
        with observe(lambda change, allowed=allowed: allowed.pop()), pytest.raises(IndexError):
            step(module)
        verify(module)


class LayerOp(Operation, name="atomicity.layer", traits=(PURE,)):
    source: Value = operand(i32)
    label: str = attribute(codecs.STRING)
    result: Value = result(type="source")

    def result_names(self):
        if self.label == "raise":
            raise Stop
        return (self.label,)


def with_layer(label):
    return as_pattern(lambda op, b: arith.SubIOp(b.add(LayerOp(op.lhs, label)).result, op.rhs))


def test_result_names_that_raises_leaves_the_ir_as_it_was():
    module = program(HOOKED)
    before, (op,) = state(module), module.walk(HookOp)
    body = Region(Block([i32]))
    body.block.add(LayerOp(body.block.arguments[0], "raise"))
    for change in (
        lambda: apply_patterns(module, [with_layer("raise")]),
        lambda: op.block.add(LayerOp(op.lhs, "raise")),
        lambda: op.block.region.add(Block(ops=[LayerOp(op.lhs, "raise")])),
        lambda: func.FuncOp("g", FunctionType([i32], []), body),
    ):
        with pytest.raises(Stop):
            change()
        assert state(module) == before
    assert body.parent is None


@pytest.mark.parametrize(("label", "name"), [("conv/1 out", "conv_1_out"), ("0", "_0"), ("é\n", "__"), ("a#1", "a_1")])
def test_a_suggested_name_is_made_to_fit_the_grammar(label, name):
    apply_patterns(module := program(HOOKED), [with_layer(label)])
    assert next(module.walk(LayerOp)).result.name == name
    assert str(parse_module(str(module))) == str(module)
    drop_value_names(module)
    assert next(parse_module(str(module)).walk(LayerOp)).result.name == name


def test_a_fold_that_is_refused_for_one_result_makes_no_constant_for_another(monkeypatch):
    module = program("%r, %high = arith.mului_extended %x, %y : i32")
    before = state(module)
    monkeypatch.setattr(
        arith.MulUIExtendedOp, "fold", lambda op: (IntegerAttr(1, i32), arith.AddIOp(*op.operands).result)
    )
    with pytest.raises(RewriteError, match="never added"):
        apply_patterns(module)
    assert state(module) == before


LATER = """%a = atomicity.hook %x, %y : i32, i32
%b = arith.muli %x, %x : i32
%r = arith.addi %a, %b : i32"""
NESTED = """%b = scf.execute_region -> i32 {
  %a = atomicity.hook %x, %y : i32, i32
  scf.yield %a : i32
}
%r = arith.addi %b, %b : i32"""


def value_named(op, name):
    return next(value for other in function_of(op).walk() for value in other.results if value.name == name)


@pytest.mark.parametrize("drive", [by_pattern, by_fold, by_mutator])
@pytest.mark.parametrize(
    ("body", "act"),
    [
        (LATER, lambda op, b: arith.SubIOp(op.lhs, value_named(op, "b"))),
        (LATER, lambda op, b: HookOp(op.lhs, value_named(op, "b"))),
        (LATER, lambda op, b: value_named(op, "r")),
        (NESTED, lambda op, b: value_named(op, "r")),
        (NESTED, lambda op, b: value_named(op, "b")),
    ],
)
def test_a_use_before_its_definition_is_refused(body, act, drive, monkeypatch):
    module = program(body)
    before = state(module)
    with pytest.raises(RewriteError, match="before that is defined"):
        drive(module, act, monkeypatch)
    assert state(module) == before


def test_a_later_value_may_take_over_uses_that_come_later_still(monkeypatch):
    by_pattern(module := program(LATER), lambda op, b: value_named(op, "b"), monkeypatch)
    assert lines(module)[-1] == "%r = arith.addi %b, %b : i32"


def test_order_does_not_count_in_an_unreachable_block(monkeypatch):
    module = program(f"return %x : i32\n^dead:\n{LATER}")
    by_pattern(module, lambda op, b: arith.SubIOp(op.lhs, value_named(op, "b")), monkeypatch)
    verify(module)
    assert "arith.subi %x, %b" in str(module)


def test_the_order_of_ops_is_known_however_they_were_inserted():
    module, rng = program(BODY), random.Random(0)
    op = next(module.walk(arith.MulIOp))
    for _ in range(300):  # at one place, which uses up the gap there again and again
        b = Rewriter()
        made = [b.add(clone(op)) for _ in range(2)]
        b.replace(op, made[1], author="test")
        op = rng.choice(made)
        assert precedes(*made)
    ops = list(op.block)
    assert all(map(precedes, ops, ops[1:])) and not any(map(precedes, ops[1:], ops))
