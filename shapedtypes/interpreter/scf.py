"""What the ops of the scf dialect mean. Parallel loops run their iterations one after another."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product

from ..dialects import scf
from ..types.scalars import IndexType, IntegerType, index
from .data import Data
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, meaning


@meaning
def execute_region(op: scf.ExecuteRegionOp, m: Machine) -> list[object]:
    return m.run_region(op.body)


@meaning
def conditional(op: scf.IfOp, m: Machine) -> list[object]:
    body = op.then_region if m.integer(op.condition) else op.else_region
    return [] if body.is_empty else m.run_region(body)


@meaning
def index_switch(op: scf.IndexSwitchOp, m: Machine) -> list[object]:
    body = op.region_for(m.integer(op.selector))
    if body.block.arguments:
        raise UnsupportedError("has a region with arguments, to which nothing gives a value")
    return m.run_region(body)


def _trip_count(indices: range) -> int:
    """`len`, which stops at 63 bits."""
    return max(0, -((indices.start - indices.stop) // indices.step))


@meaning
def for_loop(op: scf.ForOp, m: Machine) -> list[object]:
    lower, upper, step = m.integers(op.operands[:3])
    indices = op.indices(lower, upper, step)
    if indices is None:
        problem = "so its index overflows" if step > 0 or (step and op.unsigned) else "which is not positive"
        raise UndefinedBehaviorError(f"counts from {lower} to {upper} by {step}, {problem}")
    m.spend(_trip_count(indices))  # in advance, so that a loop that is far too long is refused at once
    kind, body, carried, keep = op.lower.type, op.body, m.each(op.inits), len(m.stack_allocations)
    assert isinstance(kind, IntegerType | IndexType)
    for number in indices:
        carried = m.run_region(body, [Data.of(kind.wrap(number), kind), *carried])
        m.free_stack(keep)
    return carried


@meaning
def while_loop(op: scf.WhileOp, m: Machine) -> list[object]:
    before, after, carried = op.before, op.after, m.each(op.inits)
    condition = before.block.terminator.operands[0]
    start = m.steps
    while True:
        m.check_endless(start)
        forwarded = m.run_region(before, carried)[1:]
        if not m.integer(condition):
            return forwarded
        carried = m.run_region(after, forwarded)


def iterations(m: Machine, spaces: Sequence[range]) -> Iterator[list[Data]]:
    """The indices of each iteration of a nest of loops. What one leaves on the stack is freed before the next."""
    keep = len(m.stack_allocations)
    m.spend(math.prod(map(_trip_count, spaces)))  # in advance, so that a loop that is far too long is refused at once
    for point in product(*spaces) if all(spaces) else ():
        yield [Data.of(number, index) for number in point]
        m.free_stack(keep)


def _spaces(op: scf.ParallelOp | scf.ForallOp, m: Machine) -> list[range]:
    lower, upper, steps = map(m.integers, (op.lower, op.upper, op.steps))
    if min(steps, default=1) <= 0:
        raise UndefinedBehaviorError(f"has the step {min(steps)}, which is not positive")
    return [space[m.parallel_order] for space in map(range, lower, upper, steps)]


@meaning
def parallel(op: scf.ParallelOp, m: Machine) -> list[object]:
    totals, reductions = m.each(op.inits), op.body.block.terminator.regions
    for indices in iterations(m, _spaces(op, m)):
        parts = zip(reductions, totals, m.run_region(op.body, indices), strict=True)
        totals = [m.run_region(reduction, [total, value])[0] for reduction, total, value in parts]
    return totals


@meaning
def forall(op: scf.ForallOp, m: Machine) -> list[object]:
    shared, inserts = m.each(op.inits), op.body.block.terminator.regions[0]
    for indices in iterations(m, _spaces(op, m)):
        m.run_region(op.body, [*indices, *shared])
        m.run_region(inserts, [Data.of(0, index)] * len(inserts.block.arguments))
        shared = m.each(op.shared)
    return shared
