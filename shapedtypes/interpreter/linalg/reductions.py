"""Reducing many points of a structured op at once, where the order of the terms is free."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from ...dialects import arith
from ...dialects.linalg.reductions import Reduction, find_reductions
from ...ir import Operation, Value
from ..data import NATIVE_TYPES, Data, stretched
from ..machine import Machine
from .work import Work


def free_reductions(work: Work) -> list[Reduction]:
    """A reduction for each init, if all may run in any order. Each has a `product` only if NumPy can contract it.

    Sums of floats narrower than `f32` are not among them: they round so coarsely that the order shows.
    """
    found = []
    for reduction in find_reductions(work.ops, work.totals, work.yielded) or ():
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
    total_shape = np.broadcast_shapes(*[operand.shape for operand in operands])
    return m.arithmetic.compute(reduction.combine, operands, total_shape)[0]


def _makes_promises(op: Operation) -> bool:
    """Whether its flags make poison of some results, so that each partial result counts."""
    flags = getattr(op, "overflow", None) or getattr(op, "fastmath", "none")
    return any(flag in flags for flag in ("nsw", "nuw", "nnan", "ninf", "fast"))


def _reduced_term(m: Machine, reduction: Reduction, shape: Sequence[int], axes: Collection[int]) -> Data:
    """All the terms of a block of points of this shape, combined along `axes`, which are left with size 1."""

    def along_axes(value: Value) -> Data:
        found = m.data(value)
        sizes = [shape[axis] if axis in axes else size for axis, size in enumerate(found.shape or [1] * len(shape))]
        return stretched(found, sizes)

    factors = [along_axes(value) for value in inputs_of(reduction)]
    for factor in factors:
        m.reserve(factor.shape, reduction.term.type)
    if reduction.product is not None:
        return m.arithmetic.contract(reduction.term.type, factors[0], factors[1], axes)
    (terms,) = factors
    for axis in axes:
        total = m.arithmetic.reduce(reduction.combine, terms.moved(partial(np.moveaxis, source=axis, destination=0)))
        terms = total.moved(partial(np.expand_dims, axis=axis))
    return terms
