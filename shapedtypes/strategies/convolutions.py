"""Programs of one convolution or pooling op."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from hypothesis import strategies as st

from ..dialects import linalg
from ..dialects._sizes import ranked
from ..dialects.builtin import ModuleOp
from ..dialects.linalg import ConvolutionOp
from ..dialects.linalg.bodies import implied_body
from ..dialects.linalg.loops import element_of
from ..ir import Operation, Region, Value, clone_region
from ..transforms.views import restore_unit_dims
from ..types.interning import Type
from ..types.scalars import FloatType, f32, i1, i8, i32
from ..types.shaped import MemRefType, RankedTensorType
from .chains import Chain
from .dice import Dice
from .generics import init_for, written
from .keywords import (
    MisfitError,
    OpKinds,
    check_element,
    check_sizes,
    check_switches,
    given_or,
    kinds_among,
    programs_within,
)
from .types import Drawn

# A failure shrinks to the op with the fewest loops, among those that have a spatial dim to lose.
CONVOLUTIONS = sorted(
    ConvolutionOp.named_kinds(), key=lambda cls: (len(cls.layout.spatial) == 1, len(cls.layout.loops))
)


_Geometry: TypeAlias = tuple[list[list[int]], dict[str, list[int]]]
"""The shapes of the image, the kernel and the output; and the strides and dilations, if the op has such fields."""
_Spatial: TypeAlias = Sequence[int | None]
"""A number for each spatial dim, or None where any will do."""


def convolution_programs(
    *,
    op: Drawn[OpKinds] | None = None,
    window: Drawn[_Spatial] | None = None,
    output: Drawn[_Spatial] | None = None,
    strides: Drawn[_Spatial] | None = None,
    dilations: Drawn[_Spatial] | None = None,
    element_type: Drawn[Type] | None = None,
    on_buffers: Drawn[bool] | None = None,
    dynamic: Drawn[bool] = True,
) -> st.SearchStrategy[ModuleOp]:
    """A function `@main` that is any of linalg's convolutions and pools, by name or as a `linalg.generic`.

    It works on tensors, some with an encoding, or on buffers. Spatial dims of size 1 are common, and so are strides,
    dilations, rows of the image that are never read, and bytes that are extended with or without their sign. Casts
    hide some sizes, but the arguments have static shapes.

    `window`, `output`, `strides` and `dilations` have a number for each spatial dim, or None to leave that dim open.
    """
    spatial = {"window": window, "output": output, "strides": strides, "dilations": dilations}
    return programs_within(
        Convolutions, op=op, **spatial, element_type=element_type, on_buffers=on_buffers, dynamic=dynamic
    )


@dataclass(frozen=True)
class Convolutions:
    """Makes the programs of `convolution_programs`."""

    op: OpKinds | None = None
    window: _Spatial | None = None
    output: _Spatial | None = None
    strides: _Spatial | None = None
    dilations: _Spatial | None = None
    element_type: Type | None = None
    on_buffers: bool | None = None
    dynamic: bool = True
    is_surrounded: bool = False  # whether the kernel and the init may be constants, views or filled

    def __post_init__(self) -> None:
        for name, sizes in self._spatial.items():
            check_sizes(name, sizes, type(None))
        check_element(self.element_type)
        check_switches(on_buffers=self.on_buffers, dynamic=self.dynamic)
        if not self._named and not self._generic:
            bounds = {"op": self.op, **self._spatial, "element_type": self.element_type}
            stated = ", ".join([f"{name}={value}" for name, value in bounds.items() if value is not None])
            raise MisfitError(f"no convolution or pool has {stated}; a tuple needs one entry for each spatial dim")

    @property
    def _spatial(self) -> dict[str, _Spatial | None]:
        return {"window": self.window, "output": self.output, "strides": self.strides, "dilations": self.dilations}

    @cached_property
    def _named(self) -> list[type[ConvolutionOp]]:
        kinds = kinds_among([*CONVOLUTIONS, linalg.GenericOp], self.op)
        return [cls for cls in kinds if issubclass(cls, ConvolutionOp) and self._fits(cls)]

    @cached_property
    def _generic(self) -> list[type[ConvolutionOp]]:
        """The kinds that may be written as a `linalg.generic`."""
        is_allowed = self.op is None or issubclass(linalg.GenericOp, self.op)
        return [cls for cls in CONVOLUTIONS if is_allowed and self._fits(cls)]

    def _fits(self, cls: type[ConvolutionOp]) -> bool:
        if any(sizes is not None and len(sizes) != len(cls.layout.spatial) for sizes in self._spatial.values()):
            return False
        if "strides" not in cls.declared_fields and {*(self.strides or ()), *(self.dilations or ())} - {1, None}:
            return False
        return self.element_type is None or _takes(cls, self.element_type)

    def __call__(self, dice: Dice) -> Sequence[Operation]:
        is_generic = not self._named or (bool(self._generic) and dice.rarely())
        cls = dice.pick(self._generic if is_generic else self._named)
        (image, kernel, output), steps = self._geometry(dice, cls)
        pairs: list[tuple[Type, Type]] = [(i32, i32), (i8, i32), (i8, i8), *[(f32, f32)] * _takes(cls, f32)]
        given, total = dice.pick(pairs) if self.element_type is None else (self.element_type, self.element_type)
        encoding = "tag" if dice.rarely() else None
        on_buffers = given_or(self.on_buffers, dice.rarely)
        start = MemRefType(image, given) if on_buffers else RankedTensorType(image, given, encoding)
        p = Chain(dice, start, image, hides_sizes=self.dynamic)
        if self.is_surrounded:
            weights, init = p.operand(kernel), init_for(p, output, total)
        else:
            like = ranked(p.value).builder()
            weights = p.argument(like.set_shape(kernel).build())
            init = p.argument(like.set_shape(output).set_element_type(total).build())
        zero_points = [p.argument(total) for _ in cls._schema.operands[3:]]
        op = _named_op(cls, [p.vague(p.value), p.vague(weights), *zero_points, p.vague(init)], steps)
        p.go_on(written(p, _as_generic(dice, op) if is_generic else op), output)
        return [p.function("main", p.outcome())]

    def _geometry(self, dice: Dice, cls: type[ConvolutionOp]) -> _Geometry:
        layout, largest_step = cls.layout, 3 if "strides" in cls.declared_fields else 1
        channels = [letter for letter in layout.loops if letter.islower() and letter not in layout.spatial]
        output = {letter: _channel_count(dice) for letter in channels}
        image, kernel, strides, dilations = dict(output), dict(output), [], []
        for dim, letter in enumerate(layout.spatial):
            count, window = _extents(dice)
            count, window = _at(self.output, dim) or count, _at(self.window, dim) or window
            stride = _at(self.strides, dim) or dice.between(1, largest_step)
            dilation = _at(self.dilations, dim) or dice.between(1, largest_step)
            image[letter] = (count - 1) * stride + (window - 1) * dilation + dice.between(1, 2)
            output[letter], kernel[letter] = count, window
            strides.append(stride)
            dilations.append(dilation)
        return _laid_out(cls, [image, kernel, output], strides, dilations)


def _channel_count(dice: Dice) -> int:
    return dice.pick([5, 7]) if dice.one_in(8) else dice.size()


def _extents(dice: Dice) -> tuple[int, int]:
    """The sizes of the output and of the window along one spatial dim."""
    if dice.between(0, 4) == 0:
        return 1, 1
    count = dice.size()
    return count, dice.size()


def _at(sizes: _Spatial | None, dim: int) -> int | None:
    return None if sizes is None else sizes[dim]


def _takes(cls: type[ConvolutionOp], element: Type) -> bool:
    if element is i1:
        return "pool" not in cls.name and not cls.name.endswith("_q")
    return not isinstance(element, FloatType) or "unsigned" not in cls.name


def convolve(p: Chain) -> None:
    """A convolution or a pool of the chain's value, which first gets unit dims if it has too few dims for any."""
    if len(p.sizes) > 5:
        return
    rank = max(len(p.sizes), p.dice.pick([1, 2, 3, 4, 4, 4, 5]))
    added = sorted(p.dice.shuffled(range(rank))[len(p.sizes) :])
    sizes = iter(p.sizes)
    p.go_on(restore_unit_dims(p.block, p.exact(), added), [1 if dim in added else next(sizes) for dim in range(rank)])
    fitting = [cls for cls in CONVOLUTIONS if len(cls.layout.dims.split()[0]) == rank and _takes(cls, p.element)]
    cls = p.dice.pick(fitting)
    (_, kernel, output), steps = _geometry_within(p.dice, cls, p.sizes)
    total = i32 if p.element is i8 and p.dice.chance() else p.element
    zero_points = [p.argument(total) for _ in cls._schema.operands[3:]]
    operands = [p.vague(p.value), p.vague(p.operand(kernel)), *zero_points, p.vague(init_for(p, output, total))]
    op = _named_op(cls, operands, steps)
    p.go_on(written(p, _as_generic(p.dice, op) if p.dice.rarely() else op), output)


