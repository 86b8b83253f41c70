"""What the ops with offsets, sizes and strides share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..ir import PURE, Operation, Value, mixed_indices, operand
from ..types.dims import Dim, spell_shape
from ..types.errors import ShapeError
from ..types.limits import INT64_MIN
from ..types.shaped import MemRefType
from ..types.shapes import rank_reduction_mask
from ._size_rules import AtLeast, HasShape, Reaches, SizeRule, dims_of
from ._sizes import Index, KnowsSizes, Ranked, check_same_element, has_size, ranked, resolved, static


class Window(NamedTuple):
    """The offsets, sizes and strides of a slice."""

    offsets: Sequence[Index]
    sizes: Sequence[Index]
    strides: Sequence[Index]

    def resolved(self) -> Window:
        """With an int for each constant that may be written as one. Equal windows select the same elements."""
        if Value not in map(type, chain(*self)):
            return self
        return Window(resolved(self.offsets, 0), resolved(self.sizes, 0), resolved(self.strides))

    def overrun(self, shape: Sequence[Dim]) -> str | None:
        """How its static parts leave a source of this shape, if they do."""
        for dim, (extent, offset, size, stride) in enumerate(zip(shape, *self, strict=True)):
            if isinstance(extent, int) and isinstance(offset, int):
                if offset >= extent:
                    return f"starts at {offset} in dim {dim}, whose size is {extent}"
                if isinstance(size, int) and isinstance(stride, int):
                    last = offset + (size - 1) * stride
                    if max(last, (last - INT64_MIN) % 2**64 + INT64_MIN) >= extent:  # MLIR lets it wrap
                        return f"reaches index {last} of dim {dim}, whose size is {extent}"
        return None

    def covers(self, whole: Value) -> bool:
        """Whether it is known to select every element of a value, in order."""
        offsets, sizes, strides = self.resolved()
        return all(
            offset == 0 and (stride == 1 or size == 1) and has_size(whole, dim, size)
            for dim, (offset, size, stride) in enumerate(zip(offsets, sizes, strides, strict=True))
        )


def _span(offset: int, size: int, stride: int) -> tuple[int, int]:
    """The offset of a dim of size 0 may be at the end."""
    last = offset + (size - 1) * stride
    return (min(offset, last), max(offset, last) + 1) if size else (offset, offset)


class Strided(KnowsSizes):
    offsets: Sequence[int | Value] = mixed_indices("static_offsets")
    sizes: Sequence[int | Value] = mixed_indices("static_sizes")
    strides: Sequence[int | Value] = mixed_indices("static_strides")

    @property
    def window(self) -> Window:
        return Window(self.offsets, self.sizes, self.strides)

    def _checked_window(self, owner: Ranked, offset_count: int) -> Window:
        window = self.window
        for name, entries, count in zip(window._fields, window, (offset_count, owner.rank, owner.rank), strict=True):
            if len(entries) != count:
                raise self.error(f"has {len(entries)} {name}, but needs {count} for {owner}")
            for entry in entries:
                if isinstance(entry, int) and entry < 0 and name != "strides":
                    raise self.error(f"cannot have {entry} among its {name}")
        return window


class Slice(Strided):
    """An op that relates a part to the whole that it lies in."""

    @property
    def whole(self) -> Value:
        """The value that the offsets count in."""
        raise NotImplementedError

    @property
    def part(self) -> Value:
        """The value that has the sizes, less the dropped dims."""
        raise NotImplementedError

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        """The dims of the whole that the part does not have, in order."""
        return size_dropped_dims(static(self.sizes), ranked(self.part).shape)

    @property
    def kept_dims(self) -> tuple[int, ...]:
        """For each dim of the part, the dim of the whole that it runs along."""
        dropped = self.dropped_dims
        return tuple([dim for dim in range(ranked(self.whole).rank) if dim not in dropped])

    def is_at(self, other: Slice) -> bool:
        """Whether the two are known to have the same offsets, sizes and strides."""
        return self.window.resolved() == other.window.resolved()

    def size_rules(self) -> Iterator[SizeRule]:
        window = self.window
        yield from [AtLeast(size, 0, "size") for size in window.sizes]
        yield HasShape(self.part, [window.sizes[dim] for dim in self.kept_dims])
        for along, *entries in zip(dims_of(self.whole), *window, strict=True):
            yield Reaches(along, _span, entries)

    def verify(self) -> None:
        """MLIR's bounds are not those of the rules: it lets a slice run back past 0, but not start at the end."""
        whole, part = ranked(self.whole), ranked(self.part)
        window = self._checked_window(whole, whole.rank)
        size_dropped_dims(static(window.sizes), part.shape)
        check_same_element(self, whole, part)
        if overrun := window.overrun(whole.shape):
            raise self.error(f"{overrun} in {whole}")


class _Source(Operation):
    source: Value = operand()


class Extraction(Slice, _Source, traits=(PURE,)):
    """A slice whose one result is the part, and whose `source` is the whole."""

    syntax = "$source `` $offsets $sizes $strides attr-dict `:` type($source) `to` type($result)"

    @property
    def whole(self) -> Value:
        return self.source

    @property
    def part(self) -> Value:
        return self.results[0]


def size_dropped_dims(sizes: Sequence[Dim], shape: Sequence[Dim]) -> tuple[int, ...]:
    """The unit dims to drop from `sizes` to get `shape`. Sets that both fit select the same elements."""
    if sizes == shape:
        return ()
    dropped = rank_reduction_mask(sizes, shape)
    if dropped is not None:
        return tuple(sorted(dropped))
    if len(shape) < len(sizes):
        for dim, size in enumerate(sizes):
            if size != 1 and rank_reduction_mask([*sizes[:dim], *sizes[dim + 1 :]], shape) is not None:
                raise ShapeError(f"cannot drop dim {dim}, whose size is {size}")
    raise ShapeError(
        f"has sizes {spell_shape(sizes)}, but its slice has shape {spell_shape(shape)}; only unit dims may be left out"
    )


def dims_dropped_by_strides(full: MemRefType, reduced: MemRefType, strides: Sequence[Dim]) -> tuple[int, ...] | None:
    """The dims that MLIR takes a subview to drop, or None if what is left does not have the strides of `reduced`.

    It looks at strides alone, and of two unit dims with one stride drops the earlier, whatever the sizes say.
    The `strides` that it goes by are those of `full` in its verifier, and those of the source in its passes.
    """
    dropped = () if full.rank == reduced.rank else full.unit_dims
    if len(dropped) > full.rank - reduced.rank:
        surplus = Counter(strides)
        surplus.subtract(reduced.strides)
        dropped = tuple([dim for dim in dropped if _take_one(surplus, strides[dim])])
    kept = tuple([stride for dim, stride in enumerate(full.strides) if dim not in dropped])
    return dropped if kept == reduced.strides else None


def _take_one(counts: Counter[Dim], key: Dim) -> bool:
    counts[key] -= 1
    return counts[key] >= 0
