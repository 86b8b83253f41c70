"""Where the elements of a memref lie: strided layouts, the strides of the others, and how each follows its dims."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import SupportsIndex, TypeAlias, final

from .affine import AffineBinary, AffineConstant, AffineDim, AffineExpr
from .dims import DYNAMIC, Dim, Dynamic, add, as_sizes, checked_shape, multiply, whole_number
from .errors import InvalidTypeError, ShapeError
from .interning import Attribute, Show, intern
from .maps import AffineMap
from .opaque import OpaqueAttr
from .trails import Regrouping, Trail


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
_Known: TypeAlias = StridedLayout | AffineMap | None


def checked_layout(layout: object) -> Layout:
    if not isinstance(layout, Layout):
        raise InvalidTypeError(f"a layout must be a StridedLayout, an AffineMap or None, not {layout!r}")
    return layout


def layout_rank(layout: Layout) -> int | None:
    """The rank that a layout is for; None for one of another dialect, which is taken on trust."""
    if isinstance(layout, StridedLayout):
        return len(layout.strides)
    return layout.num_dims if isinstance(layout, AffineMap) else None


def may_be_layout(layout: object, memory_space: object) -> bool:
    """Whether what is held as a memref's memory space may be its layout. Text cannot tell, where it stands alone."""
    return layout is None and isinstance(memory_space, OpaqueAttr) and memory_space._names_dims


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
    return _linear_form(layout, layout.results[0])


def _linear_form(layout: AffineMap, result: AffineExpr) -> tuple[tuple[Dim, ...], Dim]:
    totals: list[Dim] = [0] * (layout.num_dims + 1)  # the offset is last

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

    gather(result, 1)
    return tuple(totals[:-1]), totals[-1]


def _known(expr: AffineExpr) -> Dim:
    return expr.value if isinstance(expr, AffineConstant) else DYNAMIC


def follow_layout(layout: Layout | None, trail: Trail, shape: tuple[Dim, ...]) -> Layout | None:
    """The layout at the end of a trail, which has this shape: that of a view of the same buffer."""
    if trail.is_unchanged(shape):
        return layout
    if isinstance(layout, OpaqueAttr):
        if layout._names_dims or not trail.is_in_place:
            trail.require_unchanged(shape, f"the layout {layout}", "set_layout")
        return layout
    if trail.origins is None and trail.is_vouched:
        return layout
    try:
        return _followed(layout, trail, shape)
    except ShapeError as refusal:
        raise trail.refusal(shape, str(refusal), "set_layout") from None


def _followed(layout: _Known, trail: Trail, shape: tuple[Dim, ...]) -> _Known:
    origins = trail.origins
    if origins is None or any(origin is None and size != 1 for origin, size in zip(origins, shape, strict=True)):
        raise ShapeError(f"the layout {layout} does not describe the new dims")
    if trail.earlier is not None:
        earlier, step = trail.earlier
        layout = _regrouped(_followed(layout, earlier, checked_shape(step.shape, "memref")), step)
    start, kept = checked_shape(trail.start, "memref"), trail.kept
    viewed = layout if kept == list(range(len(start))) else view_layout(layout, start, kept)
    if viewed is None:
        return None
    sizes = [size for origin, size in zip(origins, shape, strict=True) if origin is not None]
    if not trail.is_vouched and _outgrows(viewed, [start[dim] for dim in kept], sizes):
        raise ShapeError(f"elements may overlap under the layout {viewed}")
    return _with_unit_dims(viewed, shape, [dim for dim, origin in enumerate(origins) if origin is None])


def _with_unit_dims(layout: StridedLayout | AffineMap, shape: Sequence[Dim], new: Sequence[int]) -> _Known:
    """Each new dim gets the stride that `memref.expand_shape` gives it, in the group of the next dim or of the last."""
    if not new:
        return layout
    if isinstance(layout, AffineMap):
        dims = [AffineDim(dim) for dim in range(len(shape)) if dim not in new]
        return AffineMap(len(shape), layout.num_symbols, [result.substitute(dims) for result in layout.results])
    old = list(layout.strides)
    strides: list[Dim] = []
    stride = old[-1] if old else 1
    for dim in reversed(range(len(shape))):
        strides.insert(0, stride if dim in new else old.pop())
        stride = multiply(strides[0], shape[dim])
    return StridedLayout(strides, layout.offset)


