"""The part of a structured op that can show in a run."""

from __future__ import annotations

from typing import NamedTuple

from ...dialects import linalg
from ...dialects.arith.families import ElementwiseOp, PartialOp
from ...ir import Operation, Value


class Work(NamedTuple):
    ops: list[Operation]
    """Of the body, in order, less its terminator."""
    totals: list[Value]
    """The arguments of the body for the inits that are to be written."""
    yielded: list[Value]
    """What is written to each."""


def needed_work(nest: linalg.StructuredOp) -> Work:
    """All but what serves only unused results.

    Exporters leave an unused argmax beside the maximum of each softmax, and it would fix the order of the points.
    """
    *ops, last = block = nest.body.block
    yielded = dict(zip(block.arguments[len(nest.inputs) :], last.operands, strict=True))
    if len(nest.results) != len(yielded) or all(result.use_count for result in nest.results):
        return Work(ops, list(yielded), list(yielded.values()))
    pending = [total for total, result in zip(yielded, nest.results, strict=True) if result.use_count]
    pending += [value for op in ops if _may_fail(op) for value in op.operands]
    needed = set[Value]()
    while pending:
        value = pending.pop()
        if value.block is block and value not in needed:
            needed.add(value)
            pending += [yielded.get(value, value)] if value.producer is None else value.producer.operands
    totals = [total for total in yielded if total in needed]
    kept = [op for op in ops if _may_fail(op) or not needed.isdisjoint(op.results)]
    return Work(kept, totals, [yielded[total] for total in totals])


def _may_fail(op: Operation) -> bool:
    return not isinstance(op, ElementwiseOp | linalg.IndexOp) or isinstance(op, PartialOp)
