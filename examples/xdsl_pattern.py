"""An xDSL rewrite pattern that derives its types with a builder. Run it with `python examples/xdsl_pattern.py`."""

from xdsl.context import Context
from xdsl.dialects import builtin, func, memref
from xdsl.parser import Parser
from xdsl.pattern_rewriter import PatternRewriter, PatternRewriteWalker, RewritePattern, op_type_rewrite_pattern

from shapedtypes.interop import builder

PROGRAM = """
func.func @f(%from: memref<1x4x8xf32, strided<[256, 16, 1], offset: 8>, 3 : i32>, %to: memref<1x4x8xf32>) {
  "memref.copy"(%from, %to) : (memref<1x4x8xf32, strided<[256, 16, 1], offset: 8>, 3 : i32>, memref<1x4x8xf32>) -> ()
  func.return
}
"""


class CopyWithoutBatch(RewritePattern):
    """Copy between views that lack a leading unit dim. Each keeps its strides, its offset and its memory space."""

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: memref.CopyOp, rewriter: PatternRewriter) -> None:
        source = op.source.type
        if not isinstance(source, builtin.MemRefType) or source.get_num_dims() < 2 or source.get_shape()[0] != 1:
            return
        runs = [[0, 1], *[[dim] for dim in range(2, source.get_num_dims())]]
        groups = builtin.ArrayAttr([builtin.ArrayAttr([builtin.IntegerAttr(dim, 64) for dim in run]) for run in runs])
        views = [
            memref.CollapseShapeOp(
                operands=[buffer],
                properties={"reassociation": groups},
                result_types=[builder(buffer.type).drop_dim(0).build()],
            )
            for buffer in op.operands
        ]
        rewriter.replace(op, [*views, memref.CopyOp(*views)])


if __name__ == "__main__":
    context = Context()
    for dialect in builtin.Builtin, func.Func, memref.MemRef:
        context.load_dialect(dialect)
    module = Parser(context, PROGRAM).parse_module()
    PatternRewriteWalker(CopyWithoutBatch()).rewrite_module(module)
    module.verify()
    print(module)
