"""Strategies for the parts of a tensor type that name its dims. Each draws what is valid for a given shape."""

from __future__ import annotations

import math
from collections.abc import Sequence

from hypothesis import strategies as st

from ..types.bounds import BoundsEncoding
from ..types.dims import DYNAMIC, Dim
from ..types.quantized import UniformQuantizedType
from ..types.scalars import IntegerType, bf16, f16, f32, i8, i16, i32
from ..types.sparse import Level, SparseEncoding

_MOST_SCALES = 32
_STORAGE = i8, IntegerType(8, "unsigned"), IntegerType(4), i16, i32


@st.composite
def quantized_types(draw: st.DrawFn, shape: Sequence[Dim]) -> UniformQuantizedType:
    """With one scale, a scale for each position along an axis, or one for each block."""
    storage, expressed = draw(st.sampled_from(_STORAGE)), draw(st.sampled_from([f32, f16, bf16]))
    dims = [dim for dim, size in enumerate(shape) if size is DYNAMIC or 0 < size <= _MOST_SCALES]
    form = draw(st.sampled_from(["tensor", "axis", "blocks"] if dims else ["tensor"]))
    axis, blocks, grid = None, dict[int, int](), list[int]()
    if form == "axis":
        axis = draw(st.sampled_from(dims))
        grid = [_known(draw, shape[axis])]
    elif form == "blocks":
        grid = [1] * len(shape)
        for dim in sorted(draw(st.sets(st.sampled_from(dims), min_size=1, max_size=2))):
            size = _known(draw, shape[dim])
            counts = [n for n in range(1, size + 1) if size % n == 0 and n * math.prod(grid) <= _MOST_SCALES]
            grid[dim] = draw(st.sampled_from(counts))
            blocks[dim] = size // grid[dim]
    # The scales all differ, so that one in the wrong place shows.
    step, zero = draw(st.sampled_from([1.0, 0.5, 0.125])), draw(st.integers(0, 3))
    places = range(math.prod(grid))
    return UniformQuantizedType(
        storage,
        expressed,
        [step * (place + 1) for place in places],
        [zero * (place + 1) % 7 for place in places],
        axis=axis,
        block_sizes=blocks,
        scales_shape=grid,
        storage_range=draw(st.sampled_from([None, None, None, (0, 7)])),
    )


def _known(draw: st.DrawFn, size: Dim) -> int:
    return draw(st.integers(1, 6)) if size is DYNAMIC else size


def _is_even(size: Dim) -> bool:
    return size is DYNAMIC or size % 2 == 0


def bounds_encodings(shape: Sequence[Dim]) -> st.SearchStrategy[BoundsEncoding]:
    """Most dynamic dims have a bound."""
    bounds: list[Dim] = [1, 2, 8, 24, DYNAMIC]
    each = [st.sampled_from(bounds if size is DYNAMIC else bounds[-1:]) for size in shape]
    return st.tuples(*each).map(BoundsEncoding)


@st.composite
def sparse_encodings(draw: st.DrawFn, shape: Sequence[Dim]) -> SparseEncoding:
    """Levels in any order, which may end in a list of coordinates or in blocks. The shape needs a dim."""
    order = draw(st.permutations(range(len(shape))))
    formats = st.sampled_from(["compressed", "dense", "dense", "loose_compressed"])
    levels = [Level(dim, "", draw(formats)) for dim in order]
    last, even = order[-1], [dim for dim in order if _is_even(shape[dim])]
    ending = draw(st.sampled_from(["plain", "coordinates", "blocks"]))
    if ending == "coordinates" and len(order) > 1:
        levels[-2:] = Level(order[-2], "", "compressed(nonunique)"), Level(last, "", "singleton")
    elif ending == "blocks" and even:
        levels[order.index(even[-1])] = Level(even[-1], "floordiv 2", "compressed")
        levels.append(Level(even[-1], "mod 2", "dense"))
    return SparseEncoding(levels, draw(st.sampled_from([(), (), [("posWidth", "32"), ("crdWidth", "16")]])))
