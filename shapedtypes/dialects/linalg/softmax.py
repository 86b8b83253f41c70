"""`linalg.softmax`, which is several nests of loops and so is not a structured op."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...ir import Effect, Value, any_of, attribute, operand, results
from ...ir.constraints import ANY_MEMREF, ANY_TENSOR
from ...syntax.codecs import I64
from ...types.interning import Type
from ...types.shaped import MemRefType, RankedTensorType, ShapedType
from .._size_rules import HasShape, SizeRule
from .._sizes import KnowsSizes


class SoftmaxOp(KnowsSizes, name="linalg.softmax"):
    """`exp(x - max(x)) / sum(exp(x - max(x)))` along one dim."""

    input: Value = operand(ShapedType)
    init: Value = operand(any_of(ANY_TENSOR, ANY_MEMREF))
    dimension: int = attribute(I64)
    tensors: Sequence[Value[RankedTensorType]] = results(RankedTensorType)
    syntax = (
        "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)`"
        " `outs` `(` $init `:` type($init) `)` (`->` type($tensors)^)?"
    )

    def infer_types(self) -> Sequence[Type]:
        return [self.init.type] if ANY_TENSOR.accepts(self.init.type) else []

    def size_rules(self) -> Iterator[SizeRule]:
        yield from [HasShape(value, self.init) for value in (*self.tensors, self.input)]

    def effect(self) -> Effect:
        if not self.tensors:
            return Effect.WRITE
        return Effect.READ if isinstance(self.input.type, MemRefType) else Effect.NONE

    def verify(self) -> None:
        given, init = self.input.expect(ShapedType).type, self.init.type
        if not isinstance(init, ShapedType) or given.element_type is not init.element_type:
            raise self.error(f"needs an input and an init of one shape and element type, not {given} and {init}")
        super().verify()
        if not 0 <= self.dimension < given.rank:
            raise self.error(f"cannot work along dim {self.dimension} of {given}")
