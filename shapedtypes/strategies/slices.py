"""Strategies for programs that slice, pad and reshape a tensor or a buffer. None has undefined behaviour."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from hypothesis import strategies as st

from ..dialects import arith, memref, tensor
from ..dialects._sizes import Index, ranked, static
from ..dialects.builtin import ModuleOp
from ..dialects.tensor.creation import padded_shape
from ..ir import Block, Region, Value
from ..rewrite import NoMatch
from ..transforms import views
from ..types.dims import DYNAMIC
from ..types.interning import Type
from ..types.layouts import StridedLayout
from ..types.scalars import index
from ..types.shaped import MemRefType, RankedTensorType
from ..types.views import expand_type
from .programs import RUNNABLE_ELEMENTS, SMALL_SIZES, function_program

_HIGHEST_RANK = 6


class _Chain:
    """A value and its sizes at run time. Each step adds a few ops, and goes on from their result."""

    def __init__(self, draw: st.DrawFn, block: Block, value: Value, unknown: Value) -> None:
        self.draw, self.block, self.value, self.unknown = draw, block, value, unknown
        self.sizes = list(ranked(value).static_shape)

    def chance(self) -> bool:
        return self.draw(st.booleans())

    def subset(self, dims: Sequence[int]) -> list[int]:
        return [dim for dim in dims if self.chance()]

    def dynamic(self, number: int) -> Value:
        """The number as a constant, or as a value that no fold sees through."""
        constant = arith.constant(self.block, number)
        if not self.chance():
            return constant
        at_most = self.block.add(arith.MinSIOp(self.unknown, constant)).result
        return self.block.add(arith.MaxSIOp(at_most, constant)).result

    def spelled(self, numbers: Sequence[int]) -> list[Index]:
        return [self.dynamic(number) if self.draw(st.integers(0, 3)) == 3 else number for number in numbers]

    def place(self, sizes: Sequence[int]) -> tuple[list[Index], list[Index]]:
        """Offsets and strides at which a window of these sizes is within bounds."""
        offsets, strides = [], []
        for extent, size in zip(self.sizes, sizes, strict=True):
            stride = self.draw(st.sampled_from([step for step in (1, 2, -1) if (size - 1) * abs(step) < extent]))
            reach = (size - 1) * stride
            offsets.append(self.draw(st.integers(max(0, -reach), extent - 1 - max(0, reach))))
            strides.append(stride)
        return self.spelled(offsets), self.spelled(strides)

    def part(self) -> tuple[list[int], list[Index], list[int]]:
        """Sizes for a window: as numbers, as operands, and the dims to drop."""
        numbers = [extent - self.draw(st.integers(0, extent - 1)) for extent in self.sizes]
        sizes = self.spelled(numbers)
        return numbers, sizes, self.subset([dim for dim, size in enumerate(sizes) if size == 1])

    def go_on(self, value: Value, sizes: Sequence[int], dropped: Sequence[int] = ()) -> None:
        self.value, self.sizes = value, [size for dim, size in enumerate(sizes) if dim not in dropped]

    def slice(self) -> None:
        numbers, sizes, dropped = self.part()
        offsets, strides = self.place(numbers)
        self.go_on(views.window(self.block, self.value, offsets, sizes, strides, dropped), numbers, dropped)

    def update(self) -> None:
        """Move a part of a tensor and perhaps read it back, or write one element of a buffer."""
        block, held = self.block, ranked(self.value)
        if isinstance(held, MemRefType):
            indices = [arith.constant(block, self.draw(st.integers(0, size - 1))) for size in self.sizes]
            block.add(memref.StoreOp(arith.constant(block, 99, held.element_type), self.value, indices))
            return
        numbers, sizes, dropped = self.part()
        offsets, strides = self.place(numbers)
        part = views.window(block, self.value, offsets, sizes, strides, dropped)
        for _ in range(self.draw(st.integers(1, 2))):
            offsets, strides = (offsets, strides) if self.chance() else self.place(numbers)
            self.value = views.put_window(block, part, self.value, offsets, sizes, strides, dropped)
        if self.chance():
            self.go_on(views.window(block, self.value, offsets, sizes, strides, dropped), numbers, dropped)

    def pad(self) -> None:
        if not isinstance(held := self.value.type, RankedTensorType):
            return
        before, after = ([self.draw(st.integers(0, 1)) for _ in self.sizes] for _ in range(2))
        low, high, body = self.spelled(before), self.spelled(after), Block([index] * held.rank)
        body.add(tensor.YieldOp(arith.constant(body if self.chance() else self.block, 7, held.element_type)))
        made = held.builder().set_shape(padded_shape(held.shape, low, high)).build()
        padded = self.block.add(tensor.PadOp(self.value, low, high, Region(body), made)).result
        self.go_on(padded, [sum(parts) for parts in zip(before, self.sizes, after, strict=True)])

    def cast(self) -> None:
        """Forget some sizes and perhaps the strides, and state again other sizes that were forgotten."""
        held = ranked(self.value)
        shape = [DYNAMIC if self.chance() else size for size in self.sizes]
        if isinstance(held, RankedTensorType):
            self.value = self.block.add(tensor.CastOp(self.value, held.builder().set_shape(shape).build())).result
            return
        layout = StridedLayout([DYNAMIC] * held.rank, DYNAMIC) if self.chance() else held.layout
        made = held.builder().set_shape(shape).set_layout(layout).build()
        self.value = self.block.add(memref.CastOp(self.value, made)).result

    def collapse(self) -> None:
        rank = len(self.sizes)
        starts = [0, *self.subset(range(1, rank))]
        groups = [range(start, end) for start, end in zip(starts, [*starts[1:], rank], strict=True) if start < end]
        with suppress(NoMatch):  # a buffer may have gaps
            merged = views.collapse(self.block, self.value, groups)
            self.go_on(merged, [math.prod(self.sizes[dim] for dim in group) for group in groups])

    def expand(self) -> None:
        held = ranked(self.value)
        groups: list[range] = []
        numbers: list[int] = []
        sizes: list[Index] = []
        for stated, size in zip(held.shape, self.sizes, strict=True):
            factors = [size]
            if held.rank + len(numbers) - len(groups) < _HIGHEST_RANK and self.chance():
                factor = self.draw(st.sampled_from([n for n in range(1, size + 1) if size % n == 0]))
                factors = [factor, size // factor]
            unknown = (self.subset(range(len(factors))) or [0]) if stated is DYNAMIC else []
            groups.append(range(len(numbers), len(numbers) + len(factors)))
            numbers += factors
            sizes += [self.dynamic(n) if dim in unknown else n for dim, n in enumerate(factors)]
        made = expand_type(held, groups, static(sizes))
        if isinstance(made, MemRefType):
            self.go_on(self.block.add(memref.ExpandShapeOp(self.value, groups, sizes, made)).result, numbers)
        else:
            self.go_on(self.block.add(tensor.ExpandShapeOp(self.value, groups, sizes, made)).result, numbers)

    def drop_units(self) -> None:
        dims = self.subset(ranked(self.value).unit_dims)
        self.go_on(
            (views.take if self.chance() else views.drop_unit_dims)(self.block, self.value, dims), self.sizes, dims
        )

    def add_unit(self) -> None:
        if len(self.sizes) >= _HIGHEST_RANK:
            return
        dim = self.draw(st.integers(0, len(self.sizes)))
        wider = views.restore_unit_dims(self.block, self.value, [dim])
        if isinstance(made := wider.type, RankedTensorType) and self.chance():
            sizes = [views.size_of(self.block, wider, n) for n in range(made.rank)]
            room = self.block.add(tensor.EmptyOp(made, [size for size in sizes if isinstance(size, Value)])).result
            wider = views.put(self.block, self.value, room, dim)
        self.go_on(wider, [*self.sizes[:dim], 1, *self.sizes[dim:]])


@st.composite
def _programs(
    draw: st.DrawFn, steps: Sequence[Callable[[_Chain], None]], element_types: st.SearchStrategy[Type]
) -> ModuleOp:
    shape, element = draw(st.lists(SMALL_SIZES, min_size=1, max_size=4)), draw(element_types)
    sources = [RankedTensorType(shape, element), MemRefType(shape, element)]
    sources += [RankedTensorType(shape, element, "packed"), MemRefType(shape, element, memory_space=1)]

    def body(block: Block, value: Value, unknown: Value) -> list[Value]:
        chain = _Chain(draw, block, value, unknown)
        for step in draw(st.lists(st.sampled_from(steps), min_size=1, max_size=6)):
            step(chain)
        return [chain.value]

    return function_program([draw(st.sampled_from(sources)), index], body)


def slice_programs(*, element_types: st.SearchStrategy[Type] = RUNNABLE_ELEMENTS) -> st.SearchStrategy[ModuleOp]:
    """Chains of slices, subviews, insertions, stores, pads and casts.

    They drop unit dims, step forwards and backwards, and have static, constant and dynamic indices. `@main` takes a
    tensor or a buffer, and an index that hides numbers from folds and changes nothing.
    """
    return _programs([_Chain.slice, _Chain.update, _Chain.pad, _Chain.cast, _Chain.drop_units], element_types)


def reshape_programs(*, element_types: st.SearchStrategy[Type] = RUNNABLE_ELEMENTS) -> st.SearchStrategy[ModuleOp]:
    """Like `slice_programs`, with chains of collapses and expansions, rich in unit dims and down to rank 0."""
    steps = [_Chain.collapse, _Chain.expand, _Chain.drop_units, _Chain.add_unit, _Chain.cast, _Chain.slice]
    return _programs(steps, element_types)
