"""The proof: both functions are run on fingerprints, at each setting of the sizes and indices that the search tried."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..dialects import arith, cf, memref, scf
from ..interpreter.data import Data, scalar_of
from ..interpreter.errors import ExecutionError, SymbolicError
from ..ir import Effect, lookup_symbol
from ..types.dims import DYNAMIC
from ..types.scalars import IndexType, IntegerType, i1
from ..types.shaped import MemRefType
from .coverage import Coverage
from .field import PRIMES, Field, field_of
from .fingerprints import Fingerprints, Rules
from .judging import mismatches, outline_difference
from .programs import flags_of, is_dynamic, parallel_loops, place_of, summary
from .runs import BUFFERS, Pair, Run, Trial

CHANCE = 1e-8
"""Rounds are added until the chance that two different expressions had one fingerprint in all of them is below this."""
_MOST_ROUNDS = 8
_STEPS_PER_SETTING = 100
_BRANCHES = scf.IfOp, scf.WhileOp, scf.IndexSwitchOp, cf.CondBranchOp, cf.SwitchOp, arith.SelectOp


class Outcome(NamedTuple):
    holds: bool
    reason: str
    """What the proof covers, or why there is none."""
    lead: Trial | None = None
    """A trial at whose sizes and indices the fingerprints differ."""


class _Round(NamedTuple):
    before: Run
    after: Run
    difference: str | None
    collision: float
    """The chance that it missed a difference."""


def prove(pair: Pair, trials: Sequence[Trial], seed: int, effort: int) -> Outcome:
    """The function before must be free of undefined behaviour on the trials, of which there is at least one."""
    if obstacle := _obstacle(pair):
        return Outcome(False, obstacle)
    held = frozenset[int]()
    while True:
        try:
            return _prove_holding(pair, trials, held, seed, effort)
        except SymbolicError as error:
            needed = {n for n in range(len(pair.old.arguments)) if error.arguments >> n & 1}
            if not needed or not all(_may_hold(pair, n, error) for n in needed):
                return Outcome(False, summary(error))
            held |= needed
        except ExecutionError as error:
            return Outcome(False, summary(error))


def _obstacle(pair: Pair) -> str | None:
    if pair.is_mapped:
        return "its inputs or results are mapped"
    for op in (*pair.old_ops, *pair.new_ops):
        if isinstance(op, memref.ExtractAlignedPointerAsIndexOp):
            return f"{place_of(op)} gives an address, which is made up here"
        if isinstance(op, memref.GetGlobalOp) and not getattr(lookup_symbol(op, op.symbol), "constant", False):
            return f"{place_of(op)} names a variable, which may hold other values on a later call"
    before, after = (
        [loop for loop in parallel_loops(ops) if loop.effect() is Effect.WRITE] for ops in (pair.old_ops, pair.new_ops)
    )
    if len(after) > len(before):
        return f"it has more parallel loops that write to buffers, such as {place_of(after[0])}, and they may race"
    return None


def _may_hold(pair: Pair, position: int, error: SymbolicError) -> bool:
    """Indices and masks may be held at the values that were tried, and so may another integer that serves as one."""
    type = pair.old.function_type.inputs[position]
    scalar = scalar_of(type)
    if isinstance(type, IndexType):
        return True
    if scalar is i1 or isinstance(scalar, IndexType):
        return error.steers
    return isinstance(type, IntegerType) and error.steers and not isinstance(error.op, _BRANCHES)


def _choices(pair: Pair) -> list[Rules]:
    plain = Rules(keeps_flags=any(flags_of(op) for op in pair.new_ops))
    simplified = plain._replace(drops_identities=True)
    merged = simplified._replace(merges_zeros=True)
    return [plain, simplified, merged, plain._replace(folds_floats=False), merged._replace(folds_floats=False)]


def _settings(trials: Sequence[Trial], held: frozenset[int]) -> list[Trial]:
    """One trial for each way in which they fix what stays concrete."""
    found: dict[object, Trial] = {}
    for trial in trials:
        shapes = tuple(data.shape for data in trial.inputs)
        values = tuple(tuple(trial.inputs[n].values.ravel().tolist()) for n in sorted(held))
        found.setdefault((shapes, values, trial.vscale, trial.shared), trial)
    return list(found.values())


def _prove_holding(pair: Pair, trials: Sequence[Trial], held: frozenset[int], seed: int, effort: int) -> Outcome:
    coverage, choices, start = Coverage(pair), _choices(pair), pair.steps
    proved, worst, has_unknowns = list[Trial](), 0.0, False
    for trial in _settings(trials, held):
        is_spent = pair.steps - start + len(proved) * _STEPS_PER_SETTING > 4 * effort
        if is_spent and len(proved) >= 3 and coverage.is_complete:
            break
        chance, rounds = 1.0, 0
        while chance > CHANCE:
            if rounds == _MOST_ROUNDS:
                return Outcome(False, "it has too long a chain of ops, or too many assertions, for fingerprints")
            # Only the first round may choose its rules, so that the later ones get no second chance.
            allowed = choices[:1] if rounds else choices
            attempts: list[_Round] = []
            for rules in allowed:
                attempts.append(_run_round(pair, trial, held, field_of(seed, rounds), rules))
                if attempts[-1].difference is None:
                    break
            else:
                return Outcome(False, f"{attempts[0].difference} by the rules of the proof", trial)
            before, after, _, collision = attempts[-1]
            chance, rounds = chance * min(1, collision * len(allowed)), rounds + 1
            choices = [rules, *[other for other in choices if other is not rules]]
        has_unknowns |= any(data.symbolic for what, data in before.outputs.items() if what not in before.untouched)
        coverage.add(before, after)
        proved.append(trial)
        worst = max(worst, chance)
    concrete = _held_concrete(pair, held, proved)
    if concrete and not coverage.is_complete:
        return Outcome(False, f"some of its ops never ran at the values that were tried for {concrete}")
    if concrete and not has_unknowns and any(what not in before.untouched for what in before.outputs):
        return Outcome(False, f"all that it gives follows from {concrete}, which can only be tried")
    held_text = f"held concrete, at {len(proved)} settings: {concrete}" if concrete else "nothing was held concrete"
    apart = "; its buffers were apart" if _count_buffers(pair) > 1 and not any(t.shared for t in proved) else ""
    return Outcome(True, f"for all element values; {held_text}{apart}; chance of error {worst:.0e}")


def _run_round(pair: Pair, trial: Trial, held: frozenset[int], field: Field, rules: Rules) -> _Round:
    old, new = Fingerprints(field, rules), Fingerprints(field, rules._replace(keeps_flags=True))
    inputs = [data if n in held else old.argument(n, data.shape) for n, data in enumerate(trial.inputs)]
    unknown = trial._replace(inputs=inputs)
    before, after = pair.before(unknown, old), pair.after(unknown, new)
    difference, granted, needed = _first_difference(before, after, old), old.requirements(), new.requirements()
    if old.has_lost_signs or new.has_lost_signs:
        difference = difference or "the signs of its zeros are not the same"
    if not np.isin(needed, granted).all():
        difference = difference or "it is not defined on the same inputs"
    outputs = [*before.outputs.values(), *after.outputs.values()]
    depth = max([old.required_depth, new.required_depth, *[data.symbolic.depth for data in outputs if data.symbolic]])
    # A new condition could pass for any of the old ones.
    collisions = 3 * (depth + 1) + (granted.size if needed.size else 0)
    return _Round(before, after, difference, collisions / field.prime + 3 / PRIMES)


def _first_difference(before: Run, after: Run, arithmetic: Fingerprints) -> str | None:
    if outline_difference(before, after) is not None:
        return "it is not the same"
    for what, old in before.outputs.items():
        new = after.outputs[what]
        if old.symbolic is not None or new.symbolic is not None:
            old, new = (Data(data.encoded(arithmetic.constant), data.poison) for data in (old, new))
        if mismatches(old, new).any():
            return f"{what} is not the same expression"
    return None


def _count_buffers(pair: Pair) -> int:
    return sum(isinstance(type, BUFFERS) for type in pair.old.function_type.inputs)


def _held_concrete(pair: Pair, held: frozenset[int], proved: Sequence[Trial]) -> str:
    parts = []
    for n, type in enumerate(pair.old.function_type.inputs):
        is_laid_out = isinstance(type, MemRefType) and type.layout is not None and type.is_strided
        if n in held:
            parts.append(f"argument {n}")
        elif is_dynamic(type):
            parts.append(f"the sizes of argument {n}")
        if is_laid_out and isinstance(type, MemRefType) and DYNAMIC in (type.offset, *type.strides):
            parts.append(f"the layout of argument {n}")
    parts += ["vscale"] if pair.is_scalable else []
    parts += ["how its buffers overlap"] if any(trial.shared for trial in proved) else []
    return ", ".join(parts)
