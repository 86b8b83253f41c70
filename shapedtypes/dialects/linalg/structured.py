"""What all structured ops share, and the two ops that stand only in their bodies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Self, TypeAlias

from ...ir import (
    MERGES_WITHIN_BLOCK,
    PURE,
    RECURSIVE_EFFECTS,
    Constraint,
    Effect,
    Folded,
    Operation,
    Region,
    UnregisteredOp,
    Value,
    attribute,
    clone_region,
    result,
    results,
)
from ...ir.caching import remembered
from ...ir.registry import lookup_op
from ...ir.schema import spell_types
from ...syntax import Parser, Printer
from ...syntax.codecs import AFFINE_MAP, Integer, ListOf
from ...types.attributes import IntegerAttr
from ...types.dims import Dim
from ...types.interning import Type
from ...types.maps import AffineMap
from ...types.naming import on_demand
from ...types.scalars import IndexType, i64, index
from ...types.shaped import MemRefType, RankedTensorType
from .._edges import ReturnLike
from .._size_rules import HasShape, SizeRule
from .._sizes import KnowsSizes
from . import loops
from .loops import INDEXED, element_of
from .reductions import Reduction, find_reductions

if TYPE_CHECKING:
    from .generic import GenericOp
else:
    GenericOp = on_demand("shapedtypes.dialects.linalg:GenericOp")

Maps: TypeAlias = tuple[AffineMap, ...]
Indexings: TypeAlias = Iterator[tuple[Mapping[str, object], Maps]]
MAPS = ListOf(AFFINE_MAP)
TENSOR_OR_BUFFER = Constraint("a ranked tensor or memref", lambda found: isinstance(found, INDEXED))


class StructuredOp(KnowsSizes, traits=(RECURSIVE_EFFECTS,)):
    """A nest of loops. At each point, `body` takes an element of every operand and gives one for each of `inits`.

    On tensors the op has a result for each init. On buffers it has none, and writes to the inits.
    """

    tensors: Sequence[Value[RankedTensorType]] = results(RankedTensorType)

    @property
    def inputs(self) -> Sequence[Value]:
        return tuple(self._operands[:-1])

    @property
    def inits(self) -> Sequence[Value]:
        return (self._operands[-1],)

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        """For each operand, from a point of the loops to its element there."""
        raise NotImplementedError

    @property
    def iterator_types(self) -> Sequence[str]:
        """`"parallel"` or `"reduction"` for each loop."""
        return iterator_types(self.indexing_maps[-1])

    @property
    def body(self) -> Region:
        """Ops of one name and element type share their body, which belongs to none of them: read it, or clone it."""
        raise NotImplementedError

    @property
    def result(self) -> Value[RankedTensorType]:
        """The one result of an op that has one."""
        if len(self._results) != 1:
            raise self.error(f"has {len(self._results)} results, so none of them is its `result`; use `results`")
        return self.tensors[0]

    @property
    def loop_sizes(self) -> tuple[Dim, ...]:
        """How many times each loop runs, where any operand's type says."""
        return loops.loop_sizes(tuple(self.indexing_maps), tuple(self.operand_types))

    @property
    def spatial_dims(self) -> tuple[loops.SpatialDim, ...]:
        """The dims that it slides a window along, outermost first. Only a convolution or pool has any."""
        return loops.spatial_dims(tuple(self.indexing_maps), tuple(self.iterator_types), len(self.inputs))

    @property
    def reductions(self) -> list[Reduction] | None:
        """How the body adds a term to each init, or None if it does anything else with one."""
        *ops, last = block = self.body.block
        return find_reductions(ops, block.arguments[len(self.inputs) :], last.operands)

    @classmethod
    def named_kinds(cls) -> list[type[Self]]:
        """This class and those derived from it, as far as they are declared under a name, in their order."""
        own = [cls] if "name" in vars(cls) and lookup_op(cls.name) is cls else []
        return [*own, *dict.fromkeys(kind for derived in cls.__subclasses__() for kind in derived.named_kinds())]

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        """The fields that might give an op of this class these maps, each with the maps that they do give it."""
        return iter(())

    @classmethod
    def operand_fields(cls, inputs: Sequence[Value], inits: Sequence[Value]) -> dict[str, Value | Sequence[Value]]:
        """These operands as the constructor takes them."""
        *firsts, last = [field for field in cls.declared_fields.values() if field.kind == "operand"]
        given: Sequence[Value | Sequence[Value]] = [inputs] if firsts[0].arity == "many" else inputs
        fields = {field.name: value for field, value in zip(firsts, given, strict=True)}
        return fields | {last.name: inits if last.arity == "many" else inits[0]}

    @property
    def calls_library(self) -> bool:
        """Whether it names a function that does its work, for which it must keep its operands' types."""
        return "library_call" in self._properties or "library_call" in self._attributes

    def as_generic(self) -> GenericOp:
        """A new `linalg.generic` that means the same, with the same attributes. It is not in any block."""
        from .generic import GenericOp

        kept = {name: value for name, value in self._attributes.items() if name not in GenericOp.property_names}
        parts = self.inputs, self.inits, self.indexing_maps, self.iterator_types, clone_region(self.body)
        generic = GenericOp(*parts, attributes=kept)
        return generic.located_like(self)

    def infer_types(self) -> Sequence[Type]:
        return [value.type for value in self.inits if isinstance(value.type, RankedTensorType)]

    def size_rules(self) -> Iterator[SizeRule]:
        yield from map(HasShape, self.tensors, self.inits)
        yield from loops.loop_rules(self.operands, self.indexing_maps)

    def effect(self) -> Effect:
        for value in self._operands:
            if isinstance(value.type, MemRefType):
                return Effect.WRITE
        return super().effect() if self._regions else Effect.NONE

    def verify(self) -> None:
        types = tuple([value.type for value in self._operands])
        kinds = set(map(type, types))
        if types and (RankedTensorType in kinds) == (MemRefType in kinds):
            raise self.error(f"works either on tensors or on memrefs, but its operands are {spell_types(types)}")
        if fault := loops.misfit(tuple(self.indexing_maps), len(self.iterator_types), types):
            raise self.error(fault)
        self._verify_body(tuple(map(element_of, types)))

    def _verify_body(self, elements: tuple[Type, ...]) -> None:
        block = self.body.block
        found = block.argument_types
        if found != elements:
            raise self.error(f"has elements {spell_types(elements)}, but its body takes {spell_types(found)}")
        for inner in block:
            if type(inner) is IndexOp and inner.dim >= (count := len(self.iterator_types)):
                raise inner.error(f"asks for loop {inner.dim}, but '{self.name}' has {count} loops")
        last = block.terminator
        given, wanted = last.operand_types, elements[len(elements) - len(self.inits) :]
        if given != wanted:
            raise last.error(f"gives {spell_types(given)}, but the inits of '{self.name}' hold {spell_types(wanted)}")


