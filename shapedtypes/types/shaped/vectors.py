"""Vector types and their builder."""

from __future__ import annotations

from collections.abc import Iterable
from typing import SupportsIndex, final, overload

from ..dims import Scalable, VectorDim, as_sizes, checked_vector_shape
from ..generics import B, E, F, R, Rank, Shape
from ..interning import TABLE, Show, intern
from .base import SCALARS, ShapedType, checked_element, verify_element


@final
class VectorType(ShapedType[E, R], init=False):
    """`vector<2x[4]xf32>`, or `vector<f32>` at rank 0."""

    __slots__ = ()
    shape: Shape[VectorDim, R]

    @final
    class Builder(ShapedType.Builder[SupportsIndex | Scalable, B]):
        """Derives a `VectorType`. Each dim keeps its scalability as others come and go."""

        __slots__ = ()

        @overload
        def __init__(self, source: ShapedType[B], /) -> None: ...
        @overload
        def __init__(self, shape: Iterable[SupportsIndex | Scalable], /, element_type: B) -> None: ...
        def __init__(self, source: object, /, element_type: B | None = None) -> None:
            if type(source) is VectorType and element_type is None:
                self._borrow(source.shape, source.element_type)
            else:
                self._start(source, element_type)

        @property
        def shape(self) -> tuple[VectorDim, ...]:
            return checked_vector_shape(self._shape)

        def set_element_type(self, element_type: F) -> VectorType.Builder[F]:
            retyped: VectorType.Builder[F] = self._retyped(element_type)
            return retyped

        setElementType = set_element_type

        @overload
        def build(self) -> VectorType[B]: ...
        @overload
        def build(self, rank: Rank) -> VectorType[B, Rank]: ...
        def build(self, rank: int | None = None) -> VectorType[B]:
            """The interned type. At rank 0 that is a 0-D vector."""
            element_type = self._followed_element_type(self.shape) if self._trails else self._element_type
            made = VectorType(self._shape, element_type)
            return made if rank is None else made.expect_rank(rank)

        def build_or_scalar(self) -> VectorType[B] | B:
            """Like `build`, but the element type itself at rank 0, as `vector.extract` gives it."""
            vector = self.build()
            return vector if vector.shape else vector.element_type

    def __new__(cls, shape: Iterable[SupportsIndex | Scalable], element_type: E) -> VectorType[E]:
        sizes = tuple(shape) if type(shape) is list else shape if type(shape) is tuple else as_sizes(shape)
        for size in sizes:
            if type(size) is not int and type(size) is not Scalable:
                break
        else:
            try:
                found = TABLE[cls, sizes, element_type]()
            except (KeyError, TypeError):
                found = None
            if type(found) is VectorType:
                return found
        return _make_vector(sizes, element_type)

    @property
    def is_scalable(self) -> bool:
        return not self.has_static_shape

    def expect_rank(self, rank: Rank) -> VectorType[E, Rank]:
        checked: VectorType[E, Rank] = self._of_rank(rank)
        return checked

    def builder(self) -> VectorType.Builder[E]:
        return self.Builder(self)

    def _spell(self, show: Show) -> str:
        return f"vector<{self._spell_body(show)}>"

    def __repr__(self) -> str:
        return self._repr()


def _make_vector(shape: Iterable[object], element_type: F) -> VectorType[F]:
    sizes = checked_vector_shape(shape)
    verify_element(checked_element(element_type, "vector", SCALARS, "integers, floats or indices"), sizes)
    return intern(VectorType, sizes, element_type)
