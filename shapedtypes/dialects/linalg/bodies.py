"""The bodies that named ops imply. Each is built once for its element types, op for op as MLIR builds it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

from ...ir import Block, IRError, Operation, Region, Value, verify
from ...ir.blocks import share
from ...ir.registry import lookup_op
from ...ir.schema import spell_types
from ...ir.unregistered import unregistered_class
from ...types.attributes import DictionaryAttr
from ...types.errors import InvalidTypeError
from ...types.interning import Type
from ...types.scalars import ComplexType, FloatType, IndexType, IntegerType, f64, i1, i32, i64
from .. import arith
from .structured import IndexOp, YieldOp

_UNARY = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"
_UNARY_OPS = {"abs": "math.absf", "negf": "arith.negf"}
_BINARY = {  # the op for floats, integers, i1 and complex numbers
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", None, "complex.div"),
    "div_unsigned": (None, "arith.divui", None, None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", None),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", None),
    "max_unsigned": (None, "arith.maxui", None, None),
    "min_unsigned": (None, "arith.minui", None, None),
    "powf": ("math.powf", None, None, None),
}
ARITY = dict.fromkeys(_UNARY.split(), 1) | dict.fromkeys(_BINARY, 2) | {"select": 3}
NEWER_UNARY = "sin", "cos", "tan", "acos", "acosh", "asin", "asinh", "atan", "atanh", "log10", "log1p", "log2"
"""The functions that `linalg.elementwise` gains after MLIR 22."""
_COLUMNS: dict[type[Type], int] = {FloatType: 0, IntegerType: 1, ComplexType: 3}


class Recipe(NamedTuple):
    """`build` makes a body's value from its arguments. `function` and `cast` have the names of MLIR's enums."""

    build: Callable[..., Value]
    function: str = ""
    cast: str = "cast_signed"


class _Maker:
    def __init__(self, block: Block, recipe: Recipe) -> None:
        self.block, self.recipe = block, recipe

    def add(self, op: Operation) -> Value:
        verify(op)
        return self.block.add(op).results[0]

    def call(self, name: str, *values: Value) -> Value:
        if name.startswith("complex."):
            return self.complex(name, values[0].type, *values)
        cls: Callable[..., Operation] | None = lookup_op(name)
        assert cls is not None
        return self.add(cls(*values))

    def complex(self, name: str, type: Type, *values: Value) -> Value:
        flags = None if name == "complex.create" else DictionaryAttr({"fastmath": arith.FASTMATH.encode("none")})
        return self.add(unregistered_class(name)(values, [type], flags))

    def constant(self, number: float, type: Type) -> Value:
        return arith.constant(self.block, number, type)

    def apply(self, function: str, *values: Value) -> Value:
        found = values[0].type
        if function == "select":
            return self.call("arith.select", *values)
        if function in _BINARY:
            column = 2 if found is i1 else _COLUMNS.get(type(found))
            if column is not None and values[1].type is found and (name := _BINARY[function][column]):
                return self.call(name, *values)
        elif isinstance(found, FloatType):
            if function == "reciprocal":
                return self.apply("div", self.constant(1, found), *values)
            if function == "square":
                return self.apply("mul", *values, *values)
            return self.call(_UNARY_OPS.get(function, f"math.{function}"), *values)
        raise InvalidTypeError(f"'{function}' is not defined on {spell_types([value.type for value in values])}")

    def cast(self, value: Value, target: Type) -> Value:
        source, signed = value.type, self.recipe.cast == "cast_signed"
        kind: type[arith.casts.CastOp]
        match source, target:
            case _ if source is target:
                return value
            case ComplexType(FloatType() as part), ComplexType(FloatType() as wanted):
                parts = [self.complex(name, part, value) for name in ("complex.re", "complex.im")]
                return self.complex("complex.create", target, *[self.cast(each, wanted) for each in parts])
            case IntegerType() | FloatType(), ComplexType(FloatType() as wanted):
                return self.complex("complex.create", target, self.cast(value, wanted), self.constant(0, wanted))
            case IndexType(), IntegerType():
                kind = arith.IndexCastOp
            case IntegerType(width), IntegerType(other):
                kind = arith.TruncIOp if other < width else arith.ExtSIOp if signed else arith.ExtUIOp
            case FloatType(width=width), FloatType(width=other):
                kind = arith.TruncFOp if other < width else arith.ExtFOp
            case IntegerType(), FloatType():
                kind = arith.SIToFPOp if signed else arith.UIToFPOp
            case FloatType(), IntegerType():
                kind = arith.FPToSIOp if signed else arith.FPToUIOp
            case _:
                raise InvalidTypeError(f"there is no cast from {source} to {target}")
        return self.add(kind(value, target))


def forward(m: _Maker, value: Value, old: Value) -> Value:
    return value


def convert(m: _Maker, value: Value, old: Value) -> Value:
    return m.cast(value, old.type)


def elementwise(m: _Maker, *values: Value) -> Value:
    function, inputs = m.recipe.function, values[:-1]
    arity = 1 if function in NEWER_UNARY else ARITY[function]
    if len(inputs) != arity:
        raise InvalidTypeError(f"'{function}' takes {arity} inputs, not {len(inputs)}")
    return m.apply(function, *inputs)


def pool(m: _Maker, value: Value, window: Value, total: Value) -> Value:
    return m.apply(m.recipe.function, total, m.cast(value, total.type))


def multiply_add(m: _Maker, lhs: Value, rhs: Value, total: Value) -> Value:
    return m.apply("add", total, m.apply("mul", m.cast(lhs, total.type), m.cast(rhs, total.type)))


def quantized(m: _Maker, lhs: Value, rhs: Value, lhs_zero: Value, rhs_zero: Value, total: Value) -> Value:
    pairs = (lhs, lhs_zero), (rhs, rhs_zero)
    shifted = [m.apply("sub", m.cast(value, total.type), m.cast(zero, total.type)) for value, zero in pairs]
    return multiply_add(m, shifted[0], shifted[1], total)


def random(m: _Maker, low: Value, high: Value, seed: Value, old: Value) -> Value:
    """Two steps of a linear congruential generator, one for each index, scaled to lie between the bounds."""
    middle = m.cast(m.constant(2**31 - 1, i64), f64)
    column, row = [m.cast(m.add(IndexOp(dim)), i32) for dim in (1, 0)]
    for position in row, column:
        seed = m.apply("mul", m.apply("add", position, seed), m.cast(m.constant(1103515245, i64), i32))
        seed = m.apply("add", seed, m.cast(m.constant(12345, i64), i32))
    drawn = m.apply("add", middle, m.cast(seed, f64))
    scale = m.apply("mul", m.apply("sub", high, low), m.constant(2.3283064e-10, f64))
    return m.cast(m.apply("add", m.apply("mul", drawn, scale), low), old.type)


MULTIPLY_ADD = Recipe(multiply_add)
QUANTIZED = Recipe(quantized)


@lru_cache(maxsize=512)
def implied_body(recipe: Recipe, elements: tuple[Type, ...]) -> Region | str:
    """The body for these element types, or why there is none."""
    block = Block(elements)
    try:
        value = recipe.build(_Maker(block, recipe), *block.arguments)
    except (IRError, InvalidTypeError) as fault:
        return fault.message if isinstance(fault, IRError) else str(fault)
    if value.type is not elements[-1]:
        return f"it computes {value.type}, but its init holds {elements[-1]}"
    block.add(YieldOp([value]))
    return share(Region(block))


def outline(body: Region) -> list[Hashable]:
    """Something that is equal for two bodies that are the same op for op."""
    numbers = {value: position for position, value in enumerate(body.block.arguments)}
    lines: list[Hashable] = [len(body.blocks), body.block.argument_types]
    for op in body.block:
        used = [numbers.get(value, -1) for value in op.operands]
        numbers.update({value: len(numbers) + value.index for value in op.results})
        details = frozenset(op.properties.items()), frozenset(op.attributes.items()), op.regions, op.successors
        lines.append((op.name, tuple(used), tuple(op.result_types), details))
    return lines
