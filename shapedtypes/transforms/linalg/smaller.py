"""A structured op without some of its loops, and without the dims of its operands that only those index.

It works on indexing maps, so a named op and a `linalg.generic` are treated alike.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from ...dialects import affine, arith, linalg
from ...dialects.linalg.loops import loop_sources, misfit, shape_of
from ...dialects.linalg.naming import find_named
from ...dialects.linalg.structured import Maps
from ...ir import Block, Builder, IRMapping, Region, Value, clone
from ...ir.caching import remembered
from ...rewrite import NoMatch
from ...types.affine import AffineConstant, AffineDim
from ...types.dims import DYNAMIC
from ...types.drops import Drop
from ...types.interning import Type
from ...types.maps import AffineMap
from ...types.shaped import MemRefType
from ..dropping import narrow, widen
from ..views import put, put_window, size_of, take, window

Point: TypeAlias = Mapping[int, int | Value]
"""Where some of the loops that go stand. The others stand at 0."""
_Place: TypeAlias = tuple[int, int]
"""An operand and one of its dims."""


class _Plan(NamedTuple):
    maps: Maps
    drops: list[Drop]
    """For each operand, the dims that go."""
    trims: list[dict[int, _Place]]
    """For each operand, the dims to cut to the size of a loop, each with a place that has that size.

    An index such as `i + j` may stop short of the end of its dim. Once `j` is gone, `i` stands alone, and may not.
    A `?` dim of a result is cut to 1 where it would be indexed by 0, which MLIR would take for its size.
    """


class _Indices(NamedTuple):
    """What becomes of an operand's indices once some loops stand still."""

    standing: Drop
    """The dims that those loops index."""
    zeros: Drop
    """The dims that are indexed by 0 once they stand at 0."""
    bared: dict[int, int]
    """The dims that a loop which stays then indexes alone, as it did not before, each with that loop."""


@remembered
def _indices(indexing: AffineMap, loops: Drop) -> _Indices:
    left = [
        index.substitute([0 if n in loops else AffineDim(n) for n in range(indexing.num_dims)])
        for index in indexing.results
    ]
    pairs = list(enumerate(zip(indexing.results, left, strict=True)))
    return _Indices(
        Drop([dim for dim, (old, _) in pairs if not old.dims.isdisjoint(loops)]),
        Drop([dim for dim, (_, new) in pairs if new is AffineConstant(0)]),
        {dim: new.position for dim, (old, new) in pairs if isinstance(new, AffineDim) and new is not old},
    )


_map_without = remembered(Drop.map)


@remembered
def _plan(maps: Maps, types: tuple[Type, ...], results: int, loops: Drop, slices: bool) -> _Plan:
    drops, trims = [], []
    for number, (indexing, found) in enumerate(zip(maps, types, strict=True)):
        (standing, zeros, bared), shape = _indices(indexing, loops), shape_of(found)
        for dim in () if slices else standing:
            if isinstance(loop := indexing.results[dim], AffineDim) and shape[dim] not in (1, DYNAMIC):
                raise NoMatch(f"its operands disagree on whether loop {loop} runs once or {shape[dim]} times")
        can_collapse = not isinstance(found, MemRefType) or found.is_strided
        drops.append(standing if slices else Drop([dim for dim in zeros if shape[dim] == 1 and can_collapse]))
        places = {dim: _sizer(loop_sources(maps)[loop], types) for dim, loop in bared.items()}
        sizes = {dim: shape_of(types[operand])[along] for dim, (operand, along) in places.items()}
        trims.append({dim: places[dim] for dim, size in sizes.items() if size is DYNAMIC or shape[dim] != size})
        for dim in zeros if number >= len(maps) - results and not slices else ():
            if dim in standing and shape[dim] is DYNAMIC:
                trims[-1][dim] = _sizer(loop_sources(maps)[loops[0]], types)
    return _Plan(tuple([_map_without(loops, *pair) for pair in zip(maps, drops, strict=True)]), drops, trims)


def _sizer(places: Sequence[_Place], types: Sequence[Type]) -> _Place:
    """Of the places that a loop indexes, one whose size is static if there is one."""
    return min(places, key=lambda place: shape_of(types[place[0]])[place[1]] is DYNAMIC)


def _narrow(b: Builder, value: Value, drop: Drop) -> Value:
    """A fill that nothing else uses is made at the lower rank, as later stages expect of an init."""
    fill = value.producer
    if not drop or not isinstance(fill, linalg.FillOp) or fill.regions or fill.calls_library or value.use_count > 1:
        return narrow(b, value, drop)
    init = narrow(b, fill.init, drop)
    return b.add(fill.retyped([fill.value, init], [init.type])).result.named(value.name)