class AnyRankOp(StructuredOp):
    """A structured op that means the same at any rank, as a copy or a transpose does. Its `indexings` say how."""


@remembered
def iterator_types(written: AffineMap) -> tuple[str, ...]:
    """The loops that do not index the init are reductions."""
    return tuple(["parallel" if loop in written.positions else "reduction" for loop in range(written.num_dims)])


def parse_group(p: Parser, keyword: str) -> list[Value]:
    """`keyword(%a, %b : type, type)`, or nothing."""
    if not p.accept(keyword):
        return []
    p.expect("(")
    values = p.separated(p.operand)
    p.expect(":")
    p.expect_types(values, p.types())
    p.expect(")")
    return values


def print_groups(op: StructuredOp, p: Printer) -> str:
    inputs, inits = p.typed_operands(op.inputs), p.typed_operands(op.inits)
    return (inputs and f" ins({inputs})") + (inits and f" outs({inits})")


def _verify_parent(op: Operation) -> None:
    parent = op.parent
    passes_through = isinstance(parent, UnregisteredOp) and parent.name.startswith("linalg.")
    if parent is not None and not isinstance(parent, StructuredOp) and not passes_through:
        raise op.error(f"must be directly inside a structured op of linalg, not '{parent.name}'")


class YieldOp(ReturnLike, name="linalg.yield"):
    """Ends a body, with the new element of each init."""

    syntax = "$values attr-dict (`:` type($values)^)?"

    def verify(self) -> None:
        _verify_parent(self)


class IndexOp(Operation, name="linalg.index", traits=(PURE, MERGES_WITHIN_BLOCK)):
    """Where one loop of the op around it has got to."""

    dim: int = attribute(Integer(i64, minimum=0))
    result: Value[IndexType] = result(index)
    syntax = "$dim attr-dict `:` type($result)"

    def verify(self) -> None:
        _verify_parent(self)

    def fold(self) -> Folded | None:
        parent = self.parent
        return IntegerAttr(0, index) if isinstance(parent, StructuredOp) and parent.loop_sizes[self.dim] == 1 else None
