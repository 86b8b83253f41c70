"""What names a dim follows it, or the change is refused."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapedtypes import (
    DYNAMIC,
    DialectAttr,
    Encoding,
    InvalidTypeError,
    MemRefType,
    OpaqueAttr,
    RankedTensorType,
    ShapeError,
    StridedLayout,
    collapse_type,
    element_type_of,
    expand_type,
    f32,
    i8,
    parse_attribute,
    parse_type,
    slice_type,
    subview_type,
    transpose_type,
    with_element_type,
)
from shapedtypes import strategies as sts

from .test_builder_models import array_of, static_buffers
from .test_builders import Silent, Tiled

# Both are as a later MLIR might write them, so they stay text.
PER_AXIS = "!quant.uniform<f8E5M2:f32:1, {0.5, 0.25}>"
CSR = "#sparse_tensor.encoding<{ map = (d0, d1, d2) -> (d0 : dense, d1 : dense, d2 : hashed) }>"
NAMING_DIMS = [
    (f"tensor<1x2x2x{PER_AXIS}>", "set_element_type"),
    ("tensor<1x2x2x!quant<uniform<f8E5M2:f32:{1:1, 2:2}, {{{0.5}, {0.25}}}>>>", "set_element_type"),
    ("tensor<1x2x2x!vhlo.quant_per_axis_v1<1>>", "set_element_type"),
    (f"vector<1x2x2x{PER_AXIS}>", "set_element_type"),
    (f"memref<1x2x2x{PER_AXIS}>", "set_element_type"),
    (f"tensor<1x2x2xf32, {CSR}>", "set_encoding"),
    ("tensor<1x2x2xf32, #mhlo.type_extensions<bounds = [?, ?, ?]>>", "set_encoding"),
    ("tensor<1x2x2xf32, [0, 2, 1]>", "set_encoding"),
    ("tensor<1x2x2xf32, {axis = 1}>", "set_encoding"),
    ("tensor<1x2x2xf32, affine_map<(i, j, k) -> (k, j, i)>>", "set_encoding"),
    ('memref<1x2x2xf32, #my.layout<"x">>', "set_layout"),
    ("memref<1x2x2xf32, #my.layout<[4, 2]>, 3>", "set_layout"),
]
NAMING_NONE = [
    "tensor<1x2x2x!quant.uniform<i8<-127:127>:f32, 0.5:3>>",
    "tensor<1x2x2x!other.thing<{1, 2}>>",
    'tensor<1x2x2xf32, "packed">',
    "tensor<1x2x2xf32, 7 : i32>",
    "tensor<1x2x2xf32, #my.packed>",
    "tensor<1x2x2xf32, #my.order<row>>",
    "memref<1x2x2xf32, #gpu.address_space<workgroup>>",
    "memref<1x2x2xf32, #gpu<address_space<workgroup>>>",
    "memref<1x2x2xf32, #my<space shared>>",
    "memref<1x2x2xf32, strided<[8, 4, 1]>, #my.space<3>>",
    "memref<1x2x2xf32, {bank = 3}>",
]
CHANGES = {
    "drop_dim": lambda b: b.drop_dim(0),
    "drop_dims": lambda b: b.drop_dims(0, 2),
    "drop_unit_dims": lambda b: b.drop_unit_dims(),
    "permute": lambda b: b.permute(0, 2, 1),
    "set_dim": lambda b: b.set_dim(1, 1),
    "set_shape": lambda b: b.set_shape([1, 2, 1]),
}
NEW_DIMS = {
    "insert_dim": lambda b: b.insert_dim(0),
    "another rank": lambda b: b.set_shape([4]),
    "rank 0": lambda b: b.set_shape([]),
    "merge_dims": lambda b: b.merge_dims(1, 2),
    "split_dim": lambda b: b.split_dim(1, 1, 2),
    "the same shape again": lambda b: b.drop_dim(0).insert_dim(0),
}
VIEWS = [
    lambda t: collapse_type(t, [[0, 1], [2]]),
    lambda t: expand_type(t, [[0, 1], [2], [3]], [1, 1, 2, 2]),
    lambda t: transpose_type(t, [0, 2, 1]),
]


def parts(type):
    return [getattr(type, name, None) for name in ("element_type", "encoding", "memory_space")]


@pytest.mark.parametrize(("text", "setter"), NAMING_DIMS)
def test_what_may_name_dims_refuses_every_change_of_them(text, setter):
    source = parse_type(text)
    for change in (CHANGES | NEW_DIMS).values():
        with pytest.raises(ShapeError, match=f"; call {setter}$"):
            change(source.builder()).build()
    for view in VIEWS:
        with pytest.raises(ShapeError, match=r"call set_|has no strides"):
            view(source)


@pytest.mark.parametrize(("text", "setter"), NAMING_DIMS)
def test_a_chain_that_changes_no_dim_is_not_refused(text, setter):
    source = parse_type(text)
    assert source.builder().permute(0, 2, 1).permute(0, 2, 1).set_dim(0, 1).build() is source
    assert parts(source.builder().permute(0, 2, 1).set_dim(0, 1).permute(0, 2, 1).build()) == parts(source)
    assert source.builder().set_shape(np.array(source.shape)).drop_dims().build() is source
    assert with_element_type(with_element_type(source, i8), source.element_type) is source


@pytest.mark.parametrize(("text", "setter"), NAMING_DIMS)
def test_a_chain_that_sets_the_part_is_taken_at_its_word(text, setter):
    source = parse_type(text)
    part = getattr(source, setter.removeprefix("set_"))
    for change in (CHANGES | NEW_DIMS).values():
        before = change(getattr(source.builder(), setter)(part)).build()
        after = getattr(change(source.builder()), setter)(part).build()
        assert parts(before) == parts(after) == parts(source) and before.shape == after.shape


@pytest.mark.parametrize("text", NAMING_NONE)
def test_what_names_no_dim_is_kept(text):
    source = parse_type(text)
    for change in CHANGES.values():
        assert parts(change(source.builder()).build()) == parts(source)
    for view in VIEWS:
        assert parts(view(source)) == parts(source)


def test_each_part_must_be_set_for_itself():
    builder = parse_type(f"tensor<1x2x2x{PER_AXIS}, {CSR}>").builder().drop_dim(0)
    with pytest.raises(ShapeError, match="call set_element_type"):
        builder.copy().set_encoding(None).build()
    with pytest.raises(ShapeError, match="call set_encoding"):
        builder.copy().set_element_type(i8).build()
    assert str(builder.set_element_type(i8).set_encoding(None).build()) == "tensor<2x2xi8>"


def test_parts_given_to_a_new_builder_describe_the_shape_given_with_them():
    with pytest.raises(ShapeError, match="call set_encoding"):
        RankedTensorType.Builder([1, 2], f32, [0, 1]).drop_dim(0).build()
    with pytest.raises(ShapeError, match="call set_element_type"):
        RankedTensorType.Builder([1, 2], parse_type(PER_AXIS)).drop_dim(0).build()


def test_a_slice_is_a_change_of_size():
    with pytest.raises(ShapeError, match=r"^cannot change shape 4x2 to 4x1: the element type !quant"):
        slice_type(parse_type(f"tensor<4x2x{PER_AXIS}>"), [4, 1])


def test_an_attribute_of_ones_own_is_judged_as_its_text_would_be():
    class Axis(DialectAttr, name="test.axis"):
        dim: int

    class Packed(DialectAttr, name="test.packed"):
        pass

    assert RankedTensorType([1, 2], f32, Packed()).builder().drop_dim(0).build().encoding is Packed()
    with pytest.raises(ShapeError, match="call set_encoding"):
        RankedTensorType([1, 2], f32, Axis(1)).builder().drop_dim(0).build()


class Bounded(Encoding, name="test.bounded"):
    """A bound for each dynamic dim, and None for each static one."""

    bounds: tuple[int | None, ...]

    def insert_dim(self, position):
        return Bounded([*self.bounds[:position], None, *self.bounds[position:]])

    def set_dim(self, position, size):
        if size is DYNAMIC:
            raise ShapeError(f"dim {position} would have no bound")
        return Bounded([None if dim == position else bound for dim, bound in enumerate(self.bounds)])


def test_an_encoding_is_told_of_each_new_size():
    builder = RankedTensorType([DYNAMIC, DYNAMIC], f32, Bounded([4, 8])).builder()
    assert builder.set_dim(1, 5).insert_dim(0, size=2).build().encoding is Bounded([None, 4, None])
    with pytest.raises(ShapeError, match="dim 0 would have no bound; call set_encoding"):
        builder.insert_dim(0, size=DYNAMIC).build()


def test_a_shape_of_another_rank_does_not_get_past_an_encoding():
    for encoding in Silent(), Bounded([None, None]), Tiled([1, 1]):
        with pytest.raises(ShapeError, match=r"cannot change shape 2x4 to 8: .*; call set_encoding"):
            RankedTensorType([2, 4], f32, encoding).builder().set_shape([8]).build()


def test_an_encoding_that_a_chain_sets_follows_where_it_can_and_else_waits():
    def dropped(encoding):
        return RankedTensorType([1, 16], f32).builder().set_encoding(encoding).drop_dim(0).build().encoding

    assert dropped(Tiled([1, 4])) is dropped(Tiled([4])) is Tiled([4])
    assert dropped(Silent()) is Silent()
    with pytest.raises(ShapeError, match="dim 0 is tiled"):
        dropped(Tiled([2, 4]))


def test_a_lone_foreign_attribute_leaves_the_strides_unknown():
    buffer = parse_type('memref<2x4xf32, #my.layout<"x">>')
    assert buffer.builder().permute(1, 0).set_dim(0, 4).permute(1, 0).build() is buffer
    assert not buffer.is_strided and buffer.contiguous_trailing_dims == 0
    with pytest.raises(ShapeError, match="may be a layout; call set_layout"):
        subview_type(buffer, [0, 0], [1, 4])
    assert parse_type("memref<2x4xf32, #gpu.address_space<workgroup>>").strides == (4, 1)


def test_a_lone_foreign_attribute_is_what_the_chain_says_it_is():
    buffer = MemRefType([2, 4], f32, layout=OpaqueAttr("#my.tiles<2, 2>"))
    assert buffer is parse_type("memref<2x4xf32, #my.tiles<2, 2>>")
    builder = buffer.builder().drop_dim(0)
    assert str(builder.copy().set_layout(parse_attribute("#my.tiles<2>")).build()) == "memref<4xf32, #my.tiles<2>>"
    assert str(builder.set_layout(StridedLayout([1])).build()) == "memref<4xf32, strided<[1]>, #my.tiles<2, 2>>"


@pytest.mark.parametrize(
    ("source", "change"),
    [
        ("2x3x4xf32", lambda b: b.permute(1, 0, 2).set_dim(2, 16)),
        ("2x3x4xf32", lambda b: b.set_layout(None).drop_dim(1).set_shape([2, 13])),
        ("?x4xf32, strided<[4, 1]>", lambda b: b.set_dim(1, 5)),
        ("2x?xf32, strided<[-4, 1]>", lambda b: b.set_dim(1, 5)),
        ("4x1xf32, strided<[1, 1]>", lambda b: b.set_dim(1, 2)),
        ("1x4xf32, strided<[4, 1]>", lambda b: b.set_dim(1, 8).set_dim(0, 2)),
        ("5x2x4xf32, strided<[0, 4, 1]>", lambda b: b.set_dim(2, 5)),
        ("2x4xf32, affine_map<(i, j) -> (i * 4 + j)>", lambda b: b.set_dim(1, 5)),
        ("2x4x3xf32, affine_map<(i, j, k) -> (k, i * 4 + j)>", lambda b: b.set_dim(1, 5)),
        ("4xf32, affine_map<(i) -> (i mod 4)>", lambda b: b.set_dim(0, 5)),
    ],
)
def test_a_size_that_outgrows_the_strides_is_refused(source, change):
    with pytest.raises(ShapeError, match=r"elements may overlap .*; call set_layout"):
        change(parse_type(f"memref<{source}>").builder()).build()


@pytest.mark.parametrize(
    ("source", "shape"),
    [
        ("2x4xf32, strided<[8, 1]>", [100, 8]),
        ("2x4xf32, strided<[4, 1]>", [DYNAMIC, DYNAMIC]),
        ("2x4xf32, strided<[4, 1]>", [1, 100]),
        ("2x4xf32, strided<[?, 1]>", [2, 100]),
        ("2x4xf32, strided<[0, 1]>", [100, 100]),
        ("4x3xf32, strided<[1, 1]>", [2, 2]),
        ("2x4xf32, affine_map<(i, j) -> (j, i)>", [100, 100]),
        ("2x4xf32, affine_map<(i, j)[s] -> (i + s, j floordiv 4, j mod 4)>", [100, 100]),
    ],
)
def test_a_size_that_the_layout_has_room_for_keeps_it(source, shape):
    buffer = parse_type(f"memref<{source}>")
    assert buffer.builder().set_shape(shape).build().layout is buffer.layout


def test_strides_that_a_chain_sets_may_overlap():
    windows = MemRefType([2, 2], f32).builder().set_layout(StridedLayout([1, 1])).set_shape([6, 3]).build()
    assert str(windows) == "memref<6x3xf32, strided<[1, 1]>>"


@given(sts.builder_chains(static_buffers, max_calls=4), st.data())
def test_no_chain_puts_two_elements_in_one_place(chain, data):
    builder = chain.source.builder()
    for call in chain.calls:
        if call.method != "set_layout":
            call.apply(builder)
    try:
        built = builder.set_dim(0, data.draw(st.integers(1, 9))).build()
    except (ShapeError, IndexError):
        return
    if built.has_static_shape and built.element_count and DYNAMIC not in built.strides:
        assert len(np.unique(array_of(built))) == built.element_count


@pytest.mark.slow
@given(st.sampled_from([text for text, _ in NAMING_DIMS if "tensor" in text]).map(parse_type), st.data())
def test_strategies_derive_only_what_follows(source, data):
    assert data.draw(sts.rank_reductions(source)).reduced is source
    assert collapse_type(source, data.draw(sts.reassociations(source))) is source
    assert data.draw(sts.builder_chains(source)).build().rank >= 0


@pytest.mark.parametrize("stranger", ["tensor<4xf32>", None, np.float32, RankedTensorType([4], f32).builder()])
def test_what_is_not_a_type_has_no_element_type(stranger):
    for call in element_type_of, lambda t: with_element_type(t, i8), lambda t: with_element_type(f32, t):
        with pytest.raises(InvalidTypeError, match="expected one of shapedtypes' types"):
            call(stranger)
