"""Seeing the convolution in a structured op, and making the same op with fewer spatial dims.

All of it works on indexing maps, so a named op and a `linalg.generic` are treated alike.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ...dialects import affine, arith, linalg
from ...dialects.linalg.bodies import outline
from ...dialects.linalg.loops import misfit, shape_of
from ...dialects.linalg.structured import iterator_types
from ...dialects.linalg.windows import named_convolutions, window_maps
from ...ir import Block, Builder, IRMapping, Region, Value, clone
from ...rewrite import NoMatch
from ...types.affine import AffineExpr
from ...types.maps import AffineMap
from ..views import put, take
from .operands import narrow, renumbered, widen

_Maps = tuple[AffineMap, ...]
Point = Mapping[int, int | Value]
"""Where some of an op's loops stand."""


class SpatialDim(NamedTuple):
    """The two loops of an index `output * stride + window * dilation`."""

    output: int
    window: int


def spatial_dims(op: linalg.StructuredOp) -> tuple[SpatialDim, ...]:
    """The dims that the op slides a window along, outermost first. Raises `NoMatch` unless one of them could go."""
    dims = _spatial_dims(tuple(op.indexing_maps), tuple(op.iterator_types), len(op.inputs))
    if len(dims) < 2:
        raise NoMatch("it has only one spatial dim" if dims else "it is not a convolution")
    if op.calls_library:
        raise NoMatch("the library function that it names takes operands of this rank")
    if any(0 in shape_of(found) for found in op.operand_types):
        raise NoMatch("an operand has no elements, so it has no row to take")
    return dims


@lru_cache(maxsize=512)
def _spatial_dims(maps: _Maps, iterators: tuple[str, ...], inputs: int) -> tuple[SpatialDim, ...]:
    indices = [expr for indexing in maps for expr in indexing.results]
    found = [dim for expr in indices if (dim := _slides(expr, iterators))]
    return tuple(
        dim
        for dim in dict.fromkeys(found)
        if all(expr.dims <= set(dim) and expr.linear_terms() for expr in indices if expr.dims & set(dim))
        and all(_mentions(init, dim) == [dim.output] for init in maps[inputs:])
    )


def _slides(expr: AffineExpr, iterators: Sequence[str]) -> SpatialDim | None:
    loops = sorted(expr.dims, key=iterators.__getitem__)
    return SpatialDim(*loops) if [iterators[loop] for loop in loops] == ["parallel", "reduction"] else None


def _mentions(indexing: AffineMap, dim: SpatialDim) -> list[int | None]:
    return [loop for expr, loop in zip(indexing.results, indexing.positions, strict=True) if expr.dims & set(dim)]


class _Name(NamedTuple):
    """A named op with given maps, and the strides and dilations that give it those."""

    cls: Any
    steps: Mapping[str, Sequence[int]]


def _form(maps: _Maps, iterators: Sequence[str]) -> tuple[Hashable, list[int], list[int]] | None:
    """What is left of a convolution's maps without the order of its loops; and its strides and dilations."""
    numbers: dict[int, int] = {}
    operands, strides, dilations = [], [], []
    for indexing in maps:
        indices = []
        for expr, loop in zip(indexing.results, indexing.positions, strict=True):
            dim, terms = _slides(expr, iterators), expr.linear_terms()
            if dim and terms and not terms[1] and len(terms[0]) == 2:
                strides.append(terms[0][dim.output])
                dilations.append(terms[0][dim.window])
            elif loop is None:
                return None
            indices.append(tuple([numbers.setdefault(each, len(numbers)) for each in dim or expr.dims]))
        operands.append(tuple(indices))
    return (tuple(operands), tuple([iterators[loop] for loop in numbers])), strides, dilations


@cache
def _named_ops() -> dict[Hashable, list[type[linalg.ConvolutionOp]]]:
    table: dict[Hashable, list[type[linalg.ConvolutionOp]]] = {}
    for cls in named_convolutions():
        ones = (1,) * len(cls._layout.spatial)
        maps = window_maps(cls._layout, ones, ones, len(cls._schema.operands) - 3)
        form = _form(maps, iterator_types(maps[-1]))
        table.setdefault(form and form[0], []).append(cls)
    return table


def _names(maps: _Maps, iterators: Sequence[str]) -> list[_Name]:
    if (form := _form(maps, iterators)) is None:
        return []
    key, strides, dilations = form
    return [
        _Name(cls, {"strides": strides, "dilations": dilations} if "strides" in cls._schema.fields else {})
        for cls in _named_ops().get(key, ())
        if "strides" in cls._schema.fields or {*strides, *dilations} == {1}
    ]


class _Remainder(NamedTuple):
    """What is left of an op's maps and iterator types without some loops."""

    cuts: list[dict[int, AffineExpr]]  # for each operand, the dims that it loses and their indices
    maps: _Maps
    iterators: list[str]
    names: list[_Name]


