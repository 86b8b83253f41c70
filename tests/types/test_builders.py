import copy
from typing import Literal

import numpy as np
import pytest

from shapedtypes import (
    DYNAMIC,
    AffineMap,
    Encoding,
    FloatType,
    InvalidTypeError,
    MemRefType,
    RankedTensorType,
    Scalable,
    ShapeError,
    StridedLayout,
    UnrankedTensorType,
    VectorType,
    f32,
    i8,
    parse_type,
)

KINDS = pytest.mark.parametrize("kind", [RankedTensorType, VectorType, MemRefType])


def test_the_chains_of_the_design():
    image = RankedTensorType([1, 1, DYNAMIC, 8], f32)
    assert (
        str(RankedTensorType.Builder(image).drop_dim(0).drop_dim(0).set_encoding("packed").build())
        == 'tensor<?x8xf32, "packed">'
    )
    assert str(image.builder().drop_dims(0, 1).set_element_type(i8).build()) == "tensor<?x8xi8>"
    assert str(VectorType([1, Scalable(4)], f32).builder().drop_dim(0).build()) == "vector<[4]xf32>"
    assert str(VectorType([4], f32).builder().drop_dim(0).build()) == "vector<f32>"
    assert VectorType([4], f32).builder().drop_dim(0).build_or_scalar() is f32
    assert VectorType([4, 2], f32).builder().drop_dim(0).build_or_scalar() is VectorType([2], f32)
    assert (
        str(MemRefType([2, 3, 4], f32, memory_space=3).builder().drop_dim(1).build())
        == "memref<2x4xf32, strided<[12, 1]>, 3>"
    )


@KINDS
def test_set_shape_between_drops_does_not_bring_back_the_old_shape(kind):
    assert kind([1, 2, 3], f32).builder().drop_dim(0).set_shape([7, 8, 9]).drop_dim(0).build().shape == (8, 9)


@KINDS
def test_dropping_past_rank_zero_is_an_index_error(kind):
    builder = kind([2, 3], f32).builder().drop_dim(0).drop_dim(0)
    with pytest.raises(IndexError, match=r"cannot drop dim 0 of shape \(\): it has no dims"):
        builder.drop_dim(0)
    assert builder.build() is kind([], f32)


def test_a_bad_position_is_named_with_the_shape():
    builder = parse_type("tensor<1x1x?x8xf32>").builder()
    with pytest.raises(IndexError, match=r"^cannot drop dim 4 of shape 1x1x\?x8: positions run from -4 to 3$"):
        builder.drop_dim(4)
    with pytest.raises(IndexError, match=r"cannot insert dim -6 .* from -5 to 4"):
        builder.insert_dim(-6)
    with pytest.raises(IndexError, match="cannot set dim -5"):
        builder.set_dim(-5, 2)
    with pytest.raises(TypeError, match="not a bool"):
        builder.drop_dim(True)


@KINDS
@pytest.mark.parametrize(
    "call",
    [
        lambda b: b.drop_dims(0, 9),
        lambda b: b.drop_dims(0, -3),
        lambda b: b.permute(0, 0, 1),
        lambda b: b.permute([1, 0]),
        lambda b: b.set_shape(5),
    ],
)
def test_a_refused_call_leaves_the_builder_as_it_was(kind, call):
    source = kind([2, 3, 4], f32)
    builder = source.builder()
    with pytest.raises((IndexError, ValueError)):
        call(builder)
    assert builder.build() is source


@KINDS
def test_two_builders_of_one_type_do_not_meet(kind):
    source = kind([2, 3, 4], f32)
    first, second = source.builder(), source.builder()
    first.drop_dim(0)
    second.set_dim(0, 9)
    assert (first.build().shape, second.build().shape, source.shape) == ((3, 4), (9, 3, 4), (2, 3, 4))


@KINDS
@pytest.mark.parametrize("duplicate", [lambda builder: builder.copy(), copy.copy, copy.deepcopy])
def test_a_copy_is_its_own_before_and_after_the_first_write(kind, duplicate):
    builder = kind([2, 3, 4], f32).builder()
    early = duplicate(builder)
    builder.drop_dim(0)
    late = duplicate(builder)
    builder.set_dim(0, 7)
    late.insert_dim(-1)
    assert [b.build().shape for b in (early, late, builder)] == [(2, 3, 4), (3, 4, 1), (7, 4)]


