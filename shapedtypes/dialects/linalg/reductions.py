"""Finding the reductions in the body of a structured op."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...ir import Operation, Value
from .. import arith
from ..arith.kinds import KINDS, Combiner


class Reduction(NamedTuple):
    """`total = combine(total, term)`, where nothing else reads either total, so that the terms may be reordered."""

    combine: Combiner
    term: Value
    product: arith.MulFOp | arith.MulIOp | None
    """In a sum of products, the op that makes the term and serves nothing else."""

    @property
    def kind(self) -> str:
        """As the vector dialect spells it, such as `"add"` or `"maximumf"`."""
        return KINDS[type(self.combine)]

    @property
    def neutral_element(self) -> int | float:
        """The term that changes no total."""
        return self.combine.neutral_element(self.term.type)


def find_reductions(
    ops: Collection[Operation], totals: Sequence[Value], yielded: Sequence[Value]
) -> list[Reduction] | None:
    """A reduction for each init, or None if the ops of a body, less its terminator, do anything else with one."""
    uses = Counter([*yielded, *[value for op in ops for inner in op.walk() for value in inner.operands]])
    found = []
    for total, new_total in zip(totals, yielded, strict=True):
        combine = new_total.producer
        if not isinstance(combine, Combiner) or type(combine) not in KINDS or total not in combine.operands:
            return None
        if uses[total] > 1 or uses[new_total] > 1:
            return None
        term = combine.rhs if combine.lhs is total else combine.lhs
        product = (
            term.producer if KINDS[type(combine)] == "add" and term.block is total.block and uses[term] == 1 else None
        )
        found.append(Reduction(combine, term, product if isinstance(product, arith.MulFOp | arith.MulIOp) else None))
    return found
