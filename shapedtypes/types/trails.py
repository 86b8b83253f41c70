"""The record that a builder keeps of what became of the dims, for each part of the type that may name them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from .dims import AnyDim, spell_shape
from .errors import FollowError


class Regrouping:
    """In a `shape`, the dims from `position` on that have the sizes `before` become dims of the sizes `after`."""

    __slots__ = ("shape", "position", "before", "after")

    def __init__(self, shape: tuple[AnyDim, ...], dims: range, after: tuple[AnyDim, ...]) -> None:
        self.shape, self.position, self.before, self.after = shape, dims.start, shape[dims.start : dims.stop], after

    @property
    def new_shape(self) -> tuple[AnyDim, ...]:
        return *self.shape[: self.position], *self.after, *self.shape[self.position + len(self.before) :]


Move: TypeAlias = Sequence[int | None] | Regrouping | None
"""For each new dim, the old one that it is or None; a regrouping; or None where no dim is what it was."""


class Trail(NamedTuple):
    """What has become of a shape's dims since an encoding, element type or layout described them."""

    start: tuple[AnyDim, ...]
    origins: tuple[int | None, ...] | None
    """For each dim, its position in `start`, or None if it is new. None once a shape of another rank was set."""
    is_vouched: bool
    """Whether the chain itself set that part, and so is taken at its word."""
    earlier: tuple[Trail, Regrouping] | None = None
    """The trail up to the last merge or split, and that step, which led to `start`."""

    @staticmethod
    def at(shape: Iterable[AnyDim], *, is_vouched: bool = False) -> Trail:
        start = tuple(shape)
        return Trail(start, tuple(range(len(start))), is_vouched)

    def moved(self, move: Move) -> Trail:
        if self.origins is None or move is None:
            return Trail(self.first_shape, None, self.is_vouched)
        if isinstance(move, Regrouping):
            return Trail.at(move.new_shape, is_vouched=self.is_vouched)._replace(earlier=(self, move))
        origins = tuple([None if dim is None else self.origins[dim] for dim in move])
        return Trail(self.start, origins, self.is_vouched, self.earlier)

    @property
    def first_shape(self) -> tuple[AnyDim, ...]:
        """The shape that the part describes."""
        return self.start if self.earlier is None else self.earlier[0].first_shape

    @property
    def kept(self) -> list[int]:
        """The dims of `start` that are still there, in their present order."""
        return [origin for origin in self.origins or () if origin is not None]

    @property
    def is_in_place(self) -> bool:
        """Whether no dim came, went or moved. Sizes may have changed."""
        return self.earlier is None and self.origins == tuple(range(len(self.start)))

    def is_unchanged(self, shape: tuple[AnyDim, ...]) -> bool:
        return shape == self.start and self.is_in_place

    def resized(self, shape: Iterable[AnyDim]) -> Iterator[int]:
        """The dims of `shape`, the present one, that have another size than they had. A new dim had size 1."""
        for dim, (origin, size) in enumerate(zip(self.origins or (), shape, strict=False)):
            if size != (1 if origin is None else self.start[origin]):
                yield dim

    def refusal(self, shape: Sequence[AnyDim], reason: str, setter: str) -> FollowError:
        before, after = spell_shape(self.first_shape), spell_shape(shape)
        change = f"move the dims of shape {before}" if before == after else f"change shape {before} to {after}"
        return FollowError(f"cannot {change}: {reason}; call {setter}")

    def require_unchanged(self, shape: tuple[AnyDim, ...], part: str, setter: str) -> None:
        """Refuse any change on behalf of a part, such as "the layout #a.b<2>", that cannot follow one."""
        if not self.is_vouched and not self.is_unchanged(shape):
            raise self.refusal(shape, f"{part} does not say how it follows its dims", setter)
