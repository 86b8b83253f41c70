"""Making an `scf.for` carry its values in another type."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from ..dialects import scf
from ..ir import Block, Builder, Region, Value
from ._bodies import splice

Conversion: TypeAlias = Callable[[Builder, Value], Value]


def recarry(b: Builder, loop: scf.ForOp, changes: Mapping[int, tuple[Conversion, Conversion]]) -> list[Value]:
    """Add a copy of a loop, and return what takes over its results.

    `changes` has, for some positions among the carried values, the way to the new type and the way back.
    """

    def convert(where: Builder, values: Sequence[Value], way: int) -> list[Value]:
        return [changes[n][way](where, value) if n in changes else value for n, value in enumerate(values)]

    inits = convert(b, loop.inits, 0)
    block = Block([loop.lower.type, *[init.type for init in inits]])
    index, *carried = block.arguments
    yielded = splice(block, loop.body.block, [index, *convert(block, carried, 1)])
    block.add(loop.body.block.terminator.replace(values=convert(block, yielded, 0)))
    results = b.add(loop.replace(inits=inits, body=Region(block))).results
    for new, old in zip((*block.arguments, *results), (*loop.body.block.arguments, *loop.results), strict=True):
        new.name = old.name
    return convert(b, results, 1)
