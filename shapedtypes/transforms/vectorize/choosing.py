"""Choosing a schedule: of those whose tiles fit the registers, the one that takes the fewest cycles."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from heapq import nsmallest

from ...types.errors import ShapedTypesError
from . import costs
from .moves import Tile
from .nest import Access, Nest, likely
from .schedule import Run, Schedule, even_runs

_FINALISTS = 12
_MOST_STORES = 100  # in one tile. MLIR's bufferization takes time with the cube of the writes to one tensor


class TargetError(ShapedTypesError, ValueError):
    """The options describe no core."""


@dataclass(frozen=True)
class Target:
    """The width and the number of a core's vector registers."""

    vector_bits: int
    registers: int

    def __post_init__(self) -> None:
        if self.vector_bits not in [2**power for power in range(5, 12)]:
            raise TargetError(f"vector-bits must be a power of two from 32 to 2048, not {self.vector_bits}")
        if not 4 <= self.registers <= 64:
            raise TargetError(f"registers must be from 4 to 64, not {self.registers}")


def best_schedule(nest: Nest, target: Target) -> Schedule:
    return min(schedules(nest, target), key=lambda each: costs.cycles(nest, each), default=Schedule.plain(nest))


def schedules(nest: Nest, target: Target) -> Iterator[Schedule]:
    """The ways of tiling that leave the core the least work, each in the orders that may spare the cache the most."""
    for schedule in nsmallest(_FINALISTS, _tilings(nest, target), key=lambda each: costs.work(nest, each)):
        yield schedule
        for order in [] if schedule.packed else [_keeping(nest, access) for access in nest.inputs]:
            yield replace(schedule, order=order)


def _tilings(nest: Nest, target: Target) -> Iterator[Schedule]:
    # In the order of the image's memory, a line of it is used up before the next is read.
    image = nest.inputs[0].strides if nest.inputs else {}
    reductions = sorted(nest.reductions, key=lambda loop: -abs(image.get(loop, 0)))
    for tile in _tiles(nest, reductions, target):
        cuts = (tile.down, tile.height, 1), (tile.across, tile.width, tile.most_lanes)
        runs: dict[int | None, list[Run]] = {
            loop: even_runs(likely(nest.sizes[loop]), size, unit) for loop, size, unit in cuts if loop is not None
        }
        yield Schedule(tile, runs, nest.parallel, reductions)
        for argument, access in nest.update.inputs.items() if nest.update else ():
            if _can_pack(nest, access, tile):
                yield Schedule(tile, runs, _keeping(nest, access), reductions, argument)


def _tiles(nest: Nest, reductions: list[int], target: Target) -> Iterator[Tile]:
    """For each row of vectors, and each other loop to go down, the highest tiles that fit."""
    sizes = {loop: size for loop in nest.parallel if isinstance(size := nest.sizes[loop], int)}

    def fits(tile: Tile) -> bool:
        return costs.registers(nest, reductions, tile) <= target.registers and costs.stores(nest, tile) <= _MOST_STORES

    for row in _rows(nest, sizes, target):
        if len(row.columns) == 1 or fits(row):
            yield row
        for down in [loop for loop in sizes if loop != row.across]:
            heights = _even_sizes(sizes[down], target.registers // len(row.columns))
            tiles = [row._replace(down=down, height=height) for height in heights[1:]]
            yield from [tile for tile in tiles if fits(tile)][-3:]


def _rows(nest: Nest, sizes: Mapping[int, int], target: Target) -> Iterator[Tile]:
    """Along a loop that is shorter than a register there is one vector of an odd length, or two that overlap."""
    most = max(1, target.vector_bits // (8 * max(access.element_bytes for access in [nest.init, *nest.inputs])))
    for across, size in sizes.items():
        for lanes in {most, 2 ** (size.bit_length() - 1)} if size < most and size.bit_count() > 1 else {most}:
            for vectors in _even_sizes(-(-size // lanes), target.registers):
                yield Tile(None, 1, across, min(size, vectors * lanes), lanes)


def _even_sizes(total: int, most: int) -> list[int]:
    """The sizes of tile up to `most` that are the least for their number of tiles."""
    counts = {-(-total // size) for size in range(1, most + 1)}
    return sorted({-(-total // count) for count in counts})


def _keeping(nest: Nest, access: Access) -> list[int]:
    """The loops that move an input go outermost, so that its part stays in the cache while the others run."""
    return sorted(nest.parallel, key=lambda loop: loop not in access.strides)


def _can_pack(nest: Nest, access: Access, tile: Tile) -> bool:
    is_static = all(isinstance(nest.sizes[loop], int) for loop in nest.reductions if loop in access.strides)
    return is_static and tile.across in access.strides and tile.down not in access.strides
