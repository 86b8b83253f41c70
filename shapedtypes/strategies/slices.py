"""Strategies for programs that slice, pad and reshape a tensor or a buffer. None has undefined behaviour."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from ..dialects import arith, memref, tensor
from ..dialects._sizes import Index, ranked, static
from ..dialects.builtin import ModuleOp
from ..dialects.tensor.creation import padded_shape
from ..ir import Block, Operation, Region, Value
from ..rewrite import NoMatch
from ..transforms import views
from ..types.dims import DYNAMIC
from ..types.interning import Type
from ..types.layouts import StridedLayout
from ..types.scalars import f32, i8, i32, index
from ..types.shaped import MemRefType, RankedTensorType
from ..types.views import expand_type
from .chains import Chain, Step, number
from .dice import Dice
from .keywords import check_max_ops, check_sizes, check_switches, given_or, programs_within
from .types import Drawn

_HIGHEST_RANK = 6


def _place(p: Chain, sizes: Sequence[int]) -> tuple[list[Index], list[Index]]:
    """Offsets and strides at which a window of these sizes is within bounds."""
    offsets, strides = [], []
    for extent, size in zip(p.sizes, sizes, strict=True):
        stride = p.dice.pick([step for step in (1, 2, -1) if (size - 1) * abs(step) < extent])
        reach = (size - 1) * stride
        offsets.append(p.dice.between(max(0, -reach), extent - 1 - max(0, reach)))
        strides.append(stride)
    return p.spelled(offsets), p.spelled(strides)


def _part(p: Chain) -> tuple[list[int], list[Index], list[int]]:
    """Sizes for a window: as numbers, as operands, and the dims to drop."""
    numbers = [extent - p.dice.between(0, extent - 1) for extent in p.sizes]
    sizes = p.spelled(numbers)
    return numbers, sizes, p.dice.subset([dim for dim, size in enumerate(sizes) if size == 1])


def take_slice(p: Chain) -> None:
    numbers, sizes, dropped = _part(p)
    offsets, strides = _place(p, numbers)
    p.go_on(views.window(p.block, p.value, offsets, sizes, strides, dropped), numbers, dropped)


def update(p: Chain) -> None:
    """Move a part of a tensor and perhaps read it back, or write one element of a buffer."""
    block, held = p.block, ranked(p.value)
    if isinstance(held, MemRefType):
        indices = [arith.constant(block, p.dice.between(0, size - 1)) for size in p.sizes]
        block.add(memref.StoreOp(number(block, 99, held.element_type), p.value, indices))
        return
    numbers, sizes, dropped = _part(p)
    offsets, strides = _place(p, numbers)
    part = views.window(block, p.value, offsets, sizes, strides, dropped)
    for _ in range(p.dice.between(1, 2)):
        offsets, strides = (offsets, strides) if p.dice.chance() else _place(p, numbers)
        p.value = views.put_window(block, part, p.value, offsets, sizes, strides, dropped)
    if p.dice.chance():
        p.go_on(views.window(block, p.value, offsets, sizes, strides, dropped), numbers, dropped)


def _pad(p: Chain) -> None:
    held = p.value.type
    if not isinstance(held, RankedTensorType):
        return
    before, after = ([p.dice.between(0, 1) for _ in p.sizes] for _ in range(2))
    low, high, body = p.spelled(before), p.spelled(after), Block([index] * held.rank)
    body.add(tensor.YieldOp(number(body if p.dice.chance() else p.block, 7, held.element_type)))
    made = held.builder().set_shape(padded_shape(held.shape, low, high)).build()
    padded = p.block.add(tensor.PadOp(p.value, low, high, Region(body), made)).result
    p.go_on(padded, [sum(parts) for parts in zip(before, p.sizes, after, strict=True)])


def cast(p: Chain) -> None:
    """Forget some sizes and perhaps the strides, and state again other sizes that were forgotten."""
    held = ranked(p.value)
    shape = [DYNAMIC if p.dice.chance() else size for size in p.sizes]
    if isinstance(held, RankedTensorType):
        p.value = p.block.add(tensor.CastOp(p.value, held.builder().set_shape(shape).build())).result
        return
    layout = StridedLayout([DYNAMIC] * held.rank, DYNAMIC) if p.dice.chance() else held.layout
    made = held.builder().set_shape(shape).set_layout(layout).build()
    p.value = p.block.add(memref.CastOp(p.value, made)).result


def _collapse(p: Chain) -> None:
    rank = len(p.sizes)
    starts = [0, *p.dice.subset(range(1, rank))]
    groups = [range(start, end) for start, end in zip(starts, [*starts[1:], rank], strict=True) if start < end]
    with suppress(NoMatch):  # a buffer may have gaps
        merged = views.collapse(p.block, p.value, groups)
        p.go_on(merged, [math.prod(p.sizes[dim] for dim in group) for group in groups])


def _expand(p: Chain) -> None:
    held = ranked(p.value)
    groups: list[range] = []
    numbers: list[int] = []
    sizes: list[Index] = []
    for stated, size in zip(held.shape, p.sizes, strict=True):
        factors = [size]
        if held.rank + len(numbers) - len(groups) < _HIGHEST_RANK and p.dice.chance():
            factor = p.dice.pick([n for n in range(1, size + 1) if size % n == 0])
            factors = [factor, size // factor]
        unknown = (p.dice.subset(range(len(factors))) or [0]) if stated is DYNAMIC else []
        groups.append(range(len(numbers), len(numbers) + len(factors)))
        numbers += factors
        sizes += [p.dynamic(n) if dim in unknown else n for dim, n in enumerate(factors)]
    made = expand_type(held, groups, static(sizes))
    if isinstance(made, MemRefType):
        p.go_on(p.block.add(memref.ExpandShapeOp(p.value, groups, sizes, made)).result, numbers)
    else:
        p.go_on(p.block.add(tensor.ExpandShapeOp(p.value, groups, sizes, made)).result, numbers)


def _drop_units(p: Chain) -> None:
    dims = p.dice.subset(ranked(p.value).unit_dims)
    p.go_on((views.take if p.dice.chance() else views.drop_unit_dims)(p.block, p.value, dims), p.sizes, dims)


def _add_unit(p: Chain) -> None:
    if len(p.sizes) >= _HIGHEST_RANK:
        return
    dim = p.dice.between(0, len(p.sizes))
    wider = views.restore_unit_dims(p.block, p.value, [dim])
    made = wider.type
    if isinstance(made, RankedTensorType) and p.dice.chance():
        sizes = [views.size_of(p.block, wider, n) for n in range(made.rank)]
        room = p.block.add(tensor.EmptyOp(made, [size for size in sizes if isinstance(size, Value)])).result
        wider = views.put(p.block, p.value, room, dim)
    p.go_on(wider, [*p.sizes[:dim], 1, *p.sizes[dim:]])


SLICE_STEPS: Sequence[Step] = (take_slice, update, _pad, cast, _drop_units)
RESHAPE_STEPS: Sequence[Step] = (_collapse, _expand, _drop_units, _add_unit, cast, take_slice)


@dataclass(frozen=True)
class Views:
    """Makes chains of one to `max_ops` of these steps."""

    steps: Sequence[Step]
    shape: Sequence[int] | None = None
    element_type: Type | None = None
    on_buffers: bool | None = None
    max_ops: int = 6

    def __post_init__(self) -> None:
        check_max_ops(self.max_ops)
        check_sizes("shape", self.shape)
        check_switches(on_buffers=self.on_buffers)
        if not isinstance(self.element_type, Type | None):
            raise InvalidArgument(f"element_type must be a type, or a strategy for types, not {self.element_type!r}")

    def __call__(self, dice: Dice) -> Sequence[Operation]:
        shape = given_or(self.shape, lambda: dice.shape(1, 4))
        element = given_or(self.element_type, lambda: dice.pick([i32, f32, i8]))
        start: Type
        if given_or(self.on_buffers, dice.chance):
            start = MemRefType(shape, element, memory_space=dice.pick([None, 1]))
        else:
            start = RankedTensorType(shape, element, dice.pick([None, "packed"]))
        p = Chain(dice, start, shape)
        p.unknown  # noqa: B018  (every program takes the index)
        for _ in dice.rounds(1, self.max_ops):
            dice.pick(self.steps)(p)
        return [p.function("main", [p.value])]


def slice_programs(
    *,
    shape: Drawn[Sequence[int]] | None = None,
    element_type: Drawn[Type] | None = None,
    on_buffers: Drawn[bool] | None = None,
    max_ops: Drawn[int] = 6,
    element_types: st.SearchStrategy[Type] | None = None,
) -> st.SearchStrategy[ModuleOp]:
    """Chains of up to `max_ops` slices, subviews, insertions, stores, pads and casts.

    They drop unit dims, step forwards and backwards, and have static, constant and dynamic indices. `@main` takes a
    tensor or a buffer of this `shape`, and an index that hides numbers from folds and changes nothing.
    `element_types` is used if there is no `element_type`.
    """
    element = element_types if element_type is None else element_type
    maker = partial(Views, SLICE_STEPS)
    return programs_within(maker, shape=shape, element_type=element, on_buffers=on_buffers, max_ops=max_ops)


def reshape_programs(
    *,
    shape: Drawn[Sequence[int]] | None = None,
    element_type: Drawn[Type] | None = None,
    on_buffers: Drawn[bool] | None = None,
    max_ops: Drawn[int] = 6,
    element_types: st.SearchStrategy[Type] | None = None,
) -> st.SearchStrategy[ModuleOp]:
    """Like `slice_programs`, with chains of collapses and expansions, rich in unit dims and down to rank 0."""
    element = element_types if element_type is None else element_type
    maker = partial(Views, RESHAPE_STEPS)
    return programs_within(maker, shape=shape, element_type=element, on_buffers=on_buffers, max_ops=max_ops)
