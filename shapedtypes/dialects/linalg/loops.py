"""The loops of a structured op: their sizes, the windows that they slide, and whether the operands fit them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...ir.caching import remembered
from ...types.affine import AffineDim, AffineExpr
from ...types.dims import DYNAMIC, Dim
from ...types.interning import Type
from ...types.maps import AffineMap
from ...types.shaped import MemRefType, RankedTensorType

INDEXED = RankedTensorType, MemRefType
"""The types whose elements a structured op visits. An operand of any other type, even a vector, is a scalar to it."""


def shape_of(type: Type) -> tuple[Dim, ...]:
    return type.shape if isinstance(type, INDEXED) else ()


def element_of(type: Type) -> Type:
    return type.element_type if isinstance(type, INDEXED) else type


def loop_sources(maps: Sequence[AffineMap]) -> dict[int, list[tuple[int, int]]]:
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
    # As in MLIR, the first operand that a loop indexes decides its size, and sizes are compared only if all are known.
    first = [shape_of(types[operand])[dim] for operand, dim in (sources[loop][0] for loop in range(loops))]
    sizes = [size for size in first if size is not DYNAMIC]
    return _out_of_bounds(maps, sizes, types) if len(sizes) == loops else None


def _out_of_bounds(maps: Sequence[AffineMap], sizes: Sequence[int], types: Sequence[Type]) -> str | None:
    corners = [0] * len(sizes), [size - 1 for size in sizes]
    for number, (indexing, found) in enumerate(zip(maps, types, strict=True)):
        for dim, (expr, size) in enumerate(zip(indexing.results, shape_of(found), strict=True)):
            if size is DYNAMIC or size == 0:
                continue
            place = f"dim {dim} of operand {number}"
            try:
                low, high = sorted([expr.evaluate(corner) for corner in corners])
            except ZeroDivisionError:
                return f"indexes {place} with {expr}, which divides by zero"
            if isinstance(expr, AffineDim) and sizes[expr.position] != size:
                return f"runs loop {expr} {sizes[expr.position]} times, but {place} has size {size}"
            if low < 0 or high >= size:
                return f"reaches index {low if low < 0 else high} in {place} with {expr}, but its size is {size}"
    return None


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
