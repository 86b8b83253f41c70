"""The ops that build a vector lane by lane, or take one apart; and `vector.print`."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import (
    PURE,
    Constraint,
    Folded,
    Operation,
    Value,
    any_of,
    attribute,
    given_type,
    operand,
    operands,
    optional_operand,
    result,
    results,
    shaped_of,
)
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import I64, I64_ARRAY, STRING, Enum
from ...types.dense import base_shape
from ...types.errors import ShapeError
from ...types.interning import Type
from ...types.scalars import FloatType, IndexType, IntegerType, index
from ...types.shaped import VectorType
from ...types.shapes import element_count
from ..ub import POISON
from .casts import BroadcastOp, reshaped
from .common import FIXED, FLAT, RANKED, base_size, resized, type_of, verify_same_elements
from .constants import from_bytes, splat_bytes
from .positions import POISON_INDEX

MAX_UNPACKED = 2**16
"""The most results that a `vector.to_elements` may have."""

_SCALABLE = Constraint("a scalable 1-D vector", lambda t: isinstance(t, VectorType) and t.rank == 1 and t.is_scalable)
_PUNCTUATION = Enum("vector.punctuation", ("no_punctuation", "newline", "comma", "open", "close"))


class FromElementsOp(Operation, name="vector.from_elements", traits=(PURE,)):
    """A vector of these scalars, in row-major order."""

    elements: Sequence[Value] = operands(type=("result", lambda vector: vector.element_type))
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(FIXED)
    syntax = "$elements attr-dict `:` type($result)"

    def verify(self) -> None:
        if len(self.operands) != (wanted := self.result_type.element_count):
            raise self.error(f"has {len(self.operands)} operands, but {self.result_type} has {wanted} elements")

    def fold(self) -> Folded | None:
        elements = self.operands
        if len(set(elements)) == 1:
            return BroadcastOp(elements[0], self.result_type, attributes=self.attributes)
        if isinstance(unpacked := elements[0].producer, ToElementsOp) and unpacked.results == elements:
            return reshaped(unpacked.source, self)
        known = [data for data in map(splat_bytes, elements) if data is not None]
        return from_bytes(b"".join(known), self.result_type) if len(known) == len(elements) else None


class ToElementsOp(Operation, name="vector.to_elements", traits=(PURE,)):
    """The scalars of a vector, in row-major order."""

    source: Value = operand(VectorType)
    elements: Sequence[Value] = results()
    syntax = "$source attr-dict `:` type($source)"

    def infer_types(self) -> Sequence[Type]:
        source = type_of(self.source)
        count = element_count(base_shape(source))
        if count > MAX_UNPACKED:
            raise self.error(f"would have {count} results, which is past the limit of {MAX_UNPACKED}")
        return [source.element_type] * count

    def fold(self) -> Folded | None:
        match self.source.producer:
            case FromElementsOp(elements):
                return elements
            case BroadcastOp(scalar) if not isinstance(scalar.type, VectorType):
                return [scalar] * len(self.results)
        return None


class ShuffleOp(Operation, name="vector.shuffle", traits=(PURE,)):
    """The rows of `first` and then `second`, picked by their numbers in `mask`. A row of -1 is poison."""

    first: Value = operand(FIXED)
    second: Value = operand(FIXED)
    mask: Sequence[int] = attribute(I64_ARRAY)
    result: Value[VectorType] = result(RANKED)
    syntax = "$first `,` $second $mask attr-dict `:` type($first) `,` type($second)"

    def infer_types(self) -> Sequence[Type]:
        verify_same_elements(self, first=self.first, second=self.second)
        first, second, mask = type_of(self.first), type_of(self.second), self.mask
        if first.rank != second.rank or first.shape[1:] != second.shape[1:]:
            raise self.error(f"cannot pick rows from {first} and {second}, which differ in more than the first dim")
        if not mask:
            raise self.error("must pick at least one row")
        rows = element_count(first.shape[:1]) + element_count(second.shape[:1])
        for row in mask:
            if not POISON_INDEX <= row < rows:
                raise self.error(f"picks row {row}, but its operands have {rows} rows")
        picked = first.builder() if first.rank else first.builder().insert_dim(0)
        return [picked.set_dim(0, len(mask)).build()]

    def fold(self) -> Folded | None:
        mask, start = self.mask, 0
        for source in self.operands:
            end = start + element_count(type_of(source).shape[:1])
            if len(mask) == end - start and mask == tuple(range(start, end)):
                return reshaped(source, self)
            start = end
        return POISON if set(mask) == {POISON_INDEX} else None


def _doubled(type: VectorType) -> VectorType:
    if not type.shape:
        return type.builder().insert_dim(0, size=2).build()
    return type.builder().set_dim(-1, resized(type.shape[-1], 2 * base_size(type.shape[-1]))).build()


def _halved(type: VectorType) -> VectorType:
    half, odd = divmod(base_size(type.shape[-1]), 2)
    if odd:
        raise ShapeError(f"cannot halve the last dim of {type}")
    return type.builder().set_dim(-1, resized(type.shape[-1], half)).build()


class InterleaveOp(Operation, name="vector.interleave", traits=(PURE,)):
    """The elements of two vectors in turn, along the last dim."""

    lhs: Value = operand(VectorType)
    rhs: Value = operand(VectorType, type="lhs")
    result: Value[VectorType] = result(RANKED, type=("lhs", _doubled))
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"


class DeinterleaveOp(Operation, name="vector.deinterleave", traits=(PURE,)):
    """The elements at even and at odd positions of the last dim."""

    source: Value = operand(RANKED)
    even: Value[VectorType] = result(RANKED, type=("source", _halved), name="res1")
    odd: Value[VectorType] = result(RANKED, type=("source", _halved), name="res2")
    syntax = "$source attr-dict `:` type($source) `->` type($even)"


def _verify_aligned(op: Operation, position: int, part: VectorType) -> None:
    if position % 2**64 % base_size(part.shape[0]):
        raise op.error(f"has the position {position}, which is not a multiple of the length of {part}")


class ScalableExtractOp(Operation, name="vector.scalable.extract", traits=(PURE,)):
    """A run out of a scalable vector. If the run is scalable too, its position is multiplied by vscale."""

    source: Value = operand(_SCALABLE)
    position: int = attribute(I64, key="pos")
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(FLAT)
    syntax = "$source `[` $position `]` attr-dict `:` type($result) `from` type($source)"

    def verify(self) -> None:
        verify_same_elements(self, source=self.source, result=self.result)
        _verify_aligned(self, self.position, self.result_type)


class ScalableInsertOp(Operation, name="vector.scalable.insert", traits=(PURE,)):
    """A scalable vector with a run replaced. If the run is scalable too, its position is multiplied by vscale."""

    value: Value = operand(FLAT)
    dest: Value = operand(_SCALABLE)
    position: int = attribute(I64, key="pos")
    result: Value[VectorType] = result(_SCALABLE, type="dest")
    syntax = "$value `,` $dest `[` $position `]` attr-dict `:` type($value) `into` type($dest)"

    def verify(self) -> None:
        verify_same_elements(self, value=self.value, dest=self.dest)
        _verify_aligned(self, self.position, type_of(self.value))


class StepOp(Operation, name="vector.step", traits=(PURE,)):
    """0, 1, 2 and so on."""

    result_type: VectorType = given_type()
    result: Value[VectorType] = result(shaped_of(FLAT, index))
    syntax = "attr-dict `:` type($result)"


class PrintOp(Operation, name="vector.print"):
    """Write a value and then the punctuation, or else a string, to standard output."""

    source: Value | None = optional_operand(any_of(VectorType, IntegerType, IndexType, FloatType), default=None)
    punctuation: str = attribute(_PUNCTUATION, default="newline", always=True, kw_only=True)
    string: str | None = attribute(STRING, key="stringLiteral", default=None, kw_only=True)
    syntax = "($source^ `:` type($source))? `` custom<clauses>($punctuation, $string) attr-dict"

    @classmethod
    def parse_clauses(cls, p: Parser, draft: Draft) -> None:
        left = {"str": ("stringLiteral", STRING), "punctuation": ("punctuation", _PUNCTUATION)}
        while p.token in left:
            key, codec = left.pop(p.advance())
            draft.attributes[key] = codec.parse(p)

    def print_clauses(self, p: Printer) -> str:
        text = "" if self.string is None else f" str {p.attribute(self.properties['stringLiteral'])}"
        return text if self.punctuation == "newline" else f"{text} punctuation <{self.punctuation}>"

    def verify(self) -> None:
        if self.string is not None and (self.source is not None or self.punctuation != "newline"):
            raise self.error("prints a string, so it takes no value and no punctuation")
