import pytest

from shapedtypes.dialects import arith
from shapedtypes.ir import Operation, RewriteError, verify
from shapedtypes.ir.editing import is_dead
from shapedtypes.rewrite import Mutator, Visitor
from shapedtypes.syntax import parse_module, print_ir

from ..running import compute

TEXT = """
func.func @f(%x: i32, %c: i1) -> i32 {
  %a = arith.addi %x, %x : i32
  %r = scf.if %c -> i32 {
    %m = arith.muli %a, %x : i32
    %first = arith.subi %m, %x : i32
    %second = arith.subi %first, %x : i32
    scf.yield %m : i32
  } else {
    scf.yield %a : i32
  }
  return %r : i32
}
"""


class Names(Visitor):
    def __init__(self):
        self.seen = []

    def visit_any(self, op: Operation):
        self.seen.append(op.name.partition(".")[2])

    def visit_sum(self, op: arith.AddIOp | arith.SubIOp):
        self.seen.append(f"%{op.result.name}")


def test_a_visitor_dispatches_on_the_nearest_class_through_regions():
    class Quiet(Names):
        def visit_any(self, op: Operation):
            pass

    for visitor, expected in (
        (Names(), "module func %a if muli %first %second yield yield return"),
        (Quiet(), "%a %first %second"),
    ):
        visitor.run(parse_module(TEXT))
        assert " ".join(visitor.seen) == expected


def test_a_mutator_keeps_replaces_and_does_not_visit_new_ops():
    class Twice(Mutator):
        def mutate_product(self, op: arith.MulIOp):
            return op.replace(rhs=self.add(arith.MulIOp(op.rhs, op.rhs)).result)

        def mutate_sum(self, op: arith.AddIOp):
            return op.lhs

        def mutate_rest(self, op: Operation):
            return op

    module = parse_module(TEXT)
    assert Twice().run(module)
    verify(module)
    assert compute(str(module), 3, True) == [27] and "%m = arith.muli %x, %0" in print_ir(module)


@pytest.mark.parametrize(("reverse", "left"), [(False, 1), (True, 0)])
def test_in_reverse_one_sweep_deletes_a_dead_chain(reverse, left):
    class Sweep(Mutator):
        def mutate_any(self, op: arith.SubIOp):
            return None if is_dead(op) else op

    module = parse_module(TEXT)
    Sweep().run(module, reverse=reverse)
    assert len(list(module.walk(arith.SubIOp))) == left


def test_deleting_an_op_that_is_still_used_is_an_error():
    class Careless(Mutator):
        def mutate_product(self, op: arith.MulIOp):
            return None

    module = parse_module(TEXT)
    with pytest.raises(
        RewriteError,
        match=r"5:10: error: Careless.mutate_product cannot delete this 'arith.muli': a 'arith.subi' still uses",
    ):
        Careless().run(module)
    assert print_ir(module) == print_ir(parse_module(TEXT))


def test_two_methods_for_one_class_are_refused():
    with pytest.raises(TypeError, match="both for AddIOp"):

        class _Unsure(Visitor):
            def visit_one(self, op: arith.AddIOp): ...
            def visit_other(self, op: arith.AddIOp): ...
