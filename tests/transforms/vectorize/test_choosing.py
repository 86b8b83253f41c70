"""The tiles that the model chooses, for layers at their real sizes. Nothing is run."""

from collections import Counter

import pytest

from shapedtypes.dialects import scf, vector
from shapedtypes.transforms.vectorize.schedule import even_runs

from .programs import AVX2, choices, layer

TARGETS = [{"vector_bits": 128, "registers": 32}, AVX2, {"vector_bits": 512, "registers": 32}]
LAYERS = [
    layer("conv_2d_nchw_fchw", {"c": 96, "f": 160, "h": 35, "w": 35}, [3, 3]),
    layer("conv_2d_nchw_fchw", {"c": 320, "f": 320, "h": 5, "w": 5}, [3, 3], [2, 2]),
    layer("conv_2d_nhwc_hwcf", {"c": 48, "f": 64, "h": 30, "w": 30}, [5, 5]),
    layer("conv_1d_nwc_wcf", {"c": 200, "f": 1000, "w": 77}, [1]),
]


@pytest.mark.parametrize("target", TARGETS, ids=["NEON", "AVX2", "AVX-512"])
@pytest.mark.parametrize("text", LAYERS, ids=range(len(LAYERS)))
def test_whole_vectors_hide_the_latency_and_fit_the_registers(text, target):
    _, module = choices(text, **target)
    tiles = [
        op.result_types
        for op in module.walk(scf.ForOp)
        if list(op.walk(vector.FMAOp)) and "vector" in str(op.result_types[0])
    ]
    assert 8 <= len(max(tiles, key=len)) <= target["registers"] - 2
    assert tiles[0][0].element_count * 32 == target["vector_bits"]


def test_no_tile_has_so_many_writes_that_mlir_takes_minutes_to_bufferize_it():
    text = layer("conv_2d_nhwc_fhwc", {"c": 64, "f": 64, "h": 20, "w": 20}, [3, 3], elements=("i8", "i32"))
    _, module = choices(text, **TARGETS[-1])
    writes = Counter(op.block for op in module.walk(vector.TransferWriteOp))
    assert 0 < max(writes.values()) <= 100


@pytest.mark.parametrize(("width", "lanes"), [(7, "d1"), (64, "d3")])
def test_the_lanes_of_a_narrow_image_are_its_channels(width, lanes):
    (said,), _ = choices(layer("conv_2d_nchw_fchw", {"c": 8, "f": 32, "h": width, "w": width}, [3, 3]), **AVX2)
    assert f"xf32> along {lanes}" in said


def test_rows_that_follow_each_other_in_memory_are_one_loop():
    _, module = choices(layer("conv_2d_nchw_fchw", {"c": 64, "f": 6, "h": 14, "w": 14}), **AVX2)
    assert "tensor<64x196xf32>" in str(module)


@pytest.mark.parametrize("unit", [1, 4])
def test_runs_cover_a_loop_exactly_with_no_larger_tile(unit):
    for total in range(1, 60):
        for size in range(unit, 6 * unit, unit):
            runs = even_runs(total, size, unit)
            covered = [run.start + n for run in runs for n in range(run.tiles * run.size)]
            assert covered == list(range(total)) and all(0 < run.size <= size for run in runs)
