"""The way of an operand down to a lower rank, and of a result back up.

Every pattern leaves its results behind an `expand_shape`. The next op takes its operand from in front of that, so a
chain of ops stays at the lower rank and the reshapes between them die.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import TypeAlias, TypeVar

from ...dialects import linalg, tensor
from ...dialects._sizes import ranked
from ...ir import Builder, Value
from ...rewrite import NoMatch
from ...types.dims import Dim
from ...types.interning import Type
from ...types.shaped import RankedTensorType
from ...types.shapes import rank_reduction_mask
from ..views import _slice_type, drop_unit_dims, restore_unit_dims, take

_T = TypeVar("_T")
Dims: TypeAlias = tuple[int, ...]
_MOST_USES = 64  # every user asks, so to look at them all would take quadratic time


@lru_cache(maxsize=1024)
def unit_dims(shape: tuple[Dim, ...]) -> Dims:
    return tuple([dim for dim, size in enumerate(shape) if size == 1])


def without(entries: Sequence[_T], dims: Sequence[int]) -> list[_T]:
    """What is left of a list that has an entry for each dim."""
    return [entry for dim, entry in enumerate(entries) if dim not in dims]


def renumbered(dim: int, dropped: Sequence[int]) -> int:
    return dim - sum(gone < dim for gone in dropped)


def added_dims(value: Value) -> Dims:
    """The unit dims that a reshape has just put into a tensor, if that is all that it did."""
    reshape = value.producer
    if not isinstance(reshape, tensor.ExpandShapeOp):
        return ()
    return _added_dims(reshape.source.type, value.type, reshape.reassociation)


@lru_cache(maxsize=1024)
def _added_dims(source: RankedTensorType, wide: RankedTensorType, groups: Sequence[Dims]) -> Dims:
    shape = wide.shape
    if source.encoding is not wide.encoding or any(sum(shape[dim] != 1 for dim in group) > 1 for group in groups):
        return ()
    kept = [next((dim for dim in group if shape[dim] != 1), group[0]) for group in groups]
    return tuple([dim for dim in unit_dims(shape) if dim not in kept])


def is_convolution_fill(value: Value) -> bool:
    """Whether it is a fill that a convolution may go on needing at this rank.

    Its other users take slices of it. Of a reshape, MLIR's canonicalizer would make a second fill.
    """
    uses = islice(value._uses, _MOST_USES) if isinstance(value.producer, linalg.FillOp) else ()
    return any(isinstance(user, linalg.ConvolutionOp) and user.init is value for user, _ in uses)


def narrow(b: Builder, value: Value, dims: Sequence[int]) -> Value:
    """A tensor or buffer without these unit dims. An empty one, or a fill with no other use, is made anew."""
    if not dims:
        return value
    fill = value.producer
    if not isinstance(fill, linalg.FillOp) or fill.stated_body or fill.calls_library:
        return _collapsed(b, value, dims)
    if value.use_count > 1:
        return take(b, value, dims) if is_convolution_fill(value) else drop_unit_dims(b, value, dims)
    init = _collapsed(b, fill.init, dims)
    return b.add(fill.retyped([fill.value, init], [init.type])).result.named(value.name)


def _collapsed(b: Builder, value: Value, dims: Sequence[int]) -> Value:
    """What the folds would make of `drop_unit_dims`, without the two more rewrites that it would take them."""
    maker = value.producer
    if isinstance(maker, tensor.EmptyOp):
        return b.add(maker.retyped(maker.operands, [narrowed_type(maker.result_type, dims)])).result.named(value.name)
    if isinstance(maker, tensor.ExpandShapeOp) and not maker.attributes and added_dims(value):
        source, wanted = maker.source, narrowed_type(maker.result_type, dims)
        if source.type is wanted:
            return source
        if wanted.encoding is None:
            if (mask := rank_reduction_mask(ranked(source).shape, wanted.shape)) is not None:
                return drop_unit_dims(b, source, sorted(mask))
            if (mask := rank_reduction_mask(wanted.shape, ranked(source).shape)) is not None:
                return restore_unit_dims(b, source, sorted(mask))
    return drop_unit_dims(b, value, dims)


def narrowed_type(wide: RankedTensorType, dims: Sequence[int]) -> RankedTensorType:
    """The type of a result without these unit dims."""
    return _slice_type(wide, wide.shape, tuple(dims))


def restore(b: Builder, value: Value, dims: Sequence[int], wide: Type) -> Value:
    """The inverse of `narrow`, for a tensor that was of the type `wide`."""
    restored = restore_unit_dims(b, value, dims)
    if restored.type is not wide:
        raise NoMatch(f"the encoding of {wide} does not come back with its unit dims")
    return restored.named("expanded")  # or it would take the name of the value that it stands in for


def widen(b: Builder, new: Value, old: Value, dims: Sequence[int]) -> Value:
    """What takes over from `old`: `new`, which gets its name, with these unit dims put back."""
    new.name = old.name
    return restore(b, new, dims, old.type) if dims else new
