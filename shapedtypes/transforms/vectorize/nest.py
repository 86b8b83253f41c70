"""A nest of loops over operands, which is all that the rest of the package knows about an op."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from ...dialects import arith, tensor
from ...dialects._sizes import Index
from ...dialects.linalg.loops import element_of, shape_of
from ...dialects.linalg.reductions import Reduction
from ...ir import Block, Builder, Value
from ...types.affine import AffineConstant, AffineDim, AffineExpr
from ...types.dense import DenseElementsAttr, DenseResourceAttr, element_bytes
from ...types.dims import Dim
from ...types.drops import Drop
from ...types.shaped import MemRefType
from ..views import collapse, drop_unit_dims, expand

_ASSUMED_SIZE = 64


def likely(size: Index | Dim) -> int:
    """A size or a stride, with a guess for a dynamic one. The guess bears only on speed."""
    return size if isinstance(size, int) else _ASSUMED_SIZE


@dataclass(frozen=True)
class Access:
    """An operand, and its element at each point of the loops. Each index is a sum of loops times constants."""

    value: Value
    indices: tuple[AffineExpr, ...]
    constant: DenseElementsAttr | DenseResourceAttr | None = None
    """Its elements in row-major order, if they are known, though maybe under another shape."""

    @cached_property
    def factors(self) -> list[dict[int, int]]:
        """For each dim, how far a step of each loop moves its index."""
        return [terms[0] for index in self.indices if (terms := index.linear_terms())]

    @cached_property
    def strides(self) -> dict[int, int]:
        """For each loop that moves it, by how many elements of memory a step does."""
        strides: dict[int, int] = {}
        for factors, stride in zip(self.factors, self.dim_strides, strict=True):
            for loop, factor in factors.items():
                strides[loop] = strides.get(loop, 0) + factor * stride
        return strides

    @cached_property
    def dim_strides(self) -> list[int]:
        if isinstance(self.value.type, MemRefType) and self.value.type.layout is not None:
            return [likely(stride) for stride in self.value.type.strides]
        sizes = [likely(size) for size in shape_of(self.value.type)]
        return [math.prod(sizes[dim + 1 :]) for dim in range(len(sizes))]

    @cached_property
    def steps_in_row(self) -> dict[int | None, int]:
        """The same for the loops that move only the last index, if the last dim has no gaps."""
        if self.dim_strides[-1:] != [1]:
            return {}
        *others, last = self.factors
        return {loop: step for loop, step in last.items() if not any(loop in factors for factors in others)}

    @cached_property
    def element_bytes(self) -> int:
        return element_bytes(element_of(self.value.type))

    def substituted(self, loops: Sequence[AffineExpr | int]) -> Access:
        return replace(self, indices=tuple(index.substitute(loops) for index in self.indices))


@dataclass(frozen=True)
class Stage:
    """The body of a structured op, and what its arguments stand for. `total` is the one that takes the accumulator."""

    body: Block
    total: Value
    inputs: Mapping[Value, Access]
    reduction: Reduction | None = None

    @property
    def fused_product(self) -> arith.MulFOp | None:
        """The product that becomes one op with the sum."""
        product = self.reduction and self.reduction.product
        return product if isinstance(product, arith.MulFOp) else None

    @cached_property
    def movers(self) -> list[set[int] | None]:
        """For each vector op that the body becomes, the loops that change its result. None stands for all."""
        moved: dict[Value, set[int] | None] = {given: set(access.strides) for given, access in self.inputs.items()}
        moved[self.total], movers = None, []
        for op in self.body:
            found = [moved.get(value, set()) for value in op.operands]
            loops = None if None in found else {loop for each in found for loop in each or ()}
            moved |= dict.fromkeys(op.results, loops)
            if op.results and loops != set() and op is not self.fused_product:
                movers.append(loops)
        return movers

    def mapped(self, change: Callable[[Access], Access]) -> Stage:
        return replace(self, inputs={argument: change(access) for argument, access in self.inputs.items()})


@dataclass(frozen=True)
class Nest:
    """At each point of the parallel loops, an accumulator starts from `init`, takes `update` at each point of the
    reduction loops, takes each stage of `epilogue` once, and goes to `output`. With no stages, a nest is a copy.
    """

    sizes: tuple[Index, ...]
    init: Access
    output: Access
    update: Stage | None = None
    epilogue: tuple[Stage, ...] = ()
    at: Mapping[int, Value] = field(default_factory=dict)
    """The induction variable of each loop that has been entered. Its size is 1 from then on."""
    trips: Mapping[int, Index] = field(default_factory=dict)
    """The size that each of those had."""

    @cached_property
    def inputs(self) -> list[Access]:
        """What is read inside the reduction loops."""
        return list(self.update.inputs.values()) if self.update else []

    @cached_property
    def ends(self) -> list[Access]:
        """What is read or written once for each accumulator."""
        return [self.init, *[access for stage in self.epilogue for access in stage.inputs.values()], self.output]

    @cached_property
    def parallel(self) -> list[int]:
        """The loops that move the output and run more than once, in the order of its memory."""
        moving = [loop for loop in self.output.strides if self.sizes[loop] != 1]
        return sorted(moving, key=lambda loop: -abs(self.output.strides[loop]))

    @cached_property
    def reductions(self) -> list[int]:
        return [loop for loop, size in enumerate(self.sizes) if size != 1 and loop not in self.output.strides]

    def input(self, argument: Value) -> Access:
        """What an argument of the body of `update` stands for."""
        assert self.update is not None
        return self.update.inputs[argument]

    def packs_ahead(self, argument: Value) -> bool:
        """Whether an input is a constant that no window slides over, so that its panels are no larger than it is."""
        source = self.input(argument)
        is_static = all(isinstance(self.sizes[loop], int) for loop in source.strides)
        return source.constant is not None and is_static and all(len(index) <= 1 for index in source.factors)

    def with_input(self, argument: Value, access: Access) -> Nest:
        assert self.update is not None
        return replace(self, update=replace(self.update, inputs={**self.update.inputs, argument: access}))

    def mapped(self, change: Callable[[Access], Access]) -> Nest:
        update = self.update and self.update.mapped(change)
        epilogue = tuple(stage.mapped(change) for stage in self.epilogue)
        return replace(self, init=change(self.init), output=change(self.output), update=update, epilogue=epilogue)

    def resized(self, sizes: Mapping[int, Index]) -> Nest:
        return replace(self, sizes=tuple(sizes.get(loop, size) for loop, size in enumerate(self.sizes)))

    def substituted(self, indices: Mapping[int, AffineExpr | int]) -> Nest:
        loops = [indices.get(loop, AffineDim(loop)) for loop in range(len(self.sizes))]
        return self.mapped(lambda access: access.substituted(loops))

    def entered(self, loop: int, position: Value) -> Nest:
        at, trips = {**self.at, loop: position}, {**self.trips, loop: self.sizes[loop]}
        return replace(self.resized({loop: 1}), at=at, trips=trips)

    def split(self, loop: int, start: int, count: int, width: int) -> Nest:
        """The part of a loop that is `count` tiles from `start` on. A new last loop runs over those tiles."""
        tile = AffineDim(len(self.sizes)) if count > 1 else AffineConstant(0)
        split = self.substituted({loop: tile * width + AffineDim(loop) + start}).resized({loop: width})
        return replace(split, sizes=(*split.sizes, count))


def at_lowest_rank(b: Builder, nest: Nest) -> Nest:
    """The same nest without unit loops and unit dims, and with one loop for any two that are one run in memory."""
    units = [loop for loop, size in enumerate(nest.sizes) if size == 1 and loop not in nest.at]
    nest = nest.substituted(dict.fromkeys(units, 0)).mapped(lambda access: _without_unit_dims(b, access))
    while pair := next(_runs(nest), None):
        nest = _merged(b, nest, *pair)
    return nest


def at_former_rank(b: Builder, result: Value, lowest: Nest, nest: Nest) -> Value:
    """What the output of `nest` becomes, from what that of `lowest` does."""
    view = lowest.output.value
    while view is not nest.output.value and isinstance(view.producer, tensor.CollapseShapeOp):
        result = expand(b, result, view.producer.reassociation, like=view.producer.source)
        view = view.producer.source
    return result


def _without_unit_dims(b: Builder, access: Access) -> Access:
    if not (units := Drop.units(shape_of(access.value.type))):
        return access
    return Access(drop_unit_dims(b, access.value, units), tuple(units.entries(access.indices)), access.constant)


def _runs(nest: Nest) -> Iterator[tuple[int, int]]:
    """The pairs of loops that each operand takes as two whole neighbouring dims, or not at all."""
    accesses = [*nest.inputs, *nest.ends]
    for access in accesses:
        for outer, inner in pairwise(access.indices):
            if isinstance(outer, AffineDim) and isinstance(inner, AffineDim):
                pair = outer.position, inner.position
                if all(_is_run(nest, other, *pair) for other in accesses if other.strides.keys() & set(pair)):
                    yield pair


def _is_run(nest: Nest, access: Access, outer: int, inner: int) -> bool:
    dims = [dim for dim, factors in enumerate(access.factors) if outer in factors or inner in factors]
    if len(dims) != 2 or access.indices[dims[0] : dims[0] + 2] != (AffineDim(outer), AffineDim(inner)):
        return False
    whole = access.value.type
    if isinstance(whole, MemRefType) and whole.layout is not None:
        return False
    return shape_of(whole)[dims[0] : dims[0] + 2] == (nest.sizes[outer], nest.sizes[inner])


def _merged(b: Builder, nest: Nest, outer: int, inner: int) -> Nest:
    def merge(access: Access) -> Access:
        if outer not in access.strides:
            return access
        gone = Drop([access.indices.index(AffineDim(outer))])
        groups = [[dim - 1, dim] if dim - 1 in gone else [dim] for dim in gone.entries(range(len(access.indices)))]
        return Access(collapse(b, access.value, groups), tuple(gone.entries(access.indices)), access.constant)

    return nest.mapped(merge).resized({outer: 1, inner: likely(nest.sizes[outer]) * likely(nest.sizes[inner])})
