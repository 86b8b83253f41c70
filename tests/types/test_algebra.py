import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from shapedtypes import (
    DYNAMIC,
    Scalable,
    ShapeError,
    broadcast_shapes,
    collapse_shape,
    collapse_type,
    element_count,
    encoding_follows_rank,
    expand_type,
    memref_rank_reduction_mask,
    parse_type,
    rank_reduction_mask,
    reassociation_between,
    refine_shapes,
    shapes_compatible,
    slice_type,
    subview_type,
    transpose_type,
    unit_reassociation,
    with_element_type,
)
from shapedtypes import strategies as sts

from .test_builders import Tiled

Q, S = DYNAMIC, Scalable


@pytest.mark.parametrize(
    ("original", "reduced", "mask"),
    [
        ([1, 1, 4], [1, 4], {1}),
        ([1, 3, 1], [1, 3], {2}),
        ([1, Q, 1], [Q], {0, 2}),
        ([1, 1], [], {0, 1}),
        ([2], [2], set()),
        ([Q, 4], [4], None),
        ([S(1), 4], [4], None),
        ([1, 4], [Q], None),
        ([4], [4, 1], None),
    ],
)
def test_rank_reduction_mask_keeps_the_earliest_dims(original, reduced, mask):
    assert rank_reduction_mask(original, reduced) == mask


@given(sts.rank_reductions(sts.shaped_types()))
def test_the_mask_of_a_rank_reduction_gives_it_back(reduction):
    mask = rank_reduction_mask(reduction.original.shape, reduction.reduced.shape)
    assert reduction.original.builder().drop_dims(*mask).build().shape == reduction.reduced.shape


@pytest.mark.parametrize(("strides", "mask"), [("12, 1", {1}), ("4, 1", {0}), ("7, 1", None)])
def test_strides_tell_unit_dims_apart(strides, mask):
    original = parse_type("memref<1x1x4xf32, strided<[12, 4, 1]>>")
    assert memref_rank_reduction_mask(original, parse_type(f"memref<1x4xf32, strided<[{strides}]>>")) == mask


@given(npst.mutually_broadcastable_shapes(num_shapes=3, min_side=0))
def test_broadcasting_is_numpys(shapes):
    assert broadcast_shapes(*shapes.input_shapes) == np.broadcast_shapes(*shapes.input_shapes)


def test_broadcasting_dynamic_and_scalable_sizes():
    assert broadcast_shapes([Q, Q, 1], [4, 1, Q]) == (4, Q, Q)
    assert broadcast_shapes([1, S(4)], [S(2), 1]) == (S(2), S(4))
    with pytest.raises(ShapeError, match=r"dim -1 is \[1\] in one and 4 in another"):
        broadcast_shapes([S(1)], [4])


def test_refining_keeps_what_either_shape_knows():
    assert refine_shapes([Q, 3, Q], [2, Q, Q]) == (2, 3, Q)
    assert shapes_compatible([Q], [0]) and not shapes_compatible([S(2)], [2]) and not shapes_compatible([Q], [])
    with pytest.raises(ShapeError, match="dim 1 is 3 in one and 4 in the other"):
        refine_shapes([Q, 3], [2, 4])


def test_the_element_count_is_known_or_refused():
    assert (element_count([]), element_count([2, 3]), element_count([Q, 0])) == (1, 6, 0)
    with pytest.raises(ShapeError, match=r"dim 1 is \[4\]"):
        _ = parse_type("vector<2x[4]xf32>").element_count
    with pytest.raises(ShapeError, match=r"tensor<\?xf32> has no static shape: dim 0 is \?"):
        _ = parse_type("tensor<?xf32>").static_shape


