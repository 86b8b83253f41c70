"""`Drop`: which dims go. Every rank reduction states one, and derives all that depends on dims from it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import TypeVar

from .maps import AffineMap
from .views import Shaped, built_like

_T = TypeVar("_T")


class Drop(tuple[int, ...]):
    """The positions of some dims of a shape, or of some loops of a nest, in order. It is false if there are none."""

    __slots__ = ()

    def __new__(cls, dims: Iterable[int] = ()) -> Drop:
        return tuple.__new__(cls, sorted({*dims}))

    @staticmethod
    def units(shape: Sequence[object], *others: Sequence[object]) -> Drop:
        """The dims that have size 1 in all these shapes. `?` and `[1]` do not."""
        dims = [dim for dim, size in enumerate(shape) if size == 1]
        for other in others:
            dims = [dim for dim in dims if other[dim] == 1]
        return tuple.__new__(Drop, dims)

    @staticmethod
    def leading_units(shape: Sequence[object]) -> Drop:
        """The unit dims that come before all others. The last dim is never a leading one."""
        return Drop(range(next((dim for dim, size in enumerate(shape) if size != 1), len(shape) - 1)))

    def sparing(self, dims: Iterable[int]) -> Drop:
        """The same, except that these dims stay."""
        return Drop(set(self).difference(dims))

    def sparing_one_of(self, dims: Sequence[int]) -> Drop:
        """The same, except that the last of these dims stays if all of them would go."""
        return self.sparing(dims[-1:]) if set(dims) <= set(self) else self

    def along(self, positions: Iterable[int | None]) -> Drop:
        """The dims that go from something whose dim n runs along `positions[n]`, as an operand's do along loops."""
        return Drop([dim for dim, position in enumerate(positions) if position in self])

    def type(self, type: Shaped) -> Shaped:
        """A type without these dims, with all that its builder keeps or has follow."""
        return built_like(type, type.builder().drop_dims(*self).build())

    def entries(self, entries: Iterable[_T]) -> list[_T]:
        """What is left of a list that has an entry for each dim."""
        return [entry for dim, entry in enumerate(entries) if dim not in self]

    def position(self, dim: int) -> int:
        """Where a dim that stays comes to stand."""
        return dim - bisect_left(self, dim)

    def positions(self, dims: Iterable[int]) -> list[int]:
        """What is left of a list that names dims."""
        return [self.position(dim) for dim in dims if dim not in self]

    def map(self, indexing: AffineMap, indices: Iterable[int] = ()) -> AffineMap:
        """A map from the dims that stay, with the others at 0, less its results at the positions `indices`."""
        return indexing.drop_results(tuple(indices)).drop_dims(self)
