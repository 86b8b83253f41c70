"""The canonical patterns of the tensor dialect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...dialects import affine, tensor
from ...dialects._casts import uncast
from ...dialects._reshapes import Reshape
from ...dialects._sizes import Index, ranked, resolved, static
from ...dialects._storage import are_stored_alike
from ...dialects.tensor.creation import padded_shape
from ...ir import Effect, Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.affine import AffineDim
from ...types.dims import DYNAMIC
from ...types.drops import Drop
from ...types.interning import Attribute
from ...types.limits import INT64_MAX
from ...types.shapes import refine_shapes, shapes_compatible
from ..views import drop_unit_dims, restore_unit_dims
from . import register_canonical
from .shaped import cast_to


@register_canonical
@pattern
def refine_insertion(op: tensor.InsertSliceOp | tensor.ParallelInsertSliceOp, b: Rewriter) -> Replacement:
    """Write constants into an insertion, and look through casts. Its source keeps the dims that it had.

        %d = tensor.cast %x : tensor<1x3xi32> to tensor<1x?xi32>
        %y = tensor.insert_slice %d into %t[%c1, 0, 0] [1, %n, 1] [1, 1, 1] : tensor<1x?xi32> into tensor<2x4x2xi32>
    becomes
        %y = tensor.insert_slice %x into %t[1, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<1x3xi32> into tensor<2x4x2xi32>
    """
    source, dest, selected = uncast(op.source), uncast(op.dest), op.window.resolved()
    if (source, dest, selected) == (op.source, op.dest, op.window):
        return NoMatch("its types show all that is known")
    drop, part = Drop(op.dropped_dims), ranked(source)
    sizes: list[Index] = list(selected.sizes)
    if not shapes_compatible(part.shape, static(drop.entries(sizes))):
        return NoMatch(f"its sizes are not those of {part}")
    is_parallel = isinstance(op, tensor.ParallelInsertSliceOp)
    for dim, size in zip(op.kept_dims, part.shape, strict=True):
        if size is not DYNAMIC:
            sizes[dim] = size
        elif is_parallel:  # no cast can stand beside it
            sizes[dim] = op.sizes[dim]
    selected = selected._replace(sizes=tuple(sizes))
    if (source, dest, selected) == (op.source, op.dest, op.window) or selected.overrun(ranked(dest).shape):
        return NoMatch("its constants cannot be written into it")
    source = cast_to(b, source, part.builder().set_shape(static(drop.entries(sizes))).build())
    refined = b.add(op.replace(source=source, dest=dest, **selected._asdict()))
    return [cast_to(b, value, op.dest.type) for value in refined.results]


@register_canonical
@pattern
def skip_staging_tensor(op: tensor.InsertSliceOp | tensor.ParallelInsertSliceOp, b: Rewriter) -> Replacement:
    """Insert a part directly, if it was first put in a tensor that it fills.

        %row = tensor.insert_slice %x into %e[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
        %y = tensor.insert_slice %row into %t[2, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<3x4xf32>
    becomes
        %y = tensor.insert_slice %x into %t[2, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<3x4xf32>
    """
    staged = op.source.producer
    if not isinstance(staged, tensor.InsertSliceOp) or not _only_changes_rank(staged):
        return NoMatch("its source is not filled by one insertion")
    if not any(are_stored_alike(staged.dest, end) for end in (staged.source, op.dest)):
        return NoMatch("its source is a copy in another memory space or encoding")
    b.merges(staged)
    return op.replace(source=staged.source, location=None)


def _only_changes_rank(op: object) -> bool:
    """Whether it is a slice that covers its whole, so that the two types differ only in unit dims."""
    if not isinstance(op, tensor.ExtractSliceOp | tensor.InsertSliceOp):
        return False
    window = op.window
    return static(window.sizes) == ranked(op.whole).shape and window.covers(op.whole)


def _as_reshape(b: Rewriter, op: tensor.ExtractSliceOp | tensor.InsertSliceOp) -> Value:
    if not are_stored_alike(op.source, op.result):
        raise NoMatch("it moves its source to another memory space or encoding")
    if isinstance(op, tensor.InsertSliceOp) and op.moves_carried_tensor:
        raise NoMatch("it copies from or to a tensor that a loop carries")
    change = drop_unit_dims if isinstance(op, tensor.ExtractSliceOp) else restore_unit_dims
    reshaped = change(b, op.source, op.dropped_dims)
    if reshaped.type is not op.result.type or op.attributes:
        raise NoMatch("a reshape would lose its encoding or its attributes")
    return reshaped


@register_canonical
@pattern
def slice_to_reshape(op: tensor.ExtractSliceOp | tensor.InsertSliceOp, b: Rewriter) -> Replacement:
    """A slice that only adds or drops unit dims becomes a reshape, where it then composes with the op before it.

        %wide = tensor.expand_shape %x [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
        %y = tensor.extract_slice %wide[0, 0] [1, 4] [1, 1] : tensor<1x4xf32> to tensor<4xf32>
    becomes
        %y = tensor.collapse_shape %wide [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
    """
    earlier = op.source.producer
    if not (isinstance(earlier, Reshape) or _only_changes_rank(earlier)) or not _only_changes_rank(op):
        return NoMatch("it does more than change the rank, or the op before it does")
    return _as_reshape(b, op)


@register_canonical
@pattern
def reshape_through_slice(op: tensor.CollapseShapeOp | tensor.ExpandShapeOp, b: Rewriter) -> Replacement:
    """The same for such a slice that comes before a reshape.

        %wide = tensor.insert_slice %x into %t[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
        %y = tensor.collapse_shape %wide [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
    has as its source
        %wide = tensor.expand_shape %x [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
    """
    earlier = op.source.producer
    if not isinstance(earlier, tensor.ExtractSliceOp | tensor.InsertSliceOp) or not _only_changes_rank(earlier):
        return NoMatch("its source is not a slice that only changes the rank")
    return op.replace(source=_as_reshape(b, earlier))


@register_canonical
@pattern
def refine_pad(op: tensor.PadOp, b: Rewriter) -> Replacement:
    """Write constant amounts into a pad and look through a cast of its source; a pad by nothing is only a cast.

        %y = tensor.pad %x low[%c1] high[0] {...} : tensor<3xf32> to tensor<?xf32>
    becomes
        %p = tensor.pad %x low[1] high[0] {...} : tensor<3xf32> to tensor<4xf32>
        %y = tensor.cast %p : tensor<4xf32> to tensor<?xf32>
    """
    if op.is_needless:
        return cast_to(b, op.source, op.result_type)
    source, low, high = uncast(op.source), resolved(op.low, 0), resolved(op.high, 0)
    if (source, low, high) == (op.source, op.low, op.high):
        return NoMatch("its type shows all that is known")
    return _pad_again(b, op, source, low, high, op.attributes)


def _pad_again(
    b: Rewriter,
    op: tensor.PadOp,
    source: Value,
    low: Sequence[Index],
    high: Sequence[Index],
    attributes: Mapping[str, Attribute],
) -> Value:
    made, shape = op.result_type, padded_shape(ranked(source).shape, low, high)
    is_possible = all(size is DYNAMIC or 0 <= size <= INT64_MAX for size in shape)
    if not is_possible or not shapes_compatible(shape, made.shape):
        raise NoMatch(f"its amounts do not give the sizes of {made}")
    refined = made.builder().set_shape(refine_shapes(shape, made.shape)).build()
    padded = op.replace(source=source, low=low, high=high, result_type=refined, attributes=attributes, location=None)
    return cast_to(b, b.add(padded).result, made)


@register_canonical
@pattern
def merge_pads(op: tensor.PadOp, b: Rewriter) -> Replacement:
    """Two borders of one value are one border.

        %p = tensor.pad %x low[1] high[0] {... tensor.yield %v} : tensor<3xf32> to tensor<4xf32>
        %y = tensor.pad %p low[1] high[2] {... tensor.yield %v} : tensor<4xf32> to tensor<7xf32>
    becomes
        %y = tensor.pad %x low[2] high[2] {... tensor.yield %v} : tensor<3xf32> to tensor<7xf32>
    """
    first = op.source.producer
    if not isinstance(first, tensor.PadOp) or first.nofold or op.nofold or first.result.use_count > 1:
        return NoMatch("its source is not a pad that could go")
    inner, outer = first.padding_value, op.padding_value
    if not (inner and outer) or not inner.is_known_equal(outer):
        return NoMatch("the two borders may differ")
    if max(first.effect(), op.effect()) is not Effect.NONE:
        return NoMatch("a body does more than yield")
    if any(isinstance(n, int) and n < 0 for n in resolved([*first.low, *first.high, *op.low, *op.high])):
        return NoMatch("an amount is negative")
    low, high = (
        [affine.apply(b, AffineDim(0) + AffineDim(1), pair) for pair in zip(before, after, strict=True)]
        for before, after in ((first.low, op.low), (first.high, op.high))
    )
    b.merges(first)
    return _pad_again(b, op, first.source, low, high, {**first.attributes, **op.attributes})


@register_canonical
@pattern
def cast_lone_input(op: tensor.ConcatOp, b: Rewriter) -> Replacement:
    """A concatenation of one tensor is that tensor.

        %y = tensor.concat dim(0) %x : (tensor<4xf32>) -> tensor<?xf32>
    becomes
        %y = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
    """
    return cast_to(b, op.inputs[0], op.result_type) if len(op.inputs) == 1 else NoMatch("it has several inputs")
