"""What `collapse_shape` and `expand_shape` share, on tensors and on buffers: their fields, and how two compose."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from ..ir import PURE, Folded, Operation, Value, attribute, mixed_indices, operand
from ..ir.caching import remembered
from ..syntax import codecs
from ..types.attributes import ArrayAttr
from ..types.dims import DYNAMIC, Dim, spell_shape
from ..types.interning import Attribute
from ..types.shapes import Reassociation
from ._size_rules import Computed, DimOf, HasShape, SizeRule, dims_of
from ._sizes import Index, KnowsSizes, has_size, ranked

_Groups: TypeAlias = tuple[tuple[int, ...], ...]
_Extent: TypeAlias = tuple[object, int | Fraction]
"""The product of some leading dims: a label for its unknown part, and the factor that goes with that."""


_GROUP = codecs.ListOf(codecs.I64)


class _GroupsCodec(codecs.ListOf[Sequence[int]]):
    """A pass makes many reshapes with the same few groups."""

    def __init__(self) -> None:
        super().__init__(_GROUP)

    def encode(self, value: Reassociation) -> Attribute:
        return _encoded(tuple(map(tuple, value)))


@remembered
def _encoded(groups: _Groups) -> Attribute:
    return ArrayAttr(map(_GROUP.encode, groups))


class Reshape(KnowsSizes, traits=(PURE,)):
    """An op that gives the elements of `source` in the same order, with groups of dims merged or split.

    Derive from `Collapse` or `Expand`. A reshape that undoes another folds away.
    """

    source: Value = operand()
    reassociation: Reassociation = attribute(_GroupsCodec())

    @property
    def fine_shape(self) -> tuple[Dim, ...]:
        """The shape whose dims the groups name."""
        raise NotImplementedError

    @property
    def is_sound(self) -> bool:
        """Whether its types agree on the number of elements. MLIR lets any tensor collapse to rank 0."""
        return bool(self.reassociation) or all(size == 1 for size in self.fine_shape)

    def instead_from(self, source: Value, groups: Reassociation, sizes: Sequence[Index] | None) -> Reshape | None:
        """An op of this dialect that gives this shape from another source: an expansion to `sizes`, or a collapse."""
        return None

    def verify(self) -> None:
        if self.reassociation:  # see `is_sound`
            super().verify()

    def shortcut(self) -> Value | Reshape | None:
        """The same elements in the same shape, in fewer reshapes. A buffer's type may differ in its layout."""
        source, made = self.source, ranked(self.results[0])
        if ranked(source).rank == made.rank:
            return source
        earlier = source.producer
        if not isinstance(earlier, Reshape) or not (self.is_sound and earlier.is_sound):
            return None
        start = ranked(earlier.source)
        undoes = isinstance(earlier, Collapse) and isinstance(self, Expand) and _splits_as_merged(earlier, self)
        first, second = [(isinstance(op, Expand), op.fine_shape, op.reassociation) for op in (earlier, self)]
        groups = _composed(first, second, undoes)
        if groups is None:
            return None
        if start.rank == made.rank:
            return earlier.source
        if start.rank > made.rank:
            return self.instead_from(earlier.source, groups, None)
        sizes: Sequence[Index] | None = self.sizes if isinstance(self, Expand) else None
        if isinstance(self, Collapse) and isinstance(earlier, Expand):
            sizes = self.merged_sizes(earlier.sizes)
        return None if sizes is None else self.instead_from(earlier.source, groups, sizes)

    def fold(self) -> Folded | None:
        shorter = self.shortcut()
        found = shorter.results[0] if isinstance(shorter, Reshape) else shorter
        return shorter if found is not None and found.type is self.results[0].type else None


class Collapse(Reshape):
    """A reshape that merges each group of dims of `source` into one."""

    syntax = "$source $reassociation attr-dict `:` type($source) `into` type($result)"

    @property
    def fine_shape(self) -> tuple[Dim, ...]:
        return ranked(self.source).shape

    def size_rules(self) -> Iterator[SizeRule]:
        yield from _merging(self.source, dims_of(self.source), self.reassociation, self.results[0])

    def merged_sizes(self, sizes: Sequence[Index]) -> list[Index] | None:
        """The sizes of the result from those of the source; None if that takes arithmetic."""
        merged: list[Index] = []
        for size, group in zip(ranked(self.results[0]).shape, self.reassociation, strict=True):
            factors = [sizes[dim] for dim in group if sizes[dim] != 1] if size is DYNAMIC else [size]
            if len(factors) != 1:
                return None
            merged += factors
        return merged


