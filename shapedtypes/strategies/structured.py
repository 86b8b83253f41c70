"""Programs of linalg ops that feed each other, and of the pads and joins between them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from hypothesis import strategies as st

from ..dialects import linalg, tensor
from ..dialects.builtin import ModuleOp
from ..ir import Operation
from ..types.interning import Type
from ..types.maps import AffineMap
from ..types.scalars import FloatType, f32, i1, i32
from ..types.shaped import MemRefType, RankedTensorType
from . import generics
from .chains import Chain, Step
from .dice import Dice
from .generics import init_for, written
from .keywords import (
    MisfitError,
    OpKinds,
    check_element,
    check_max_ops,
    check_sizes,
    check_switches,
    given_or,
    kinds_among,
    programs_within,
)
from .nests import nest
from .types import Drawn


def generic_programs(
    *,
    op: Drawn[OpKinds] | None = None,
    shape: Drawn[Sequence[int]] | None = None,
    element_type: Drawn[Type] | None = None,
    on_buffers: Drawn[bool] | None = None,
    dynamic: Drawn[bool] = True,
    max_ops: Drawn[int] = 3,
) -> st.SearchStrategy[ModuleOp]:
    """A function `@main` of one to `max_ops` ops, most of which read the result of the one before.

    Generics have permuted, broadcast, constant and sliding maps, reductions, `linalg.index`, and inits that they
    write only in part. The others are named ops, contractions with their own maps and casts, pads and joins. It works
    on tensors, some with an encoding, or on buffers, some strided. Casts hide some sizes, but the arguments have
    static shapes. Its elements are by default integers, and no run of it is undefined.

    `op` is the class of the first op, and `shape` is that of the value that it reads.
    """
    return programs_within(
        Structured,
        op=op,
        shape=shape,
        element_type=element_type,
        on_buffers=on_buffers,
        dynamic=dynamic,
        max_ops=max_ops,
    )


def _pointwise(cls: type[linalg.StructuredOp], p: Chain) -> None:
    others = [p.vague(p.operand(p.sizes))] if "rhs" in cls.declared_fields else []
    make: Callable[..., linalg.StructuredOp] = cls  # each kind takes its own operands
    p.go_on(written(p, make(p.vague(p.value), *others, p.vague(init_for(p, p.sizes)))), p.sizes)


def _fill(p: Chain) -> None:
    p.go_on(written(p, linalg.FillOp(p.argument(p.element), p.vague(p.value))), p.sizes)


def _elementwise(p: Chain) -> None:
    """Its second input may be transposed and broadcast."""
    rank = len(p.sizes)
    loops = p.dice.shuffled([loop for loop in range(rank) if not p.dice.rarely()])
    inputs = [p.vague(p.value), p.vague(p.operand([p.sizes[loop] for loop in loops]))]
    maps = [AffineMap.identity(rank), AffineMap.projection(rank, loops), AffineMap.identity(rank)]
    kind = p.dice.pick(["add", "mul"] if p.element is i1 else ["sub", "add", "mul"])
    p.go_on(written(p, linalg.ElementwiseOp(kind, inputs, p.vague(init_for(p, p.sizes)), maps)), p.sizes)


_QUANTIZED = linalg.QuantizedMatmulOp, linalg.QuantizedBatchMatmulOp
_PRODUCTS: Sequence[generics.Product] = (*generics.CONTRACTIONS, linalg.DotOp, *_QUANTIZED)
_ON_FLOATS = linalg.AbsOp, linalg.NegFOp, linalg.CeilOp, linalg.FloorOp, linalg.RoundOp, linalg.ExpOp, linalg.TanhOp
_POINTWISE = linalg.AddOp, linalg.SubOp, linalg.MulOp, linalg.MaxOp, linalg.MinOp, linalg.CopyOp, *_ON_FLOATS
_ON_TENSORS = tensor.PadOp, tensor.ConcatOp
_NOT_ON_BITS = linalg.SubOp, linalg.MaxOp, linalg.MinOp, *_QUANTIZED
_FIRST_RANKS: Mapping[type[Operation] | None, int] = {
    cls: len(cls._equation.partition(":")[2].split(",")[0].strip()) for cls in _PRODUCTS
}
STRUCTURED: Mapping[type[Operation], Step] = {
    linalg.GenericOp: nest,
    linalg.TransposeOp: generics.transpose,
    linalg.BroadcastOp: generics.broadcast,
    linalg.ReduceOp: generics.reduce,
    linalg.MapOp: generics.accumulating_map,
    linalg.FillOp: _fill,
    linalg.ElementwiseOp: _elementwise,
    **{cls: partial(generics.contraction, kinds=[cls]) for cls in _PRODUCTS},
    **{cls: partial(_pointwise, cls) for cls in _POINTWISE},
    tensor.PadOp: generics.pad,
    tensor.ConcatOp: generics.concat,
}
"""The step that makes each kind of op."""


@dataclass(frozen=True)
class Structured:
    """Makes the programs of `generic_programs`.

    One that `is_surrounded` has an `op` on integers or floats, now and then with one op before it and one after it.
    """

    op: OpKinds | None = None
    shape: Sequence[int] | None = None
    element_type: Type | None = None
    on_buffers: bool | None = None
    dynamic: bool = True
    max_ops: int = 3
    is_surrounded: bool = False

    def __post_init__(self) -> None:
        check_max_ops(self.max_ops)
        check_sizes("shape", self.shape)
        check_element(self.element_type)
        check_switches(on_buffers=self.on_buffers, dynamic=self.dynamic)
        if not self._kinds:
            bounds = f"shape={self.shape}, element_type={self.element_type} and on_buffers={self.on_buffers}"
            raise MisfitError(f"op={self.op} does not go with {bounds}")

    @cached_property
    def _kinds(self) -> list[type[Operation]]:
        return [cls for cls in kinds_among(list(STRUCTURED), self.op) if self._fits(cls)]

    def _fits(self, cls: type[Operation]) -> bool:
        if self.shape is not None and _FIRST_RANKS.get(cls, len(self.shape)) != len(self.shape):
            return False
        if cls in _ON_FLOATS:
            return self.element_type is None or isinstance(self.element_type, FloatType)
        if cls in _ON_TENSORS:
            return not self.on_buffers and (cls is tensor.PadOp or self.shape is None or len(self.shape) > 0)
        return cls not in _NOT_ON_BITS or self.element_type is not i1

    def __call__(self, dice: Dice) -> Sequence[Operation]:
        cls = None if self.op is None else dice.pick(self._kinds)
        p = self._start(dice, cls)
        steps = [*generics.LINALG_STEPS, nest]
        steps += [] if p.on_buffers else [generics.pad, generics.concat, generics.accumulating_map]
        if cls is None:
            for _ in dice.rounds(1, self.max_ops):
                dice.pick(steps)(p)
        elif self.is_surrounded:
            neighbours = [STRUCTURED[cls], generics.transpose, _fill, *steps]
            if dice.one_in(6):
                dice.pick(neighbours)(p)
            STRUCTURED[cls](p)
            if dice.one_in(8):
                dice.pick(neighbours)(p)
        else:
            STRUCTURED[cls](p)
            for _ in dice.rounds(0, self.max_ops - 1):
                dice.pick(steps)(p)
        return [p.function("main", p.outcome())]

    def _start(self, dice: Dice, cls: type[Operation] | None) -> Chain:
        elements: list[Type] = [f32] if cls in _ON_FLOATS else [i32, f32] if self.is_surrounded else [i32]
        element = given_or(self.element_type, lambda: dice.pick(elements))
        on_buffers = cls not in _ON_TENSORS and given_or(self.on_buffers, dice.rarely)
        encoding = "tag" if dice.rarely() else None
        least, most = (_FIRST_RANKS[cls], _FIRST_RANKS[cls]) if cls in _FIRST_RANKS else (1, 4)
        shape = given_or(self.shape, lambda: dice.shape(least, most))
        start = MemRefType(shape, element) if on_buffers else RankedTensorType(shape, element, encoding)
        return Chain(dice, start, shape, hides_sizes=self.dynamic)
