"""Builders on jaxlib's copy of MLIR's bindings. Run it with `python examples/jaxlib_bindings.py`."""

from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

from shapedtypes.interop import builder

TOKENS = "tensor<2x?x64xf32, #stablehlo.bounds<?, 512, ?>>"

with ir.Context() as context, ir.Location.unknown():
    stablehlo.register_dialect(context)
    module = ir.Module.parse(f'%tokens = "builtin.unrealized_conversion_cast"() : () -> {TOKENS}')
    tokens = module.body.operations[0].result

    # The bound moves with the dynamic dim. Permuting `tokens.type.shape` by hand would leave it on a static one.
    order = [1, 0, 2]
    time_major = builder(tokens.type).permute(order).build()
    with ir.InsertionPoint(module.body):
        ir.Operation.create(
            "stablehlo.transpose", [time_major], [tokens], attributes={"permutation": ir.DenseI64ArrayAttr.get(order)}
        )
    module.operation.verify()
    print(module)
    print(builder(time_major).merge_dims(0, 1).split_dim(1, 8, None).set_element_type(ir.BF16Type.get()).build())
