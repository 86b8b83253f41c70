"""`--linalg-downscale-conv`: a convolution or pool loses the spatial dims in which nothing slides."""

from __future__ import annotations

from itertools import chain, combinations

from ...dialects import linalg
from ...dialects._mislowered import stops_vectorizer
from ...ir import Operation
from ...rewrite import NoMatch, Replacement, Rewriter, apply_patterns, pattern
from ...types.drops import Drop
from .._lowerable import kept_lowerable
from .smaller import Smaller
from .tiling import CONVOLUTIONS, spatial_dims, tile_conv


def _choices(op: linalg.StructuredOp) -> list[Drop]:
    """The loops of the spatial dims that could go: the most first, and outer before inner. One dim always stays."""
    dims, sizes = spatial_dims(op), op.loop_sizes
    unit = [dim for dim in dims if sizes[dim.output] == sizes[dim.window] == 1]
    if not unit:
        raise NoMatch("in no spatial dim do both the window and the output have size 1")
    counts = range(min(len(unit), len(dims) - 1), 0, -1)
    return [Drop(chain(*chosen)) for count in counts for chosen in combinations(unit, count)]


@pattern
def downscale_conv(op: linalg.ConvolutionOp | linalg.GenericOp, b: Rewriter) -> Replacement:
    """Drop the spatial dims whose window and output have size 1, down to one dim. Only row 0 of the image is read.

        linalg.conv_2d ins(%x, %k : tensor<?x6xf32>, tensor<1x3xf32>) outs(%y : tensor<1x4xf32>)
    becomes
        %x0 = tensor.extract_slice %x[0, 0] [1, 6] [1, 1] : tensor<?x6xf32> to tensor<6xf32>  // and %k0, %y0
        %row = linalg.conv_1d ins(%x0, %k0 : tensor<6xf32>, tensor<3xf32>) outs(%y0 : tensor<4xf32>)
        tensor.insert_slice %row into %y[0, 0] [1, 4] [1, 1]

    The result is a named op where one means exactly the same, and else a `linalg.generic`.
    """
    return Smaller(op, _choices(op)[0], CONVOLUTIONS, "slices").replacement(b)


@pattern
def downscale_conv_to_named(op: linalg.ConvolutionOp | linalg.GenericOp, b: Rewriter) -> Replacement:
    """Like `downscale_conv`, but only as far as there is a named op, for later stages that look for one by name.

        linalg.conv_3d_ndhwc_dhwcf_q ... outs(%y : tensor<1x1x1x4x8xi32>)
    becomes
        %y0 = tensor.collapse_shape %y [[0], [1, 2], [3], [4]]
        linalg.conv_2d_nhwc_hwcf_q ... outs(%y0 : tensor<1x1x4x8xi32>)  // no named 1-D op is quantized

    It reshapes where it can, as the other rank reductions do, so that the reshapes between two layers cancel.
    """
    reason = "no named op of a lower rank means the same"
    for loops in _choices(op):
        smaller = Smaller(op, loops, CONVOLUTIONS, "either")
        if smaller.naming and stops_vectorizer(smaller.naming.cls.name, op.operand_types):
            reason = f"MLIR's vectorizer would fail on the '{smaller.naming.cls.name}' that means the same"
        elif smaller.naming:
            return smaller.replacement(b)
    return NoMatch(reason)


DOWNSCALE_CONV_PATTERNS = (downscale_conv,)
DOWNSCALE_CONV_TO_NAMED_PATTERNS = (downscale_conv_to_named,)
TILE_CONV_PATTERNS = (downscale_conv, tile_conv)


def linalg_downscale_conv(module: Operation, *, tile: bool = False) -> None:
    """Run convolutions and pools at a lower rank where a spatial dim has a window and an output of size 1.

    With `tile`, any other becomes `scf.for` loops around a 1-D op.
    """
    with kept_lowerable(module):
        apply_patterns(module, TILE_CONV_PATTERNS if tile else DOWNSCALE_CONV_PATTERNS)
