"""New tensors for use in patterns, from the sizes that `size_of` gives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast, overload

from ..dialects import linalg, memref, tensor, vector
from ..ir import Builder, Value
from ..rewrite import NoMatch, add_folded
from ..types.attributes import AttributeLike
from ..types.dims import DYNAMIC
from ..types.generics import F
from ..types.layouts import StridedLayout
from ..types.maps import AffineMap
from ..types.shaped import MemRefType, RankedTensorType, ShapedType
from ..types.shapes import checked_order
from ..types.views import Shaped, transpose_type
from .views import require_same_elements, size_of


def empty(
    b: Builder, sizes: Sequence[int | Value], element_type: F, encoding: AttributeLike | None = None
) -> Value[RankedTensorType[F]]:
    """A `tensor.empty`. An int is a static size, and a value a dynamic one."""
    shape = [DYNAMIC if isinstance(size, Value) else size for size in sizes]
    made = RankedTensorType(shape, element_type, encoding)
    result = b.add(tensor.EmptyOp(made, [size for size in sizes if isinstance(size, Value)])).result
    return cast("Value[RankedTensorType[F]]", result)


@overload
def transpose(b: Builder, value: Value[Shaped], order: Iterable[int]) -> Value[Shaped]: ...
@overload
def transpose(b: Builder, value: Value, order: Iterable[int]) -> Value[ShapedType]: ...
def transpose(b: Builder, value: Value, order: Iterable[int]) -> Value:
    """A value whose dim n is dim `order[n]` of this one: a new tensor or vector, or a view of the same buffer."""
    source = value.expect(ShapedType).type
    dims = checked_order(order, source.shape)
    if dims == sorted(dims):
        return value
    made = transpose_type(source, dims)
    require_same_elements(source, made)
    if isinstance(made, RankedTensorType):
        init = empty(b, [size_of(b, value, dim) for dim in dims], made.element_type, made.encoding)
        return b.add(linalg.TransposeOp(value, init, dims)).results[0]
    if isinstance(source, MemRefType):
        if not source.is_strided:
            raise NoMatch(f"the layout of {source} is not strided, so it has no transposed view")
        view = source.builder().set_layout(StridedLayout(source.strides, source.offset)).permute(dims).build()
        return b.add(memref.TransposeOp(value, AffineMap.projection(len(dims), dims), view)).result
    return add_folded(b, vector.TransposeOp(value, dims))
