"""Shape algebra on plain shapes. A function that has no answer raises a `ShapeError` that says why."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeAlias, TypeVar

from .dims import DYNAMIC, AnyDim, Dim, Scalable, VectorDim, as_sizes, checked_position, spell_shape, whole_number
from .errors import ShapeError

Reassociation: TypeAlias = Sequence[Sequence[int]]
"""For each dim of a collapsed shape, the run of dims of the expanded shape that it stands for."""

_Size = TypeVar("_Size", int, Dim, VectorDim, AnyDim)


def plain_sizes(shape: Iterable[_Size]) -> tuple[_Size, ...]:
    """A caller's shape with plain ints for NumPy's and their like. Raises `InvalidTypeError` for what is no size."""
    sizes = list(as_sizes(shape))
    for position, size in enumerate(sizes):
        if not (type(size) is int and size >= 0) and size is not DYNAMIC and type(size) is not Scalable:
            sizes[position] = whole_number(size, f"dim {position} of a shape", 0)
    return tuple(sizes)


def static_sizes(shape: Sequence[AnyDim], owner: object = None) -> tuple[int, ...]:
    sizes = tuple([size for size in shape if isinstance(size, int)])
    if len(sizes) != len(shape):
        position = next(n for n, size in enumerate(shape) if not isinstance(size, int))
        raise ShapeError(f"{owner or spell_shape(shape)} has no static shape: dim {position} is {shape[position]}")
    return sizes


def element_count(shape: Sequence[AnyDim]) -> int:
    """The number of elements, which is 0 if any size is. Refuses if it depends on a `?` or on vscale."""
    sizes = plain_sizes(shape)
    return 0 if 0 in sizes else math.prod(static_sizes(sizes))


def checked_order(order: Iterable[object], shape: Sequence[object]) -> list[int]:
    dims = [checked_position(position, shape, "permute") for position in order]
    if sorted(dims) != list(range(len(shape))):
        raise ShapeError(f"cannot permute shape {spell_shape(shape)} as {dims}: name each of its dims once")
    return dims


def rank_reduction_mask(original: Sequence[AnyDim], reduced: Sequence[AnyDim]) -> frozenset[int] | None:
    """The unit dims of `original` whose removal gives `reduced`, or None if there are none such.

    Where several sets fit, the earliest dims are the ones kept, as in MLIR: 1x1x4 to 1x4 drops dim 1.
    """
    sizes = plain_sizes(original)
    return dropped_units(sizes, sizes, plain_sizes(reduced))


def dropped_units(
    sizes: Sequence[AnyDim], original: Sequence[object], reduced: Sequence[object]
) -> frozenset[int] | None:
    """Likewise for two lists that describe each dim, where `sizes` are those of the original."""
    dropped, matched = [], 0
    for position, entry in enumerate(original):
        if matched < len(reduced) and entry == reduced[matched]:
            matched += 1
        elif sizes[position] == 1:
            dropped.append(position)
        else:
            return None
    return frozenset(dropped) if matched == len(reduced) else None


def shapes_compatible(left: Sequence[AnyDim], right: Sequence[AnyDim]) -> bool:
    """Whether the shapes could be the same at run time: equal in rank, and in each size that both know."""
    left, right = plain_sizes(left), plain_sizes(right)
    return len(left) == len(right) and all(a == b or DYNAMIC in (a, b) for a, b in zip(left, right, strict=True))


def refine_shapes(left: Sequence[_Size], right: Sequence[_Size]) -> tuple[_Size, ...]:
    """The shape that has every size that either of two compatible shapes knows."""
    left, right = plain_sizes(left), plain_sizes(right)
    problem = f"shapes {spell_shape(left)} and {spell_shape(right)} are not compatible"
    if len(left) != len(right):
        raise ShapeError(f"{problem}: their ranks are {len(left)} and {len(right)}")
    for position, (a, b) in enumerate(zip(left, right, strict=True)):
        if not shapes_compatible([a], [b]):
            raise ShapeError(f"{problem}: dim {position} is {a} in one and {b} in the other")
    return tuple([b if a is DYNAMIC else a for a, b in zip(left, right, strict=True)])


def broadcast_shapes(*shapes: Sequence[_Size]) -> tuple[_Size, ...]:
    """The shape that all of these stretch to, by NumPy's rule.

    Only a size of exactly 1 stretches, so `[1]` does not. A `?` is taken to fit: beside 4 it gives 4.
    """
    result: list[_Size] = []
    for back, sizes in enumerate(zip_longest(*[plain_sizes(shape)[::-1] for shape in shapes], fillvalue=1), start=1):
        stretched = [size for size in sizes if size != 1]
        known = list(dict.fromkeys(size for size in stretched if size is not DYNAMIC))
        if len(known) > 1:
            names = " and ".join(map(spell_shape, shapes))
            raise ShapeError(f"cannot broadcast {names}: dim {-back} is {known[0]} in one and {known[1]} in another")
        result.append((known or stretched or sizes)[0])
    return tuple(reversed(result))


def leading_dim(sizes: Sequence[object]) -> int:
    """Of dims that are merged, the one that the merged dim continues: the innermost that is not a unit dim."""
    return next((dim for dim in reversed(range(len(sizes))) if sizes[dim] != 1), 0)


def check_reassociation(groups: Reassociation, shape: Sequence[AnyDim]) -> None:
    """Refuse unless `groups` cuts the dims of the expanded `shape` into runs, or there are none and all are 1."""
    if not groups:
        if any(size != 1 for size in shape):
            raise ShapeError(f"only unit dims reshape to or from rank 0, not {spell_shape(shape)}")
    elif not all(groups) or [dim for group in groups for dim in group] != list(range(len(shape))):
        shown = [list(group) for group in groups]
        raise ShapeError(f"the groups {shown} must hold each dim of {spell_shape(shape)} once, in order")


def merged_size(sizes: Sequence[_Size]) -> _Size:
    """The size of one dim that stands for all of these."""
    for size in sizes:
        if size is DYNAMIC:
            return size
    product = math.prod([size for size in sizes if isinstance(size, int)])
    for size in sizes:
        if isinstance(size, Scalable):
            if sum(isinstance(other, Scalable) for other in sizes) > 1:
                raise ShapeError(f"cannot merge {spell_shape(sizes)}: no size stands for a multiple of vscale squared")
            return Scalable(product * size.base)
    return product


def collapse_shape(shape: Sequence[_Size], groups: Reassociation) -> tuple[_Size, ...]:
    """The shape with each group of dims merged into one."""
    shape = plain_sizes(shape)
    check_reassociation(groups, shape)
    return tuple([merged_size([shape[dim] for dim in group]) for group in groups])


def unit_reassociation(rank: int, dropped: Iterable[int]) -> tuple[tuple[int, ...], ...]:
    """The groups that drop these unit dims: each joins the next dim that is kept, or else the last one."""
    gone = {checked_position(dim, ["?"] * rank, "drop") for dim in dropped}
    ends = [dim + 1 for dim in range(rank) if dim not in gone]
    ends[-1:] = [rank] if ends else []
    return tuple([tuple(range(start, end)) for start, end in zip([0, *ends], ends, strict=False)])


def reassociation_between(left: Sequence[AnyDim], right: Sequence[AnyDim]) -> tuple[tuple[int, ...], ...]:
    """The groups that collapse the shape of higher rank to the other, whichever comes first.

    A unit dim that could be in two groups goes to the later. If other dims could be, as in ?x?x? to ?x?, the choice
    would decide where elements land, so it refuses.
    """
    left, right = plain_sizes(left), plain_sizes(right)
    expanded, collapsed = (left, right) if len(left) >= len(right) else (right, left)
    problem = f"cannot collapse {spell_shape(expanded)} to {spell_shape(collapsed)}"
    if not collapsed:
        check_reassociation((), expanded)
        return ()
    working = [0]  # how many dims other than unit dims stand before each position
    for size in expanded:
        working.append(working[-1] + (size != 1))
    # For each position, at most two ways to end a group there that differ in more than unit dims.
    ways: dict[int, dict[tuple[int, ...], tuple[int, ...]]] = {0: {(): ()}}
    for done, target in enumerate(collapsed, start=1):
        reached: dict[int, dict[tuple[int, ...], tuple[int, ...]]] = {}
        # Of the starts that only unit dims lie between, the first can do all that the others can.
        for start, earlier in {working[at]: (at, ways[at]) for at in sorted(ways, reverse=True)}.values():
            merged: AnyDim = 1
            for end in range(start + 1, len(expanded) - (len(collapsed) - done) + 1):
                if isinstance(merged, Scalable) and isinstance(expanded[end - 1], Scalable):
                    break
                merged = merged_size([merged, expanded[end - 1]])
                if merged != target:
                    continue
                known = reached.setdefault(end, {})
                for key, ends in earlier.items():
                    if len(known) < 2:
                        known.setdefault((*key, working[end]), (*ends, end))
        ways = reached
    found = [
        tuple([tuple(range(start, end)) for start, end in zip((0, *ends), ends, strict=False)])
        for ends in ways.get(len(expanded), {}).values()
    ]
    if not found:
        raise ShapeError(f"{problem}: no runs of neighbouring dims multiply to those sizes")
    if len(found) > 1:
        first, second = ([list(group) for group in groups] for groups in found)
        raise ShapeError(f"{problem} in only one way: both {first} and {second} fit, so state the groups")
    return found[0]
