"""An op that warns, a pattern that remarks, and a pass that takes lists."""

from collections.abc import Sequence

from shapedtypes import VectorType
from shapedtypes.ir import PURE, Operation, Value, attribute, operand, result
from shapedtypes.rewrite import NoMatch, Rewriter, pattern, register_pass
from shapedtypes.syntax import codecs


class FlipOp(Operation, name="lit.flip", traits=(PURE,)):
    source: Value = operand(VectorType)
    dim: int = attribute(codecs.I64)
    flipped: Value[VectorType] = result(type="source")
    syntax = "$source `along` $dim attr-dict `:` type($source)"

    def verify(self):
        if self.dim >= self.flipped.type.rank:
            raise self.error(f"cannot flip dim {self.dim}", [(self.parent, "in this function")])
        if self.flipped.type.shape[self.dim] == 1:
            self.emit_warning("flipping a unit dim does nothing")


@pattern
def flip_back(op: FlipOp, b: Rewriter):
    first = op.source.producer
    if not isinstance(first, FlipOp) or first.dim != op.dim:
        return NoMatch("its source is not flipped along the same dim")
    op.emit_remark("two flips cancel", [(first, "the first is here")])
    return first.source


@register_pass
def allow_dims(root: Operation, *, dims: Sequence[int] = (), reason: str = ""):
    for op in root.walk(FlipOp):
        if op.dim not in dims:
            raise op.error(f"is not along one of {list(dims)}: {reason}")