@pytest.mark.parametrize(
    ("expanded", "collapsed", "groups"),
    [
        ([2, 3, 4], [6, 4], [[0, 1], [2]]),
        ([1, 2, 1, 3, 1], [2, 3], [[0, 1], [2, 3, 4]]),
        ([Q, 2, 3], [Q, 3], [[0, 1], [2]]),
        ([Q, 1, Q], [Q, Q], [[0], [1, 2]]),
        ([2, S(2), 3], [S(4), 3], [[0, 1], [2]]),
        ([1, 1, 1], [1, 1], [[0], [1, 2]]),
        ([0, 3], [0], [[0, 1]]),
        ([1, 1], [], []),
    ],
)
def test_the_reassociation_between_two_shapes(expanded, collapsed, groups):
    assert (
        reassociation_between(expanded, collapsed)
        == reassociation_between(collapsed, expanded)
        == tuple(map(tuple, groups))
    )


@pytest.mark.parametrize(
    ("expanded", "collapsed", "reason"),
    [
        ([Q, Q, Q], [Q, Q], "only one way"),
        ([Q, 2, Q], [Q, Q], "only one way"),
        ([2, 3, 4], [4, 6], "no runs"),
        ([S(1), 2], [2], "no runs"),
        ([Q], [], "only unit dims"),
    ],
)
def test_a_reassociation_that_is_missing_or_ambiguous_is_refused(expanded, collapsed, reason):
    with pytest.raises(ShapeError, match=reason):
        reassociation_between(expanded, collapsed)


@given(sts.shapes(min_size=1, dynamic=False, scalable=True), st.data())
def test_the_reassociation_that_is_found_collapses_to_the_shape(shape, data):
    collapsed = collapse_shape(shape, data.draw(sts.reassociations(shape)))
    assert collapse_shape(shape, reassociation_between(shape, collapsed)) == collapsed


@given(sts.rank_reductions(sts.ranked_tensor_types() | sts.vector_types()))
def test_collapsing_unit_dims_is_dropping_them(reduction):
    groups = unit_reassociation(reduction.original.rank, reduction.dropped)
    assert collapse_type(reduction.original, groups) is reduction.reduced
    assert expand_type(reduction.reduced, groups, reduction.original.shape) is reduction.original


@pytest.mark.parametrize(
    ("source", "derive", "expected"),
    [
        ('tensor<4x?xf32, "e">', lambda t: slice_type(t, [1, Q], drop=[0]), 'tensor<?xf32, "e">'),
        (
            "memref<4x?x8xf32, 3>",
            lambda t: subview_type(t, [0, 2, 1], [2, 1, Q], [1, 1, 2], drop=[1]),
            "memref<2x?xf32, strided<[?, 2], offset: 17>, 3>",
        ),
        ("memref<4x8xf32>", lambda t: subview_type(t, [Q, 0], [1, 8]), "memref<1x8xf32, strided<[8, 1], offset: ?>>"),
        ("memref<2x?x4xf32>", lambda t: collapse_type(t, [[0, 1], [2]]), "memref<?x4xf32>"),
        (
            "memref<4x1xf32, strided<[3, 1], offset: 2>>",
            lambda t: collapse_type(t, [[0, 1]]),
            "memref<4xf32, strided<[3], offset: 2>>",
        ),
        ("memref<6xf32, strided<[2]>>", lambda t: expand_type(t, [[0, 1]], [2, 3]), "memref<2x3xf32, strided<[6, 2]>>"),
        ("vector<2x[4]xf32>", lambda t: collapse_type(t, [[0, 1]]), "vector<[8]xf32>"),
        ("vector<2x[4]xf32>", lambda t: transpose_type(t, [1, 0]), "vector<[4]x2xf32>"),
        ("memref<*xf32, 3>", lambda t: with_element_type(t, parse_type("i1")), "memref<*xi1, 3>"),
        (
            "tensor<1x8xf32, #test.tiled<[1, 4]>>",
            lambda t: collapse_type(t, [[0, 1]]),
            "tensor<8xf32, #test.tiled<[4]>>",
        ),
        (
            "tensor<8xf32, #test.tiled<[4]>>",
            lambda t: expand_type(t, [[0, 1]], [8, 1]),
            "tensor<8x1xf32, #test.tiled<[4, 1]>>",
        ),
    ],
)
def test_the_type_of_a_view(source, derive, expected):
    assert derive(parse_type(source)) is parse_type(expected)


