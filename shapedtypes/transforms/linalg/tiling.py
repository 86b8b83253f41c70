"""A convolution or pool with any window, as loops around the 1-D op."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from ...dialects import linalg, scf
from ...dialects.linalg.loops import loop_sources
from ...ir import Block, Builder, Effect, Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.dims import DYNAMIC
from ..views import size_of
from .convolutions import Downscaled, Point, spatial_dims

_Step = Callable[[Builder, Sequence[Value], Point], Sequence[Value]]
"""Adds ops that update some inits at a point, and returns the new tensors; nothing, for buffers."""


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
    smaller = Downscaled(op, dims)
    outputs = {dim.output: _trip_count(b, op, dim.output) for dim in dims}
    windows = {dim.window: _trip_count(b, op, dim.window) for dim in dims}

    def one_row(b: Builder, inits: Sequence[Value], at: Point) -> Sequence[Value]:
        rows = _nest(b, smaller.take_rows(b, inits, at), at, windows, smaller.compute, carries=bool(op.results))
        return smaller.put_rows(b, rows, inits, at)

    return _nest(b, op.inits, {}, outputs, one_row, carries=bool(op.results))


def _trip_count(b: Builder, op: linalg.StructuredOp, loop: int) -> int | Value:
    if (size := op.loop_sizes[loop]) is not DYNAMIC:
        return size
    number, dim = loop_sources(op.indexing_maps)[loop][0]
    return size_of(b, op.operands[number], dim)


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
