"""Constraints on the types of operands and results, each with the words that an error uses for it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ..types.interning import Type
from ..types.scalars import FloatType, IndexType, IntegerType, i1
from ..types.shaped import (
    MemRefType,
    RankedTensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
    element_type_of,
)
from ..types.views import geometry


class Constraint(NamedTuple):
    """A test of a type. `description` completes "must be ...", as in "a 1-D vector"."""

    description: str
    accepts: Callable[[Type], bool]


ConstraintLike: TypeAlias = Constraint | Type | type[Type]
"""A constraint, the one type that is allowed, or a class of types."""


def as_constraint(given: ConstraintLike) -> Constraint:
    if isinstance(given, Constraint):
        return given
    if isinstance(given, Type):
        return Constraint(str(given), lambda found: found is given)
    words = " ".join(re.findall("[A-Z][a-z]*", given.__name__.replace("MemRef", "Memref").removesuffix("Type"))).lower()
    return Constraint(f"{'an' if words[:1] in 'aeiou' else 'a'} {words}", lambda found: isinstance(found, given))


def any_of(*choices: ConstraintLike) -> Constraint:
    """A constraint that a type meets if it meets one of these."""
    parts = [as_constraint(choice) for choice in choices]
    return Constraint(" or ".join(part.description for part in parts), lambda t: any(p.accepts(t) for p in parts))


def shaped_of(container: ConstraintLike, element: ConstraintLike) -> Constraint:
    """A shaped type that meets one constraint, whose element type meets another."""
    outer, inner = as_constraint(container), as_constraint(element)
    description = f"{outer.description} whose element is {inner.description}"
    return Constraint(description, lambda found: outer.accepts(found) and inner.accepts(element_type_of(found)))


def like(element: ConstraintLike) -> Constraint:
    """A scalar, or a vector or tensor of such scalars."""
    inner = as_constraint(element)
    containers = VectorType, RankedTensorType, UnrankedTensorType
    return Constraint(
        f"{inner.description}, or a vector or tensor of that",
        lambda found: inner.accepts(found.element_type if isinstance(found, containers) else found),
    )


ANY = Constraint("any type", lambda found: True)
ANY_TENSOR = Constraint("a tensor", lambda found: isinstance(found, RankedTensorType | UnrankedTensorType))
ANY_MEMREF = Constraint("a memref", lambda found: isinstance(found, MemRefType | UnrankedMemRefType))
STRIDED_MEMREF = Constraint("a strided memref", lambda t: isinstance(t, MemRefType) and geometry(t).is_strided)
SIGNLESS = Constraint("a signless integer", lambda t: isinstance(t, IntegerType) and t.signedness == "signless")
SIGNLESS_OR_INDEX = any_of(SIGNLESS, IndexType)
INTEGER_LIKE = like(SIGNLESS_OR_INDEX)
FLOAT_LIKE = like(FloatType)
BOOL_LIKE = like(i1)
