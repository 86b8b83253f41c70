"""Masks and accesses of vectors, and programs of one contraction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hypothesis import strategies as st

from ..dialects import arith, vector
from ..dialects.arith.kinds import combiners
from ..dialects.builtin import ModuleOp
from ..dialects.vector.common import base_size
from ..dialects.vector.masks import constant_mask
from ..ir import Block, Operation, Value
from ..types.dims import Scalable, VectorDim
from ..types.interning import Type
from ..types.maps import AffineMap
from ..types.scalars import f16, f32, i1, i8, i32
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from .chains import number
from .dice import Dice
from .keywords import MisfitError, check_element, check_switches, given_or, programs_within
from .programs import main_function
from .types import Drawn


def vector_shape(dice: Dice, rank: int, scalable: bool) -> list[VectorDim]:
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
    index: Callable[[int], Value] | None = None  # what makes the bounds of a `create_mask`, if they are not constants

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
        bounds = [self.index(bound) if self.index else arith.constant(b, bound) for bound in self.bounds]
        return b.add(vector.CreateMaskOp(bounds, self.type)).result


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


def contraction_programs(
    *,
    element_type: Drawn[Type] | None = None,
    kind: Drawn[str] | None = None,
    masked: Drawn[bool] | None = None,
    scalable: Drawn[bool] = True,
) -> st.SearchStrategy[ModuleOp]:
    """A function with one `vector.contract`: any dim order, combining `kind`, mixed precision and mask."""
    return programs_within(Contractions, element_type=element_type, kind=kind, masked=masked, scalable=scalable)


@dataclass(frozen=True)
class Contractions:
    """Makes the programs of `contraction_programs`."""

    element_type: Type | None = None
    kind: str | None = None
    masked: bool | None = None
    scalable: bool = True

    def __post_init__(self) -> None:
        check_element(self.element_type)
        check_switches(masked=self.masked, scalable=self.scalable)
        if not self._elements():
            known = [*combiners(i32), *combiners(f32)] if self.element_type is None else combiners(self.element_type)
            raise MisfitError(f"kind must be one of {', '.join(dict.fromkeys(known))}, not {self.kind!r}")

    def _elements(self) -> list[tuple[Type, Type]]:
        """The types that the factors and the total may have."""
        pairs: list[tuple[Type, Type]] = [(i32, i32), (f32, f32), (i8, i32), (f16, f32)]
        if self.element_type is not None:
            pairs = [(self.element_type, self.element_type)]
        return [(factor, total) for factor, total in pairs if self.kind is None or self.kind in combiners(total)]

    def __call__(self, dice: Dice) -> Sequence[Operation]:
        is_masked = given_or(self.masked, dice.chance)  # first, so that it stays put while the lists after it shrink
        # Each iterator is named by the operands that it runs along: lhs, rhs and acc.
        others = [dice.pick(["la", "ra", "lra", "lr", "la", "ra", "l", "r"]) for _ in dice.rounds(0, 3)]
        if not any("a" in role for role in others):  # for a scalar result, MLIR wants every dim in both factors
            others = ["lr"] * len(others)
        roles = dice.shuffled(["lr", *others])
        sizes = vector_shape(dice, len(roles), self.scalable)
        factor, total = dice.pick(self._elements())
        kind = self.kind or (dice.pick(list(combiners(total))) if dice.chance() else "add")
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

        return [main_function([*types, *(mask.arguments if mask else ())], body)]
