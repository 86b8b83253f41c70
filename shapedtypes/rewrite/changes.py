"""Telling observers of each change that a pattern, fold, mutator or pass makes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

from ..ir import Operation

if TYPE_CHECKING:
    from .patterns import Pattern


class Change(NamedTuple):
    """One commit: the name of the pattern, fold or mutator that made it, and the op that it replaced or erased."""

    author: str
    op: Operation


_OBSERVERS: ContextVar[tuple[Callable[[Change], None], ...]] = ContextVar("observers", default=())


@contextmanager
def _observed_by(*observers: Callable[[Change], None]) -> Iterator[None]:
    token = _OBSERVERS.set(observers)
    try:
        yield
    finally:
        _OBSERVERS.reset(token)


@contextmanager
def observe(observer: Callable[[Change], None]) -> Iterator[None]:
    """Within the `with` block, call `observer` after each change to any IR. It may raise to stop the rewriting."""
    with _observed_by(*_OBSERVERS.get(), observer):
        yield


def unobserved() -> AbstractContextManager[None]:
    return _observed_by()


_TRIED: ContextVar[dict[Pattern, None] | None] = ContextVar("tried", default=None)


@contextmanager
def patterns_in_use() -> Iterator[Collection[Pattern]]:
    """Collects the patterns that are given to the driver within the `with` block."""
    found: dict[Pattern, None] = {}
    token = _TRIED.set(found)
    try:
        yield found
    finally:
        _TRIED.reset(token)


def announce_patterns(patterns: Iterable[Pattern]) -> None:
    if (found := _TRIED.get()) is not None:
        found.update(dict.fromkeys(patterns))


def announce(author: str, op: Operation) -> None:
    for observer in _OBSERVERS.get():
        observer(Change(author, op))
