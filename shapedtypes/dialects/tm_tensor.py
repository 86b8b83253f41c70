"""`tm_tensor.scan`, which torch-mlir leaves beside linalg for a cumulative sum or product."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..ir import RECURSIVE_EFFECTS, Effect, Region, Value, any_of, attribute, operands, region, results
from ..ir.schema import spell_types
from ..syntax import Draft, Parser, Printer
from ..syntax.codecs import BOOL, I64
from ..types.interning import Type
from ..types.shaped import MemRefType, RankedTensorType
from . import linalg  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
from ._edges import ReturnLike
from ._size_rules import HasShape, SizeRule, dims_of
from ._sizes import KnowsSizes, check_same_element, ranked
from .linalg.structured import parse_group

__all__ = ["ScanOp", "YieldOp"]

_TENSOR_OR_BUFFER = any_of(RankedTensorType, MemRefType)


class YieldOp(ReturnLike, name="tm_tensor.yield"):
    """End the body of a `tm_tensor.scan`, and give the combined value."""


class ScanOp(KnowsSizes, name="tm_tensor.scan", traits=(RECURSIVE_EFFECTS,)):
    """The running combination of the one input along a dim. The body takes the total so far, and the next element.

    The first init gets the totals. The second lacks that dim: an exclusive scan starts from it, and it gets each
    total that the body computes.
    """

    dimension: int = attribute(I64)
    inclusive: bool = attribute(BOOL)
    inputs: Sequence[Value] = operands(_TENSOR_OR_BUFFER)
    inits: Sequence[Value] = operands(_TENSOR_OR_BUFFER)
    body: Region = region(terminator="tm_tensor.yield")
    outputs: Sequence[Value] = results(RankedTensorType)
    syntax = (
        "`dimension` `(` $dimension `)` `inclusive` `(` $inclusive `)` attr-dict custom<groups> $body"
        " (`->` type($outputs)^)?"
    )

    @classmethod
    def parse_groups(cls, p: Parser, draft: Draft) -> None:
        draft.set(inputs=parse_group(p, "ins"), inits=parse_group(p, "outs"))

    def print_groups(self, p: Printer) -> str:
        return f"ins({p.typed_operands(self.inputs)}) outs({p.typed_operands(self.inits)})"

    def infer_types(self) -> Sequence[Type]:
        return [init.type for init in self.inits if isinstance(init.type, RankedTensorType)]

    def effect(self) -> Effect:
        return super().effect() if self.results else Effect.WRITE

    def verify(self) -> None:
        if (len(self.inputs), len(self.inits)) != (1, 2):
            raise self.error(f"takes 1 input and 2 inits, not {len(self.inputs)} and {len(self.inits)}")
        source = ranked(self.inputs[0])
        for init in self.inits:
            check_same_element(self, source, init.type)
            if type(init.type) is not type(source):
                raise self.error(f"works on tensors or on buffers, but is given {source} and {init.type}")
        if not 0 <= self.dimension < source.rank:
            raise self.error(f"scans along dim {self.dimension}, but {source} has rank {source.rank}")
        block, element = self.body.block, source.element_type
        for what, types, count in ("takes", block.argument_types, 2), ("yields", block.terminator.operand_types, 1):
            if types != (element,) * count:
                raise self.error(
                    f"combines two elements of {source} into one, but its body {what} {spell_types(types)}"
                )
        super().verify()

    def size_rules(self) -> Iterator[SizeRule]:
        (source,), (totals, last) = self.inputs, self.inits
        yield HasShape(totals, source)
        yield HasShape(last, [size for size in dims_of(source) if size.dim != self.dimension])
        yield from map(HasShape, self.results, self.inits)
