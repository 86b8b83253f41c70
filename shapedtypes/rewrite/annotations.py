"""Reading what the annotations of a user's function say: the ops that it is for, or the type of an option."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import get_args, get_type_hints

from ..ir.operation import Operation


def callers_names() -> dict[str, object]:
    """The local names of whoever called the calling function, so that an annotation may name a local class."""
    return dict(sys._getframe(2).f_locals)


def annotation_of(function: Callable[..., object], name: str, scope: Mapping[str, object] | None = None) -> object:
    """That of one parameter, or None. The others are left alone, as they may name what only a checker imports."""
    function = inspect.unwrap(function)
    if name not in function.__annotations__:
        return None
    alone = SimpleNamespace(__annotations__={name: function.__annotations__[name]})
    return get_type_hints(alone, function.__globals__, scope)[name]


def annotated_classes(
    function: Callable[..., object], position: int, scope: Mapping[str, object]
) -> tuple[type[Operation], ...]:
    """The op classes in the annotation of a function's parameter: one, or a union."""
    code = inspect.unwrap(function).__code__
    annotation = annotation_of(function, code.co_varnames[position], scope) if code.co_argcount > position else None
    given = get_args(annotation) or (annotation,)
    classes = tuple([cls for cls in given if isinstance(cls, type) and issubclass(cls, Operation)])
    if len(classes) < len(given):
        raise TypeError(f"annotate the op parameter of {function.__name__} with the class of op that it is for")
    return classes
