"""Strategies for what is derived from a type: rank reductions, reassociations, builder calls and arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, TypeVar, TypeVarTuple

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from hypothesis.extra import numpy as npst

from ..types.arrays import Array, to_dtype
from ..types.dims import DYNAMIC, AnyDim, Scalable
from ..types.drops import Drop
from ..types.errors import FollowError, InvalidTypeError
from ..types.floats import FORMATS
from ..types.layouts import StridedLayout
from ..types.scalars import FloatType, IntegerType, i1
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from ..types.views import Shaped, built_like, collapse_type
from .types import Drawn, as_strategy, element_types, shapes

_Type = TypeVar("_Type", bound=ShapedType)
_Arguments = TypeVarTuple("_Arguments")
_Builder = TypeVar("_Builder")


def _types(given: Drawn[_Type]) -> st.SearchStrategy[_Type]:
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


def rank_reductions(type: Drawn[Shaped]) -> st.SearchStrategy[RankReduction[Shaped]]:
    """A type less any subset of the unit dims that it can lose. It shrinks to dropping none."""
    types = _types(type)

    @st.composite
    def rank_reduction(draw: st.DrawFn) -> RankReduction[Shaped]:
        original = draw(types)
        droppable = [dim for dim in original.unit_dims if _follows(Drop([dim]).type, original)]
        dropped = tuple([dim for dim in droppable if draw(st.booleans())])
        return RankReduction(original, dropped, Drop(dropped).type(original))

    return rank_reduction()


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
    special = [shape[dim] for dim in group if not isinstance(shape[dim], int)]
    return len(special) < 2 or not any(isinstance(size, Scalable) for size in special)


@dataclass(frozen=True)
class BuilderCall:
    """One call of a builder's method."""

    method: str
    args: tuple[Any, ...] = ()
    kwargs: tuple[tuple[str, Any], ...] = ()

    def apply(self, builder: _Builder) -> _Builder:
        """Make this call on a builder, which may be of a class of your own."""
        returned: _Builder = getattr(builder, self.method)(*self.args, **dict(self.kwargs))
        return returned

    def __repr__(self) -> str:
        return f".{self.method}({', '.join([*map(repr, self.args), *[f'{k}={v!r}' for k, v in self.kwargs]])})"


@dataclass(frozen=True)
class BuilderChain(Generic[Shaped]):
    """A type, and calls that can be made on its builder."""

    source: Shaped
    calls: tuple[BuilderCall, ...]

    def build(self) -> Shaped:
        builder = self.source.builder()
        for call in self.calls:
            call.apply(builder)
        return built_like(self.source, builder.build())

    def __repr__(self) -> str:
        return f"parse_type({str(self.source)!r}).builder(){''.join(map(repr, self.calls))}"


def builder_chains(type: Drawn[Shaped], *, max_calls: int = 6) -> st.SearchStrategy[BuilderChain[Shaped]]:
    """Chains of calls on a type's builder, each of which can be built. They shrink to the empty chain."""
    if not isinstance(max_calls, int) or max_calls < 0:
        raise InvalidArgument(f"max_calls must be an integer that is at least 0, not {max_calls!r}")
    types = _types(type)

    @st.composite
    def builder_chain(draw: st.DrawFn) -> BuilderChain[Shaped]:
        source = draw(types)
        builder, calls = source.builder(), list[BuilderCall]()
        while len(calls) < max_calls and draw(st.integers(0, 5)):
            call = draw(_calls(built_like(source, builder.build())))
            if _follows(call.apply(builder.copy()).build):
                calls.append(call)
                call.apply(builder)
        return BuilderChain(source, tuple(calls))

    return builder_chain()


@st.composite
def _calls(draw: st.DrawFn, current: ShapedType) -> BuilderCall:
    rank, is_vector = current.rank, isinstance(current, VectorType)

    def sizes(count: int) -> st.SearchStrategy[tuple[AnyDim, ...]]:
        return shapes(
            min_rank=count, max_rank=count, min_size=int(is_vector), dynamic=not is_vector, scalable=is_vector
        )

    position = st.integers(-rank, max(rank - 1, 0))
    keeps_rank = getattr(current, "layout", None) is not None  # nothing says where a new dim would lie
    arguments: dict[str, st.SearchStrategy[Sequence[object]] | None] = {
        "drop_dim": st.tuples(position) if rank else None,
        "insert_dim": None if keeps_rank else st.tuples(st.integers(-rank - 1, rank)),
        "set_dim": st.tuples(position, sizes(1).map(lambda shape: shape[0])) if rank else None,
        "drop_dims": st.lists(st.sampled_from(range(rank)), unique=True) if rank else st.just(()),
        "drop_unit_dims": st.just(()),
        "permute": st.tuples(st.permutations(range(rank))),
        "set_shape": st.tuples(sizes(rank) if keeps_rank else st.integers(0, 4).flatmap(sizes)),
        "set_element_type": st.tuples(element_types(complex_numbers=not is_vector)),
    }
    if isinstance(current, RankedTensorType):
        arguments["set_encoding"] = st.tuples(st.sampled_from([None, "packed", 7]))
    if isinstance(current, MemRefType):
        strided = st.builds(
            StridedLayout, st.lists(st.integers(1, 64), min_size=rank, max_size=rank), st.integers(0, 9)
        )
        arguments["set_layout"] = st.tuples(st.none() | strided)
        arguments["set_memory_space"] = st.tuples(st.sampled_from([None, 3, "shared"]))
    method, args = draw(st.sampled_from([(name, args) for name, args in arguments.items() if args is not None]))
    keywords = (("size", draw(sizes(1))[0]),) if method == "insert_dim" and draw(st.booleans()) else ()
    return BuilderCall(method, tuple(draw(args)), keywords)


def arrays(
    type: Drawn[ShapedType], *, elements: st.SearchStrategy[object] | None = None, max_size: int = 4, vscale: int = 2
) -> st.SearchStrategy[Array]:
    """NumPy arrays of a type. A `?` becomes a size from 0 to `max_size`, and a memref's static strides are real.

    By default the elements are any that the element type can hold, NaN and infinities too. Of a strategy's
    types, only those that have a NumPy dtype are used.
    """
    types = _types(type)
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
