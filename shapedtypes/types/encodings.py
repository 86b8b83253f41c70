"""Tensor encodings that say how they follow their tensor's dims."""

from __future__ import annotations

from collections.abc import Sequence

from .dims import Dim
from .errors import ShapeError
from .extensions import DialectAttr
from .interning import Attribute


class Encoding(DialectAttr, init=False):
    """A tensor encoding that says how it follows its tensor's dims.

    Builders, shape algebra and transforms call these methods. Each returns the encoding of the changed tensor,
    or None for no encoding, or refuses by raising `ShapeError`, as all do until they are overridden.
    """

    __slots__ = ()

    def drop_dim(self, position: int) -> Attribute | None:
        raise ShapeError(f"cannot drop dim {position}: the encoding {self} does not say how it follows")

    def insert_dim(self, position: int) -> Attribute | None:
        raise ShapeError(f"cannot insert dim {position}: the encoding {self} does not say how it follows")

    def permute(self, order: tuple[int, ...]) -> Attribute | None:
        """Dim n of the changed tensor is dim `order[n]` of this one."""
        raise ShapeError(f"cannot permute dims as {list(order)}: the encoding {self} does not say how it follows")

    def verify_shape(self, shape: Sequence[Dim]) -> None:
        """Override this to refuse a tensor shape, by raising `InvalidTypeError`."""