@KINDS
def test_a_list_that_the_caller_changes_later_is_not_seen(kind):
    sizes = [2, 3]
    made, started, reshaped = kind(sizes, f32), kind.Builder(sizes, f32), kind([], f32).builder().set_shape(sizes)
    sizes[0] = 9
    assert made.shape == started.build().shape == reshaped.build().shape == (2, 3)
    started.drop_dim(0)
    reshaped.set_dim(1, 5)
    assert sizes == [9, 3]


def test_an_encoding_or_memory_space_that_the_caller_changes_later_is_not_seen():
    given = {"tile": [8]}
    tensor = RankedTensorType.Builder([2], f32).set_encoding(given)
    memref = MemRefType.Builder([2], f32, memory_space=given)
    given["tile"].append(4)
    assert str(tensor.build().encoding) == str(memref.build().memory_space) == "{tile = [8]}"


@KINDS
def test_building_twice_gives_one_type_and_the_builder_goes_on(kind):
    builder = kind([2, 3, 4], f32).builder().drop_dim(0)
    first = builder.build()
    assert builder.build() is first
    assert builder.drop_dim(0).build().shape == (4,)
    assert first.shape == (3, 4)


@KINDS
def test_the_shape_is_borrowed_until_the_first_write(kind):
    source = kind([2, 3], f32)
    assert source.builder().set_element_type(i8)._shape is source.shape


@KINDS
def test_every_call_returns_the_same_builder(kind):
    b = kind([1, 2, 3], f32).builder()
    assert b.set_shape([1, 4]).setShape([1, 1, 5]).dropDim(0).set_element_type(i8).setElementType(f32) is b
    assert b.insert_dim(0, size=2).permute(2, 0, 1).drop_unit_dims().set_dim(-1, 3).drop_dims() is b
    assert b.build().shape == (5, 3)
    assert not hasattr(b, "setDim") and not hasattr(b, "insertDim") and not hasattr(b.build(), "dropDim")


def test_only_build_validates():
    builder = VectorType([4], f32).builder().set_dim(0, DYNAMIC).insert_dim(0, size=-1)
    with pytest.raises(InvalidTypeError, match="dim 0 of a vector must be at least 1, not -1"):
        builder.build()
    assert builder.drop_dim(0).set_dim(0, np.int32(2)).build() is VectorType([2], f32)


@KINDS
def test_a_builder_is_not_a_type(kind):
    with pytest.raises(InvalidTypeError):
        RankedTensorType([2], kind([2], f32).builder())
    for arguments in [UnrankedTensorType(f32)], [f32], [[2]], [kind([2], f32), f32], [kind([2], f32).builder()]:
        with pytest.raises(TypeError, match="starts from a"):
            kind.Builder(*arguments)


@KINDS
@pytest.mark.parametrize("source", ['tensor<1x4xf32, "tag">', "vector<1x4xf32>", "memref<1x4xf32, strided<[8, 2]>, 3>"])
def test_a_builder_takes_the_shape_and_the_elements_of_another_kind(kind, source):
    source = parse_type(source)
    expected = source.builder().drop_dim(0).build() if isinstance(source, kind) else kind([4], f32)
    assert kind.Builder(source).drop_dim(0).build() is expected


def test_a_size_of_another_kind_must_go_before_the_end():
    builder = VectorType.Builder(RankedTensorType([DYNAMIC, 4], f32))
    with pytest.raises(InvalidTypeError, match="dim 0 of a vector cannot be DYNAMIC"):
        builder.build()
    assert builder.rank == 2 and builder.set_dim(0, np.int64(2)).shape == (2, 4)
    assert builder.build() is VectorType([2, 4], f32)


@KINDS
def test_a_rank_is_checked_where_it_is_stated(kind):
    type = kind([1, 2, 3], f32)
    assert type.expect_rank(3) is type and type.builder().drop_dim(0).build(rank=2) is kind([2, 3], f32)
    with pytest.raises(ShapeError, match=f"^expected rank 4, but {type} has rank 3$"):
        type.expect_rank(4)
    with pytest.raises(ShapeError, match="expected rank 0"):
        type.builder().build(rank=0)
    with pytest.raises(InvalidTypeError, match="a rank must be an integer"):
        kind([1], f32).expect_rank(True)
    assert kind[FloatType].__origin__ is kind[FloatType, Literal[3]].__origin__ is kind


