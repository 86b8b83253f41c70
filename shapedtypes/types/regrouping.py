"""Holding the same elements, in the same order, in other dims: the arithmetic of a split and of a reshape."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .dims import DYNAMIC, AnyDim, Scalable, any_size, spell_shape
from .errors import ShapeError


def _extent(sizes: Sequence[AnyDim]) -> tuple[int, int]:
    """The product of the sizes that are known, as a factor and a power of vscale."""
    factors = [size.base if isinstance(size, Scalable) else size for size in sizes if size is not DYNAMIC]
    return math.prod(factors), sum(isinstance(size, Scalable) for size in sizes)


def completed(before: Sequence[AnyDim], wanted: Sequence[object]) -> tuple[AnyDim, ...]:
    """The sizes `wanted`, with the one that is None worked out. Refuses unless they hold the elements of `before`."""
    problem = f"cannot reshape {spell_shape(before)} to {spell_shape(wanted)}"
    missing = [position for position, size in enumerate(wanted) if size is None]
    if len(missing) > 1:
        raise ShapeError(f"{problem}: only one size can be left to be worked out")
    if any(type(size) is int and size < 0 for size in wanted):
        raise ShapeError(f"{problem}: a size to be worked out is None, and one that is known at run time is DYNAMIC")
    after = [any_size(1 if size is None else size, position) for position, size in enumerate(wanted)]
    (count, scales), (given, given_scales) = _extent(before), _extent(after)
    for position in missing:
        if DYNAMIC in after or not given:
            raise ShapeError(f"{problem}: the other sizes do not tell what dim {position} is")
        if DYNAMIC in before:
            after[position] = DYNAMIC
        elif count % given:
            raise ShapeError(f"{problem}: {given} does not divide {count}")
        else:
            after[position] = Scalable(count // given) if scales > given_scales else count // given
    if (DYNAMIC in before) != (DYNAMIC in after):
        raise ShapeError(f"{problem}: only one of them has a dynamic size; set_dim makes a size known or unknown")
    if _extent(after)[1] != scales or (DYNAMIC not in before and _extent(after)[0] != count):
        raise ShapeError(f"{problem}: they have different numbers of elements")
    return tuple(after)


def matching_runs(before: Sequence[AnyDim], after: Sequence[AnyDim]) -> Iterator[tuple[range, tuple[AnyDim, ...]]]:
    """Cut two shapes of the same elements into the shortest runs of dims that are known to hold the same ones.

    Gives the dims of `before` in each run that changes, and its sizes in `after`. The last run comes first.
    """
    front = _cuts(before, after)
    first, second = front[-1]
    back = _cuts(before[first:][::-1], after[second:][::-1])
    cuts = front + [(len(before) - old, len(after) - new) for old, new in reversed(back)]
    for (start, low), (stop, high) in reversed(list(pairwise(cuts))):
        if tuple(before[start:stop]) != tuple(after[low:high]):
            yield range(start, stop), tuple(after[low:high])


def _cuts(before: Sequence[AnyDim], after: Sequence[AnyDim]) -> list[tuple[int, int]]:
    """The pairs of positions up to which both shapes have as many elements, as far as their sizes are static."""
    left, right = _static_prefix(before), _static_prefix(after)
    cuts, old, new = [(0, 0)], 0, 0
    while True:
        had, has = math.prod(left[:old]), math.prod(right[:new])
        if had == has and (old, new) != cuts[-1]:
            cuts.append((old, new))
        loses_unit, gains_unit = left[old : old + 1] == [1], right[new : new + 1] == [1]
        if had == has and (loses_unit or gains_unit):
            old, new = old + loses_unit, new + gains_unit
        elif had <= has and old < len(left):
            old += 1
        elif had > has and new < len(right):
            new += 1
        else:
            return cuts


def _static_prefix(shape: Sequence[AnyDim]) -> list[int]:
    """The sizes before the first that is not a fixed number above 0."""
    sizes = []
    for size in shape:
        if not isinstance(size, int) or not size:
            break
        sizes.append(size)
    return sizes
