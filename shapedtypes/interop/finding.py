"""Which library an object belongs to."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, lru_cache

from .bindings import Bindings
from .library import RECENT, Library
from .xdsl import Xdsl

_copy_in = cache(Bindings.copy_in)
_xdsl = cache(Xdsl.loaded)


def _library_for(kind: type) -> Callable[[object], Library] | None:
    """What makes the `Library` for an object of this class. A dialect's or a user's class is known by its bases."""
    for base in kind.__mro__:
        module = sys.modules.get(base.__module__)
        if base.__module__.startswith("xdsl."):
            return _xdsl()
        if module is not None and base.__module__.endswith("_mlir.ir"):
            return _copy_in(module)
    return None


library_for: Callable[[type], Callable[[object], Library] | None] = lru_cache(RECENT)(_library_for)


def library_of(theirs: object) -> Library:
    make = library_for(type(theirs))
    if make is None:
        raise TypeError(f"expected an object of xDSL or of MLIR's Python bindings, not {theirs!r}")
    return make(theirs)
