"""The unit dims of the other named ops, which keep their names."""

from __future__ import annotations

from ...dialects import linalg
from ...dialects._sizes import ranked
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.drops import Drop
from ..dropping import narrow, widen
from .inits import loops_to_drop
from .smaller import Smaller


@pattern
def narrow_named_op(op: linalg.AnyRankOp, b: Rewriter) -> Replacement:
    """Drop the unit loops of a named op that works at any rank: transpose, broadcast, reduce, map, copy, add, ...

        linalg.transpose ins(%x : tensor<2x1x3xf32>) outs(%y : tensor<1x3x2xf32>) permutation = [1, 2, 0]
    becomes
        linalg.transpose ins(%x0 : tensor<2x3xf32>) outs(%y0 : tensor<3x2xf32>) permutation = [1, 0]

    One that starts a convolution or a contraction, as a fill or a broadcast bias does, follows the rank of that.
    """
    smaller = Smaller(op, loops_to_drop(op), (type(op), linalg.CopyOp))  # there is no transpose of rank 0
    return smaller.replacement(b) if smaller.naming else smaller.why_unnamed()


@pattern
def narrow_softmax(op: linalg.SoftmaxOp, b: Rewriter) -> Replacement:
    """Drop the unit dims other than the one that it works along.

        linalg.softmax dimension(1) ins(%x : tensor<1x4xf32>) outs(%y : tensor<1x4xf32>)
    becomes
        linalg.softmax dimension(0) ins(%x0 : tensor<4xf32>) outs(%y0 : tensor<4xf32>)
    """
    if not (drop := Drop.units(ranked(op.input).shape, ranked(op.init).shape).sparing([op.dimension])):
        return NoMatch("its operands share no unit dim, but for the one that it works along")
    given, init = narrow(b, op.input, drop), narrow(b, op.init, drop)
    made = b.add(op.replace(input=given, init=init, dimension=drop.position(op.dimension)))
    return [widen(b, new, old, drop) for new, old in zip(made.results, op.results, strict=True)]
