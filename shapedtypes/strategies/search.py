"""Finding the programs that pass a test, and then drawing among them without filtering.

A seeded search finds some choices that pass, and learns which options never do. Hypothesis then makes every choice,
among the other options. If its program fails the test all the same, the result is the nearest program that was found,
with as many of Hypothesis's choices as that can take. So no draw is lost, and a simpler draw gives a simpler program.
"""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable, Sequence
from random import Random
from typing import TypeAlias

from ..ir import Operation
from .dice import Dice
from .keywords import Maker
from .places import Choices, Chooser, Place, PlacedDice

Judge: TypeAlias = Callable[[Sequence[Operation]], Sequence[str]]
"""Gives the reasons against a program, or none if it passes. It may change the program."""
_Option: TypeAlias = tuple[Place, int]

_SAMPLES = 120  # programs that are tried even if the first one passes
_EXPERIMENTS = 400  # changes of one choice, to learn which options can pass
_REFUSALS = 4  # failed experiments after which an option counts as ruled out
_REPAIRS = 10  # programs that are tried for one draw; Hypothesis wants its first ten draws within a second


class Search:
    """The programs of one maker that a judge passes. `sizes` are the sizes of dims, with the simplest first."""

    def __init__(self, maker: Maker, sizes: Sequence[int], judge: Judge) -> None:
        self._maker, self._sizes, self._judge, self._random = maker, sizes, judge, Random(0)
        self._found: list[PlacedDice] = []
        self._passed: set[_Option] = set()
        self._refusals = Counter[_Option]()
        self._near_misses: dict[str, Choices] = {}
        self.reasons = Counter[str]()

    def run(self, tries: int) -> bool:
        """Whether some program passes, among this many. If so, `draw` is ready."""
        for done in range(tries):
            if self._found and done >= _SAMPLES:
                break
            self._try(self._near_a_miss() if done >= _SAMPLES and done % 2 else self._at_random())
        if not self._found:
            return False
        self._experiment()
        smallest = min(self._found, key=lambda dice: len(dice.choices) + sum(dice.choices.values())).choices
        self._try(_following(self._toward(smallest, dict.fromkeys(smallest, 0), 4 * _REPAIRS)))
        return True

    def draw(self, drawn: Dice) -> Sequence[Operation]:
        """A program that passes. One draw in eight may take any option, as some pass only in the right company."""
        is_free = drawn.one_in(8)

        def choose(place: Place, count: int) -> int:
            options = [option for option in range(count) if is_free or not self._is_ruled_out((place, option))]
            return drawn.pick(options or range(count))

        dice = PlacedDice(choose, self._sizes)
        choices = dice.choices
        if self._judge(dice.make(self._maker)):
            nearest = min(self._found, key=lambda found: len(found.choices.items() ^ dice.choices.items()))
            choices = self._toward(nearest.choices, dice.choices, _REPAIRS)
        return self._made(choices)

    def _made(self, choices: Choices) -> Sequence[Operation]:
        return PlacedDice(_following(choices), self._sizes).make(self._maker)

    def _toward(self, start: Choices, wanted: Choices, tries: int) -> Choices:
        """Choices that pass, as `start` does, with those of `wanted` that are found to do no harm."""
        changes = [(place, option) for place, option in wanted.items() if start.get(place, 0) != option]
        pending = deque(_halves(changes) or [changes])
        while pending and tries:
            some, tries = pending.popleft(), tries - 1
            if self._judge(self._made(start | dict(some))):
                pending += _halves(some)
            else:
                start = start | dict(some)
        return start

    def _try(self, choose: Chooser) -> bool:
        dice = PlacedDice(choose, self._sizes)
        reasons = self._judge(dice.make(self._maker))
        self.reasons.update(reasons)
        for reason in reasons:
            self._near_misses[re.sub(r"\d+", "", reason)] = dice.choices
        if not reasons:
            self._found.append(dice)
            self._passed.update(dice.choices.items())
        return not reasons

    def _at_random(self) -> Chooser:
        """Special cases are mostly plain, or alike in all dims, so some programs are made to be one or both."""
        random, earlier = self._random, dict[int, int]()
        plainness, is_alike = random.choice([0, 0, 0.3, 0.6, 0.85]), random.random() < 0.4

        def choose(place: Place, count: int) -> int:
            option = 0 if random.random() < plainness else random.randrange(count)
            return earlier.setdefault(place.site, option) if is_alike else option

        return choose

    def _near_a_miss(self) -> Chooser:
        """Each reason is as likely a start as any other, so a rare one, which got past earlier checks, is pursued."""
        random, fresh = self._random, self._at_random()
        start = random.choice(list(self._near_misses.values()))
        sites = list(dict.fromkeys([place.site for place in start]))
        changed = random.sample(sites, min(len(sites), random.randint(1, 4)))
        return _following({place: option for place, option in start.items() if place.site not in changed}, fresh)

    def _experiment(self) -> None:
        """Change one choice of a program that passes to an option of which nothing is known yet."""
        for _ in range(_EXPERIMENTS):
            start = self._random.choice(self._found)
            options = [(place, option) for place, count in start.counts.items() for option in range(count)]
            unknown = [option for option in options if option not in self._passed and not self._is_ruled_out(option)]
            if unknown:
                place, option = self._random.choice(unknown)
                rest = self._at_random() if self._refusals[place, option] % 2 else _simplest
                if not self._try(_following(start.choices | {place: option}, rest)):
                    self._refusals[place, option] += 1

    def _is_ruled_out(self, option: _Option) -> bool:
        return self._refusals[option] >= _REFUSALS and option not in self._passed


def _simplest(place: Place, count: int) -> int:
    return 0


def _following(choices: Choices, otherwise: Chooser = _simplest) -> Chooser:
    return lambda place, count: choices[place] if place in choices else otherwise(place, count)


def _halves(changes: list[_Option]) -> list[list[_Option]]:
    middle = len(changes) // 2
    return [changes[:middle], changes[middle:]] if middle else []
