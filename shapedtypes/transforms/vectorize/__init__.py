"""`--vectorize-convs`: convolutions, pools and matmuls become `scf.for` loops around 1-D vector ops.

    matching, neighbours    which ops qualify, and which of the ops around one it takes in
    nest                    all of those as one nest of loops over operands with linear indices, at its lowest rank
    choosing, costs         a loop for the lanes and another for a tile of accumulators, by a model of a core
    schedule, tiling        that choice, and the loops over its tiles
    panels                  packing an input whose lanes lie apart
    kernel, moves           the work on one tile, and the way of its vectors to and from memory
    overlap, reuse          the test that buffers lie apart, and the reuse of dead tensors

`convs` puts them together.
"""

from .convs import vectorize_conv_patterns, vectorize_convs

__all__ = ["vectorize_conv_patterns", "vectorize_convs"]
