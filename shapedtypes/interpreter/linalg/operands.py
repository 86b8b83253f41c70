"""The operands of a structured op as its loops see them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ...dialects.linalg.loops import loop_sources
from ...ir import Value
from ...types.affine import AffineBinary, AffineExpr
from ...types.maps import AffineMap
from ...types.scalars import index
from ...types.shaped import MemRefType
from ..data import Array, Data, strided_view
from ..errors import UndefinedBehaviorError, UnsupportedError
from ..machine import Machine


class Operand:
    """A tensor, buffer or scalar, with its indexing map. The arrays of an init are written in place."""

    def __init__(self, m: Machine, value: Value, indexing: AffineMap, *, is_init: bool) -> None:
        found = m[value]
        if not isinstance(found, Data) and not isinstance(value.type, MemRefType):
            raise UnsupportedError(f"cannot be run with a {value.type} as a scalar")
        self.map, self.is_buffer = indexing, isinstance(value.type, MemRefType)
        self.poison: Array | None
        if self.is_buffer:
            self.values, self.poison = m.buffer(value).arrays(writing=is_init)
        elif is_init:
            m.reserve(found.shape, value.type)
            self.values, self.poison = found.values.copy(), found.poison_mask.copy()
        else:
            self.values, self.poison = found.values, found.poison
        self.terms = [expr.linear_terms() for expr in indexing.results]
        self.is_linear = None not in self.terms
        self.loops = frozenset[int]().union(*[expr.dims for expr in indexing.results])

    def spread(self, m: Machine, sizes: Sequence[int]) -> None:
        """Give its arrays an axis for each loop, of size 1 where that does not move it. Linear maps give views."""
        if self.is_linear:
            self.values = self._strided(self.values, sizes)
            self.poison = None if self.poison is None else self._strided(self.poison, sizes)
        else:
            m.reserve([sizes[loop] for loop in self.loops], index)
            places = self.map.evaluate(np.indices(self._lanes(sizes), sparse=True))
            self.values = self.values[places]
            self.poison = None if self.poison is None else self.poison[places]

    def _lanes(self, sizes: Sequence[int]) -> list[int]:
        return [size if loop in self.loops else 1 for loop, size in enumerate(sizes)]

    def _strided(self, array: Array, sizes: Sequence[int]) -> Array:
        steps, starts = [0] * len(sizes), list[Any]()
        for (factors, start), stride in zip(filter(None, self.terms), array.strides, strict=True):
            starts.append(slice(start, None))
            for loop, factor in factors.items():
                steps[loop] += factor * stride if sizes[loop] > 1 else 0
        return strided_view(array[(*starts, ...)], self._lanes(sizes), steps)

    def part(self, block: Sequence[slice]) -> tuple[Any, ...]:
        """The NumPy index of a block of the loops, once it is spread."""
        return *[part if loop in self.loops else slice(None) for loop, part in enumerate(block)], ...

    def read(self, where: Any) -> Data:
        mask = None if self.poison is None else self.poison[where]
        return Data(self.values[where], mask if mask is not None and mask.any() else None)

    def write(self, where: Any, data: Data) -> None:
        assert self.poison is not None
        self.values[where] = data.values
        self.poison[where] = False if data.poison is None else data.poison


def run_time_sizes(m: Machine, operands: Sequence[Operand]) -> list[int]:
    """How many times each loop runs. Raises unless every point lies inside every operand."""
    sizes = []
    for loop, places in sorted(loop_sources([operand.map for operand in operands]).items()):
        first, *others = [operands[number].values.shape[dim] for number, dim in places]
        for (number, dim), size in zip(places[1:], others, strict=True):
            if size != first:
                found = f"dim {dim} of operand {number} has size {size}"
                raise UndefinedBehaviorError(f"runs loop d{loop} {first} times, but {found}")
        sizes.append(first)
    for number, operand in enumerate(operands if 0 not in sizes else ()):
        for dim, (expr, size) in enumerate(zip(operand.map.results, operand.values.shape, strict=False)):
            low, high = _reach(m, expr, sizes)
            if low < 0 or high >= size:
                place = f"index {low if low < 0 else high} in dim {dim} of operand {number}"
                raise UndefinedBehaviorError(f"reaches {place}, whose size is {size}")
    return sizes


def _reach(m: Machine, expr: AffineExpr, sizes: Sequence[int]) -> tuple[int, int]:
    if linear := expr.linear_terms():
        spans = [factor * (sizes[loop] - 1) for loop, factor in linear[0].items()]
        return linear[1] + sum(min(span, 0) for span in spans), linear[1] + sum(max(span, 0) for span in spans)
    for part in expr.walk():
        if isinstance(part, AffineBinary) and part.operator not in ("+", "*") and part.rhs.evaluate(()) == 0:
            raise UndefinedBehaviorError(f"indexes with {expr}, which divides by zero")
    used = [size if loop in expr.dims else 1 for loop, size in enumerate(sizes)]
    m.reserve(used, index)
    reached = np.asarray(expr.evaluate(np.indices(used, sparse=True)))
    return int(reached.min()), int(reached.max())


def order_matters(operands: Sequence[Operand], inputs: int) -> bool:
    """Whether, through buffers that overlap, one point of the loops may see what another wrote."""
    if any(init.is_buffer and _overlaps_itself(init.values) for init in operands[inputs:]):
        return True
    for (_, first), (number, second) in combinations(enumerate(operands), 2):
        if number >= inputs and first.is_buffer and _share_memory(first.values, second.values):
            a, b = first.values, second.values
            same_view = (a.ctypes.data, a.strides, a.itemsize) == (b.ctypes.data, b.strides, b.itemsize)
            if not (same_view and first.map is second.map and first.map.is_permutation):
                return True
    return False


def _share_memory(first: Array, second: Array) -> bool:
    effort: Any = 1000  # NumPy's stubs leave out the bounded search
    try:
        return bool(np.shares_memory(first, second, effort))
    except np.exceptions.TooHardError:
        return True


def _overlaps_itself(array: Array) -> bool:
    covered = array.itemsize
    for stride, size in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if size > 1 and stride < covered:
            return True
        covered += stride * (size - 1)
    return False
