"""Seeded inputs for a function: small whole numbers, so that most float sums are exact, and integer edge values."""

from __future__ import annotations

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
"""What integers to draw. The later ones are for functions that index or divide by their inputs."""


def make_inputs(function: FuncOp, model: SizeModel, machine: Machine, style: Style, rng: Random) -> list[Array]:
    sizes = model.choose(rng, machine.vscale)
    numbers = np.random.default_rng(rng.getrandbits(64))
    inputs = []
    for argument in function.arguments:
        type = argument.type
        if isinstance(type, IndexType):
            inputs.append(np.array(sizes.value(argument), np.int64))
            continue
        shape = (*sizes.shape(argument), *machine.element_sizes(type))
        machine.reserve((*shape, 8), i1)  # they are drawn as 64-bit numbers
        inputs.append(_elements(element_type_of(element_type_of(type)), shape, style, numbers))
    return inputs


def _elements(scalar: Type, shape: tuple[int, ...], style: Style, numbers: np.random.Generator) -> Array:
    dtype = storage_dtype(scalar)
    if scalar is i1:
        return np.asarray(numbers.integers(0, 3, shape) > 0)
    if not isinstance(scalar, IntegerType | IndexType):
        whole = numbers.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5], shape)
        imaginary = 1j * numbers.integers(-3, 4, shape) if dtype.kind == "c" else 0
        return np.asarray(whole + imaginary).astype(np.complex128 if dtype.kind == "c" else np.float64).astype(dtype)
    half = 1 << scalar.width >> 1
    choices = {
        "small": [0, 1, 2] if isinstance(scalar, IndexType) else [-4, -3, -2, -1, 1, 2, 3, 4, 5],
        "edges": [-half, half - 1, -half + 1, half >> 1, -1, 0, 1, 2, -3],
        "positive": [1, 2, 3],
        "zero": [0],
    }[style]
    table = np.array([scalar.wrap(choice) for choice in choices], dtype)
    return np.asarray(table[numbers.integers(0, len(choices), shape)], dtype)
