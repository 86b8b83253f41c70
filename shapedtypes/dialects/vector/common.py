"""What the ops of the vector dialect share: constraints, combining kinds, and the base of the ops that take a mask."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

from ...ir import Constraint, Folded, Operation, Value, shaped_of
from ...types.dense import base_shape
from ...types.dims import Scalable, VectorDim
from ...types.errors import ShapeError
from ...types.interning import Type
from ...types.scalars import ComplexType, FloatType, IndexType, IntegerType, i1
from ...types.shaped import VectorType, element_type_of

RANKED = Constraint("a vector of rank 1 or more", lambda t: isinstance(t, VectorType) and bool(t.shape))
FIXED = Constraint("a vector with no scalable dim", lambda t: isinstance(t, VectorType) and not t.is_scalable)
FLAT = Constraint("a 1-D vector", lambda t: isinstance(t, VectorType) and t.rank == 1)
MASK = shaped_of(RANKED, i1)


class MaskableOp(Operation):
    """An op that may stand inside a `vector.mask`."""

    takes_passthru: ClassVar[bool] = False

    @property
    def mask_type(self) -> VectorType:
        """The type that a mask for it has."""
        raise NotImplementedError

    def _fold_masked_off(self) -> Folded | None:
        """What it comes to under a mask that is false in every lane."""
        return None

    def _tightened(self) -> Self | None:
        """The same op with more that is known about it. Unlike a fold, that holds under any mask."""
        return None


def type_of(value: Value) -> VectorType:
    """The type of an operand that is declared to be a vector."""
    return value.expect(VectorType).type


def shape_of(value: Value) -> tuple[VectorDim, ...]:
    """The shape of a vector. That of a scalar is `()`."""
    return value.type.shape if isinstance(value.type, VectorType) else ()


def base_size(size: VectorDim) -> int:
    """The size at a vscale of 1, which is the least that it can be."""
    return size.base if isinstance(size, Scalable) else size


def resized(size: VectorDim, base: int) -> VectorDim:
    """A size of `base`, which is scalable if `size` is."""
    return Scalable(base) if isinstance(size, Scalable) else base


def bit_width(type: Type) -> int:
    if isinstance(type, ComplexType):
        return 2 * type.element_type.width
    if not isinstance(type, IntegerType | IndexType | FloatType):
        raise ShapeError(f"needs elements whose width in bits is known, not {type}")
    return type.width


def same_base_shape(left: VectorType, right: VectorType) -> bool:
    """MLIR's usual comparison of two vectors, which does not look at which dims are scalable."""
    return left.shape == right.shape or base_shape(left) == base_shape(right)


def verify_same_elements(op: Operation, **values: Value) -> None:
    (first, wanted), *others = [(name, element_type_of(value.type)) for name, value in values.items()]
    for name, found in others:
        if found is not wanted:
            raise op.error(f"has elements of type {wanted} in '{first}', but {found} in '{name}'")


def verify_indices(op: Operation, indices: Sequence[Value], rank: int) -> None:
    if len(indices) != rank:
        raise op.error(f"has {len(indices)} indices, but 'base' has rank {rank}")
