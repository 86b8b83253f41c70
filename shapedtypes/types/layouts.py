"""Where the elements of a memref lie: strided layouts, and the strides of the other layouts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import SupportsIndex, TypeAlias, final

from .affine import AffineBinary, AffineConstant, AffineDim, AffineExpr
from .dims import DYNAMIC, Dim, Dynamic, add, as_sizes, multiply, whole_number
from .errors import ShapeError
from .extensions import OpaqueAttr
from .interning import Attribute, Show, intern
from .maps import AffineMap


@final
class StridedLayout(Attribute, init=False):
    """`strided<[12, 1], offset: 4>`, counted in elements."""

    __slots__ = ("strides", "offset")
    strides: tuple[Dim, ...]
    offset: Dim
    _can_be_encoding = False

    def __new__(cls, strides: Iterable[SupportsIndex | Dynamic], offset: SupportsIndex | Dynamic = 0) -> StridedLayout:
        checked = [
            stride if stride is DYNAMIC else whole_number(stride, f"stride {n}")
            for n, stride in enumerate(as_sizes(strides))
        ]
        return intern(cls, tuple(checked), offset if offset is DYNAMIC else whole_number(offset, "an offset"))

    def _spell(self, show: Show) -> str:
        return f"strided<[{', '.join(map(str, self.strides))}]{f', offset: {self.offset}' if self.offset else ''}>"

    def __repr__(self) -> str:
        return f"StridedLayout({list(self.strides)}{f', offset={self.offset!r}' if self.offset else ''})"


Layout: TypeAlias = StridedLayout | AffineMap | OpaqueAttr
"""An explicit layout. The identity layout, which is row-major and contiguous, is None."""


def layout_rank(layout: Layout) -> int | None:
    """The rank that a layout is for; None for one of another dialect, which is taken on trust."""
    if isinstance(layout, StridedLayout):
        return len(layout.strides)
    return layout.num_dims if isinstance(layout, AffineMap) else None


def contiguous_strides(shape: Sequence[Dim]) -> tuple[Dim, ...]:
    """The strides of the identity layout. As in MLIR, those outside a dim of size 0 are `DYNAMIC`."""
    strides: list[Dim] = []
    stride: Dim = 1
    for size in reversed(shape):
        strides.append(stride)
        stride = multiply(stride, size or DYNAMIC)
    return tuple(reversed(strides))


def strides_and_offset(layout: Layout | None, shape: Sequence[Dim]) -> tuple[tuple[Dim, ...], Dim]:
    if layout is None:
        return contiguous_strides(shape), 0
    if isinstance(layout, StridedLayout):
        return layout.strides, layout.offset
    if not isinstance(layout, AffineMap) or len(layout.results) != 1:
        raise ShapeError(f"the layout {layout} has no strides: it is not one sum of dims times strides")
    totals: list[Dim] = [0] * (len(shape) + 1)  # the offset is last

    def gather(expr: AffineExpr, factor: Dim) -> None:
        if isinstance(expr, AffineDim):
            totals[expr.position] = add(totals[expr.position], factor)
        elif isinstance(expr, AffineBinary) and expr.operator == "+":
            gather(expr.lhs, factor)
            gather(expr.rhs, factor)
        elif not expr.dims:
            totals[-1] = add(totals[-1], multiply(factor, _known(expr)))
        elif isinstance(expr, AffineBinary) and expr.operator == "*":
            term, scale = (expr.lhs, expr.rhs) if expr.lhs.dims else (expr.rhs, expr.lhs)
            gather(term, multiply(factor, _known(scale)))
        else:
            raise ShapeError(f"the layout {layout} has no strides: {expr} is not linear")

    gather(layout.results[0], 1)
    return tuple(totals[:-1]), totals[-1]


def _known(expr: AffineExpr) -> Dim:
    return expr.value if isinstance(expr, AffineConstant) else DYNAMIC


def view_layout(layout: Layout | None, shape: Sequence[Dim], dims: Sequence[int]) -> Layout | None:
    """The layout of the view that keeps `dims` of a buffer, in that order, and fixes the others at index 0."""
    if list(dims) == list(range(len(shape))):
        return layout
    if isinstance(layout, OpaqueAttr):
        raise ShapeError(f"the layout {layout} does not say how it follows its dims; call set_layout")
    if isinstance(layout, AffineMap):
        return layout.select_dims(dims)
    if layout is None and _stays_contiguous(shape, dims):
        return None
    strides, offset = strides_and_offset(layout, shape)
    return StridedLayout([strides[dim] for dim in dims], offset)


def _stays_contiguous(shape: Sequence[Dim], dims: Sequence[int]) -> bool:
    """Whether the kept dims of a row-major buffer have row-major strides, whatever its dynamic sizes are."""
    inner = range(dims[0], len(shape)) if dims else ()
    return list(dims) == sorted(dims) and all(dim in dims or shape[dim] == 1 for dim in inner)
