"""Looking back along a chain of inserts for the last one that matters to a read, without visiting each in turn.

For the length of a pass, the inserts that reads have looked through are kept in stretches. A stretch has a bit for
each of its inserts, and knows for each index of each dim which of them write there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import TypeAlias

from ..ir import Operation, Value
from ..ir.caching import remembered

Box: TypeAlias = Sequence[range | None]
"""The indices that an access covers in each dim, or None where they are not known."""
_LONGEST_STRETCH = 1024
_LONGEST_RUN = 64  # a longer run of indices is not listed, and is taken to meet every other


class Insert(Operation):
    """An op whose result is another value with a box of elements replaced."""

    @property
    def dest(self) -> Value:
        """The value that gives the elements outside the box."""
        raise NotImplementedError

    @property
    def written(self) -> Box | None:
        raise NotImplementedError

    def operands_changed(self) -> None:
        if place := _places().get(self):
            place[0].forget()


class _Stretch:
    """Inserts of which each takes the result of the one before."""

    def __init__(self) -> None:
        self.inserts: list[Insert] = []
        self._anywhere = 0
        self._at: dict[tuple[int, int | None], int] = defaultdict(int)  # by dim and index, or None for any index

    def append(self, insert: Insert) -> None:
        bit, box = 1 << len(self.inserts), insert.written
        self.inserts.append(insert)
        if box is None:
            self._anywhere |= bit
        for dim, run in enumerate(box or ()):
            for index in _listed(run) or [None]:
                self._at[dim, index] |= bit

    def forget(self) -> None:
        places = _places()
        for insert in self.inserts:
            del places[insert]

    def last_near(self, box: Box, end: int) -> Insert | None:
        """The last of the first `end` inserts that may write in the box."""
        near = earlier = (1 << end) - 1
        for dim, run in enumerate(box):
            if indices := _listed(run):
                near &= reduce(or_, [self._at.get((dim, index), 0) for index in (None, *indices)])
        near |= self._anywhere & earlier
        return self.inserts[near.bit_length() - 1] if near else None


def _listed(run: range | None) -> range | None:
    return run if run is not None and len(run) <= _LONGEST_RUN else None


@remembered
def _places() -> dict[Insert, tuple[_Stretch, int]]:
    """The stretch of each insert that has one, and its position there."""
    return {}


def _place_of(last: Insert) -> tuple[_Stretch, int]:
    places = _places()
    new: dict[Insert, None] = {}
    earlier: Operation | None = last
    while isinstance(earlier, Insert) and earlier not in places and earlier not in new:  # dead code may have a cycle
        new[earlier] = None
        earlier = earlier.dest.producer
    stretch = places[earlier][0] if isinstance(earlier, Insert) and earlier in places else None
    for insert in reversed(new):
        if stretch is None or stretch.inserts[-1] is not earlier or len(stretch.inserts) == _LONGEST_STRETCH:
            stretch = _Stretch()
        places[insert] = stretch, len(stretch.inserts)
        stretch.append(insert)
        earlier = insert
    return places[last]


def _is_apart(box: Box, other: Box | None) -> bool:
    if other is None:
        return False
    return any(a and b and (a.stop <= b.start or b.stop <= a.start) for a, b in zip(box, other, strict=True))


def before_inserts_elsewhere(value: Value, box: Box) -> Value:
    """The value as it was before the last inserts, as far back as they are known to leave the box alone."""
    start, seen = value, set[Value]()
    while isinstance(last := value.producer, Insert) and _is_apart(box, last.written):
        if value in seen:
            return start
        seen.add(value)
        stretch, position = _place_of(last)
        near = stretch.last_near(box, position)
        value = near.results[0] if near else stretch.inserts[0].dest
    return value
