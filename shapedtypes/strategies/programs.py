"""What the strategies for whole programs share: their element types, and wrapping ops in a function."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hypothesis import strategies as st

from ..dialects.builtin import ModuleOp
from ..dialects.func import FuncOp, ReturnOp
from ..ir import Block, Operation, Region, Value, verify
from ..types.interning import Type
from ..types.scalars import FunctionType, f32, i8, i32

RUNNABLE_ELEMENTS: st.SearchStrategy[Type] = st.sampled_from([i32, f32, i8])


def module_of(*ops: Operation) -> ModuleOp:
    """A verified module."""
    module = ModuleOp(Region(Block(ops=ops)))
    verify(module)
    return module


def function_program(argument_types: Sequence[Type], body: Callable[..., Sequence[Value]]) -> ModuleOp:
    """A verified module with one function, `@main`. `body(block, *arguments)` adds ops and gives the results."""
    block = Block(argument_types)
    results = body(block, *block.arguments)
    block.add(ReturnOp(results))
    signature = FunctionType(argument_types, [value.type for value in results])
    return module_of(FuncOp("main", signature, Region(block)))
