"""Reducing many points of a structured op at once, where the order of the terms is free."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from operator import methodcaller

import numpy as np

from ...dialects import arith, linalg
from ...dialects.arith.families import ElementwiseOp
from ...dialects.linalg.reductions import Reduction
from ...ir import Operation, Value
from ..arith import compute
from ..data import NATIVE_TYPES, Array, Data, any_poison
from ..machine import Machine


def free_reductions(op: linalg.StructuredOp) -> list[Reduction]:
    """A reduction for each init, if all may run in any order. Each has a `product` only if NumPy can contract it.

    Sums of floats narrower than `f32` are not among them: they round so coarsely that the order shows.
    """
    found = []
    for reduction in op.reductions or ():
        is_native = reduction.term.type in NATIVE_TYPES
        rounds = isinstance(reduction.combine, arith.AddFOp | arith.MulFOp)
        if _makes_promises(reduction.combine) or (rounds and not is_native):
            return []
        contracts = is_native and reduction.product and not _makes_promises(reduction.product)
        found.append(reduction if contracts else reduction._replace(product=None))
    return found


def inputs_of(reduction: Reduction) -> Sequence[Value]:
    """The values that must exist at every point of a block. The product of a contraction never does."""
    return [reduction.term] if reduction.product is None else reduction.product.operands


def new_total(m: Machine, reduction: Reduction, shape: Sequence[int], axes: Collection[int]) -> Data:
    """The total after a block of points of this shape, whose terms are combined along `axes`."""
    term = _reduced_term(m, reduction, shape, axes)
    operands = [term if value is reduction.term else m.data(value) for value in reduction.combine.operands]
    return compute(reduction.combine, operands, np.broadcast_shapes(*[operand.shape for operand in operands]))[0]


def _makes_promises(op: Operation) -> bool:
    """Whether its flags make poison of some results, so that each partial result counts."""
    flags = getattr(op, "overflow", None) or getattr(op, "fastmath", "none")
    return any(flag in flags for flag in ("nsw", "nuw", "nnan", "ninf", "fast"))


def _reduced_term(m: Machine, reduction: Reduction, shape: Sequence[int], axes: Collection[int]) -> Data:
    """All the terms of a block of points of this shape, combined along `axes`, which are left with size 1."""

    def along_axes(value: Value) -> Data:
        found: Data = m[value]
        sizes = [shape[axis] if axis in axes else size for axis, size in enumerate(found.shape or [1] * len(shape))]
        return found.moved(lambda array: np.broadcast_to(array, sizes))

    factors = [along_axes(value) for value in inputs_of(reduction)]
    for factor in factors:
        m.reserve(factor.shape, reduction.term.type)
    if reduction.product is not None:
        values = _contract(factors[0].values, factors[1].values, axes)
        masks = [factor.poison for factor in factors if factor.poison is not None]
        lines = [Data(values, np.asarray(mask.any(tuple(axes), keepdims=True))) for mask in masks]
        return Data(values, any_poison(lines, values.shape))
    (terms,) = factors
    for axis in axes:
        swap = methodcaller("swapaxes", 0, axis)
        terms = _fold(reduction.combine, terms.moved(swap)).moved(swap)
    return terms


def _fold(combine: ElementwiseOp, terms: Data) -> Data:
    """Combine along axis 0, half against half."""
    count = terms.shape[0]
    if count == 1:
        return terms
    half = count // 2
    low, high = terms.moved(lambda array: array[:half]), terms.moved(lambda array: array[half : 2 * half])
    total = _fold(combine, compute(combine, [low, high], low.shape)[0])
    return compute(combine, [total, terms.moved(lambda array: array[-1:])], total.shape)[0] if count % 2 else total


def _contract(a: Array, b: Array, summed: Collection[int]) -> Array:
    """`(a * b).sum(summed, keepdims=True)`, as one batch of matrix products."""
    kept = [axis for axis in range(a.ndim) if axis not in summed]
    batch = [axis for axis in kept if a.shape[axis] == b.shape[axis]]
    rows, columns = ([axis for axis in kept if axis not in batch and side.shape[axis] > 1] for side in (a, b))

    def matrices(array: Array, groups: Sequence[Collection[int]], absent: Sequence[int]) -> Array:
        ordered = array.transpose([axis for group in (*groups, absent) for axis in group])
        return ordered.reshape([math.prod([array.shape[axis] for axis in group]) for group in groups])

    product = _matmul(matrices(a, (batch, rows, summed), columns), matrices(b, (batch, summed, columns), rows))
    order = [*batch, *rows, *columns, *summed]
    sizes = [1 if axis in summed else max(a.shape[axis], b.shape[axis]) for axis in order]
    return product.reshape(sizes).transpose(np.argsort(order))


def _matmul(a: Array, b: Array) -> Array:
    product: Array
    if a.dtype.kind == "i" and math.prod([max(int(x.max()), -int(x.min())) for x in (a, b)]) * a.shape[-1] < 2**53:
        # NumPy is quick only on floats, and these sums are exact in them.
        product = (a.astype(np.float64) @ b.astype(np.float64)).astype(np.int64).astype(a.dtype)
    else:
        product = a @ b
    return product
