"""`--unroll-loops`: one copy of a loop's body for each of its iterations."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import arith, scf
from ..ir import Operation, Value
from ..ir.nesting import uses_itself
from ..rewrite import Mutator, NoMatch
from ._bodies import count_inner_ops, splice
from ._lowerable import kept_lowerable
from ._notes import leave
from ._stack import check_loop_stack


class _Unroller(Mutator):
    def __init__(self, budget: int) -> None:
        self.budget = max(budget, 0)

    def mutate_loop(self, loop: scf.ForOp) -> Operation | Sequence[Value]:
        indices = loop.constant_indices
        if indices is None or uses_itself(loop):
            return loop
        # The terminator counts in place of each iteration's constant, so even an empty body has a cost.
        added = len(indices[1 : self.budget + 2]) * count_inner_ops(loop)
        try:
            if added > self.budget:
                raise NoMatch("it would take the pass past max-ops")
            check_loop_stack(loop, len(indices))
        except NoMatch as no_match:
            leave(loop, no_match.reason)
            return loop
        self.budget -= added
        carried = loop.inits
        for trip, number in enumerate(indices):
            carried = self.add_iteration(loop, number, carried, f".unroll{trip}")
        return carried

    def add_iteration(self, loop: scf.ForOp, number: int, carried: Sequence[Value], suffix: str) -> list[Value]:
        index = loop.induction_variable
        if index.use_count:
            index = arith.constant(self, number, index.type).named(index.name and index.name + suffix)
        return splice(self, loop.body.block, [index, *carried], lambda name: name + suffix)


def unroll_loops(module: Operation, *, max_ops: int = 100_000) -> None:
    """Fully unroll each scf.for whose bounds are constants, inner loops first.

        %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x) -> (f32) {
          %sum = arith.addf %a, %y : f32 ...

        %sum.unroll0 = arith.addf %x, %y : f32
        %sum.unroll1 = arith.addf %sum.unroll0, %y : f32

    The pass adds at most `max_ops` ops to the module, and leaves each loop that would take it past that. It also
    leaves one whose step is not positive or whose index overflows, and one whose stack allocations would pile up.
    """
    unroller = _Unroller(max_ops)
    with kept_lowerable(module):
        while unroller.run(module):  # the bounds of an inner loop may have been the index of an outer one
            pass
