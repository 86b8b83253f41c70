"""Tensor types and their builder."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, Self, SupportsIndex, final, overload

from ..attributes import AttributeLike, to_attribute
from ..builders import NO_TRAILS, snapshot
from ..dims import DYNAMIC, Dim, Dynamic, as_sizes, checked_shape
from ..errors import InvalidTypeError
from ..extensions import Encoding
from ..following import FollowsDims, follow
from ..generics import B, E, F, R, Rank, Shape
from ..interning import Attribute, Show, Type, intern, tensors_of
from ..naming import on_demand
from ..scalars import ComplexType
from .base import SCALARS, ShapedType, checked_element, verify_element
from .vectors import VectorType

if TYPE_CHECKING:
    from ..arrays import Array
else:
    Array = on_demand("shapedtypes.types.arrays:Array")


@final
class RankedTensorType(ShapedType[E, R], init=False):
    """`tensor<1x?x8xf32, "packed">`. An `encoding` may be an attribute, or a Python value such as a str."""

    __slots__ = ("encoding",)
    shape: Shape[Dim, R]
    encoding: Attribute | None

    @final
    class Builder(ShapedType.Builder[SupportsIndex | Dynamic, B]):
        """Derives a `RankedTensorType`. An encoding that may name dims follows them, or `build()` refuses."""

        __slots__ = ("_encoding",)
        _encoding: AttributeLike | None

        @overload
        def __init__(self, source: ShapedType[B], /) -> None: ...
        @overload
        def __init__(
            self, shape: Iterable[SupportsIndex | Dynamic], /, element_type: B, encoding: AttributeLike | None = None
        ) -> None: ...
        def __init__(
            self, source: object, /, element_type: B | None = None, encoding: AttributeLike | None = None
        ) -> None:
            if type(source) is RankedTensorType and element_type is None and encoding is None:
                self._borrow(source.shape, source.element_type)
                encoding = source.encoding
            else:
                self._start(source, element_type, encoding)
            self._encoding = snapshot(encoding)
            if encoding is not None and (not isinstance(encoding, Attribute) or encoding._names_dims):
                self._watch("encoding")

        @property
        def shape(self) -> tuple[Dim, ...]:
            return checked_shape(self._shape, "tensor")

        def set_element_type(self, element_type: F) -> RankedTensorType.Builder[F]:
            retyped: RankedTensorType.Builder[F] = self._retyped(element_type)
            return retyped

        def set_encoding(self, encoding: AttributeLike | None) -> Self:
            """Replace the encoding, or remove it with None.

            One that can follow dims, and fits them as they now stand, follows later changes as far as it says how.
            Anything else is taken to describe the final shape.
            """
            self._encoding = snapshot(encoding)
            if isinstance(encoding, FollowsDims):
                self._watch("encoding", is_vouched=True)
            else:
                self._forget("encoding")
            return self

        setElementType = set_element_type
        setEncoding = set_encoding

        @overload
        def build(self) -> RankedTensorType[B]: ...
        @overload
        def build(self, rank: Rank) -> RankedTensorType[B, Rank]: ...
        def build(self, rank: int | None = None) -> RankedTensorType[B]:
            """The interned type. Raises `ShapeError` if its encoding or element type cannot follow the dims."""
            element_type, encoding = self._element_type, self._encoding
            if self._trails:
                element_type = self._followed_element_type(self.shape)
                if encoding is not None and (trail := self._trails.get("encoding")):
                    encoding = follow(to_attribute(encoding), trail, self.shape, "set_encoding")
                    if isinstance(encoding, FollowsDims):
                        encoding.verify_shape(self.shape)
            kind = RankedTensorType  # calling `__new__` itself saves a tenth of the time of a short chain
            made = kind.__new__(kind, self._shape, element_type, encoding)
            return made if rank is None else made.expect_rank(rank)

    def __new__(
        cls, shape: Iterable[SupportsIndex | Dynamic], element_type: E, encoding: AttributeLike | None = None
    ) -> RankedTensorType[E]:
        if type(shape) is not list and type(shape) is not tuple:
            shape = as_sizes(shape)
        # The fast path, repeated in each constructor since a call would cost a third of it. Python finds
        # `(True,)` under `(1,)`, so a hit counts only if every size is of the exact class.
        for size in shape:
            if type(size) is not int and size is not DYNAMIC:
                break
        else:
            try:
                found: Any = element_type._tensors[tuple(shape) if encoding is None else (tuple(shape), encoding)]()
            except (AttributeError, KeyError, TypeError):
                found = None
            if found is not None:
                return found  # type: ignore[no-any-return]
        return _make_tensor(shape, element_type, encoding)

    @staticmethod
    def from_array(array: Array) -> RankedTensorType:
        """The type with a NumPy array's shape and element type."""
        from ..arrays import from_dtype

        return RankedTensorType(array.shape, from_dtype(array.dtype))

    def expect_rank(self, rank: Rank) -> RankedTensorType[E, Rank]:
        checked: RankedTensorType[E, Rank] = self._of_rank(rank)
        return checked

    def builder(self) -> RankedTensorType.Builder[E]:
        if self.encoding is not None or self.element_type._names_dims:
            return self.Builder(self)
        # What `Builder(self)` does, less its call and its choice among overloads: a fifth of a short chain's time.
        made: RankedTensorType.Builder[E] = object.__new__(self.Builder)
        made._shape, made._element_type = self.shape, self.element_type
        made._trails, made._encoding = NO_TRAILS, None
        return made

    def _spell(self, show: Show) -> str:
        return f"tensor<{self._spell_body(show)}{f', {show(self.encoding)}' if self.encoding is not None else ''}>"

    def __repr__(self) -> str:
        return self._repr(encoding=self.encoding)


@final
class UnrankedTensorType(Type, Generic[E], init=False):
    """`tensor<*xf32>`."""

    __slots__ = ("element_type",)
    element_type: E

    def __new__(cls, element_type: E) -> UnrankedTensorType[E]:
        return intern(cls, _element(element_type))

    def _spell(self, show: Show) -> str:
        return f"tensor<*x{show(self.element_type)}>"


_ELEMENTS = *SCALARS, ComplexType, VectorType


def _element(element_type: Type) -> Type:
    return checked_element(element_type, "tensor", _ELEMENTS, "numbers or vectors")


def _make_tensor(shape: Iterable[object], element_type: F, encoding: AttributeLike | None) -> RankedTensorType[F]:
    sizes = checked_shape(shape, "tensor")
    if encoding is not None:
        encoding = to_attribute(encoding)
        if isinstance(encoding, Encoding):
            encoding.verify_shape(sizes)
        elif not encoding._can_be_encoding:
            raise InvalidTypeError(f"MLIR cannot read {encoding} as the encoding of a tensor")
    verify_element(_element(element_type), sizes)
    key = sizes if encoding is None else (sizes, encoding)
    return intern(RankedTensorType, sizes, element_type, encoding, key=key, table=tensors_of(element_type))
