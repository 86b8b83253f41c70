"""What `linalg.pack` and `linalg.unpack` mean."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...dialects import linalg
from ..data import Array, Data, Where, stretched
from ..machine import Machine, meaning


class _Tiling:
    """A shape that is padded to whole tiles, split into tiles and positions in them, and then put in packed order."""

    def __init__(
        self, op: linalg.PackOp | linalg.UnPackOp, m: Machine, plain: Sequence[int], packed: Sequence[int]
    ) -> None:
        tiles = dict(zip(op.inner_dims_pos, m.integers(op.inner_tiles), strict=True))
        self.padded: list[int] = []
        self.split: list[int] = []
        places = []
        for dim, size in enumerate(plain):
            count = -(-size // tiles.get(dim, 1))
            places.append(len(self.split))
            self.padded.append(count * tiles.get(dim, 1))
            self.split += [count, tiles[dim]] if dim in tiles else [count]
        self.order = [places[dim] for dim in op.outer_dims_perm or range(len(plain))]
        self.order += [places[dim] + 1 for dim in tiles]
        self.unpadded: Where = (*map(slice, plain), ...)
        self.element = list(packed[len(self.order) :])
        m.reserve(packed, op.result.type)


@meaning
def pack(op: linalg.PackOp, m: Machine) -> Data:
    source, rank = m.data(op.source), op.result.type.rank - len(op.inner_dims_pos)
    tiling = _Tiling(op, m, source.shape[:rank], m.data(op.dest).shape)
    padded = (*tiling.padded, *tiling.element)
    if padded != source.shape:
        assert op.padding_value is not None  # or its size rules would be broken
        source = stretched(m.data(op.padding_value), padded).updated(tiling.unpadded, source)

    def cut(array: Array) -> Array:
        return np.moveaxis(array.reshape(tiling.split + tiling.element), tiling.order, range(len(tiling.order)))

    return source.moved(cut)


@meaning
def unpack(op: linalg.UnPackOp, m: Machine) -> Data:
    source = m.data(op.source)
    tiling = _Tiling(op, m, m.data(op.dest).shape[: op.result.type.rank], source.shape)

    def join(array: Array) -> Array:
        split = np.moveaxis(array, range(len(tiling.order)), tiling.order)
        return np.asarray(split.reshape(tiling.padded + tiling.element)[tiling.unpadded])

    return source.moved(join)