def _geometry_within(dice: Dice, cls: type[ConvolutionOp], shape: Sequence[int]) -> _Geometry:
    """For an image whose shape is given."""
    layout, has_steps = cls.layout, "strides" in cls.declared_fields
    image = dict(zip(layout.dims.split()[0], shape, strict=True))
    output = {letter: image.get(letter) or _channels(dice) for letter in layout.loops if letter.islower()}
    kernel, strides, dilations = dict(output), [], []
    for letter in layout.spatial:
        stride, dilation = (dice.between(1, 3), dice.between(1, 3)) if has_steps else (1, 1)
        count, window = (dice.size(), dice.size()) if dice.chance() else (1, 1)
        kernel[letter] = min(window, (image[letter] - 1) // dilation + 1)
        output[letter] = min(count, (image[letter] - 1 - (kernel[letter] - 1) * dilation) // stride + 1)
        strides.append(stride)
        dilations.append(dilation)
    return _laid_out(cls, [image, kernel, output], strides, dilations)


def _laid_out(
    cls: type[ConvolutionOp], operands: Sequence[dict[str, int]], strides: list[int], dilations: list[int]
) -> _Geometry:
    """`operands` has the sizes of the image, the kernel and the output, by the letters of the layout."""
    shapes = [[sizes[letter] for letter in dims] for dims, sizes in zip(cls.layout.dims.split(), operands, strict=True)]
    return shapes, {"strides": strides, "dilations": dilations} if "strides" in cls.declared_fields else {}


def _channels(dice: Dice) -> int:
    """Now and then an odd size that spans a few short vectors, and part of another."""
    return dice.pick([1, 2, 3, 1, 4, 1, 2, 3, 5, 7])


def _named_op(cls: type[ConvolutionOp], operands: Sequence[Value], steps: dict[str, list[int]]) -> ConvolutionOp:
    make: Callable[..., ConvolutionOp] = cls  # each kind takes its own operands
    return make(*operands, **steps)


def _as_generic(dice: Dice, op: linalg.ConvolutionOp) -> linalg.GenericOp:
    """With its loops in any order, and perhaps with a cast that the named op does not have."""
    order = dice.shuffled(range(len(op.iterator_types)))
    recipe = op._recipe._replace(cast=dice.pick(["cast_signed", "cast_unsigned"]))
    body = implied_body(recipe, tuple(map(element_of, op.operand_types)))
    assert isinstance(body, Region)
    maps = [indexing.select_dims(order) for indexing in op.indexing_maps]
    return linalg.GenericOp(op.inputs, op.inits, maps, [op.iterator_types[loop] for loop in order], clone_region(body))
