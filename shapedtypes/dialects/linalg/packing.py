"""`linalg.pack` and `linalg.unpack`, between a tensor and its tiles."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence

from ...ir import PURE, Builder, Folded, Operation, Value, attribute, mixed_indices, operand, optional_operand, result
from ...syntax.codecs import I64_ARRAY
from ...syntax.generic import SEGMENTS
from ...types.dims import DYNAMIC, Dim, spell_shape
from ...types.scalars import index
from ...types.shaped import RankedTensorType
from .._operands import InspectsOperands
from .._size_rules import AtLeast, Computed, DimOf, HasShape, Size, SizeRule, dims_of
from .._sizes import Index, KnowsSizes
from ..ub import PoisonOp
from .loops import element_of, shape_of

_TILING = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos `inner_tiles` `=` $inner_tiles"
    " `into` $dest attr-dict `:` type($source) `->` type($dest)"
)


def _known(tile: int | Value) -> int | None:
    return tile if isinstance(tile, int) else tile.constant_int


def _verify_tiling(op: PackOp | UnPackOp, plain: Sequence[Dim], packed: Sequence[Dim]) -> None:
    rank, tiles, dims, order = len(plain), op.inner_tiles, op.inner_dims_pos, op.outer_dims_perm or ()
    if any(_known(tile) == 0 or (isinstance(tile, int) and tile < 0) for tile in tiles):
        raise op.error("needs tiles of a positive size")
    if len(set(dims) & set(range(rank))) != len(dims):
        raise op.error(f"needs distinct dims of shape {spell_shape(plain)} as 'inner_dims_pos', not {list(dims)}")
    if order and sorted(order) != list(range(rank)):
        raise op.error(f"needs an 'outer_dims_perm' that names each of {rank} dims once, not {list(order)}")
    if len(tiles) != len(dims):
        raise op.error(f"has {len(tiles)} tile sizes for {len(dims)} dims in 'inner_dims_pos'")
    inner = tuple([tile if isinstance(tile, int) else DYNAMIC for tile in tiles])
    if len(packed) < rank or tuple(packed[rank:]) != inner:
        raise op.error(f"needs {rank} dims and then tiles of {spell_shape(inner)}, not shape {spell_shape(packed)}")


def _tiling(op: PackOp | UnPackOp, plain: Value, packed: Value) -> Iterator[SizeRule]:
    tiles = dict(zip(op.inner_dims_pos, op.inner_tiles, strict=True))
    yield from [AtLeast(tile, 1, "tile size") for tile in op.inner_tiles]
    counts = [Computed(_tile_count, (at, tiles[at.dim])) if at.dim in tiles else at for at in dims_of(plain)]
    yield HasShape(packed, [*[counts[dim] for dim in op.outer_dims_perm or range(len(counts))], *op.inner_tiles])
    yield HasShape(op.result, op.dest)


def _tile_count(size: int, tile: int) -> int:
    return -(-size // tile)


def _without_zeros(b: Builder, tiles: Sequence[Index]) -> tuple[Index, ...]:
    """A tile of size 0 is undefined behaviour, and so is one whose size is poison, which verifies."""
    return tuple([b.add(PoisonOp(index)).result if _known(tile) == 0 else tile for tile in tiles])


def _undoes(op: PackOp | UnPackOp, earlier: PackOp | UnPackOp) -> bool:
    def tiling(of: PackOp | UnPackOp) -> tuple[object, ...]:
        order = list(of.outer_dims_perm or ())
        return of.inner_dims_pos, of.inner_tiles, order if order != sorted(order) else None

    return earlier.source.type is op.dest.type and tiling(op) == tiling(earlier)


class _RelayoutOp(KnowsSizes, InspectsOperands, traits=(PURE,)):
    source: Value = operand(RankedTensorType)
    dest: Value = operand(RankedTensorType)

    def _fits_custom_form(self) -> bool:
        return SEGMENTS not in self.attributes  # a newer MLIR puts it on an unpack, and cannot read it there


class PackOp(_RelayoutOp, name="linalg.pack"):
    """Cuts dims `inner_dims_pos` into tiles, which become the last dims. `padding_value` fills up a partial tile."""

    padding_value: Value | None = optional_operand(default=None, kw_only=True)
    inner_dims_pos: Sequence[int] = attribute(I64_ARRAY)
    inner_tiles: Sequence[int | Value] = mixed_indices("static_inner_tiles")
    outer_dims_perm: Sequence[int] = attribute(I64_ARRAY, default=(), kw_only=True)
    result: Value[RankedTensorType] = result(type="dest", name="pack")
    syntax = f"$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? {_TILING}"

    def verify(self) -> None:
        plain, packed = shape_of(self.source.type), shape_of(self.dest.type)
        _verify_tiling(self, plain, packed)
        self._verify_sizes(_tiling(self, self.source, self.dest))
        if self.padding_value is not None:
            found, wanted = self.padding_value.type, element_of(self.source.type)
            if found is not wanted:
                raise self.error(f"needs a 'padding_value' of type {wanted}, not {found}")
        elif (dim := self._dim_with_partial_tile(self.inner_tiles)) is not None:
            raise self.error(f"needs a 'padding_value', since dim {dim} of size {plain[dim]} ends in a partial tile")

    def size_rules(self) -> Iterator[SizeRule]:
        yield from _tiling(self, self.source, self.dest)
        if self.padding_value is None:
            order = self.outer_dims_perm or range(len(shape_of(self.source.type)))
            whole: list[Size | None] = [None] * len(order)
            for dim, tile in zip(self.inner_dims_pos, self.inner_tiles, strict=True):
                whole[dim] = Computed(operator.mul, (DimOf(self.dest, order.index(dim)), tile))
            yield HasShape(self.source, whole)

    def _dim_with_partial_tile(self, tiles: Sequence[Index]) -> int | None:
        plain, packed = shape_of(self.source.type), shape_of(self.dest.type)
        order = self.outer_dims_perm or range(len(plain))
        for dim, tile in zip(self.inner_dims_pos, tiles, strict=True):
            size, divisor = plain[dim], _known(tile) or packed[order.index(dim)]
            if size is not DYNAMIC and divisor is not DYNAMIC and divisor and size % divisor:
                return dim
        return None

    def legalized(self, b: Builder) -> Operation | None:
        """A partial tile with no padding value is undefined behaviour, so it may be padded with poison."""
        tiles = _without_zeros(b, self.inner_tiles)
        if self.padding_value is None and self._dim_with_partial_tile(tiles) is not None:
            return self.replace(inner_tiles=tiles, padding_value=b.add(PoisonOp(element_of(self.source.type))).result)
        return None if tiles == self.inner_tiles else self.replace(inner_tiles=tiles)


class UnPackOp(_RelayoutOp, name="linalg.unpack"):
    """The reverse of `PackOp`. What lies past the end of `dest` in a partial tile is dropped."""

    inner_dims_pos: Sequence[int] = attribute(I64_ARRAY)
    inner_tiles: Sequence[int | Value] = mixed_indices("static_inner_tiles")
    outer_dims_perm: Sequence[int] = attribute(I64_ARRAY, default=(), kw_only=True)
    result: Value[RankedTensorType] = result(type="dest", name="unpack")
    syntax = f"$source {_TILING}"

    def verify(self) -> None:
        _verify_tiling(self, shape_of(self.dest.type), shape_of(self.source.type))
        super().verify()

    def size_rules(self) -> Iterator[SizeRule]:
        return _tiling(self, self.dest, self.source)

    def legalized(self, b: Builder) -> Operation | None:
        tiles = _without_zeros(b, self.inner_tiles)
        return None if tiles == self.inner_tiles else self.replace(inner_tiles=tiles)

    def fold(self) -> Folded | None:
        # A dynamic dest may be shorter than what was packed.
        earlier, is_static = self.source.producer, self.result.type.has_static_shape
        return earlier.source if is_static and isinstance(earlier, PackOp) and _undoes(self, earlier) else None