@lru_cache(maxsize=512)
def _remainder(maps: _Maps, iterators: tuple[str, ...], gone: frozenset[int]) -> _Remainder:
    cuts = [{dim: expr for dim, expr in enumerate(indexing.results) if expr.dims & gone} for indexing in maps]
    left = tuple([indexing.drop_results(cut).drop_dims(gone) for indexing, cut in zip(maps, cuts, strict=True)])
    kinds = [kind for loop, kind in enumerate(iterators) if loop not in gone]
    return _Remainder(cuts, left, kinds, _names(left, kinds))


class Downscaled:
    """A convolution without some of its spatial dims. It computes one row of the init from one row of the window.

    Rows are slices. With `reshapes`, an operand that is only one row high is collapsed instead.
    """

    def __init__(self, op: linalg.StructuredOp, dims: Sequence[SpatialDim], *, reshapes: bool = False) -> None:
        self._reshapes = reshapes
        self.op, self.gone = op, frozenset([loop for dim in dims for loop in dim])
        self._left = _remainder(tuple(op.indexing_maps), tuple(op.iterator_types), self.gone)
        self._name = next(filter(self._means_the_same, self._left.names), None)

    @property
    def is_named(self) -> bool:
        return self._name is not None

    def _means_the_same(self, name: _Name) -> bool:
        op = self.op
        has_room = len(op.inits) == 1 and not op.attributes.keys() & name.cls._schema.properties.keys()
        if not has_room or (isinstance(op, linalg.GenericOp) and op.doc is not None):
            return False
        body = name.cls._body_for(op.operands, {})
        if not isinstance(body, Region):
            return False
        return body is op.body or outline(body, commute=True) == outline(op.body, commute=True)

    def _indices(self, b: Builder, number: int, at: Point) -> list[int | Value]:
        point = [at.get(loop, 0) for loop in range(max(self.gone) + 1)]
        return [
            affine.apply(b, expr, point) if at else expr.evaluate(point) for expr in self._left.cuts[number].values()
        ]

    def _is_reshape(self, number: int) -> bool:
        shape = shape_of(self.op.operands[number].type)
        return self._reshapes and all(shape[dim] == 1 for dim in self._left.cuts[number])

    def _take(self, b: Builder, value: Value, number: int, at: Point) -> Value:
        if not (dims := list(self._left.cuts[number])):
            return value
        return (
            narrow(b, value, dims) if self._is_reshape(number) else take(b, value, dims, self._indices(b, number, at))
        )

    def _put(self, b: Builder, row: Value, init: Value, number: int, at: Point) -> Value:
        dims = list(self._left.cuts[number])
        if self._is_reshape(number):
            return widen(b, row, self.op.results[number - len(self.op.inputs)], dims)
        return put(b, row, init, dims, self._indices(b, number, at))

    def take_rows(self, b: Builder, inits: Sequence[Value], at: Point) -> list[Value]:
        """The row of each init at a point of the output loops."""
        return [self._take(b, init, number, at) for number, init in enumerate(inits, len(self.op.inputs))]

    def put_rows(self, b: Builder, rows: Sequence[Value], inits: Sequence[Value], at: Point) -> list[Value]:
        """The inverse of `take_rows`. Rows of buffers are views, so there is nothing to do and no result."""
        pairs = enumerate(zip(rows, inits, strict=True) if self.op.results else (), len(self.op.inputs))
        return [self._put(b, row, init, number, at) for number, (row, init) in pairs]

    def compute(self, b: Builder, rows: Sequence[Value], at: Point) -> Sequence[Value]:
        """Add the smaller op on these rows of the inits, at a point of all the loops that it lacks."""
        op, (_, maps, iterators, _) = self.op, self._left
        inputs = [self._take(b, value, number, at) for number, value in enumerate(op.inputs)]
        # Sizes are compared only once every loop's is static, which they may not have been before.
        if fault := misfit(maps, len(iterators), tuple([value.type for value in (*inputs, *rows)])):
            raise NoMatch(f"its operands do not fit each other: the smaller op {fault}")
        made: linalg.StructuredOp
        if self._name is not None:
            made = self._name.cls(*inputs, *rows, **self._name.steps, attributes=op.attributes)
        else:
            generic = op if isinstance(op, linalg.GenericOp) else op.as_generic()
            parts = inputs, rows, maps, iterators, body_at(op, {loop: at.get(loop, 0) for loop in self.gone})
            made = linalg.GenericOp(*parts, doc=generic.doc, attributes=generic.attributes)
        return b.add(made).results


def body_at(op: linalg.StructuredOp, fixed: Point) -> Region:
    """A copy of an op's body in which some loops stand still, and the others are numbered anew."""
    old = op.body.block
    block = Block.like(old.arguments)
    mapping = IRMapping(zip(old.arguments, block.arguments, strict=True))
    for inner in old:
        if not isinstance(inner, linalg.IndexOp):
            block.add(clone(inner, mapping))
        elif (index := fixed.get(inner.dim)) is not None:
            mapping[inner.result] = arith.constant(block, index) if isinstance(index, int) else index
        else:
            moved = block.add(inner.replace(dim=renumbered(inner.dim, list(fixed))))
            mapping[inner.result] = moved.result.named(inner.result.name)
    return Region(block)
