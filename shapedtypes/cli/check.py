"""`--check`: run each function before and after the passes, and refuse a result that computes something else."""

from __future__ import annotations

from collections.abc import Sequence

from ..checking import Comparison, compare
from ..checking.changes import unchecked_changes, uncovered_changes
from ..checking.culprits import find_culprit
from ..checking.programs import functions_of
from ..ir import Operation, RewriteError
from ..rewrite import Pass
from .progress import counting_steps
from .streams import note

_MOST_LISTED = 20


def check(before: Operation, after: Operation, passes: Sequence[Pass], *, partial: bool, prove: bool) -> None:
    """Raises unless all that changed was run and computes the same. With `partial`, what cannot be run may change."""
    with counting_steps("checking") as progress:
        comparison = compare(before, after, prove=prove, progress=progress)
    for name, verdict in comparison.verdicts.items():
        if verdict.kind == "not checked":
            note(f"check: @{name} was not checked: {verdict.reason}")
        elif verdict.kind != "differs" and (prove or verdict.notes):
            note(f"check: @{name}: {verdict}")
    if comparison.differences:
        raise _blame(before, passes, comparison)
    if unchecked := unchecked_changes(before, after, comparison):
        problem = f"the passes changed what could not be run before and after: {_listed(unchecked)}"
        if not partial:
            raise RewriteError(f"{problem}\nnote: --check=partial accepts that")
        note(f"check: {problem}")
    proved = [name for name, verdict in comparison.verdicts.items() if verdict.kind == "proved"]
    if prove and (unproved := uncovered_changes(before, after, [*proved, *comparison.helpers])):
        problem = f"the passes changed what was tested but could not be proved: {_listed(unproved)}"
        raise RewriteError(f"{problem}\nnote: --check accepts that")
    counts = f"{len(comparison.checked)} of {len(comparison.verdicts)} functions"
    note(f"check: {counts} were run before and after, and compute the same" + f"; {len(proved)} proved" * prove)


def _listed(changes: Sequence[str]) -> str:
    return "; ".join(changes if len(changes) <= _MOST_LISTED else [*changes[:_MOST_LISTED], "and more"])


def _blame(before: Operation, passes: Sequence[Pass], comparison: Comparison) -> RewriteError:
    difference, *others = comparison.differences
    place: Operation = functions_of(before)[difference.function]
    who = "the passes changed"
    if culprit := find_culprit(before, passes, difference):
        who = f"--{culprit.pass_name} changed"
        if culprit.change:
            place = culprit.change.op
            who = f"in --{culprit.pass_name}, {culprit.change.author} on this '{place.name}' changed"
    notes = [*difference.spell_inputs(), *[f"also differs: {other}" for other in others]]
    error = RewriteError.at(place, f"{who} what is computed by {difference}")
    error.args = ("\nnote: ".join([str(error), *notes]),)
    return error
