"""Strategies for element types, shapes and shaped types.

Every draw is valid by construction, and each list of choices has its simplest first, which is what it shrinks to.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar, overload

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from ..types.affine import AffineDim, AffineSymbol
from ..types.attributes import AttributeLike, IntegerAttr
from ..types.dims import DYNAMIC, AnyDim, Dim, Scalable, VectorDim
from ..types.errors import InvalidTypeError
from ..types.floats import FORMATS
from ..types.generics import F
from ..types.interning import Type
from ..types.layouts import Layout, StridedLayout
from ..types.limits import INT64_MAX, MAX_RANK
from ..types.maps import AffineMap
from ..types.scalars import ComplexType, FloatType, IntegerType, bf16, f16, f32, f64, i1, i8, i16, i32, i64, index
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from .parts import bounds_encodings, quantized_types, sparse_encodings

_T = TypeVar("_T")
Drawn: TypeAlias = _T | st.SearchStrategy[_T]
"""A value, or a strategy for such values."""
_AnyKind: TypeAlias = RankedTensorType[F] | VectorType[F] | MemRefType[F]

_ENCODINGS: list[AttributeLike | None] = [None, "packed", IntegerAttr(7, i32)]
_MEMORY_SPACES: list[AttributeLike | None] = [None, 1, 3, "shared"]
_TWO_ELEMENT_TYPES = "quantized=True draws element types, so leave out element_type"


class _Bounds(TypedDict):
    min_rank: int
    max_rank: int | None
    min_size: int
    max_size: int | None


def as_strategy(given: Drawn[_T]) -> st.SearchStrategy[_T]:
    return given if isinstance(given, st.SearchStrategy) else st.just(given)


def element_types(
    *, integers: bool = True, floats: bool = True, indices: bool = True, complex_numbers: bool = True
) -> st.SearchStrategy[Type]:
    """Scalar types: the everyday ones half of the time, and otherwise odd widths, signedness and small floats."""
    common: list[Type] = [f32, f16, bf16, f64] * floats
    common += [i32, i1, i8, i16, i64] * integers + [index] * indices
    rare: list[Type] = [FloatType(name) for name in FORMATS if floats]
    if integers:
        rare += [
            IntegerType(4),
            IntegerType(24),
            IntegerType(128),
            IntegerType(8, "unsigned"),
            IntegerType(16, "signed"),
        ]
    rare += [ComplexType(f32), ComplexType(f64)] * complex_numbers
    if not common and not rare:
        raise InvalidArgument("every kind of element type is switched off")
    return st.sampled_from(common * 3 + rare)


def _check_bounds(name: str, low: int, high: int, limit: int) -> None:
    for bound, value in (f"min_{name}", low), (f"max_{name}", high):
        if type(value) is not int or not 0 <= value <= limit:
            raise InvalidArgument(f"{bound} must be an integer from 0 to {limit}, not {value!r}")
    if low > high:
        raise InvalidArgument(f"min_{name}={low} is more than max_{name}={high}")


@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: Literal[False],
    scalable: Literal[False] = ...,
) -> st.SearchStrategy[tuple[int, ...]]: ...
@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: bool = ...,
    scalable: Literal[False] = ...,
) -> st.SearchStrategy[tuple[Dim, ...]]: ...
@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: Literal[False],
    scalable: Literal[True],
) -> st.SearchStrategy[tuple[VectorDim, ...]]: ...
@overload
def shapes(
    *,
    min_rank: int = ...,
    max_rank: int | None = ...,
    min_size: int = ...,
    max_size: int | None = ...,
    dynamic: bool = ...,
    scalable: bool,
) -> st.SearchStrategy[tuple[AnyDim, ...]]: ...
def shapes(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    dynamic: bool = True,
    scalable: bool = False,
) -> st.SearchStrategy[tuple[AnyDim, ...]]:
    """Shapes, rich in unit dims. `max_rank` is by default `min_rank + 4`, and `max_size` is `min_size + 8`.

    They shrink towards the lowest rank, and sizes towards 1.
    """
    max_rank = min(min_rank + 4, MAX_RANK) if max_rank is None and type(min_rank) is int else max_rank or 0
    max_size = min(min_size + 8, INT64_MAX) if max_size is None and type(min_size) is int else max_size or 0
    _check_bounds("rank", min_rank, max_rank, MAX_RANK)
    _check_bounds("size", min_size, max_size, INT64_MAX)
    smallest = min(max(min_size, 1), max_size)
    kinds: list[Callable[[int], AnyDim]] = [int, int, int, *[lambda _: smallest] * 2]
    kinds += [lambda _: 0] * (min_size == 0) + [lambda _: DYNAMIC] * (2 * dynamic)
    kinds += [Scalable, lambda _: Scalable(smallest)] if scalable and smallest else []
    # Every size takes two choices, whatever its kind, so that the shrinker can swap one kind for another.
    size = st.tuples(st.sampled_from(kinds), st.integers(smallest, max_size)).map(lambda drawn: drawn[0](drawn[1]))
    return st.lists(size, min_size=min_rank, max_size=max_rank).map(tuple)


def _elements(given: Drawn[Type] | None, kind: Callable[[Sequence[int], Type], object]) -> st.SearchStrategy[Any]:
    if given is None:
        return element_types(complex_numbers=kind is not VectorType)

    def refusal(element: Type) -> InvalidTypeError | None:
        try:
            kind([], element)
        except InvalidTypeError as error:
            return error
        return None

    if isinstance(given, st.SearchStrategy):
        return given.filter(lambda element: not refusal(element))
    if error := refusal(given):
        raise InvalidArgument(f"element_type: {error}")
    return st.just(given)


def _or_quantized(elements: st.SearchStrategy[Any], shape: Sequence[Dim]) -> st.SearchStrategy[Any]:
    return elements | quantized_types(shape)


def _sometimes(choices: Sequence[_T], enabled: bool) -> st.SearchStrategy[_T]:
    """The first choice, which is the plain one, half of the time."""
    return st.sampled_from([choices[0]] * (len(choices) - 2) + list(choices) if enabled else choices[:1])


def ranked_tensor_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    dynamic: bool = True,
    encodings: bool = True,
    quantized: bool = False,
    bounds: bool = False,
    sparse: bool = False,
) -> st.SearchStrategy[RankedTensorType[F]]:
    """Tensor types. They shrink to `tensor<f32>`.

    `encodings` are strings and integers, which name no dim. The last three switches add what does name dims, and so
    makes a builder refuse some changes: `!quant.uniform` elements, `#stablehlo.bounds` and `#sparse_tensor.encoding`.
    """
    sizes = shapes(min_rank=min_rank, max_rank=max_rank, min_size=min_size, max_size=max_size, dynamic=dynamic)
    elements, plain = _elements(element_type, RankedTensorType), _sometimes(_ENCODINGS, encodings)
    if quantized and element_type is not None:
        raise InvalidArgument(_TWO_ELEMENT_TYPES)

    @st.composite
    def tensor_type(draw: st.DrawFn) -> RankedTensorType[F]:
        shape = draw(sizes)
        element = draw(_or_quantized(elements, shape) if quantized else elements)
        kinds: list[st.SearchStrategy[AttributeLike | None]] = [plain]
        if bounds and shape:
            kinds.append(bounds_encodings(shape))
        if sparse and shape and isinstance(element, FloatType | IntegerType | ComplexType):
            kinds.append(sparse_encodings(shape))
        return RankedTensorType(shape, element, draw(st.one_of(kinds)))

    return tensor_type()


def vector_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 1,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    scalable: bool = True,
) -> st.SearchStrategy[VectorType[F]]:
    """Vector types, 0-D and scalable ones too. They shrink to `vector<f32>`."""
    if 0 in (min_size, max_size):
        raise InvalidArgument("a vector has no dim of size 0, so min_size and max_size must be at least 1")
    bounds = _Bounds(min_rank=min_rank, max_rank=max_rank, min_size=min_size, max_size=max_size)
    sizes = shapes(**bounds, dynamic=False, scalable=True) if scalable else shapes(**bounds, dynamic=False)
    parts = st.tuples(sizes, _elements(element_type, VectorType))
    return parts.map(lambda drawn: VectorType(*drawn))


@st.composite
def _strided_layouts(draw: st.DrawFn, shape: Sequence[Dim], dynamic: bool) -> StridedLayout:
    """The layout of a view in which no two elements overlap: with gaps, an offset, and its dims in any order."""
    strides: list[Dim] = [0] * len(shape)
    span: Dim = 1
    for dim in reversed(draw(st.permutations(range(len(shape))))):
        size, step = shape[dim], draw(st.sampled_from([1, 2, 1, 3]))
        stride: Dim = DYNAMIC if span is DYNAMIC else span * step
        span = DYNAMIC if stride is DYNAMIC or size is DYNAMIC else stride * max(size, 1)
        if span is not DYNAMIC and span > INT64_MAX // 4:
            span = DYNAMIC if dynamic else 1
        strides[dim] = DYNAMIC if dynamic and draw(st.integers(0, 5)) == 5 else stride
    offsets: list[Dim] = [0, 1, 9]
    return StridedLayout(strides, draw(st.sampled_from([*offsets, DYNAMIC] if dynamic else offsets)))


@st.composite
def _affine_layouts(draw: st.DrawFn, rank: int, dynamic: bool) -> AffineMap:
    dims = [AffineDim(dim) for dim in draw(st.permutations(range(rank)))]
    if not dims or not draw(st.booleans()):
        return AffineMap(rank, 0, dims)
    tiled = [*dims[:-1], dims[-1] // 4, dims[-1] % 4]
    if dynamic and draw(st.booleans()):
        return AffineMap(rank, 1, [tiled[0] + AffineSymbol(0), *tiled[1:]])
    return AffineMap(rank, 0, tiled)


def memref_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    dynamic: bool = True,
    layouts: bool = True,
    affine_layouts: bool = True,
    memory_spaces: bool = True,
) -> st.SearchStrategy[MemRefType[F]]:
    """Memref types. They shrink to `memref<f32>`.

    `dynamic` covers sizes, strides and offsets. Without `affine_layouts`, every type has `strides`; without
    `layouts`, every layout is the identity.
    """
    sizes = shapes(min_rank=min_rank, max_rank=max_rank, min_size=min_size, max_size=max_size, dynamic=dynamic)
    elements, spaces = _elements(element_type, MemRefType), _sometimes(_MEMORY_SPACES, memory_spaces)
    kinds = st.sampled_from(["identity", *["strided", "strided"] * layouts, *["affine"] * (layouts and affine_layouts)])

    @st.composite
    def memref_type(draw: st.DrawFn) -> MemRefType[F]:
        shape, element, space, kind = draw(sizes), draw(elements), draw(spaces), draw(kinds)
        layout: Layout | None = None
        if kind == "strided":
            layout = draw(_strided_layouts(shape, dynamic))
        elif kind == "affine":
            layout = draw(_affine_layouts(len(shape), dynamic))
        return MemRefType(shape, element, layout, space)

    return memref_type()


def shaped_types(
    *,
    min_rank: int = 0,
    max_rank: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    element_type: Drawn[F] | None = None,
    dynamic: bool = True,
    scalable: bool = True,
    encodings: bool = True,
    layouts: bool = True,
    affine_layouts: bool = True,
    memory_spaces: bool = True,
    quantized: bool = False,
    bounds: bool = False,
    sparse: bool = False,
) -> st.SearchStrategy[_AnyKind[F]]:
    """Vector, tensor and memref types; no vectors where the sizes or the element type rule them out."""
    following = {"quantized": quantized, "bounds": bounds, "sparse": sparse}
    limits = _Bounds(min_rank=min_rank, max_rank=max_rank, min_size=min_size, max_size=max_size)
    switches = {"layouts": layouts, "affine_layouts": affine_layouts, "memory_spaces": memory_spaces}

    def kinds(element: F | None) -> st.SearchStrategy[_AnyKind[F]]:
        choices: list[st.SearchStrategy[_AnyKind[F]]] = [
            ranked_tensor_types(**limits, element_type=element, dynamic=dynamic, encodings=encodings, **following),
            memref_types(**limits, element_type=element, dynamic=dynamic, **switches),
        ]
        if max_size != 0 and not isinstance(element, ComplexType | VectorType):
            sized: _Bounds = {**limits, "min_size": max(min_size, 1)}
            choices.insert(0, vector_types(**sized, element_type=element, scalable=scalable))
        return st.one_of(choices)

    if not isinstance(element_type, st.SearchStrategy):
        return kinds(element_type)
    if quantized:
        raise InvalidArgument(_TWO_ELEMENT_TYPES)
    kinds(None)  # so that bad bounds are refused now, and not at the first draw
    return element_type.flatmap(kinds)