class Expand(Reshape):
    """A reshape that splits each dim of `source` into its group."""

    output_shape: Sequence[int | Value] = mixed_indices("static_output_shape")
    syntax = "$source $reassociation `output_shape` $output_shape attr-dict `:` type($source) `into` type($result)"

    @property
    def fine_shape(self) -> tuple[Dim, ...]:
        return ranked(self.results[0]).shape

    @property
    def sizes(self) -> tuple[int | Value, ...]:
        """Every size of the result: from its type where that has it, and else from `output_shape`."""
        pairs = zip(self.fine_shape, self.output_shape, strict=True)
        return tuple([given if stated is DYNAMIC else stated for stated, given in pairs])

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.results[0], self.sizes)
        yield from _merging(self.results[0], self.sizes, self.reassociation, self.source)

    def verify(self) -> None:
        count = len(self.output_shape)
        if count != len(self.fine_shape):
            made = self.results[0].type
            raise self.error(f"has {count} sizes in its output_shape, but {made} has rank {len(self.fine_shape)}")
        super().verify()


def _merging(fine: Value, sizes: Sequence[Index | DimOf], groups: Reassociation, coarse: Value) -> Iterator[SizeRule]:
    yield HasShape(coarse, [Computed(_product, [sizes[dim] for dim in group], neutral=1) for group in groups])
    if not groups:
        yield HasShape(fine, [1] * len(sizes))


def _product(*factors: int) -> int:
    return math.prod(factors)


def _splits_as_merged(collapse: Collapse, expand: Expand) -> bool:
    """Whether a dim that merges several unknown sizes, and is split into several, is split into the very same."""
    before, after, sizes = collapse.fine_shape, expand.fine_shape, expand.output_shape
    for merged, split in zip(collapse.reassociation, expand.reassociation, strict=True):
        old, new = [dim for dim in merged if before[dim] is DYNAMIC], [dim for dim in split if after[dim] is DYNAMIC]
        if min(len(old), len(new)) > 1 and not (
            len(old) == len(new)
            and _known_factor(before, merged) == _known_factor(after, split)
            and all(has_size(collapse.source, a, sizes[b]) for a, b in zip(old, new, strict=True))
        ):
            return False
    return True


def _known_factor(shape: Sequence[Dim], group: Sequence[int]) -> int:
    return math.prod([size for dim in group if (size := shape[dim]) is not DYNAMIC])


_Step: TypeAlias = tuple[bool, tuple[Dim, ...], _Groups]
"""A reshape: whether it expands, its fine shape and its groups."""


@lru_cache(maxsize=1024)
def _composed(first: _Step, second: _Step, same_unknowns: bool) -> _Groups | None:
    """The groups of one reshape that does what these two do in turn, if there is one.

    One shape collapses to another if each product of the other's leading dims is such a product of its own.
    """
    (first_expands, first_fine, first_groups), (second_expands, second_fine, second_groups) = first, second
    if 0 in first_fine or 0 in second_fine:
        return None
    if first_expands and second_expands:
        end = _extents(second_fine)
        start = _merged(_merged(end, second_groups), first_groups)
    elif second_expands:
        start = _extents(first_fine, first_groups)
        end = _extents(second_fine, second_groups, side=int(not same_unknowns))
    else:
        fine = _extents(first_fine)
        start = _merged(fine, first_groups) if first_expands else fine
        end = _merged(fine if first_expands else _merged(fine, first_groups), second_groups)
    return _grouping(start, end) if len(start) >= len(end) else _grouping(end, start)


def _extents(shape: Sequence[Dim], groups: _Groups = (), side: int = 0) -> list[_Extent]:
    """For each dim, its product with those before it.

    From the last `?` of a group on, the unknown is the size of the whole group, which two shapes that collapse to one
    have in common. Before that it is the shape's own, and matches only one that has the same `side`.
    """
    extents: list[_Extent] = [(None, 1)]
    for number, group in enumerate(groups or [(dim,) for dim in range(len(shape))]):
        unknown = [dim for dim in group if shape[dim] is DYNAMIC]
        for dim in group:
            label, factor = extents[-1]
            size = shape[dim]
            if size is not DYNAMIC:
                extents.append((label, factor * size))
            elif dim == unknown[-1]:
                extents.append((number, Fraction(factor, _known_factor(shape, group))))
            else:
                extents.append(((number, unknown.index(dim), side), factor))
    return extents[1:]


def _merged(extents: list[_Extent], groups: _Groups) -> list[_Extent]:
    return [extents[group[-1]] for group in groups]


def _grouping(fine: list[_Extent], coarse: list[_Extent]) -> _Groups | None:
    groups: list[tuple[int, ...]] = []
    start = 0
    for position, extent in enumerate(coarse, start=1):
        if extent not in fine[start:]:
            return None
        end = len(fine) if position == len(coarse) else fine.index(extent, start) + 1
        groups.append(tuple(range(start, end)))
        start = end
    return tuple(groups)


def check_shape_operand(op: Operation, shape: Value, rank: int) -> None:
    """For `reshape`, whose operand `shape` holds the sizes of a result of this rank."""
    length = ranked(shape).shape
    if length != (rank,):
        raise op.error(f"takes {spell_shape(length)} sizes from {shape.type}, but its result has rank {rank}")
