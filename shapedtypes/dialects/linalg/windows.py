"""What convolutions and pooling ops share: a layout, and the maps that follow from it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from ...ir import Value, attribute, operand
from ...syntax.codecs import TextCodec
from ...types.affine import AffineDim, AffineExpr
from ...types.dense import DenseElementsAttr
from ...types.interning import Attribute
from ...types.maps import AffineMap
from ...types.scalars import i64
from ...types.shaped import RankedTensorType
from .bodies import MULTIPLY_ADD, QUANTIZED, pool
from .named import NamedOp
from .structured import TENSOR_OR_BUFFER, Indexings, Maps


class Layout(NamedTuple):
    """The dims of image, kernel and init, a letter each, and the order of the loops.

    `d`, `h` and `w` are spatial. Each has a loop over the output, and one over the window that is written as a capital.
    """

    dims: str
    loops: str

    @property
    def spatial(self) -> str:
        return "".join([letter for letter in "dhw" if letter in self.loops])


@lru_cache(maxsize=512)
def window_maps(
    layout: Layout, strides: tuple[int, ...], dilations: tuple[int, ...], scalars: int
) -> tuple[AffineMap, ...]:
    output: dict[str, AffineExpr] = {letter: AffineDim(loop) for loop, letter in enumerate(layout.loops)}
    image, kernel = dict(output), dict(output)
    for letter, stride, dilation in zip(layout.spatial, strides, dilations, strict=True):
        kernel[letter] = output[letter.upper()]
        image[letter] = output[letter] * stride + kernel[letter] * dilation
    *inputs, init = [
        AffineMap(len(layout.loops), 0, [indices[letter] for letter in dims])
        for indices, dims in zip((image, kernel, output), layout.dims.split(), strict=True)
    ]
    return *inputs, *[AffineMap(len(layout.loops), 0, ())] * scalars, init


class _Steps(TextCodec[Sequence[int]]):
    """An int for each spatial dim, stored as `dense<[2, 1]> : tensor<2xi64>`."""

    def __init__(self, count: int) -> None:
        self.type, self.description = RankedTensorType([count], i64), f"{count} dense elements of type i64"

    def encode(self, value: Sequence[int]) -> Attribute:
        return _steps(self.type, *value)

    def decode(self, attribute: DenseElementsAttr) -> tuple[int, ...]:
        return _values(attribute)

    def accept(self, attribute: Attribute) -> Attribute | None:
        fits = isinstance(attribute, DenseElementsAttr) and attribute.type.element_type is i64
        return attribute if fits and getattr(attribute, "type", self.type).shape == self.type.shape else None


@lru_cache(maxsize=256, typed=True)
def _steps(type: RankedTensorType, *values: int) -> DenseElementsAttr:
    return DenseElementsAttr(values, type)


@lru_cache(maxsize=256)
def _values(steps: DenseElementsAttr) -> tuple[int, ...]:
    return steps.integers


class ConvolutionOp(NamedOp):
    """A named convolution or pooling op. Along a spatial dim it reads `image[output * stride + window * dilation]`."""

    image: Value = operand()
    kernel: Value = operand()
    layout: ClassVar[Layout]
    _recipe = MULTIPLY_ADD

    @classmethod
    def _describe(cls) -> str:
        image, kernel, init = cls.layout.dims.split()
        spatial, has_steps = cls.layout.spatial, "strides" in cls.declared_fields
        slide = "{0} * strides[{2}] + {1} * dilations[{2}]" if has_steps else "{0} + {1}"
        at = [slide.format(dim, dim.upper(), spatial.index(dim)) if dim in spatial else dim for dim in image]
        term, total = f"image[{', '.join(at)}]", f"init[{', '.join(init)}]"
        if cls._recipe.build is pool:
            step = f"{total} = {cls._recipe.function}({total}, {term})"
            return f"A {len(spatial)}-D pool, whose `kernel` only gives the window: `{step}`."
        weight = f"kernel[{', '.join([dim.upper() if dim in spatial else dim for dim in kernel])}]"
        if "image_zero_point" in cls.declared_fields:
            term, weight = f"({term} - image_zero_point)", f"({weight} - kernel_zero_point)"
        return f"A {len(spatial)}-D convolution: `{total} += {term} * {weight}`."

    @property
    def strides(self) -> Sequence[int]:
        return (1,) * len(self.layout.spatial)

    @property
    def dilations(self) -> Sequence[int]:
        return (1,) * len(self.layout.spatial)

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return window_maps(self.layout, tuple(self.strides), tuple(self.dilations), len(self._operands) - 3)

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        """Strides and dilations are read off the indices of the image."""
        layout, scalars = cls.layout, 2 * ("image_zero_point" in cls.declared_fields)
        image, kernel, init = layout.dims.split()
        if [len(indexing.results) for indexing in maps] != [len(image), len(kernel), *[0] * scalars, len(init)]:
            return
        steps: dict[str, tuple[int, ...]] = {}
        for name, dims, indexing in ("strides", init, maps[-1]), ("dilations", kernel, maps[1]):
            places = [(maps[0].results[image.index(at)], indexing.positions[dims.index(at)]) for at in layout.spatial]
            steps[name] = tuple([_factor(index, loop) if name in cls.declared_fields else 1 for index, loop in places])
        own = window_maps(layout, steps["strides"], steps["dilations"], scalars)
        yield steps if "strides" in cls.declared_fields else {}, own

    def verify(self) -> None:
        if 0 in self.strides or 0 in self.dilations:
            raise self.error(f"cannot step by 0: its strides are {self.strides} and its dilations {self.dilations}")
        super().verify()


def _factor(index: AffineExpr, loop: int | None) -> int:
    """How far a step of the loop moves the index. If it does not, any answer gives other maps."""
    terms = index.linear_terms()
    return terms[0].get(loop, 1) if terms and loop is not None else 1


class Plain(ConvolutionOp):
    init: Value = operand(TENSOR_OR_BUFFER)


class _Quantized(ConvolutionOp):
    image_zero_point: Value = operand()
    kernel_zero_point: Value = operand()
    init: Value = operand(TENSOR_OR_BUFFER)
    _recipe = QUANTIZED


class Strided1D(Plain):
    strides: Sequence[int] = attribute(_Steps(1), default=(1,), kw_only=True)
    dilations: Sequence[int] = attribute(_Steps(1), default=(1,), kw_only=True)


class Strided2D(Plain):
    strides: Sequence[int] = attribute(_Steps(2), default=(1, 1), kw_only=True)
    dilations: Sequence[int] = attribute(_Steps(2), default=(1, 1), kw_only=True)


class Strided3D(Plain):
    strides: Sequence[int] = attribute(_Steps(3), default=(1, 1, 1), kw_only=True)
    dilations: Sequence[int] = attribute(_Steps(3), default=(1, 1, 1), kw_only=True)


class Quantized2D(_Quantized):
    strides: Sequence[int] = attribute(_Steps(2), default=(1, 1), kw_only=True)
    dilations: Sequence[int] = attribute(_Steps(2), default=(1, 1), kw_only=True)


class Quantized3D(_Quantized):
    strides: Sequence[int] = attribute(_Steps(3), default=(1, 1, 1), kw_only=True)
    dilations: Sequence[int] = attribute(_Steps(3), default=(1, 1, 1), kw_only=True)
