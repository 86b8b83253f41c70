"""The one way in which meanings compute with elements. A check puts another arithmetic in the place of this one."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from operator import itemgetter, methodcaller

import numpy as np

from ..dialects import arith
from ..dialects.arith.families import ElementwiseOp
from ..ir import Block
from ..ir.caching import remembered
from ..types.interning import Type
from .data import Array, Data, selected
from .errors import UndefinedBehaviorError
from .numbers import compute


@remembered
def scalar_op(kind: Callable[..., ElementwiseOp], types: tuple[Type, ...], *rest: Type) -> ElementwiseOp:
    """An op that is in no program, on operands of these types."""
    return kind(*Block(types).arguments, *rest)


class Arithmetic:
    """MLIR's arithmetic, on values."""

    def compute(self, op: ElementwiseOp, operands: Sequence[Data], shape: tuple[int, ...]) -> list[Data]:
        """The results of an op of arith or math, other than `select`, for operands that broadcast to `shape`."""
        return compute(op, operands, shape)

    def apply(self, kind: Callable[..., ElementwiseOp], type: Type, *operands: Data) -> Data:
        """The result of such a class of ops, for operands whose elements are all of one type."""
        shapes = {operand.shape for operand in operands}
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        return self.compute(scalar_op(kind, (type,) * len(operands)), operands, shape)[0]

    def select(self, condition: Data, then: Data, otherwise: Data, shape: tuple[int, ...]) -> Data:
        """Element by element. Where the condition is poison, so is the result."""
        return selected(condition, then, otherwise)

    def require(self, condition: Data, message: str) -> None:
        """The behaviour is undefined unless all of the condition is true."""
        if not (condition.steering | condition.poison_mask).all():
            raise UndefinedBehaviorError(f"failed: {message}")
        if condition.has_poison:
            raise UndefinedBehaviorError(f"tests a value that is poison or was never written: {message}")

    def gather(self, source: Data, indices: Sequence[Data]) -> Data:
        """The elements at these indices, one for each dim, of any shapes that broadcast."""
        for dim, (at, size) in enumerate(zip(indices, source.shape, strict=False)):
            if at.has_poison:
                raise UndefinedBehaviorError(f"has an index in dim {dim} that is poison or was never written")
            if (outside := at.steering[(at.steering < 0) | (at.steering >= size)]).size:
                place = f"index {outside[0]} of dim {dim}"
                raise UndefinedBehaviorError(f"is out of bounds at {place}, whose size is {size}")
        return source.moved(lambda array: array[tuple([at.steering for at in indices])])

    def reduce(self, combine: ElementwiseOp, terms: Data, *, in_order: bool = False) -> Data:
        """Combine the terms along axis 0, of which there is at least one: half against half, unless `in_order`."""
        if in_order and isinstance(combine, arith.AddFOp | arith.MulFOp):  # the only ones for which the order matters
            function = np.add if isinstance(combine, arith.AddFOp) else np.multiply
            total = function.accumulate(terms.values, dtype=terms.values.dtype)[-1]
            return Data(np.asarray(total), None if terms.poison is None else np.asarray(terms.poison.any(0)))
        odd_ones = []
        while (count := terms.shape[0]) > 1:
            half = count // 2
            if count % 2:
                odd_ones.append(terms.moved(itemgetter(-1)))
            low, high = terms.moved(itemgetter(slice(half))), terms.moved(itemgetter(slice(half, 2 * half)))
            (terms,) = self.compute(combine, [low, high], low.shape)
        found = terms.moved(itemgetter(0))
        for term in reversed(odd_ones):
            (found,) = self.compute(combine, [found, term], found.shape)
        return found

    def contract(self, type: Type, a: Data, b: Data, summed: Collection[int]) -> Data:
        """`(a * b).sum(summed, keepdims=True)` on one of the `NATIVE_TYPES`, as one batch of matrix products."""
        kept = [axis for axis in range(len(a.shape)) if axis not in summed]
        batch = [axis for axis in kept if a.shape[axis] == b.shape[axis]]
        rows, columns = ([axis for axis in kept if axis not in batch and side.shape[axis] > 1] for side in (a, b))

        def matrices(data: Data, groups: Sequence[Collection[int]], absent: Sequence[int]) -> Data:
            axes = [axis for group in (*groups, absent) for axis in group]
            shape = [math.prod([data.shape[axis] for axis in group]) for group in groups]
            return data.moved(lambda array: array.transpose(axes).reshape(shape))

        left, right = matrices(a, (batch, rows, summed), columns), matrices(b, (batch, summed, columns), rows)
        product = self.matmul(type, left, right)
        if left.poison is not None or right.poison is not None:
            lines = left.poison_mask.any(2, keepdims=True) | right.poison_mask.any(1, keepdims=True)
            product = product.with_poison(np.asarray(lines))
        order = [*batch, *rows, *columns, *summed]
        sizes = [1 if axis in summed else max(a.shape[axis], b.shape[axis]) for axis in order]
        back = sorted(range(len(order)), key=order.__getitem__)
        return product.moved(methodcaller("reshape", sizes)).moved(methodcaller("transpose", back))

    def matmul(self, type: Type, a: Data, b: Data) -> Data:
        """The products of two stacks of matrices. It leaves their poison to the caller."""
        left, right = a.values, b.values
        if left.dtype.kind == "i" and _magnitude(left) * _magnitude(right) * left.shape[-1] < 2**53:
            # NumPy is quick only on floats, and these sums are exact in them.
            return Data((left.astype(np.float64) @ right.astype(np.float64)).astype(np.int64).astype(left.dtype))
        return Data(left @ right)


def _magnitude(integers: Array) -> int:
    return max(int(integers.max()), -int(integers.min()))
