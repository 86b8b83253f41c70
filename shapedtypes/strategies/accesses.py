"""Steps that move a chain's value between vectors, tensors and buffers: transfers, loads, stores and copies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from ..dialects import bufferization, memref, tensor
from ..dialects._sizes import ranked
from ..ir import Block, Value
from ..types.affine import AffineDim
from ..types.maps import AffineMap
from ..types.scalars import IntegerType
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from .chains import Chain
from .elementwise import combine
from .generics import init_for
from .slices import cast
from .vectors import Access, Mask

MOST_LANES = 24
"""MLIR unrolls vectors, so larger ones take it much longer to compile."""

_Along = Sequence[int | None]


def _is_packed(p: Chain) -> bool:
    """Whether vectors pack the elements that buffers pad. MLIR then moves only rows of one element as we do."""
    return isinstance(p.element, IntegerType) and p.element.width not in (8, 16, 32, 64)


def _along(p: Chain, count: int, rank: int, *, repeats: bool) -> _Along:
    """For each dim of a vector, the dim of the base that it runs along, or None if it repeats one element."""
    if not p.dice.rarely():
        return range(rank - count, rank)
    return [None if repeats and p.dice.rarely() else dim for dim in p.dice.shuffled(range(rank))[:count]]


def _access(p: Chain, shape: Sequence[int], along: _Along, starts: Sequence[int], *, is_write: bool) -> Access:
    """An access to the chain's value at this place, in any form that suits it."""
    dice, base, rank = p.dice, ranked(p.value), len(p.sizes)
    counts = {dim: size for dim, size in zip(along, shape, strict=True) if dim is not None}
    fits = [dim is None or starts[dim] + counts[dim] <= p.sizes[dim] for dim in along]
    is_minor = list(along) == list(range(rank - len(shape), rank))
    form = dice.pick(["transfer", "transfer", "region", "transfer", "plain"])
    # MLIR lowers loads and stores of one dim only.
    is_row = isinstance(base, MemRefType) and len(shape) == 1 and base.strides[-1] == 1
    if (form == "plain" and not (is_row and is_minor and all(fits))) or (form == "region" and None in along):
        form = "transfer"
    is_masked = bool(counts) and (form == "region" or dice.rarely())
    mask = Mask.drawn(dice, [counts[dim] for dim in sorted(counts)]) if is_masked else None
    in_bounds = [fit and (dim is None or not dice.one_in(6)) for fit, dim in zip(fits, along, strict=True)]
    permutation = AffineMap(rank, 0, [0 if dim is None else AffineDim(dim) for dim in along])
    return Access(VectorType(shape, p.element), base, starts, permutation, in_bounds, mask, form, is_write)


def _place(p: Chain, *, repeats: bool) -> tuple[list[int], _Along, list[int]]:
    """The shape of a vector, the dims of the chain's value that it runs along, and where it starts."""
    dice, rank = p.dice, len(p.sizes)
    along = _along(p, min(rank, dice.pick([4, 4, 4, 4, 3, 2, 2, 1, 1, 0])), rank, repeats=repeats)
    shape = [dice.size() if dim is None else dice.pick([*[p.sizes[dim]] * 3, 1, dice.size()]) for dim in along]
    if shape and _is_packed(p) and not dice.one_in(8):
        shape[-1] = 1
    while math.prod(shape) > MOST_LANES:
        shape[next(dim for dim, size in enumerate(shape) if size > 1)] //= 2
    return shape, along, _starts(p, shape, along)


def _starts(p: Chain, shape: Sequence[int], along: _Along) -> list[int]:
    counts = dict(zip(along, shape, strict=True))
    rooms = [size - (1 if p.dice.one_in(8) else counts.get(dim, 1)) for dim, size in enumerate(p.sizes)]
    return [p.dice.between(0, max(room, 0)) for room in rooms]


def _add(p: Chain, access: Access, at: Sequence[Value], written: Value | None = None) -> Value:
    """The vector that is read, or the tensor or buffer that holds what is written."""
    wanted = access.arguments[1:] if written is None else access.arguments[1:-1]
    given = [p.value, *map(p.argument, wanted), *([] if written is None else [written])]
    return (access.add(p.block, iter(given).__next__, at) or [p.value])[0]


