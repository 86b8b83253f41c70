"""Keeping attached IR as it was while a pattern, fold or mutator method decides what to do with it.

Until it has succeeded, a name that it sets and an op or block that it appends can be taken back. Any other change is
refused, since it would also pull ops from under the driver. IR apart from that, such as a clone, changes freely.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, Self

from .errors import RewriteError

if TYPE_CHECKING:
    from .operation import Operation

_INNERMOST: ContextVar[Trial | None] = ContextVar("trial", default=None)


class Trial:
    """Within its `with` block, holds all the IR around an op. What is not kept by the end is taken back."""

    __slots__ = ("undo", "_root", "_outer")

    def __init__(self, op: Operation) -> None:
        self.undo: list[Callable[[], object]] = []
        self._root = root_of(op)
        self._outer = _INNERMOST.get()

    def __enter__(self) -> Self:
        _INNERMOST.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _INNERMOST.set(self._outer)
        self.take_back()

    def keep(self) -> None:
        self.undo.clear()

    def take_back(self) -> None:
        while self.undo:
            self.undo.pop()()


def root_of(op: Operation) -> Operation:
    while op._block is not None and op._block._live and (parent := op.parent):
        op = parent
    return op


def holding(op: Operation | None) -> Trial | None:
    """The innermost trial that holds this op."""
    trial = _INNERMOST.get()
    if trial is None or op is None:
        return None
    root = root_of(op)
    while trial is not None and trial._root is not root:
        trial = trial._outer
    return trial


def require_free(author: str, op: Operation | None) -> None:
    """Refuse a change that cannot be taken back, if a trial holds the op."""
    if op is not None and holding(op):
        problem = "cannot change IR that patterns, folds or a mutator are at work on"
        way_out = "return the replacement, or change a clone"
        raise RewriteError.at(op, f"{author} {problem}; {way_out}")


def note_uses(ops: Iterable[Operation]) -> None:
    """These ops were just attached. If that was inside a new function, they may have used held values by mistake."""
    if _INNERMOST.get() is None:
        return
    for top in ops:
        for op in top.walk():
            for position, value in enumerate(op._operands):
                if (block := value.block) and block._live and (trial := holding(block.parent)) and not holding(op):
                    trial.undo.append(partial(value._uses.pop, (op, position), None))
