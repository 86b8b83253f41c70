"""The `scf.for` loops over the tiles of a nest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...dialects import memref, scf
from ...ir import Block, Builder, Value
from ...types.shaped import MemRefType
from .choosing import Target, best_schedule
from .kernel import add_tile
from .nest import Access, Nest, at_former_rank, at_lowest_rank, likely
from .panels import FREED_BY_HAND, constant_panels, panel_copy
from .schedule import Schedule


def add_nest(b: Builder, nest: Nest, target: Target) -> Value:
    """Add a nest, at its lowest rank and on its best schedule, and return what its output becomes."""
    lowest = at_lowest_rank(b, nest)
    return at_former_rank(b, add_scheduled(b, lowest, best_schedule(lowest, target), target), lowest, nest)


def add_scheduled(b: Builder, nest: Nest, schedule: Schedule, target: Target) -> Value:
    tiling = _Tiling(b, target, packs_ahead=schedule.packed is not None and nest.packs_ahead(schedule.packed))
    result = tiling.loops(b, nest, schedule, schedule.order, nest.output.value)
    for buffer in tiling.buffers:
        b.add(memref.DeallocOp(buffer, attributes=FREED_BY_HAND))
    return result


class _Tiling:
    """`into` is always what the output has become so far. Panels are allocated `outside` all the loops."""

    def __init__(self, outside: Builder, target: Target, *, packs_ahead: bool) -> None:
        self.outside, self.target, self.packs_ahead = outside, target, packs_ahead
        self.buffers: list[Value] = []

    def loops(self, b: Builder, nest: Nest, schedule: Schedule, loops: Sequence[int], into: Value) -> Value:
        if schedule.packed and nest.input(schedule.packed).strides.keys().isdisjoint(loops):
            nest = nest.with_input(schedule.packed, self._packed(b, nest, schedule, nest.input(schedule.packed)))
            schedule = replace(schedule, packed=None)
        if not loops:
            tile = schedule.tile
            height, width = (1 if loop is None else likely(nest.sizes[loop]) for loop in (tile.down, tile.across))
            return add_tile(b, nest, tile._replace(height=height, width=width), schedule.reductions, into)
        loop, *inner = loops
        if loop not in schedule.runs:
            return self._loop(b, nest, schedule, loop, inner, into)
        for run in schedule.runs[loop]:
            into = self._loop(b, nest.split(loop, *run), schedule, len(nest.sizes), inner, into)
        return into

    def _loop(self, b: Builder, nest: Nest, schedule: Schedule, loop: int, inner: Sequence[int], into: Value) -> Value:
        if nest.sizes[loop] == 1:
            return self.loops(b, nest, schedule, inner, into)

        def step(block: Block, position: Value, carried: Sequence[Value]) -> Sequence[Value]:
            result = self.loops(block, nest.entered(loop, position), schedule, inner, carried[0] if carried else into)
            return [result] if carried else []

        results = scf.for_loop(b, 0, nest.sizes[loop], 1, [] if isinstance(into.type, MemRefType) else [into], step)
        return results[0] if results else into

    def _packed(self, b: Builder, nest: Nest, schedule: Schedule, source: Access) -> Access:
        """The panel that stands in for an input, from the place on where no more loops over tiles move it."""
        if self.packs_ahead:
            return constant_panels(self.outside, nest, schedule, source)
        copy = panel_copy(self.outside, nest, schedule, source)
        filled = add_nest(b, copy, self.target)
        if isinstance(filled.type, MemRefType):
            self.buffers.append(copy.output.value)
            return copy.output
        return replace(copy.output, value=filled)
