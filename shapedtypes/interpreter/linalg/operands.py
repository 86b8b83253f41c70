"""The operands of a structured op as its loops see them."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ...ir import Value
from ...types.maps import AffineMap
from ...types.scalars import index
from ...types.shaped import MemRefType
from ..data import Array, Buffer, Data, Where, strided_view
from ..errors import UndefinedBehaviorError, UnsupportedError
from ..machine import Machine


class Operand:
    """A tensor, buffer or scalar, with its indexing map. An init is written in place, a tensor in a copy."""

    def __init__(self, m: Machine, value: Value, indexing: AffineMap, *, is_init: bool) -> None:
        self.map, self.is_buffer, found = indexing, isinstance(value.type, MemRefType), m[value]
        self._held: Data | Buffer
        if self.is_buffer:
            self._held = m.buffer(value)
            self._held.check_access(writing=is_init)
        elif not isinstance(found, Data):
            raise UnsupportedError(f"cannot be run with a {value.type} as a scalar")
        elif is_init:
            m.reserve(found.shape, value.type)
            self._held = Buffer.holding(found, len(indexing.results))
        else:
            self._held = found
        self._unspread = self._held
        self.elements = self.whole().elements
        """Only to tell its shape and where it lies."""
        self.terms = [expr.linear_terms() for expr in indexing.results]
        self.is_linear = None not in self.terms
        self.loops = frozenset[int]().union(*[expr.dims for expr in indexing.results])

    def whole(self) -> Data:
        """What it holds now, in its own shape."""
        return self._unspread.peek() if isinstance(self._unspread, Buffer) else self._unspread

    def spread(self, m: Machine, sizes: Sequence[int]) -> None:
        """Give it an axis for each loop, of size 1 where that does not move it. Linear maps give views."""
        held = self._held
        if not self.is_linear:
            m.reserve([sizes[loop] for loop in self.loops], index)
            places = self.map.evaluate(np.indices(self._lanes(sizes), sparse=True))
            self._held = self.whole().moved(lambda array: array[places])
        elif isinstance(held, Buffer):
            offset = held.offset + sum(map(operator.mul, self._starts(), held.strides))
            self._held = Buffer(held.allocation, offset, self._lanes(sizes), self._steps(held.strides, sizes))
        else:
            corner: Where = (*[slice(start, None) for start in self._starts()], ...)
            lanes = self._lanes(sizes)
            self._held = held.moved(lambda array: strided_view(array[corner], lanes, self._steps(array.strides, sizes)))

    def _lanes(self, sizes: Sequence[int]) -> list[int]:
        return [size if loop in self.loops else 1 for loop, size in enumerate(sizes)]

    def _starts(self) -> list[int]:
        return [start for _, start in filter(None, self.terms)]

    def _steps(self, strides: Sequence[int], sizes: Sequence[int]) -> list[int]:
        """The stride along each loop."""
        steps = [0] * len(sizes)
        for (factors, _), stride in zip(filter(None, self.terms), strides, strict=True):
            for loop, factor in factors.items():
                steps[loop] += factor * stride if sizes[loop] > 1 else 0
        return steps

    def part(self, block: Sequence[slice]) -> Where:
        """The NumPy index of a block of the loops, once it is spread."""
        return *[part if loop in self.loops else slice(None) for loop, part in enumerate(block)], ...

    def read(self, where: Where) -> Data:
        held = self._held.peek() if isinstance(self._held, Buffer) else self._held
        mask = None if held.poison is None else held.poison[where]
        return Data(held.elements[where], mask if mask is not None and mask.any() else None, held.symbolic)

    def write(self, where: Where, data: Data) -> None:
        assert isinstance(self._held, Buffer)
        self._held.write(data, where)


def check_divided_indices(m: Machine, operands: Sequence[Operand], sizes: Sequence[int]) -> None:
    """An index with a division may leave its dim anywhere, so the size rules of the op cannot bound it."""
    for number, operand in enumerate(operands):
        for dim, (expr, terms) in enumerate(zip(operand.map.results, operand.terms, strict=True)):
            if terms is None:
                used = [size if loop in expr.dims else 1 for loop, size in enumerate(sizes)]
                m.reserve(used, index)
                reached, size = np.asarray(expr.evaluate(np.indices(used, sparse=True))), operand.elements.shape[dim]
                if (outside := reached[(reached < 0) | (reached >= size)]).size:
                    place = f"index {outside[0]} of dim {dim} of operand {number}"
                    raise UndefinedBehaviorError(f"is out of bounds at {place}, whose size is {size}")


def order_matters(operands: Sequence[Operand], inputs: int) -> bool:
    """Whether, through buffers that overlap, one point of the loops may see what another wrote."""
    if any(init.is_buffer and _overlaps_itself(init.elements) for init in operands[inputs:]):
        return True
    for (_, first), (number, second) in combinations(enumerate(operands), 2):
        if number >= inputs and first.is_buffer and _share_memory(first.elements, second.elements):
            a, b = first.elements, second.elements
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
