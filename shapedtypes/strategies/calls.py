"""Strategies for chains of calls on a builder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from hypothesis import strategies as st

from ..types.dims import DYNAMIC, AnyDim, Scalable
from ..types.errors import InvalidTypeError, ShapeError
from ..types.layouts import StridedLayout
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from ..types.shapes import merged_size
from ..types.views import Shaped, built_like
from .derived import check_count, given_types, is_one_size
from .types import Drawn, element_types, shapes

_Builder = TypeVar("_Builder")


@dataclass(frozen=True)
class BuilderCall:
    """One call of a builder's method."""

    method: str
    args: tuple[object, ...] = ()
    kwargs: tuple[tuple[str, object], ...] = ()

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
    check_count("max_calls", max_calls)
    types = given_types(type)

    @st.composite
    def builder_chain(draw: st.DrawFn) -> BuilderChain[Shaped]:
        source = draw(types)
        builder, calls = source.builder(), list[BuilderCall]()
        while len(calls) < max_calls and draw(st.integers(0, 5)):
            call = draw(_calls(built_like(source, builder.build())))
            if _can_build(call, source, calls):
                calls.append(call)
                call.apply(builder)
        return BuilderChain(source, tuple(calls))

    return builder_chain()


def _can_build(call: BuilderCall, type: ShapedType, earlier: Sequence[BuilderCall]) -> bool:
    """Strides, encodings and scales do not follow every call, and sizes may grow past what a type can hold."""
    try:
        BuilderChain(type, (*earlier, call)).build()
    except (ShapeError, InvalidTypeError):
        return False
    return True


@st.composite
def _calls(draw: st.DrawFn, current: ShapedType) -> BuilderCall:
    rank, is_vector = current.rank, isinstance(current, VectorType)

    def sizes(count: int) -> st.SearchStrategy[tuple[AnyDim, ...]]:
        return shapes(
            min_rank=count, max_rank=count, min_size=int(is_vector), dynamic=not is_vector, scalable=is_vector
        )

    shape: Sequence[AnyDim] = current.shape
    runs = [range(start, stop) for start in range(rank) for stop in range(start + 2, rank + 1)]
    runs = [run for run in runs if is_one_size([shape[dim] for dim in run])]
    position = st.integers(-rank, max(rank - 1, 0))
    layout = getattr(current, "layout", None)
    keeps_rank = layout is not None  # nothing says where a new dim would lie, unless it is a unit dim among strides
    arguments: dict[str, st.SearchStrategy[Sequence[object]] | None] = {
        "drop_dim": st.tuples(position) if rank else None,
        "insert_dim": st.tuples(st.integers(-rank - 1, rank)) if isinstance(layout, StridedLayout | None) else None,
        "set_dim": st.tuples(position, sizes(1).map(lambda shape: shape[0])) if rank else None,
        "drop_dims": st.lists(st.sampled_from(range(rank)), unique=True) if rank else st.just(()),
        "drop_unit_dims": st.just(()),
        "permute": st.tuples(st.permutations(range(rank))),
        "set_shape": st.tuples(sizes(rank) if keeps_rank else st.integers(0, 4).flatmap(sizes)),
        "set_element_type": st.tuples(element_types(complex_numbers=not is_vector)),
        "split_dim": position.flatmap(lambda dim: st.tuples(st.just(dim), _regrouped([shape[dim]]))) if rank else None,
        "merge_dims": st.sampled_from(runs) if runs else None,
        "reshape": st.tuples(_regrouped(shape)),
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
    is_sized = method == "insert_dim" and not keeps_rank and draw(st.booleans())
    keywords = (("size", draw(sizes(1))[0]),) if is_sized else ()
    return BuilderCall(method, tuple(draw(args)), keywords)


@st.composite
def _regrouped(draw: st.DrawFn, shape: Sequence[AnyDim]) -> tuple[AnyDim | None, ...]:
    """Other sizes that hold the same elements. One may be None, for the builder to work out."""
    sizes: list[AnyDim] = []
    for size in shape:
        if sizes and is_one_size([sizes[-1], size]) and draw(st.booleans()):
            size = merged_size([sizes.pop(), size])
        base = size.base if isinstance(size, Scalable) else size
        factors = [n for n in range(1, 9) if base is DYNAMIC or base % n == 0]
        if len(shape) == 1 or draw(st.booleans()):
            factor = draw(st.sampled_from(factors))
            rest: AnyDim = base if base is DYNAMIC else base // factor
            if isinstance(size, Scalable):
                rest = Scalable(size.base // factor)
            sizes += draw(st.permutations([factor, rest]))
        else:
            sizes.append(size)
    if sizes and all(isinstance(size, int) and size for size in sizes) and draw(st.booleans()):
        missing = draw(st.integers(0, len(sizes) - 1))
        return (*sizes[:missing], None, *sizes[missing + 1 :])
    return tuple(sizes)