class Smaller:
    """What an op does at one point of some of its loops. It is an op of the classes `among` if one means the same.

    With `views="reshapes"`, the loops must run once, and an operand loses the unit dims that are then indexed by 0.
    With "slices", it loses each dim that they index, through a slice. "either" reshapes where those are unit dims.
    """

    def __init__(
        self,
        op: linalg.StructuredOp,
        loops: Drop,
        among: tuple[type[linalg.StructuredOp], ...] = (),
        views: Literal["reshapes", "slices", "either"] = "reshapes",
    ) -> None:
        if op.calls_library:
            raise NoMatch("the library function that it names takes operands of this rank")
        self.op, self._loops, self._among, self._views = op, loops, among, views
        self._plan = _plan(
            tuple(op.indexing_maps), tuple(op.operand_types), len(op.results), loops, views != "reshapes"
        )
        if not loops and not any(self._plan.drops):
            raise NoMatch("none of its loops is known to run once")
        self._iterators = loops.entries(op.iterator_types)
        has_doc = isinstance(op, linalg.GenericOp) and op.doc is not None  # which no named op can hold
        among = () if has_doc else among
        self.naming = find_named(self._plan.maps, self._iterators, op.body, among=among, like=op) if among else None
        self._trimmed: dict[int, tuple[Value, list[int | Value]]] = {}

    def why_unnamed(self) -> NoMatch:
        for number, (indexing, found) in enumerate(zip(self._plan.maps, self.op.operand_types, strict=True)):
            if isinstance(found, MemRefType) and not found.is_strided:
                return NoMatch(f"the layout of operand {number}, {found}, is not strided, so it has no collapsed view")
            if AffineConstant(0) in indexing.results:
                return NoMatch(f"operand {number}, {found}, has a dim that is not a unit dim where the others have one")
        if clash := [key for kind in self._among for key in self.op.attributes if key in kind.property_names]:
            return NoMatch(f"its attribute {clash[0]!r} would mean something to the smaller op")
        return NoMatch("no named op of a lower rank means the same")

    def replacement(self, b: Builder) -> list[Value]:
        """Add the smaller op in the place of the whole one, whose loops that go all run once."""
        inputs = self.take(b, self.op.inputs, {}, 0)
        return self.put(b, self.compute(b, inputs, self.take(b, self.op.inits, {}), {}), self.op.inits, {})

    def take(self, b: Builder, values: Sequence[Value], at: Point, first: int | None = None) -> list[Value]:
        """The parts of some operands at a point. They are those from number `first` on, by default the inits."""
        parts = []
        for number, value in enumerate(values, len(self.op.inputs) if first is None else first):
            if trims := self._plan.trims[number]:
                places = [trims.get(dim, (number, dim)) for dim in range(len(shape_of(value.type)))]
                sizes = [size_of(b, self.op.operands[operand], dim) for operand, dim in places]
                value = window(b, value, [0] * len(sizes), sizes)
                self._trimmed[number] = value, sizes
            drop, indices = self._plan.drops[number], self._slice_at(b, number, at)
            parts.append(_narrow(b, value, drop) if indices is None else take(b, value, drop, indices))
        return parts

    def put(self, b: Builder, parts: Sequence[Value], inits: Sequence[Value], at: Point) -> list[Value]:
        """The inverse of `take`, for the inits. Parts of buffers are views, so there is nothing to do and no result."""
        results: list[Value] = []
        for number, (old, part, init) in enumerate(
            zip(self.op.results, parts, inits, strict=False), len(self.op.inputs)
        ):
            drop, indices = self._plan.drops[number], self._slice_at(b, number, at)
            if indices is not None:
                results.append(put(b, part, init, drop, indices))
            elif number in self._trimmed:
                whole, sizes = self._trimmed[number]
                results.append(put_window(b, widen(b, part, whole, drop), init, [0] * len(sizes), sizes))
            else:
                results.append(widen(b, part, old, drop))
        return results

    def compute(self, b: Builder, inputs: Sequence[Value], inits: Sequence[Value], at: Point) -> Sequence[Value]:
        """Add the smaller op on these parts."""
        op, maps = self.op, self._plan.maps
        # Sizes are compared only once every loop's is static, which they may not have been before.
        if fault := misfit(maps, len(self._iterators), tuple([value.type for value in (*inputs, *inits)])):
            raise NoMatch(f"its operands do not fit each other: the smaller op {fault}")
        if self.naming is not None:
            return b.add(self.naming.make(inputs, inits, self._body(at) if op.regions else op.body, op)).results
        generic = op if isinstance(op, linalg.GenericOp) else op.as_generic()
        parts = inputs, inits, maps, self._iterators, self._body(at)
        return b.add(linalg.GenericOp(*parts, doc=generic.doc, attributes=generic.attributes)).results

    def _slice_at(self, b: Builder, number: int, at: Point) -> list[int | Value] | None:
        """Where to slice an operand along the dims that go; None if it is to be reshaped."""
        drop, shape = self._plan.drops[number], shape_of(self.op.operands[number].type)
        if not drop or self._views == "reshapes" or (self._views == "either" and all(shape[n] == 1 for n in drop)):
            return None
        point, indexing = [at.get(loop, 0) for loop in range(self._loops[-1] + 1)], self.op.indexing_maps[number]
        return [affine.apply(b, indexing.results[dim], point) for dim in drop]

    def _body(self, at: Point) -> Region:
        """A copy of the body in which the loops that go stand still, and the others are numbered anew."""
        old = self.op.body.block
        block = Block.like(old.arguments)
        mapping = IRMapping(zip(old.arguments, block.arguments, strict=True))
        for inner in old:
            if not isinstance(inner, linalg.IndexOp):
                block.add(clone(inner, mapping))
            elif inner.dim in self._loops:
                index = at.get(inner.dim, 0)
                mapping[inner.result] = arith.constant(block, index) if isinstance(index, int) else index
            else:
                moved = block.add(inner.replace(dim=self._loops.position(inner.dim)))
                mapping[inner.result] = moved.result.named(inner.result.name)
        return Region(block)
