"""`#stablehlo.bounds`: how large each dynamic dim of a tensor may be."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import SupportsIndex, final

from .dims import DYNAMIC, Dim, Dynamic, checked_shape, multiply, spell_shape
from .errors import InvalidTypeError
from .following import FollowsDims
from .opaque import OpaqueAttr, captured


@final
class BoundsEncoding(
    OpaqueAttr,
    FollowsDims["BoundsEncoding", Dim],
    names=("#stablehlo.bounds", "#stablehlo.type_extensions"),
    init=False,
):
    """`#stablehlo.bounds<?, 8>`: a bound for each dim, which is `DYNAMIC` if the dim is static or has none."""

    __slots__ = ("bounds",)
    __match_args__ = ("bounds",)
    bounds: tuple[Dim, ...]

    def __new__(cls, bounds: Iterable[SupportsIndex | Dynamic]) -> BoundsEncoding:
        checked = checked_shape(bounds, "list of bounds")
        return cls._intern(f"#stablehlo.bounds<{', '.join(map(str, checked))}>", None, checked, names_dims=True)

    @classmethod
    def _read(cls, body: str) -> BoundsEncoding:
        (listed,) = captured(r"(?:bounds = \[)?([\d?,\s]*)\]?", body)
        return cls([DYNAMIC if bound.strip() == "?" else int(bound) for bound in listed.split(",") if listed])

    def verify_shape(self, shape: Sequence[Dim]) -> None:
        if len(shape) != len(self.bounds):
            raise InvalidTypeError(f"{self} does not have one bound for each dim of {spell_shape(shape)}")
        for dim, (size, bound) in enumerate(zip(shape, self.bounds, strict=True)):
            if DYNAMIC not in (size, bound):
                raise InvalidTypeError(f"{self} has a bound for dim {dim}, which is static")

    def drop_dim(self, position: int) -> BoundsEncoding:
        return self._spliced(position, 1, [])

    def insert_dim(self, position: int) -> BoundsEncoding:
        return self._spliced(position, 0, [DYNAMIC])

    def permute(self, order: tuple[int, ...]) -> BoundsEncoding:
        return BoundsEncoding([self.bounds[dim] for dim in order])

    def set_dim(self, position: int, size: Dim) -> BoundsEncoding:
        return self if size is DYNAMIC else self._spliced(position, 1, [DYNAMIC])

    def reshape_dims(self, position: int, before: tuple[Dim, ...], after: tuple[Dim, ...]) -> BoundsEncoding:
        """A single dynamic dim is bounded by the elements that there may be. Of several, one may be 0."""
        most: Dim = 1
        for size, bound in zip(before, self.bounds[position:], strict=False):
            most = multiply(most, bound if size is DYNAMIC else size)
        known = math.prod([size for size in after if size is not DYNAMIC])
        left = most // known if most is not DYNAMIC and known and after.count(DYNAMIC) == 1 else DYNAMIC
        return self._spliced(position, len(before), [left if size is DYNAMIC else DYNAMIC for size in after])

    def _spliced(self, position: int, count: int, bounds: Sequence[Dim]) -> BoundsEncoding:
        return BoundsEncoding([*self.bounds[:position], *bounds, *self.bounds[position + count :]])

    def __repr__(self) -> str:
        return f"BoundsEncoding({list(self.bounds)})"
