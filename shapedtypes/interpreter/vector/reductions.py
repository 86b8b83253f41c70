"""What contractions, products, reductions and scans mean. Their arithmetic is that of the arith ops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from operator import itemgetter

import numpy as np

from ...dialects import math as math_dialect
from ...dialects import vector
from ...dialects.arith.families import ElementwiseOp, FloatBinaryOp
from ...dialects.arith.kinds import Combiner, combiners
from ...dialects.vector.kinds import widening
from ...types.interning import Type
from ...types.scalars import FloatType
from ...types.shaped import element_type_of
from ..arithmetic import scalar_op
from ..data import NATIVE_TYPES, Data, selected
from ..errors import UnsupportedError
from ..machine import PRODUCTS_PER_STEP, Machine, meaning
from .common import of_shape


def _combiner(kind: str, element: Type) -> type[Combiner]:
    if kind not in combiners(element):
        raise UnsupportedError(f"has no meaning for <{kind}> on {element}")
    return combiners(element)[kind]


def _combine(m: Machine, kind: str, type: Type, left: Data, right: Data) -> Data:
    return m.arithmetic.apply(_combiner(kind, type), type, left, right)


def _combining(kind: str, type: Type) -> ElementwiseOp:
    return scalar_op(_combiner(kind, type), (type, type))


def _reduce(
    m: Machine, combine: ElementwiseOp, terms: Data, kept: Sequence[int], acc: Data | None, mask: Data | None
) -> Data:
    """Combine `acc` and then the terms along all dims but the `kept` ones, which the result has in that order."""
    if mask is not None:
        assert isinstance(combine, Combiner)
        neutral = Data.of(combine.neutral_element(combine.result.type), combine.result.type)
        terms = selected(of_shape(mask, terms.shape), terms, neutral)
    shape = [terms.shape[dim] for dim in kept]
    order = [*[dim for dim in range(len(terms.shape)) if dim not in kept], *kept]
    rows = terms.moved(lambda array: array.transpose(order).reshape(-1, *shape))
    if acc is not None:
        rows = Data.mixed(lambda first, rest: np.concatenate([first[None], rest]), of_shape(acc, shape), rows)
    return m.arithmetic.reduce(combine, rows, in_order=True)


@meaning
def reduction(op: vector.ReductionOp, m: Machine, mask: Data | None = None) -> Data:
    type = op.result.type
    acc = m.data(op.acc) if op.acc else Data.of(0, type) if mask and op.kind == "add" else None
    combine = _combining(op.kind, type)
    if op.fastmath != "none" and isinstance(combine, FloatBinaryOp):
        combine = combine.replace(fastmath=op.fastmath)
    return _reduce(m, combine, m.data(op.source), (), acc, mask)


@meaning
def multi_reduction(op: vector.MultiDimReductionOp, m: Machine, mask: Data | None = None) -> Data:
    source, reduced = m.data(op.source), op.reduced_dims
    kept = [dim for dim in range(len(source.shape)) if dim not in reduced]
    return _reduce(m, _combining(op.kind, element_type_of(op.result.type)), source, kept, m.data(op.acc), mask)


@meaning
def scan(op: vector.ScanOp, m: Machine) -> list[Data]:
    dim, type = op.reduction_dim, op.dest.type.element_type
    source = m.data(op.source).moved(lambda array: np.moveaxis(array, dim, 0))
    m.spend(source.shape[0])
    rows = [source.moved(itemgetter(n)) for n in range(source.shape[0])]
    if op.initial_value.type is not op.dest.type.builder().drop_dim(dim).build():
        raise UnsupportedError(f"has no meaning for an initial value of type {op.initial_value.type}")
    terms = rows if op.inclusive else [m.data(op.initial_value), *rows[:-1]]
    totals = list(accumulate(terms, partial(_combine, m, op.kind, type)))
    return [Data.mixed(lambda *parts: np.stack(parts, dim), *totals), totals[-1]]


@meaning
def fma(op: vector.FMAOp, m: Machine) -> Data:
    return m.arithmetic.apply(math_dialect.FmaOp, op.result.type.element_type, *m.each_data(op.operands))


@meaning
def outerproduct(op: vector.OuterProductOp, m: Machine, mask: Data | None = None) -> Data:
    type, rhs = op.result.type.element_type, m.data(op.rhs)
    lhs = m.data(op.lhs).moved(lambda array: array[:, None] if rhs.shape else array)
    if op.acc is None:
        return _combine(m, "mul", type, lhs, rhs)
    acc = m.data(op.acc)
    if op.kind == "add" and isinstance(type, FloatType):
        total = m.arithmetic.apply(math_dialect.FmaOp, type, lhs, rhs, acc)
    else:
        total = _combine(m, op.kind, type, _combine(m, "mul", type, lhs, rhs), acc)
    return total if mask is None else selected(mask, total, acc)


def _widened(m: Machine, data: Data, source: Type, target: Type) -> Data:
    if source is target:
        return data
    cast = widening(source, target)
    if cast is None:
        raise UnsupportedError(f"has no meaning for factors of {source} and a result of {target}, which is not wider")
    return m.arithmetic.compute(scalar_op(cast, (source,), target), [data], data.shape)[0]


@meaning
def contract(op: vector.ContractionOp, m: Machine, mask: Data | None = None) -> Data:
    type, factor, dims = element_type_of(op.acc.type), element_type_of(op.lhs.type), op.operand_dims
    lhs, rhs = (_widened(m, m.data(value), factor, type) for value in (op.lhs, op.rhs))
    acc = m.data(op.acc)
    sizes = dict(zip(dims[0] + dims[1], lhs.shape + rhs.shape, strict=True))
    for data, used in zip((lhs, rhs, acc), dims, strict=True):
        of_shape(data, [sizes[dim] for dim in used])
    space = tuple([sizes[dim] for dim in range(len(sizes))])
    lhs, rhs = _spread(lhs, dims[0], space), _spread(rhs, dims[1], space)
    summed = [dim for dim in range(len(space)) if dim not in dims[2]]
    if mask is None and op.kind == "add" and type in NATIVE_TYPES and all(lhs.shape[n] == rhs.shape[n] for n in summed):
        m.spend(math.prod(space) // PRODUCTS_PER_STEP)
        sums = m.arithmetic.contract(type, lhs, rhs, summed)
        sums = sums.moved(lambda array: array.transpose([*dims[2], *summed]).reshape(acc.shape))
        return _combine(m, "add", type, acc, sums)
    m.reserve(space, type)
    products = _combine(m, "mul", type, lhs, rhs)
    return _reduce(m, _combining(op.kind, type), products, dims[2], acc, mask)


def _spread(factor: Data, dims: Sequence[int], space: tuple[int, ...]) -> Data:
    """With one dim for each iterator, in their order, of size 1 where it has none."""
    shape = [size if dim in dims else 1 for dim, size in enumerate(space)]
    order = sorted(range(len(dims)), key=dims.__getitem__)
    return factor.moved(lambda array: array.transpose(order).reshape(shape))
