"""A project that uses shapedtypes. A type checker must find each of these types, and no error."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol, assert_type

import numpy as np
from hypothesis.strategies import SearchStrategy

from shapedtypes import (
    DYNAMIC,
    Attribute,
    DenseArrayAttr,
    DenseElementsAttr,
    DialectType,
    Dim,
    Encoding,
    FloatType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    Scalable,
    ShapedType,
    StridedLayout,
    StringAttr,
    Type,
    VectorDim,
    VectorType,
    broadcast_shapes,
    collapse_type,
    element_type_of,
    f32,
    i8,
    parse_type,
    slice_type,
    strategies,
    transpose_type,
    with_element_type,
)
from shapedtypes.dialects import linalg, vector
from shapedtypes.interpreter import Buffer, Data, Machine, meaning
from shapedtypes.ir import PURE, Operation, Value, given_type, operand, result
from shapedtypes.rewrite import NoMatch, Pattern, Replacement, Rewriter, apply_patterns, pattern
from shapedtypes.transforms import empty, put, size_of, take, transpose
from shapedtypes.transforms.linalg import REDUCE_RANK_PATTERNS

shape: list[Dim] = [1, 1, DYNAMIC, 8]
image = RankedTensorType(shape, f32)
lanes = VectorType([1, Scalable(4), np.int64(2)], f32)
buffer = MemRefType([2, 3], i8, memory_space=3)

assert_type(image, RankedTensorType[FloatType])
assert_type(image.element_type.width, int)
assert_type(image.shape, tuple[Dim, ...])
assert_type(lanes.shape, tuple[VectorDim, ...])
assert_type(buffer.static_shape, tuple[int, ...])
assert_type(parse_type("f32"), Type)

assert_type(image.builder().drop_dim(0).insert_dim(0, size=DYNAMIC).build(), RankedTensorType[FloatType])
assert_type(RankedTensorType.Builder(image).drop_dim(0).set_encoding("packed").build(), RankedTensorType[FloatType])
assert_type(RankedTensorType.Builder([2], i8).copy().permute(0).build(), RankedTensorType[IntegerType])
assert_type(image.builder().drop_dims(0, 1).set_element_type(i8).drop_dim(0).build(), RankedTensorType[IntegerType])
assert_type(image.builder().dropDim(0).setElementType(i8).setEncoding(None).build(), RankedTensorType[IntegerType])
assert_type(VectorType.Builder(lanes).setShape([Scalable(2)]).build(), VectorType[FloatType])
assert_type(lanes.builder().drop_unit_dims().build_or_scalar(), VectorType[FloatType] | FloatType)
assert_type(buffer.builder().setElementType(f32).setLayout(StridedLayout([4, 1])).build(), MemRefType[FloatType])
assert_type(MemRefType.Builder(buffer).insert_dim(0).setMemorySpace("shared").build(), MemRefType[IntegerType])

assert_type(slice_type(image, shape, drop=[0]), RankedTensorType[FloatType])
assert_type(collapse_type(buffer, [[0, 1]]), MemRefType[IntegerType])
assert_type(broadcast_shapes(image.shape, image.shape), tuple[Dim, ...])
assert_type(strategies.vector_types(element_type=f32), SearchStrategy[VectorType[FloatType]])
assert_type(strategies.shapes(dynamic=False), SearchStrategy[tuple[int, ...]])


def rows(tensor: RankedTensorType) -> int:
    size = tensor.shape[0]
    return 0 if size is DYNAMIC else size * 2


def squeeze(builder: RankedTensorType.Builder[FloatType]) -> RankedTensorType.Builder[FloatType]:
    return builder.drop_unit_dims()


def channels(found: Type) -> Dim | None:
    match found:
        case RankedTensorType((1, _, _, c), FloatType()):
            return c
        case _:
            return None


rows(squeeze(image.builder()).build())


class Fixed(DialectType, name="my.fixed"):
    storage: IntegerType
    fraction_bits: int = 0


assert_type(VectorType([4], Fixed(i8, fraction_bits=3)).element_type.storage, IntegerType)


class ReverseOp(Operation, name="my.reverse", traits=(PURE,)):
    source: Value = operand(VectorType)
    result_type: VectorType = given_type()
    reversed: Value[VectorType] = result(VectorType)


def cast_lanes(value: Value) -> None:
    assert_type(vector.ShapeCastOp(value, lanes).result, Value[VectorType])
    assert_type(ReverseOp(value, lanes, attributes={"note": StringAttr("kept")}).replace(source=value), ReverseOp)
    assert_type(value.expect(MemRefType).type.strides, tuple[Dim, ...])


@pattern
def drop_unit_height(op: linalg.Conv2DNhwcHwcfOp, b: Rewriter) -> Replacement:
    assert_type(op.strides, Sequence[int])
    image, kernel, init = (value.expect(RankedTensorType) for value in op.operands)
    if kernel.type.shape[0] != 1 or init.type.shape[1] != 1:
        return NoMatch("the window or the output is more than one row high")
    rows = take(b, image, dim=1), take(b, kernel, dim=0), take(b, init, dim=1)
    conv = b.add(linalg.Conv1DNwcWcfOp(*rows, strides=op.strides[1:], dilations=op.dilations[1:]))
    return put(b, conv.result, init, dim=1)


def patterns_mix(module: Operation) -> None:
    exact: Pattern[linalg.Conv2DNhwcHwcfOp] = drop_unit_height
    loose: list[Pattern[Any]] = [exact, *REDUCE_RANK_PATTERNS]
    mixed = [drop_unit_height, *REDUCE_RANK_PATTERNS]
    apply_patterns(module, mixed + loose)


def row(picture: RankedTensorType[FloatType, Literal[4]]) -> RankedTensorType[FloatType, Literal[3]]:
    _n, _h, _w, c = picture.shape
    assert_type(c, Dim)
    rows(picture)
    assert_type(transpose_type(picture, [3, 2, 1, 0]), RankedTensorType[FloatType, Literal[4]])
    assert_type(with_element_type(picture, i8), RankedTensorType[IntegerType, Literal[4]])
    return picture.builder().drop_dim(1).build(rank=3)


assert_type(row(image.expect_rank(4)).shape, tuple[Dim, Dim, Dim])
assert_type(lanes.expect_rank(3).shape, tuple[VectorDim, VectorDim, VectorDim])
assert_type(buffer.builder().merge_dims(0, 1).build(rank=1), MemRefType[IntegerType, Literal[1]])
assert_type(buffer.builder().drop_dims(0, 1).build(rank=0).shape, tuple[()])
assert_type(image.builder().set_shape([1] * 12).build(rank=12), RankedTensorType[FloatType])
assert_type(image.rank, int)
assert_type(MemRefType.Builder(image).split_dim(3, 2, None).reshape([None, 4]).build(), MemRefType[FloatType])
assert_type(image.builder().drop_dims([0, 1]).shape, tuple[Dim, ...])
assert_type(with_element_type(lanes, i8), VectorType[IntegerType])
assert_type(element_type_of(buffer), IntegerType)


def flattened(shaped: ShapedType[FloatType]) -> ShapedType[IntegerType, Literal[1]]:
    return shaped.builder().reshape([None]).set_element_type(i8).build(rank=1)


def narrowed(found: Type) -> None:
    if isinstance(found, RankedTensorType):
        assert_type(found.shape, tuple[Dim, ...])
        assert_type(found.rank, int)


class HasShape(Protocol):
    @property
    def shape(self) -> tuple[Dim, ...]: ...


has_shape: HasShape = image


class Blocked(DialectType, name="my.blocked"):
    axis: int

    def drop_dim(self, position: int) -> "Blocked":
        return Blocked(self.axis - (position < self.axis))


class Tagged(Encoding, name="my.tagged"):
    def drop_dim(self, position: int) -> Attribute | None:
        return None


def views(b: Rewriter, picture: Value[RankedTensorType[FloatType, Literal[4]]], unknown: Value) -> None:
    assert_type(take(b, picture, dim=0), Value[RankedTensorType[FloatType]])
    assert_type(take(b, value=unknown.expect(MemRefType), dim=0), Value[MemRefType])
    assert_type(take(b, unknown, 0), Value[RankedTensorType | MemRefType])
    assert_type(put(b, unknown, picture, dim=0), Value[RankedTensorType[FloatType, Literal[4]]])
    assert_type(transpose(b, picture, [3, 2, 1, 0]), Value[RankedTensorType[FloatType, Literal[4]]])
    assert_type(empty(b, [size_of(b, picture, 0), 4], i8), Value[RankedTensorType[IntegerType]])


def elements(dense: DenseElementsAttr, array: DenseArrayAttr) -> None:
    assert_type(dense.splat_value, int | float | complex | tuple[int, int])
    assert_type(dense.integers, tuple[int, ...])
    assert_type(array.values, tuple[int | float, ...])
    assert_type(array.integers, tuple[int, ...])


@meaning
def twice(op: linalg.GenericOp, m: Machine) -> Sequence[object]:
    assert_type(m[op.result], object)
    assert_type(m.data(op.result), Data)
    assert_type(m.buffer(op.inits[0]), Buffer)
    assert_type(m.run_on_data(op.body, m.each_data(op.operands)), list[Data])
    return m.run_region(op.body, m.run_region(op.body, m.each(op.operands)))
