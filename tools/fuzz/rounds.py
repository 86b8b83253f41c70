"""The work of one process: drawing and judging a batch of numbered cases, and shrinking one."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from random import Random

from .judging import Case, judge
from .passes import Passes
from .pipelines import random_pipeline
from .programs import closed_program
from .shrinking import Finding, shrink
from .tapes import Tape, TapeDice

_BATCH = 50


def draw(seed: int, number: int, first: tuple[str, ...] = ()) -> tuple[Case, Tape]:
    """The same for the same seed and number, however a run is split among processes."""
    random = Random(f"{seed} {number}")
    flags, dice = random_pipeline(random), TapeDice(random)
    return Case(closed_program(dice), flags, first), dice.tape


def run_cases(checkout: Path, seed: int, first: tuple[str, ...], numbers: range) -> dict[int, Finding]:
    findings = {}
    with closing(Passes(checkout)) as passes:
        for start in range(0, len(numbers), _BATCH):
            drawn = {number: draw(seed, number, first) for number in numbers[start : start + _BATCH]}
            verdicts = judge([case for case, _ in drawn.values()], passes)
            for (number, (case, tape)), verdict in zip(drawn.items(), verdicts, strict=True):
                # Another program of the batch may have written to this one's memory.
                alone = judge([case], passes)[0] if verdict.outcome.is_fault else verdict
                findings[number] = Finding(case, tape, alone)
    return findings


def run_shrink(checkout: Path, found: Finding) -> Finding:
    with closing(Passes(checkout)) as passes:
        return shrink(found, passes)
