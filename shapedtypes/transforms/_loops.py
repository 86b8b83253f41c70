"""Turning the loops of a structured op into loops of `scf`."""

from __future__ import annotations

from ..dialects import linalg
from ..dialects.linalg.loops import loop_sources
from ..ir import Builder, Value
from ..types.dims import DYNAMIC
from .views import size_of


def trip_count(b: Builder, op: linalg.StructuredOp, loop: int) -> int | Value:
    if (size := op.loop_sizes[loop]) is not DYNAMIC:
        return size
    number, dim = loop_sources(tuple(op.indexing_maps))[loop][0]
    return size_of(b, op.operands[number], dim)
