"""Moving a tile between memory and 1-D vectors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from ...dialects import affine, arith, memref, tensor, vector
from ...dialects.linalg.loops import INDEXED, element_of
from ...ir import Builder, Value
from ...types.affine import AffineDim, AffineExpr
from ...types.maps import AffineMap
from ...types.shaped import MemRefType, VectorType
from .nest import Access, Nest

GROUP = 4
"""Tiles are transposed in squares of this size, as targets shuffle fastest among each four lanes."""


def _starts(total: int, length: int) -> list[int]:
    """Where runs of one length start, to cover `total` elements."""
    return [*range(0, total - length, length), total - length]


class Tile(NamedTuple):
    """`height` steps of the loop `down` by `width` steps of the loop `across`, which the lanes of vectors run along."""

    down: int | None
    height: int
    across: int | None
    width: int
    most_lanes: int

    @property
    def lanes(self) -> int:
        return min(self.width, self.most_lanes)

    @property
    def columns(self) -> list[int]:
        """Where each vector of a row starts. The last may overlap the one before, so no lane needs a mask."""
        return _starts(self.width, self.lanes)

    @property
    def goes_by_columns(self) -> bool:
        """Whether its vectors are worked on column by column, so that it is the rows' operands that are held."""
        return self.height < len(self.columns)

    @property
    def places(self) -> list[tuple[int, int]]:
        """The row and the column of each vector, in the order of the work."""
        if self.goes_by_columns:
            return [(row, column) for column in self.columns for row in range(self.height)]
        return [(row, column) for row in range(self.height) for column in self.columns]


ONE_ELEMENT = Tile(None, 1, None, 1, 1)


class Way(Enum):
    """How the vectors of a tile lie in an operand."""

    BROADCAST = auto()
    """All lanes are one element."""
    CONTIGUOUS = auto()
    EVERY_OTHER = auto()
    TRANSPOSED = auto()
    """It is the rows that are neighbours in memory."""
    SCATTERED = auto()


def way_of(access: Access, tile: Tile, *, is_written: bool = False) -> Way:
    if tile.across not in access.strides and not is_written:
        return Way.BROADCAST
    step = access.steps_in_row.get(tile.across)
    if step == 1:
        return Way.CONTIGUOUS
    if step == 2 and not is_written:
        return Way.EVERY_OTHER
    if tile.height > 1 and tile.lanes % GROUP == 0 and access.steps_in_row.get(tile.down) == 1:
        return Way.TRANSPOSED
    return Way.SCATTERED


