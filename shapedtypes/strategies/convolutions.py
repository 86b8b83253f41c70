"""Programs of one convolution or pooling op."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st

from ..dialects import linalg, memref, tensor
from ..dialects.builtin import ModuleOp
from ..dialects.linalg.bodies import implied_body
from ..dialects.linalg.loops import element_of
from ..dialects.linalg.windows import named_convolutions
from ..ir import Block, Region, Value, clone_region
from ..types.dims import DYNAMIC, Dim
from ..types.interning import Type
from ..types.scalars import f32, i8, i32
from ..types.shaped import MemRefType, RankedTensorType
from .programs import SMALL_SIZES, function_program

# A failure shrinks to the op with the fewest loops, among those that have a spatial dim to lose.
_OPS: list[Any] = sorted(named_convolutions(), key=lambda cls: (len(cls._layout.spatial) == 1, len(cls._layout.loops)))
_STEPS = st.integers(1, 3)
_RARELY = st.sampled_from([False, False, False, True])


@st.composite
def convolution_programs(draw: st.DrawFn) -> ModuleOp:
    """A function `@main` that is any of linalg's convolutions and pools, by name or as a `linalg.generic`.

    It works on tensors, some with an encoding, or on buffers. Spatial dims of size 1 are common, and so are strides,
    dilations, rows of the image that are never read, and bytes that are extended with or without their sign. Casts
    hide some sizes, but the arguments have static shapes.
    """
    cls = draw(st.sampled_from(_OPS))
    layout, has_steps = cls._layout, "strides" in cls._schema.fields
    output = {letter: draw(SMALL_SIZES) for letter in layout.loops if letter.islower()}
    image, kernel, steps = dict(output), dict(output), {"strides": list[int](), "dilations": list[int]()}
    for letter in layout.spatial:
        output[letter], kernel[letter] = (output[letter], draw(SMALL_SIZES)) if draw(st.booleans()) else (1, 1)
        stride, dilation = (draw(_STEPS), draw(_STEPS)) if has_steps else (1, 1)
        image[letter] = (output[letter] - 1) * stride + (kernel[letter] - 1) * dilation + draw(st.integers(1, 2))
        steps["strides"].append(stride)
        steps["dilations"].append(dilation)
    pairs: list[tuple[Type, Type]] = [(i32, i32), (i8, i32), (i8, i8), *[(f32, f32)] * ("unsigned" not in cls.name)]
    given, total = draw(st.sampled_from(pairs))
    on_buffers, encoding = draw(_RARELY), "tag" if draw(_RARELY) else None
    types: list[Type] = []
    for dims, sizes, element in zip(layout.dims.split(), (image, kernel, output), (given, given, total), strict=True):
        shape = [sizes[letter] for letter in dims]
        types.append(MemRefType(shape, element) if on_buffers else RankedTensorType(shape, element, encoding))
    types[2:2] = [total] * (len(cls._schema.operands) - 3)

    def body(block: Block, *arguments: Value) -> Sequence[Value]:
        values = [_with_hidden_sizes(draw, block, value) for value in arguments]
        op = cls(*values, **(steps if has_steps else {}))
        return block.add(_as_generic(draw, op) if draw(_RARELY) else op).results

    return function_program(types, body)


def _with_hidden_sizes(draw: st.DrawFn, block: Block, value: Value) -> Value:
    if not isinstance(known := value.type, RankedTensorType | MemRefType) or not draw(_RARELY):
        return value
    shape: list[Dim] = [DYNAMIC if draw(st.booleans()) else size for size in known.shape]
    kind = memref.CastOp if isinstance(known, MemRefType) else tensor.CastOp
    return block.add(kind(value, known.builder().set_shape(shape).build())).result


def _as_generic(draw: st.DrawFn, op: linalg.ConvolutionOp) -> linalg.GenericOp:
    """With its loops in any order, and perhaps with a cast that the named op does not have."""
    order = draw(st.permutations(range(len(op.iterator_types))))
    recipe = op._recipe._replace(cast=draw(st.sampled_from(["cast_signed", "cast_unsigned"])))
    body = implied_body(recipe, tuple(map(element_of, op.operand_types)))
    assert isinstance(body, Region)
    maps = [indexing.select_dims(order) for indexing in op.indexing_maps]
    return linalg.GenericOp(op.inputs, op.inits, maps, [op.iterator_types[loop] for loop in order], clone_region(body))
