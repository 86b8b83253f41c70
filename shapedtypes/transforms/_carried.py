"""Making an `scf.for` carry its values in another type."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from ..dialects import scf
from ..ir import Block, Builder, Region, Value
from ..types.interning import Type
from ._bodies import ControlFlow, NestCopier

Conversion: TypeAlias = Callable[[Builder, Value], Value]


def recarry(b: Builder, loop: scf.ForOp, changes: Mapping[int, tuple[Conversion, Conversion]]) -> list[Value]:
    """Add a copy of a loop, and return what takes over its results.

    `changes` has, for some positions among the carried values, the way to the new type and the way back. Every value
    of such a type changes likewise, in the loops inside too.
    """
    types = loop.result_types
    return _Recarrier({types[position]: ways for position, ways in changes.items()}).recarried(b, loop)


class _Recarrier(NestCopier):
    def __init__(self, changes: Mapping[Type, tuple[Conversion, Conversion]]) -> None:
        super().__init__()
        self.changes = changes

    def changed(self, b: Builder, op: ControlFlow) -> Sequence[Value] | None:
        if isinstance(op, scf.ForOp) and any(carried in self.changes for carried in op.result_types):
            return self.recarried(b, op)
        return None

    def recarried(self, b: Builder, loop: scf.ForOp) -> list[Value]:
        ways = [self.changes.get(carried) for carried in loop.result_types]

        def convert(where: Builder, values: Sequence[Value], direction: int) -> list[Value]:
            return [way[direction](where, value) if way else value for way, value in zip(ways, values, strict=True)]

        lower, upper, step, *inits = self.copies_of(loop.operands)
        inits = convert(b, inits, 0)
        block = Block([lower.type, *[init.type for init in inits]])
        index, *carried = block.arguments
        yielded = self.splice(block, loop.body.block, [index, *convert(block, carried, 1)])
        block.add(loop.body.block.terminator.replace(values=convert(block, yielded, 0)))
        results = b.add(loop.replace(lower=lower, upper=upper, step=step, inits=inits, body=Region(block))).results
        for new, old in zip((*block.arguments, *results), (*loop.body.block.arguments, *loop.results), strict=True):
            new.name = old.name
        return convert(b, results, 1)
