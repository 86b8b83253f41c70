"""`linalg.softmax`, which is several nests of loops and so is not a structured op."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import Effect, Value, any_of, attribute, operand, results
from ...ir.constraints import ANY_MEMREF, ANY_TENSOR
from ...syntax.codecs import I64
from ...types.interning import Type
from ...types.shaped import MemRefType, RankedTensorType, ShapedType, element_type_of
from ...types.shapes import shapes_compatible
from .._sizes import DimOf, KnowsSizes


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

    def result_size(self, result: Value, dim: int) -> DimOf:
        return DimOf(self.init, dim)

    def effect(self) -> Effect:
        if not self.tensors:
            return Effect.WRITE
        return Effect.READ if isinstance(self.input.type, MemRefType) else Effect.NONE

    def verify(self) -> None:
        given, init = self.input.expect(ShapedType).type, self.init.type
        same_shape = isinstance(init, ShapedType) and shapes_compatible(given.shape, init.shape)
        if not same_shape or given.element_type is not element_type_of(init):
            raise self.error(f"needs an input and an init of one shape and element type, not {given} and {init}")
        if not 0 <= self.dimension < given.rank:
            raise self.error(f"cannot work along dim {self.dimension} of {given}")
