"""A short model of a core: the registers that a tile takes, and the cycles that a schedule does."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from .moves import GROUP, Tile, Way, way_of
from .nest import Access, Nest, Stage, likely
from .schedule import Schedule

# What the cores of today have in common, be their vectors NEON's, AVX2's or AVX-512's.
_PER_CYCLE = 2  # vector ops, and also loads
_LATENCY = 4  # cycles from one multiply-add to the next on the same accumulator
_LINE_BYTES = 64
_L1_BYTES, _L2_BYTES = 32_000, 400_000  # what stays in each cache; a core with 512-bit vectors has twice the L2
_L2_BYTES_PER_CYCLE, _FAR_BYTES_PER_CYCLE = 28, 12
_UNROLLED_STEPS = 4  # LLVM unrolls a loop that has no more steps than this inside it
_CYCLES_PER_OP_OF_CODE = 5  # to fetch it, so that a small gain does not buy much code


def registers(nest: Nest, reductions: Sequence[int], tile: Tile) -> int:
    """The accumulators, the operands that are held while others come and go, and room for a term."""
    vectors = len(tile.columns)
    count = tile.height * vectors
    if nest.update is None:
        return count + 1
    has_terms = _arithmetic(nest.update, tile) > count
    for access in nest.inputs:
        rows = tile.height if tile.down in access.strides else 1
        columns = vectors if tile.across in access.strides else 1
        if steps := _steps_held(nest, reductions, access, tile):
            count += rows * max(columns, steps) + 1
        elif way_of(access, tile) is Way.TRANSPOSED:
            count += rows
        elif tile.goes_by_columns:
            count += rows if columns < vectors else 1
        else:
            count += columns if rows < tile.height else 1
    return count + has_terms


def stores(nest: Nest, tile: Tile) -> int:
    """How many ops write a tile to the output."""
    way, vectors = way_of(nest.output, tile, is_written=True), len(tile.columns)
    if way is Way.CONTIGUOUS:
        return tile.height * vectors
    return (math.ceil(tile.height / GROUP) if way is Way.TRANSPOSED else tile.height) * vectors * tile.lanes


def _steps_held(nest: Nest, reductions: Sequence[int], access: Access, tile: Tile) -> int:
    """Where an inner loop slides a window along the rows, LLVM holds what one row read until the next reads it."""
    steps = 1
    for loop in reversed(reductions):
        if steps <= _UNROLLED_STEPS and any(loop in index and tile.down in index for index in access.factors):
            return steps
        steps *= likely(nest.sizes[loop])
    return 0


def cycles(nest: Nest, schedule: Schedule) -> float:
    return work(nest, schedule) + _traffic(nest, schedule) / _FAR_BYTES_PER_CYCLE


def work(nest: Nest, schedule: Schedule) -> float:
    """The cycles if all operands were in the core's own caches."""
    steps = math.prod(likely(nest.sizes[loop]) for loop in nest.reductions)
    repeats = math.prod(likely(nest.sizes[loop]) for loop in nest.parallel if loop not in schedule.runs)
    total = _packing(nest, schedule)
    for count, tile in schedule.tiles():
        step = _step(nest, schedule, tile, steps)
        ends = sum(_move(access, tile, is_written=access is nest.output) for access in nest.ends)
        ends += sum(_arithmetic(stage, tile) for stage in nest.epilogue) / _PER_CYCLE
        total += repeats * count * (steps * step + ends + 2 * _LATENCY)
        total += (step + ends) * _PER_CYCLE * _CYCLES_PER_OP_OF_CODE
    return total


def _step(nest: Nest, schedule: Schedule, tile: Tile, steps: int) -> float:
    """One point of the reduction loops. Loads run beside arithmetic, though not quite for free."""
    if nest.update is None:
        return 0
    loads, streamed = 0.0, 0
    for argument, access in nest.update.inputs.items():
        if argument is schedule.packed:
            loads += _runs(len(tile.columns), tile.lanes)
        else:
            loads += _move(access, tile) * _straddling(access, tile) * _unshared(nest, schedule, access, tile)
            loads += _jumps(access, schedule, tile)
        rows = tile.height if tile.down in access.strides else 1
        streamed += rows * (tile.width if tile.across in access.strides else 1) * access.element_bytes
    waiting = streamed / _L2_BYTES_PER_CYCLE if streamed * steps > _L1_BYTES else 0
    return max(_arithmetic(nest.update, tile) / _PER_CYCLE, loads, waiting, _LATENCY) + loads / 4


