"""Rules for the vectors that loops carry. The casts at both ends of a body cancel with those of the ops in it."""

from __future__ import annotations

from ...dialects import scf
from ...dialects.vector.common import shape_of
from ..dropping import narrow_carried
from .narrowing import Narrower, Outcome


def narrow_for(op: scf.ForOp, b: Narrower) -> Outcome:
    """
    %r = scf.for ... iter_args(%x = %v) -> vector<4x1x8xf32> { ... }
    ->
    %f = scf.for ... iter_args(%x = %v4x8) -> vector<4x8xf32> { ... }
    %r = vector.shape_cast %f : vector<4x8xf32> to vector<4x1x8xf32>
    """
    return narrow_carried(b, op, {init.type: b.picked(shape_of(init)) for init in op.inits})


def narrow_while(op: scf.WhileOp, b: Narrower) -> Outcome:
    """
    %r = scf.while (%x = %v) : (vector<1x8xf32>) -> vector<8x1xf32> { ... } do { ... }
    ->
    %w = scf.while (%x = %v8) : (vector<8xf32>) -> vector<8xf32> { ... } do { ... }
    %r = vector.shape_cast %w : vector<8xf32> to vector<8x1xf32>
    """
    return narrow_carried(b, op, {value.type: b.picked(shape_of(value)) for value in (*op.inits, *op.results)})
