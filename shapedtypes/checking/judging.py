"""Whether two functions differ on one set of inputs, by more than rounding can explain."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ..interpreter.arithmetic import Arithmetic
from ..interpreter.data import Array, Data
from ..interpreter.errors import BudgetError, UndefinedBehaviorError
from .rounding import Noisy
from .runs import CONSTANT, NUMBER, Pair, Run, Trial

SAMPLES = 32
"""An element on the edge of a branch falls either way in each noisy run, so this many all but surely show both."""
_NOISY_STEPS = 100_000  # for the samples of one function. One that needs more gets fewer, down to a third of them
_LONG_RUN = 50_000  # steps, past which there is time for only one of the two tests


class Judgement(NamedTuple):
    difference: str | None = None
    confirmed: frozenset[str] = frozenset()
    """The outputs in which some element is a number, and all but the same in both."""
    doubt: str | None = None
    """Why a mismatch can be neither blamed nor excused."""


def mismatches(old: Data, new: Data) -> Array:
    """NaN equals NaN, and the zeros are equal. Poison may become any value, but no value may become poison."""
    a, b = old.values, new.values
    differs = np.asarray((a != b) & ((a == a) | (b == b)), bool)
    return np.asarray((differs | new.poison_mask) & ~old.poison_mask)


def outline_difference(before: Run, after: Run, *, is_mapped: bool = False) -> str | None:
    """How two runs differ in anything but the values of elements."""
    old_lines, new_lines = before.printed.split("\n"), after.printed.split("\n")
    for number, (old_line, new_line) in enumerate(zip_longest(old_lines, new_lines), start=1):
        if old_line is None or new_line is None or NUMBER.sub("0", old_line) != NUMBER.sub("0", new_line):
            return f"line {number} of what it prints was {old_line!r}, and is now {new_line!r}"
    for what, old in before.outputs.items():
        if what not in after.outputs:
            if not what.startswith("the gaps"):
                return f"{what} is now {'freed' if what.startswith('buffer') else 'left as it was'}"
        elif old.shape != after.outputs[what].shape:
            return f"{what} had shape {list(old.shape)}, and now has {list(after.outputs[what].shape)}"
    for what in after.outputs:
        if what.startswith("the global") and what not in before.outputs:
            return f"{what} is now written to"
    for what, home in before.homes.items():
        # No caller may write to a constant or free it, so none can tell it from a copy.
        if not is_mapped and home not in (CONSTANT, after.homes[what]):
            return f"{what} was a view of {home}, and is now one of {after.homes[what]}"
    return None


def judge(pair: Pair, trial: Trial, before: Run, after: Run, seed: int, samples: int) -> Judgement:
    if difference := outline_difference(before, after, is_mapped=pair.is_mapped):
        return Judgement(difference)
    with np.errstate(all="ignore"):
        outputs = {what: (old, after.outputs[what]) for what, old in before.outputs.items() if what in after.outputs}
        suspects = {what: mask for what in outputs if (mask := mismatches(*outputs[what])).any()}
        if suspects:
            noise = _Noise(pair, trial, before, after, seed, samples)
            unexplained = noise.unexplained(suspects)
            if unexplained and noise.doubt:
                return Judgement(doubt=noise.doubt)
            for what, mask in unexplained.items():
                return Judgement(_describe(what, *outputs[what], mask))
        return Judgement(confirmed=frozenset(what for what in outputs if _has_firm_element(*outputs[what])))


class _Noise:
    """Runs with larger rounding errors, which show how far rounding can move each element."""

    def __init__(self, pair: Pair, trial: Trial, before: Run, after: Run, seed: int, samples: int) -> None:
        self.pair, self.trial, self.before, self.after = pair, trial, before, after
        self.random = np.random.default_rng(seed)
        self.samples = max(samples // 3, min(samples, _NOISY_STEPS // (before.machine.steps + 1)))
        self.doubt: str | None = None

    def unexplained(self, suspects: dict[str, Array]) -> dict[str, Array]:
        """A mismatch must pass two tests: that some op really rounded, and that the original alone can move so far.

        The first keeps ties and other exact results exact. The second keeps a rewrite that loses precision from
        excusing itself.
        """
        before, after = (self.pair.before, self.before), (self.pair.after, self.after)
        if max(self.before.machine.steps, self.after.machine.steps) <= _LONG_RUN:
            left = self._left_by([before, after], suspects, spares_exact=True)
            if left:
                return left
        return self._left_by([before], suspects, spares_exact=False)

    def _left_by(
        self,
        sides: Sequence[tuple[Callable[[Trial, Arithmetic, int], Run], Run]],
        suspects: dict[str, Array],
        *,
        spares_exact: bool,
    ) -> dict[str, Array]:
        left, failures = dict(suspects), 0
        for _ in range(self.samples):
            has_rounded = False
            for run, plain in sides:
                arithmetic = Noisy(self.random, spares_exact=spares_exact)
                try:
                    noisy = run(self.trial, arithmetic, 10 * plain.machine.steps + 1000).outputs
                except (UndefinedBehaviorError, BudgetError):
                    noisy, failures = {}, failures + (plain is self.before)
                has_rounded |= arithmetic.has_rounded
                if arithmetic.may_overflow and plain is self.before:
                    self.doubt = "its sums or products overflow, so that their order decides the results"
                for what, mask in list(left.items()):
                    if what in noisy and noisy[what].shape == mask.shape:
                        old, new = self.before.outputs[what], self.after.outputs[what]
                        left[what] = mask & ~_is_explained(old, new, plain.outputs[what], noisy[what])
                left = {what: mask for what, mask in left.items() if mask.any()}
                if not left:
                    return left
            if not has_rounded:
                break
        if failures > self.samples * 3 // 4:
            self.doubt = "whether it runs to its end depends on rounding"
        return left


def _is_float(data: Data) -> bool:
    return data.values.dtype.kind not in "iubO"


def _numbers(data: Data) -> Array:
    return data.values.astype(np.complex128 if data.values.dtype.kind == "c" else np.float64)


def _is_explained(old: Data, new: Data, plain: Data, noisy: Data) -> Array:
    """Where noise moved `plain` to `noisy`, in the way in which `old` and `new` differ and at least half as far."""
    changed = mismatches(plain, noisy) | (plain.poison_mask & ~noisy.poison_mask)
    if not _is_float(old):
        return np.asarray(changed & (new.poison_mask == (plain.poison_mask | noisy.poison_mask)))
    gap = np.where(new.poison_mask, np.nan, abs(_numbers(old) / 2 - _numbers(new) / 2))
    move = np.where(plain.poison_mask | noisy.poison_mask, np.nan, abs(_numbers(plain) / 2 - _numbers(noisy) / 2))
    is_as_far = np.where(np.isfinite(gap), np.isfinite(move) & (move >= gap / 2), ~np.isfinite(move))
    # A number with no digit left may be near a pole, as `1 / x` is, where a smaller error moves it further.
    has_no_digits = np.isfinite(move) & (plain.values != 0) & (move >= abs(_numbers(plain)) / 4)
    return np.asarray(changed & (is_as_far | has_no_digits))


def _has_firm_element(old: Data, new: Data) -> bool:
    is_firm = np.asarray(old.values == new.values, bool) & ~old.poison_mask
    if _is_float(old) and not is_firm.any():
        is_firm = (abs(_numbers(old) - _numbers(new)) < abs(_numbers(old)) / 8) & ~old.poison_mask
    return bool(is_firm.any())


def _describe(what: str, old: Data, new: Data, differs: Array) -> str:
    at = tuple(int(n) for n in np.unravel_index(int(differs.argmax()), old.shape))
    now = "poison" if new.poison_mask[at] else new.values[at]
    count = f"{int(differs.sum())} of {differs.size} elements differ"
    return f"{what}{list(at) or ''} was {old.values[at]!s}, and is now {now!s}; {count}"
