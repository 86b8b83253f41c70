"""Rules for the vectors that loops carry. The casts at both ends of a body cancel with those of the ops in it."""

from __future__ import annotations

from collections.abc import Sequence

from ...dialects import scf
from ...dialects.vector.common import shape_of, type_of
from ...ir import Block, Builder, Region, Value
from ...rewrite import NoMatch
from .._bodies import splice
from ..dropping import narrow, narrow_carried, recast
from .narrowing import Narrower, Outcome


def narrow_for(op: scf.ForOp, b: Narrower) -> Outcome:
    """
    %r = scf.for ... iter_args(%x = %v) -> vector<4x1x8xf32> { ... }
    ->
    %f = scf.for ... iter_args(%x = %v4x8) -> vector<4x8xf32> { ... }
    %r = vector.shape_cast %f : vector<4x8xf32> to vector<4x1x8xf32>
    """
    return narrow_carried(b, op, [b.picked(shape_of(init)) for init in op.inits])


def narrow_while(op: scf.WhileOp, b: Narrower) -> Outcome:
    """
    %r = scf.while (%x = %v) : (vector<1x8xf32>) -> vector<8x1xf32> { ... } do { ... }
    ->
    %w = scf.while (%x = %v8) : (vector<8xf32>) -> vector<8xf32> { ... } do { ... }
    %r = vector.shape_cast %w : vector<8xf32> to vector<8x1xf32>
    """
    if not any(b.picked(shape_of(value)) for value in (*op.inits, *op.results)):
        return NoMatch("it carries no vector with a unit dim that can go")

    # The two ends of each edge have one type, and so lose the same dims.
    def narrowed(where: Builder, values: Sequence[Value]) -> list[Value]:
        return [narrow(where, value, b.picked(shape_of(value))) for value in values]

    def rebuilt(old: Block) -> Region:
        new = Block([b.picked(shape_of(v)).type(type_of(v)) if shape_of(v) else v.type for v in old.arguments])
        pairs = zip(new.arguments, old.arguments, strict=True)
        passed = splice(new, old, [recast(new, value.named(like.name), like.type) for value, like in pairs])
        new.add(old.terminator.retyped(narrowed(new, passed), ()))
        return Region(new)

    loop = op.replace(inits=narrowed(b, op.inits), before=rebuilt(op.before.block), after=rebuilt(op.after.block))
    return b.finish(loop)
