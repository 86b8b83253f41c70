"""A schedule: how a nest is cut into tiles, and in what order those run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...dialects.linalg.loops import element_of
from ...ir import Value
from .moves import ONE_ELEMENT, Tile
from .nest import Nest, likely


class Run(NamedTuple):
    """Some tiles of one size along a loop, from `start` on."""

    start: int
    tiles: int
    size: int


def even_runs(total: int, size: int, unit: int) -> list[Run]:
    """Tiles that cover a loop exactly, and are as even as whole units allow: 14 in fives is 5, 5 and 4."""
    units, count = -(-total // unit), -(-total // size)
    small, larger = divmod(units, count)
    last = total - (units - small) * unit
    counts = {(small + 1) * unit: larger, small * unit: count - larger - 1}
    counts[last] = counts.get(last, 0) + 1
    runs, start = [], 0
    for width, tiles in counts.items():
        if tiles:
            runs.append(Run(start, tiles, width))
            start += tiles * width
    return runs


@dataclass(frozen=True)
class Schedule:
    tile: Tile
    """The largest tile."""
    runs: Mapping[int | None, Sequence[Run]]
    """The tiles along each of the tile's two loops."""
    order: Sequence[int]
    """The loops around a tile, outermost first. The tile's own two step from one tile to the next."""
    reductions: Sequence[int]
    """The loops inside a tile, outermost first."""
    packed: Value | None = None
    """The argument of the body whose operand is first copied into panels."""

    @staticmethod
    def plain(nest: Nest) -> Schedule:
        """One point after the other, in the order of the loops."""
        return Schedule(ONE_ELEMENT, {}, range(len(nest.sizes)), ())

    def describe(self, nest: Nest) -> str:
        """For people. Loops have their names in the op's maps; two that run as one have that of the inner."""
        tile = self.tile
        made = f"{len(tile.columns)} x vector<{tile.lanes}x{element_of(nest.init.value.type)}> along d{tile.across}"
        parts = [made if tile.down is None else f"{tile.height} rows along d{tile.down} of {made}"]
        if self.packed is not None:
            when = "now" if nest.packs_ahead(self.packed) else "at run time"
            parts.append(f"input {self.packed.index} packed {when}")
        if nest.epilogue:
            parts.append(f"elementwise ops taken in: {len(nest.epilogue)}")
        return "; ".join(parts)

    def trips(self, nest: Nest, loop: int) -> int:
        return sum(run.tiles for run in self.runs[loop]) if loop in self.runs else likely(nest.sizes[loop])

    def tiles(self) -> Iterator[tuple[int, Tile]]:
        """Each size of tile, after how many of it there are along the tile's two loops."""
        for rows in self.runs.get(self.tile.down, [Run(0, 1, 1)]):
            for columns in self.runs.get(self.tile.across, [Run(0, 1, 1)]):
                yield rows.tiles * columns.tiles, self.tile._replace(height=rows.size, width=columns.size)
