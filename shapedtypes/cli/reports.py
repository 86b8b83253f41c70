"""What `shapedtypes-opt` says on standard error about its passes: dumps, diffs and the rank report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext

from ..ir import ELEMENTWISE, SEALED, Effect, Operation, UnregisteredOp
from ..rewrite import Change, Pass, explain, observe, run_passes
from ..rewrite.passes import pass_name
from ..transforms._left_alone import reasons_for_leaving
from ..types.shaped import MemRefType, ShapedType, VectorType
from .common import Timer, table
from .diffs import unified_diff
from .streams import say


def _works(op: Operation, types: Sequence[ShapedType]) -> bool:
    """Whether it computes or moves elements. Casts and views are free."""
    from ..dialects import func, linalg, scf, vector  # which only a report needs

    if ELEMENTWISE in op.traits or op.name.partition(".")[0] == "linalg":
        return True
    if isinstance(op, linalg.StructuredOp | scf.ForOp | vector.MaskableOp | vector.TransposeOp | vector.ScatterOp):
        return True
    is_access = not (op.regions or isinstance(op, func.CallOp | UnregisteredOp)) and op.effect() is not Effect.NONE
    return is_access and {VectorType, MemRefType} <= set(map(type, types))


def working_ops(module: Operation) -> Iterator[tuple[Operation, list[ShapedType]]]:
    """The ops that count towards the total rank, with their shaped operand and result types."""
    for op in module.walk():
        types = [found for found in (*op.operand_types, *op.result_types) if isinstance(found, ShapedType)]
        if types and not op.is_terminator and _works(op, types):
            yield op, types


def total_rank(module: Operation) -> int:
    return sum(found.rank for _, types in working_ops(module) for found in types)


def run_reported(
    module: Operation,
    passes: Sequence[Pass],
    show: Callable[[Operation], str],
    timer: Timer,
    *,
    dump: bool,
    diff: bool,
    report: bool,
) -> None:
    """Run the passes one by one, and say what was asked for about each."""
    rows: list[tuple[object, ...]] = [("pass", "total rank", "rewrites")]
    text, rank = show(module) if diff else "", total_rank(module) if report else 0
    left: list[tuple[object, ...]] = []
    for step in passes:
        name, changes = pass_name(step), Counter[str]()

        def count(change: Change, changes: Counter[str] = changes) -> None:
            changes[change.op.name if change.author.startswith("pattern") else "clean-ups"] += 1

        with timer.span(name), observe(count) if report else nullcontext(), reasons_for_leaving() as reasons:
            run_passes(module, [step])
        earlier, text = text, show(module) if dump or diff else ""
        if dump:
            say(f"// -----// IR Dump After {name} //----- //\n{text}")
        if diff:
            hunks = "\n".join(unified_diff(earlier.splitlines(), text.splitlines()))
            say(f"--- before --{name}\n+++ after --{name}\n{hunks}" if hunks else f"// --{name} changed nothing")
        if report:
            counted = sorted(changes.most_common(), key=lambda entry: entry[0] == "clean-ups")
            before, rank = rank, total_rank(module)
            rows.append((f"--{name}", f"{before} -> {rank}", ", ".join(f"{n} {what}" for what, n in counted) or "none"))
            left += [(f"--{name}", _place(op), op.name, reasons[op]) for op in module.walk() if op in reasons]
    if report:
        say(table(rows if passes else [*rows, ("(none)", rank, "none")]))
        if left:
            say(f"\ncalls and loops left: {len(left)}\n{table(left)}")
        _report_left_alone(module)


def _place(op: Operation) -> str:
    return op.source_place or "?"


def _report_left_alone(module: Operation) -> None:
    from ..transforms.reduction import reduce_rank_patterns

    patterns, rows = reduce_rank_patterns(), []
    for op, types in working_ops(module):
        if with_unit := next((found for found in types if found.unit_dims), None):
            subject = op.parent if op.parent and SEALED in op.parent.traits else op
            outcomes = explain(subject, patterns)
            matching = [name for name, reason in outcomes.items() if reason is None]
            reasons = "; ".join(dict.fromkeys(filter(None, outcomes.values()))) or "no pattern reduces this op"
            reason = f"--reduce-rank would apply {matching[0]}" if matching else reasons
            rows.append((_place(op), op.name, with_unit, reason))
    say(f"\nops left with a unit dim: {len(rows)}" + (f"\n{table(rows)}" if rows else ""))
