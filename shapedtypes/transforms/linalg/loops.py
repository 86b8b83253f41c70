"""Taking the loops that run once out of a structured op, with the operand dims that they index."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ...dialects import linalg
from ...dialects._sizes import Index
from ...dialects.linalg.loops import loop_sizes, loop_sources, misfit, shape_of
from ...ir import Builder, Region, Value
from ...rewrite import NoMatch
from ...types.affine import AffineConstant
from ...types.dims import DYNAMIC
from ...types.interning import Type
from ...types.maps import AffineMap
from ...types.shaped import MemRefType
from ..views import put_window, size_of, window
from .convolutions import body_at
from .operands import Dims, narrow, widen

Maps: TypeAlias = tuple[AffineMap, ...]
_ZERO = AffineConstant(0)


class Plan(NamedTuple):
    """An op's maps without some unit loops, and what that means for its operands."""

    loops: Dims
    maps: Maps
    dropped: tuple[Dims, ...]
    """For each operand, the unit dims that are now indexed by 0, and go."""
    trimmed: tuple[dict[int, tuple[int, int]], ...]
    """For each operand, the dims to cut to the size of a loop, and the operand and dim that have that size.

    An index such as `i + j` may stop short of the end of its dim. Once `j` is gone, `i` stands alone, and may not.
    """


def unit_loops(op: linalg.StructuredOp) -> Dims:
    """The loops that are known to run once."""
    return tuple([loop for loop, size in enumerate(op.loop_sizes) if size == 1])


def plan_for(op: linalg.StructuredOp, loops: Dims) -> Plan:
    """The plan to drop these of the op's unit loops. Raises `NoMatch` if there is nothing to gain."""
    if isinstance(op, linalg.NamedOp) and op.stated_body:
        raise NoMatch("it states a body other than the one that its name implies")
    if op.calls_library:
        raise NoMatch("the library function that it names takes operands of this rank")
    plan = _plan(tuple(op.indexing_maps), tuple(op.operand_types), loops)
    if not loops and not any(plan.dropped):
        raise NoMatch("none of its loops is known to run once")
    return plan


@lru_cache(maxsize=1024)
def _plan(maps: Maps, types: tuple[Type, ...], loops: Dims) -> Plan:
    sizes, sources = loop_sizes(maps, types), loop_sources(maps)
    kept = [loop for loop in range(len(sizes)) if loop not in loops]
    new_maps, dropped, trimmed = [], [], []
    for old, found in zip(maps, types, strict=True):
        new, shape = old.drop_dims(loops), shape_of(found)
        for loop, size in zip(old.positions, shape, strict=True):
            if loop in loops and size not in (1, DYNAMIC):
                raise NoMatch(f"its operands disagree on whether loop d{loop} runs once or {size} times")
        can_collapse = not isinstance(found, MemRefType) or found.is_strided
        gone = tuple(
            [dim for dim, size in enumerate(shape) if size == 1 and can_collapse and new.results[dim] is _ZERO]
        )
        bare = {dim: kept[loop] for dim, loop in enumerate(new.positions) if loop is not None}
        trimmed.append(
            {
                dim: _sizer(sources[loop], types)
                for dim, loop in bare.items()
                if old.positions[dim] is None and (shape[dim] is DYNAMIC or shape[dim] != sizes[loop])
            }
        )
        new_maps.append(new.drop_results(gone))
        dropped.append(gone)
    return Plan(loops, tuple(new_maps), tuple(dropped), tuple(trimmed))


def _sizer(places: Sequence[tuple[int, int]], types: Sequence[Type]) -> tuple[int, int]:
    """Of the operands and dims that a loop indexes, one whose size is static if there is one."""
    return min(places, key=lambda place: shape_of(types[place[0]])[place[1]] is DYNAMIC)


def require_plain_maps(op: linalg.StructuredOp, plan: Plan) -> None:
    """Refuse unless every dim that a dropped loop indexes goes with it, as it must for a named op."""
    for number, (indexing, found) in enumerate(zip(plan.maps, op.operand_types, strict=True)):
        if not indexing.is_projected_permutation:
            if isinstance(found, MemRefType) and not found.is_strided:
                raise NoMatch(f"the layout of operand {number}, {found}, is not strided, so it has no collapsed view")
            raise NoMatch(f"operand {number}, {found}, has a dim that is not a unit dim where the others have one")


def carry_out(
    b: Builder, op: linalg.StructuredOp, plan: Plan, make: Callable[[list[Value]], linalg.StructuredOp]
) -> list[Value]:
    """Add the smaller op, which `make` builds from all its operands. Returns what takes over the old results."""
    given, count = op.operands, len(op.inputs)
    sizes = [_trimmed_sizes(b, given, number, cuts) if cuts else None for number, cuts in enumerate(plan.trimmed)]
    parts = [window(b, value, [0] * len(cut), cut) if cut else value for value, cut in zip(given, sizes, strict=True)]
    operands = [narrow(b, part, dims) for part, dims in zip(parts, plan.dropped, strict=True)]
    # Sizes are compared only where every loop's is static, which they may not have been before.
    if fault := misfit(plan.maps, plan.maps[0].num_dims, tuple([value.type for value in operands])):
        raise NoMatch(f"its operands do not fit each other: without its unit loops it {fault}")
    results = []
    for number, (new, old) in enumerate(zip(b.add(make(operands)).results, op.results, strict=True), count):
        if cut := sizes[number]:
            part = widen(b, new, parts[number], plan.dropped[number])
            results.append(put_window(b, part, given[number], [0] * len(cut), cut))
        else:
            results.append(widen(b, new, old, plan.dropped[number]))
    return results


def _trimmed_sizes(b: Builder, operands: Sequence[Value], number: int, cuts: dict[int, tuple[int, int]]) -> list[Index]:
    places = [cuts.get(dim, (number, dim)) for dim in range(len(shape_of(operands[number].type)))]
    return [size_of(b, operands[operand], dim) for operand, dim in places]


def body_without(op: linalg.StructuredOp, loops: Dims) -> Region:
    """A copy of an op's body in which these loops stand at 0, and the others are numbered anew."""
    return body_at(op, dict.fromkeys(loops, 0))
