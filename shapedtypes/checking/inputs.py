"""Drawing inputs for a function, in styles that each bring out another kind of fault."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import permutations
from random import Random
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..dialects import arith, memref
from ..interpreter.data import Array, Data, constant_data, scalar_of, storage_dtype
from ..interpreter.errors import UnsupportedError
from ..interpreter.machine import Machine
from ..ir import Value, lookup_symbol
from ..types.errors import ShapeError
from ..types.floats import FORMATS, FloatFormat
from ..types.interning import Attribute, Type
from ..types.quantized import UniformQuantizedType
from ..types.scalars import ComplexType, FloatType, IndexType, IntegerType, i1
from ..types.shaped import element_type_of
from .programs import is_dynamic
from .runs import Pair
from .sizes import SizeModel

FloatStyle: TypeAlias = Literal["whole", "normal", "marks", "special", "positive", "negative", "ties", "scaled", "wide"]
IntegerStyle: TypeAlias = Literal["small", "edges", "marks", "any", "ties", "natural", "positive", "zero"]
_SMALL = -4, -3, -2, -1, 1, 2, 3, 4, 5
_LARGEST_SIZE = 2048
_MOST_PAIRED = 4
_MOST_READ = 16  # elements of one constant


class Style(NamedTuple):
    """What to draw. "marks" are the constants of the programs and their neighbours."""

    floats: FloatStyle
    integers: IntegerStyle
    sizes: Literal["small", "marks", "loose"] = "small"
    """With "loose", an access may hang over the end of its buffer, and an index may be negative."""


STYLES = (
    Style("whole", "small"),
    Style("normal", "edges"),
    Style("marks", "marks", "marks"),
    Style("special", "any", "loose"),
    Style("positive", "natural", "marks"),
    Style("ties", "ties", "loose"),
    Style("marks", "marks", "marks"),
    Style("scaled", "any"),
    Style("negative", "edges", "marks"),
    Style("marks", "marks", "loose"),
    Style("wide", "small", "marks"),
)


class Inputs:
    """A seeded source of inputs for a pair of functions."""

    def __init__(self, pair: Pair, random: Random) -> None:
        self._pair, self._random = pair, random
        self._numbers = np.random.default_rng(random.getrandbits(64))
        self._arguments = pair.old.arguments
        self._is_scalar = all(element_type_of(value.type) is value.type for value in self._arguments)
        self.has_free_sizes = any(_is_free(value.type) for value in self._arguments)
        self._model = SizeModel(pair.old_ops if self.has_free_sizes else [])
        self._turns = dict.fromkeys(("float", "integer", "size"), 0)

    def shapes(self, style: Style, vscale: int) -> tuple[list[tuple[int, ...]], dict[Value, int]]:
        """The shape of each input, and the values of those that are indices."""
        mark = self._next("size", self._size_marks) if self.has_free_sizes and style.sizes != "small" else None
        sizes = self._model.choose(self._random, vscale, None if mark is None else int(mark), style.sizes == "loose")
        machine = Machine(vscale=vscale)
        shapes = [(*sizes.shape(value), *machine.element_sizes(value.type)) for value in self._arguments]
        for shape, value in zip(shapes, self._arguments, strict=True):
            machine.reserve(shape, value.type)
        # Where there is nothing to index, an index is just another integer.
        if self._is_scalar and style.integers in ("edges", "any", "marks", "ties"):
            return shapes, {}
        return shapes, {value: sizes.value(value) for value in self._arguments if isinstance(value.type, IndexType)}

    def values(self, style: Style, shapes: Sequence[tuple[int, ...]], indices: dict[Value, int]) -> list[Data]:
        return self._draw(
            style, [value.type for value in self._arguments], shapes, [*map(indices.get, self._arguments)]
        )

    def variables(self, style: Style, vscale: int) -> dict[str, Data]:
        """What earlier calls may have left in the globals."""
        types, machine = [declared.type for declared, _ in self._pair.variables.values()], Machine(vscale=vscale)
        shapes = [(*machine.sizes(type), *machine.element_sizes(type)) for type in types]
        for shape, type in zip(shapes, types, strict=True):
            machine.reserve(shape, type)
        return dict(zip(self._pair.variables, self._draw(style, types, shapes, [None] * len(types)), strict=True))

    def _draw(
        self, style: Style, types: Sequence[Type], shapes: Sequence[tuple[int, ...]], indices: Sequence[int | None]
    ) -> list[Data]:
        mark = self._next("float", self._float_marks) if style.floats == "marks" else 0.0
        whole_mark = int(self._next("integer", self._integer_targets)) if style.integers == "marks" else 0
        # At its first turn a mark is put into one chosen input, if that is of its kind. A scalar could else miss it.
        is_new_float = style.floats == "marks" and self._turns["float"] <= len(self._float_marks)
        is_new_integer = style.integers == "marks" and self._turns["integer"] <= len(self._integer_marks)
        inputs, chosen = [], self._random.randrange(max(len(types), 1))
        for number, (type, shape, index) in enumerate(zip(types, shapes, indices, strict=True)):
            scalar = scalar_of(type)
            if index is not None:
                array = np.array(index)
            elif isinstance(scalar, IntegerType | IndexType):
                array = self._integers(style.integers, scalar, shape, whole_mark)
                if is_new_integer and number == chosen:
                    array.flat[:1] = scalar.wrap(whole_mark)
            elif isinstance(scalar, ComplexType):
                array = self._pick(_SMALL, shape) + 1j * self._pick(_SMALL, shape)
            elif isinstance(scalar, FloatType):
                array = self._floats(style.floats, scalar, shape, mark)
                if is_new_float and number == chosen:
                    array.flat[:1] = np.clip(mark, *FORMATS[scalar.name].finite_range)
            else:
                raise UnsupportedError(f"no input can be drawn for a {type}")
            with np.errstate(all="ignore"):
                inputs.append(Data(np.asarray(array).astype(storage_dtype(scalar))))
        return inputs

    def _next(self, kind: str, marks: Sequence[float]) -> float:
        """Each mark in turn, so that none is missed by chance."""
        self._turns[kind] += 1
        return marks[(self._turns[kind] - 1) % len(marks)]

    def _pick(self, choices: Sequence[float] | Array, shape: Sequence[int]) -> Array:
        options = np.asarray(choices)
        return np.asarray(options[self._numbers.integers(0, len(options), shape, np.uint16)], options.dtype)

    def _integers(self, style: IntegerStyle, scalar: IntegerType | IndexType, shape: Sequence[int], mark: int) -> Array:
        random, half = self._random, 1 << scalar.width >> 1
        if scalar is i1:
            return np.asarray(self._numbers.random(shape) < (0.6 if style == "small" else random.random() * 1.4 - 0.2))
        choices: Sequence[int]
        match style:
            case "small":
                choices = [0, 1, 2] if isinstance(scalar, IndexType) else _SMALL
            case "edges":
                choices = [-half, half - 1, -half + 1, half >> 1, -1, 0, 1, 2, -3]
            case "marks":
                others = [random.choice(self._integer_marks), random.choice(self._integer_marks)]
                choices = [mark] * 8 + [mark - 1, mark + 1] * 2 + [-mark, *others, *random.sample(_SMALL, 3)]
            case "any":
                choices = [random.getrandbits(random.randint(0, scalar.width)) * sign for sign in (1, -1) * 32]
            case "natural":
                bound = abs(int(random.choice(self._integer_marks)))
                choices = [random.randrange(max(bound, 2)) for _ in range(64)]
            case _:
                choices = {"ties": [-1, 0, 1], "positive": [1, 2, 3], "zero": [0]}[style]
        return self._pick(np.array([scalar.wrap(choice) for choice in choices], storage_dtype(scalar)), shape)

    def _floats(self, style: FloatStyle, scalar: FloatType, shape: Sequence[int], mark: float) -> Array:
        random, format = self._random, FORMATS[scalar.name]
        # Products of a few such numbers neither overflow nor vanish.
        reach = min(format.bias // 4, 40)
        values = np.asarray(self._numbers.standard_normal(shape))
        match style:
            case "whole":
                values = self._pick(_SMALL, shape)
            case "ties":
                values = self._pick([-1, 0, 1] if random.random() < 0.5 else np.arange(-7, 8) / 2, shape)
            case "marks":
                values = np.where(values > 1.2, values, self._pick(self._around(mark, format), shape))
            case "positive":
                values = (abs(values) + 0.01) * random.choice([0.25, 1, 1, 8])
            case "negative":
                values = -(abs(values) + 1) * 2.0 ** random.randint(0, min(reach, 12))
            case "scaled":
                values = values * 2.0 ** random.choice([random.randint(-reach, reach), random.randint(0, 8)])
            case "wide":
                values = values * 2.0 ** (self._numbers.integers(0, reach + 1, shape) * random.choice([1, -1]))
            case "special":
                specials, tiny = [0.0, -0.0, math.nan, math.inf, -math.inf], [0.0, -0.0, 2.0 ** (-format.bias - 1)]
                share = random.choice([0.5, 0.5, 1.5 / max(values.size, 3)])
                chosen = self._pick(random.choice([specials, specials, tiny]), shape)
                values = np.where(self._numbers.random(shape) < share, chosen, values)
                if random.random() < 0.25:  # as a row of attention scores is when all of it is masked
                    values = np.full(shape, random.choice([-math.inf, math.inf, -0.0]))
        if format.specials == "none":
            values = np.nan_to_num(values)
        held = np.clip(values, *format.finite_range)
        return np.where(np.isinf(values), values, held) if format.specials == "ieee" else np.asarray(held)

    def _around(self, mark: float, format: FloatFormat) -> list[float]:
        """Values at, beside and beyond a constant, and those that reach another constant when they meet it."""
        other, step = self._random.choice(self._float_marks), 2.0**-format.fraction_bits
        near = [mark, mark, mark, -mark, mark * (1 + step), mark * (1 - step), mark + 1, mark - 1, 0.0]
        multiples = [mark * factor for factor in (0.5, 1.5, 2.5, -0.5, -1.5, 2, -2, self._random.uniform(-4, 4))]
        derived = [mark * other, 2 * mark * other, -2 * mark * other, mark + other, mark / (other or 1)]
        return [value for value in (*near, *multiples, *derived) if math.isfinite(value)]

    def _constants(self) -> Iterator[tuple[Attribute, Type]]:
        for op in (*self._pair.old_ops, *self._pair.new_ops):
            if isinstance(op, arith.ConstantOp):
                yield op.value, op.result.type
            elif isinstance(op, memref.GetGlobalOp):
                declared = lookup_symbol(op, op.symbol)
                if isinstance(declared, memref.GlobalOp) and declared.initial_value is not None:
                    yield declared.initial_value, declared.type

    @cached_property
    def _marks(self) -> list[int | float]:
        """The numbers in the constants. Those in only one of the programs come first, as the likeliest faults."""
        counts: dict[tuple[type, int | float], int] = {}
        for constant, stated in self._constants():
            with suppress(UnsupportedError, ShapeError):
                values = constant_data(constant, Machine().sizes(stated) if not is_dynamic(stated) else ()).values
                is_splat = not any(values.strides)
                if values.dtype.kind != "c" and (is_splat or values.size <= _MOST_READ):
                    for number in np.asarray(values.flat[: 1 if is_splat else None]).tolist():
                        counts[type(number), number] = counts.get((type(number), number), 0) + 1
        return [number for _, number in sorted(counts, key=lambda key: counts[key] % 2 == 0)]

    @cached_property
    def _float_marks(self) -> list[float]:
        floats = [number for number in self._marks if isinstance(number, float) and math.isfinite(number)]
        wholes = [float(number) for number in self._marks if isinstance(number, int) and abs(number) < 2**64]
        # Just beside a tie of a narrower type, it matters in how many steps a number is rounded.
        formats = [FORMATS[found.name] for found in map(scalar_of, self._pair.types) if isinstance(found, FloatType)]
        ties = [1 + 2.0 ** -(bits + 1) for bits in sorted({format.fraction_bits for format in formats})[:-1]]
        return list(dict.fromkeys([*floats, *ties, *self._saturation_points(), *wholes, 1.0]))

    def _saturation_points(self) -> Iterator[float]:
        """The floats that become the least and the greatest integer of each quantized type."""
        elements = map(element_type_of, self._pair.types)
        for found in sorted({each for each in elements if isinstance(each, UniformQuantizedType)}, key=str):
            yield from [(limit - found.zero_points[0]) * found.scales[0] for limit in found.storage_range]

    @cached_property
    def _integer_marks(self) -> list[int]:
        return list(dict.fromkeys([*[int(n) for n in self._marks if isinstance(n, int) or n.is_integer()], 0]))

    @cached_property
    def _integer_targets(self) -> list[int]:
        """The marks, and then the numbers that one step with one mark takes to another."""
        pairs = permutations([mark for mark in self._integer_marks[:_MOST_PAIRED] if mark], 2)
        derived = [number for a, b in pairs for number in (a - b, a // b, a + b, a * b)]
        return list(dict.fromkeys([*self._integer_marks, *derived]))

    @cached_property
    def _size_marks(self) -> list[int]:
        """Sizes around each number that the programs state: a constant, a width, a tile or a term of a map."""
        ops = [op for op in (*self._pair.old_ops, *self._pair.new_ops) if not isinstance(op, arith.ConstantOp)]
        texts = {str(found) for found in {*self._pair.types, *[a for op in ops for a in op.properties.values()]}}
        stated = {int(digits) for text in texts for digits in re.findall(r"(?<![a-wyz\d])\d{1,4}(?!\d)", text)}
        numbers = sorted({n for n in (*stated, *self._integer_marks) if 1 < n <= _LARGEST_SIZE}, reverse=True)
        around = [size for step in (1, 0, -1) for size in [n + step for n in numbers]]
        return list(dict.fromkeys([*around[:1], 0, *around, 1, *[2 * n + step for n in numbers for step in (1, 0)], 5]))


def _is_free(type: Type) -> bool:
    return isinstance(type, IndexType) or is_dynamic(type)
