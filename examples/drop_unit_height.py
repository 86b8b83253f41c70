"""A pattern of your own, with its types derived by builders.

Run it with `python examples/drop_unit_height.py`, or as a pass:
`shapedtypes-opt examples/eegnet.mlir --load examples/drop_unit_height.py --drop-unit-height --check`.
"""

from pathlib import Path

from shapedtypes import RankedTensorType, unit_reassociation
from shapedtypes.dialects import linalg, tensor
from shapedtypes.ir import Value
from shapedtypes.rewrite import NoMatch, Replacement, Rewriter, pattern
from shapedtypes.syntax import parse_file
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import put, take


def squeeze(b: Rewriter, value: Value[RankedTensorType], dim: int) -> Value[RankedTensorType]:
    """The builder keeps the element type and the encoding, which slicing `shape` by hand would lose."""
    flat = value.type.builder().drop_dim(dim).build()
    return b.add(tensor.CollapseShapeOp(value, unit_reassociation(value.type.rank, [dim]), flat)).result


@pattern
def drop_unit_height(op: linalg.Conv2DNchwFchwOp, b: Rewriter) -> Replacement:
    """Run a convolution whose window and output are one row high as a 1-D convolution."""
    image, kernel, init = (value.expect(RankedTensorType) for value in op.operands)
    if kernel.type.shape[2] != 1 or init.type.shape[2] != 1:
        return NoMatch("the window or the output is more than one row high")
    rows = take(b, image, dim=2), squeeze(b, kernel, 2), squeeze(b, init, 2)  # the image may have more rows
    conv = b.add(linalg.Conv1DNcwFcwOp(*rows, strides=op.strides[1:], dilations=op.dilations[1:]))
    return put(b, conv.result, init, dim=2)


if __name__ == "__main__":
    network = parse_file(Path(__file__).with_name("eegnet.mlir"))
    rewritten = assert_preserved(network, drop_unit_height)  # runs both, and compares their results
    for op in rewritten.walk(linalg.Conv1DNcwFcwOp):
        print(op)
