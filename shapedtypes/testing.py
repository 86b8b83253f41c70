"""Assertions for the tests of a transform: that it leaves what a program computes as it was."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from .checking import Comparison, compare
from .checking.culprits import find_culprit
from .checking.runs import ArrayMap
from .checking.search import QUICK
from .ir import Operation, clone, verify
from .rewrite import Pass, Pattern, apply_patterns, observe, run_passes
from .syntax import parse_module

__all__ = ["assert_equivalent", "assert_preserved"]
__tracebackhide__ = True


def _program(given: Operation | str) -> Operation:
    if isinstance(given, str):
        return parse_module(given)
    verify(given)
    return given


def _is_under_deadline() -> bool:
    """Whether Hypothesis times this example. A long search would then fail a right rewrite, and others will follow."""
    hypothesis = sys.modules.get("hypothesis")
    return bool(hypothesis and hypothesis.currently_in_test_context() and hypothesis.settings().deadline is not None)


def _compare(
    old: Operation,
    new: Operation,
    seed: int,
    prove: bool,
    map_inputs: ArrayMap | None = None,
    map_results: ArrayMap | None = None,
) -> Comparison:
    return compare(
        old,
        new,
        seed=seed,
        prove=prove,
        map_inputs=map_inputs,
        map_results=map_results,
        effort=QUICK,
        is_brief=not prove and _is_under_deadline(),
    )


def assert_equivalent(
    before: Operation | str,
    after: Operation | str,
    *,
    seed: int = 0,
    prove: bool = False,
    map_inputs: ArrayMap | None = None,
    map_results: ArrayMap | None = None,
) -> None:
    """Fail unless each function of `before` runs, and gives the same results and buffers in `after`.

    Each is a module, a function or MLIR text. A function that cannot be run fails too, since nothing was shown of it,
    and with `prove` so does one that is only tested.

    The maps are for a rewrite that changes a signature. `map_inputs` is called with the arrays for `before`, and
    returns those for `after`. `map_results` is called with the results of `after` and then what its buffer arguments
    hold, and returns the same for `before`; it may leave out the buffers if `before` writes to none.
    """
    old, new = _program(before), _program(after)
    _assert_same(_compare(old, new, seed, prove, map_inputs, map_results), old, new, prove)


def assert_preserved(
    program: Operation | str,
    *rewrites: Pattern | Iterable[Pattern] | Pass,
    seed: int = 0,
    must_apply: bool = False,
    prove: bool = False,
) -> Operation:
    """Apply patterns or passes to a copy of a program, and fail unless that verifies and computes the same.

    Each argument is a step: a pattern, several that are applied together, or a pass. A failure names the pattern
    that made the difference. Returns the rewritten copy. With `must_apply`, it also fails if no pattern applied and no
    pass changed anything; the folds that run beside patterns do not count.
    """
    before = _program(program)
    passes, after = [_as_pass(rewrite) for rewrite in rewrites], clone(before)
    authors: set[str] = set()
    with observe(lambda change: authors.add(change.author)):
        run_passes(after, passes)
    if must_apply and not any(author.startswith("pattern '") for author in authors):
        has_pass = any(step is rewrite for step, rewrite in zip(passes, rewrites, strict=True))
        if not has_pass or str(after) == str(before):
            raise AssertionError(f"nothing was rewritten in:\n{before!s:.10000}")
    comparison, blame = _compare(before, after, seed, prove), ""
    if comparison.differences and (culprit := find_culprit(before, passes, comparison.differences[0], seed)):
        blame = f"the pass '{culprit.pass_name}' made this difference\n"
        if change := culprit.change:
            place = change.op.source_place
            blame = f"{change.author} made this difference, on a '{change.op.name}'{f' at {place}' if place else ''}\n"
    _assert_same(comparison, before, after, prove, blame)
    return after


def _as_pass(rewrite: Pattern | Iterable[Pattern] | Pass) -> Pass:
    if not isinstance(rewrite, Pattern | Iterable):
        return rewrite
    patterns = [rewrite] if isinstance(rewrite, Pattern) else list(rewrite)

    def patterns_applied(module: Operation) -> None:
        apply_patterns(module, patterns)

    return patterns_applied


def _assert_same(comparison: Comparison, before: Operation, after: Operation, prove: bool, blame: str = "") -> None:
    tested = {name: verdict for name, verdict in comparison.verdicts.items() if verdict.kind == "tested"}
    if comparison.differences:
        difference = comparison.differences[0]
        inputs = "".join(f"{line}\n" for line in difference.spell_inputs())
        problem = f"{difference}\n{blame}{inputs}"
    elif comparison.skipped:
        problem = "".join(f"@{name} could not be checked: {reason}\n" for name, reason in comparison.skipped.items())
    elif not comparison.checked:
        problem = "the program has no function with a body, so nothing was checked\n"
    elif prove and tested:
        problem = "".join(f"@{name} is only {verdict}\n" for name, verdict in tested.items())
    else:
        return
    raise AssertionError(f"{problem}\nbefore:\n{before!s:.10000}\n\nafter:\n{after!s:.10000}")
