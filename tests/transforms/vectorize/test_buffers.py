"""On buffers the result is that of the op's own loops, whatever overlaps."""

import pytest

from shapedtypes.dialects import scf
from shapedtypes.syntax import parse_module

from ...mlir import mlir_opt
from ...running import printed_by_mlir, printed_by_us
from ..linalg.programs import function, structured
from .programs import choices, joined, layer, names, vectorized, with_main


def in_one_buffer(image, output, stride=1):
    """A convolution whose image and output are views of one buffer, at offsets that are not known to the pass."""
    x, y = "memref<11xi32, strided<[1], offset: ?>>", "memref<9xi32, strided<[?], offset: ?>>"
    return function(
        ["memref<3xi32>", "i32", "memref<40xi32>"],
        None,
        f"""%one = arith.index_cast %x1 : i32 to index
        %zero = arith.constant 0 : index
        %is_one = arith.cmpi ne, %one, %zero : index
        %at = arith.constant {image} : index
        %to = arith.constant {output} : index
        %step = arith.constant {stride} : index
        %from = arith.select %is_one, %at, %zero : index
        %x = memref.reinterpret_cast %x2 to offset: [%from], sizes: [11], strides: [1] : memref<40xi32> to {x}
        %y = memref.reinterpret_cast %x2 to offset: [%to], sizes: [9], strides: [%step] : memref<40xi32> to {y}
        linalg.conv_1d ins(%x, %x0 : {x}, memref<3xi32>) outs(%y : {y})""",
    )


PLACES = [(0, 0), (0, 1), (0, 10), (0, 11), (9, 0), (8, 0), (3, 1), (0, 20, 2), (0, 20, 0), (2, 18, -1)]


def test_views_of_one_buffer_give_the_values_of_the_op():
    text = joined([with_main(in_one_buffer(*place)) for place in PLACES])
    _, module = choices(text)
    assert "linalg.conv_1d" not in names(module)
    assert printed_by_us(str(module)) == printed_by_mlir(str(module)) == printed_by_mlir(text)


@pytest.mark.parametrize(("place", "is_tiled"), [((0, 10), False), ((0, 11), True), ((9, 0), True), ((8, 0), False)])
def test_views_that_only_touch_take_the_tiles(place, is_tiled):
    _, module = choices(with_main(in_one_buffer(*place)))
    marked = str(module).replace("} else {", '} else {\nvector.print str "plain"')
    assert ("plain" not in printed_by_us(marked)) == is_tiled


def test_a_new_buffer_needs_no_test():
    x, k, y = "memref<11xf32>", "memref<3xf32>", "memref<9xf32>"
    ops = f"""%new = memref.alloc() : {y}
    memref.copy %x2, %new : {y} to {y}
    linalg.conv_1d ins(%x0, %x1 : {x}, {k}) outs(%new : {y})
    memref.copy %new, %x2 : {y} to {y}"""
    assert not list(vectorized(function([x, k, y], None, ops)).walk(scf.IfOp))


def test_buffers_with_gaps_keep_their_values():
    x, k, y = (
        "memref<5x3xf32, strided<[1, 7], offset: 2>>",
        "memref<3x9xf32, strided<[20, 2]>>",
        "memref<5x9xf32, strided<[1, 6]>>",
    )
    vectorized(structured("linalg.matmul", x, k, y))


def test_a_panel_is_freed_and_mlir_can_still_free_the_rest():
    module = vectorized(layer("conv_2d_nhwc_fhwc", {"f": 9, "c": 4, "h": 3, "w": 4}, kind="memref"))
    assert names(module).count("memref.alloc") == names(module).count("memref.dealloc") > 0
    freed = parse_module(mlir_opt(str(module), "--buffer-deallocation-pipeline"))
    assert names(freed).count("memref.dealloc") == names(module).count("memref.dealloc")