@pytest.mark.parametrize(
    ("source", "derive", "reason"),
    [
        ("tensor<2x3xf32>", lambda t: slice_type(t, [1, 3], drop=[1]), "cannot drop dim 1, whose size is 3"),
        ("tensor<2x3xf32>", lambda t: slice_type(t, [Q, 3], drop=[0]), r"whose size is \?"),
        ("tensor<2x3xf32>", lambda t: slice_type(t, [1]), "needs 2 sizes, not 1"),
        ("tensor<2x3xf32>", lambda t: collapse_type(t, [[1], [0]]), "once, in order"),
        ("tensor<6xf32>", lambda t: expand_type(t, [[0, 1]], [2, 4]), "gives 8"),
        ("vector<[2]x[2]xf32>", lambda t: collapse_type(t, [[0, 1]]), "vscale squared"),
        ("memref<2x3xf32, strided<[8, 1]>>", lambda t: collapse_type(t, [[0, 1]]), "dim 0 has stride 8"),
        ("memref<8xf32, affine_map<(i) -> (i mod 4)>>", lambda t: subview_type(t, [0], [1]), "has no strides"),
    ],
)
def test_a_view_that_cannot_be_says_why(source, derive, reason):
    with pytest.raises(ShapeError, match=reason):
        derive(parse_type(source))


@pytest.mark.parametrize(
    ("text", "strides", "offset", "contiguous"),
    [
        ("2x?x4xf32", (Q, 4, 1), 0, 3),
        ("2x0x4xf32", (Q, 4, 1), 0, 3),
        ("2x3xf32, affine_map<(i, j)[s] -> (i * s + j + 5)>", (Q, 1), 5, 1),
        ("2x3xf32, affine_map<(i, j)[s] -> ((i * 3 + j) * 2 + s)>", (6, 2), Q, 0),
        ("2x1x?x4xf32, strided<[?, ?, 4, 1]>", (Q, Q, 4, 1), 0, 3),
    ],
)
def test_strides_offset_and_contiguity(text, strides, offset, contiguous):
    type = parse_type(f"memref<{text}>")
    assert (type.strides, type.offset, type.contiguous_trailing_dims) == (strides, offset, contiguous)


@pytest.mark.parametrize(
    ("encoding", "follows"),
    [
        ('"e"', True),
        ("7", True),
        (str(Tiled([1])), True),
        ("[1]", False),
        ("#other.thing<1>", False),
        ("#other.thing", True),
    ],
)
def test_only_some_encodings_are_known_to_follow_a_change_of_rank(encoding, follows):
    assert encoding_follows_rank(parse_type(f"tensor<1xf32, {encoding}>")) is follows


def test_shapes_may_hold_numpys_ints_but_nothing_that_is_no_size():
    sizes = np.array([2, 3, 4])
    assert (collapse_shape(sizes, [[0, 1], [2]]), element_count(sizes), reassociation_between(sizes, [24])) == (
        (6, 4),
        24,
        ((0, 1, 2),),
    )
    assert expand_type(parse_type("tensor<24xf32>"), [[0, 1, 2]], sizes).shape == (2, 3, 4)
    assert unit_reassociation(3, [-1]) == ((0,), (1, 2))
    for bad in [None, 4], [-1, 4], [True, 4], [1.0, 4]:
        for function in (
            element_count,
            broadcast_shapes,
            lambda s: collapse_shape(s, [[0, 1]]),
            lambda s: rank_reduction_mask(s, [4]),
        ):
            with pytest.raises(ValueError, match="dim 0 of a shape"):
                function(bad)
    with pytest.raises(IndexError, match="cannot drop dim 7"):
        unit_reassociation(3, [7])
