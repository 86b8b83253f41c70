"""From a case to a small one with the same verdict: fewer passes, then a simpler tape, then fewer ops."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from .judging import Case, Outcome, Verdict, judge
from .passes import Passes
from .programs import closed_program
from .tapes import Tape, TapeDice, with_a_lower_choice, without_a_round
from .trimming import without_an_op, without_unused_arguments

_BATCH = 8


class Finding(NamedTuple):
    case: Case
    tape: Tape
    verdict: Verdict


def signature(verdict: Verdict) -> tuple[Outcome, str]:
    """What verdicts with one cause are likely to share."""
    is_about_values = verdict.outcome in (Outcome.DIFFERS, Outcome.DISPUTED)
    return verdict.outcome, "" if is_about_values else re.sub(r"<.*>|\(.*\)|\[.*\]|\d+", "_", verdict.detail)


def _shorter_pipelines(found: Finding) -> Iterator[Finding]:
    flags = found.case.flags
    for n, flag in enumerate(flags):
        yield found._replace(case=found.case._replace(flags=(*flags[:n], *flags[n + 1 :])))
        if "=" in flag:
            yield found._replace(case=found.case._replace(flags=(*flags[:n], flag.partition("=")[0], *flags[n + 1 :])))


def _replayed(found: Finding, scripts: Iterable[Tape]) -> Iterator[Finding]:
    for script in scripts:
        dice = TapeDice(script=script)
        yield found._replace(case=found.case._replace(program=closed_program(dice)), tape=dice.tape)


def _fewer_rounds(found: Finding) -> Iterator[Finding]:
    return _replayed(found, without_a_round(found.tape))


def _lower_choices(found: Finding) -> Iterator[Finding]:
    return _replayed(found, with_a_lower_choice(found.tape))


def _fewer_ops(found: Finding) -> Iterator[Finding]:
    return (found._replace(case=found.case._replace(program=text)) for text in without_an_op(found.case.program))


def _fewer_arguments(found: Finding) -> Iterator[Finding]:
    yield found._replace(case=found.case._replace(program=without_unused_arguments(found.case.program)))


def _size(case: Case) -> tuple[int, int, int]:
    return len("".join(case.flags)), case.program.count("\n"), len(case.program)


def _sweep(best: Finding, simplify: Callable[[Finding], Iterator[Finding]], passes: Passes) -> Finding:
    """Go through the candidates once. After one that holds, go on at the same place among its own candidates."""
    seen = set[Case]()
    candidates: Iterator[tuple[int, Finding]] = enumerate(simplify(best))
    while True:
        fresh = ((n, found) for n, found in candidates if _size(found.case) < _size(best.case))
        batch = list(islice(((n, found) for n, found in fresh if found.case not in seen), _BATCH))
        if not batch:
            return best
        seen.update(found.case for _, found in batch)
        verdicts = judge([found.case for _, found in batch], passes)
        held = [
            (n, found._replace(verdict=verdict))
            for (n, found), verdict in zip(batch, verdicts, strict=True)
            if signature(verdict) == signature(best.verdict)
        ]
        if held:
            tried, best = held[0][0], min([found for _, found in held], key=lambda found: _size(found.case))
            candidates = islice(enumerate(simplify(best)), tried, None)


def shrink(found: Finding, passes: Passes) -> Finding:
    on_tapes = (_fewer_rounds, _lower_choices, _fewer_rounds)
    on_text = (_fewer_ops, _fewer_arguments, _fewer_ops)  # last, since no tape gives their results
    for simplify in (_shorter_pipelines, *on_tapes, *on_text, _shorter_pipelines):
        found = _sweep(found, simplify, passes)
    return found
