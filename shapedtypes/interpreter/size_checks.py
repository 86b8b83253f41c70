"""Checking an op's size rules on the sizes that its operands have in a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..dialects._size_rules import HasShape, Measure, SizeRule
from ..dialects._sizes import KnowsSizes
from ..ir import Operation, Value
from ..types.dims import DYNAMIC, Dim


class RunTimeMeasure(Measure):
    """Of the results, which are yet to be made, it knows only the types."""

    def __init__(self, op: Operation, shape: Callable[[Value], Sequence[int]], number: Callable[[Value], int]) -> None:
        super().__init__(op.operands, op.results)
        self._shape, self._number = shape, number

    def shape(self, value: Value) -> Sequence[Dim] | None:
        return super().shape(value) if value in self.results else self._shape(value)

    def number(self, value: Value) -> Dim:
        return self._number(value)


class _Doubts(Measure):
    """Notes whether it was asked for anything that only a run can tell."""

    has_any = False

    def shape(self, value: Value) -> Sequence[Dim] | None:
        shape = super().shape(value)
        self.has_any |= shape is None or DYNAMIC in shape
        return shape

    def number(self, value: Value) -> Dim:
        self.has_any = True
        return DYNAMIC


def open_rules(op: Operation) -> list[SizeRule]:
    """The rules of an op that a run may break. Most are met by the types alone, and cost a run nothing."""
    return [rule for rule in op.size_rules() if _is_open(op, rule)] if isinstance(op, KnowsSizes) else []


def _is_open(op: Operation, rule: SizeRule) -> bool:
    measure = _Doubts(op.operands, op.results)
    match rule:
        case HasShape(made, Value() as like) if made in op.results and made.type is like.type:
            return False
    return measure.first_fault([rule]) is not None or measure.has_any
