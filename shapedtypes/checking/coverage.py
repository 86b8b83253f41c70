"""Which ops of two functions never ran."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import linalg, vector
from ..ir import Operation
from .programs import place_of
from .runs import Pair, Run

_MOST_LISTED = 10


class Coverage:
    """A run that ends has run all of each block that it entered, so the first op of a block stands for it."""

    def __init__(self, pair: Pair) -> None:
        self._unrun = {"before": _first_ops(pair.old_ops), "after": _first_ops(pair.new_ops)}

    def add(self, before: Run, after: Run) -> None:
        for side, run in ("before", before), ("after", after):
            self._unrun[side] = [op for op in self._unrun[side] if not run.machine.has_run(op)]

    @property
    def is_complete(self) -> bool:
        return not any(self._unrun.values())

    def notes(self) -> list[str]:
        lines = [
            f"the block of {place_of(op)} never ran {side} the rewrite"
            for side, ops in self._unrun.items()
            for op in ops
        ]
        if len(lines) > _MOST_LISTED:
            return [*lines[:_MOST_LISTED], f"{len(lines) - _MOST_LISTED} more blocks never ran"]
        return lines


def _first_ops(ops: Sequence[Operation]) -> list[Operation]:
    """The body of a structured op or a mask runs with the op, and a block that only ends does nothing."""
    holders = [op for op in ops if not isinstance(op, linalg.StructuredOp | vector.MaskOp)]
    firsts = [block.first for op in holders for region in op.regions for block in region.blocks]
    return [op for op in firsts if op is not None and (op.operands or op.successors or not op.is_terminator)]
