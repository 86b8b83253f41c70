"""The same for other libraries' types: each of these types, and an error on each line that ends in `# error`."""

from typing import assert_type

from jaxlib.mlir import ir
from xdsl.dialects import builtin
from xdsl.ir import Attribute as XdslAttribute

from shapedtypes import DYNAMIC, FloatType, MemRefType, RankedTensorType, VectorType, f32, i8
from shapedtypes.dialects.builtin import ModuleOp
from shapedtypes.interop import builder, from_foreign, to_foreign

ours = RankedTensorType([1, 4], f32)
assert_type(builder(ours).drop_dim(0).build(), RankedTensorType[FloatType])


def with_xdsl(
    tensor: builtin.TensorType[builtin.Float32Type],
    buffer: builtin.MemRefType[builtin.Float32Type],
    lanes: builtin.VectorType[builtin.Float32Type],
    unknown: XdslAttribute,
    module: builtin.ModuleOp,
) -> None:
    assert_type(builder(tensor).drop_dim(0).build(), builtin.TensorType[builtin.Float32Type])
    assert_type(
        builder(tensor).set_encoding(builtin.StringAttr("e")).set_dim(0, DYNAMIC).build(),
        builtin.TensorType[builtin.Float32Type],
    )
    assert_type(
        builder(buffer).set_memory_space(3).split_dim(0, 2, None).build(), builtin.MemRefType[builtin.Float32Type]
    )
    assert_type(builder(tensor).set_element_type(builtin.f64).build(), builtin.TensorType[builtin.Float64Type])
    assert_type(builder(lanes).set_element_type(i8).build(), builtin.VectorType[XdslAttribute])
    assert_type(builder(unknown).drop_dim(0).build(), XdslAttribute)
    assert_type(from_foreign(tensor), RankedTensorType)
    assert_type(from_foreign(lanes), VectorType)
    assert_type(from_foreign(buffer), MemRefType)
    assert_type(from_foreign(module), ModuleOp)
    assert_type(to_foreign(from_foreign(module), like=module), builtin.ModuleOp)
    assert_type(to_foreign(ours, like=buffer), builtin.TensorType[XdslAttribute])
    print(builder(tensor).build().nonsense)  # error
    builder("tensor<4xf32>")  # error


def with_bindings(tensor: ir.RankedTensorType, unknown: ir.Type, module: ir.Module) -> None:
    assert_type(builder(tensor).drop_dim(0).set_element_type(unknown).set_encoding(None).build(), ir.RankedTensorType)
    assert_type(builder(unknown).drop_dim(0).build(), ir.Type)
    assert_type(from_foreign(tensor), RankedTensorType)
    assert_type(to_foreign(ours, like=tensor), ir.RankedTensorType)
    assert_type(to_foreign(from_foreign(module), like=module), ir.Module)
