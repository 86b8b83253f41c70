"""What the commands share: reading their command line, loading Python files, and the layout of what they say."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import NoReturn

from ..types.errors import ShapedTypesError
from .streams import say

BOOLEANS = dict.fromkeys(("true", "True", "TRUE", "1"), True) | dict.fromkeys(("false", "False", "FALSE", "0"), False)


class UsageError(ShapedTypesError):
    """The command line asks for something that cannot be done."""


class Arguments(argparse.ArgumentParser):
    """Reports a bad command line in one line, like any other error."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


@contextmanager
def loaded(paths: Sequence[str]) -> Iterator[list[ModuleType]]:
    """Run users' Python files, for the ops, passes and meanings that they declare.

    Until the block ends, each can import the files beside it.
    """
    search_path, modules = sys.path.copy(), []
    try:
        for path in paths:
            sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
            modules.append(_load(path))
        yield modules
    finally:
        if paths:
            sys.path[:] = search_path


def _load(path: str) -> ModuleType:
    stem = os.path.splitext(os.path.basename(path))[0]
    module = ModuleType(stem if stem not in {*sys.modules, *sys.stdlib_module_names} else f"loaded_{stem}")
    module.__file__ = path
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    sys.modules[module.__name__] = module
    exec(code, vars(module))
    return module


def table(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{cell!s:{width}}" for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    )


class Timer:
    def __init__(self) -> None:
        self.spans: dict[Hashable, float] = defaultdict(float)

    @contextmanager
    def span(self, step: Hashable) -> Iterator[None]:
        """The times of one step add up, as when a pass runs on each function. Its `str` names it."""
        start = time.perf_counter()
        yield
        self.spans[step] += time.perf_counter() - start

    def report(self) -> None:
        total = sum(self.spans.values())
        rows = [(f"{seconds:8.4f} s", f"{seconds / (total or 1):6.1%}", step) for step, seconds in self.spans.items()]
        say(table([*rows, (f"{total:8.4f} s", "100.0%", "total")]))
