"""A project that uses shapedtypes. A type checker must find each of these types, and no error."""

from collections.abc import Sequence
from typing import Any, assert_type

import numpy as np
from hypothesis.strategies import SearchStrategy

from shapedtypes import (
    DYNAMIC,
    DialectType,
    Dim,
    FloatType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    Scalable,
    StridedLayout,
    StringAttr,
    Type,
    VectorDim,
    VectorType,
    broadcast_shapes,
    collapse_type,
    f32,
    i8,
    parse_type,
    slice_type,
    strategies,
)
from shapedtypes.dialects import linalg, vector
from shapedtypes.ir import PURE, Operation, Value, given_type, operand, result
from shapedtypes.rewrite import NoMatch, Pattern, Replacement, Rewriter, apply_patterns, pattern
from shapedtypes.transforms import put, take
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
