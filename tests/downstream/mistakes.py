"""A type checker must report each line that ends in `# error`, and no other."""

from shapedtypes import DYNAMIC, FloatType, MemRefType, RankedTensorType, Scalable, VectorType, f32, i8
from shapedtypes.dialects import vector
from shapedtypes.ir import Value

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
    RankedTensorType.Builder(lanes)  # error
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
