"""Slices and reshapes for use in patterns. Each works on a tensor or a buffer, and adds its ops to a `Builder`.

The caller says which dims go. Sizes may be dynamic, and a result has a `?` exactly where its source has. Encodings,
element types and layouts follow the dims as in a builder; where they cannot, the helper raises `NoMatch`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar, TypeVarTuple

from ..dialects import affine, arith, memref, tensor
from ..dialects._mislowered import can_slice_or_expand, misreads_slice, misreads_subview
from ..dialects._size_rules import DimOf
from ..dialects._sizes import Index, Ranked, ranked, static, trace_size
from ..dialects._slices import Window
from ..ir import Builder, Value
from ..ir.caching import remembered
from ..rewrite import NoMatch, add_folded
from ..types.affine import AffineDim
from ..types.dims import DYNAMIC, Dim, checked_position, spell_shape
from ..types.drops import Drop
from ..types.errors import InvalidTypeError, ShapeError
from ..types.interning import Attribute
from ..types.limits import INT64_MAX
from ..types.shaped import MemRefType, RankedTensorType, ShapedType
from ..types.shapes import Reassociation, collapse_shape, unit_reassociation
from ..types.views import collapse_type, encoding_follows_rank, expand_type, slice_type, subview_type
from .signatures import putting, taking

_Arguments = TypeVarTuple("_Arguments")
_R = TypeVar("_R")
_Dims = tuple[int, ...]
_Shape = tuple[Dim, ...]
_Groups = tuple[_Dims, ...]


def size_of(b: Builder, value: Value, dim: int) -> int | Value:
    """An int if the type has that size, else a value: the one that the size came from, or a new `dim` op."""
    shape = ranked(value).shape
    dim = checked_position(dim, shape, "measure")
    stated = shape[dim]
    if isinstance(stated, int):
        return stated
    size = trace_size(value, dim)
    if not isinstance(size, DimOf):
        return arith.constant(b, size) if isinstance(size, int) else size
    return b.add(size_query(b, size)).result


def size_query(b: Builder, size: DimOf) -> memref.DimOp | tensor.DimOp:
    """A new op that asks for this size. Only its index is added."""
    kind = memref.DimOp if isinstance(size.value.type, MemRefType) else tensor.DimOp
    return kind(size.value, arith.constant(b, size.dim))


@taking
def take(b: Builder, value: Value, dim: int | Iterable[int], index: Index | Sequence[Index] = 0) -> Value:
    """`value` without one dim or several, at `index` along them: one index for all, or one for each.

    A dim may have any size. With no dims, this is the value itself.
    """
    fixed = _fixed(ranked(value), dim, index)
    if not fixed:
        return value
    dims = range(ranked(value).rank)
    sizes = [1 if n in fixed else size_of(b, value, n) for n in dims]
    return window(b, value, [fixed.get(n, 0) for n in dims], sizes, drop=fixed)


@putting
def put(b: Builder, part: Value, into: Value, dim: int | Iterable[int], index: Index | Sequence[Index] = 0) -> Value:
    """The inverse of `take`: `into`, with `part` in the place that `take` reads. A buffer is written and returned."""
    whole = ranked(into)
    fixed = _fixed(whole, dim, index)
    if ranked(part).rank + len(fixed) != whole.rank:
        raise ShapeError(f"cannot put {part.type} into {whole} at dims {list(fixed)}: the ranks do not add up")
    if not fixed and part.type is whole and isinstance(whole, RankedTensorType):
        return part
    kept = iter(range(whole.rank))
    sizes = [1 if n in fixed else size_of(b, part, next(kept)) for n in range(whole.rank)]
    return put_window(b, part, into, [fixed.get(n, 0) for n in range(whole.rank)], sizes, drop=fixed)


@taking
def window(
    b: Builder,
    value: Value,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None = None,
    drop: Iterable[int] = (),
    *,
    attributes: Mapping[str, Attribute] | None = None,
) -> Value:
    """An `extract_slice` or `subview` with these `attributes`, less the dims in `drop`, whose `sizes` must be 1."""
    source = ranked(value)
    selected, dropped = _selection(source, offsets, sizes, strides, drop)
    if isinstance(source, RankedTensorType):
        left = _misread_once_bufferized(value, selected, dropped)
        made = _slice_type(source, static(sizes), () if left else dropped)
        require_same_elements(source, made)
        taken = b.add(tensor.ExtractSliceOp(value, *selected, made, attributes=attributes or {})).result
        return drop_unit_dims(b, taken, left)
    view_type, left = _subview_type(source, static(offsets), static(sizes), static(selected.strides), dropped)
    require_same_elements(source, view_type)
    view = b.add(memref.SubViewOp(value, *selected, view_type, attributes=attributes or {})).result
    return drop_unit_dims(b, view, left)


@putting
def put_window(
    b: Builder,
    part: Value,
    into: Value,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None = None,
    drop: Iterable[int] = (),
) -> Value:
    """The inverse of `window`: an `insert_slice`, or a copy into that view of a buffer, which is then returned."""
    whole = ranked(into)
    selected, dropped = _selection(whole, offsets, sizes, strides, drop)
    shape = tuple(Drop(dropped).entries(static(sizes)))
    if shape != ranked(part).shape:
        raise NoMatch(f"{part.type} does not have the shape of the window, {spell_shape(shape)}")
    require_same_elements(whole, ranked(part))
    if isinstance(whole, MemRefType):
        b.add(memref.CopyOp(part, window(b, into, *selected, dropped)))
        return into
    part = restore_unit_dims(b, part, _misread_once_bufferized(into, selected, dropped))
    return b.add(tensor.InsertSliceOp(part, into, *selected)).result


@taking
def collapse(b: Builder, value: Value, groups: Reassociation) -> Value:
    """`value` with each group of dims merged into one. A buffer's type must show that no group has gaps."""
    source = ranked(value)
    return _collapsed(b, value, groups, _collapse_type(source, tuple(map(tuple, groups))))


