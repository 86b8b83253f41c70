"""The unit dims of the other named ops, which keep their names."""

from __future__ import annotations

from functools import partial

from ...dialects import linalg
from ...dialects._sizes import ranked
from ...dialects.linalg.elementwise import _BinaryOp, _UnaryOp
from ...ir import Builder, Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from .loops import Plan, body_without, carry_out, plan_for, require_plain_maps, unit_loops
from .operands import narrow, renumbered, unit_dims, widen

_Pointwise = _UnaryOp | _BinaryOp | linalg.SelectOp | linalg.ElementwiseOp | linalg.MapOp
_AnyRank = _Pointwise | linalg.TransposeOp | linalg.BroadcastOp | linalg.ReduceOp


def _remake(op: linalg.StructuredOp, plan: Plan, operands: list[Value]) -> linalg.StructuredOp:
    """The same kind of op on these operands, with the fields that give it the plan's maps."""
    count, read = len(op.inputs), plan.maps[0].positions
    inputs, inits, loops = operands[:count], operands[count:], range(plan.maps[0].num_dims)
    match op:
        case linalg.TransposeOp() if not loops:  # MLIR's verifier crashes on a transpose of rank 0
            if "cast" in op.attributes:
                raise NoMatch("its attribute 'cast' would mean something to a 'linalg.copy'")
            return linalg.CopyOp(inputs[0], inits[0], attributes=op.attributes)
        case linalg.TransposeOp():
            return op.replace(input=inputs[0], init=inits[0], permutation=[read.index(loop) for loop in loops])
        case linalg.BroadcastOp():
            return op.replace(input=inputs[0], init=inits[0], dimensions=[loop for loop in loops if loop not in read])
        case linalg.ElementwiseOp():
            if not plan.maps[-1].is_permutation:
                raise NoMatch("its init would not have a dim for each loop")
            return op.replace(inputs=inputs, init=inits[0], indexing_maps=plan.maps)
        case linalg.MapOp():
            return op.replace(inputs=inputs, init=inits[0], body=body_without(op, plan.loops))
        case linalg.ReduceOp():
            summed = [loop for loop in loops if loop not in plan.maps[-1].positions]
            return op.replace(inputs=inputs, inits=inits, dimensions=summed, body=body_without(op, plan.loops))
    return op.retyped(operands, [init.type for init in inits] if op.results else [])


def without_unit_loops(b: Builder, op: linalg.StructuredOp) -> list[Value]:
    """Add the same op without its unit loops, for a kind of op that works at any rank."""
    plan = plan_for(op, unit_loops(op))
    require_plain_maps(op, plan)
    return carry_out(b, op, plan, partial(_remake, op, plan))


@pattern
def narrow_named_op(op: _AnyRank, b: Rewriter) -> Replacement:
    """Drop the unit loops of a named op that works at any rank: transpose, broadcast, reduce, map, copy, add, ...

        linalg.transpose ins(%x : tensor<2x1x3xf32>) outs(%y : tensor<1x3x2xf32>) permutation = [1, 2, 0]
    becomes
        linalg.transpose ins(%x0 : tensor<2x3xf32>) outs(%y0 : tensor<3x2xf32>) permutation = [1, 0]
    """
    return without_unit_loops(b, op)


@pattern
def narrow_softmax(op: linalg.SoftmaxOp, b: Rewriter) -> Replacement:
    """Drop the unit dims other than the one that it works along.

        linalg.softmax dimension(1) ins(%x : tensor<1x4xf32>) outs(%y : tensor<1x4xf32>)
    becomes
        linalg.softmax dimension(0) ins(%x0 : tensor<4xf32>) outs(%y0 : tensor<4xf32>)
    """
    written = ranked(op.init).shape
    if not (dims := [dim for dim in unit_dims(ranked(op.input).shape) if written[dim] == 1 and dim != op.dimension]):
        return NoMatch("its operands share no unit dim, but for the one that it works along")
    given, init = narrow(b, op.input, dims), narrow(b, op.init, dims)
    made = b.add(op.replace(input=given, init=init, dimension=renumbered(op.dimension, dims)))
    return [widen(b, new, old, dims) for new, old in zip(made.results, op.results, strict=True)]
