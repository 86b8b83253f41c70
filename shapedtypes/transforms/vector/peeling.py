"""Taking and putting the slice of a vector at one position of any dim."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product

from ...dialects import ub, vector
from ...dialects.vector.common import base_size
from ...ir import Builder, Value
from ...rewrite import NoMatch, add_folded
from ...types.dims import checked_position
from ...types.errors import PositionError, ShapeError
from ...types.shaped import VectorType
from ...types.shapes import element_count, static_sizes

MAX_UNROLLED = 4096
"""The most pieces that one op is unrolled into."""


def transposed(b: Builder, value: Value, order: Sequence[int]) -> Value:
    return add_folded(b, vector.TransposeOp(value, order)) if isinstance(value.type, VectorType) else value


def _rows_before(type: VectorType, dim: int, position: int | Value) -> Iterable[tuple[int, ...]] | None:
    """Each position in the dims before `dim`; None if one of them is scalable."""
    if isinstance(position, int) and not 0 <= position < base_size(type.shape[dim]):
        raise PositionError(f"dim {dim} of {type} has no position {position}")
    if not all(isinstance(size, int) for size in type.shape[:dim]):
        return None
    if (count := element_count(type.shape[:dim])) > MAX_UNROLLED:
        raise NoMatch(f"reaching dim {dim} of {type} takes {count} pieces, past the limit of {MAX_UNROLLED}")
    return product(*map(range, static_sizes(type.shape[:dim])))


def _to_front(dim: int, rank: int) -> list[int]:
    return [dim, *range(dim), *range(dim + 1, rank)]


def reshape_load(b: Builder, value: Value, dim: int | None, position: int | Value) -> Value:
    """The slice of a vector at `position` of `dim`: a vector without that dim, or a scalar if it had no other.

    With None for `dim` it is `value` itself. The dims before `dim` are unrolled, up to `MAX_UNROLLED` pieces, past
    which this raises `NoMatch`. If one of them is scalable, the vector is transposed instead.
    """
    if dim is None:
        return value
    type = value.expect(VectorType).type
    dim = checked_position(dim, type.shape, "slice")
    rows = _rows_before(type, dim, position)
    if rows is None or not dim:
        return b.add(vector.ExtractOp(transposed(b, value, _to_front(dim, type.rank)), [position])).result
    gathered = b.add(ub.PoisonOp(type.builder().drop_dim(dim).build())).result
    for row in rows:
        piece = b.add(vector.ExtractOp(value, [*row, position])).result
        gathered = b.add(vector.InsertOp(piece, gathered, row)).result
    return gathered


def reshape_store(b: Builder, value: Value, into: Value, dim: int | None, position: int | Value) -> Value:
    """The vector `into`, with `value` as the slice that `reshape_load` would take. With None for `dim`, `value`."""
    if dim is None:
        return value
    type = into.expect(VectorType).type
    dim = checked_position(dim, type.shape, "slice")
    if value.type is not (wanted := type.builder().drop_dim(dim).build_or_scalar()):
        raise ShapeError(f"a slice along dim {dim} of {type} is {wanted}, not {value.type}")
    rows = _rows_before(type, dim, position)
    if rows is None or not dim:
        order = _to_front(dim, type.rank)
        updated = b.add(vector.InsertOp(value, transposed(b, into, order), [position])).result
        return transposed(b, updated, [order.index(n) for n in range(type.rank)])
    for row in rows:
        piece = b.add(vector.ExtractOp(value, row)).result
        into = b.add(vector.InsertOp(piece, into, [*row, position])).result
    return into
