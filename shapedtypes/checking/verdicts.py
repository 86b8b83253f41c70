"""What a comparison found."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..interpreter.data import Array, as_array
from .runs import Trial

_MOST_SHOWN = 64  # elements of one input


def spell_array(array: Array) -> str:
    flat = array.ravel()
    if flat.size > 1 and flat.tobytes() == flat[:1].tobytes() * flat.size:
        return f"all {flat[0]}"
    with np.printoptions(threshold=_MOST_SHOWN, edgeitems=2, linewidth=sys.maxsize, floatmode="unique"):
        return " ".join(str(array).split())


@dataclass(frozen=True)
class Difference:
    """How one function differs. One whose signature changed has no trial that shows it."""

    function: str
    description: str
    trial: Trial | None = None

    @property
    def inputs(self) -> list[Array]:
        return [] if self.trial is None else [as_array(data) for data in self.trial.inputs]

    def spell_inputs(self) -> list[str]:
        """A line for each input. A large one is cut short."""
        return [
            f"input {number}: {spell_array(array)}" + (f", in shape {list(array.shape)}" if array.ndim else "")
            for number, array in enumerate(self.inputs)
        ]

    def __str__(self) -> str:
        return f"@{self.function}: {self.description}"


@dataclass(frozen=True)
class Verdict:
    """What is known of one function."""

    kind: Literal["proved", "tested", "differs", "not checked"]
    reason: str
    notes: Sequence[str] = ()
    """What the verdict does not cover, such as ops that never ran."""
    difference: Difference | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}" + "".join(f"\n  note: {note}" for note in self.notes)


@dataclass
class Comparison:
    """The verdict on each function, by its name."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    helpers: set[str] = field(default_factory=set)
    """The private functions that have no verdict of their own, since those of their callers cover them."""

    @property
    def checked(self) -> list[str]:
        """The functions that are proved or tested."""
        return [name for name, verdict in self.verdicts.items() if verdict.kind in ("proved", "tested")]

    @property
    def skipped(self) -> dict[str, str]:
        """The functions that are not checked, each with the reason."""
        return {name: verdict.reason for name, verdict in self.verdicts.items() if verdict.kind == "not checked"}

    @property
    def differences(self) -> list[Difference]:
        return [verdict.difference for verdict in self.verdicts.values() if verdict.difference is not None]
