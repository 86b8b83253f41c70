"""What the strategies for whole programs share: their element types, and wrapping ops in a function."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hypothesis import strategies as st

from ..dialects.builtin import ModuleOp
from ..dialects.func import FuncOp, ReturnOp
from ..ir import Block, Region, Value, verify
from ..types.interning import Type
from ..types.scalars import FunctionType, f32, i8, i32

RUNNABLE_ELEMENTS: st.SearchStrategy[Type] = st.sampled_from([i32, f32, i8])
SMALL_SIZES: st.SearchStrategy[int] = st.sampled_from([1, 2, 3, 1, 4])
"""Sizes for programs: unit dims are common, and the rest are large enough for a wrong index to show."""


def function_program(argument_types: Sequence[Type], body: Callable[..., Sequence[Value]]) -> ModuleOp:
    """A verified module with one function, `@main`. `body(block, *arguments)` adds ops and gives the results."""
    block = Block(argument_types)
    results = body(block, *block.arguments)
    block.add(ReturnOp(results))
    function = FuncOp("main", FunctionType(argument_types, [value.type for value in results]), Region(block))
    module = ModuleOp(Region(Block(ops=[function])))
    verify(module)
    return module
