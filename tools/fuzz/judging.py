"""The verdict on a program and a pipeline."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from itertools import zip_longest
from typing import NamedTuple

from shapedtypes.interpreter import ExecutionError

from .compiling import printed_by_each
from .luck import interpreted, why_lucky
from .passes import Passes
from .toolchain import Failure, optimize_each


class Outcome(Enum):
    SAME = "changed in its shaped ops, and prints the same"
    TIDIED = "changed only in constants and scalar ops, and prints the same"
    UNCHANGED = "left unchanged"
    UNRUNNABLE = "MLIR cannot run the original"
    DISPUTED = "MLIR and the interpreter disagree on the original"
    UNDEFINED = "the interpreter cannot run the original"
    PASS_FAILS = "a pass fails"
    INVALID = "MLIR's verifier refuses the output"
    BREAKS = "MLIR cannot run the output"
    DIFFERS = "the output prints other values"

    @property
    def is_fault(self) -> bool:
        return self not in (Outcome.SAME, Outcome.TIDIED, Outcome.UNCHANGED, Outcome.UNRUNNABLE, Outcome.DISPUTED)


class Case(NamedTuple):
    program: str
    flags: tuple[str, ...]
    first: tuple[str, ...] = ()
    """MLIR's passes to run before it lowers either program. Cases that are judged together have the same."""


class Verdict(NamedTuple):
    outcome: Outcome
    detail: str = ""


_Printed = list[str] | Failure


def judge(cases: Sequence[Case], passes: Passes) -> list[Verdict]:
    outputs, first = [passes.run(case.program, case.flags) for case in cases], cases[0].first if cases else ()
    originals = list(dict.fromkeys(case.program for case in cases))
    printed = dict(zip(originals, printed_by_each(originals, first), strict=True))
    changed = {
        n: output
        for n, (case, output) in enumerate(zip(cases, outputs, strict=True))
        if isinstance(output, str) and output.strip() != case.program.strip()
    }
    runnable = [n for n in changed if not isinstance(printed[cases[n].program], Failure)]
    after = dict(zip(runnable, printed_by_each([changed[n] for n in runnable], first), strict=True))
    unrun = [n for n in changed if not isinstance(after.get(n), list)]
    verified = dict(zip(unrun, optimize_each([changed[n] for n in unrun], []), strict=True))
    verdicts = []
    for n, (case, output) in enumerate(zip(cases, outputs, strict=True)):
        if isinstance(output, Failure):
            verdicts.append(Verdict(Outcome.PASS_FAILS, output.reason))
        elif isinstance(refusal := verified.get(n), Failure) and _is_valid(case.program):
            verdicts.append(Verdict(Outcome.INVALID, refusal.reason))
        else:
            verdicts.append(_compare(case, output, printed[case.program], after.get(n)))
    return verdicts


def _is_valid(program: str) -> bool:
    return isinstance(optimize_each([program], [])[0], str)


def _compare(case: Case, rewritten: str, before: _Printed, after: _Printed | None) -> Verdict:
    program = case.program
    try:
        expected = interpreted(program)
    except ExecutionError as error:
        return Verdict(Outcome.UNDEFINED, error.message)
    if isinstance(before, Failure):
        return Verdict(Outcome.UNRUNNABLE, before.reason)
    if expected != before:
        return Verdict(Outcome.DISPUTED, _difference(expected, before))
    if after is None:
        return Verdict(Outcome.UNCHANGED)
    if after != before and (reason := why_lucky(program, rewritten, case.first)):
        return Verdict(Outcome.DISPUTED, reason)
    if isinstance(after, Failure):
        return Verdict(Outcome.BREAKS, after.reason)
    if after != before:
        return Verdict(Outcome.DIFFERS, _difference(before, after))
    return Verdict(Outcome.TIDIED if _shaped_ops(rewritten) == _shaped_ops(program) else Outcome.SAME)


def _shaped_ops(program: str) -> list[str]:
    lines = re.sub(r"[%#][\w-]+", "", program).splitlines()
    return [line for line in lines if re.search("(tensor|memref|vector)<", line) and "arith.constant" not in line]


def _difference(expected: Sequence[str], found: Sequence[str]) -> str:
    pairs = enumerate(zip_longest(expected, found, fillvalue="missing"))
    return next(f"number {n} is {other}, not {wanted}" for n, (wanted, other) in pairs if wanted != other)
