"""Remembering, for the length of a pass, who made each new op, so that invalid IR can be traced to a pattern."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..ir import Operation, Value
from ..syntax import print_ir

_MOST_AUTHORS = 3
_MOST_LINES = 12


class Authors:
    def __init__(self) -> None:
        self.of_ops: dict[Operation, tuple[str, ...]] = {}  # its author, then that of the op it replaced, and so on
        self.of_heirs: dict[Value, str] = {}

    def blame(self, invalid: Operation) -> list[str]:
        """Notes on the change nearest to an invalid op. It made the op, one around it, an operand, or one inside it."""
        around: list[Operation] = [invalid]
        while (parent := around[-1].parent) is not None:
            around.append(parent)
        producers = [value.producer for value in invalid.operands if value.producer is not None]
        for op in (*around, *producers, *invalid.walk()):
            if op in self.of_ops:
                author, *earlier = self.of_ops[op]
                history = "".join([f", in place of one that {other} made" for other in earlier])
                return [f"note: {author} made this '{op.name}'{history}:", *_lines_of(op)]
        for position, value in enumerate(invalid.operands):
            if value in self.of_heirs:
                return [f"note: {self.of_heirs[value]} replaced operand {position} of this op:", *_lines_of(invalid)]
        return ["note: the op is now:", *_lines_of(invalid)]


def _lines_of(op: Operation) -> list[str]:
    lines = print_ir(op, generic=True, elide_elements=16, elide_resources=0).splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 : -1] = ["  ..."]
    return [f"  {line}" for line in lines]


_AUTHORS: ContextVar[Authors | None] = ContextVar("authors", default=None)


@contextmanager
def recording_authors() -> Iterator[Authors]:
    authors = _AUTHORS.get() or Authors()  # a pass may run passes of its own
    token = _AUTHORS.set(authors)
    try:
        yield authors
    finally:
        _AUTHORS.reset(token)


def credit(author: str, replaced: Operation, added: Iterable[Operation], heirs: Iterable[Value]) -> None:
    authors = _AUTHORS.get()
    if authors is None:
        return
    history = (author, *authors.of_ops.pop(replaced, ()))[:_MOST_AUTHORS]
    for op in added:
        authors.of_ops[op] = history
    for value in heirs:
        if value.producer not in authors.of_ops:
            authors.of_heirs[value] = author