@pytest.mark.parametrize("positions", [[0, 2], (2, -4), range(0, 3, 2), {0, 2}, np.array([2, 0])])
def test_drop_dims_takes_a_sequence(positions):
    assert RankedTensorType([1, 2, 3, 4], f32).builder().drop_dims(positions).build().shape == (2, 4)
    assert RankedTensorType([1, 2], f32).builder().drop_dims(np.array(0)).drop_dims([]).build().shape == (2,)


@pytest.mark.parametrize("position", range(-4, 4))
def test_insert_dim_counts_as_numpy_does(position):
    built = RankedTensorType([2, 3, 4], f32).builder().insert_dim(position).build()
    assert built.shape == np.expand_dims(np.zeros((2, 3, 4)), position).shape


def test_dynamic_and_scalable_one_are_not_unit_dims():
    assert str(parse_type("vector<1x[1]x1x4xf32>").builder().drop_unit_dims().build()) == "vector<[1]x4xf32>"
    assert str(parse_type("tensor<1x?x0xf32>").builder().drop_unit_dims().build()) == "tensor<?x0xf32>"
    with pytest.raises(InvalidTypeError):
        RankedTensorType.Builder([True, 1.0], f32).drop_unit_dims().build()


@pytest.mark.parametrize(
    ("source", "change", "expected"),
    [
        ("2x3x4xf32", lambda b: b.drop_dim(0), "3x4xf32"),
        ("2x3x4xf32", lambda b: b.drop_dim(2), "2x3xf32, strided<[12, 4]>"),
        ("2x3x4xf32", lambda b: b.drop_dim(1).drop_dim(0), "4xf32"),
        ("2x3x4xf32", lambda b: b.permute(1, 0, 2).permute(1, 0, 2), "2x3x4xf32"),
        ("2x3x4xf32", lambda b: b.permute(2, 0, 1), "4x2x3xf32, strided<[1, 12, 4]>"),
        ("2x3x4xf32", lambda b: b.drop_dim(1).set_dim(0, 1), "1x4xf32, strided<[12, 1]>"),
        ("2x3x4xf32", lambda b: b.set_dim(2, 5).drop_dim(1), "2x5xf32, strided<[15, 1]>"),
        ("2x3xf32", lambda b: b.insert_dim(1, size=7), "2x7x3xf32"),
        ("2x3xf32", lambda b: b.insert_dim(1, size=7).drop_dim(1), "2x3xf32, strided<[21, 1]>"),
        ("?x1x?xf32", lambda b: b.drop_dim(1), "?x?xf32"),
        ("2x?x?xf32", lambda b: b.drop_dim(1), "2x?xf32, strided<[?, 1]>"),
        ("2x?xf32", lambda b: b.drop_dim(1), "2xf32, strided<[?]>"),
        ("4x1xf32, strided<[3, 1], offset: 2>, 3", lambda b: b.drop_unit_dims(), "4xf32, strided<[3], offset: 2>, 3"),
        ("4xf32, strided<[3], offset: ?>", lambda b: b.drop_dim(0), "f32, strided<[], offset: ?>"),
        ("4xf32, strided<[3]>", lambda b: b.insert_dim(0).drop_dim(0), "4xf32, strided<[3]>"),
        ("4xf32, strided<[3]>", lambda b: b.insert_dim(0).set_layout(None), "1x4xf32"),
        ("4xf32", lambda b: b.set_layout(StridedLayout([9, 2])).insert_dim(0), "1x4xf32, strided<[9, 2]>"),
        (
            "4xf32",
            lambda b: b.setLayout(StridedLayout([9, 2])).set_shape([2, 2]).setMemorySpace("a"),
            '2x2xf32, strided<[9, 2]>, "a"',
        ),
        ("2x4xf32", lambda b: b.set_layout(StridedLayout([2])).drop_dim(0), "4xf32, strided<[2]>"),
        (
            "2x4xf32, affine_map<(i, j)[s] -> (i * s + j floordiv 2, j)>",
            lambda b: b.drop_dim(0),
            "4xf32, affine_map<(j)[s] -> (j floordiv 2, j)>",
        ),
        ("2x4xf32, affine_map<(i, j) -> (j, i)>", lambda b: b.permute(1, 0), "4x2xf32"),
    ],
)
def test_a_layout_follows_the_dims(source, change, expected):
    assert change(parse_type(f"memref<{source}>").builder()).build() is parse_type(f"memref<{expected}>")


