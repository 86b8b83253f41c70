"""Programs in which one value flows through tensor, memref, vector, linalg, scf and arith ops.

To add a kind of op, write a step, which is a function of a `Chain`, and list it in one of the families here.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from hypothesis import strategies as st

from ..dialects.builtin import ModuleOp
from ..ir import Operation
from ..rewrite import NoMatch
from ..transforms.views import window
from ..types.interning import Type
from ..types.scalars import FloatType, i32
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from . import accesses, control, elementwise, generics, lanes, slices
from .chains import Chain, Step
from .convolutions import convolve
from .dice import Dice
from .hazards import HAZARD_STEPS
from .keywords import MisfitError, check_sizes, given_or, programs_within
from .printing import add_print
from .types import Drawn

_MOST_ELEMENTS = 96
_DEEPEST = 2
_Kind = type[RankedTensorType | MemRefType | VectorType]
_TENSORS: Sequence[_Kind] = (RankedTensorType,)
_MEMORY: Sequence[_Kind] = (RankedTensorType, MemRefType)
_VECTORS: Sequence[_Kind] = (VectorType,)
_ANY = (*_MEMORY, *_VECTORS)


class _Family(NamedTuple):
    kinds: Sequence[_Kind]  # what its steps work on
    steps: Sequence[Step]
    grows: bool = False  # whether they make numbers much larger
    most: int = 2  # how many are taken in a row


def _become(p: Chain, kind: _Kind) -> None:
    if isinstance(p.value.type, VectorType):
        accesses.write(p, to_buffer=kind is MemRefType)
    else:
        {VectorType: accesses.read, MemRefType: accesses.to_buffer, RankedTensorType: accesses.to_tensor}[kind](p)


def _crop(p: Chain) -> None:
    sizes = list(p.sizes)
    while math.prod(sizes) > _MOST_ELEMENTS:
        sizes[sizes.index(max(sizes))] -= 1
    if sizes != p.sizes:
        p.go_on(window(p.block, p.value, [0] * len(sizes), sizes), sizes)


def _run_family(p: Chain) -> None:
    family = p.dice.pick(_FAMILIES)
    for _ in p.dice.rounds(1, family.most):
        if type(p.value.type) not in family.kinds:
            _become(p, p.dice.pick(family.kinds))
        if family.grows and p.has_grown and isinstance(p.element, FloatType):
            elementwise.convert(p, i32)  # or the order of a sum would show in its rounding
        with suppress(NoMatch):  # a view that cannot be made leaves the value as it was
            p.dice.pick(family.steps)(p)
            if not isinstance(p.value.type, VectorType):
                _crop(p)
        p.has_grown |= family.grows


def _show(p: Chain) -> None:
    add_print(p.block, p.value, p.hidden(1))


def _detour(p: Chain) -> None:
    """Print what some steps make of the value, and go on from the value itself."""
    with p.inside(p.block):
        _run_family(p)
        _show(p)


def _keeping_type(p: Chain) -> None:
    """Steps after which the value has the shape and the element type that it had."""
    steps: list[Step] = [elementwise.combine, elementwise.select]
    if isinstance(p.value.type, VectorType):
        steps += [lanes.insert, lanes.insert_slice]
    else:
        steps += [accesses.modify, accesses.modify, accesses.move_element, generics.pointwise]
    if p.depth < _DEEPEST:
        steps += [_detour, _nest_keeping_type]
    for _ in p.dice.rounds(1, 2):
        p.dice.pick(steps)(p)


def _nest_keeping_type(p: Chain) -> None:
    common = [control.loop, control.branch, control.call, control.loop]
    p.dice.pick([*common, *common, control.group, control.while_loop, control.switch])(p, _keeping_type)


def _if_shallow(step: Step, p: Chain) -> None:
    if p.depth < _DEEPEST:
        step(p)


_CALL = partial(control.call, steps=_run_family)
_NESTING = [partial(_if_shallow, step) for step in (_nest_keeping_type, _CALL, _nest_keeping_type, _detour)]
_ARITHMETIC = (elementwise.combine, elementwise.convert, elementwise.select, elementwise.divide, elementwise.convert)
_FAMILIES = (
    _Family(_MEMORY, slices.RESHAPE_STEPS),
    _Family(_MEMORY, (*slices.SLICE_STEPS, accesses.move_element)),
    _Family(_TENSORS, (generics.pad, generics.concat, slices.take_slice, slices.update)),
    _Family(_MEMORY, generics.LINALG_STEPS, grows=True),
    _Family(_MEMORY, (convolve, *generics.LINALG_STEPS[:2]), grows=True),
    _Family(_MEMORY, (accesses.read, accesses.modify)),
    _Family(_VECTORS, (accesses.write_and_read, elementwise.combine)),
    _Family(_VECTORS, lanes.MOVING_STEPS),
    _Family(_VECTORS, lanes.SUMMING_STEPS, grows=True),
    _Family(_ANY, _ARITHMETIC),
    _Family(_ANY, _NESTING, grows=True, most=1),
    _Family(_ANY, (*_NESTING, *_NESTING, *HAZARD_STEPS), grows=True, most=1),
)


def mixed_chain(dice: Dice, shape: Sequence[int] | None = None, element: Type | None = None) -> Chain:
    """The chain of one of `mixed_programs`, with choices from any source."""
    is_large = shape is not None and math.prod(shape) > accesses.MOST_LANES
    kind, sizes = dice.pick(_MEMORY if is_large else _ANY), dice.shape(1, 4) if shape is None else list(shape)
    element = given_or(element, lambda: dice.pick(elementwise.ELEMENTS))
    while math.prod(sizes) > (accesses.MOST_LANES if kind is VectorType else _MOST_ELEMENTS):
        sizes[sizes.index(max(sizes))] = 1
    p = Chain(dice, kind(sizes, element), sizes)
    for _ in dice.rounds(1, 4):
        _run_family(p)
    return p


@dataclass(frozen=True)
class Mixed:
    """Makes the programs of `mixed_programs`."""

    shape: Sequence[int] | None = None
    element_type: Type | None = None

    def __post_init__(self) -> None:
        check_sizes("shape", self.shape)
        if self.shape is not None and (len(self.shape) > 4 or math.prod(self.shape) > _MOST_ELEMENTS):
            raise MisfitError(f"shape may have up to 4 dims and {_MOST_ELEMENTS} elements, and {self.shape} has more")
        if self.element_type not in (None, *elementwise.ELEMENTS):
            known = ", ".join(dict.fromkeys(map(str, elementwise.ELEMENTS)))
            raise MisfitError(f"element_type must be one of {known}, not {self.element_type!r}")

    def __call__(self, dice: Dice) -> Sequence[Operation]:
        p = mixed_chain(dice, self.shape, self.element_type)
        return [*p.helpers, p.function("main", [p.value])]


def mixed_programs(
    *, shape: Drawn[Sequence[int]] | None = None, element_type: Drawn[Type] | None = None
) -> st.SearchStrategy[ModuleOp]:
    """A function `@main` in which a value flows through tensors, buffers and vectors, and helpers that it calls.

    It has the ops of all the other strategies, in loops and branches too, on elements that include `i1`, `i4` and
    `i24`. It may print. The arguments have static shapes, and no run on small whole numbers is undefined or rounds.
    `shape` and `element_type` are those that the value starts with.
    """
    return programs_within(Mixed, shape=shape, element_type=element_type)