def _unshared(nest: Nest, schedule: Schedule, access: Access, tile: Tile) -> float:
    """The part of the loads that is left where the innermost loop reads for one row what it read for the next."""
    for loop in schedule.reductions[-1:]:
        if tile.down is not None and access.strides.get(loop, 0) == access.strides.get(tile.down):
            window = likely(nest.sizes[loop])
            return (tile.height + window - 1) / (tile.height * window)
    return 1


def _straddling(access: Access, tile: Tile) -> float:
    """How many lines a vector lies in, on average."""
    if way_of(access, tile) is not Way.CONTIGUOUS:
        return 1
    is_aligned = all(stride % tile.lanes == 0 for loop, stride in access.strides.items() if loop != tile.across)
    return 1 if is_aligned else 1 + tile.lanes * access.element_bytes / _LINE_BYTES


def _jumps(access: Access, schedule: Schedule, tile: Tile) -> float:
    """Lines that lie far apart evict each other, and are not fetched ahead."""
    stride = abs(access.strides.get(schedule.reductions[-1], 0)) if schedule.reductions else 0
    row_bytes = tile.width * access.element_bytes if tile.across in access.strides else 1
    return math.ceil(row_bytes / _LINE_BYTES) if stride * access.element_bytes > max(_LINE_BYTES, row_bytes) else 0


def _arithmetic(stage: Stage, tile: Tile) -> int:
    """How many vector ops a body becomes. One that a loop of the tile does not move is shared along it."""
    count = 0
    for loops in stage.movers:
        rows = tile.height if loops is None or tile.down in loops else 1
        count += rows * (len(tile.columns) if loops is None or tile.across in loops else 1)
    return count


def _move(access: Access, tile: Tile, *, is_written: bool = False) -> float:
    """Reading or writing a tile's part of an operand."""
    rows, vectors = tile.height if tile.down in access.strides else 1, len(tile.columns)
    match way_of(access, tile, is_written=is_written):
        case Way.BROADCAST:
            return rows / _PER_CYCLE if access.strides else 0
        case Way.CONTIGUOUS:
            return _runs(rows * vectors, tile.lanes)
        case Way.EVERY_OTHER:
            return 4 * _runs(rows * vectors, tile.lanes)
        case Way.TRANSPOSED:
            pieces = 2 * _runs(tile.lanes, min(rows, GROUP))
            return math.ceil(rows / GROUP) * vectors * (pieces + 2 * GROUP / _PER_CYCLE)
        case Way.SCATTERED:
            return rows * vectors * tile.lanes


def _runs(count: int, length: int) -> float:
    """A vector whose length is no power of two moves in pieces, which have to be joined."""
    return count * (2 * length.bit_count() - 1) / _PER_CYCLE


def _packing(nest: Nest, schedule: Schedule) -> float:
    """Each panel is filled once, by a copy in which the innermost reduction loop gives the rows."""
    if schedule.packed is None or nest.packs_ahead(schedule.packed):
        return 0
    source = nest.input(schedule.packed)
    panels = math.prod(schedule.trips(nest, loop) for loop in schedule.order if loop in source.strides)
    inner = [loop for loop in schedule.reductions if loop in source.strides]
    rows = math.prod(likely(nest.sizes[loop]) for loop in inner)
    tile = schedule.tile._replace(down=inner[-1] if inner else None, height=GROUP if inner else 1)
    return panels * rows * (_move(source, tile) / tile.height + len(tile.columns))


def _traffic(nest: Nest, schedule: Schedule) -> float:
    """The bytes that come from beyond the core. A loop reads its operands once if one step's share stays cached."""
    cached = _L2_BYTES * (2 if schedule.tile.most_lanes * nest.init.element_bytes >= 64 else 1)
    extents = {loop: likely(size) for loop, size in enumerate(nest.sizes)}
    repeats, whole = 1, _footprint(nest, schedule, extents)
    for loop in schedule.order:
        extents[loop] = schedule.runs[loop][0].size if loop in schedule.runs else 1
        share = _footprint(nest, schedule, extents)
        if share <= cached:
            break
        repeats, whole = repeats * schedule.trips(nest, loop), share
    return repeats * whole


def _footprint(nest: Nest, schedule: Schedule, extents: Mapping[int, int]) -> float:
    """The bytes of the lines that these many steps of each loop touch."""
    packed = schedule.packed and nest.input(schedule.packed)
    total = 0.0
    for access in [*nest.inputs, *nest.ends]:
        spans = [1 + sum(abs(step) * (extents[loop] - 1) for loop, step in index.items()) for index in access.factors]
        run = access.element_bytes
        while spans and access.dim_strides[len(spans) - 1] * access.element_bytes <= run:
            run *= spans.pop()
        total += math.prod(spans) * (run if access is packed else max(run, _LINE_BYTES))
    return total
