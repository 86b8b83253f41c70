"""Dice that know where each choice is made, so that one choice of a program can change while the others stay."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from types import FrameType
from typing import NamedTuple, TypeAlias

from ..ir import Operation
from .dice import Dice
from .keywords import Maker


class Place(NamedTuple):
    """Where a choice is made. It does not depend on how many choices other code made before."""

    site: int  # a hash of the lines of the calls that led to it
    visit: int  # a hash that also tells the calls from one line apart, by their number and the rounds around them


Choices: TypeAlias = dict[Place, int]
"""The option that is taken at each place, counted from the simplest."""
Chooser: TypeAlias = Callable[[Place, int], int]
"""Takes one of a number of options."""


class PlacedDice(Dice):
    """Asks `choose` for each choice, and notes the answer and the number of options under its place."""

    def __init__(self, choose: Chooser, sizes: Sequence[int]) -> None:
        self._choose, self._sizes = choose, sizes
        self._rounds: tuple[int, ...] = ()
        self._calls: dict[FrameType, Place] = {}
        self._visits = Counter[Hashable]()
        self.choices: Choices = {}
        self.counts: dict[Place, int] = {}

    def make(self, maker: Maker) -> Sequence[Operation]:
        self._calls[sys._getframe()] = Place(0, 0)
        functions = maker(self)
        self._calls.clear()
        return functions

    def between(self, low: int, high: int) -> int:
        place = self._place_of(sys._getframe())
        if low == high:
            return low
        self.counts[place] = high - low + 1
        self.choices[place] = min(self._choose(place, high - low + 1), high - low)
        return low + self.choices[place]

    def rounds(self, least: int, most: int) -> Iterator[None]:
        outer = self._rounds
        try:
            for done in range(most):
                self._rounds = (*outer, done)
                if done >= least and self.between(0, most - done) == 0:
                    return
                yield
        finally:
            self._rounds = outer

    def rarely(self) -> bool:
        """More often than other dice, since a slip tends to show only where a few rare things meet."""
        return self.one_in(3)

    def size(self) -> int:
        return self.pick(self._sizes)

    def _place_of(self, call: FrameType) -> Place:
        if call not in self._calls:
            assert call.f_back is not None, "choices are made only within `make`"
            caller, line = self._place_of(call.f_back), call.f_back.f_lineno
            key = caller.visit, line, self._rounds
            self._visits[key] += 1
            self._calls[call] = Place(hash((caller.site, line)), hash((key, self._visits[key])))
        return self._calls[call]