@pytest.mark.parametrize("layout", [StridedLayout([12, 1]), AffineMap.from_callable(lambda i, j: (j, i))])
@pytest.mark.parametrize(
    "change",
    [
        lambda b: b.set_shape([8]),
        lambda b: b.insert_dim(0, size=2),
        lambda b: b.insert_dim(0, size=DYNAMIC).drop_dim(
            2
        ),  # the rank fits again, but the strides belong to other dims
        lambda b: b.insert_dim(0).set_dim(0, 2).drop_dim(2),
    ],
)
def test_a_layout_that_no_longer_fits_asks_for_set_layout(layout, change):
    with pytest.raises(InvalidTypeError, match="call set_layout"):
        change(MemRefType([2, 4], f32, layout).builder()).build()


class Tiled(Encoding, name="test.tiled"):
    tiles: tuple[int, ...]

    def drop_dim(self, position):
        if self.tiles[position] != 1:
            raise ShapeError(f"dim {position} is tiled")
        return Tiled(self.tiles[:position] + self.tiles[position + 1 :])

    def insert_dim(self, position):
        return Tiled((*self.tiles[:position], 1, *self.tiles[position:]))

    def permute(self, order):
        return Tiled([self.tiles[dim] for dim in order])

    def verify_shape(self, shape):
        if len(shape) != len(self.tiles):
            raise InvalidTypeError(f"{self} does not fit rank {len(shape)}")


class Silent(Encoding, name="test.silent"):
    pass


def test_an_encoding_follows_the_dims_as_it_says():
    builder = RankedTensorType([1, 16, 32], f32, Tiled([1, 4, 8])).builder()
    assert builder.permute(2, 0, 1).drop_dim(1).insert_dim(0).build().encoding is Tiled([1, 8, 4])
    assert builder.build() is builder.copy().build()
    assert builder.set_dim(1, 64).drop_dim(0).build() is parse_type("tensor<64x16xf32, #test.tiled<[8, 4]>>")
    with pytest.raises(InvalidTypeError, match="does not fit rank 1"):
        builder.set_shape([5]).set_encoding(Tiled([1, 1])).build()


def test_an_encoding_refuses_at_build_and_can_be_replaced():
    builder = RankedTensorType([1, 16], f32, Tiled([1, 4])).builder().drop_dim(1)
    with pytest.raises(ShapeError, match="dim 1 is tiled; call set_encoding"):
        builder.build()
    assert builder.setEncoding(None).build() is RankedTensorType([1], f32)
    with pytest.raises(ShapeError, match=r"#test\.silent does not say how it follows"):
        RankedTensorType([1], f32, Silent()).builder().drop_dim(0).build()
    assert RankedTensorType([1], f32, Silent()).builder().set_dim(0, 2).build().encoding is Silent()


def test_a_build_that_an_encoding_refuses_leaves_the_builder_as_it_was():
    builder = (source := RankedTensorType([2], f32, Silent())).builder().insert_dim(0)
    with pytest.raises(ShapeError):
        builder.build()
    assert builder.drop_dim(0).build() is source


def test_a_drop_keeps_the_strides_of_a_permuted_layout():
    """MLIR lays `(j) -> (j, 0)` out with stride 1, whatever the size of the dropped dim was."""
    source = parse_type("memref<4x6xf32, affine_map<(i, j) -> (j, i)>>")
    assert source.builder().drop_dim(0).build() is parse_type("memref<6xf32, strided<[4]>>")


@pytest.mark.parametrize("dim", [0, 1])
def test_a_drop_may_not_shrink_a_tile(dim):
    source = parse_type("memref<4x4xf32, affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>>")
    with pytest.raises(ShapeError, match=f"without dim {dim}, .* elsewhere; call set_layout"):
        source.builder().drop_dim(dim).insert_dim(0).build()
    assert source.builder().set_dim(dim, 1).build().builder().drop_dim(dim).build().shape == (4,)