@taking
def expand(b: Builder, value: Value, groups: Reassociation, like: Value | Ranked) -> Value:
    """The inverse of `collapse`: `value` with the sizes of `like`, and for a tensor with its encoding too.

    If `like` is a type, each group may have one dynamic size, which is worked out from the size of `value`.
    """
    source, model = ranked(value), ranked(like) if isinstance(like, Value) else like
    made = _expand_type(source, tuple(map(tuple, groups)), model)
    if made.rank == source.rank:
        return value
    if isinstance(like, Value):
        return _expanded(b, value, groups, [size_of(b, like, dim) for dim in range(made.rank)], made)
    return _expanded(b, value, groups, _split_sizes(b, value, groups, made), made)


@taking
def drop_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> Value:
    """`value` without these dims, each of size 1, through `collapse_shape`. With no dims, it is the value itself."""
    dims = tuple(dims)
    return _collapsed(b, value, *_without_units(ranked(value), dims)) if dims else value


@taking
def restore_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> Value:
    """The inverse of `drop_unit_dims`, through `expand_shape`. `dims` are positions in the result."""
    dims = tuple(dims)
    if not dims:
        return value
    groups, made = _with_units(ranked(value), dims)
    return _expanded(b, value, groups, _split_sizes(b, value, groups, made), made)


def require_same_elements(source: ShapedType, made: ShapedType) -> None:
    """A quantized axis that moves is another element type, which no slice, reshape or transpose may give."""
    if made.element_type is not source.element_type:
        raise NoMatch("its element type names dims that would move, and MLIR lets no view change that type")


def _fixed(source: Ranked, dim: int | Iterable[int], index: Index | Sequence[Index]) -> dict[int, Index]:
    dims = _positions([dim] if isinstance(dim, int) else dim, source.shape)
    return dict(zip(dims, index, strict=True)) if isinstance(index, Sequence) else dict.fromkeys(dims, index)


def _positions(dims: Iterable[int], shape: Sequence[Dim]) -> _Dims:
    found = tuple([checked_position(dim, shape, "drop") for dim in dims])
    if len(set(found)) != len(found):
        raise ShapeError(f"the dims {list(found)} name one dim twice")
    return found


def _selection(
    source: Ranked,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None,
    drop: Iterable[int],
) -> tuple[Window, _Dims]:
    if not can_slice_or_expand(source):
        raise NoMatch("MLIR does not compile a slice of a sparse tensor")
    selected = Window(offsets, sizes, [1] * source.rank if strides is None else strides)
    for name, entries in zip(selected._fields, selected, strict=True):
        if len(entries) != source.rank:
            raise ShapeError(f"a slice of {source} needs {source.rank} {name}, not {len(entries)}")
    if any(isinstance(offset, int) and offset < 0 for offset in offsets):
        raise NoMatch(f"the slice starts before the first element of {source}")
    if overrun := selected.overrun(source.shape):
        raise NoMatch(f"the slice {overrun} in {source}")
    return selected, _positions(drop, source.shape)


def _misread_once_bufferized(whole: Value, selected: Window, dropped: _Dims) -> _Dims:
    """The dims to leave to a reshape, since MLIR would take the subview that it makes of the slice to drop others."""
    shape = _slice_type(whole.expect(RankedTensorType).type, static(selected.sizes), dropped).shape
    return dropped if misreads_slice(whole, selected, shape) else ()


def _collapsed(b: Builder, value: Value, groups: Reassociation, made: Ranked) -> Value:
    if made.rank == ranked(value).rank:
        return value
    require_same_elements(ranked(value), made)
    if isinstance(made, MemRefType):
        return add_folded(b, memref.CollapseShapeOp(value, groups, made))
    return add_folded(b, tensor.CollapseShapeOp(value, groups, made))


def output_shape(b: Builder, sizes: Sequence[Index], made: Ranked) -> list[Index]:
    """The sizes with a value for each `?`, even a known one. MLIR accepts a number there, and then crashes on it."""
    pairs = zip(sizes, made.shape, strict=True)
    return [arith.constant(b, size) if isinstance(size, int) and stated is DYNAMIC else size for size, stated in pairs]


