"""`--remove-dead-ops` and `--flatten-groups`, each one sweep of a mutator."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import scf
from ..ir import SEALED, Operation, Value
from ..ir.editing import is_dead
from ..ir.nesting import uses_itself
from ..rewrite import Mutator
from ._bodies import splice
from ._lowerable import kept_lowerable


class _DeadOpRemover(Mutator):
    def mutate_op(self, op: Operation) -> Operation | None:
        return None if is_dead(op) and not (op.parent and SEALED in op.parent.traits) else op


def remove_dead_ops(module: Operation) -> None:
    """Remove the ops whose results are unused and that have no effect to be seen."""
    _DeadOpRemover().run(module, reverse=True)


def is_plain_group(op: scf.ExecuteRegionOp) -> bool:
    """Whether its ops can stand in its place."""
    is_straight = len(op.body.blocks) == 1 and isinstance(op.body.block.terminator, scf.YieldOp)
    return is_straight and not op.no_inline and not uses_itself(op)


class _GroupFlattener(Mutator):
    def mutate_group(self, op: scf.ExecuteRegionOp) -> Operation | Sequence[Value]:
        return splice(self, op.body.block) if is_plain_group(op) else op


def flatten_groups(module: Operation) -> None:
    """Splice each single-block scf.execute_region into the block around it, unless it is marked no_inline."""
    with kept_lowerable(module):
        _GroupFlattener().run(module)
