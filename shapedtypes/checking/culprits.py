"""Finding the one change, among all that some passes make, after which a function computes something else."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..ir import IRError, Operation, clone, verify
from ..rewrite import Change, Pass, observe
from ..rewrite.passes import pass_name
from .programs import functions_of
from .runs import Pair
from .search import THOROUGH, Search
from .verdicts import Difference


class Culprit(NamedTuple):
    """The pass, and the change within it, after which a function first differs."""

    pass_name: str
    change: Change | None


class _Enough(BaseException):
    """Stops a replay. It is no `Exception`, so that no pass can take it for an error of its own."""


def find_culprit(before: Operation, passes: Sequence[Pass], difference: Difference, seed: int = 0) -> Culprit | None:
    """Replay the passes on copies of the program, and bisect the changes of the first one that makes the difference."""
    function, trial = difference.function, difference.trial
    original = functions_of(before)[function]

    def differs(program: Operation) -> bool:
        new = functions_of(program).get(function)
        try:
            verify(program)
            if new is None or new.function_type is not original.function_type:
                return True
            search = Search(function, Pair(original, new), seed, THOROUGH)
            return trial is not None and search.judge(trial).difference is not None
        except IRError:
            return False

    def replay(start: Operation, step: Pass, limit: int | None) -> tuple[Operation, list[Change]]:
        program, changes = clone(start), list[Change]()

        def count(change: Change) -> None:
            changes.append(change)
            if len(changes) == limit:
                raise _Enough

        with suppress(_Enough), observe(count):
            step(program)
        return program, changes

    start = before
    for step in passes:
        end, changes = replay(start, step, None)
        if differs(end):
            good, bad = 0, len(changes)
            while bad - good > 1:
                middle = (good + bad) // 2
                good, bad = (good, middle) if differs(replay(start, step, middle)[0]) else (middle, bad)
            return Culprit(pass_name(step), changes[bad - 1] if changes else None)
        start = end
    return None
