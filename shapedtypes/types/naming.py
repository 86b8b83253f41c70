"""Standing in for one of our names without importing it: in a pickle, and in an annotation."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from typing import ForwardRef

_PICKLED_FROM = "shapedtypes", "shapedtypes.ir", "shapedtypes.interpreter"


class _Exported:
    """A class or one of its methods, which a pickle finds by its public name. The module that defines it may move."""

    def __init__(self, path: str, target: Callable[..., object]) -> None:
        self._path, self._target = path, target

    def __call__(self, *arguments: object) -> object:
        return self._target(*arguments)

    def __reduce__(self) -> tuple[Callable[..., object], tuple[str]]:
        return by_name(self._path)


_exported = cache(_Exported)  # so that a pickle holds each name once


def by_name(path: str) -> tuple[Callable[..., object], tuple[str]]:
    """What `__reduce__` gives for the object at a path such as `shapedtypes:DYNAMIC`."""
    from pkgutil import resolve_name

    return resolve_name, (path,)


def maker(cls: type, method: str = "") -> Callable[..., object]:
    """The class, or this method of it, as `__reduce__` should give it."""
    target: Callable[..., object] = getattr(cls, method) if method else cls
    for module in _PICKLED_FROM:
        if getattr(sys.modules.get(module), cls.__name__, None) is cls:
            return _exported(f"{module}:{cls.__name__}.{method}".removesuffix("."), target)
    return target


def on_demand(path: str) -> ForwardRef:
    """Stands for a name that only type checkers import. `typing.get_type_hints` imports it when it meets this."""
    return ForwardRef(f"__import__('pkgutil').resolve_name({path!r})")
