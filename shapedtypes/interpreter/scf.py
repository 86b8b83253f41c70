"""What the ops of the scf dialect mean. Parallel loops run their iterations one after another."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product

from ..dialects import scf
from ..ir import Region
from ..types.scalars import IndexType, IntegerType, index
from .data import Data
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, meaning


def _run_branch(m: Machine, body: Region) -> list[object]:
    if body.block.arguments:
        raise UnsupportedError("has a region with arguments, to which nothing gives a value")
    return m.run_region(body)


@meaning
def execute_region(op: scf.ExecuteRegionOp, m: Machine) -> list[object]:
    return m.run_region(op.body)


@meaning
def conditional(op: scf.IfOp, m: Machine) -> list[object]:
    body = op.then_region if m.integer(op.condition) else op.else_region
    return [] if body.is_empty else m.run_region(body)


@meaning
def index_switch(op: scf.IndexSwitchOp, m: Machine) -> list[object]:
    return _run_branch(m, op.region_for(m.integer(op.selector)))


def trip_count(indices: range) -> int:
    """`len`, which stops at 63 bits."""
    return max(0, -((indices.start - indices.stop) // indices.step))


@meaning
def for_loop(op: scf.ForOp, m: Machine) -> list[object]:
    lower, upper, step = m.integers(op.operands[:3])
    indices = op.indices(lower, upper, step)
    if indices is None:
        problem = "so its index overflows" if step > 0 or (step and op.unsigned) else "which is not positive"
        raise UndefinedBehaviorError(f"counts from {lower} to {upper} by {step}, {problem}")
    m.spend(trip_count(indices))  # in advance, so that a loop that is far too long is refused at once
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


def _iterations(op: scf.ParallelOp | scf.ForallOp, m: Machine) -> Iterator[Sequence[Data]]:
    lower, upper, steps = map(m.integers, (op.lower, op.upper, op.steps))
    if min(steps, default=1) <= 0:
        raise UndefinedBehaviorError(f"has the step {min(steps)}, which is not positive")
    spaces, keep = list(map(range, lower, upper, steps)), len(m.stack_allocations)
    m.spend(math.prod(map(trip_count, spaces)))
    for point in product(*[space[m.parallel_order] for space in spaces]) if all(spaces) else ():
        yield [Data.of(number, index) for number in point]
        m.free_stack(keep)


@meaning
def parallel(op: scf.ParallelOp, m: Machine) -> list[object]:
    totals, reductions = m.each(op.inits), op.body.block.terminator.regions
    for indices in _iterations(op, m):
        parts = zip(reductions, totals, m.run_region(op.body, indices), strict=True)
        totals = [m.run_region(reduction, [total, value])[0] for reduction, total, value in parts]
    return totals


@meaning
def forall(op: scf.ForallOp, m: Machine) -> list[object]:
    shared, inserts = m.each(op.inits), op.body.block.terminator.regions[0]
    for indices in _iterations(op, m):
        m.run_region(op.body, [*indices, *shared])
        m.run_region(inserts, [Data.of(0, index)] * len(inserts.block.arguments))
        shared = m.each(op.shared)
    return shared
