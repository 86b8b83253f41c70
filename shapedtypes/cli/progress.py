"""Showing that a long run is going on."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def counting_steps(activity: str) -> Iterator[Callable[[int], object] | None]:
    """A counter of the interpreter's steps, which appears on a terminal after two seconds."""
    if sys.stderr is None or sys.stderr.closed or not sys.stderr.isatty():
        yield None
        return
    with tqdm(desc=activity, unit=" steps", unit_scale=True, delay=2, leave=False) as counter:
        yield counter.update
