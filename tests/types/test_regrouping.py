"""`split_dim`, `merge_dims`, `reshape` and new unit dims, against NumPy's views and MLIR's verifier."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapedtypes import (
    DYNAMIC,
    MemRefType,
    PositionError,
    RankedTensorType,
    Scalable,
    ShapeError,
    StridedLayout,
    f32,
    parse_type,
    unit_reassociation,
)

from ..mlir import mlir_each
from .test_builder_models import array_of, static_buffers


# fmt: off
@pytest.mark.parametrize(("source", "change", "expected"), [
    ("tensor<2x6xf32>", lambda b: b.split_dim(1, 2, None), "tensor<2x2x3xf32>"),
    ("tensor<2x6xf32>", lambda b: b.split_dim(-1, [None, np.int64(2), 1]), "tensor<2x3x2x1xf32>"),
    ("tensor<?xf32>", lambda b: b.split_dim(0, None, 4), "tensor<?x4xf32>"),
    ("tensor<?xf32>", lambda b: b.split_dim(0, DYNAMIC, DYNAMIC), "tensor<?x?xf32>"),
    ("tensor<0xf32>", lambda b: b.split_dim(0, None, 4), "tensor<0x4xf32>"),
    ('tensor<2x3x4xf32, "tag">', lambda b: b.merge_dims(1, 2), 'tensor<2x12xf32, "tag">'),
    ("tensor<2x?x4xf32>", lambda b: b.merge_dims(range(3)), "tensor<?xf32>"),
    ("tensor<2x3xf32>", lambda b: b.merge_dims(-2, -1), "tensor<6xf32>"),
    ("tensor<?x4xf32>", lambda b: b.reshape([None, 2, 2]), "tensor<?x2x2xf32>"),
    ("tensor<1x1xf32>", lambda b: b.reshape([]), "tensor<f32>"),
    ("tensor<4x6xf32>", lambda b: b.reshape(2, None), "tensor<2x12xf32>"),
    ("tensor<4x6xf32>", lambda b: b.reshape(None), "tensor<24xf32>"),
    ("tensor<0x3xf32>", lambda b: b.reshape([5, 0]), "tensor<5x0xf32>"),
    ("vector<[8]xf32>", lambda b: b.split_dim(0, 2, None), "vector<2x[4]xf32>"),
    ("vector<[8]xf32>", lambda b: b.split_dim(0, None, Scalable(2)), "vector<4x[2]xf32>"),
    ("vector<2x[4]xf32>", lambda b: b.merge_dims(0, 1), "vector<[8]xf32>"),
    ("vector<2x[2]x[4]xf32>", lambda b: b.reshape([Scalable(4), None]), "vector<[4]x[4]xf32>"),
    ("memref<4x?xf32, 3>", lambda b: b.merge_dims(0, 1), "memref<?xf32, 3>"),
    ("memref<2x6xf32, strided<[20, 2], offset: ?>>", lambda b: b.split_dim(1, 2, 3), "memref<2x2x3xf32, strided<[20, 6, 2], offset: ?>>"),
    ("memref<?x4xf32, strided<[8, 2]>>", lambda b: b.merge_dims(0, 1), "memref<?xf32, strided<[2]>>"),
    ("memref<?x4xf32, strided<[?, 1]>>", lambda b: b.reshape([None, 2, 2]), "memref<?x2x2xf32, strided<[?, 2, 1]>>"),
    ("memref<4x?xf32, strided<[?, 1]>>", lambda b: b.reshape([2, 2, None]), "memref<2x2x?xf32, strided<[?, ?, 1]>>"),
    ("memref<1x4xf32, strided<[?, ?]>>", lambda b: b.merge_dims(0, 1), "memref<4xf32, strided<[?]>>"),
    ("memref<2x3x4xf32>", lambda b: b.permute(1, 2, 0).merge_dims(0, 1), "memref<12x2xf32, strided<[1, 12]>>"),
    ("memref<2x3xf32, affine_map<(i, j) -> (i * 3 + j + 5)>>", lambda b: b.merge_dims(0, 1), "memref<6xf32, strided<[1], offset: 5>>"),
    ("memref<2x3xf32, affine_map<(i, j) -> (j, i)>>", lambda b: b.insert_dim(1), "memref<2x1x3xf32, affine_map<(i, n, j) -> (j, i)>>"),
    ("memref<2x3xf32, strided<[8, 1]>>", lambda b: b.merge_dims(0, 1).set_layout(None), "memref<6xf32>"),
    ("memref<2x6xf32>", lambda b: b.set_layout(StridedLayout([8, 1])).split_dim(1, 3, 2), "memref<2x3x2xf32, strided<[8, 2, 1]>>"),
])
def test_the_same_elements_in_other_dims(source, change, expected):
    assert change(parse_type(source).builder()).build() is parse_type(expected)


@pytest.mark.parametrize(("source", "change", "message"), [
    ("tensor<6xf32>", lambda b: b.split_dim(0, 4, None), "4 does not divide 6"),
    ("tensor<6xf32>", lambda b: b.split_dim(0, 4, 2), "different numbers of elements"),
    ("tensor<6xf32>", lambda b: b.split_dim(0, None, None), "only one size"),
    ("tensor<6xf32>", lambda b: b.split_dim(0, 2, -1), "a size to be worked out is None"),
    ("tensor<1xf32>", lambda b: b.split_dim(0), "into no dims"),
    ("tensor<6xf32>", lambda b: b.split_dim(0, 2, DYNAMIC), "only one of them has a dynamic size"),
    ("tensor<?xf32>", lambda b: b.split_dim(0, 2, 3), "only one of them has a dynamic size"),
    ("tensor<?xf32>", lambda b: b.split_dim(0, DYNAMIC, None), "do not tell what dim 1 is"),
    ("tensor<0xf32>", lambda b: b.reshape([0, None]), "do not tell what dim 1 is"),
    ("vector<[4]xf32>", lambda b: b.reshape([2, 2]), "different numbers of elements"),
    ("vector<[2]x[2]xf32>", lambda b: b.merge_dims(0, 1), "vscale squared"),
    ("tensor<2x3x4xf32>", lambda b: b.merge_dims(0, 2), "name each of some neighbouring dims"),
    ("tensor<2x3x4xf32>", lambda b: b.merge_dims(1, 0), "in order"),
    ("tensor<2x3x4xf32>", lambda b: b.merge_dims(), "name each"),
    ("memref<2x3xf32, strided<[8, 1]>>", lambda b: b.merge_dims(0, 1), "not known to be contiguous .*; call set_layout"),
    ("memref<2x3xf32, strided<[?, 1]>>", lambda b: b.reshape([3, 2]), "not known to be contiguous"),
    ("memref<2x?xf32, strided<[?, 1]>>", lambda b: b.merge_dims(0, 1), "not known to be contiguous"),
    ("memref<2x3xf32>", lambda b: b.permute(1, 0).merge_dims(0, 1), "not known to be contiguous"),
    ("memref<4xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>", lambda b: b.split_dim(0, 2, 2), "call set_layout"),
    ("memref<2x6xf32, strided<[6, 1]>>", lambda b: b.split_dim(1, 2, 3).set_dim(2, 4), "may overlap"),
    ("memref<2x6xf32, strided<[6, 1]>>", lambda b: b.set_dim(1, 8).split_dim(1, 2, 4), "may overlap"),
])
def test_other_elements_are_refused(source, change, message):
    with pytest.raises(ShapeError, match=message):
        change(parse_type(source).builder()).build()
# fmt: on


def test_a_call_that_is_refused_leaves_the_builder_as_it_was():
    builder = RankedTensorType([2, 3], f32).builder()
    for call, error in (lambda: builder.split_dim(2, 1), PositionError), (lambda: builder.reshape([5]), ShapeError):
        with pytest.raises(error):
            call()
    assert builder.shape == (2, 3)


@st.composite
def factorings(draw, count):
    sizes = []
    while count > 1 or (draw(st.booleans()) and len(sizes) < 5):
        sizes.append(
            draw(st.sampled_from([n for n in range(1, count + 1) if count % n == 0][len(sizes) > 4 and count > 1 :]))
        )
        count //= sizes[-1]
    return sizes


@given(static_buffers.filter(lambda buffer: buffer.element_count), st.data())
def test_a_buffer_is_reshaped_exactly_where_numpy_needs_no_copy(buffer, data):
    array, builder = array_of(buffer), buffer.builder()
    for _ in range(2):
        order, shape = data.draw(st.permutations(range(array.ndim))), data.draw(factorings(array.size))
        builder.permute(order).reshape(shape)
        source, array = array.transpose(order), array.transpose(order).reshape(shape)
        if not np.may_share_memory(source, array):
            with pytest.raises(ShapeError, match="call set_layout"):
                builder.build()
            return
        assert np.array_equal(array_of(builder.build()), array)


@given(static_buffers, st.data())
def test_drop_dim_undoes_a_new_unit_dim(buffer, data):
    at = data.draw(st.integers(0, buffer.rank))
    wider = buffer.builder().insert_dim(at).build()
    assert np.array_equal(array_of(wider), np.expand_dims(array_of(buffer), at))
    assert wider.builder().drop_dim(at).build() is buffer


def test_mlir_gives_new_dims_the_same_strides():
    cases = []
    for strides, shape in product([[24, 2], [1, 8], [DYNAMIC, 3]], [[4, 6], [DYNAMIC, 6]]):
        source = MemRefType(shape, f32, StridedLayout(strides, 7))
        views = [(source.builder().insert_dim(at), unit_reassociation(3, [at])) for at in range(3)]
        views += [
            (source.builder().split_dim(0, None, 2), [[0, 1], [2]]),
            (source.builder().split_dim(1, 2, 3), [[0], [1, 2]]),
        ]
        for builder, groups in views:
            sizes = ", ".join(map(str, builder.shape)).replace("?", "%n")
            expand = f"memref.expand_shape %m {[list(g) for g in groups]} output_shape [{sizes}] : {source} into {builder.build()}"
            cases.append(f"func.func @f(%m: {source}, %n: index) {{ %v = {expand} return }}")
    assert all(mlir_each(cases))
