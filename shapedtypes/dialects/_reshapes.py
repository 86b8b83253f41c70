"""What `collapse_shape` and `expand_shape` share, on tensors and on buffers."""

from __future__ import annotations

from collections.abc import Sequence

from ..ir import PURE, Operation, Value, attribute, mixed_indices, operand
from ..syntax.codecs import I64, ListOf
from ..types.dims import DYNAMIC, spell_shape
from ..types.shapes import Reassociation
from ._sizes import DimOf, Index, KnowsSizes, ranked


class Reshape(KnowsSizes, traits=(PURE,)):
    source: Value = operand()
    reassociation: Reassociation = attribute(ListOf(ListOf(I64)))


class Collapse(Reshape):
    syntax = "$source $reassociation attr-dict `:` type($source) `into` type($result)"

    def result_size(self, result: Value, dim: int) -> DimOf | None:
        shape = ranked(self.source).shape
        first, *others = [merged for merged in self.reassociation[dim] if shape[merged] != 1]
        return None if others else DimOf(self.source, first)


class Expand(Reshape):
    output_shape: Sequence[int | Value] = mixed_indices("static_output_shape")
    syntax = "$source $reassociation `output_shape` $output_shape attr-dict `:` type($source) `into` type($result)"

    def result_size(self, result: Value, dim: int) -> Index:
        return self.output_shape[dim]

    def _check_output_shape(self) -> None:
        sizes, made = self.output_shape, ranked(self.results[0])
        if len(sizes) != made.rank:
            raise self.error(f"has {len(sizes)} sizes in its output_shape, but {made} has rank {made.rank}")
        for dim, (size, stated) in enumerate(zip(sizes, made.shape, strict=True)):
            if stated is not DYNAMIC and size != stated:
                shown = size if isinstance(size, int) else "a value"
                raise self.error(f"has {shown} in its output_shape for dim {dim} of {made}")


def check_shape_operand(op: Operation, shape: Value, rank: int) -> None:
    """For `reshape`, whose operand `shape` holds the sizes of a result of this rank."""
    if (length := ranked(shape).shape) != (rank,):
        raise op.error(f"takes {spell_shape(length)} sizes from {shape.type}, but its result has rank {rank}")
