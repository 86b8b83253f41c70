"""What contractions, products, reductions and scans mean. Their arithmetic is that of the arith ops."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from operator import itemgetter
from string import ascii_letters

import numpy as np

from ...dialects import math as math_dialect
from ...dialects import vector
from ...dialects.arith.families import ElementwiseOp
from ...dialects.arith.kinds import Combiner, combiners
from ...dialects.vector.kinds import widening
from ...ir import Block
from ...ir.caching import remembered
from ...types.interning import Type
from ...types.scalars import FloatType
from ...types.shaped import element_type_of
from ..arith import compute
from ..data import NATIVE_TYPES, Data
from ..errors import UnsupportedError
from ..machine import ELEMENTS_PER_STEP, Machine, meaning
from .common import of_shape, selected, stretched


@remembered
def _scalar_op(kind: Callable[..., ElementwiseOp], types: tuple[Type, ...], *rest: Type) -> ElementwiseOp:
    return kind(*Block(types).arguments, *rest)


def _apply(kind: Callable[..., ElementwiseOp], type: Type, *operands: Data) -> Data:
    shape = np.broadcast_shapes(*[operand.shape for operand in operands])
    return compute(_scalar_op(kind, (type,) * len(operands)), operands, shape)[0]


def _combiner(kind: str, element: Type) -> type[Combiner]:
    if kind not in combiners(element):
        raise UnsupportedError(f"has no meaning for <{kind}> on {element}")
    return combiners(element)[kind]


def _combine(kind: str, type: Type, left: Data, right: Data) -> Data:
    return _apply(_combiner(kind, type), type, left, right)


def _reduce(kind: str, type: Type, terms: Data, kept: Sequence[int], acc: Data | None, mask: Data | None) -> Data:
    """Combine `acc` and then the terms along all dims but the `kept` ones, which the result has in that order."""
    if mask is not None:
        neutral = Data.of(_combiner(kind, type).neutral_element(type), type)
        terms = selected(of_shape(mask, terms.shape), terms, neutral)
    shape = [terms.shape[dim] for dim in kept]
    order = [*[dim for dim in range(terms.values.ndim) if dim not in kept], *kept]
    rows = terms.moved(lambda array: array.transpose(order).reshape(-1, *shape))
    if acc is not None:
        rows = Data.mixed(lambda first, rest: np.concatenate([first[None], rest]), of_shape(acc, shape), rows)
    if isinstance(type, FloatType) and kind in ("add", "mul"):  # the only ones for which the order matters
        total = (np.add if kind == "add" else np.multiply).accumulate(rows.values, dtype=rows.values.dtype)[-1]
        return Data(np.asarray(total), None if rows.poison is None else np.asarray(rows.poison.any(0)))
    while (count := len(rows.values)) > 1:
        half = count // 2
        left, right, odd = (rows.moved(itemgetter(run)) for run in np.s_[:half, half : 2 * half, 2 * half :])
        rows = Data.mixed(lambda *parts: np.concatenate(parts), _combine(kind, type, left, right), odd)
    return rows.moved(itemgetter(0))


@meaning
def reduction(op: vector.ReductionOp, m: Machine, mask: Data | None = None) -> Data:
    type = op.result.type
    acc = m.data(op.acc) if op.acc else Data.of(0, type) if mask and op.kind == "add" else None
    return _reduce(op.kind, type, m.data(op.source), (), acc, mask)


@meaning
def multi_reduction(op: vector.MultiDimReductionOp, m: Machine, mask: Data | None = None) -> Data:
    source, reduced = m.data(op.source), op.reduced_dims
    kept = [dim for dim in range(source.values.ndim) if dim not in reduced]
    return _reduce(op.kind, element_type_of(op.result.type), source, kept, m.data(op.acc), mask)


@meaning
def scan(op: vector.ScanOp, m: Machine) -> list[Data]:
    dim, type = op.reduction_dim, op.dest.type.element_type
    source = m.data(op.source).moved(lambda array: np.moveaxis(array, dim, 0))
    m.spend(len(source.values))
    rows = [source.moved(itemgetter(n)) for n in range(len(source.values))]
    if op.initial_value.type is not op.dest.type.builder().drop_dim(dim).build():
        raise UnsupportedError(f"has no meaning for an initial value of type {op.initial_value.type}")
    terms = rows if op.inclusive else [m.data(op.initial_value), *rows[:-1]]
    totals = list(accumulate(terms, partial(_combine, op.kind, type)))
    return [Data.mixed(lambda *parts: np.stack(parts, dim), *totals), totals[-1]]


@meaning
def fma(op: vector.FMAOp, m: Machine) -> Data:
    return _apply(math_dialect.FmaOp, op.result.type.element_type, *m.each(op.operands))


@meaning
def outerproduct(op: vector.OuterProductOp, m: Machine, mask: Data | None = None) -> Data:
    type, rhs = op.result.type.element_type, m.data(op.rhs)
    lhs = m.data(op.lhs).moved(lambda array: array[:, None] if rhs.shape else array)
    if op.acc is None:
        return _combine("mul", type, lhs, rhs)
    acc = m.data(op.acc)
    if op.kind == "add" and isinstance(type, FloatType):
        total = _apply(math_dialect.FmaOp, type, lhs, rhs, acc)
    else:
        total = _combine(op.kind, type, _combine("mul", type, lhs, rhs), acc)
    return total if mask is None else selected(mask, total, acc)


def _widened(data: Data, source: Type, target: Type) -> Data:
    if source is target:
        return data
    cast = widening(source, target)
    if cast is None:
        raise UnsupportedError(f"has no meaning for factors of {source} and a result of {target}, which is not wider")
    return compute(_scalar_op(cast, (source,), target), [data], data.shape)[0]


@lru_cache(maxsize=1024)
def _subscripts(dims: tuple[tuple[int, ...], ...]) -> str:
    return "{},{}->{}".format(*["".join([ascii_letters[dim] for dim in used]) for used in dims])


@meaning
def contract(op: vector.ContractionOp, m: Machine, mask: Data | None = None) -> Data:
    type, factor, dims = element_type_of(op.acc.type), element_type_of(op.lhs.type), op.operand_dims
    lhs, rhs, acc = _widened(m.data(op.lhs), factor, type), _widened(m.data(op.rhs), factor, type), m.data(op.acc)
    sizes = dict(zip(dims[0] + dims[1], lhs.shape + rhs.shape, strict=True))
    for data, used in zip((lhs, rhs, acc), dims, strict=True):
        of_shape(data, [sizes[dim] for dim in used])
    is_plain = mask is None and lhs.poison is None and rhs.poison is None and len(sizes) <= len(ascii_letters)
    if is_plain and op.kind == "add" and type in NATIVE_TYPES:
        m.spend(math.prod(sizes.values()) // ELEMENTS_PER_STEP)
        return Data(np.asarray(acc.values + np.einsum(_subscripts(dims), lhs.values, rhs.values)), acc.poison)
    space = tuple([sizes[dim] for dim in range(len(sizes))])
    m.reserve(space, type)
    products = _combine("mul", type, _spread(lhs, dims[0], space), _spread(rhs, dims[1], space))
    return _reduce(op.kind, type, products, dims[2], acc, mask)


def _spread(factor: Data, dims: Sequence[int], space: tuple[int, ...]) -> Data:
    """With one dim for each iterator, in their order."""
    shape = [size if dim in dims else 1 for dim, size in enumerate(space)]
    return stretched(factor.moved(lambda array: array.transpose(np.argsort(dims)).reshape(shape)), space)
