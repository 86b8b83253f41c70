"""Writes the files of this folder. It was run with release 0.1.0, and what it wrote must never be written again."""

import pickle
from pathlib import Path

import ml_dtypes
import numpy as np

from shapedtypes import DYNAMIC, DenseResourceAttr, Scalable, parse_attribute, parse_type
from shapedtypes.cli import run
from shapedtypes.syntax import parse_module, print_ir

HERE = Path(__file__).parent
TYPES = [
    *"i1 si8 ui16 index f8E4M3FN none complex<f32> tensor<*xf32> vector<2x[4]xi8> vector<f32>".split(),  # noqa: SIM905
    "tuple<i32, f32>",
    "(i32) -> f32",
    "memref<*xf32, 3>",
    'tensor<1x?xf32, "packed">',
    "tensor<?x?xf32, #stablehlo.bounds<?, 8>>",
    "tensor<2x4xf32, #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>>",
    "tensor<1x2x!quant.uniform<i8:f32:1, {5.000000e-01,2.500000e-01}>>",
    "tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>",
    "memref<2x4xf32, strided<[?, 1], offset: 2>, 3>",
    "memref<8xf32, affine_map<(d0)[s0] -> (d0 floordiv 4 + s0, d0 mod 4)>>",
    "memref<4xf32, #gpu.address_space<workgroup>>",
    "memref<4xf32, #my.thing<2>>",
    "memref<4xf32, #my.layout<2>, 1>",
]
ATTRIBUTES = [
    *["7 : i32", "true", "2.500000e+00 : f32", '"text"', "unit", "f32", "@a::@b", "[1, 2]", "{a = 1 : i64, b}"],
    *["array<i64: 1, 2>", "dense<[1, 2]> : tensor<2xi32>", 'dense<["a", "b"]> : tensor<2x!my.string>'],
    *["sparse<[[0, 1]], 2.000000e+00> : tensor<2x2xf32>", "affine_set<(d0) : (d0 - 4 >= 0)>", "#my.thing<1> : i32"],
]
MODULE = f"""
module attributes {{my.bits = dense<{[1, 0, 0] * 40}> : tensor<120xui1>, my.id = distinct[0]<>, my.same = distinct[0]<>}} {{
  memref.global "private" constant @table : memref<128xi32> = dense<{list(range(128))}>
  func.func @main(%x: tensor<1x2xbf16>) -> (tensor<1x2xbf16>, tensor<2xi8>, i32) {{
    %c5 = arith.constant 5 : index
    %weights = arith.constant dense_resource<w> : tensor<2xi8>
    %sum = arith.addf %x, %x : tensor<1x2xbf16> loc("model.py":3:4)
    %table = memref.get_global @table : memref<128xi32>
    %entry = memref.load %table[%c5] : memref<128xi32>
    return %sum, %weights, %entry : tensor<1x2xbf16>, tensor<2xi8>, i32
  }}
}}
{{-# dialect_resources: {{ builtin: {{ w: "0x010000000709" }} }} #-}}"""

OPAQUE = [
    "tensor<1x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>",
    "tensor<?xf32, #stablehlo.bounds<8>>",
    "tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>",
    "tensor<8xf32, #stablehlo.bounds<?, 8>>",
]

if __name__ == "__main__":
    (HERE / "opaque.pickle").write_bytes(pickle.dumps({text: parse_type(text) for text in OPAQUE}))
    values = {text: parse_type(text) for text in TYPES} | {text: parse_attribute(text) for text in ATTRIBUTES}
    resource = DenseResourceAttr("odd", parse_type("tensor<2xi8>"), b"\1\2", alignment=0)
    others = {"sizes": (DYNAMIC, Scalable(4)), "resource": resource, "distinct": parse_attribute("distinct[0]<1>")}
    (HERE / "values.pickle").write_bytes(pickle.dumps((values, others)))
    module = parse_module(MODULE)
    (HERE / "module.pickle").write_bytes(pickle.dumps(module))
    (HERE / "custom.mlir").write_text(print_ir(module, debug_info=True))
    (HERE / "generic.mlir").write_text(print_ir(module, generic=True, debug_info=True))
    np.savez(HERE / "inputs.npz", arg0=np.array([[1.5, -2]], ml_dtypes.bfloat16).view("V2"))
    run.main([str(HERE / "generic.mlir"), "--inputs", str(HERE / "inputs.npz"), "-o", str(HERE / "results.npz")])
