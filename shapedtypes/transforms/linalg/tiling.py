"""A convolution or pool with any window, as loops around the 1-D op."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain

from ...dialects import linalg, scf
from ...dialects.linalg.loops import SpatialDim, shape_of
from ...ir import Block, Builder, Effect, Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.drops import Drop
from .._affine_scope import affine_indices
from .._loops import trip_count
from .smaller import Point, Smaller

CONVOLUTIONS = (linalg.ConvolutionOp,)
_Step = Callable[[Builder, Sequence[Value], Point], Sequence[Value]]
"""Adds ops that update some inits at a point, and returns the new tensors; nothing, for buffers."""


def spatial_dims(op: linalg.StructuredOp) -> tuple[SpatialDim, ...]:
    """The dims that the op slides a window along, outermost first. Raises `NoMatch` unless one of them could go."""
    if len(dims := op.spatial_dims) < 2:
        raise NoMatch("it has only one spatial dim" if dims else "it is not a convolution")
    if any(0 in shape_of(found) for found in op.operand_types):
        raise NoMatch("an operand has no elements, so it has no row to take")
    return dims


@pattern
def tile_conv(op: linalg.ConvolutionOp | linalg.GenericOp, b: Rewriter) -> Replacement:
    """Loop over the output and the window in every spatial dim but the last. A loop that runs once is left out.

        linalg.conv_2d ins(%x, %k : tensor<?x6xf32>, tensor<3x3xf32>) outs(%y : tensor<?x4xf32>)
    becomes
        scf.for %h = %c0 to %height step %c1 iter_args(%all = %y)       // takes row %h of %all, and puts it back
          scf.for %p = %c0 to %c3 step %c1 iter_args(%row = %all_h)     // takes row %h + %p of %x, and row %p of %k
            linalg.conv_1d ins(%x_hp, %k_p : tensor<6xf32>, tensor<3xf32>) outs(%row : tensor<4xf32>)
    """
    dims = spatial_dims(op)[:-1]
    if op.regions and any(inner.effect() is Effect.WRITE for inner in op.body.block):
        return NoMatch("its body has effects, whose order would change")
    if op.regions and any(op.walk(linalg.IndexOp)) and any(map(affine_indices, op.walk())):
        return NoMatch("its body has an affine op, to which the index of an 'scf.for' would be no symbol")
    smaller = Smaller(op, Drop(chain(*dims)), CONVOLUTIONS, "slices")
    outputs = {dim.output: trip_count(b, op, dim.output) for dim in dims}
    windows = {dim.window: trip_count(b, op, dim.window) for dim in dims}

    def one_term(b: Builder, rows: Sequence[Value], at: Point) -> Sequence[Value]:
        return smaller.compute(b, smaller.take(b, op.inputs, at, 0), rows, at)

    def one_row(b: Builder, inits: Sequence[Value], at: Point) -> Sequence[Value]:
        rows = _nest(b, smaller.take(b, inits, at), at, windows, one_term, carries=bool(op.results))
        return smaller.put(b, rows, inits, at)

    return _nest(b, op.inits, {}, outputs, one_row, carries=bool(op.results))


def _nest(
    b: Builder, inits: Sequence[Value], at: Point, counts: Mapping[int, int | Value], step: _Step, *, carries: bool
) -> Sequence[Value]:
    """`step`, inside an `scf.for` for each of the loops in `counts` that is not yet fixed."""
    loop = next((loop for loop, count in counts.items() if loop not in at and count != 1), None)
    if loop is None:
        return step(b, inits, at)

    def iteration(block: Block, index: Value, carried: Sequence[Value]) -> Sequence[Value]:
        return _nest(block, carried or inits, {**at, loop: index}, counts, step, carries=carries)

    return scf.for_loop(b, 0, counts[loop], 1, inits if carries else (), iteration)
