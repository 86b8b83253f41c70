"""How a tensor's encoding follows its dims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import methodcaller

from .dims import Dim, checked_shape
from .errors import InvalidTypeError, ShapeError
from .extensions import DialectAttr
from .following import Trail, may_name_dims
from .interning import Attribute


class _Unsaid(ShapeError):
    """The encoding has no method for this change, as against one that refuses it."""

    def __init__(self, encoding: object) -> None:
        super().__init__(f"the encoding {encoding} does not say how it follows its dims")


class Encoding(DialectAttr, init=False):
    """A tensor encoding that says how it follows its tensor's dims.

    Builders, shape algebra and transforms call these methods. Each returns the encoding of the changed tensor, or None
    for no encoding, or refuses by raising `ShapeError`. All but `set_dim` refuse until they are overridden.
    """

    __slots__ = ()

    def drop_dim(self, position: int) -> Attribute | None:
        """The dim at `position`, of any size, goes."""
        raise _Unsaid(self)

    def insert_dim(self, position: int) -> Attribute | None:
        """A dim of size 1 comes to stand at `position`. For another size, `set_dim` is called next."""
        raise _Unsaid(self)

    def permute(self, order: tuple[int, ...]) -> Attribute | None:
        """Dim n of the changed tensor is dim `order[n]` of this one."""
        raise _Unsaid(self)

    def set_dim(self, position: int, size: Dim) -> Attribute | None:
        """The dim at `position` gets another size. Override this if the encoding depends on sizes."""
        return self

    def verify_shape(self, shape: Sequence[Dim]) -> None:
        """Override this to refuse a tensor shape, by raising `InvalidTypeError`."""


def has_to_follow(encoding: Attribute) -> bool:
    return isinstance(encoding, Encoding) or may_name_dims(encoding)


def follow_encoding(encoding: Attribute, trail: Trail, shape: tuple[Dim, ...]) -> Attribute | None:
    """The encoding of the tensor at the end of a trail, which has this shape."""
    if trail.is_vouched and not _fits(encoding, trail.start):
        return encoding  # it was set ahead, for the final shape
    try:
        followed = _replay(encoding, trail, shape)
        if isinstance(followed, Encoding) and shape != trail.start:
            followed.verify_shape(shape)
    except (ShapeError, InvalidTypeError) as refusal:
        if trail.is_vouched and isinstance(refusal, _Unsaid):
            return encoding
        raise trail.refusal(shape, str(refusal), "set_encoding") from None
    return followed


def _fits(encoding: Attribute, shape: Sequence[object]) -> bool:
    try:
        if isinstance(encoding, Encoding):
            encoding.verify_shape(checked_shape(shape, "tensor"))
    except InvalidTypeError:
        return False
    return True


def _replay(encoding: Attribute | None, trail: Trail, shape: tuple[Dim, ...]) -> Attribute | None:
    for edit in _edits(trail, shape):
        if encoding is None or not has_to_follow(encoding):
            break
        if edit is None or not isinstance(encoding, Encoding):
            raise _Unsaid(encoding)
        encoding = edit(encoding)
    return encoding


def _edits(trail: Trail, shape: tuple[Dim, ...]) -> Iterator[methodcaller | None]:
    """The fewest calls that lead along a trail, or None if no calls do."""
    if trail.origins is None:
        yield None
        return
    kept = trail.kept
    yield from [methodcaller("drop_dim", dim) for dim in reversed(range(len(trail.start))) if dim not in kept]
    if kept != sorted(kept):
        yield methodcaller("permute", tuple(map(sorted(kept).index, kept)))
    yield from [methodcaller("insert_dim", dim) for dim, origin in enumerate(trail.origins) if origin is None]
    yield from [methodcaller("set_dim", dim, shape[dim]) for dim in trail.resized(shape)]
