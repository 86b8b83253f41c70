"""`--check`: run each function before and after the passes, and refuse a result that computes something else."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tqdm import tqdm

from ..interpreter.culprits import find_culprit
from ..interpreter.equivalence import compare, functions_of
from ..ir import Operation, RewriteError
from ..rewrite import Pass
from .common import say


def _progress(names: list[str]) -> Iterable[str]:
    return tqdm(names, "checking", unit=" functions", delay=1, leave=False, disable=None, miniters=0)


def check(before: Operation, after: Operation, passes: Sequence[Pass]) -> None:
    comparison = compare(before, after, progress=_progress)
    for name, reason in comparison.skipped.items():
        say(f"check: @{name} was not checked: {reason}")
    if comparison.differences:
        difference = comparison.differences[0]
        place: Operation = functions_of(before)[difference.function]
        who = "the passes changed"
        if culprit := find_culprit(before, passes, difference.function):
            who = f"--{culprit.pass_name} changed"
            if culprit.change:
                place, who = (
                    culprit.change.op,
                    f"in --{culprit.pass_name}, {culprit.change.author} on this '{culprit.change.op.name}' changed",
                )
        others = [f"\nnote: also differs: {other}" for other in comparison.differences[1:]]
        error = RewriteError(f"{who} what is computed by {difference}", place._origin, place.location)
        error.args = (f"{error}{''.join(others)}",)
        raise error
    total = len(comparison.checked) + len(comparison.skipped)
    say(f"check: {len(comparison.checked)} of {total} functions were run before and after, and compute the same")
