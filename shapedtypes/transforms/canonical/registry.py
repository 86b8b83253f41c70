"""The patterns that `--canonicalize` and `--reduce-rank` run: those of our dialects, and any that a user adds."""

from __future__ import annotations

from collections.abc import Hashable
from importlib import import_module
from typing import TypeVar

from ...ir.registry import OPS
from ...rewrite import Pattern

_Pattern = TypeVar("_Pattern", bound=Pattern)
_REGISTERED: dict[Hashable, Pattern] = {}
_DIALECTS_WITH_PATTERNS = frozenset({"arith", "cf", "linalg", "memref", "scf", "tensor", "vector"})


def register_canonical(pattern: _Pattern) -> _Pattern:
    """Have `canonicalize` and `reduce_rank` run a pattern from now on. Write it above `@pattern`.

    A later function of the same module and name, for the same ops, takes the place of an earlier one.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError(f"{pattern!r} is not a pattern; write @pattern below @register_canonical")
    _REGISTERED[pattern.function.__module__, pattern.name, pattern.roots, pattern.traits] = pattern
    return pattern


def canonical_patterns() -> list[Pattern]:
    """Ours and then the users', in an order that does not depend on which module was imported first.

    A dialect's patterns are loaded only once its ops are declared. Loading them may declare the ops of another.
    """
    loaded: set[str] = set()
    while due := _DIALECTS_WITH_PATTERNS.intersection(name.partition(".")[0] for name in list(OPS)) - loaded:
        for dialect in sorted(due):
            import_module(f"{__package__}.{dialect}")
        loaded |= due
    return sorted(_REGISTERED.values(), key=_precedence)


def _precedence(pattern: Pattern) -> tuple[bool, str]:
    module = pattern.function.__module__
    return not module.startswith("shapedtypes."), module
