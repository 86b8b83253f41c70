"""`--check`: run each function before and after the passes, and refuse a result that computes something else."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence

from tqdm import tqdm

from ..interpreter.changes import unchecked_changes
from ..interpreter.culprits import find_culprit
from ..interpreter.equivalence import compare, functions_of
from ..ir import Operation, RewriteError
from ..rewrite import Pass
from .streams import note

_MOST_LISTED = 20


def _progress(names: list[str]) -> Iterable[str]:
    if sys.stderr is None or sys.stderr.closed or not sys.stderr.isatty():
        return names
    return tqdm(names, "checking", unit=" functions", delay=1, leave=False, miniters=0)


def check(before: Operation, after: Operation, passes: Sequence[Pass], *, partial: bool) -> None:
    """Raises unless all that changed was run and computes the same. With `partial`, what cannot be run may change."""
    comparison = compare(before, after, progress=_progress)
    for name, reason in comparison.skipped.items():
        note(f"check: @{name} was not checked: {reason}")
    if comparison.differences:
        difference = comparison.differences[0]
        place: Operation = functions_of(before)[difference.function]
        who = "the passes changed"
        if culprit := find_culprit(before, passes, difference.function):
            who = f"--{culprit.pass_name} changed"
            if culprit.change:
                place = culprit.change.op
                who = f"in --{culprit.pass_name}, {culprit.change.author} on this '{place.name}' changed"
        others = [f"\nnote: also differs: {other}" for other in comparison.differences[1:]]
        error = RewriteError.at(place, f"{who} what is computed by {difference}")
        error.args = (f"{error}{''.join(others)}",)
        raise error
    if unchecked := unchecked_changes(before, after, comparison):
        listed = "; ".join(unchecked if len(unchecked) <= _MOST_LISTED else [*unchecked[:_MOST_LISTED], "and more"])
        problem = f"the passes changed what could not be run before and after: {listed}"
        if not partial:
            raise RewriteError(f"{problem}\nnote: --check=partial accepts that")
        note(f"check: {problem}")
    total = len(comparison.checked) + len(comparison.skipped)
    note(f"check: {len(comparison.checked)} of {total} functions were run before and after, and compute the same")
