"""Programs of one vector transfer, load or store."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hypothesis import strategies as st

from ..dialects import vector
from ..dialects.builtin import ModuleOp
from ..dialects.vector.common import base_size
from ..ir import Operation
from ..types.affine import AffineDim
from ..types.dims import DYNAMIC, Dim, Scalable, VectorDim
from ..types.interning import Type
from ..types.layouts import StridedLayout
from ..types.maps import AffineMap
from ..types.scalars import f32, i1, i8, i32
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from .chains import Chain
from .dice import Dice
from .keywords import (
    MisfitError,
    OpKinds,
    check_element,
    check_sizes,
    check_switches,
    given_or,
    kinds_among,
    programs_within,
)
from .types import Drawn
from .vectors import Access, Mask, vector_shape

_LARGEST_VSCALE = 16  # that of SVE at 2,048 bits
_TRANSFERS = vector.TransferReadOp, vector.TransferWriteOp
_UNMASKED = vector.LoadOp, vector.StoreOp
_MASKED = vector.MaskedLoadOp, vector.MaskedStoreOp, vector.MaskOp
_WRITES = vector.TransferWriteOp, vector.StoreOp, vector.MaskedStoreOp
ACCESSES: Sequence[type[Operation]] = (*_TRANSFERS, *_UNMASKED, vector.MaskedLoadOp, vector.MaskedStoreOp)


def transfer_programs(
    *,
    op: Drawn[OpKinds] | None = None,
    shape: Drawn[Sequence[VectorDim]] | None = None,
    element_type: Drawn[Type] | None = None,
    masked: Drawn[bool] | None = None,
    on_buffers: Drawn[bool] | None = None,
    permuted: Drawn[bool] = True,
    overhanging: Drawn[bool] = True,
    dynamic: Drawn[bool] = True,
    scalable: Drawn[bool] = True,
) -> st.SearchStrategy[ModuleOp]:
    """A function that reads or writes a vector, with a transfer, a load or a store.

    The base is a buffer, a strided window or a tensor. The access may be masked, permuted, repeating or overhanging,
    and unit dims are common. It has no undefined behaviour for any inputs, at any vscale up to 16.

    `shape` is that of the vector. `op=vector.MaskOp` gives transfers inside a `vector.mask`.
    """
    switches = {"permuted": permuted, "overhanging": overhanging, "dynamic": dynamic, "scalable": scalable}
    return programs_within(
        Transfers, op=op, shape=shape, element_type=element_type, masked=masked, on_buffers=on_buffers, **switches
    )


@dataclass(frozen=True)
class Transfers:
    """Makes the programs of `transfer_programs`."""

    op: OpKinds | None = None
    shape: Sequence[VectorDim] | None = None
    element_type: Type | None = None
    masked: bool | None = None
    on_buffers: bool | None = None
    permuted: bool = True
    overhanging: bool = True
    dynamic: bool = True
    scalable: bool = True

    def __post_init__(self) -> None:
        check_sizes("shape", self.shape, Scalable)
        check_element(self.element_type)
        check_switches(masked=self.masked, on_buffers=self.on_buffers, permuted=self.permuted)
        check_switches(overhanging=self.overhanging, dynamic=self.dynamic, scalable=self.scalable)
        if not self._kinds:
            bounds = f"shape={self.shape}, masked={self.masked} and on_buffers={self.on_buffers}"
            rules = "a mask needs a dim, a load or a store a buffer, and a scalable dim a transfer"
            raise MisfitError(f"no access has op={self.op}, {bounds}: {rules}")

    @cached_property
    def _kinds(self) -> list[type[Operation]]:
        """Transfers are listed several times, to make them common."""
        known: list[type[Operation]] = [*_TRANSFERS * 4, *[vector.MaskOp] * 4, *ACCESSES[2:]]
        return [cls for cls in kinds_among(known, self.op) if self._fits(cls)]

    def _fits(self, cls: type[Operation]) -> bool:
        is_transfer = cls in (*_TRANSFERS, vector.MaskOp)
        if any(isinstance(size, Scalable) for size in self.shape or ()) and not is_transfer:
            return False
        if self.shape is not None and len(self.shape) == 0 and (self.masked or cls in _MASKED):
            return False
        if self.masked is not None and cls in (_UNMASKED if self.masked else _MASKED):
            return False
        return is_transfer or self.on_buffers is not False

    def __call__(self, dice: Dice) -> Sequence[Operation]:
        cls = dice.pick(self._kinds)
        form = "region" if cls is vector.MaskOp else "transfer" if cls in _TRANSFERS else "plain"
        is_write, is_plain = dice.chance() if form == "region" else cls in _WRITES, form == "plain"
        is_masked = given_or(self.masked, dice.chance) if form == "transfer" else cls in _MASKED
        may_overhang, needs_lanes = self.overhanging and not is_plain, bool(self.masked) or cls in _MASKED
        ranks = [1, 2, 3, 2, 3, 4, 3] if needs_lanes else [1, 2, 3, 2, 3, 4, 3, 0]
        shape = given_or(self.shape, lambda: vector_shape(dice, dice.pick(ranks), self.scalable and not is_plain))
        rank = len(shape) + dice.pick([0, 0, 1, 2])
        along: list[int | None] = list(range(rank - len(shape), rank))
        if self.permuted and not is_plain and dice.chance():
            along = [*dice.shuffled(range(rank))[: len(shape)]]
            if not is_write and dice.rarely():
                for dim in dice.subset(range(len(shape)))[: len(shape) - needs_lanes]:
                    along[dim] = None
        counts = [shape[along.index(dim)] if dim in along else 1 for dim in range(rank)]
        overhangs = [dice.rarely() and dim in along and may_overhang for dim in range(rank)]
        rooms = list(map(_room, counts, overhangs))
        sizes = [room + dice.pick([0, 0, 1, 2, 3]) for room in rooms]
        starts = [_start(dice, *dim) for dim in zip(sizes, rooms, overhangs, strict=True)]
        base = self._base(dice, sizes, overhangs, is_plain)

        p = Chain(dice, base, sizes, hides_sizes=self.dynamic)
        lanes = [count for dim, count in enumerate(counts) if dim in along]
        mask = _mask(p, lanes) if lanes and is_masked else None
        permutation = AffineMap(rank, 0, [0 if dim is None else AffineDim(dim) for dim in along])
        in_bounds = [dim is None or not overhangs[dim] for dim in along]
        access = Access(VectorType(shape, p.element), base, starts, permutation, in_bounds, mask, form, is_write)
        given = [p.vague(p.value), *map(p.argument, access.arguments[1:])]
        at = [p.up_to(start) for start in starts]
        return [p.function("main", access.add(p.block, iter(given).__next__, at))]

    def _base(
        self, dice: Dice, sizes: Sequence[int], overhangs: Sequence[bool], is_plain: bool
    ) -> MemRefType | RankedTensorType:
        element = given_or(self.element_type, lambda: dice.pick([i32, f32, i8]))
        kinds = ["buffer", "window"] if is_plain or self.on_buffers else ["buffer", "tensor", "window"]
        kind = "tensor" if self.on_buffers is False else dice.pick(kinds)
        if kind == "window":
            return MemRefType(sizes, element, _layout(dice, sizes, is_plain, self.dynamic))
        # A dim that may overhang is the only kind that is safe for every dynamic size.
        known = [
            DYNAMIC if self.dynamic and overhang and dice.rarely() else size
            for size, overhang in zip(sizes, overhangs, strict=True)
        ]
        return MemRefType(known, element) if kind == "buffer" else RankedTensorType(known, element)


def _room(count: VectorDim, overhangs: bool) -> int:
    """The least size of the dim that these lanes run along."""
    return base_size(count) * (_LARGEST_VSCALE if isinstance(count, Scalable) and not overhangs else 1)


def _mask(p: Chain, lanes: Sequence[VectorDim]) -> Mask:
    """Now and then one dim is wholly off. That is mostly a unit dim, whose bound is easily lost when the dim goes."""
    dice, type = p.dice, VectorType(lanes, i1)
    maker = dice.pick(["constants", "argument", "constant_mask", "hidden", "hidden"])
    if maker == "argument":
        return Mask(type, None, False)
    bounds = [dice.pick([n, n, max(n - 1, 1), max(n - 1, 1), 1, n + 1]) for n in map(base_size, lanes)]
    if dice.rarely():
        bounds[dice.pick([*type.unit_dims * 4, *range(len(lanes))])] = 0
    is_constant = maker == "constant_mask" and not type.is_scalable
    return Mask(type, bounds, is_constant, p.hidden if maker == "hidden" else None)


def _start(dice: Dice, size: int, count: int, overhangs: bool) -> int:
    """Where `count` lanes begin. Those that may overhang do so half of the time."""
    if overhangs and dice.chance():
        return dice.between(size - count + 1, size)
    return dice.between(0, size - count)


def _layout(dice: Dice, sizes: Sequence[int], is_last_dense: bool, dynamic: bool) -> StridedLayout:
    """That of a window of a larger buffer."""
    strides, step = [], 1 if is_last_dense else dice.pick([1, 1, 2])
    for size in reversed(sizes):
        strides.append(step)
        step *= size + dice.pick([0, 0, 2])
    offsets: list[Dim] = [0, 3, DYNAMIC] if dynamic else [0, 3]
    return StridedLayout(strides[::-1], dice.pick(offsets))
