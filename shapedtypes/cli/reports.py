"""`--report`: what each pass rewrote, the total rank, and why ops were left as they are."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from ..ir import ELEMENTWISE, SEALED, Effect, Operation, UnregisteredOp
from ..rewrite import Change, Pattern, explain, observe
from ..rewrite.changes import patterns_in_use
from ..rewrite.greedy import rewritable_ops
from ..transforms._notes import taking_notes
from ..types.shaped import MemRefType, ShapedType, VectorType
from .common import table
from .pipeline import Step
from .streams import say

_MOST_PLACES = 5  # for one reason of one pattern, which may be tried on every op


def _works(op: Operation, types: Sequence[ShapedType]) -> bool:
    """Whether it computes or moves elements. Casts and views are free."""
    from ..dialects import func, linalg, scf, vector  # which only a report needs

    if isinstance(op, UnregisteredOp):
        return op.name.startswith("linalg.")
    if isinstance(op, linalg.StructuredOp | linalg.PackOp | linalg.UnPackOp | linalg.SoftmaxOp | scf.ForOp):
        return True
    if ELEMENTWISE in op.traits or isinstance(op, vector.MaskableOp | vector.TransposeOp | vector.ScatterOp):
        return True
    is_access = not (op.regions or isinstance(op, func.CallOp)) and op.effect() is not Effect.NONE
    return is_access and {VectorType, MemRefType} <= set(map(type, types))


def working_ops(module: Operation) -> Iterator[tuple[Operation, list[ShapedType]]]:
    """The ops that count towards the total rank, with their shaped operand and result types."""
    for op in module.walk():
        types = [found for found in (*op.operand_types, *op.result_types) if isinstance(found, ShapedType)]
        if types and not op.is_terminator and _works(op, types):
            yield op, types


def total_rank(module: Operation) -> int:
    return sum(found.rank for _, types in working_ops(module) for found in types)


class Report:
    """Gathers what the steps of a pipeline do, each perhaps to many functions, and says it at the end."""

    def __init__(self, module: Operation, steps: Sequence[Step], loaded: Iterable[Pattern]) -> None:
        self.module, self.steps, self.first_rank = module, steps, total_rank(module)
        self.unused = dict.fromkeys(_users_own(loaded))
        self.rank_changes = Counter[Step]()
        self.rewrites: dict[Step, Counter[str]] = defaultdict(Counter)
        self.left: list[tuple[object, ...]] = []
        self.choices: list[tuple[object, ...]] = []
        self.unmatched: dict[tuple[str, str], dict[Operation, None]] = defaultdict(dict)

    @contextmanager
    def watching(self, root: Operation, step: Step) -> Iterator[None]:
        def count(change: Change) -> None:
            self.rewrites[step][change.op.name if change.author.startswith("pattern") else "clean-ups"] += 1

        rank = total_rank(root)
        with observe(count), taking_notes() as notes, patterns_in_use() as patterns:
            yield
        self.rank_changes[step] += total_rank(root) - rank
        reasons = notes.reasons
        self.left += [(f"--{step}", _place(op), op.name, reasons[op]) for op in root.walk() if op in reasons]
        self.choices += [(_place(op), op.name, text) for op, text in notes.choices.items()]
        self._ask(_users_own(patterns), root)

    def _ask(self, patterns: Sequence[Pattern], root: Operation) -> None:
        """Note why these patterns leave the ops that they are for."""
        for pattern in patterns:
            self.unused.pop(pattern, None)
            for op in rewritable_ops([root])[1:]:
                if pattern.is_for(type(op)):
                    self.unmatched[pattern.name, _outcome(pattern, op)][op] = None

    def say(self) -> None:
        rows: list[tuple[object, ...]] = [("pass", "total rank", "rewrites")]
        rank = self.first_rank
        for step in self.steps:
            counted = sorted(self.rewrites[step].most_common(), key=lambda entry: entry[0] == "clean-ups")
            before, rank = rank, rank + self.rank_changes[step]
            rows.append((f"--{step}", f"{before} -> {rank}", ", ".join(f"{n} {what}" for what, n in counted) or "none"))
        say(table(rows if self.steps else [*rows, ("(none)", rank, "none")]))
        if self.left:
            say(f"\ncalls and loops left: {len(self.left)}\n{table(self.left)}")
        if self.choices:
            say(f"\nconvolutions, pools and contractions: {len(self.choices)}\n{table(self.choices)}")
        self._ask(list(self.unused), self.module)
        self._say_unmatched()
        _report_left_alone(self.module, _report_foreign(self.module))

    def _say_unmatched(self) -> None:
        rows = []
        for (name, reason), ops in self.unmatched.items():
            rows += [(name, _place(op), op.name, reason) for op in list(ops)[:_MOST_PLACES]]
            if len(ops) > _MOST_PLACES:
                rows.append((name, f"and {len(ops) - _MOST_PLACES} more", "", reason))
        if rows:
            count = len({op for ops in self.unmatched.values() for op in ops})
            say(f"\nops that loaded patterns left: {count}\n{table(rows)}")


def _outcome(pattern: Pattern, op: Operation) -> str:
    try:
        reason = explain(op, [pattern])[pattern.name]
    except Exception as error:  # no pass had to try it on this op, so that is no reason to fail
        return f"it would raise {type(error).__name__}: {error}".partition("\n")[0]
    return "it would apply" if reason is None else reason


def _users_own(patterns: Iterable[Pattern]) -> list[Pattern]:
    return [pattern for pattern in patterns if not pattern.function.__module__.startswith("shapedtypes.")]


def _report_foreign(module: Operation) -> int:
    """Count the ops that no class declares, by name. Returns how many of them have a unit dim."""
    counts, with_unit = Counter[str](), Counter[str]()
    for op in module.walk(UnregisteredOp):
        types = *op.operand_types, *op.result_types
        counts[op.name] += 1
        with_unit[op.name] += any(isinstance(found, ShapedType) and found.unit_dims for found in types)
    if counts:
        rows = [(name, count, f"{with_unit[name]} with a unit dim") for name, count in counts.most_common()]
        say(f"\nops that are not understood, and pass through: {counts.total()}\n{table(rows)}")
    return with_unit.total()


def _place(op: Operation) -> str:
    return op.source_place or "?"


def _report_left_alone(module: Operation, foreign: int) -> None:
    from ..transforms.reduction import reduce_rank_patterns

    patterns, rows = reduce_rank_patterns(), []
    for op, types in working_ops(module):
        with_unit = next((found for found in types if found.unit_dims), None)
        if with_unit is not None and not isinstance(op, UnregisteredOp):
            subject = op.parent if op.parent and SEALED in op.parent.traits else op
            outcomes = explain(subject, patterns)
            matching = [name for name, reason in outcomes.items() if reason is None]
            reasons = "; ".join(dict.fromkeys(filter(None, outcomes.values()))) or "no pattern reduces this op"
            reason = f"--reduce-rank would apply {matching[0]}" if matching else reasons
            rows.append((_place(op), op.name, with_unit, reason))
    more = f", and {foreign} among the ops that are not understood" if foreign else ""
    say(f"\nops left with a unit dim: {len(rows)}{more}" + (f"\n{table(rows)}" if rows else ""))
