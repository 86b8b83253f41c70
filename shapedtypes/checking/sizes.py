"""Picking sizes for a function's dynamic dims, and values for its index arguments, that fit the ops inside it.

Sizes that must be equal are merged, and each op adds what it needs of the rest: a convolution's image follows from
its window and output, and a slice must fit its source. This only has to be right often. Sizes that do not fit
show as undefined behaviour, and the caller then asks for others.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from ..dialects import scf, vector
from ..dialects._size_rules import AtLeast, Computed, DimOf, HasShape, Reaches, SizeRule
from ..dialects._sizes import DimQuery, KnowsSizes, simplified
from ..dialects._slices import Slice
from ..dialects.func import CallOp
from ..ir import ELEMENTWISE, Operation, Value
from ..types.dims import DYNAMIC, Scalable
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from .programs import callee_of, is_dynamic

_Size = Hashable
"""A number, a `Scalable`, an index `Value`, a `DimOf`."""
_UNRANKED_RANKS = 2, 2, 0, 1, 3, 4
_LARGEST_TILE = 64
_FURTHEST_SEARCH = 4096


class _Need(NamedTuple):
    size: _Size
    compute: Callable[..., int]
    inputs: Sequence[_Size]
    is_exact: bool = False


class Choice(NamedTuple):
    """One set of sizes."""

    shape: Callable[[Value], tuple[int, ...]]
    value: Callable[[Value], int]


def _dims(value: Value) -> list[_Size]:
    if isinstance(value.type, ShapedType):
        return [DimOf(value, dim) if size is DYNAMIC else size for dim, size in enumerate(value.type.shape)]
    return [DimOf(value, dim) for dim in range(max(_UNRANKED_RANKS))] if is_dynamic(value.type) else []


def _stop(rule: Reaches, *inputs: int) -> int:
    return rule.span(*inputs)[1]


class SizeModel:
    def __init__(self, ops: Iterable[Operation]) -> None:
        self._parents: dict[_Size, _Size] = {}
        self._needs: list[_Need] = []
        self._extents: set[_Size] = set()  # index values that are used as sizes or steps, and so should not be 0
        self._ranks: dict[Value, list[_Size]] = {}  # the dims of unranked values that are cast to ranked ones
        for op in ops:
            self._read(op)

    def _find(self, size: _Size) -> _Size:
        if isinstance(size, Value) and (constant := size.constant_int) is not None:
            return constant
        if isinstance(size, DimOf) and isinstance(size.value.type, ShapedType):
            size = _dims(size.value)[size.dim]
        while size in self._parents:
            self._parents[size] = self._parents.get(self._parents[size], self._parents[size])
            size = self._parents[size]
        return size

    def _same(self, left: Iterable[_Size], right: Iterable[_Size]) -> None:
        for pair in zip(left, right, strict=False):
            known_last = sorted(map(self._find, pair), key=lambda size: isinstance(size, int | Scalable))
            if known_last[0] != known_last[1] and not isinstance(known_last[0], int | Scalable):
                self._parents[known_last[0]] = known_last[1]
            self._extents.update(pair)

    def _same_values(self, left: Iterable[Value], right: Iterable[Value]) -> None:
        for a, b in zip(left, right, strict=False):
            if isinstance(b.type, ShapedType) and not isinstance(a.type, ShapedType) and _dims(a):
                self._ranks[a] = _dims(b)
            elif _dims(a):
                self._same(_dims(a), _dims(b))

    def _add(self, rule: SizeRule) -> None:
        match rule:
            case HasShape(value, Value() as other):
                self._same_values([value, other], [other, value])
            case HasShape(value, [*sizes]):
                for found, given in zip(_dims(value), sizes, strict=False):
                    wanted = simplified(given) if isinstance(given, Computed) else given
                    if isinstance(wanted, Computed):
                        self._needs.append(_Need(found, wanted.function, wanted.inputs, is_exact=True))
                    elif wanted is not None:
                        self._same([found], [wanted])
            case Reaches(along, _, inputs):
                self._needs.append(_Need(along, partial(_stop, rule), inputs))
            case AtLeast(size, least):
                self._needs.append(_Need(size, int, [least]))

    def _read(self, op: Operation) -> None:
        """Take an op's rules, and what is likely of the ops that state none."""
        for rule in op.size_rules() if isinstance(op, KnowsSizes) else ():
            self._add(rule)
        if ELEMENTWISE in op.traits:
            shaped = [value for value in (*op.operands, *op.results) if _dims(value)]
            self._same_values(shaped, shaped[1:])
        match op:
            case DimQuery() if op.dim is not None:
                self._same([op.result], [DimOf(op.source, op.dim)])
            case Slice():
                self._extents.update(op.strides)
            case scf.ForOp():
                self._same_values(op.inits, op.outputs)
                self._same_values(op.inits, op.carried)
                self._extents.update((op.upper, op.step))
            case CallOp() if callee := callee_of(op):
                self._same_values(op.arguments, callee.arguments)
            case _ if isinstance(indices := getattr(op, "indices", None), tuple):
                self._read_access(op, indices)

    def _read_access(self, op: Operation, indices: Sequence[Value]) -> None:
        """A load or store of one element, or of a vector, at some indices."""
        base = next((value for value in op.operands if isinstance(value.type, RankedTensorType | MemRefType)), None)
        lanes = next((_dims(v) for v in (*op.results, *op.operands) if isinstance(v.type, VectorType)), [])
        if base is None or len(indices) != len(_dims(base)):
            return
        reach: list[_Size] = [1] * len(indices)
        placed = op.permutation_map.positions if isinstance(op, vector.TransferOp) else range(-len(lanes), 0)
        for dim, size in zip(placed, lanes, strict=False):
            if dim is not None and -len(reach) <= dim < len(reach):
                reach[dim] = size
        for size, start, count in zip(_dims(base), indices, reach, strict=True):
            self._needs.append(_Need(size, operator.add, (start, count)))

    def choose(self, rng: Random, vscale: int, mark: int | None = None, is_loose: bool = False) -> Choice:
        """Random sizes, raised to meet the needs. Sometimes they are all one number, for what the model misses.

        Some of them are the `mark`. If `is_loose`, about half are left too small for the accesses that reach into them,
        and an index may be negative.
        """
        extents = set(map(self._find, self._extents))
        uniform, timid = rng.choice([0, 0, 0, 1, 4, 8, 16]), rng.random() < 0.4
        chosen: dict[_Size, int] = {}
        share = 0 if mark is None else rng.choice([0.3, 0.6, 1])
        needs = [need for need in self._needs if need.is_exact or not is_loose or rng.random() < 0.5]
        negative_share, rank = rng.choice([0, 0, 0, 0.5, 1]) if is_loose else 0, rng.choice(_UNRANKED_RANKS)

        def shape_of(value: Value) -> tuple[int, ...]:
            dims = _dims(value) if isinstance(value.type, ShapedType) else self._ranks.get(value, _dims(value)[:rank])
            return tuple(map(value_of, dims))

        def value_of(size: _Size) -> int:
            root = self._find(size)
            if isinstance(root, int | Scalable):
                return root if isinstance(root, int) else root.base * vscale
            is_extent = root in extents or not isinstance(root, Value)
            if root not in chosen and not is_extent and rng.random() < negative_share:
                chosen[root] = -rng.randint(1, 5)
            if root not in chosen and mark is not None and rng.random() < share:
                chosen[root] = mark
            if root not in chosen:
                chosen[root] = (uniform or rng.randint(1, 4)) if is_extent else 0 if timid else rng.choice([0, 1, 1, 2])
            return chosen[root]

        def compute(need: _Need) -> int:
            try:
                return need.compute(*map(value_of, need.inputs))
            except ZeroDivisionError:  # the run reports it
                return 1

        def solve(need: _Need, target: int) -> bool:
            """Look for a value of one of its inputs that gives the target."""
            for root in [root for root in map(self._find, need.inputs) if root in chosen]:
                earlier, solutions = chosen[root], []
                for candidate in range(min(_LARGEST_TILE * target, _FURTHEST_SEARCH) + 1):
                    chosen[root] = candidate
                    if compute(need) == target:
                        solutions.append(candidate)
                    elif solutions:
                        break
                chosen[root] = rng.choice(solutions or [earlier])
                if solutions:
                    return True
            return False

        for round in range(4):  # a need may rest on a later one
            for need in needs:
                wanted, found, root = compute(need), value_of(need.size), self._find(need.size)
                if wanted == found or (wanted < found and not need.is_exact):
                    continue
                # At first inputs are raised before a size is lowered, or a pack would seldom have two tiles.
                tries_inputs = need.is_exact and (root not in chosen or (wanted < found and not round))
                if not (tries_inputs and solve(need, found)) and root in chosen:
                    chosen[root] = max(0, wanted)
        return Choice(shape_of, value_of)
