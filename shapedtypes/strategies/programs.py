"""What the strategies for whole programs share: wrapping ops in a function and a module."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..dialects.builtin import ModuleOp
from ..dialects.func import FuncOp, ReturnOp
from ..ir import Block, Operation, Region, Value, verify
from ..types.interning import Type
from ..types.scalars import FunctionType


def module_of(*ops: Operation) -> ModuleOp:
    """A verified module."""
    module = ModuleOp(Region(Block(ops=ops)))
    verify(module)
    return module


def main_function(argument_types: Sequence[Type], body: Callable[..., Sequence[Value]]) -> FuncOp:
    """The function `@main`. `body(block, *arguments)` adds ops and gives the results."""
    block = Block(argument_types)
    results = body(block, *block.arguments)
    block.add(ReturnOp(results))
    return FuncOp("main", FunctionType(argument_types, [value.type for value in results]), Region(block))


def function_program(argument_types: Sequence[Type], body: Callable[..., Sequence[Value]]) -> ModuleOp:
    """A verified module of that one function."""
    return module_of(main_function(argument_types, body))
