"""Keeping the stack bounded when a body is copied out of the function or loop that freed its `alloca`s."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from ..dialects import func, memref
from ..dialects._declared import declared_class
from ..ir import AUTOMATIC_ALLOCATION_SCOPE, RUNS_ONE_REGION, Operation, UnregisteredOp
from ..rewrite import NoMatch
from ..types.interning import Type
from ..types.scalars import ComplexType, FloatType, IndexType, IntegerType
from ..types.shaped import MemRefType, VectorType
from ._graphs import postorder

MOST_STACK_BYTES = 1 << 16


def _is_scope(op: Operation) -> bool:
    return AUTOMATIC_ALLOCATION_SCOPE in declared_class(op).traits


def _frees_once_lowered(op: Operation) -> bool:
    """Not every scope does: MLIR lowers loops to plain branches, and nothing says how a user's op is lowered."""
    return issubclass(declared_class(op), func.FuncOp | memref.AllocaScopeOp)


def stack_bytes(op: Operation, frees: Callable[[Operation], bool] = _frees_once_lowered) -> float:
    """How much stack one run of an op's regions takes, apart from what an inner op `frees`. It may be infinite."""
    total = 0.0
    for inner in _unframed(op, frees):
        if isinstance(inner, memref.AllocaOp):
            size = _bytes(inner.result_type) + (inner.alignment or 0)
            total += math.inf if _may_repeat(inner, within=op) else size
        elif isinstance(inner, UnregisteredOp) and inner.name.endswith(".alloca"):
            return math.inf
    return total


def check_stack(place: Operation, moved: float, held: float = 0) -> None:
    """Raise `NoMatch` unless `moved` bytes can be allocated at `place`, in a frame that was given `held` already."""
    if not moved:
        return
    if _may_repeat(place):
        raise NoMatch("its stack allocation would be repeated, and not freed in between")
    if moved + held > MOST_STACK_BYTES:
        raise NoMatch(f"it may leave more than {MOST_STACK_BYTES:,} bytes allocated on the stack")


def check_loop_stack(loop: Operation, trips: int) -> None:
    """The same for this many copies of a loop's body in its place."""
    if trips:
        check_stack(loop, stack_bytes(loop, _is_scope) * trips)


def _unframed(op: Operation, frees: Callable[[Operation], bool]) -> Iterator[Operation]:
    for region in op.regions:
        for block in region.blocks:
            for inner in block:
                yield inner
                if inner.regions and not frees(inner):
                    yield from _unframed(inner, frees)


def _may_repeat(op: Operation, within: Operation | None = None) -> bool:
    """Whether it may run twice in one run of `within`, or of the function or scope around it. With neither, it may."""
    parent = op.parent
    if parent is None or _is_on_cycle(op):
        return True
    if parent is within or isinstance(parent, func.FuncOp | memref.AllocaScopeOp):
        return False
    return RUNS_ONE_REGION not in parent.traits or _may_repeat(parent, within)


def _is_on_cycle(op: Operation) -> bool:
    block = op.block
    if block is None or block.region is None or block is block.region.blocks[0]:
        return False
    graph = {each: each.terminator.successors for each in block.region.blocks}
    return any(block in graph[reached] for reached in postorder(graph, block, set()))


def _bytes(held: Type) -> float:
    """At least what it takes in memory, where a size may be padded to a power of two."""
    if isinstance(held, IntegerType | IndexType | FloatType):
        return 1 << max(0, (held.width - 1).bit_length() - 3)
    if isinstance(held, ComplexType):
        return 2 * _bytes(held.element_type)
    if not isinstance(held, MemRefType | VectorType) or getattr(held, "layout", None):
        return math.inf
    count = math.prod([float(size) if isinstance(size, int) else math.inf for size in held.shape if size != 0])
    return count * _bytes(held.element_type) * (2 if isinstance(held, VectorType) else 1)
