"""Shape algebra on types: the result of a slice, subview, collapse, expansion or transpose.

Each derives its result with a builder, so what names a dim follows it, or the view is refused.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar, overload

from .dims import DYNAMIC, AnyDim, Dim, add, checked_position, checked_shape, multiply, spell_shape
from .errors import ShapeError
from .following import FollowsDims, require_sliceable
from .generics import F
from .layouts import StridedLayout
from .scalars import index
from .shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from .shapes import Reassociation, collapse_shape, dropped_units, leading_dim, plain_sizes

Shaped = TypeVar("Shaped", bound=ShapedType)


def built_like(source: Shaped, made: ShapedType) -> Shaped:
    """What a builder of `source` made, which is of the same kind."""
    assert isinstance(made, type(source))
    return made


def encoding_follows_rank(type: RankedTensorType) -> bool:
    """Whether the encoding may survive a change of rank: it is absent, names no dim, or says how it follows dims."""
    return type.encoding is None or isinstance(type.encoding, FollowsDims) or not type.encoding._names_dims


def has_identity_layout(type: MemRefType) -> bool:
    """Whether MLIR counts the layout as the identity: there is none, or it is `strided<[1]>`, whose map is `d0`."""
    if type.layout is None:
        return type.is_strided
    return isinstance(type.layout, StridedLayout) and (*type.strides, type.offset) == (1, 0)


def geometry(type: MemRefType) -> MemRefType:
    """A memref's shape and layout alone, with a lone foreign attribute taken for a memory space.

    A verifier asks this, since it checks a type that the program states and derives none of its own.
    """
    return MemRefType(type.shape, index, type.layout)


def _check_slice(source: RankedTensorType | MemRefType, drop: Iterable[int], **lists: Sequence[Dim]) -> list[int]:
    for name, values in lists.items():
        if len(values) != source.rank:
            raise ShapeError(f"a slice of {source} needs {source.rank} {name}, not {len(values)}")
    sizes = checked_shape(lists["sizes"], "slice")
    dropped = [checked_position(position, sizes, "drop") for position in drop]
    for dim in dropped:
        if sizes[dim] != 1:
            raise ShapeError(f"cannot drop dim {dim}, whose size is {sizes[dim]}")
    require_sliceable(source.element_type, source.shape, source.dynamic_dims)
    return dropped


def slice_type(source: RankedTensorType[F], sizes: Sequence[Dim], *, drop: Iterable[int] = ()) -> RankedTensorType[F]:
    """The result of `tensor.extract_slice` with these sizes, less the unit dims in `drop`."""
    dropped = _check_slice(source, drop, sizes=sizes)
    return source.builder().set_shape(sizes).drop_dims(*dropped).build()


def subview_type(
    source: MemRefType[F],
    offsets: Sequence[Dim],
    sizes: Sequence[Dim],
    strides: Sequence[Dim] | None = None,
    *,
    drop: Iterable[int] = (),
) -> MemRefType[F]:
    """The result of `memref.subview`, less the unit dims in `drop`. `strides` are steps, by default all 1."""
    steps: Sequence[Dim] = [1] * source.rank if strides is None else strides
    dropped = _check_slice(source, drop, offsets=offsets, sizes=sizes, strides=steps)
    offsets, steps = (StridedLayout(entries).strides for entries in (offsets, steps))  # as plain, checked ints
    offset, source_strides = source.offset, source.strides
    for start, stride in zip(offsets, source_strides, strict=True):
        offset = add(offset, multiply(start, stride))
    layout = StridedLayout(map(multiply, source_strides, steps), offset)
    return source.builder().set_shape(sizes).set_layout(layout).drop_dims(*dropped).build()


def memref_rank_reduction_mask(original: MemRefType, reduced: MemRefType) -> frozenset[int] | None:
    """The unit dims of `original` whose removal gives both the sizes and the strides of `reduced`, or None.

    Strides tell apart unit dims that sizes cannot. Where they cannot either, the earliest dims are the ones kept.
    """
    before, after = (list(zip(type.shape, type.strides, strict=True)) for type in (original, reduced))
    return dropped_units(original.shape, before, after)


@overload
def collapse_type(source: RankedTensorType[F], groups: Reassociation) -> RankedTensorType[F]: ...
@overload
def collapse_type(source: VectorType[F], groups: Reassociation) -> VectorType[F]: ...
@overload
def collapse_type(source: MemRefType[F], groups: Reassociation) -> MemRefType[F]: ...
def collapse_type(source: ShapedType, groups: Reassociation) -> ShapedType:
    """The result of `collapse_shape`, or of a `shape_cast` that merges each group of dims.

    A memref's group is refused if its strides are known to leave gaps.
    """
    shape = collapse_shape(source.shape, groups)
    builder = source.builder() if groups else source.builder().drop_unit_dims()
    for group, size in zip(reversed(groups), reversed(shape), strict=True):
        if len(group) > 1:
            builder._regroup(range(group[0], group[-1] + 1), (size,))
    if isinstance(source, MemRefType) and isinstance(builder, MemRefType.Builder):
        builder.set_layout(None if has_identity_layout(source) else _collapsed_layout(source, groups))
    return builder.build()


def _collapsed_layout(source: MemRefType, groups: Reassociation) -> StridedLayout:
    shape, strides = source.shape, source.strides
    merged: list[Dim] = []
    for group in groups:
        leader = group[leading_dim([shape[dim] for dim in group])]
        # A `?` may be 1 at run time, and then the stride would be that of a dim further out.
        merged.append(DYNAMIC if shape[leader] is DYNAMIC and leader != group[0] else strides[leader])
        expected = merged[-1]
        for inner, outer in zip(group[:0:-1], group[-2::-1], strict=True):
            expected = multiply(expected, shape[inner])
            if shape[outer] != 1 and DYNAMIC not in (expected, strides[outer]) and expected != strides[outer]:
                raise ShapeError(
                    f"cannot collapse dims {list(group)} of {source}: "
                    f"dim {outer} has stride {strides[outer]}, and would be contiguous with {expected}"
                )
    return StridedLayout(merged, source.offset)


@overload
def expand_type(source: RankedTensorType[F], groups: Reassociation, shape: Sequence[AnyDim]) -> RankedTensorType[F]: ...
@overload
def expand_type(source: VectorType[F], groups: Reassociation, shape: Sequence[AnyDim]) -> VectorType[F]: ...
@overload
def expand_type(source: MemRefType[F], groups: Reassociation, shape: Sequence[AnyDim]) -> MemRefType[F]: ...
def expand_type(source: ShapedType, groups: Reassociation, shape: Sequence[AnyDim]) -> ShapedType:
    """The result of `expand_shape`, or of a `shape_cast`, that splits each dim into its group of `shape`."""
    shape = plain_sizes(shape)
    collapsed = collapse_shape(shape, groups)
    if collapsed != source.shape:
        shown = [list(group) for group in groups]
        raise ShapeError(f"cannot expand {source} to {spell_shape(shape)}: {shown} gives {spell_shape(collapsed)}")
    builder = source.builder() if groups else source.builder()._regroup(range(0), shape)
    for group in groups:
        if len(group) > 1:
            builder._regroup(range(group[0], group[0] + 1), shape[group[0] : group[-1] + 1])
    if isinstance(source, MemRefType) and isinstance(builder, MemRefType.Builder):
        sizes = checked_shape(shape, "memref")
        builder.set_layout(None if has_identity_layout(source) else _expanded_layout(source, groups, sizes))
    return builder.build()


def _expanded_layout(source: MemRefType, groups: Reassociation, shape: Sequence[Dim]) -> StridedLayout:
    strides: list[Dim] = [1] * len(shape)
    for group, stride in zip(groups, source.strides, strict=True):
        for dim in reversed(group):
            strides[dim], stride = stride, multiply(stride, shape[dim])
    return StridedLayout(strides, source.offset)


def transpose_type(source: Shaped, order: Iterable[int]) -> Shaped:
    """The type whose dim n is dim `order[n]` of `source`. For a memref it is a view of the same buffer."""
    return built_like(source, source.builder().permute(order).build())