def _regrouped(layout: _Known, step: Regrouping) -> _Known:
    """The strides once some dims are merged or split. Those that are merged must be known to leave no gaps."""
    if layout is None:
        return None
    shape = checked_shape(step.shape, "memref")
    strides, offset = strides_and_offset(layout, shape)
    first, stop = step.position, step.position + len(step.before)
    moving = [dim for dim in range(first, stop) if shape[dim] != 1] or [first]
    for outer, inner in pairwise(moving if 0 not in step.before else ()):
        if strides[outer] is DYNAMIC or strides[outer] != multiply(strides[inner], shape[inner]):
            raise ShapeError(f"dims {outer} and {inner} are not known to be contiguous under the layout {layout}")
    new: list[Dim] = []
    stride = strides[moving[-1]]
    for size in reversed(checked_shape(step.after, "memref")):
        new.insert(0, stride)
        stride = multiply(stride, size)
    return StridedLayout([*strides[:first], *new, *strides[stop:]], offset)


def view_layout(layout: _Known, shape: Sequence[Dim], dims: Sequence[int]) -> _Known:
    """The layout of the view that keeps `dims` of a buffer, in that order, and fixes the others at index 0."""
    if isinstance(layout, AffineMap):
        if needed := _dims_behind_strides(layout, shape, dims):
            if not layout.is_permutation:
                raise ShapeError(f"without dim {min(needed)}, the layout {layout} would put the elements elsewhere")
            order = [dim for result in layout.results for dim in result.dims]
            return view_layout(None, [shape[dim] for dim in order], [order.index(dim) for dim in dims])
        selected = layout.select_dims(dims)
        return None if selected.is_identity else selected
    if layout is None and _stays_contiguous(shape, dims):
        return None
    strides, offset = strides_and_offset(layout, shape)
    return StridedLayout([strides[dim] for dim in dims], offset)


def _dims_behind_strides(layout: AffineMap, shape: Sequence[Dim], kept: Sequence[int]) -> set[int]:
    """The dims, of those not kept, on whose sizes it depends where the elements that are kept lie.

    The results of a map index a row-major buffer as large as they reach, so each sets the strides of those before it.
    """
    moving = {dim for dim, size in enumerate(shape) if size != 1}
    left = layout.select_dims([dim for dim in kept if dim in moving]).results
    first = next((n for n, result in enumerate(left) if result is not AffineConstant(0)), len(left))
    return {dim for result in layout.results[first + 1 :] for dim in result.dims & moving if dim not in kept}


def _stays_contiguous(shape: Sequence[Dim], dims: Sequence[int]) -> bool:
    """Whether the kept dims of a row-major buffer have row-major strides, whatever its dynamic sizes are."""
    inner = range(dims[0], len(shape)) if dims else ()
    return list(dims) == sorted(dims) and all(dim in dims or shape[dim] == 1 for dim in inner)


def _outgrows(layout: StridedLayout | AffineMap, before: Sequence[Dim], after: Sequence[Dim]) -> bool:
    """Whether larger sizes may put two elements in one place. A size that becomes `?` is forgotten, not changed."""
    pairs = list(zip(before, after, strict=True))
    grown = {dim for dim, (old, new) in enumerate(pairs) if new is not DYNAMIC and (old is DYNAMIC or new > old)}
    if not grown or 0 in after:
        return False
    crowded = _crowded_dims(layout, [old if new is DYNAMIC else new for old, new in pairs])
    return bool(crowded & grown or crowded - _crowded_dims(layout, before))


def _crowded_dims(layout: StridedLayout | AffineMap, shape: Sequence[Dim]) -> set[int]:
    """The dims along which no stride is known to step over all the dims inside. One of stride 0 repeats on purpose."""
    if isinstance(layout, StridedLayout):
        rows, moving = [layout.strides], {dim for dim, stride in enumerate(layout.strides) if stride != 0}
    else:
        rows, moving = _linear_results(layout), {dim for result in layout.results for dim in result.dims}
    last = [0 if size is DYNAMIC else max(size - 1, 0) for size in shape]

    def steps_over(strides: Sequence[Dim], dim: int) -> bool:
        steps = {n: abs(stride) for n, stride in enumerate(strides) if stride is not DYNAMIC}
        if dim not in steps:
            return True
        return sum(last[n] * step for n, step in steps.items() if n != dim and step <= steps[dim]) < steps[dim]

    return {dim for dim in moving if shape[dim] not in (0, 1) and not any(steps_over(row, dim) for row in rows)}


def _linear_results(layout: AffineMap) -> list[tuple[Dim, ...]]:
    """The strides of each result that has them. The two results of a tiling, `e floordiv n` and `e mod n`, are `e`."""
    rows = []
    for result in layout.results:
        if isinstance(result, AffineBinary) and result.operator == "mod":
            tile = result.lhs // result.rhs
            if any(other.dims == result.dims and tile in other.walk() for other in layout.results):
                result = result.lhs
        with suppress(ShapeError):
            rows.append(_linear_form(layout, result)[0])
    return rows
