"""The ops that make a tensor: from nothing, from scalars, from a region, or by padding and joining others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...ir import (
    PURE,
    RECURSIVE_EFFECTS,
    Constraint,
    Effect,
    Folded,
    Operation,
    Region,
    Value,
    attribute,
    given_type,
    mixed_indices,
    operand,
    operands,
    region,
    result,
)
from ...ir.schema import spell_types
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import FLAG, I64
from ...types.dense import DenseElementsAttr
from ...types.dims import DYNAMIC, Dim
from ...types.scalars import index
from ...types.shaped import RankedTensorType, element_type_of
from .._constants import scalar_bytes
from .._edges import ReturnsOne
from .._size_rules import AtLeast, Computed, DimOf, HasShape, Size, SizeRule, dims_of, total
from .._sizes import Index, KnowsSizes, TakesSizes, check_same_element, dynamic, ranked, resolved, static
from .._storage import encoding_of

_STATIC = Constraint("a tensor of static shape", lambda t: isinstance(t, RankedTensorType) and t.has_static_shape)


def _dense_of(scalars: Sequence[Value], made: RankedTensorType) -> DenseElementsAttr | None:
    """The constant with these elements, or with this one everywhere; None unless all are constant numbers."""
    known = [data for scalar in scalars if (data := scalar_bytes(scalar.constant))]
    is_known = known and len(known) == len(scalars) and made.has_static_shape
    return DenseElementsAttr.from_bytes(b"".join(known), made) if is_known else None


class EmptyOp(TakesSizes, name="tensor.empty", traits=(PURE,)):
    """A tensor of which only the shape matters: `EmptyOp(type, dynamic_sizes)`."""

    result_type: RankedTensorType = given_type()
    dynamic_sizes: Sequence[Value] = operands(index, default=())
    result: Value[RankedTensorType] = result(RankedTensorType)
    syntax = "`(` $dynamic_sizes `)` attr-dict `:` type($result)"


class SplatOp(TakesSizes, name="tensor.splat", traits=(PURE,)):
    """A tensor with one value in every element."""

    input: Value = operand(type=("result", element_type_of))
    result_type: RankedTensorType = given_type()
    dynamic_sizes: Sequence[Value] = operands(index, default=())
    result: Value[RankedTensorType] = result(RankedTensorType, name="splat")
    syntax = "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($result)"

    def fold(self) -> Folded | None:
        return _dense_of([self.input], self.result_type)


def is_uniform(value: Value) -> bool:
    """Whether a tensor is made with nothing to tell its elements apart."""
    constant = value.constant
    return isinstance(value.producer, EmptyOp | SplatOp) or (
        isinstance(constant, DenseElementsAttr) and constant.is_splat
    )


def resized(op: Operation, uniform: Value, sizes: Sequence[Index] | None) -> Folded | None:
    """The result of an op that only picks and moves the elements of a uniform tensor, made directly in these sizes."""
    made, maker, constant = op.results[0].type, uniform.producer, uniform.constant
    if not isinstance(made, RankedTensorType) or sizes is None or static(sizes) != made.shape:
        return None
    if made.encoding not in (None, encoding_of(uniform)) and not isinstance(maker, EmptyOp):
        return None  # the op is what puts the elements in that format
    if isinstance(maker, EmptyOp | SplatOp):
        attributes = {**maker.attributes, **op.attributes}
        return maker.replace(result_type=made, dynamic_sizes=dynamic(sizes), attributes=attributes, location=None)
    if isinstance(constant, DenseElementsAttr) and made.has_static_shape:
        return DenseElementsAttr.from_bytes(constant.data, made)
    return None


class FromElementsOp(Operation, name="tensor.from_elements", traits=(PURE,)):
    """A tensor of these scalars, in row-major order."""

    elements: Sequence[Value] = operands()
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result(_STATIC, name="from_elements")
    syntax = "$elements attr-dict `:` custom<type>"

    @classmethod
    def parse_type(cls, p: Parser, draft: Draft) -> None:
        made = p.type()
        draft.set_types(result=made, elements=[element_type_of(made)] * len(draft.parts.get("elements", ())))

    def print_type(self, p: Printer) -> str:
        return p.type(self.result_type)

    def verify(self) -> None:
        made, elements = self.result_type, self.elements
        if len(elements) != made.element_count:
            raise self.error(f"is given {len(elements)} elements, but {made} has {made.element_count}")
        for position, element in enumerate(elements):
            if element.type is not made.element_type:
                raise self.error(f"is given {element.type} as element {position} of {made}")

    def fold(self) -> Folded | None:
        return _dense_of(self.elements, self.result_type)


class YieldOp(ReturnsOne, name="tensor.yield"):
    """End the body of a `tensor.pad` or `tensor.generate`, and give one element."""

    parents = ("tensor.generate", "tensor.pad")


def _check_body(op: Operation, body: Region, made: RankedTensorType) -> None:
    taken = body.block.argument_types
    if taken != (index,) * made.rank:
        raise op.error(f"needs a body that takes an index for each dim of {made}, not {spell_types(taken)}")
    given = body.block.terminator.operand_types[0]
    if given is not made.element_type:
        raise op.error(f"yields {given} as an element of {made}")


class GenerateOp(TakesSizes, name="tensor.generate", traits=(RECURSIVE_EFFECTS,)):
    """A tensor whose body gives the element at each position."""

    result_type: RankedTensorType = given_type()
    body: Region = region(terminator="tensor.yield")
    dynamic_sizes: Sequence[Value] = operands(index, default=())
    result: Value[RankedTensorType] = result(RankedTensorType, name="generated")
    syntax = "$dynamic_sizes $body attr-dict `:` type($result)"

    def verify(self) -> None:
        super().verify()
        _check_body(self, self.body, self.result_type)


class PadOp(KnowsSizes, name="tensor.pad", traits=(RECURSIVE_EFFECTS,)):
    """A tensor with a border around it. The body is given a position in the result, and yields the element there."""

    source: Value = operand(RankedTensorType)
    low: Sequence[int | Value] = mixed_indices("static_low")
    high: Sequence[int | Value] = mixed_indices("static_high")
    body: Region = region(terminator="tensor.yield")
    result_type: RankedTensorType = given_type()
    nofold: bool = attribute(FLAG, default=False, kw_only=True)
    result: Value[RankedTensorType] = result(RankedTensorType, name="padded")
    syntax = (
        "$source (`nofold` $nofold^)? `low` `` $low `high` `` $high $body attr-dict "
        "`:` type($source) `to` type($result)"
    )

    @property
    def padding_value(self) -> Value | None:
        """The value of the whole border, if it is from outside the body or a constant, which may be inside it."""
        value = self.body.block.terminator.operands[0]
        return value if value.constant is not None or not self.body.defines(value) else None

    def verify(self) -> None:
        source, made = ranked(self.source), self.result_type
        for name, count in ("low", len(self.low)), ("high", len(self.high)), ("result", made.rank):
            if count != source.rank:
                raise self.error(f"pads {source}, of rank {source.rank}, but its {name} has {count} dims")
        self._verify_sizes([self._padding])  # MLIR takes a negative amount
        for dim, size in enumerate(padded_shape(source.shape, self.low, self.high)):
            if size is not DYNAMIC and made.shape[dim] is DYNAMIC:
                raise self.error(f"pads dim {dim} of {source} to {size}, but that of {made} is ?")
        _check_body(self, self.body, made)

    def size_rules(self) -> Iterator[SizeRule]:
        yield from [AtLeast(amount, 0, "padding") for amount in (*self.low, *self.high)]
        yield self._padding

    @property
    def _padding(self) -> HasShape:
        sides = zip(dims_of(self.source), self.low, self.high, strict=True)
        return HasShape(self.result, [Computed(total, terms, neutral=0) for terms in sides])

    @property
    def is_needless(self) -> bool:
        """Whether it adds no element, does nothing else, and is not marked `nofold`."""
        adds_nothing = all(amount == 0 for amount in resolved([*self.low, *self.high]))
        return adds_nothing and not self.nofold and self.effect() is not Effect.WRITE

    def fold(self) -> Folded | None:
        return self.source if self.source.type is self.result_type and self.is_needless else None


def padded_shape(shape: Sequence[Dim], low: Sequence[Index], high: Sequence[Index]) -> tuple[Dim, ...]:
    """A size may be negative or past 64 bits, and then no type has it."""
    sides = zip(shape, static(low), static(high), strict=True)
    return tuple([DYNAMIC if a is DYNAMIC or b is DYNAMIC or c is DYNAMIC else a + b + c for a, b, c in sides])


class ConcatOp(KnowsSizes, name="tensor.concat", traits=(PURE,)):
    """Tensors joined along one dim."""

    inputs: Sequence[Value] = operands(RankedTensorType)
    dim: int = attribute(I64)
    result_type: RankedTensorType = given_type()
    result: Value[RankedTensorType] = result(RankedTensorType, name="concat")
    syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"

    def verify(self) -> None:
        made, dim = self.result_type, self.dim
        if not self.inputs:
            raise self.error("needs at least one input")
        if not 0 <= dim < made.rank:
            raise self.error(f"joins along dim {dim}, but {made} has rank {made.rank}")
        for position, given in enumerate(map(ranked, self.inputs)):
            if given.rank != made.rank:
                raise self.error(f"has {given} as input {position}, but {made} has rank {made.rank}")
            check_same_element(self, given, made)
        super().verify()

    def size_rules(self) -> Iterator[SizeRule]:
        columns = zip(*map(dims_of, self.inputs), strict=True)
        across = [min(column, key=lambda at: ranked(at.value).shape[at.dim] is DYNAMIC) for column in columns]
        joined: list[Size] = [*across]
        joined[self.dim] = Computed(total, [DimOf(value, self.dim) for value in self.inputs], neutral=0)
        for value in self.inputs:
            yield HasShape(value, [None if dim == self.dim else size for dim, size in enumerate(across)])
        yield HasShape(self.result, joined)

    def fold(self) -> Folded | None:
        if self.operand_types == (self.result_type,):
            return self.inputs[0]
        filled = [value for value in self.inputs if ranked(value).shape[self.dim] != 0]
        return self.replace(inputs=filled) if 0 < len(filled) < len(self.inputs) else None
