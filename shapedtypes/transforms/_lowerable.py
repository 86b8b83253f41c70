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

from ..dialects._mislowered import Fault, Overwrites, faults_among, lasting_faults
from ..ir import Builder, CallSiteLocation, FusedLocation, Location, Operation, Value
from ..ir.nesting import uses_itself
from ..rewrite import NoMatch, Rewriter
from ..rewrite.greedy import rewritable_ops

_Faults: TypeAlias = Mapping[Location, Collection[Fault]]
_INHERITED: ContextVar[_Faults] = ContextVar("inherited")


@contextmanager
def kept_lowerable(module: Operation) -> Iterator[list[Operation]]:
    """After the `with` block, give another form to each op that MLIR would now mislower and did not before.

    The list then holds the ops that were replaced.
    """
    replaced: list[Operation] = []
    inherited: dict[Location, list[Fault]] = {}
    for op, faults in faulty_ops(module):
        inherited.setdefault(_birthplace(op), []).extend(lasting_faults(op, faults))
    token = _INHERITED.set(inherited)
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
    tolerated = [Fault.PACKED_ROW] if (known := _INHERITED.get(None)) is None else known.get(_birthplace(op), ())
    if set(faults) <= set(tolerated) or uses_itself(op):
        raise NoMatch("MLIR needs no other form of it")
    from ._mending import mended  # which loads the dialects that it builds ops of

    return mended(b, op, tolerated, overwrites)


def _birthplace(op: Operation) -> Location:
    """What an op has in common with its copies and its replacements. A `vector.mask` stands for the op inside."""
    location = next(islice(op.walk(), 1, None), op).location
    while isinstance(location, CallSiteLocation) or (isinstance(location, FusedLocation) and location.locations):
        location = location.callee if isinstance(location, CallSiteLocation) else location.locations[0]
    return location


def faulty_ops(module: Operation) -> Iterator[tuple[Operation, list[Fault]]]:
    return faults_among(rewritable_ops([module]))