class Mover:
    """Reads and writes one tile in one block. Every loop of the nest but the tile's two has been entered."""

    def __init__(self, b: Builder, nest: Nest, tile: Tile) -> None:
        self.b, self.nest, self.tile = b, nest, tile
        self._positions: dict[AffineExpr, Value] = {}
        self._vectors: dict[tuple[Access, int, int], Value] = {}

    def read(self, access: Access, row: int, column: int) -> Value:
        """The vector at a place of the tile. It is read once, when it is first asked for."""
        row = row if self.tile.down in access.strides else 0
        column = column if self.tile.across in access.strides else 0
        if (access, row, column) not in self._vectors:
            self._vectors |= {(access, n, column): found for n, found in self._read(access, row, column).items()}
        return self._vectors[access, row, column]

    def _read(self, access: Access, row: int, column: int) -> dict[int, Value]:
        b, lanes = self.b, self.tile.lanes
        made = VectorType([lanes], element_of(access.value.type))
        match way_of(access, self.tile):
            case Way.BROADCAST:
                return {row: b.add(vector.BroadcastOp(self.element(access, row, 0), made)).result}
            case Way.CONTIGUOUS:
                return {row: self._run(access, row, column, lanes)}
            case Way.EVERY_OTHER:
                # The second run starts at the last element of the first, so that it ends at the last that is needed.
                first, second = (self._run(access, row, column, lanes, skip) for skip in (0, lanes - 1))
                picked = [n if n < lanes else n + 1 for n in range(0, 2 * lanes, 2)]
                return {row: b.add(vector.ShuffleOp(first, second, picked)).result}
            case Way.TRANSPOSED:
                return self._read_transposed(access, row, column, made)
            case Way.SCATTERED:
                elements = [self.element(access, row, column + lane) for lane in range(lanes)]
                return {row: b.add(vector.FromElementsOp(elements, made)).result}

    def _read_transposed(self, access: Access, row: int, column: int, made: VectorType) -> dict[int, Value]:
        """Read the vectors of up to four rows, among them this one."""
        length = min(self.tile.height, GROUP)
        top = min(row - row % length, self.tile.height - length)
        squares = [arith.constant(self.b, 0, made)] * GROUP
        for lane in range(self.tile.lanes):
            run, n = self._run(access, top, column + lane, length), lane % GROUP
            squares[n] = self.b.add(vector.InsertStridedSliceOp(run, squares[n], [lane - n], [1])).result
        return dict(enumerate(_transposed(self.b, squares)[:length], top))

    def element(self, access: Access, row: int = 0, column: int = 0) -> Value:
        if not isinstance(access.value.type, INDEXED):
            return access.value
        kind = memref.LoadOp if isinstance(access.value.type, MemRefType) else tensor.ExtractOp
        return self.b.add(kind(access.value, self.indices(access, row, column))).result

    def _run(self, access: Access, row: int, column: int, length: int, skip: int = 0) -> Value:
        made = VectorType([length], element_of(access.value.type))
        padding = arith.constant(self.b, 0, made.element_type)
        indices = self.indices(access, row, column, skip)
        along = AffineMap.minor_identity(len(indices), 1)
        return self.b.add(vector.TransferReadOp(access.value, indices, padding, made, along, [True])).result

    def write(self, vectors: Mapping[tuple[int, int], Value], into: Value) -> Value:
        """Write the vector of each place to the nest's output, which has become `into`, and return what it becomes."""
        b, tile, output = self.b, self.tile, self.nest.output
        match way_of(output, tile, is_written=True):
            case Way.CONTIGUOUS:
                parts = dict(vectors)
            case Way.TRANSPOSED:
                parts, length = {}, min(tile.height, GROUP)
                for column, top in product(tile.columns, _starts(tile.height, length)):
                    squares = _transposed(b, [vectors[top + row % length, column] for row in range(GROUP)])
                    for lane in range(tile.lanes):
                        run = vector.ExtractStridedSliceOp(squares[lane % GROUP], [lane - lane % GROUP], [length], [1])
                        parts[top, column + lane] = b.add(run).result
            case _:
                parts = {
                    (row, column + lane): b.add(vector.ExtractOp(whole, [lane])).result
                    for (row, column), whole in vectors.items()
                    for lane in range(tile.lanes)
                }
        for (row, column), part in parts.items():
            into = _store(b, part, into, self.indices(output, row, column))
        return into

    def indices(self, access: Access, row: int, column: int, skip: int = 0) -> list[Value]:
        """Those of the element at a place of the tile, or of the one `skip` further along the last dim."""
        steps = {self.tile.down: row, self.tile.across: column}
        loops = [AffineDim(n) if n in self.nest.at else steps.get(n, 0) for n in range(len(self.nest.sizes))]
        indices = [index.substitute(loops) for index in access.indices]
        if skip:
            indices[-1] += skip
        return [self._position(index) for index in indices]

    def _position(self, index: AffineExpr) -> Value:
        if index not in self._positions:
            found = affine.apply(self.b, index, [self.nest.at.get(n, 0) for n in range(len(self.nest.sizes))])
            self._positions[index] = arith.constant(self.b, found) if isinstance(found, int) else found
        return self._positions[index]


def _store(b: Builder, part: Value, into: Value, indices: Sequence[Value]) -> Value:
    if isinstance(part.type, VectorType):
        along = AffineMap.minor_identity(len(indices), 1)
        return b.add(vector.TransferWriteOp(part, into, indices, along, [True])).result or into
    if isinstance(into.type, MemRefType):
        b.add(memref.StoreOp(part, into, indices))
        return into
    return b.add(tensor.InsertOp(part, into, indices)).result


def _transposed(b: Builder, vectors: Sequence[Value]) -> list[Value]:
    """Four vectors, with each square of four lanes in them transposed. Interleaving twice does that."""
    lanes = vectors[0].expect(VectorType).type.element_count
    low = [start + n for start in range(0, lanes, GROUP) for n in (0, lanes, 1, lanes + 1)]
    masks = low, [n + 2 for n in low]
    for _ in range(2):
        vectors = [b.add(vector.ShuffleOp(vectors[n], vectors[n + 2], mask)).result for n in (0, 1) for mask in masks]
    return list(vectors)
