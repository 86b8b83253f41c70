"""What `tensor.cast` and `memref.cast` share: they change what a type knows of a value, and nothing else."""

from __future__ import annotations

from collections.abc import Iterator

from ..ir import PURE, Folded, Operation, Value, given_type, operand, result
from ..types.dims import DYNAMIC
from ..types.interning import Type
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, element_type_of
from ..types.shapes import shapes_compatible
from ._size_rules import HasShape, SizeRule
from ._sizes import KnowsSizes


def may_be_same_shape(left: Type, right: Type) -> bool:
    if isinstance(left, ShapedType) and isinstance(right, ShapedType):
        return shapes_compatible(left.shape, right.shape)
    return True


def knows_as_much(precise: Type, vague: Type) -> bool:
    """Of two types that one can cast between, whether the first says all that the second does."""
    if getattr(precise, "encoding", None) is not getattr(vague, "encoding", None):
        return False
    if not isinstance(precise, RankedTensorType | MemRefType) or not isinstance(vague, RankedTensorType | MemRefType):
        return not isinstance(vague, ShapedType)
    known, claimed = precise.shape, vague.shape
    if isinstance(precise, MemRefType) and isinstance(vague, MemRefType) and (precise.layout or vague.layout):
        if not (precise.is_strided and vague.is_strided) or (vague.layout is None and DYNAMIC in vague.strides):
            return False  # the identity layout says that there are no gaps, which no `?` stride does
        known, claimed = (*known, *precise.strides, precise.offset), (*claimed, *vague.strides, vague.offset)
    return len(known) == len(claimed) and all(b is DYNAMIC or a == b for a, b in zip(known, claimed, strict=True))


class Conversion(KnowsSizes, traits=(PURE,)):
    """An op whose result has the shape of its one operand."""

    source: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def fault(self, source: Type, target: Type) -> str | None:
        """Why an op of this kind cannot go between two types whose shapes fit, if it cannot."""
        return None if element_type_of(source) is element_type_of(target) else "their element types differ"

    def verify(self) -> None:
        source, target = self.source.type, self.result_type
        super().verify()
        if fault := self.fault(source, target):
            raise self.error(f"cannot go from {source} to {target}: {fault}")

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.result, self.source)

    def can_skip(self, first: Type, middle: Type, last: Type) -> bool:
        """Whether going straight from the first type to the last loses nothing."""
        return True

    def fold(self) -> Folded | None:
        source, target = self.source, self.result_type
        if source.type is target:
            return source
        earlier = source.producer
        if not isinstance(earlier, type(self)) or not self.can_skip(first := earlier.source.type, source.type, target):
            return None
        if first is target:
            return earlier.source
        is_valid = may_be_same_shape(first, target) and not self.fault(first, target)
        return self.replace(source=earlier.source) if is_valid else None


class Cast(Conversion):
    """An op that gives the very tensor or buffer that it takes, in a type that says more or less about it.

    Other ops look through one that only forgets, and take its source.
    """

    def can_skip(self, first: Type, middle: Type, last: Type) -> bool:
        return knows_as_much(first, middle) or knows_as_much(last, middle)


def uncast(value: Value) -> Value:
    """What a value was before a cast that only forgot things about it; else the value itself."""
    cast = value.producer
    return cast.source if isinstance(cast, Cast) and knows_as_much(cast.source.type, value.type) else value


def skip_casts(op: Operation, *fields: str) -> Operation | None:
    """The op with what these operands were before such casts; None if there are none."""
    given: dict[str, Value] = {name: getattr(op, name) for name in fields}
    changes = {name: uncast(value) for name, value in given.items() if uncast(value) is not value}
    return op.replace(**changes) if changes else None
