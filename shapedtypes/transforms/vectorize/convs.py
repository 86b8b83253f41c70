"""The pattern and the pass: from an op and its neighbours to a nest, and from the nest to loops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...dialects import arith, bufferization, linalg, scf, tensor
from ...dialects._storage import is_carried
from ...ir import Block, Builder, Operation, Region, Value
from ...rewrite import NoMatch, Pattern, Replacement, Rewriter, apply_patterns, pattern
from ...types.affine import AffineDim
from ...types.dims import DYNAMIC
from ...types.shaped import RankedTensorType
from .._lowerable import kept_lowerable
from .._notes import note_choice
from .choosing import Target, best_schedule
from .costs import cycles
from .matching import is_candidate, why_left
from .neighbours import chain_to, is_read_in_any_order, nest_of
from .nest import Access, Nest, at_former_rank, at_lowest_rank
from .overlap import add_are_apart
from .reuse import reuse_tensors
from .schedule import Schedule
from .tiling import add_scheduled

_Root = linalg.StructuredOp | tensor.CollapseShapeOp | tensor.ExpandShapeOp


def vectorize_convs(module: Operation, *, vector_bits: int = 512, registers: int = 32) -> None:
    """Turn convolutions, pools and matmuls into loops around 1-D vector ops, in tiles that fill the registers.

    The options are the width and the number of the target's vector registers. The defaults are those of AVX-512.
    """
    patterns = vectorize_conv_patterns(vector_bits=vector_bits, registers=registers)
    given = set(module.walk(bufferization.AllocTensorOp))
    with kept_lowerable(module):
        apply_patterns(module, patterns)
        if reuse_tensors([op for op in module.walk(bufferization.AllocTensorOp) if op not in given]):
            apply_patterns(module)


def vectorize_conv_patterns(*, vector_bits: int = 512, registers: int = 32) -> tuple[Pattern, ...]:
    """The patterns of `vectorize_convs` for a target."""
    target = Target(vector_bits, registers)

    @pattern
    def vectorize_conv(op: _Root, b: Rewriter) -> Replacement:
        """Vectorize a convolution, pool or contraction, together with the elementwise ops that follow it.

            linalg.conv_1d ins(%x, %k : tensor<66xf32>, tensor<3xf32>) outs(%init : tensor<64xf32>)
        becomes
            scf.for %tile                               // reads its vectors of %init, and writes the sums
              scf.for %p iter_args(%sum0, %sum1)        // broadcasts %k[%p], and reads two vectors of %x
                vector.fma %x0, %kp, %sum0 : vector<8xf32>
        """
        if isinstance(op, linalg.StructuredOp) and is_candidate(op) and (reason := why_left(op)):
            note_choice(op, f"left, since {reason}")
            return NoMatch(reason)
        if not (chain := chain_to(op)):
            return NoMatch("it is no convolution, pool or contraction, and does not follow one")
        for user in op.results[0].users if op.results else ():
            if op in chain_to(user):
                return NoMatch(f"it is vectorized together with the '{user.name}' that takes its result")
        b.merges(*chain[:-1])
        try:
            nest = nest_of(b, chain, target)
            if not op.results:
                return _on_buffers(b, nest, target, op)
            filled = _on_tensors(b, nest, target, chain[0])
            if isinstance(op, linalg.StructuredOp) and is_carried(op.inits[0]):
                return linalg.CopyOp(filled, op.inits[0])
            return filled
        except NoMatch as refusal:  # from a reshape, whose size may overflow
            note_choice(chain[0], f"left, since {refusal.reason}")
            raise

    return (vectorize_conv,)


def _add_tiled(b: Builder, nest: Nest, target: Target, op: Operation) -> Value:
    lowest = at_lowest_rank(b, nest)
    schedule = best_schedule(lowest, target)
    result = at_former_rank(b, add_scheduled(b, lowest, schedule, target), lowest, nest)
    note_choice(op, schedule.describe(lowest))
    return result


def _on_tensors(b: Builder, nest: Nest, target: Target, op: Operation) -> Value:
    """Fill a new tensor. If no user minds, its channels may go last: each then reads past the transpose back."""
    dims = list(range(len(nest.output.indices)))

    def cost(order: Sequence[int]) -> float:
        scratch = Block()
        lowest = at_lowest_rank(scratch, replace(nest, output=_new_output(scratch, nest, order)))
        return cycles(lowest, best_schedule(lowest, target))

    may_turn = is_read_in_any_order(nest.output.value) and not is_carried(nest.output.value)
    channels = _channel_dims(nest) if may_turn else []
    orders = [[*dims[:dim], *dims[dim + 1 :], dim] for dim in channels if dim != dims[-1]]
    order = min([dims, *orders], key=cost) if orders else dims
    filled = _add_tiled(b, replace(nest, output=_new_output(b, nest, order)), target, op)
    if order == dims:
        return filled
    return b.add(linalg.TransposeOp(filled, _new_output(b, nest, dims).value, [*map(order.index, dims)])).result


def _channel_dims(nest: Nest) -> list[int]:
    """The dims of the output along which no window slides."""
    sliding = {loop for access in nest.inputs for index in access.factors if len(index) > 1 for loop in index}
    return [dim for dim, index in enumerate(nest.output.factors) if index.keys() & set(nest.parallel) - sliding]


def _new_output(b: Builder, nest: Nest, order: Sequence[int]) -> Access:
    """Add a tensor like the nest's output, with its dims in this order.

    It is no `tensor.empty`, whose reshapes fold, so that MLIR would have to copy a result that is returned.
    """
    made = nest.output.value.expect(RankedTensorType).type.builder().permute(order).build()
    indices = tuple(nest.output.indices[dim] for dim in order)
    sizes = [nest.sizes[index.position] if isinstance(index, AffineDim) else 1 for index in indices]
    unstated = [size for size, stated in zip(sizes, made.shape, strict=True) if stated is DYNAMIC]
    values = [arith.constant(b, size) if isinstance(size, int) else size for size in unstated]
    return Access(b.add(bufferization.AllocTensorOp(made, values)).result, indices)


def _on_buffers(b: Builder, nest: Nest, target: Target, op: Operation) -> Sequence[Value]:
    """Update the init in place: in tiles if nothing overlaps it, and else one point after the other."""
    are_apart = add_are_apart(b, nest.output.value, [access.value for access in nest.inputs])
    if are_apart.constant_int:
        _add_tiled(b, nest, target, op)
        return ()
    tiled, plain = Block(), Block()
    _add_tiled(tiled, nest, target, op)
    add_scheduled(plain, nest, Schedule.plain(nest), target)
    for block in tiled, plain:
        block.add(scf.YieldOp([]))
    b.add(scf.IfOp(are_apart, Region(tiled), Region(plain)))
    return ()
