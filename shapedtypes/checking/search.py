"""The search for inputs on which two functions differ."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from ..dialects import bufferization, memref
from ..interpreter.errors import BudgetError, InputError, UndefinedBehaviorError
from ..types.attributes import spell_name
from ..types.scalars import IndexType
from ..types.shaped import ShapedType, element_type_of
from .coverage import Coverage
from .inputs import STYLES, Inputs, IntegerStyle, Style
from .judging import SAMPLES, Judgement, judge
from .programs import parallel_loops
from .rounding import Flagged
from .runs import BUFFERS, Pair, Run, Trial
from .verdicts import Difference, spell_array

THOROUGH, QUICK = 40_000, 1500
"""Efforts: the steps after which no more inputs are drawn. A test suite makes many checks, and so makes quick ones."""
STEPS_PER_TRIAL = 60  # what drawing and comparing cost
_MOST_TRIALS = 330
_LONG = 400_000  # steps, past which two sets of inputs must do
_ENDLESS = 1_000_000  # steps, past which a rewrite of a tiny function is taken never to end
_ATTEMPTS = 24
_FALLBACKS: tuple[IntegerStyle, ...] = "small", "positive", "natural", "zero"
_VSCALES = 2, 1, 3, 4
_FEW_STEPS, _FEW_ELEMENTS = 1000, 256
_NEED_BUFFERS_APART = memref.DistinctObjectsOp, bufferization.ToTensorOp


class Search:
    """Each method raises an `ExecutionError` if a function cannot be run at all."""

    def __init__(self, name: str, pair: Pair, seed: int, effort: int, *, is_brief: bool = False) -> None:
        self.name, self.pair, self.effort, self.is_brief = name, pair, effort, is_brief
        self.trials: list[Trial] = []
        """Those on which both functions ran to their end."""
        self.coverage = Coverage(pair)
        self.steps_per_run = 0
        """What the two functions took together on the last trial."""
        self._random = Random(f"{seed} {name}")
        self._noise_seed = self._random.getrandbits(64)
        self._inputs = Inputs(pair, self._random)
        self._shareable = _shareable(pair)
        self._given: set[str] = set()  # the outputs that have elements
        self._confirmed: set[str] = set()
        self._informative = 0  # the trials that showed something
        self._doubt: str | None = None
        self._first: tuple[int, int] | None = None  # the steps and the elements of the first trial that ran

    def run(self, given: Sequence[Trial] = ()) -> Difference | None:
        """Try the given inputs, and then others for as long as the effort allows."""
        for trial in given:
            if found := self._compare(trial, self.pair.before(trial, Flagged())):
                return found
        start, fault = self.pair.steps, None
        for number in range(self._most_trials()):
            if self._is_enough(number, self.pair.steps - start + number * STEPS_PER_TRIAL):
                break
            try:
                trial, before = self._defined_trial(number)
            except (UndefinedBehaviorError, BudgetError) as error:
                fault = fault or error
                if not self.trials and (isinstance(error, BudgetError) or number >= 2):
                    break
            else:
                if found := self._compare(trial, before):
                    return found
        if fault is not None and not self.trials:
            raise fault
        if not self._informative or (self._given and not self._confirmed):
            raise InputError(self._doubt or "it gives only NaN, poison or rounding, so there is nothing to compare")
        return None

    def run_like(self, model: Trial) -> Difference | None:
        """Try other elements with the sizes and indices of a trial, at which the functions may well differ."""
        start, shapes = self.pair.steps, [data.shape for data in model.inputs]
        pairs = zip(self.pair.old.arguments, model.inputs, strict=True)
        indices = {value: int(data.values) for value, data in pairs if isinstance(value.type, IndexType)}
        for number in range(_MOST_TRIALS if self.pair.old.arguments else 0):
            if number and self.pair.steps - start + number * STEPS_PER_TRIAL > 2 * self.effort:
                break
            trial = model._replace(inputs=self._inputs.values(STYLES[(number + 2) % len(STYLES)], shapes, indices))
            try:
                before = self._before(trial)
            except (UndefinedBehaviorError, BudgetError):
                continue
            if found := self._compare(trial, before):
                return found
        return None

    def judge(self, trial: Trial, samples: int = SAMPLES) -> Judgement:
        return self._judge(trial, self._before(trial), samples)[0]

    def notes(self) -> list[str]:
        unseen = [f"{what} was only NaN, poison or rounding" for what in sorted(self._given - self._confirmed)]
        return unseen + self.coverage.notes()

    def _most_trials(self) -> int:
        return _MOST_TRIALS if self.pair.has_inputs else len(_VSCALES) if self.pair.is_scalable else 1

    def _is_enough(self, number: int, spent: int) -> bool:
        if spent > _LONG and self._informative >= 2:
            return True
        if self._informative < 3 or not self._given <= self._confirmed:
            return number >= len(STYLES) and spent > self.effort
        if self.is_brief and number >= len(STYLES):
            return True
        return spent > self.effort * (1 if self.coverage.is_complete else 4)

    def _defined_trial(self, number: int) -> tuple[Trial, Run]:
        """Inputs on which the original has undefined behaviour show nothing, so tamer ones take their place."""
        style, vscale = STYLES[number % len(STYLES)], _VSCALES[number % len(_VSCALES)]
        shared = self._shareable[number // 3 % len(self._shareable)] if self._shareable and number % 3 == 2 else None
        attempts = 1 if not self.pair.has_inputs else 4 if self.trials else _ATTEMPTS
        start, faults = self.pair.steps, []
        for attempt in range(attempts):
            try:
                trial = self._draw(style, vscale if self.pair.is_scalable else 2)._replace(shared=shared)
                if self.pair.variables and number % 2:
                    trial = trial._replace(variables=self._inputs.variables(style, trial.vscale))
                return trial, self._before(trial)
            except (UndefinedBehaviorError, BudgetError) as error:
                faults.append(error)
                if (isinstance(error, BudgetError) and not self.trials) or self.pair.steps - start > _LONG:
                    break
            floats = "positive" if attempt % 3 == 2 else style.floats
            style = Style(floats, _FALLBACKS[(number + attempt) % 4], style.sizes if attempt < 1 else "small")
            shared = None if attempt else shared
        raise faults[0]

    def _draw(self, style: Style, vscale: int) -> Trial:
        shapes, indices = self._inputs.shapes(style, vscale)
        if self._first is not None and sum(map(math.prod, shapes)) > 2**16 + 16 * self._first[1]:
            raise BudgetError("its inputs would be too large")
        return Trial(self._inputs.values(style, shapes, indices), vscale)

    def _before(self, trial: Trial) -> Run:
        """An input may be the bound of a loop, so no later trial may take much longer than the first."""
        limit = None if self._first is None else self.effort // 4 + 8 * self._first[0] + _FEW_STEPS
        run = self.pair.before(trial, Flagged(), limit)
        if trial.shared is not None and run.machine.has_overlaps:
            raise UndefinedBehaviorError("an op reads and writes buffers that overlap")
        self._first = self._first or (run.machine.steps, sum(data.values.size for data in trial.inputs))
        return run

    def _judge(self, trial: Trial, before: Run, samples: int) -> tuple[Judgement, Run | None]:
        steps = self.steps_per_run = before.machine.steps
        # Only of a tiny function is it safe to say that no rewrite would take this long to end.
        is_tiny = steps <= _FEW_STEPS and all(size <= _FEW_ELEMENTS for size in self._sizes(trial))
        try:
            after = self.pair.after(trial, Flagged(), _ENDLESS + 1000 * steps if is_tiny else None)
        except UndefinedBehaviorError as error:
            return Judgement(f"it now has undefined behaviour: {error.message}"), None
        except BudgetError as error:
            self.steps_per_run += _ENDLESS
            if not is_tiny:
                raise
            return Judgement(f"it took {steps} steps, and now {error.message}"), None
        self.steps_per_run += after.machine.steps
        return judge(self.pair, trial, before, after, self._noise_seed, samples), after

    def _sizes(self, trial: Trial) -> Iterator[int]:
        yield from (data.values.size for data in trial.inputs)
        for type in self.pair.types:
            if isinstance(type, ShapedType):
                yield math.prod([size for size in type.shape if isinstance(size, int)])

    def _compare(self, trial: Trial, before: Run) -> Difference | None:
        found, after = self._judge(trial, before, SAMPLES)
        if found.difference is not None or after is None:
            return self.difference(trial, found)
        self.trials.append(trial)
        self.coverage.add(before, after)
        given = {what for what, data in before.outputs.items() if data.values.size} - before.untouched
        self._given |= given
        self._confirmed |= found.confirmed & given
        self._doubt = self._doubt or found.doubt
        self._informative += bool(found.confirmed & given) or not (self._given or found.doubt)
        return None

    def difference(self, trial: Trial, found: Judgement) -> Difference:
        conditions = [f"at vscale {trial.vscale}"] if self.pair.is_scalable else []
        conditions += ["where arguments {} and {} are one buffer".format(*trial.shared)] if trial.shared else []
        conditions += ["with its parallel loops run backwards"] if self.pair.is_parallelized else []
        conditions += [
            f"where an earlier call left {spell_array(data.values)} in @{spell_name(name)}"
            for name, data in trial.variables.items()
        ]
        description = f"{found.difference} ({', '.join(conditions)})" if conditions else f"{found.difference}"
        return Difference(self.name, description, trial)


def _shareable(pair: Pair) -> list[tuple[int, int]]:
    """The pairs of arguments that a caller may pass one buffer for."""
    is_promised = any(isinstance(op, _NEED_BUFFERS_APART) for op in pair.old_ops)
    if pair.is_mapped or is_promised or parallel_loops(pair.old_ops):  # whose iterations are promised to be apart
        return []
    attributes = pair.old.arg_attrs or [{}] * len(pair.old.arguments)
    kinds = {
        n: (element_type_of(type), type.memory_space)
        for n, type in enumerate(pair.old.function_type.inputs)
        if isinstance(type, BUFFERS) and "llvm.noalias" not in attributes[n]
    }
    # Outputs usually come last, and sharing matters only if one of the two is written.
    return [(a, b) for a, b in reversed(list(combinations(kinds, 2))) if kinds[a] == kinds[b]]
