"""The canonical patterns that are the same for tensors and buffers."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...dialects import affine, memref, tensor
from ...dialects._casts import may_be_same_shape, uncast
from ...dialects._mislowered import shows_more_negative_strides, window_to_write
from ...dialects._reshapes import Collapse, Expand
from ...dialects._size_rules import DimOf
from ...dialects._sizes import DimQuery, Index, Ranked, dynamic, ranked, resolved, static, trace_size
from ...dialects._slices import Extraction, Window
from ...ir import Builder, Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.affine import AffineDim
from ...types.dims import DYNAMIC
from ...types.drops import Drop
from ...types.errors import InvalidTypeError, ShapeError
from ...types.interning import Type
from ...types.limits import INT64_MAX
from ...types.shaped import MemRefType, RankedTensorType, ShapedType
from ...types.shapes import collapse_shape
from ...types.views import collapse_type, expand_type
from .._reshaping import narrow_between_reshapes
from ..views import output_shape, size_query, window
from . import register_canonical


def cast_to(b: Builder, value: Value, wanted: Type) -> Value:
    """A tensor or buffer as one of another type that knows more or less about it."""
    found = value.type
    if found is wanted:
        return value
    cast = (memref.CastOp if isinstance(found, MemRefType) else tensor.CastOp)(value, wanted)
    keeps_encoding = getattr(found, "encoding", None) is getattr(wanted, "encoding", None)
    if not (keeps_encoding and may_be_same_shape(found, wanted)) or cast.fault(found, wanted):
        raise NoMatch(f"no cast leads from {found} back to {wanted}")
    return b.add(cast).result


def _extract_again(b: Rewriter, op: Extraction, source: Value, selected: Window, dropped: Sequence[int]) -> Value:
    """The result of `op`, taken from another source or through another window."""
    made = ranked(op.part)
    if isinstance(made, MemRefType):
        view = window(b, source, *selected, dropped, attributes=op.attributes).expect(MemRefType)
        if shows_more_negative_strides(view.type, made):
            raise NoMatch("its type would show a negative stride, which LLVM miscompiles")
        return cast_to(b, view, made)
    if overrun := selected.overrun(ranked(source).shape):
        raise NoMatch(f"the slice {overrun}")
    # The result keeps its rank, so it keeps its encoding too, whatever that is.
    refined = made.builder().set_shape(Drop(dropped).entries(static(selected.sizes))).build()
    return cast_to(b, b.add(tensor.ExtractSliceOp(source, *selected, refined, attributes=op.attributes)).result, made)


@register_canonical
@pattern
def refine_extraction(op: Extraction, b: Rewriter) -> Replacement:
    """Write constants into a slice, and look through a cast of its source. It drops the dims that it dropped before.

        %s = tensor.extract_slice %x[%c1, 0, 0] [1, %c3, 1] [1, 1, 1] : tensor<2x5x4xi32> to tensor<1x?xi32>
    becomes
        %t = tensor.extract_slice %x[1, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<2x5x4xi32> to tensor<1x3xi32>
        %s = tensor.cast %t : tensor<1x3xi32> to tensor<1x?xi32>
    """
    source, selected = uncast(op.source), window_to_write(op)
    if source is op.source and selected == op.window:
        return NoMatch("its type shows all that is known")
    return _extract_again(b, op, source, selected, op.dropped_dims)


@register_canonical
@pattern
def merge_extractions(op: Extraction, b: Rewriter) -> Replacement:
    """A slice of a slice is one slice, which drops the dims that either did.

        %row = tensor.extract_slice %x[1, 2] [1, 4] [1, 2] : tensor<3x9xf32> to tensor<4xf32>
        %end = tensor.extract_slice %row[2] [2] [1] : tensor<4xf32> to tensor<2xf32>
    becomes
        %end = tensor.extract_slice %x[1, 6] [1, 2] [1, 2] : tensor<3x9xf32> to tensor<2xf32>
    """
    first = op.source.producer
    if not isinstance(first, Extraction):
        return NoMatch("its source is not a slice")
    offsets, sizes, strides = map(list, window_to_write(first))
    kept = first.kept_dims
    for dim, offset, size, stride in zip(kept, *window_to_write(op), strict=True):
        offsets[dim] = _scaled_sum(b, offsets[dim], offset, strides[dim])
        sizes[dim], strides[dim] = size, _scaled_sum(b, 0, stride, strides[dim])
    if any(isinstance(offset, int) and offset < 0 for offset in offsets):
        return NoMatch("the slice starts before the first element")
    dropped = [*first.dropped_dims, *[kept[dim] for dim in op.dropped_dims]]
    b.merges(first)
    return _extract_again(b, op, first.source, Window(offsets, sizes, strides), dropped)


def _scaled_sum(b: Builder, start: Index, count: Index, step: Index) -> Index:
    """`start + count * step`."""
    factor, other = (count, step) if isinstance(count, int) else (step, count)
    if not isinstance(factor, int):
        raise NoMatch("the product of two dynamic indices is not affine")
    if isinstance(start, int) and isinstance(other, int):
        total = start + other * factor
        if abs(total) > INT64_MAX:
            raise NoMatch("an index overflows")
        return total
    return affine.apply(b, AffineDim(0) + AffineDim(1) * factor, [start, other])


@register_canonical
@pattern
def refine_collapse(op: Collapse, b: Rewriter) -> Replacement:
    """Collapse before a cast that forgets sizes, not after it.

        %d = tensor.cast %x : tensor<2x3xf32> to tensor<?x3xf32>
        %y = tensor.collapse_shape %d [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
    becomes
        %c = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
        %y = tensor.cast %c : tensor<6xf32> to tensor<?xf32>
    """
    source, made = uncast(op.source), ranked(op.results[0])
    if source is op.source or not op.is_sound:
        return NoMatch("its type shows all that is known")
    start = ranked(source)
    refined: Ranked
    try:
        if isinstance(made, RankedTensorType):
            refined = made.builder().set_shape(collapse_shape(start.shape, op.reassociation)).build()
        else:
            refined = collapse_type(start, op.reassociation)
    except (ShapeError, InvalidTypeError) as refusal:
        return NoMatch(str(refusal))
    return cast_to(b, b.add(op.replace(source=source, result_type=refined)).results[0], made)


@register_canonical
@pattern
def refine_expansion(op: Expand, b: Rewriter) -> Replacement:
    """Write constant sizes into an expansion, and look through a cast of its source.

        %d = tensor.cast %x : tensor<6xf32> to tensor<?xf32>
        %y = tensor.expand_shape %d [[0, 1]] output_shape [%n, 3] : tensor<?xf32> into tensor<?x3xf32>
    becomes
        %e = tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
        %y = tensor.cast %e : tensor<2x3xf32> to tensor<?x3xf32>
    """
    source, made = uncast(op.source), ranked(op.results[0])
    if made.has_static_shape and source is op.source:
        return NoMatch("its type shows all that is known")
    start, sizes = ranked(source), list(resolved(op.sizes, 0))
    shape = list(static(sizes))
    for total, group in zip(start.shape, op.reassociation, strict=True):
        known = [size for size in shape[group[0] : group[-1] + 1] if size is not DYNAMIC]
        if total is DYNAMIC and len(known) == len(group):  # a `?` can only split into a group that has one
            for dim in group:
                shape[dim] = made.shape[dim]
        elif total is not DYNAMIC and len(known) == len(group) - 1 and 0 not in known:
            dim = next(dim for dim in group if shape[dim] is DYNAMIC)
            sizes[dim] = shape[dim] = total // math.prod(known)
    if (source is op.source and tuple(shape) == made.shape) or not op.is_sound:
        return NoMatch("its type shows all that is known")
    refined: Ranked
    try:
        if isinstance(start, MemRefType):
            refined = expand_type(start, op.reassociation, shape)
        elif collapse_shape(shape, op.reassociation) == start.shape:
            refined = made.builder().set_shape(shape).build()
        else:
            return NoMatch(f"its sizes are not known to multiply to those of {start}")
    except (ShapeError, InvalidTypeError) as refusal:
        return NoMatch(str(refusal))
    expansion = op.replace(source=source, output_shape=output_shape(b, sizes, refined), result_type=refined)
    return cast_to(b, b.add(expansion).results[0], made)


@register_canonical
@pattern
def refine_dynamic_sizes(
    op: tensor.EmptyOp | tensor.SplatOp | tensor.GenerateOp | memref.AllocOp | memref.AllocaOp | memref.ViewOp,
    b: Rewriter,
) -> Replacement:
    """Write constant sizes into the type of a new tensor or buffer.

        %t = tensor.empty(%c4) : tensor<?xf32>
    becomes
        %s = tensor.empty() : tensor<4xf32>
        %t = tensor.cast %s : tensor<4xf32> to tensor<?xf32>
    """
    if not op.dynamic_sizes:
        return NoMatch("it has no dynamic size")
    made, sizes = op.result_type, resolved(op.sizes, 0)
    if sizes == op.sizes:
        return NoMatch("none of its dynamic sizes is a constant")
    refined = made.builder().set_shape(static(sizes)).build()
    return cast_to(b, b.add(op.replace(result_type=refined, dynamic_sizes=dynamic(sizes))).result, made)


@register_canonical
@pattern
def ask_earlier_size(op: DimQuery, b: Rewriter) -> Replacement:
    """Ask for a size where it first appears, which may be another dim of another kind of value.

        %y = tensor.collapse_shape %x [[0, 1]] : tensor<1x?xf32> into tensor<?xf32>
        %n = tensor.dim %y, %c0 : tensor<?xf32>
    becomes
        %n = tensor.dim %x, %c1 : tensor<1x?xf32>
    """
    before = uncast(op.source)
    if before is not op.source and isinstance(before.type, ShapedType) and before.type.rank:
        return op.replace(source=before)
    found = None if op.dim is None else trace_size(op.source, op.dim)
    if not isinstance(found, DimOf) or found.value is op.source:
        return NoMatch("the size does not come from an earlier value")
    return size_query(b, found).replace(attributes=op.attributes)


register_canonical(narrow_between_reshapes)
