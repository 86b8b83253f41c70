"""What the ops of the cf dialect mean."""

from __future__ import annotations

from ..dialects import cf
from .machine import Jump, Machine, broadcasting, meaning


def _follow(m: Machine, edge: cf.Edge) -> Jump:
    return Jump(edge.target, m.each(edge.values))


@meaning
@broadcasting
def assertion(op: cf.AssertOp, m: Machine) -> None:
    """Inside a structured op, the condition is an array with an element for each iteration."""
    m.arithmetic.require(m.data(op.condition), op.message)


@meaning
def branch(op: cf.BranchOp, m: Machine) -> Jump:
    return Jump(op.target, m.each(op.values))


@meaning
def conditional_branch(op: cf.CondBranchOp, m: Machine) -> Jump:
    return _follow(m, op.edges[0 if m.integer(op.condition) else 1])


@meaning
def switch(op: cf.SwitchOp, m: Machine) -> Jump:
    m.spend(len(op.case_targets))
    return _follow(m, op.edge_for(m.integer(op.flag)))
