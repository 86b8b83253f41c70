"""Dice that write their choices on a tape, so that a program can be made again from a simpler tape."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import TypeAlias

from shapedtypes.strategies.dice import Dice

Tape: TypeAlias = "list[int | list[Tape]]"
"""Each entry is one choice, counted from its lowest option, or else a loop with a tape for each of its rounds."""


class TapeDice(Dice):
    """Chooses at random, or else as `script` says. Where a script does not fit, it takes the simplest option."""

    def __init__(self, random: Random | None = None, script: Tape | None = None) -> None:
        self._random, self._script = random, iter(script or ())
        self.tape: Tape = []

    def between(self, low: int, high: int) -> int:
        wanted = self._random.randint(0, high - low) if self._random else next(self._script, 0)
        choice = min(wanted, high - low) if isinstance(wanted, int) else 0
        self.tape.append(choice)
        return low + choice

    def rounds(self, least: int, most: int) -> Iterator[None]:
        wanted = self._random.randint(least, most) if self._random else next(self._script, 0)
        scripts: list[Tape] = [[]] * (wanted if self._random else 0) if isinstance(wanted, int) else wanted[:most]
        loop: list[Tape] = []
        outer = self._script, self.tape
        self.tape.append(loop)
        try:
            for script in [*scripts, *[[]] * (least - len(scripts))]:
                self._script, self.tape = iter(script), []
                loop.append(self.tape)
                yield
        finally:
            self._script, self.tape = outer


def without_a_round(tape: Tape) -> Iterator[Tape]:
    """The tape with one round of a loop left out, outer loops first."""
    loops = [(at, entry) for at, entry in enumerate(tape) if isinstance(entry, list)]
    for at, loop in reversed(loops):
        for n in reversed(range(len(loop))):
            yield [*tape[:at], [*loop[:n], *loop[n + 1 :]], *tape[at + 1 :]]
    for at, loop in loops:
        for n, inner in enumerate(loop):
            for simpler in without_a_round(inner):
                yield [*tape[:at], [*loop[:n], simpler, *loop[n + 1 :]], *tape[at + 1 :]]


def with_a_lower_choice(tape: Tape) -> Iterator[Tape]:
    for at, entry in enumerate(tape):
        if isinstance(entry, int):
            for lower in range(min(entry, 2)):
                yield [*tape[:at], lower, *tape[at + 1 :]]
            continue
        for n, inner in enumerate(entry):
            for simpler in with_a_lower_choice(inner):
                yield [*tape[:at], [*entry[:n], simpler, *entry[n + 1 :]], *tape[at + 1 :]]
