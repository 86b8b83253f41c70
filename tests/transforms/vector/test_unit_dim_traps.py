"""Each trap of the vector unit-dim passes: the values that its RIGHT line states, and the form."""

from pathlib import Path

import numpy as np
import pytest

from shapedtypes.interpreter import run
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import reduce_rank
from shapedtypes.transforms.vector import vector_drop_leading_unit_dims as leading
from shapedtypes.transforms.vector import vector_drop_transfer_unit_dims as transfers
from shapedtypes.transforms.vector import vector_drop_unit_dims as anywhere
from shapedtypes.transforms.vector import vector_flatten_transfers as flatten

from .programs import line, lines

TRAPS = Path(__file__).parents[2] / "data" / "traps"
PASSES = leading, anywhere, transfers, flatten, reduce_rank


def numbered(*shape):
    return np.arange(np.prod(shape), dtype=np.int32).reshape(shape)


def after(trap, step):
    module = parse_module((TRAPS / f"{trap}.mlir").read_text("utf-8"))
    return assert_preserved(module, step)


def results(trap, *inputs):
    """What the trap returns, which must be the same after each pass."""
    first, *others = [[value.tolist() for value in run(after(trap, step), *inputs)] for step in PASSES]
    assert others == [first] * len(others)
    return first


# fmt: off
READS = [
    # The trap, the shape of its buffer, the lanes, the pass that it is for, and how the read ends after that pass.
    ("lead-read-out-of-bounds-row", (4, 3), [[-1] * 3], leading, "<1x3>"),
    ("inner-down-to-zero-d", (4, 1), [2], transfers, "memref<4xi32, strided<[1]>>, vector<i32>"),
    ("inner-nonzero-index-on-dropped-dim", (6, 1), [[-1]] * 3, transfers, "memref<6x1xi32>, <3x1>"),
    ("xfer-mask-already-reduced", (1, 2, 3), [[0, 1, -1], [-1] * 3], transfers,
     "%k {in_bounds = [true, true]} : memref<2x3xi32, strided<[3, 1]>>, <2x3>"),
    ("xfer-masked-all-unit-dims", (1, 1), [[0]], transfers, "vector<i32>"),
    ("xfer-nonzero-index-on-kept-dim", (1, 6), [[2, 3, 4]], transfers, "memref<6xi32, strided<[1]>>, <3>"),
    ("xfer-strided-column", (4, 3), [[1], [4], [7], [10]], transfers, "strided<[3], offset: 1>>, <4>"),
    ("xfer-unit-dims-do-not-line-up", (3, 4, 1), [[[0, -1], [1, -1], [2, -1]]], transfers, "memref<3x4x1xi32>, <3x2>"),
    ("flatten-linear-index", (5, 3, 2), (12 + numbered(2, 3, 2)).tolist(), flatten,
     "[%c12], %pad {in_bounds = [true]} : memref<30xi32>, <12>"),
    ("flatten-single-element", (3, 4), [[6]], flatten, "memref<3x4xi32>, <1>"),
    ("read-inside-mask-region", (1, 4, 1), [[[0], [1], [2], [-1]]], transfers, "<4> } : <4?> -> <4>"),
]
# fmt: on


@pytest.mark.parametrize(("trap", "shape", "lanes", "step", "ending"), READS, ids=[row[0] for row in READS])
def test_a_read_gives_the_right_lanes(trap, shape, lanes, step, ending):
    assert results(trap, numbered(*shape)) == [lanes]
    assert line(after(trap, step), "vector.transfer_read").endswith(ending)


def test_the_mask_of_a_contraction_loses_the_dim_of_the_dropped_iterator():
    a, b, acc = numbered(2, 4), 1 + numbered(4, 1), 100 + numbered(1, 2)
    assert results("lead-contract-mask-dim-order", a, b, acc) == [(acc + (a[:, :3] @ b[:3]).T).tolist()]
    module = after("lead-contract-mask-dim-order", leading)
    assert line(module, "vector.constant_mask").endswith("[2, 3] : <2x4?>")


def test_a_transpose_of_one_element_passes_it_through():
    assert results("transpose-all-unit-dims", np.float32([[[5]]]), np.float32([[[2]]])) == [[[[3.0]]]]
    assert not lines(after("transpose-all-unit-dims", anywhere), "vector.transpose")


@pytest.mark.parametrize("step", PASSES)
def test_a_scalable_one_keeps_a_row_for_each_vscale(step):
    module, a, b, out = after("lead-contract-scalable-one", step), numbered(16, 3), numbered(3, 2), numbered(16, 2)
    expected = out.copy()
    expected[:2] += a[:2] @ b
    run(module, a, b, out, vscale=2)
    assert out.tolist() == expected.tolist()
    assert line(module, "vector.contract").endswith("into <[1]x2>")


def test_a_scalable_dim_stays_scalable():
    module, source, target = after("inner-keeps-scalable-flag", transfers), 1 + numbered(32, 1), 0 * numbered(32, 1)
    run(module, source, target, vscale=2)
    assert target.ravel().tolist() == [1, 2, 3, 4] + [0] * 28
    assert line(module, "vector.transfer_read").endswith(", <[2]>")
    assert ": <[2]>, " in line(module, "vector.transfer_write")


@pytest.mark.parametrize("step", [transfers, flatten, reduce_rank])
def test_a_write_keeps_its_mask(step):
    module, target = after("xfer-write-keeps-mask", step), numbered(5, 1)
    run(module, target, 10 + numbered(5, 1))
    assert target.ravel().tolist() == [10, 11, 2, 3, 4]
    assert ": <5>, memref<5xi32" in line(module, "vector.transfer_write")
