"""Where the choices that make a program come from: Hypothesis, or anything else that can give numbers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from hypothesis import strategies as st

_T = TypeVar("_T")


class Dice(ABC):
    """Every choice is a number, and a lower number makes a simpler program. List the simplest option first."""

    @abstractmethod
    def between(self, low: int, high: int) -> int:
        """A number from `low` to `high`, both included."""

    @abstractmethod
    def rounds(self, least: int, most: int) -> Iterator[None]:
        """Drives a loop. A shrinker may drop one round, with all the choices that were made in it."""

    def pick(self, options: Sequence[_T]) -> _T:
        return options[self.between(0, len(options) - 1)]

    def one_in(self, count: int) -> bool:
        return self.between(1, count) == count

    def chance(self) -> bool:
        return self.one_in(2)

    def rarely(self) -> bool:
        return self.one_in(4)

    def size(self) -> int:
        """Unit dims are common, and the other sizes are large enough for a wrong index to show."""
        return self.pick([1, 2, 3, 1, 4])

    def shape(self, least: int, most: int) -> list[int]:
        return [self.size() for _ in self.rounds(least, most)]

    def subset(self, options: Iterable[_T]) -> list[_T]:
        return [option for option in options if self.chance()]

    def shuffled(self, options: Iterable[_T]) -> list[_T]:
        left = list(options)
        return [left.pop(self.between(0, len(left) - 1)) for _ in range(len(left))]


class DrawnDice(Dice):
    """Hypothesis makes the choices, and shrinks them."""

    def __init__(self, draw: st.DrawFn) -> None:
        # Given a strategy for each choice, Hypothesis spends most examples on copies of a program with one change.
        self._random = draw(st.randoms(use_true_random=False))

    def between(self, low: int, high: int) -> int:
        return low if low == high else self._random.randint(low, high)

    def rounds(self, least: int, most: int) -> Iterator[None]:
        for done in range(most):
            if done >= least and self.between(0, most - done) == 0:
                return
            yield
