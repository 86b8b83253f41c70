"""Giving each function of a program its verdict."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from numpy.typing import ArrayLike

from ..dialects import func, memref
from ..dialects.func import FuncOp
from ..interpreter.arguments import as_data
from ..interpreter.errors import ExecutionError, InputError
from ..interpreter.machine import Machine
from ..interpreter.running import placing_errors_at
from ..ir import Operation, structurally_equal
from ..ir.caching import remembering
from . import proof
from .programs import functions_of, is_private, ops_reached_from, summary
from .runs import ArrayMap, Pair, Progress, Trial
from .search import THOROUGH, Search
from .shrinking import shrunk
from .verdicts import Comparison, Difference, Verdict


def compare(
    before: Operation,
    after: Operation,
    *,
    prove: bool = False,
    seed: int = 0,
    functions: Collection[str] | None = None,
    inputs: Mapping[str, Sequence[ArrayLike]] | None = None,
    map_inputs: ArrayMap | None = None,
    map_results: ArrayMap | None = None,
    effort: int = THOROUGH,
    is_brief: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """Compare each function of `before`, or those that are named, with the one of its name in `after`.

    `inputs` has arguments to try first, by the name of the function. `effort` is the number of steps after which the
    search draws no more, and a brief search also ends once it has tried each style of input. A private function is
    judged by its callers, if one of them can be run.
    """
    comparison, olds, news = Comparison(), functions_of(before), functions_of(after)
    names = {function: name for name, function in olds.items()}
    given = {name: [_given_trial(olds[name], arrays)] for name, arrays in (inputs or {}).items()}
    for name in _callers_first(olds) if functions is None else functions:
        old, new = olds[name], news.get(name)
        is_helper = is_private(old) and functions is None
        is_mapped = not is_helper and (map_inputs is not None or map_results is not None)
        if is_helper and name in comparison.helpers:
            continue
        if new is None or (new.function_type is not old.function_type and not is_mapped):
            if is_helper:
                continue
            change = "it is gone" if new is None else f"its type is now {new.function_type}"
            verdict = _differs(Difference(name, change))
        else:
            pair = Pair(old, new, *((map_inputs, map_results) if is_mapped else (None, None)), progress)
            needed = 0 if not prove and _is_unchanged(pair) else effort
            try:
                with remembering():
                    search = Search(name, pair, seed, needed, is_brief=is_brief)
                    verdict = _verdict(search, given.get(name, []), seed, prove)
            except ExecutionError as error:
                verdict = Verdict("not checked", summary(error))
        comparison.verdicts[name] = verdict
        if verdict.kind != "not checked":
            reached = [op for op in ops_reached_from(old) if isinstance(op, FuncOp) and is_private(op)]
            comparison.helpers |= {names[op] for op in reached if op in names} - comparison.verdicts.keys()
    return comparison


def _is_unchanged(pair: Pair) -> bool:
    """Then a few runs, which show that it can be run, are all that a search can add."""
    names_symbols = any(isinstance(op, func.CallOp | func.ConstantOp | memref.GetGlobalOp) for op in pair.old_ops)
    return not pair.is_mapped and not names_symbols and structurally_equal(pair.old, pair.new)


def _callers_first(functions: Mapping[str, FuncOp]) -> list[str]:
    """The public functions in their order, and then the private ones, those that reach more ops first."""
    private = [name for name, function in functions.items() if is_private(function)]
    public = [name for name, function in functions.items() if not is_private(function)]
    return public + sorted(private, key=lambda name: -len(ops_reached_from(functions[name])))


def _given_trial(function: FuncOp, arrays: Sequence[ArrayLike]) -> Trial:
    types, machine = function.function_type.inputs, Machine()
    with placing_errors_at(function):
        if len(arrays) != len(types):
            raise InputError(f"takes {len(types)} inputs, not {len(arrays)}")
        return Trial([as_data(machine, n, *pair) for n, pair in enumerate(zip(arrays, types, strict=True))])


def _differs(difference: Difference) -> Verdict:
    return Verdict("differs", difference.description, difference=difference)


def _verdict(search: Search, given: Sequence[Trial], seed: int, prove: bool) -> Verdict:
    if difference := search.run(given):
        return _differs(shrunk(search, difference))
    outcome = proof.prove(search.pair, search.trials, seed, search.effort) if prove else None
    if outcome is not None and outcome.holds:
        return Verdict("proved", outcome.reason, search.coverage.notes())
    if outcome is not None and outcome.lead is not None and (difference := search.run_like(outcome.lead)):
        return _differs(shrunk(search, difference))
    count = len(search.trials)
    tested = f"the same on {count} set{'s' * (count != 1)} of inputs"
    return Verdict("tested", tested if outcome is None else f"{tested}; not proved: {outcome.reason}", search.notes())
