"""The frame of every pass, which sees to it that MLIR can still compile what it could compile before.

An op may become one that MLIR mislowers though no pattern touched it: its index turns into a constant, or it comes to
stand next to another. So the ops are looked at once more when the pass is done. What MLIR mislowered in the
input stays as it is, since it may be meant for another lowering, as rows of packed elements are.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from typing import TypeAlias

from ..dialects._mislowered import Fault, Overwrites, faults_among, is_padded, lasting_faults
from ..ir import Builder, CallSiteLocation, FusedLocation, Location, Operation, Value
from ..ir.nesting import uses_itself
from ..rewrite import NoMatch, Rewriter
from ..rewrite.greedy import rewritable_ops
from ..types.shaped import element_type_of

_Lineage: TypeAlias = tuple[type[Operation], bool, Location]
"""What copies and replacements keep of an op: its class, whether its elements are padded, and its birthplace."""
_Faults: TypeAlias = Mapping[Operation | _Lineage, Collection[Fault]]
_INHERITED: ContextVar[_Faults] = ContextVar("inherited")


@contextmanager
def kept_lowerable(module: Operation) -> Iterator[list[Operation]]:
    """After the `with` block, give another form to each op that MLIR would now mislower and did not before.

    The list then holds the ops that were replaced.
    """
    replaced: list[Operation] = []
    token = _INHERITED.set(_present_faults(module))
    try:
        yield replaced
        overwrites = Overwrites()
        for op, faults in list(faulty_ops(module)):
            with suppress(NoMatch):  # also for a base that has no views, or an index that is out of bounds
                b = Rewriter()
                b.replace(op, mended_if_worse(b, op, faults, overwrites), author=f"the mending of '{op.name}'")
                replaced.append(op)
    finally:
        _INHERITED.reset(token)


def mended_if_worse(
    b: Builder, op: Operation, faults: Collection[Fault], overwrites: Overwrites | None = None
) -> Sequence[Value]:
    """Add what stands for an op with these faults. Raises `NoMatch` if it had them all when the pass began."""
    # Packed rows are sound where all accesses pack them. Only a pass can tell that one has newly come about.
    known = _INHERITED.get(None)
    tolerated = [Fault.PACKED_ROW] if known is None else known.get(op, known.get(_lineage(op), ()))
    if set(faults) <= set(tolerated) or uses_itself(op):
        raise NoMatch("MLIR needs no other form of it")
    from ._mending import mended  # which loads the dialects that it builds ops of

    return mended(b, op, tolerated, overwrites)


def _present_faults(module: Operation) -> _Faults:
    """Those of each op, and of each lineage. Where ops share one, as at `loc(unknown)`, it has those that all have."""
    own = {op: lasting_faults(op, faults) for op, faults in faulty_ops(module)}
    shared = {_lineage(op): faults for op, faults in own.items()}
    kinds = {kind for kind, _, _ in shared}
    for op in rewritable_ops([module]) if own else ():
        if type(_leader(op)) in kinds and (lineage := _lineage(op)) in shared:
            shared[lineage] = shared[lineage].intersection(own.get(op, ()))
    return dict([*own.items(), *shared.items()])


def _leader(op: Operation) -> Operation:
    """A `vector.mask` stands for the op inside."""
    return next(islice(op.walk(), 1, None), op)


def _lineage(op: Operation) -> _Lineage:
    leader = _leader(op)
    location = leader.location
    while isinstance(location, CallSiteLocation) or (isinstance(location, FusedLocation) and location.locations):
        location = location.callee if isinstance(location, CallSiteLocation) else location.locations[0]
    return type(leader), any(is_padded(element_type_of(first)) for first in leader.operand_types[:1]), location


def faulty_ops(module: Operation) -> Iterator[tuple[Operation, list[Fault]]]:
    return faults_among(rewritable_ops([module]))
