"""Which of two ops comes first in their block, without a walk along it.

Ops get rising numbers when they are first asked about. Where a gap is used up, the shortest stretch with room to spare
is spread out again. That is Dietz and Sleator's rule, which costs O(log n) for each insertion, amortised.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .operation import Operation

UNNUMBERED = 0
_GAP = 1 << 32


def precedes(first: Operation, second: Operation) -> bool:
    if first._order == UNNUMBERED:
        _number(first)
    if second._order == UNNUMBERED:
        _number(second)
    return first._order < second._order


def _number(op: Operation) -> None:
    while op._previous is not None and op._previous._order == UNNUMBERED:
        op = op._previous
    low = op._previous._order if op._previous else 0
    stretch, end = [op], op._next
    while end is not None and end._order - low <= (len(stretch) + 1) ** 2:
        stretch.append(end)
        end = end._next
    step = _GAP if end is None else (end._order - low) // (len(stretch) + 1)
    for count, member in enumerate(stretch, 1):
        member._order = low + count * step
