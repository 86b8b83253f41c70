"""Writing a new tensor over one that is no longer needed.

MLIR frees a function's buffers at its end, so a network would touch new pages in each layer, which can take a third
of its time. A dead tensor only goes to a nest that writes all of it, so the values never depend on this.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...dialects import linalg, scf, tensor, vector
from ...dialects._reshapes import Reshape
from ...dialects._storage import are_stored_alike, storage_of
from ...ir import Block, Operation, Value
from ...rewrite import Rewriter
from ...types.interning import Type
from ...types.shaped import RankedTensorType
from ..views import collapse, expand

_PLAIN_USERS = linalg.StructuredOp, scf.ForOp, vector.TransferOp, tensor.ExtractOp, tensor.InsertOp, Reshape


@dataclass(eq=False)
class _Life:
    """A tensor with all its views and updates. `last` is the latest of those that is all of it."""

    allocation: Operation
    made: RankedTensorType
    start: int
    end: int
    last: Value


def reuse_tensors(allocations: Sequence[Operation]) -> bool:
    """Put a dead tensor of as many elements in the place of each allocation that has one. Returns whether any had."""
    changed, candidates = False, set(allocations)
    for block in filter(None, dict.fromkeys(op.block for op in allocations)):
        earlier: dict[tuple[Type, int], list[_Life]] = {}
        for life in _lives(block, candidates):
            others = earlier.setdefault((life.made.element_type, life.made.element_count), [])
            if dead := [other for other in others if other.end < life.start]:
                others.remove(dead[-1])
                b = Rewriter()
                b.replace(life.allocation, _reshaped(b, dead[-1].last, life.made), author="the reuse of a tensor")
                changed = True
            others.append(life)
    return changed


def _lives(block: Block, allocations: Collection[Operation]) -> list[_Life]:
    """Those that are filled in the block itself, as a panel is not, and that no other op may keep hold of."""
    lives: dict[Value | None, _Life] = {}
    leaving: set[_Life] = set()
    for position, op in enumerate(block):
        for user in op.walk():
            for life in [lives[value] for value in user.operands if value in lives]:
                life.end = position
                if not isinstance(user, _PLAIN_USERS):
                    leaving.add(life)
        for value in op.results:
            made = value.type
            if not isinstance(made, RankedTensorType) or not made.has_static_shape or not made.rank:
                continue
            if op in allocations:
                lives[value] = _Life(op, made, position, position, value)
            elif storage_of(value) in lives:
                life = lives[value] = lives[storage_of(value)]
                if made.element_count == life.made.element_count and are_stored_alike(value, life.last):
                    life.last = value
    filled = [life for life in dict.fromkeys(lives.values()) if life.last.producer is not life.allocation]
    return [life for life in filled if life not in leaving]


def _reshaped(b: Rewriter, value: Value, made: RankedTensorType) -> Value:
    if value.type is made:
        return value
    flat = collapse(b, value, [range(value.expect(RankedTensorType).type.rank)])
    return expand(b, flat, [range(made.rank)], like=made)