def read(p: Chain) -> None:
    """From a tensor or a buffer to a vector."""
    shape, along, starts = _place(p, repeats=True)
    access = _access(p, shape, along, starts, is_write=False)
    p.go_on(_add(p, access, [p.up_to(start) for start in starts]), shape)


def write(p: Chain, *, to_buffer: bool) -> tuple[_Along, list[int], list[Value]]:
    """From a vector to a new tensor or buffer. Gives the dims that it ran along, its starts, and those as indices."""
    dice, lanes, shape = p.dice, p.value, p.sizes
    rank = len(shape) + dice.pick([0, 0, 0, 1, 1, 2][: 3 if len(shape) > 3 else None])
    along = _along(p, len(shape), rank, repeats=False)
    counts = dict(zip(along, shape, strict=True))
    sizes = [max(1, counts.get(dim, 1) + dice.pick([0, 0, 0, 0, 0, 1, 2, -1])) for dim in range(rank)]
    kind = MemRefType if to_buffer else RankedTensorType
    p.go_on(Block([kind(sizes, p.element)]).arguments[0], sizes)  # this only tells `init_for` what to make
    p.value = init_for(p, sizes)
    if dice.one_in(6):
        cast(p)
    starts = _starts(p, shape, along)
    at = [p.up_to(start) for start in starts]
    p.value = _add(p, _access(p, shape, along, starts, is_write=True), at, lanes)
    return along, starts, at


def write_and_read(p: Chain) -> None:
    """A vector goes to memory and comes back from the same place, perhaps with another mask or more unit dims."""
    shape = p.sizes
    along, starts, at = write(p, to_buffer=p.dice.chance())
    spare = [dim for dim in range(len(p.sizes)) if dim not in along]
    if spare and p.dice.chance():
        shape, along = [1, *shape], [spare[-1], *along]
    elif shape[:1] == [1] and p.dice.chance():
        shape, along = shape[1:], along[1:]
    p.go_on(_add(p, _access(p, shape, along, starts, is_write=False), at), shape)


def modify(p: Chain) -> None:
    """Read a part of a tensor or a buffer, and write it back once or twice, perhaps changed."""
    shape, along, starts = _place(p, repeats=False)
    at, base, sizes = [p.up_to(start) for start in starts], p.value, p.sizes
    access = _access(p, shape, along, starts, is_write=False)
    lanes = _add(p, access, at)
    for _ in p.dice.rounds(1, 2):
        p.go_on(lanes, shape)
        if not p.dice.rarely():
            combine(p)
        changed = p.value
        p.go_on(base, sizes)
        same = replace(access, is_write=True)
        base = _add(p, same if p.dice.chance() else _access(p, shape, along, starts, is_write=True), at, changed)
    p.go_on(base, sizes)


def move_element(p: Chain) -> None:
    source, target = ([p.up_to(p.dice.between(0, size - 1)) for size in p.sizes] for _ in range(2))
    if p.on_buffers:
        p.block.add(memref.StoreOp(p.block.add(memref.LoadOp(p.value, source)).result, p.value, target))
    else:
        element = p.block.add(tensor.ExtractOp(p.value, source)).result
        p.go_on(p.block.add(tensor.InsertOp(element, p.value, target)).result, p.sizes)


def to_buffer(p: Chain) -> None:
    room = p.block.add(memref.AllocOp(MemRefType(p.sizes, p.element))).result
    p.block.add(bufferization.MaterializeInDestinationOp(p.exact(), room, writable=True))
    p.go_on(room, p.sizes)


def to_tensor(p: Chain) -> None:
    """Through a copy, since nothing else may touch the buffer of a tensor."""
    room = p.block.add(memref.AllocOp(MemRefType(p.sizes, p.element))).result
    p.block.add(memref.CopyOp(p.exact(), room))
    made = RankedTensorType(p.sizes, p.element)
    p.go_on(p.block.add(bufferization.ToTensorOp(room, made, restrict=True, writable=True)).result, p.sizes)
