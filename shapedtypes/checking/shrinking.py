"""Making the inputs that show a difference simple."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from ..interpreter.data import Data
from ..interpreter.errors import ExecutionError
from .judging import SAMPLES
from .runs import Trial
from .search import STEPS_PER_TRIAL, Search
from .verdicts import Difference

_MOST_ATTEMPTS = 40
_MOST_STEPS = 400  # of one run; what is left must be judged again, which takes many runs
_QUICK_SAMPLES = 3


def shrunk(search: Search, difference: Difference) -> Difference:
    """Set as much of the inputs to zero as can be while the functions still differ, and as the effort allows."""
    trial, start = difference.trial, search.pair.steps
    if trial is None or search.steps_per_run > _MOST_STEPS:
        return difference
    best = trial
    for attempt, (position, part) in enumerate(islice(_parts(trial), _MOST_ATTEMPTS)):
        if search.pair.steps - start + attempt * STEPS_PER_TRIAL > search.effort:
            break
        values = best.inputs[position].values.copy()
        values.reshape(-1)[part] = np.zeros((), values.dtype)
        inputs = [Data(values, data.poison) if n == position else data for n, data in enumerate(best.inputs)]
        if _difference_at(search, best._replace(inputs=inputs), _QUICK_SAMPLES) is not None:
            best = best._replace(inputs=inputs)
    return (_difference_at(search, best, SAMPLES) if best is not trial else None) or difference


def _difference_at(search: Search, trial: Trial, samples: int) -> Difference | None:
    try:
        found = search.judge(trial, samples)
    except ExecutionError:
        return None
    return None if found.difference is None else search.difference(trial, found)


def _parts(trial: Trial) -> Iterator[tuple[int, slice]]:
    """Each input as a whole, then its halves, and so on."""
    sizes = [data.values.size for data in trial.inputs]
    for level in count():
        if 2**level > max(sizes, default=0):
            return
        for position, size in enumerate(sizes):
            if size >= 2**level:
                for piece in range(2**level):
                    yield position, slice(size * piece >> level, size * (piece + 1) >> level)
