"""`!quant.uniform`: integers that stand for evenly spaced real numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import SupportsIndex, TypeVar, final

from .attributes import FloatAttr
from .dims import DYNAMIC, AnyDim, spell_shape, whole_number
from .errors import InvalidTypeError, ShapeError
from .floats import FORMATS
from .following import FollowsDims
from .limits import MAX_RANK
from .opaque import OpaqueType, captured
from .scalars import FloatType, IntegerType, f64

_T = TypeVar("_T")
_NUMBER = r"(?:0x[\dA-Fa-f]+|\d+\.\d*(?:[eE][-+]?\d+)?)"


@final
class UniformQuantizedType(
    OpaqueType, FollowsDims["UniformQuantizedType", AnyDim], names=("!quant.uniform",), init=False
):
    """`!quant.uniform<i8:f32, 0.5:3>`, in which the integer n stands for `(n - zero_point) * scale`.

    There is one scale for the tensor, or one for each position along an `axis`, or one for each block. Blocks have
    the `block_sizes` along some dims and span the others, and `scales_shape` counts them along each dim. `scales` and
    `zero_points` are in row-major order, and a single zero point serves all scales. `storage_range` is the least and
    the greatest integer in use, by default those of the `storage_type`.

    The axis and the blocks move with their dims, which can be neither dropped nor resized.
    """

    __slots__ = (
        *("storage_type", "expressed_type", "scales", "zero_points"),
        *("axis", "block_sizes", "scales_shape", "storage_range"),
    )
    __match_args__ = ("storage_type", "expressed_type", "scales", "zero_points")
    storage_type: IntegerType
    expressed_type: FloatType
    scales: tuple[float, ...]
    zero_points: tuple[int, ...]
    axis: int | None
    block_sizes: tuple[tuple[int, int], ...]
    scales_shape: tuple[int, ...]
    storage_range: tuple[int, int]

    def __new__(
        cls,
        storage_type: IntegerType,
        expressed_type: FloatType,
        scales: float | Iterable[float],
        zero_points: SupportsIndex | Iterable[SupportsIndex] = 0,
        *,
        axis: SupportsIndex | None = None,
        block_sizes: Mapping[int, int] | Iterable[tuple[int, int]] = (),
        scales_shape: Iterable[int] | None = None,
        storage_range: tuple[int, int] | None = None,
    ) -> UniformQuantizedType:
        storage, limits = _checked_storage(storage_type, storage_range)
        steps = _checked_scales(_flat(scales, 1), expressed_type)
        zeros = tuple([whole_number(zero, "a zero point") for zero in _flat(zero_points, len(steps))])
        dim = None if axis is None else whole_number(axis, "a quantized axis", 0, MAX_RANK)
        blocks, grid = _checked_blocks(dict(block_sizes), scales_shape, dim, len(steps))
        if not len(steps) == len(zeros) == math.prod(grid):
            wanted = "one scale, unless it has an axis or blocks" if not grid else f"{math.prod(grid)} scales"
            raise InvalidTypeError(
                f"the type takes {wanted}, with a zero point each, not {len(steps)} and {len(zeros)}"
            )

        spelled = [FORMATS["f64"].spell(FloatAttr(step).bits) for step in steps]
        items = [f"{step}:{zero}" if zero else step for step, zero in zip(spelled, zeros, strict=True)]
        for size in reversed(grid):
            comma = ", " if blocks else ","
            items = [f"{{{comma.join(items[start : start + size])}}}" for start in range(0, len(items), size)]
        stored = f"{'u' if storage.signedness == 'unsigned' else 'i'}{storage.width}"
        stored += "" if limits == _full_range(storage) else f"<{limits[0]}:{limits[1]}>"
        along = "" if dim is None else f":{dim}"
        along += f":{{{', '.join([f'{n}:{size}' for n, size in blocks])}}}" if blocks else ""
        text = f"!quant.uniform<{stored}:{expressed_type}{along}, {items[0]}>"
        return cls._intern(
            text, storage, expressed_type, steps, zeros, dim, blocks, grid, limits, names_dims=bool(grid)
        )

    @classmethod
    def _read(cls, body: str) -> UniformQuantizedType:
        head = r"(si|ui|i|u)(\d+) (?:< (-?\d+) : (-?\d+) >)? : (\w+) (?:: (?:(\d+)|\{([\d:,\s]+)\}))?"
        sign, width, low, high, expressed, axis, blocks, listed = captured(f"{head} ,(.*)", body)
        pairs = re.findall(rf"({_NUMBER})\s*(?::\s*(-?\d+))?", listed)
        grid = _grid_of(re.sub(rf"\s|{_NUMBER}\s*(?::\s*-?\d+)?", lambda found: "n" * bool(found[0].strip()), listed))
        block_sizes = [captured(r"(\d+) : (\d+)", entry) for entry in blocks.split(",") if blocks]
        made = cls(
            IntegerType(int(width), "unsigned" if sign[0] == "u" else "signless"),
            FloatType(expressed),
            [FloatAttr.from_bits(int(scale, 16), f64).value if "x" in scale else float(scale) for scale, _ in pairs],
            [int(zero or 0) for _, zero in pairs],
            axis=int(axis) if axis else None,
            block_sizes=[(int(dim), int(size)) for dim, size in block_sizes],
            scales_shape=grid,
            storage_range=(int(low), int(high)) if low else None,
        )
        if len(made.block_sizes) != len(block_sizes):
            raise ValueError("a dim has two block sizes")
        return made

    @property
    def quantized_dims(self) -> tuple[int, ...]:
        """The dims along which scales vary."""
        return tuple([dim for dim, _ in self.block_sizes]) if self.axis is None else (self.axis,)

    @property
    def quantized_sizes(self) -> Mapping[int, int]:
        """The size that each of those dims must have."""
        if self.axis is not None:
            return {self.axis: len(self.scales)}
        return {dim: size * self.scales_shape[dim] for dim, size in self.block_sizes}

    def verify_shape(self, shape: Sequence[AnyDim]) -> None:
        sizes = self.quantized_sizes
        has_rank = len(self.scales_shape) == len(shape) if self.block_sizes else self._least_rank <= len(shape)
        if not has_rank or any(shape[dim] not in (size, DYNAMIC) for dim, size in sizes.items()):
            raise InvalidTypeError(f"the scales of {self._brief} do not fit the shape {spell_shape(shape)}")

    def drop_dim(self, position: int) -> UniformQuantizedType:
        self._require_unquantized(position)
        return self._moved([dim for dim in range(self._least_rank) if dim != position])

    def insert_dim(self, position: int) -> UniformQuantizedType:
        dims = range(self._least_rank)
        return self._moved([*dims[:position], None, *dims[position:]])

    def permute(self, order: tuple[int, ...]) -> UniformQuantizedType:
        return self._moved(order)

    def set_dim(self, position: int, size: AnyDim) -> UniformQuantizedType:
        self._require_unquantized(position)
        return self

    def reshape_dims(
        self, position: int, before: tuple[AnyDim, ...], after: tuple[AnyDim, ...]
    ) -> UniformQuantizedType:
        for dim in range(position, position + len(before)):  # first, so that a refusal names the dim as it stands
            self._require_unquantized(dim)
        return super().reshape_dims(position, before, after)

    @property
    def _least_rank(self) -> int:
        return len(self.scales_shape) if self.axis is None else self.axis + 1

    @property
    def _brief(self) -> str:
        """Its text without its scales, of which there may be thousands."""
        return self.text.partition(", {")[0] + ", {...}>" if self.scales_shape else self.text

    def _require_unquantized(self, dim: int) -> None:
        if dim in self.quantized_dims:
            raise ShapeError(f"the scales of {self._brief} vary along dim {dim}, which must stay as it is")

    def _moved(self, sources: Sequence[int | None]) -> UniformQuantizedType:
        """For a shape whose dim n is the present dim `sources[n]`, or a new one."""
        if not self.quantized_dims:
            return self
        grid, places = self.scales_shape, range(len(self.scales))
        picks: Sequence[int] = places
        if self.block_sizes:
            steps = [
                [0] if dim is None else places[: math.prod(grid[dim:]) : math.prod(grid[dim + 1 :])] for dim in sources
            ]
            grid, picks = tuple(map(len, steps)), list(map(sum, product(*steps)))
        return UniformQuantizedType(
            self.storage_type,
            self.expressed_type,
            [self.scales[n] for n in picks],
            [self.zero_points[n] for n in picks],
            axis=None if self.axis is None else sources.index(self.axis),
            block_sizes=[(sources.index(dim), size) for dim, size in self.block_sizes],
            scales_shape=grid,
            storage_range=self.storage_range,
        )

    def __repr__(self) -> str:
        return self.text


def _full_range(storage: IntegerType) -> tuple[int, int]:
    count = 1 << storage.width
    return (0, count - 1) if storage.signedness == "unsigned" else (-count // 2, count // 2 - 1)


def _checked_storage(storage: IntegerType, limits: tuple[int, int] | None) -> tuple[IntegerType, tuple[int, int]]:
    """MLIR holds `si8` as `i8`."""
    if not isinstance(storage, IntegerType) or not 1 <= storage.width <= 32:
        raise InvalidTypeError(f"a quantized type is stored in an integer of 1 to 32 bits, not in {storage!r}")
    low, high = _full_range(storage)
    if limits is not None:
        low = whole_number(limits[0], "the least stored integer", low, high)
        high = whole_number(limits[1], "the greatest stored integer", low + 1, high)
    return storage if storage.signedness == "unsigned" else IntegerType(storage.width), (low, high)


def _flat(given: _T | Iterable[_T], count: int) -> Iterable[_T]:
    """`count` times a single number, or else each of the numbers. An array is read in row-major order."""
    if not isinstance(given, Iterable):
        return [given] * count
    numbers = list(getattr(given, "flat", given))
    return numbers * count if getattr(given, "ndim", None) == 0 else numbers


def _checked_scales(scales: Iterable[float], expressed: FloatType) -> tuple[float, ...]:
    if not isinstance(expressed, FloatType):
        raise InvalidTypeError(f"a quantized type stands for a float type, not for {expressed!r}")
    least, greatest = FORMATS[expressed.name].decode(1), FORMATS[expressed.name].finite_range[1]
    checked = tuple([FloatAttr(scale).value for scale in scales])
    for scale in checked:
        if not least <= scale <= greatest:
            raise InvalidTypeError(f"a scale must be above 0 and within the range of {expressed}, and {scale} is not")
    return checked


def _checked_blocks(
    block_sizes: Mapping[int, int], scales_shape: Iterable[int] | None, axis: int | None, count: int
) -> tuple[tuple[tuple[int, int], ...], tuple[int, ...]]:
    """The block sizes, and the shape of the scales."""
    grid = tuple([whole_number(size, "a size in scales_shape", 1) for size in scales_shape or ()])
    if not block_sizes:
        implied = () if axis is None else (max(count, 1),)
        if scales_shape is not None and grid != implied:
            raise InvalidTypeError(
                f"scales of shape {spell_shape(grid)} need block_sizes, or an axis if they are a list"
            )
        return (), implied
    if axis is not None or not grid:
        raise InvalidTypeError("a type that is quantized in blocks takes a scales_shape, and no axis")
    blocks = [
        (whole_number(dim, "a quantized dim", 0, len(grid) - 1), whole_number(size, "a block size", 1))
        for dim, size in block_sizes.items()
    ]
    if any(size > 1 and dim not in block_sizes for dim, size in enumerate(grid)):
        raise InvalidTypeError(f"scales of shape {spell_shape(grid)} vary along a dim that has no block size")
    return tuple(blocks), grid


def _grid_of(skeleton: str) -> list[int]:
    """The shape of nested lists such as `{{n,n},{n,n}}`."""
    grid: list[int] = []
    while skeleton != "n" and len(grid) < MAX_RANK:
        (innermost,) = set(re.findall(r"\{n(?:,n)*\}", skeleton))
        grid.insert(0, innermost.count("n"))
        if "n" in skeleton.replace(innermost, ""):
            raise ValueError("the lists of scales differ in depth")
        skeleton = skeleton.replace(innermost, "n")
    return grid
