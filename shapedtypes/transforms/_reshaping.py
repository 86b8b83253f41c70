"""Two reshapes that do not compose into one, on tensors or on buffers, need no unit dim between them."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects._reshapes import Collapse, Expand, Reshape
from ..dialects._sizes import ranked
from ..ir import Value, VerificationError
from ..rewrite import NoMatch, Replacement, Rewriter, pattern
from ..types.drops import Drop
from ..types.errors import ShapeError
from ..types.shapes import Reassociation, unit_reassociation
from .views import drop_unit_dims

_MOST_USERS = 64  # each looks at all the others


@pattern
def narrow_between_reshapes(op: Reshape, b: Rewriter) -> Replacement:
    """Leave out the unit dims of a value that only leads from one reshape to others.

        %e = tensor.expand_shape %x [[0], [1, 2, 3]] output_shape [4, 3, 1, 2] : tensor<4x6xf32> into ...
        %y = tensor.collapse_shape %e [[0, 1, 2], [3]] : tensor<4x3x1x2xf32> into tensor<12x2xf32>
    becomes
        %e = tensor.expand_shape %x [[0], [1, 2]] output_shape [4, 3, 2] : tensor<4x6xf32> into tensor<4x3x2xf32>
        %y = tensor.collapse_shape %e [[0, 1], [2]] : tensor<4x3x2xf32> into tensor<12x2xf32>
    """
    middle, first = op.source, op.source.producer
    if not isinstance(first, Reshape) or isinstance(first, Expand) is isinstance(op, Expand):
        return NoMatch("its source is not a reshape the other way")
    if first.attributes or middle.use_count > _MOST_USERS or any(type(user) is not type(op) for user in middle.users):
        return NoMatch("the reshape before it has attributes or other users")
    dims = ranked(middle).unit_dims
    if isinstance(op, Collapse):
        dims = _spare_dims(dims, first.reassociation, op.reassociation)
    if not dims or not op.reassociation or op.shortcut():
        return NoMatch("no unit dim is there only between the two")
    narrower = op.replace(source=_made_without(b, middle, dims), reassociation=_regrouped(op, dims), location=None)
    try:
        narrower.verify()
    except (VerificationError, ShapeError):
        return NoMatch("without those dims its result would have another type")
    b.merges(first)
    return narrower


def _spare_dims(units: Sequence[int], *groupings: Reassociation) -> tuple[int, ...]:
    """As many of these dims as can go without leaving any group empty."""
    spare: set[int] = set()
    for dim in units:
        if not any({*group} <= {*spare, dim} for groups in groupings for group in groups):
            spare.add(dim)
    return tuple(sorted(spare))


def _made_without(b: Rewriter, middle: Value, dims: Sequence[int]) -> Value:
    """The result of a reshape without these unit dims, in one step from the source of that reshape."""
    narrowed = drop_unit_dims(b, middle, dims)
    detour = narrowed.producer
    if not isinstance(detour, Reshape) or detour.source is not middle:
        return narrowed
    direct = detour.shortcut()  # which does not fold if it gives a buffer another layout
    if direct is None:
        raise NoMatch("no one reshape leads to the shape without its unit dims")
    return direct if isinstance(direct, Value) else b.add(direct).results[0].named(middle.name)


def _regrouped(op: Reshape, dropped: Sequence[int]) -> list[list[int]]:
    """Its groups, for a source that has lost these unit dims."""
    groups, rank = op.reassociation, ranked(op.source).rank
    if isinstance(op, Expand):
        return [[dim for n in joined for dim in groups[n]] for joined in unit_reassociation(rank, dropped)]
    return [Drop(dropped).positions(group) for group in groups]
