"""Remembering functions of types for as long as a pass runs. A cache that outlived it would keep those types alive."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_R = TypeVar("_R")


class _Caches(dict[Callable[..., object], Any]):
    def __missing__(self, function: Callable[..., object]) -> object:
        return self.setdefault(function, lru_cache(maxsize=1024)(function))


_CACHES: ContextVar[_Caches | None] = ContextVar("caches", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Within the outermost such block, each `remembered` function keeps its recent results."""
    caches = _CACHES.get()
    token = _CACHES.set(_Caches() if caches is None else caches)
    try:
        yield
    finally:
        _CACHES.reset(token)


def remembered(function: Callable[[*_Arguments], _R]) -> Callable[[*_Arguments], _R]:
    """For a pure function of hashable arguments. A program has few types and many ops, so most calls repeat."""

    @wraps(function)
    def call(*arguments: *_Arguments) -> _R:
        caches = _CACHES.get()
        result: _R = function(*arguments) if caches is None else caches[function](*arguments)
        return result

    return call
