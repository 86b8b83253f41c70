"""Draw random programs and pipelines, have MLIR compile each program before and after, and compare what they print."""

from __future__ import annotations

import argparse
import gc
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tqdm import tqdm

import shapedtypes

from .judging import Outcome
from .rounds import run_cases, run_shrink
from .shrinking import Finding, signature
from .toolchain import find_tool

_MOST_PER_TASK = 250
_LISTS = {"disputed": Outcome.DISPUTED, "unrunnable": Outcome.UNRUNNABLE}


def _options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    add = parser.add_argument
    add("--programs", type=int, default=1000, metavar="N", help="how many to draw (default: 1000)")
    add("--seed", type=int, default=random.randrange(10**9), help="by default, a fresh one")
    add("--first", type=int, default=0, metavar="N", help="the number of the first program (default: 0)")
    add("--jobs", type=int, default=os.cpu_count(), metavar="N", help="processes (default: one for each core)")
    add("--checkout", type=Path, default=Path(shapedtypes.__file__).parents[1], metavar="DIR", help="whose passes run")
    add("--canonicalize", action="store_true", help="have MLIR canonicalize each program before it lowers it")
    add("--shrink", type=int, default=3, metavar="N", help="how many findings to shrink (default: 3)")
    add("--save", type=Path, metavar="DIR", help="write each finding there, and print no program")
    add("--list", choices=_LISTS, action="append", default=[], help="report these too, which are no faults")
    options = parser.parse_args(arguments)
    if options.programs < 1 or options.jobs < 1 or options.shrink < 0:
        parser.error("--programs and --jobs must be at least 1, and --shrink at least 0")
    if not (options.checkout / "shapedtypes" / "__init__.py").is_file():
        parser.error(f"{options.checkout} has no package shapedtypes")
    try:
        find_tool("mlir-opt"), find_tool("mlir-runner")
    except FileNotFoundError as error:
        parser.error(str(error))
    return options


def _report(name: str, found: Finding, folder: Path | None, *, is_shrunk: bool) -> None:
    problem, flags = f"{found.verdict.outcome.value}: {found.verdict.detail}", " ".join(found.case.flags)
    text = f"// {problem}\n// FLAGS: {flags}\n{found.case.program}"
    tqdm.write(f"{name}{' shrunk' * is_shrunk}: {problem} [{flags}]")
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}{'-shrunk' * is_shrunk}.mlir").write_text(text + "\n", encoding="utf-8")
    elif is_shrunk:
        tqdm.write(text)
    sys.stdout.flush()


def _varied(findings: dict[str, Finding]) -> list[str]:
    """The shortest of each signature, then the second shortest of each, and so on."""
    seen, ranks = Counter[object](), {}
    for name in sorted(findings, key=lambda name: len(findings[name].case.program)):
        ranks[name] = seen[signature(findings[name].verdict)]
        seen[signature(findings[name].verdict)] += 1
    return sorted(ranks, key=ranks.__getitem__)


def main(arguments: Sequence[str] | None = None) -> int:
    options, started = _options(arguments), time.monotonic()
    numbers = range(options.first, options.first + options.programs)
    size = min(_MOST_PER_TASK, -(-len(numbers) // options.jobs))
    tasks = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    counts, findings = Counter[Outcome](), dict[str, Finding]()
    listed = [_LISTS[name] for name in options.list]
    print(f"seed {options.seed}, passes of {options.checkout}", flush=True)
    with ProcessPoolExecutor(options.jobs, initializer=gc.set_threshold, initargs=(50_000,)) as pool:
        first = ("--canonicalize",) if options.canonicalize else ()
        results = pool.map(partial(run_cases, options.checkout, options.seed, first), tasks)
        with tqdm(total=len(numbers), unit=" programs", disable=None, leave=False) as progress:
            for result in results:
                for number, found in result.items():
                    counts[found.verdict.outcome] += 1
                    if found.verdict.outcome.is_fault or found.verdict.outcome in listed:
                        findings[f"{options.seed}-{number}"] = found
                        _report(f"{options.seed}-{number}", found, options.save, is_shrunk=False)
                progress.update(len(result))
        faults = sum(count for outcome, count in counts.items() if outcome.is_fault)
        print(f"{len(numbers)} programs in {time.monotonic() - started:.0f} s, faults: {faults}")
        print(*[f"{counts[outcome]:8}  {outcome.value}" for outcome in Outcome], sep="\n", flush=True)
        names = _varied(findings)[: options.shrink]
        shrunk = pool.map(partial(run_shrink, options.checkout), [findings[name] for name in names])
        for name, found in zip(names, shrunk, strict=True):
            _report(name, found, options.save, is_shrunk=True)
    if 3 * (counts[Outcome.SAME] + faults) < len(numbers):
        print("error: fewer than a third of the programs were changed and compared", file=sys.stderr)
        return 1
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
