"""Seeded inputs for a function: small numbers, so that most float sums are exact, and integer edge values."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Literal, TypeAlias

import numpy as np

from ..dialects.func import FuncOp
from ..types.interning import Type
from ..types.scalars import IndexType, IntegerType, i1
from ..types.shaped import element_type_of
from .data import Array, storage_dtype
from .machine import Machine
from .sizes import SizeModel

Style: TypeAlias = Literal["small", "edges", "positive", "zero"]
"""What to draw. "edges" has halves for floats. The last two are for functions that index or divide by integers."""
_SMALL = -4, -3, -2, -1, 1, 2, 3, 4, 5


def make_inputs(function: FuncOp, model: SizeModel, machine: Machine, style: Style, rng: Random) -> list[Array]:
    sizes = model.choose(rng, machine.vscale)
    numbers = np.random.default_rng(rng.getrandbits(64))
    # Where there is nothing to index, an index is just another integer. It may still be a loop's bound, so stays small.
    is_scalar = all(element_type_of(type) is type for type in function.function_type.inputs)
    inputs = []
    for argument in function.arguments:
        type = argument.type
        if isinstance(type, IndexType):
            number = rng.choice(_SMALL) if is_scalar and style == "edges" else sizes.value(argument)
            inputs.append(np.array(number, np.int64))
        else:
            shape = (*sizes.shape(argument), *machine.element_sizes(type))
            machine.reserve(shape, type)
            choices = _choices(element_type_of(element_type_of(type)), style)
            inputs.append(np.asarray(choices[numbers.integers(0, len(choices), shape, np.uint8)], choices.dtype))
    return inputs


def _choices(scalar: Type, style: Style) -> Array:
    dtype = storage_dtype(scalar)
    if scalar is i1:
        return np.array([False, True, True])
    if not isinstance(scalar, IntegerType | IndexType):
        reals = np.array(_SMALL) / (2 if style == "edges" else 1)
        return np.array(np.add.outer(reals, 1j * reals[::3]).ravel() if dtype.kind == "c" else reals).astype(dtype)
    half = 1 << scalar.width >> 1
    choices: dict[Style, Sequence[int]] = {
        "small": [0, 1, 2] if isinstance(scalar, IndexType) else _SMALL,
        "edges": [-half, half - 1, -half + 1, half >> 1, -1, 0, 1, 2, -3],
        "positive": [1, 2, 3],
        "zero": [0],
    }
    return np.array([scalar.wrap(choice) for choice in choices[style]], dtype)
