"""Strategies for what is derived from a type: rank reductions, reassociations and arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar, TypeVarTuple

import numpy as np
from hypothesis import assume, reject
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from hypothesis.extra import numpy as npst

from ..types.arrays import Array, to_dtype
from ..types.dims import DYNAMIC, AnyDim, Scalable
from ..types.drops import Drop
from ..types.errors import FollowError, InvalidTypeError
from ..types.floats import FORMATS
from ..types.scalars import FloatType, IntegerType, i1
from ..types.shaped import MemRefType, RankedTensorType, ShapedType
from ..types.views import Shaped, collapse_type
from .types import Drawn, as_strategy

_Type = TypeVar("_Type", bound=ShapedType)
_Arguments = TypeVarTuple("_Arguments")
_TRIES = 30


def given_types(given: Drawn[_Type]) -> st.SearchStrategy[_Type]:
    if not isinstance(given, ShapedType | st.SearchStrategy):
        raise InvalidArgument(f"expected a ranked shaped type or a strategy for them, not {given!r}")
    return as_strategy(given)


def _follows(derive: Callable[[*_Arguments], object], *arguments: *_Arguments) -> bool:
    """Whether the encoding, element type and layout follow their dims into the type that this derives."""
    try:
        derive(*arguments)
    except FollowError:
        return False
    return True


@dataclass(frozen=True)
class RankReduction(Generic[Shaped]):
    """A type, some of its unit dims, and the type without them."""

    original: Shaped
    dropped: tuple[int, ...]
    reduced: Shaped


def rank_reductions(type: Drawn[Shaped], *, min_dropped: int = 0) -> st.SearchStrategy[RankReduction[Shaped]]:
    """A type less at least `min_dropped` of the unit dims that it can lose. It shrinks to dropping the fewest.

    Where a strategy's type has too few unit dims, another is drawn.
    """
    check_count("min_dropped", min_dropped)
    types = given_types(type)
    if isinstance(type, ShapedType) and len(_droppable(type)) < min_dropped:
        raise InvalidArgument(f"min_dropped={min_dropped}, but {type} can lose {len(_droppable(type))} unit dims")

    @st.composite
    def rank_reduction(draw: st.DrawFn) -> RankReduction[Shaped]:
        original = _with_unit_dims(draw, types, min_dropped)
        dropped, droppable = list[int](), _droppable(original)
        for position, dim in enumerate(droppable):
            is_needed = len(dropped) + len(droppable) - position <= min_dropped
            if (is_needed or draw(st.booleans())) and _follows(Drop([*dropped, dim]).type, original):
                dropped.append(dim)
        assume(len(dropped) >= min_dropped)  # a sparse tensor can lose any one of its dims, but not all
        return RankReduction(original, tuple(dropped), Drop(dropped).type(original))

    return rank_reduction()


def check_count(name: str, count: int) -> None:
    if not isinstance(count, int) or count < 0:
        raise InvalidArgument(f"{name} must be an integer that is at least 0, not {count!r}")


def _droppable(type: ShapedType) -> list[int]:
    return [dim for dim in type.unit_dims if _follows(Drop([dim]).type, type)]


def _with_unit_dims(draw: st.DrawFn, types: st.SearchStrategy[Shaped], count: int) -> Shaped:
    """`filter` would give up after three types, too soon for the health check when several unit dims are wanted."""
    for _ in range(_TRIES):
        drawn = draw(types)
        if len(_droppable(drawn)) >= count:
            return drawn
    reject()


def reassociations(source: Drawn[ShapedType | Sequence[AnyDim]]) -> st.SearchStrategy[tuple[tuple[int, ...], ...]]:
    """Groups of dims that a shape or a type can be collapsed by. They shrink to one group for each dim.

    No group holds two scalable dims or, in a memref, spans a gap. Unit dims alone may collapse to rank 0.
    """

    @st.composite
    def reassociation(draw: st.DrawFn) -> tuple[tuple[int, ...], ...]:
        given = draw(source) if isinstance(source, st.SearchStrategy) else source
        shape = given.shape if isinstance(given, ShapedType) else given
        if all(size == 1 for size in shape) and draw(st.integers(0, 3)) == 3 and _collapses(given, []):
            return ()
        groups: list[tuple[int, ...]] = []
        for dim in range(len(shape)):
            merged = [*groups[:-1], (*groups[-1], dim)] if groups else []
            rest = [(later,) for later in range(dim + 1, len(shape))]
            is_open = merged and _can_merge(given, shape, merged[-1]) and _collapses(given, merged + rest)
            if is_open and draw(st.booleans()):
                groups = merged
            else:
                groups.append((dim,))
        return tuple(groups)

    return reassociation()


def _collapses(given: object, groups: Sequence[tuple[int, ...]]) -> bool:
    """Whether what names the dims of a tensor follows this collapse."""
    return not isinstance(given, RankedTensorType) or _follows(collapse_type, given, groups)


def _can_merge(given: object, shape: Sequence[AnyDim], group: tuple[int, ...]) -> bool:
    if isinstance(given, MemRefType) and not given.is_strided:
        return False
    if isinstance(given, MemRefType) and given.layout is not None:
        working = [(given.shape[dim], given.strides[dim]) for dim in group if shape[dim] != 1]
        return all(
            isinstance(size, int) and isinstance(stride, int) and outer == size * stride
            for (_, outer), (size, stride) in pairwise(working)
        )
    return is_one_size([shape[dim] for dim in group])


def is_one_size(sizes: Sequence[AnyDim]) -> bool:
    """Whether one dim can hold their product, as it cannot that of a scalable size and another unknown."""
    special = [size for size in sizes if not isinstance(size, int)]
    return len(special) < 2 or not any(isinstance(size, Scalable) for size in special)


def arrays(
    type: Drawn[ShapedType], *, elements: st.SearchStrategy[object] | None = None, max_size: int = 4, vscale: int = 2
) -> st.SearchStrategy[Array]:
    """NumPy arrays of a type. A `?` becomes a size from 0 to `max_size`, and a memref's static strides are real.

    By default the elements are any that the element type can hold, NaN and infinities too. Of a strategy's
    types, only those that have a NumPy dtype are used.
    """
    types = given_types(type)
    if isinstance(type, ShapedType) and not _has_dtype(type):
        raise InvalidArgument(f"there are no arrays of {type}, as NumPy has no dtype for its elements")
    types = types.filter(_has_dtype)

    @st.composite
    def array(draw: st.DrawFn) -> Array:
        drawn = draw(types)
        sizes = [size.base * vscale if isinstance(size, Scalable) else size for size in drawn.shape]
        shape = tuple(draw(st.integers(0, max_size)) if size is DYNAMIC else size for size in sizes)
        dtype, element = to_dtype(drawn.element_type), drawn.element_type
        if dtype.isbuiltin == 1:
            values = draw(npst.arrays(dtype, shape, elements=elements))
        else:  # Hypothesis does not know the dtypes of ml_dtypes, so these are drawn as the wider numbers they equal
            given = _small_numbers(element) if elements is None else elements
            wide = np.dtype(np.float64 if isinstance(element, FloatType) else np.int64)
            with np.errstate(invalid="ignore"):
                values = draw(npst.arrays(wide, shape, elements=given)).astype(dtype)
        return _laid_out(values, drawn) if isinstance(drawn, MemRefType) else values

    return array()


def _has_dtype(type: ShapedType) -> bool:
    try:
        to_dtype(type.element_type)
    except InvalidTypeError:
        return False
    return True


def _small_numbers(element: object) -> st.SearchStrategy[float]:
    if isinstance(element, FloatType):
        return st.integers(0, (1 << element.width) - 1).map(FORMATS[element.name].decode)
    assert isinstance(element, IntegerType) and element is not i1
    return st.integers(0, (1 << element.width) - 1).map(element.wrap)


def _laid_out(values: Array, type: MemRefType) -> Array:
    """The same elements in a view that has the type's strides, where those are all known."""
    strides = [stride for stride in type.strides if stride is not DYNAMIC] if type.is_strided else []
    if type.layout is None or len(strides) != type.rank or not values.size:
        return values
    reaches = [(size - 1) * stride for size, stride in zip(values.shape, strides, strict=True)]
    memory = np.zeros(sum(map(abs, reaches)) + 1, values.dtype)
    start, steps = -sum(min(reach, 0) for reach in reaches), [stride * values.itemsize for stride in strides]
    view: Array = np.ndarray(values.shape, values.dtype, memory.view(np.uint8), start * values.itemsize, steps)
    view[...] = values
    return view
