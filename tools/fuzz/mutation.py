"""Plant slips in what the passes make of random programs, and see whether the checker finds those that matter.

MLIR's compiled code says which slips change a value. The checker sees only `@f`, and must find inputs of its own.
"""

from __future__ import annotations

import argparse
import io
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from tqdm import tqdm

import shapedtypes
from shapedtypes.checking import compare
from shapedtypes.checking.programs import functions_of
from shapedtypes.checking.proof import prove
from shapedtypes.checking.runs import Pair, Trial
from shapedtypes.checking.search import QUICK, THOROUGH, Search
from shapedtypes.dialects.func import FuncOp
from shapedtypes.interpreter import ExecutionError, run
from shapedtypes.syntax import parse_module

from .compiling import printed_by_each
from .passes import Passes
from .rounds import draw
from .slips import KINDS, Slip, plant

_BATCH = 5
_SLIPS_PER_PROGRAM = 16
_MOST_STEPS = 50_000
_LEAST_CAUGHT = 0.99
_MISSED = "tested", "not checked", "proved"


class Finding(NamedTuple):
    """The verdict on one output of the passes, with or without a slip."""

    name: str
    before: str
    after: str
    kind: str
    """That of the slip, or "none"."""
    outcome: str
    detail: str = ""

    @property
    def is_suspect(self) -> bool:
        return self.outcome == "differs" if self.kind == "none" else self.outcome in _MISSED


def _rewritten(seed: int, numbers: range) -> dict[str, tuple[str, str, list[str]]]:
    """The programs that the passes change, and that MLIR runs alike before and after, with what they print."""
    pairs = {}
    with closing(Passes(Path(shapedtypes.__file__).parents[1])) as passes:
        for number in numbers:
            case, _ = draw(seed, number)
            before = passes.run(case.program, ["--mlir-print-local-scope"])
            after = passes.run(case.program, [*case.flags, "--mlir-print-local-scope"])
            if isinstance(before, str) and isinstance(after, str) and before != after and "func.func @f" in after:
                pairs[f"{seed}-{number}"] = before, after
    printed = printed_by_each([program for pair in pairs.values() for program in pair])
    return {
        name: (*pair, old)
        for (name, pair), old, new in zip(pairs.items(), printed[::2], printed[1::2], strict=True)
        if isinstance(old, list) and old == new
    }


def _verdict_on_slip(old: FuncOp, trials: Sequence[Trial], slip: Slip, seed: int) -> str:
    """The proof is tried whatever the search finds, which in a check would stop most slips before they got to it."""
    new = functions_of(parse_module(slip.program))["f"]
    if trials and prove(Pair(old, new), trials, seed, THOROUGH).holds:
        return "proved"
    try:
        return "tested" if Search("f", Pair(old, new), seed, THOROUGH).run() is None else "differs"
    except ExecutionError:
        return "not checked"


def _is_defined(program: str) -> bool:
    """Compiled code with undefined behaviour may print anything or hang, and a slip of that kind is easy to catch."""
    try:
        run(parse_module(program), function="main", output=io.StringIO(), max_steps=_MOST_STEPS)
    except ExecutionError:
        return False
    return True


def _trials_for(function: FuncOp, seed: int) -> list[Trial]:
    search = Search("f", Pair(function, function), seed, 8 * QUICK)
    with suppress(ExecutionError):
        search.run()
    return search.trials


def run_programs(seed: int, numbers: range) -> list[Finding]:
    findings = []
    for name, (before, after, expected) in _rewritten(seed, numbers).items():
        original = parse_module(before)
        verdict = compare(original, parse_module(after), prove=True, seed=seed, functions=["f"]).verdicts["f"]
        findings.append(Finding(name, before, after, "none", verdict.kind, verdict.reason))
        old, slips = functions_of(original)["f"], plant(after, Random(name), _SLIPS_PER_PROGRAM)
        trials, defined = _trials_for(old, seed), [slip for slip in slips if _is_defined(slip.program)]
        findings += [Finding(name, before, s.program, s.kind, "unrunnable") for s in slips if s not in defined]
        for slip, printed in zip(defined, printed_by_each([slip.program for slip in defined]), strict=True):
            if not isinstance(printed, list) or printed == expected:
                outcome = "harmless" if printed == expected else "unrunnable"
            else:
                outcome = _verdict_on_slip(old, trials, slip, seed)
                # Another program of the batch may have written to this one's memory.
                if outcome != "differs" and printed_by_each([slip.program]) == [expected]:
                    outcome = "harmless"
            findings.append(Finding(name, before, slip.program, slip.kind, outcome, slip.line))
    return findings


def _report(found: Finding, number: int, folder: Path | None) -> None:
    print(f"{found.name}, slip {found.kind}: {found.outcome}: {found.detail}", flush=True)
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
        for side, text in ("before", found.before), ("after", found.after):
            (folder / f"{found.name}-{number}-{side}.mlir").write_text(text, encoding="utf-8")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz.mutation", description=__doc__)
    parser.add_argument("--programs", type=int, default=200, metavar="N", help="how many to draw (default: 200)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="by default one for each core")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write the two files of each wrong verdict there")
    parser.add_argument("--list-tested", action="store_true", help="also report outputs that are right but not proved")
    options, started = parser.parse_args(arguments), time.monotonic()
    tasks = [range(start, min(start + _BATCH, options.programs)) for start in range(0, options.programs, _BATCH)]
    counts = Counter[tuple[str, str]]()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(run_programs, options.seed), tasks)
        for findings in tqdm(results, total=len(tasks), unit=" batches", disable=None, leave=False):
            for number, found in enumerate(findings):
                counts[found.kind, found.outcome] += 1
                if found.is_suspect or (options.list_tested and found.kind == "none" and found.outcome != "proved"):
                    _report(found, number, options.save)
    outcomes = "unrunnable", "harmless", "differs", *_MISSED
    print(f"{'slip':10}", *[f"{outcome:>12}" for outcome in outcomes])
    for kind in "none", *KINDS:
        print(f"{kind:10}", *[f"{counts[kind, outcome]:12}" for outcome in outcomes])
    totals = {outcome: sum(counts[kind, outcome] for kind in KINDS) for outcome in outcomes}
    changing, blamed = totals["differs"] + sum(totals[outcome] for outcome in _MISSED), counts["none", "differs"]
    print(
        f"{sum(totals.values())} slips in {time.monotonic() - started:.0f} s; {changing} change a value, of which "
        f"{totals['differs']} are caught and {totals['proved']} proved; {blamed} outputs with no slip are blamed"
    )
    return int(not changing or totals["differs"] < _LEAST_CAUGHT * changing or totals["proved"] > 0 or blamed > 0)


if __name__ == "__main__":
    sys.exit(main())
