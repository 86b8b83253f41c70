from collections.abc import Callable
from shapedtypes.types.interning import Type
from typing import NamedTuple
from typing import TypeAlias
class Constraint(NamedTuple):
    description: str
    accepts: Callable[[Type], bool]
ConstraintLike: TypeAlias = Constraint | Type | type[Type]
def any_of(*choices: ConstraintLike) -> Constraint: ...
def shaped_of(container: ConstraintLike, element: ConstraintLike) -> Constraint: ...
def like(element: ConstraintLike) -> Constraint: ...
