"""A type checker must report each line that ends in `# error`, and no other."""

from typing import Literal

from shapedtypes import (
    DYNAMIC,
    FloatType,
    MemRefType,
    RankedTensorType,
    Scalable,
    VectorType,
    collapse_type,
    f32,
    i8,
    with_element_type,
)
from shapedtypes.dialects import vector
from shapedtypes.interpreter import Jump, Machine
from shapedtypes.ir import Operation, Region, Value, attribute, operand, operands, optional_operand
from shapedtypes.rewrite import Rewriter
from shapedtypes.syntax import Draft, codecs
from shapedtypes.transforms import take, transpose

tensor = RankedTensorType([1, DYNAMIC], f32)
lanes = VectorType([4], f32)


def of_floats(found: RankedTensorType[FloatType]) -> None: ...


def types() -> None:
    lanes.builder().set_encoding("packed")  # error
    tensor.builder().set_layout(None)  # error
    tensor.builder().setDim(0, 2)  # error
    of_floats(tensor.builder().drop_dim(0))  # error
    of_floats(tensor.builder().set_element_type(i8).build())  # error
    RankedTensorType([2], lanes.builder())  # error
    RankedTensorType.Builder(f32)  # error
    lanes.builder().split_dim(0, DYNAMIC, 2)  # error
    print(with_element_type(lanes, i8).encoding)  # error
    print(tensor.shape[1] * 2)  # error
    print(lanes.shape[0] + 1)  # error
    VectorType([DYNAMIC], f32)  # error
    lanes.builder().set_dim(0, DYNAMIC)  # error
    RankedTensorType([Scalable(4)], f32)  # error
    MemRefType([2], f32).builder().insert_dim(0, size=Scalable(4))  # error
    tensor.builder().insert_dim(0, 4)  # error
    tensor.shape = (1,)  # error
    lanes.element_type = f32  # error


def ops(value: Value, op: vector.ShapeCastOp) -> None:
    vector.ShapeCastOp(value)  # error
    vector.ShapeCastOp(value, tensor)  # error
    op.source = value  # error
    op.attributes = {}  # error
    value.type = f32  # error


def of_rank_4(found: RankedTensorType[FloatType, Literal[4]]) -> None: ...


def ranks(image: RankedTensorType[FloatType, Literal[4]], rank: int, value: Value, b: Rewriter) -> None:
    _n, _h, _w = image.shape  # error
    print(image.shape[4])  # error
    _rows, _columns = lanes.expect_rank(1).shape  # error
    _length, _ = MemRefType([2], f32).builder().build(rank=1).shape  # error
    of_rank_4(tensor)  # error
    of_rank_4(tensor.expect_rank(3))  # error
    of_rank_4(tensor.expect_rank(rank))  # error
    of_rank_4(image.builder().build())  # error
    of_rank_4(image.builder().drop_dim(0).build(rank=3))  # error
    of_rank_4(RankedTensorType([1, 2, 3, 4], f32))  # error
    of_rank_4(collapse_type(image, [[0, 1], [2], [3]]))  # error
    of_rank_4(value.expect(RankedTensorType).type)  # error
    print(take(b, value, dim=0).type.nonsense)  # error
    print(take(b, value.expect(MemRefType), dim=0).type.encoding)  # error
    print(transpose(b, value, [1, 0]).type.nonsense)  # error
    take(b, value, dims=0)  # error


def meanings(m: Machine, value: Value, body: Region, jump: Jump) -> None:
    print(m[value].nonsense)  # error
    print(m.each([value])[0].nonsense)  # error
    print(m.each_data([value])[0].nonsense)  # error
    print(m.run_region(body)[0].nonsense)  # error
    print(m.run_on_data(body, [])[0].nonsense)  # error
    print(m.call(body, [])[0].nonsense)  # error
    print(jump.arguments[0].nonsense)  # error
    m.run_on_data(body, m.each([value]))  # error


class MisdeclaredOp(Operation, name="my.misdeclared"):
    fine: Value[VectorType] = operand(VectorType)
    dim: int = attribute(codecs.I64)
    one: Value = operands()  # error
    always: Value = optional_operand()  # error
    size: int = operand()  # error


def drafts(draft: Draft) -> None:
    print(draft.parts["one"][0].nonsense)  # error
    print(draft.operands("one")[0].nonsense)  # error
