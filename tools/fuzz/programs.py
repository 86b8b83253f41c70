"""Closed programs: a random function `@f`, and a `@main` that calls it on fixed data and prints all that it gives."""

from __future__ import annotations

import math
from random import Random

from shapedtypes import (
    DenseElementsAttr,
    IntegerType,
    MemRefType,
    RankedTensorType,
    ShapedType,
    Type,
    i1,
    index,
)
from shapedtypes.dialects import arith, func, memref
from shapedtypes.ir import Block, Region, Value
from shapedtypes.rewrite import Rewriter
from shapedtypes.strategies.chains import number
from shapedtypes.strategies.dice import Dice
from shapedtypes.strategies.mixed import mixed_chain
from shapedtypes.strategies.printing import add_print
from shapedtypes.strategies.programs import module_of
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.types.scalars import FunctionType


def _options(element: Type) -> list[int]:
    return [1, 1, 0] if element is i1 else [-7, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7]


def _numbers(random: Random, type: ShapedType) -> list[int]:
    element = type.element_type
    values = random.choices(_options(element), k=math.prod(type.static_shape))
    return [element.wrap(value) for value in values] if isinstance(element, IntegerType) else values


class _Main:
    def __init__(self, seed: int) -> None:
        self.seed, self.block = seed, Block()
        self.globals: list[memref.GlobalOp] = []

    def buffer(self, data: DenseElementsAttr, type: MemRefType) -> Value:
        """A global, which takes no code to fill."""
        name = f"data{len(self.globals)}"
        self.globals.append(memref.GlobalOp(name, type, data, sym_visibility="private"))
        return self.block.add(memref.GetGlobalOp(name, type)).result

    def hidden_one(self) -> Value:
        cell = self.buffer(DenseElementsAttr(1, RankedTensorType([], index)), MemRefType([], index))
        return self.block.add(memref.LoadOp(cell, [])).result

    def data(self, type: Type, count: int) -> Value:
        """Small whole numbers, which depend on the type and on how many of that type came before."""
        random = Random(f"{self.seed} {type} {count}")
        if not isinstance(type, ShapedType):
            return number(self.block, random.choice(_options(type)), type)
        values = _numbers(random, type)
        if isinstance(type, MemRefType):
            return self.buffer(DenseElementsAttr(values, RankedTensorType(type.shape, type.element_type)), type)
        return self.block.add(arith.ConstantOp(DenseElementsAttr(values, type))).result


def closed_program(dice: Dice) -> str:
    main, chain = _Main(dice.between(0, 999)), mixed_chain(dice)
    function, one = chain.function("f", [chain.value]), main.hidden_one()
    types = list(function.function_type.inputs)
    given = [one if type is index else main.data(type, types[:n].count(type)) for n, type in enumerate(types)]
    (result,) = main.block.add(func.CallOp("f", given, function.function_type.results)).results
    add_print(main.block, result, one)
    for argument, value in zip(chain.arguments, given, strict=True):
        if isinstance(value.type, MemRefType) and argument in chain.written and argument is not chain.value:
            add_print(main.block, value, one)
    main.block.add(func.ReturnOp([]))
    entry = func.FuncOp("main", FunctionType([], []), Region(main.block))
    return print_ir(module_of(*main.globals, *chain.helpers, function, entry))


def with_other_data(program: str, seed: int) -> str:
    """The same program, with other numbers in the shaped arguments that its `@main` supplies."""
    module, random = parse_module(program), Random(seed)
    for op in list(module.walk()):
        in_main = isinstance(op.parent, func.FuncOp) and op.parent.sym_name == "main"
        field = "initial_value" if isinstance(op, memref.GlobalOp) else "value"
        data = op.properties.get(field) if in_main or op.parent is module else None
        if isinstance(data, DenseElementsAttr) and data.type.element_type is not index:
            other = DenseElementsAttr(_numbers(random, data.type), data.type)
            Rewriter().replace(op, op.replace(**{field: other}), author="the fuzzer")
    return print_ir(module)
