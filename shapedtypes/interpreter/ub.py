"""What the ops of the ub dialect mean."""

from __future__ import annotations

from ..dialects import ub
from ..types.scalars import ComplexType, FloatType, IndexType, IntegerType
from ..types.shaped import RankedTensorType, UnrankedTensorType, VectorType, element_type_of
from .data import Data
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, meaning


@meaning
def poison(op: ub.PoisonOp, m: Machine) -> Data | None:
    """A type that holds no numbers of its own, such as a memref, gets None, which whatever uses it refuses."""
    found = op.result_type
    if isinstance(found, UnrankedTensorType) or (isinstance(found, RankedTensorType) and not found.has_static_shape):
        raise UnsupportedError(f"makes a {found}, whose shape nothing gives")
    if isinstance(found, RankedTensorType | VectorType):
        return Data.poisoned((*m.sizes(found), *m.sizes(element_type_of(found))), found)
    return Data.poisoned((), found) if isinstance(found, IntegerType | IndexType | FloatType | ComplexType) else None


@meaning
def unreachable(op: ub.UnreachableOp, m: Machine) -> None:
    raise UndefinedBehaviorError("was reached")
