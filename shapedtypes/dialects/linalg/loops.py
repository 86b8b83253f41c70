"""The loops of a structured op: their sizes, the windows that they slide, and whether the operands fit them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from ...ir import Block, Value
from ...ir.caching import remembered
from ...types.affine import AffineDim, AffineExpr
from ...types.dims import DYNAMIC, Dim
from ...types.interning import Type
from ...types.maps import AffineMap
from ...types.scalars import NoneType
from ...types.shaped import MemRefType, RankedTensorType
from .._size_rules import DimOf, HasShape, Measure, Reaches, Size, SizeRule

INDEXED = RankedTensorType, MemRefType
"""The types whose elements a structured op visits. An operand of any other type, even a vector, is a scalar to it."""
_Places: TypeAlias = frozenset[tuple[int, int]]
_Span: TypeAlias = Callable[..., tuple[int, int]]


def shape_of(type: Type) -> tuple[Dim, ...]:
    return type.shape if isinstance(type, INDEXED) else ()


def element_of(type: Type) -> Type:
    return type.element_type if isinstance(type, INDEXED) else type


@remembered
def loop_sources(maps: tuple[AffineMap, ...]) -> dict[int, list[tuple[int, int]]]:
    """For each loop, the operands and dims that it indexes on its own, in the order of the operands."""
    sources: dict[int, list[tuple[int, int]]] = {}
    for operand, indexing in enumerate(maps):
        for dim, loop in enumerate(indexing.positions):
            if loop is not None:
                sources.setdefault(loop, []).append((operand, dim))
    return sources


@remembered
def loop_sizes(maps: tuple[AffineMap, ...], types: tuple[Type, ...]) -> tuple[Dim, ...]:
    sizes = []
    for _, places in sorted(loop_sources(maps).items()):
        stated = [shape_of(types[operand])[dim] for operand, dim in places]
        sizes.append(next((size for size in stated if size is not DYNAMIC), DYNAMIC))
    return tuple(sizes)


@remembered
def misfit(maps: tuple[AffineMap, ...], loops: int, types: tuple[Type, ...]) -> str | None:
    """What is wrong with visiting operands of these types through these maps, if anything."""
    if len(maps) != len(types):
        return f"has {len(maps)} indexing maps for {len(types)} operands"
    for number, (indexing, found) in enumerate(zip(maps, types, strict=True)):
        if indexing.num_symbols:
            return f"cannot have symbols in the map of operand {number}, {indexing}"
        if indexing.num_dims != loops:
            return f"has {loops} loops, but the map of operand {number} has {indexing.num_dims} dims"
        if len(indexing.results) != len(shape_of(found)):
            return f"indexes operand {number} with {len(indexing.results)} indices, but its type is {found}"
    sources = loop_sources(maps)
    if unsized := set(range(loops)) - sources.keys():
        return f"has no size for loop d{min(unsized)}: it must stand alone as a result of some indexing map"
    # MLIR compares sizes only if those of all loops are known, and looks only at the first and the last point.
    if DYNAMIC in [shape_of(types[operand])[dim] for (operand, dim), *_ in sources.values()]:
        return None
    shapes = list(map(shape_of, types))
    empty = [(number, dim) for number, shape in enumerate(shapes) for dim, size in enumerate(shape) if size == 0]
    operands, rules = _verified_rules(maps, frozenset(empty))
    return _Shapes(operands, shapes).first_fault(rules)


class _Shapes(Measure):
    """Gives these shapes to the stand-ins for an op's operands."""

    def __init__(self, operands: Sequence[Value], shapes: Sequence[Sequence[Dim]]) -> None:
        super().__init__(operands)
        self._shapes = dict(zip(operands, shapes, strict=True))

    def shape(self, value: Value) -> Sequence[Dim]:
        return self._shapes[value]

    def size(self, size: Size | None) -> Dim:
        return self._shapes[size.value][size.dim] if type(size) is DimOf else super().size(size)


@remembered
def _verified_rules(maps: tuple[AffineMap, ...], empty: _Places) -> tuple[Sequence[Value], list[SizeRule]]:
    """What MLIR's verifier makes of the rules, on stand-ins. It passes over the dims of size 0, which are `empty`."""
    operands = Block([NoneType()] * len(maps)).arguments
    return operands, list(loop_rules(operands, maps, _corners, empty))


def loop_dims(operands: Sequence[Value], maps: Sequence[AffineMap]) -> list[DimOf]:
    """For each loop, the dim that decides how many times it runs: the first that it indexes on its own."""
    firsts = [places[0] for _, places in sorted(loop_sources(tuple(maps)).items())]
    return [DimOf(operands[number], dim) for number, dim in firsts]


def _corners(index: AffineExpr, *sizes: int) -> tuple[int, int]:
    ends = index.evaluate([0] * len(sizes)), index.evaluate([size - 1 for size in sizes])
    return min(ends), max(ends) + 1


def _span(index: AffineExpr, *sizes: int) -> tuple[int, int]:
    """This is exact for a sum of loops. An index with a division may reach further than it says."""
    if 0 in sizes:
        return 0, 0
    linear = index.linear_terms()
    if linear is None:
        return _corners(index, *sizes)
    factors, start = linear
    moves = [factor * (sizes[loop] - 1) for loop, factor in factors.items()]
    return start + sum(min(move, 0) for move in moves), start + sum(max(move, 0) for move in moves) + 1


def loop_rules(
    operands: Sequence[Value], maps: Sequence[AffineMap], span: _Span = _span, skipped: _Places = frozenset()
) -> Iterator[SizeRule]:
    """A dim that a loop indexes on its own is as long as the loop, and any other index stays in bounds."""
    loops = loop_dims(operands, maps)
    for number, (value, indexing) in enumerate(zip(operands, maps, strict=True)):
        shape: list[Size | None] = [None] * len(indexing.results)
        reaches = []
        for dim, index in enumerate(indexing.results):
            if (number, dim) in skipped:
                continue
            if isinstance(index, AffineDim):
                shape[dim] = loops[index.position]
            else:
                reaches.append(Reaches(DimOf(value, dim), partial(span, index), loops))
        if shape:
            yield HasShape(value, shape)
        yield from reaches


class SpatialDim(NamedTuple):
    """The two loops of an index `output * stride + window * dilation`."""

    output: int
    window: int


@remembered
def spatial_dims(maps: tuple[AffineMap, ...], iterators: tuple[str, ...], inputs: int) -> tuple[SpatialDim, ...]:
    """The pairs of loops that index only together or alone, and of which just the first indexes each init, once."""
    indices = [expr for indexing in maps for expr in indexing.results]
    found = [dim for expr in indices if (dim := _slides(expr, iterators))]
    return tuple(
        dim
        for dim in dict.fromkeys(found)
        if all(expr.dims <= set(dim) and expr.linear_terms() for expr in indices if expr.dims & set(dim))
        and all([e for e in init.results if e.dims & set(dim)] == [AffineDim(dim.output)] for init in maps[inputs:])
    )


def _slides(expr: AffineExpr, iterators: Sequence[str]) -> SpatialDim | None:
    loops = sorted(expr.dims, key=iterators.__getitem__)
    return SpatialDim(*loops) if [iterators[loop] for loop in loops] == ["parallel", "reduction"] else None
