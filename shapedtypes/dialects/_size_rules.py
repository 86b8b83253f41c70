"""The rules in which an op states how its sizes relate, and checking them against what is known of those sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from ..ir import Value
from ..types.dims import DYNAMIC, Dim, spell_shape
from ..types.shaped import MemRefType, RankedTensorType, ShapedType


class DimOf(NamedTuple):
    """The size of a dim of a value, whatever that is."""

    value: Value
    dim: int


class Computed(NamedTuple):
    """The size `function(*inputs)`. If every input but one is `neutral`, it is that one, as with 0 in a sum."""

    function: Callable[..., int]
    inputs: Sequence[int | Value | DimOf]
    neutral: int | None = None


Size: TypeAlias = int | Value | DimOf | Computed


def dims_of(value: Value) -> list[DimOf]:
    """Each dim of a value. One without a rank has none."""
    return [DimOf(value, dim) for dim in range(value.type.rank)] if isinstance(value.type, ShapedType) else []


def total(*terms: int) -> int:
    return sum(terms)


class HasShape(NamedTuple):
    """A value has these sizes, where None is any size, or else it has the shape of another value."""

    value: Value
    shape: Sequence[Size | None] | Value

    def fault(self, measure: Measure) -> str | None:
        found = measure.shape(self.value)
        if found is None:
            return None
        wanted = measure.shape(self.shape) if isinstance(self.shape, Value) else list(map(measure.size, self.shape))
        if wanted is None or tuple(wanted) == tuple(found):
            return None
        if len(found) == len(wanted) and all(a == b or DYNAMIC in (a, b) for a, b in zip(found, wanted, strict=True)):
            return None
        return f"needs {measure.name(self.value)} to have shape {spell_shape(wanted)}, not {spell_shape(found)}"


class Reaches(NamedTuple):
    """The indices used along a dim lie in bounds. `span(*inputs)` gives the least, and one past the greatest."""

    along: DimOf
    span: Callable[..., tuple[int, int]]
    inputs: Sequence[int | Value | DimOf]

    def fault(self, measure: Measure) -> str | None:
        extent, inputs = measure.size(self.along), measure.sizes(self.inputs)
        if extent is DYNAMIC or inputs is None:
            return None
        start, stop = self.span(*inputs)
        if start >= 0 and stop <= extent:
            return None
        index = start if start < 0 or start >= extent else stop - 1
        place = f"dim {self.along.dim} of {measure.name(self.along.value)}"
        return f"is out of bounds at index {index} of {place}, whose size is {extent}"


class AtLeast(NamedTuple):
    """A size has a lower limit. `what` names it in an error, such as "tile size"."""

    size: int | Value | DimOf
    least: int
    what: str

    def fault(self, measure: Measure) -> str | None:
        found = measure.size(self.size)
        if found is DYNAMIC or found >= self.least:
            return None
        return f"has the {self.what} {found}, but needs at least {self.least}"


SizeRule: TypeAlias = HasShape | Reaches | AtLeast


class Measure:
    """What types show of the sizes of an op's operands and results. Like MLIR's verifier, it sees no constants."""

    def __init__(self, operands: Sequence[Value], results: Sequence[Value] = ()) -> None:
        self.operands, self.results = operands, results

    def shape(self, value: Value) -> Sequence[Dim] | None:
        found = value.type
        if isinstance(found, (RankedTensorType, MemRefType)):
            return found.shape
        if isinstance(found, ShapedType):
            return [size if isinstance(size, int) else DYNAMIC for size in found.shape]
        return None

    def number(self, value: Value) -> Dim:
        return DYNAMIC

    def size(self, size: Size | None) -> Dim:
        if isinstance(size, DimOf):
            shape = self.shape(size.value)
            return DYNAMIC if shape is None else shape[size.dim]
        if isinstance(size, Computed):
            inputs = self.sizes(size.inputs)
            return DYNAMIC if inputs is None else size.function(*inputs)
        if isinstance(size, Value):
            return self.number(size)
        return DYNAMIC if size is None else size

    def sizes(self, sizes: Sequence[Size | None]) -> list[int] | None:
        """Their numbers, if all are known."""
        known = [found for found in map(self.size, sizes) if found is not DYNAMIC]
        return known if len(known) == len(sizes) else None

    def name(self, value: Value) -> str:
        return f"result {value.index}" if value in self.results else f"operand {self.operands.index(value)}"

    def first_fault(self, rules: Iterable[SizeRule]) -> str | None:
        """How the first rule that is known to be broken is broken."""
        try:
            return next(filter(None, (rule.fault(self) for rule in rules)), None)
        except ZeroDivisionError:
            return "has a size or an index that divides by zero"
