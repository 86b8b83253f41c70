"""The op that starts a convolution or a contraction, with a fill or a bias, keeps the rank of that.

A compiler looks at the init for that op, to fuse it or to add the bias afterwards, and a reshape between the two hides
it. IREE then writes the bias out in full, and with dynamic sizes fails for want of a stack to hold it.
"""

from __future__ import annotations

from ...dialects import linalg, tensor
from ...ir import Operation, Value
from ...rewrite import NoMatch
from ...types.drops import Drop
from .tensors import unit_dims_of

_MOST_USERS = 64  # each change to a user asks again


def _readers(value: Value) -> list[Operation]:
    return [user for user in value.users if not isinstance(user, tensor.DimOp)]


def _initializes(value: Value, user: Operation) -> bool:
    return isinstance(user, linalg.ConvolutionOp | linalg.ContractionOp) and user.init is value


def _dims_lost_on_the_way(value: Value, user: Operation) -> Drop | None:
    """The unit dims that the value loses before it is an init. None if that is not what this user does with it."""
    if _initializes(value, user):
        return Drop()
    if not isinstance(user, tensor.CollapseShapeOp | tensor.ExpandShapeOp) or user.result.use_count > _MOST_USERS:
        return None
    units, readers = unit_dims_of(user), _readers(user.result)
    if not units or not readers:
        return None
    if isinstance(user, tensor.CollapseShapeOp):
        return units if all(_initializes(user.result, later) for later in readers) else None
    # An op that has just followed its users stands behind two reshapes, which are about to cancel.
    cancels = all(
        isinstance(later, tensor.CollapseShapeOp)
        and later.result.type is value.type
        and _dims_lost_on_the_way(user.result, later) is not None
        for later in readers
    )
    return Drop() if cancels else None


def loops_to_drop(op: linalg.StructuredOp) -> Drop:
    """The unit loops of an op; if it only makes inits, those that the ops which it initializes have dropped."""
    units = Drop.units(op.loop_sizes)
    if not units or len(op.results) != 1:
        return units
    if isinstance(op, linalg.FillOp):  # of which each user that drops dims makes a copy at its own rank
        for user in op.result.users:
            if _initializes(op.result, user):
                raise NoMatch(f"it has the rank of the '{user.name}' that it initializes")
        return units
    if op.result.use_count > _MOST_USERS:
        return units
    ways = [_dims_lost_on_the_way(op.result, user) for user in _readers(op.result)]
    if not ways or None in ways:
        return units
    indexed_by = op.indexing_maps[-1].positions
    shared = Drop([loop for loop in units if all(loop in [indexed_by[dim] for dim in lost or ()] for lost in ways)])
    if not shared:
        raise NoMatch("it has the rank of the convolution or contraction that it initializes")
    return shared
