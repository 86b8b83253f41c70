"""What names a dim follows it, or the change is refused: the one rule of builders, shape algebra and passes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from operator import methodcaller
from typing import Generic, TypeVar, cast

from .dims import AnyDim, spell_shape
from .errors import FollowError, InvalidTypeError, ShapeError
from .interning import Attribute, Type
from .shapes import leading_dim, plain_sizes
from .trails import Trail

_Followed = TypeVar("_Followed", covariant=True)
_Part = TypeVar("_Part", bound=Type | Attribute | None)
_Size = TypeVar("_Size", contravariant=True)


class _Unsaid(ShapeError):
    """A part has no method for this change, as against one that refuses it."""

    def __init__(self, part: object) -> None:
        kind = "element type" if isinstance(part, Type) else "encoding"
        super().__init__(f"the {kind} {part} does not say how it follows its dims")


class FollowsDims(Generic[_Followed, _Size]):
    """The methods through which an encoding or an element type follows the dims of its shaped type.

    Builders, shape algebra and passes call them. Each returns what the changed type has in this one's place, or
    refuses by raising `ShapeError`. `drop_dim`, `insert_dim` and `permute` refuse until they are overridden.
    """

    __slots__ = ()

    def drop_dim(self, position: int) -> _Followed:
        """The dim at `position`, of any size, goes."""
        raise _Unsaid(self)

    def insert_dim(self, position: int) -> _Followed:
        """A dim of size 1 comes to stand at `position`. For another size, `set_dim` is called next."""
        raise _Unsaid(self)

    def permute(self, order: tuple[int, ...]) -> _Followed:
        """Dim n of the changed type is dim `order[n]` of this one."""
        raise _Unsaid(self)

    def set_dim(self, position: int, size: _Size) -> _Followed:
        """The dim at `position` gets another size. Override this if sizes matter."""
        return cast(_Followed, self)

    def reshape_dims(self, position: int, before: tuple[_Size, ...], after: tuple[_Size, ...]) -> _Followed:
        """The dims from `position` on that have the sizes `before` are merged or split into dims of the sizes `after`.

        By default the innermost of each that is not a unit dim is taken for one dim, which gets another size. The
        others are dropped or inserted.
        """
        old, new = leading_dim(before), leading_dim(after)
        edits = [methodcaller("drop_dim", position + n) for n in reversed(range(len(before))) if n != old]
        edits += [methodcaller("insert_dim", position + n) for n in range(len(after)) if n != new]
        edits += [methodcaller("set_dim", position + n, size) for n, size in enumerate(after) if size != 1]
        return cast(_Followed, _edited(self, edits))

    def verify_shape(self, shape: Sequence[_Size]) -> None:
        """Override this to refuse a shape, by raising `InvalidTypeError`."""


HOOKS = [name for name in vars(FollowsDims) if not name.startswith("_")]


def follow(part: _Part, trail: Trail, shape: tuple[AnyDim, ...], setter: str) -> _Part:
    """What an encoding or an element type is at the end of a trail, which has this shape."""
    if trail.is_unchanged(shape):
        return part
    try:
        _verify(part, trail.first_shape)
    except InvalidTypeError as misfit:
        if trail.is_vouched:
            return part  # it was set ahead, for the final shape
        raise trail.refusal(shape, str(misfit), setter) from None
    try:
        followed = _edited(part, _edits(trail, shape))
        _verify(followed, shape)
    except (ShapeError, InvalidTypeError) as refusal:
        if trail.is_vouched and isinstance(refusal, _Unsaid):
            return part
        problem = str(refusal)
        if trail.origins is None and isinstance(part, FollowsDims):
            problem = f"set_shape to another rank does not tell {part} which dim became which, as reshape does"
        raise trail.refusal(shape, problem, setter) from None
    return cast(_Part, followed)


def require_sliceable(element_type: Type, shape: Sequence[AnyDim], dims: Iterable[int]) -> None:
    """Refuse to cut these dims if the element type cannot follow, though their sizes may read the same, as `?` does."""
    try:
        if isinstance(element_type, FollowsDims):
            _edited(element_type, [methodcaller("set_dim", dim, shape[dim]) for dim in dims])
    except ShapeError as refusal:
        raise FollowError(f"cannot slice shape {spell_shape(shape)}: {refusal}; call set_element_type") from None


def _verify(part: object, shape: Sequence[AnyDim]) -> None:
    if isinstance(part, FollowsDims):
        part.verify_shape(plain_sizes(shape))


def _edited(part: object, edits: Iterable[methodcaller | None]) -> object:
    for edit in edits:
        if not isinstance(part, Attribute | Type) or not part._names_dims:
            break
        if edit is None or not isinstance(part, FollowsDims):
            raise _Unsaid(part)
        part = edit(part)
    return part


def _edits(trail: Trail, shape: Sequence[AnyDim]) -> Iterator[methodcaller | None]:
    """The fewest calls that lead along a trail, or None if no calls do."""
    if trail.origins is None:
        yield None
        return
    if trail.earlier is not None:
        earlier, step = trail.earlier
        yield from _edits(earlier, plain_sizes(step.shape))
        yield methodcaller("reshape_dims", step.position, step.before, step.after)
    kept = trail.kept
    yield from [methodcaller("drop_dim", dim) for dim in reversed(range(len(trail.start))) if dim not in kept]
    if kept != sorted(kept):
        yield methodcaller("permute", tuple(map(sorted(kept).index, kept)))
    yield from [methodcaller("insert_dim", dim) for dim, origin in enumerate(trail.origins) if origin is None]
    yield from [methodcaller("set_dim", dim, shape[dim]) for dim in trail.resized(shape)]
