"""Programs of one convolution or pooling op."""

from collections.abc import Callable, Sequence

from hypothesis import strategies as st

from ..dialects import linalg
from ..dialects._sizes import ranked
from ..dialects.builtin import ModuleOp
from ..dialects.linalg import ConvolutionOp
from ..dialects.linalg.bodies import implied_body
from ..dialects.linalg.loops import element_of
from ..ir import Region, Value, clone_region
from ..transforms.views import restore_unit_dims
from ..types.interning import Type
from ..types.scalars import FloatType, f32, i1, i8, i32
from ..types.shaped import MemRefType, RankedTensorType
from .chains import Chain
from .dice import Dice, DrawnDice
from .generics import init_for
from .programs import module_of

# A failure shrinks to the op with the fewest loops, among those that have a spatial dim to lose.
_OPS = sorted(ConvolutionOp.named_kinds(), key=lambda cls: (len(cls.layout.spatial) == 1, len(cls.layout.loops)))


@st.composite
def convolution_programs(draw: st.DrawFn) -> ModuleOp:
    """A function `@main` that is any of linalg's convolutions and pools, by name or as a `linalg.generic`.

    It works on tensors, some with an encoding, or on buffers. Spatial dims of size 1 are common, and so are strides,
    dilations, rows of the image that are never read, and bytes that are extended with or without their sign. Casts
    hide some sizes, but the arguments have static shapes.
    """
    dice = DrawnDice(draw)
    cls = dice.pick(_OPS)
    (image, kernel, output), steps = _geometry(dice, cls)
    pairs: list[tuple[Type, Type]] = [(i32, i32), (i8, i32), (i8, i8), *[(f32, f32)] * ("unsigned" not in cls.name)]
    given, total = dice.pick(pairs)
    on_buffers, encoding = dice.rarely(), "tag" if dice.rarely() else None
    p = Chain(dice, MemRefType(image, given) if on_buffers else RankedTensorType(image, given, encoding), image)
    like = ranked(p.value).builder()
    weights = p.argument(like.set_shape(kernel).build())
    init = p.argument(like.set_shape(output).set_element_type(total).build())
    zero_points = [p.argument(total) for _ in cls._schema.operands[3:]]
    op = _add(p, cls, [p.vague(p.value), p.vague(weights), *zero_points, p.vague(init)], steps)
    return module_of(p.function("main", op.results))


def convolve(p: Chain) -> None:
    """A convolution or a pool of the chain's value, which first gets unit dims if it has too few dims for any."""
    if len(p.sizes) > 5:
        return
    rank = max(len(p.sizes), p.dice.pick([1, 2, 3, 4, 4, 4, 5]))
    added = sorted(p.dice.shuffled(range(rank))[len(p.sizes) :])
    sizes = iter(p.sizes)
    p.go_on(restore_unit_dims(p.block, p.exact(), added), [1 if dim in added else next(sizes) for dim in range(rank)])
    fitting = [cls for cls in _OPS if len(cls.layout.dims.split()[0]) == rank]
    if isinstance(p.element, FloatType):
        fitting = [cls for cls in fitting if "unsigned" not in cls.name]
    elif p.element is i1:
        fitting = [cls for cls in fitting if "pool" not in cls.name and not cls.name.endswith("_q")]
    cls = p.dice.pick(fitting)
    (_, kernel, output), steps = _geometry(p.dice, cls, p.sizes)
    total = i32 if p.element is i8 and p.dice.chance() else p.element
    zero_points = [p.argument(total) for _ in cls._schema.operands[3:]]
    operands = [p.vague(p.value), p.vague(p.operand(kernel)), *zero_points, p.vague(init_for(p, output, total))]
    op = _add(p, cls, operands, steps)
    p.go_on((op.results or op.inits)[0], output)


def _geometry(
    dice: Dice, cls: type[ConvolutionOp], given: Sequence[int] = ()
) -> tuple[list[list[int]], dict[str, list[int]]]:
    """The shapes of the image, which may be given, the kernel and the output; and the strides and dilations."""
    layout, has_steps = cls.layout, "strides" in cls.declared_fields
    known = dict(zip(layout.dims.split()[0], given, strict=False))
    output = {letter: known.get(letter) or _channels(dice) for letter in layout.loops if letter.islower()}
    image, kernel, steps = dict(output), dict(output), {"strides": list[int](), "dilations": list[int]()}
    for letter in layout.spatial:
        stride, dilation = (dice.between(1, 3), dice.between(1, 3)) if has_steps else (1, 1)
        count, window = (dice.size(), dice.size()) if dice.chance() else (1, 1)
        if known:
            window = min(window, (known[letter] - 1) // dilation + 1)
            count = min(count, (known[letter] - 1 - (window - 1) * dilation) // stride + 1)
        else:
            image[letter] = (count - 1) * stride + (window - 1) * dilation + dice.between(1, 2)
        output[letter], kernel[letter] = count, window
        steps["strides"].append(stride)
        steps["dilations"].append(dilation)
    operands = zip(layout.dims.split(), (image, kernel, output), strict=True)
    return [[sizes[letter] for letter in dims] for dims, sizes in operands], steps if has_steps else {}


def _channels(dice: Dice) -> int:
    """Now and then an odd size that spans a few short vectors, and part of another."""
    return dice.pick([1, 2, 3, 1, 4, 1, 2, 3, 5, 7])


def _add(
    p: Chain, cls: type[ConvolutionOp], operands: Sequence[Value], steps: dict[str, list[int]]
) -> linalg.StructuredOp:
    make: Callable[..., ConvolutionOp] = cls  # each kind takes its own operands
    op = make(*operands, **steps)
    return p.block.add(_as_generic(p.dice, op) if p.dice.rarely() else op)


def _as_generic(dice: Dice, op: linalg.ConvolutionOp) -> linalg.GenericOp:
    """With its loops in any order, and perhaps with a cast that the named op does not have."""
    order = dice.shuffled(range(len(op.iterator_types)))
    recipe = op._recipe._replace(cast=dice.pick(["cast_signed", "cast_unsigned"]))
    body = implied_body(recipe, tuple(map(element_of, op.operand_types)))
    assert isinstance(body, Region)
    maps = [indexing.select_dims(order) for indexing in op.indexing_maps]
    return linalg.GenericOp(op.inputs, op.inits, maps, [op.iterator_types[loop] for loop in order], clone_region(body))
