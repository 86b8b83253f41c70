"""Strategies for whole programs of vector ops: transfers, loads and stores, and contractions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hypothesis import strategies as st

from ..dialects import arith, vector
from ..dialects.arith.kinds import combiners
from ..dialects.builtin import ModuleOp
from ..dialects.vector.common import base_size
from ..dialects.vector.masks import constant_mask
from ..ir import Block, Value
from ..types.affine import AffineDim
from ..types.dims import DYNAMIC, Dim, Scalable, VectorDim
from ..types.interning import Type
from ..types.layouts import StridedLayout
from ..types.maps import AffineMap
from ..types.scalars import f16, f32, i1, i8, i32
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from .chains import number
from .dice import Dice, DrawnDice
from .programs import function_program


def _shape(dice: Dice, rank: int, scalable: bool) -> list[VectorDim]:
    shape: list[VectorDim] = [dice.size() for _ in range(rank)]
    if scalable and shape and dice.rarely():
        shape[dice.between(0, rank - 1)] = Scalable(dice.between(1, 2))
    return shape


@dataclass
class Mask:
    """A mask that is made from constant bounds, or else is an argument of the function."""

    type: VectorType
    bounds: Sequence[int] | None
    is_constant: bool

    @staticmethod
    def drawn(dice: Dice, shape: Sequence[VectorDim]) -> "Mask":
        maker = dice.pick(["create_mask", "argument", "constant_mask"])
        if maker == "argument":
            return Mask(VectorType(shape, i1), None, False)
        # Most dims are left whole, or nearly every mask would be all false.
        bounds = [dice.pick([n, n, max(n - 1, 1), 1, n + 1, n, 0]) for n in map(base_size, shape)]
        is_fixed = all(isinstance(size, int) for size in shape)
        return Mask(VectorType(shape, i1), bounds, maker == "constant_mask" and is_fixed)

    @property
    def arguments(self) -> list[Type]:
        return [self.type] if self.bounds is None else []

    def add(self, b: Block, argument: Callable[[], Value]) -> Value:
        if self.bounds is None:
            return argument()
        if self.is_constant:
            return b.add(constant_mask(self.bounds, self.type)).result
        return b.add(vector.CreateMaskOp([arith.constant(b, bound) for bound in self.bounds], self.type)).result


@dataclass
class Access:
    """One read or write, and the arguments that it needs."""

    vector_type: VectorType
    base: MemRefType | RankedTensorType
    starts: Sequence[int]
    permutation: AffineMap
    in_bounds: Sequence[bool]
    mask: Mask | None
    form: str  # "transfer", "region" for one inside a vector.mask, or "plain" for a load or store
    is_write: bool

    @property
    def arguments(self) -> list[Type]:
        given = [self.vector_type] * (self.is_write or (self.form == "plain" and self.mask is not None))
        return [self.base, *(self.mask.arguments if self.mask else ()), *given]

    def add(self, b: Block, argument: Callable[[], Value], at: Sequence[Value] = ()) -> Sequence[Value]:
        """`argument` gives the `arguments` in turn. The indices are `at`, or else the `starts` as constants."""
        base, at = argument(), at or [arith.constant(b, start) for start in self.starts]
        mask = self.mask.add(b, argument) if self.mask else None
        if self.form == "plain":
            if mask is not None:
                kind = vector.MaskedStoreOp if self.is_write else vector.MaskedLoadOp
                return b.add(kind(base, at, mask, argument())).results
            if self.is_write:
                return b.add(vector.StoreOp(argument(), base, at)).results
            return b.add(vector.LoadOp(base, at, self.vector_type)).results
        own, around = (None, mask) if self.form == "region" else (mask, None)
        op: vector.TransferOp
        if self.is_write:
            op = vector.TransferWriteOp(argument(), base, at, self.permutation, self.in_bounds, own)
        else:
            padding = number(b, 77, self.vector_type.element_type)
            op = vector.TransferReadOp(base, at, padding, self.vector_type, self.permutation, self.in_bounds, own)
        return vector.add_masked(b, op, around).results


def _layout(dice: Dice, sizes: Sequence[int], is_last_dense: bool) -> StridedLayout:
    """That of a window of a larger buffer."""
    strides, step = [], 1 if is_last_dense else dice.pick([1, 1, 2])
    for size in reversed(sizes):
        strides.append(step)
        step *= size + dice.pick([0, 0, 2])
    offsets: list[Dim] = [0, 3, DYNAMIC]
    return StridedLayout(strides[::-1], dice.pick(offsets))


def _access(dice: Dice, scalable: bool) -> Access:
    form = dice.pick(["transfer", "region", "transfer", "plain"])
    is_masked = form == "region" or dice.chance()
    is_write, is_plain, element = dice.chance(), form == "plain", dice.pick([i32, f32, i8])
    shape = _shape(dice, dice.pick([1, 2, 3, 2, 3, 4, 0]), scalable and not is_plain)
    rank = len(shape) + dice.pick([0, 0, 1, 2])
    along: list[int | None] = list(range(rank - len(shape), rank))
    if not is_plain and dice.rarely():
        order = dice.shuffled(range(rank))[: len(shape)]
        along = [None if not is_write and dice.rarely() else dim for dim in order]
    counts = [shape[along.index(dim)] if dim in along else 1 for dim in range(rank)]
    # A dim that may overhang is the only kind that is safe at every vscale, and for every dynamic size.
    overhangs = [
        dim in along and not is_plain and (type(n) is Scalable or dice.rarely()) for dim, n in enumerate(counts)
    ]
    sizes = [base_size(count) + dice.pick([0, 0, 0, 1, 3]) for count in counts]
    starts = [
        dice.between(0, size if overhang else size - base_size(count))
        for size, count, overhang in zip(sizes, counts, overhangs, strict=True)
    ]
    base: MemRefType | RankedTensorType
    kind = dice.pick(["buffer", "window"] if is_plain else ["buffer", "tensor", "window"])
    if kind == "window":
        base = MemRefType(sizes, element, _layout(dice, sizes, is_plain))
    else:
        known = [
            DYNAMIC if overhang and dice.rarely() else size for size, overhang in zip(sizes, overhangs, strict=True)
        ]
        base = MemRefType(known, element) if kind == "buffer" else RankedTensorType(known, element)
    lanes = [count for dim, count in enumerate(counts) if dim in along]
    mask = Mask.drawn(dice, lanes) if lanes and is_masked else None
    permutation = AffineMap(rank, 0, [0 if dim is None else AffineDim(dim) for dim in along])
    in_bounds = [dim is None or not overhangs[dim] for dim in along]
    return Access(VectorType(shape, element), base, starts, permutation, in_bounds, mask, form, is_write)


@st.composite
def transfer_programs(draw: st.DrawFn, *, scalable: bool = True) -> ModuleOp:
    """A function that reads or writes a vector, with a transfer, a load or a store.

    The base is a buffer, a strided window or a tensor. The access may be masked, permuted, repeating or overhanging,
    and unit dims are common. It has no undefined behaviour for any inputs or vscale.
    """
    access = _access(DrawnDice(draw), scalable)
    return function_program(access.arguments, lambda b, *given: access.add(b, iter(given).__next__))


@st.composite
def contraction_programs(draw: st.DrawFn, *, scalable: bool = True) -> ModuleOp:
    """A function with one `vector.contract`: any dim order, combining kind, mixed precision and mask."""
    dice = DrawnDice(draw)
    is_masked = dice.chance()  # first, so that it stays put while the lists after it shrink
    # Each iterator is named by the operands that it runs along: lhs, rhs and acc.
    others = [dice.pick(["la", "ra", "lra", "lr", "la", "ra", "l", "r"]) for _ in dice.rounds(0, 3)]
    if not any("a" in role for role in others):  # MLIR takes a scalar result only where both factors have every dim
        others = ["lr"] * len(others)
    roles = dice.shuffled(["lr", *others])
    sizes = _shape(dice, len(roles), scalable)
    factor, total = dice.pick([(i32, i32), (f32, f32), (i8, i32), (f16, f32)])
    kind = dice.pick(list(combiners(total))) if dice.chance() else "add"
    dims = [dice.shuffled([dim for dim, role in enumerate(roles) if name in role]) for name in "lra"]
    types = [
        VectorType([sizes[dim] for dim in used], element).builder().build_or_scalar()
        for used, element in zip(dims, (factor, factor, total), strict=True)
    ]
    mask = Mask.drawn(dice, sizes) if is_masked else None
    maps = [AffineMap.projection(len(roles), used) for used in dims]
    iterators = ["parallel" if "a" in role else "reduction" for role in roles]

    def body(b: Block, lhs: Value, rhs: Value, acc: Value, *rest: Value) -> Sequence[Value]:
        lanes = mask.add(b, iter(rest).__next__) if mask else None
        return vector.add_masked(b, vector.ContractionOp(lhs, rhs, acc, maps, iterators, kind), lanes).results

    return function_program([*types, *(mask.arguments if mask else ())], body)