def _expanded(b: Builder, value: Value, groups: Reassociation, sizes: Sequence[Index], made: Ranked) -> Value:
    require_same_elements(ranked(value), made)
    if not can_slice_or_expand(made):
        raise NoMatch("MLIR does not compile an expansion to a sparse tensor")
    sizes = output_shape(b, sizes, made)
    if isinstance(made, MemRefType):
        return add_folded(b, memref.ExpandShapeOp(value, groups, sizes, made))
    return add_folded(b, tensor.ExpandShapeOp(value, groups, sizes, made))


def _split_sizes(b: Builder, value: Value, groups: Reassociation, made: Ranked) -> list[Index]:
    sizes: list[Index] = [] if groups else [1] * made.rank
    for dim, group in enumerate(groups):
        shape = [made.shape[n] for n in group]
        known = math.prod([size for size in shape if size is not DYNAMIC])
        if DYNAMIC in shape and (shape.count(DYNAMIC) > 1 or not known):
            raise NoMatch(f"one size does not say how it splits into {spell_shape(shape)}")
        for size in shape:
            sizes.append(affine.apply(b, AffineDim(0) // known, [size_of(b, value, dim)]) if size is DYNAMIC else size)
    return sizes


# The types. A program has few of them and many ops, so each is derived once.


def _derivation(derive: Callable[[*_Arguments], _R]) -> Callable[[*_Arguments], _R]:
    """Remembers the results of a function of types, and makes a refusal of the shape algebra a `NoMatch`."""

    def guarded(*arguments: *_Arguments) -> _R:
        try:
            return derive(*arguments)
        except (ShapeError, InvalidTypeError) as refusal:
            raise NoMatch(str(refusal)) from None

    return remembered(guarded)


@_derivation
def _slice_type(source: RankedTensorType, sizes: _Shape, dropped: _Dims) -> RankedTensorType:
    return slice_type(source, sizes, drop=dropped)


def _check_no_overflow(source: MemRefType, offsets: _Shape, steps: _Shape) -> None:
    """Where the offset or a stride of a subview is past 64 bits, we would state `?`, but MLIR wants it wrapped."""
    moves, new_strides = (
        [abs(a * b) for a, b in zip(source.strides, factors, strict=True) if a is not DYNAMIC and b is not DYNAMIC]
        for factors in (offsets, steps)
    )
    offset = sum(moves, 0 if source.offset is DYNAMIC else abs(source.offset))
    widest = math.prod([size for size in source.shape[1:] if size is not DYNAMIC and size])
    if max([offset, widest, *new_strides]) > INT64_MAX:
        raise NoMatch("the offset or a stride of the slice overflows")


@_derivation
def _subview_type(
    source: MemRefType, offsets: _Shape, sizes: _Shape, strides: _Shape, dropped: _Dims
) -> tuple[MemRefType, _Dims]:
    """The type, and the dims that are left for a collapse to drop, since MLIR would take a subview to drop others."""
    _check_no_overflow(source, offsets, strides)
    full, made = (subview_type(source, offsets, sizes, strides, drop=dims) for dims in ((), dropped))
    return (full, dropped) if misreads_subview(source, full, made) else (made, ())


@_derivation
def _collapse_type(source: Ranked, groups: _Groups) -> Ranked:
    if len(collapse_shape(source.shape, groups)) == source.rank:
        return source
    if isinstance(source, MemRefType):  # `collapse_type` takes unknown strides on trust, as MLIR does
        builder = source.builder()
        for group in reversed(groups):
            builder.merge_dims(group)
        builder.build()
    return collapse_type(source, groups)


@_derivation
def _expand_type(source: Ranked, groups: _Groups, model: Ranked) -> Ranked:
    if isinstance(source, RankedTensorType) and isinstance(model, RankedTensorType):
        for found in (source, model) if source.rank != model.rank else ():
            if not encoding_follows_rank(found):
                raise NoMatch(f"the encoding {found.encoding} does not say how it follows its dims")
        plain = expand_type(source.builder().set_encoding(None).build(), groups, model.shape)
        return plain.builder().set_encoding(model.encoding).build()
    return expand_type(source, groups, model.shape)


@_derivation
def _without_units(source: Ranked, dims: _Dims) -> tuple[_Groups, Ranked]:
    dims = _positions(dims, source.shape)
    for dim in dims:
        if source.shape[dim] != 1:
            raise NoMatch(f"dim {dim} of {source} is not a unit dim")
    groups = unit_reassociation(source.rank, dims)
    if isinstance(source, MemRefType):
        return groups, collapse_type(source, groups)
    return groups, source.builder().drop_dims(*dims).build()


@_derivation
def _with_units(source: Ranked, dims: _Dims) -> tuple[_Groups, Ranked]:
    rank = source.rank + len(dims)
    dims = _positions(dims, [1] * rank)
    groups = unit_reassociation(rank, dims)
    builder = source.builder().set_layout(None) if isinstance(source, MemRefType) else source.builder()
    for dim in sorted(dims):
        builder.insert_dim(dim)
    made = builder.build()
    return groups, expand_type(source, groups, made.shape) if isinstance(source, MemRefType) else made
