"""Picking sizes for a function's dynamic dims, and values for its index arguments, that fit the ops inside it.

Sizes that must be equal are merged, and each op adds what it needs of the rest: a convolution's image follows from
its window and output, and a slice must fit its source. This only has to be right often. Sizes that do not fit
show as undefined behaviour, and the caller then asks for others.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from ..dialects import linalg, scf, tensor, vector
from ..dialects._reshapes import Collapse, Expand
from ..dialects._sizes import DimOf, DimQuery, KnowsSizes
from ..dialects._slices import Slice
from ..dialects.func import CallOp, FuncOp
from ..ir import ELEMENTWISE, Value, lookup_symbol
from ..types.affine import AffineDim, AffineExpr
from ..types.dims import DYNAMIC, Scalable
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType, element_type_of

_Size = Hashable
"""A number, a `Scalable`, an index `Value`, a `DimOf`, or an op with the number of one of its loops."""
_SAME_SHAPES = {"cast", "copy", "bitcast", "memory_space_cast", "to_tensor", "to_buffer", "materialize_in_destination"}
_UNRANKED_RANK = 2


class _Need(NamedTuple):
    size: _Size
    compute: Callable[..., int]
    inputs: Sequence[_Size]
    is_exact: bool


class Choice(NamedTuple):
    """One set of sizes."""

    shape: Callable[[Value], tuple[int, ...]]
    value: Callable[[Value], int]


def _dims(value: Value) -> list[_Size]:
    if isinstance(value.type, ShapedType):
        return [DimOf(value, dim) if size is DYNAMIC else size for dim, size in enumerate(value.type.shape)]
    return [DimOf(value, dim) for dim in range(_UNRANKED_RANK * (element_type_of(value.type) is not value.type))]


def _reach(index: AffineExpr, *loop_sizes: int) -> int:
    try:
        return int(index.evaluate([size - 1 for size in loop_sizes])) + 1
    except ZeroDivisionError:  # the run reports it
        return 1


class SizeModel:
    def __init__(self, function: FuncOp) -> None:
        self._parents: dict[_Size, _Size] = {}
        self._needs: list[_Need] = []
        self._extents: set[_Size] = set()  # index values that are used as sizes or steps, and so should not be 0
        self._ranks: dict[Value, list[_Size]] = {}  # the dims of unranked values that are cast to ranked ones
        self._seen = {function}
        pending = [function]
        while pending:
            for op in pending.pop().walk():
                self._read(op, pending)

    def _find(self, size: _Size) -> _Size:
        if isinstance(size, Value) and (constant := size.constant_int) is not None:
            return constant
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

    def _need(self, size: _Size, compute: Callable[..., int], *inputs: _Size, is_exact: bool = False) -> None:
        self._needs.append(_Need(size, compute, inputs, is_exact))

    def _read(self, op: Any, pending: list[FuncOp]) -> None:
        for result in op.results if isinstance(op, KnowsSizes) else ():
            for size in _dims(result):
                if isinstance(size, DimOf) and (source := op.result_size(result, size.dim)) is not None:
                    self._same([size], [_dims(source.value)[source.dim] if isinstance(source, DimOf) else source])
        if ELEMENTWISE in op.traits or op.name.partition(".")[2] in _SAME_SHAPES:
            shaped = [value for value in (*op.operands, *op.results) if _dims(value)]
            self._same_values(shaped, shaped[1:])
        match op:
            case linalg.StructuredOp():
                self._read_loops(op)
            case DimQuery() if op.dim is not None:
                self._same([op.result], [_dims(op.source)[op.dim]])
            case Slice():
                for whole, *window in zip(_dims(op.whole), *op.window, strict=True):
                    self._need(whole, lambda offset, size, step: offset + (size - 1) * step + 1, *window)
                    self._extents.update(window[1:])
                self._same(_dims(op.part), [op.window.sizes[dim] for dim in op.kept_dims])
            case Collapse() | Expand():
                self._read_reshape(op)
            case tensor.PadOp():
                for padded, *terms in zip(_dims(op.result), _dims(op.source), op.low, op.high, strict=True):
                    self._need(padded, lambda *terms: sum(terms), *terms, is_exact=True)
            case tensor.ConcatOp():
                for dim, (whole, *parts) in enumerate(zip(*map(_dims, (op.result, *op.inputs)), strict=True)):
                    self._same([whole] * len(parts) * (dim != op.dim), parts)
                    if dim == op.dim:
                        self._need(whole, lambda *terms: sum(terms), *parts, is_exact=True)
            case linalg.PackOp() | linalg.UnPackOp():
                self._read_packing(op)
            case scf.ForOp():
                self._same_values(op.inits, op.outputs)
                self._same_values(op.inits, op.body.block.arguments[1:])
                self._extents.update((op.upper, op.step))
            case CallOp() if isinstance(callee := lookup_symbol(op, op.callee), FuncOp) and not callee.body.is_empty:
                self._same_values(op.arguments, callee.arguments)
                pending += {callee} - self._seen
                self._seen.add(callee)
            case _ if hasattr(op, "indices") and isinstance(op.indices, tuple):
                self._read_access(op)

    def _read_loops(self, op: linalg.StructuredOp) -> None:
        loops = [(op, loop) for loop in range(len(op.iterator_types))]
        for value, indexing in zip(op.operands, op.indexing_maps, strict=True):
            for size, expr in zip(_dims(value), indexing.results, strict=False):
                if isinstance(expr, AffineDim):
                    self._same([size], [loops[expr.position]])
                else:
                    self._need(size, partial(_reach, expr), *loops)

    def _read_reshape(self, op: Collapse | Expand) -> None:
        small, large = (op.results[0], op.source) if isinstance(op, Collapse) else (op.source, op.results[0])
        for size, group in zip(_dims(small), op.reassociation, strict=False):
            factors = [factor for dim in group if (factor := _dims(large)[dim]) != 1]
            if len(factors) == 1:
                self._same([size], factors)
            else:
                self._need(size, lambda *factors: math.prod(factors), *factors, is_exact=True)

    def _read_packing(self, op: linalg.PackOp | linalg.UnPackOp) -> None:
        plain, packed = map(_dims, (op.source, op.dest) if isinstance(op, linalg.PackOp) else (op.dest, op.source))
        tiles = dict(zip(op.inner_dims_pos, op.inner_tiles, strict=True))
        self._same(packed[len(plain) :], op.inner_tiles)
        for count, dim in zip(packed, op.outer_dims_perm or range(len(plain)), strict=False):
            if dim not in tiles:
                self._same([count], [plain[dim]])
            elif isinstance(self._find(plain[dim]), int):
                self._need(count, lambda size, tile: -(-size // max(tile, 1)), plain[dim], tiles[dim], is_exact=True)
            else:
                self._need(plain[dim], lambda count, tile: count * tile, count, tiles[dim], is_exact=True)

    def _read_access(self, op: Any) -> None:
        """A load or store of one element, or of a vector, at some indices."""
        base = next((value for value in op.operands if isinstance(value.type, RankedTensorType | MemRefType)), None)
        lanes = next((_dims(v) for v in (*op.results, *op.operands) if isinstance(v.type, VectorType)), [])
        if base is None or len(op.indices) != len(_dims(base)):
            return
        reach: list[_Size] = [1] * len(op.indices)
        placed = op.permutation_map.positions if isinstance(op, vector.TransferOp) else range(-len(lanes), 0)
        for dim, size in zip(placed, lanes, strict=False):
            if dim is not None and -len(reach) <= dim < len(reach):
                reach[dim] = size
        for size, start, count in zip(_dims(base), op.indices, reach, strict=True):
            self._need(size, lambda start, count: start + count, start, count)

    def choose(self, rng: Random, vscale: int) -> Choice:
        """Random sizes, raised to meet the needs. Sometimes they are all one number, for what the model misses."""
        extents = set(map(self._find, self._extents))
        uniform, timid = rng.choice([0, 0, 0, 1, 4, 8, 16]), rng.random() < 0.4
        chosen: dict[_Size, int] = {}

        def value_of(size: _Size) -> int:
            root = self._find(size)
            if isinstance(root, int | Scalable):
                return root if isinstance(root, int) else root.base * vscale
            if root not in chosen:
                is_extent = root in extents or not isinstance(root, Value)
                chosen[root] = (uniform or rng.randint(1, 4)) if is_extent else 0 if timid else rng.choice([0, 1, 1, 2])
            return chosen[root]

        for _ in range(4):  # a need may rest on a later one
            for need in self._needs:
                wanted, found = need.compute(*map(value_of, need.inputs)), value_of(need.size)
                if (root := self._find(need.size)) in chosen:
                    chosen[root] = max(0, wanted if need.is_exact else max(wanted, found))
                elif need.is_exact and wanted != found:
                    self._solve(need, found, chosen, value_of)
        return Choice(lambda value: tuple(map(value_of, self._ranks.get(value) or _dims(value))), value_of)

    def _solve(self, need: _Need, target: int, chosen: dict[_Size, int], value_of: Callable[[_Size], int]) -> None:
        """The size is fixed, so look for a value of one of its inputs that gives it."""
        for root in [root for root in map(self._find, need.inputs) if root in chosen]:
            earlier = chosen[root]
            for chosen[root] in range(min(target, 4096) + 1):
                if need.compute(*map(value_of, need.inputs)) == target:
                    return
            chosen[root] = earlier
