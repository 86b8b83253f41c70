"""Programs with fewer ops or arguments, for the end of shrinking. The judge notices if one is undefined."""

from __future__ import annotations

from collections.abc import Iterator

from shapedtypes import ShapedTypesError
from shapedtypes.dialects import func, memref
from shapedtypes.ir import IRMapping, Operation, clone, clone_region, verify
from shapedtypes.rewrite import Rewriter
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import remove_dead_ops
from shapedtypes.types.scalars import FunctionType


def without_an_op(program: str) -> Iterator[str]:
    """Each op goes in turn, last first: its users take an operand of the same type, and dead ops go with it."""
    module = parse_module(program)
    for position, op in reversed(list(enumerate(module.walk()))):
        if op is module or op.is_terminator or _starts_the_run(op):
            continue
        if _stand_ins(op) is None or _is_named_in(op, program):
            continue
        copy = clone(module)
        target = list(copy.walk())[position]
        try:
            Rewriter().replace(target, [target.operands[n] for n in _stand_ins(op) or ()], author="shrinking")
            remove_dead_ops(copy)
            verify(copy)
        except ShapedTypesError:
            continue
        yield print_ir(copy)


def without_unused_arguments(program: str) -> str:
    module = parse_module(program)
    for function in list(module.walk(func.FuncOp)):  # helpers come before their callers
        unused = [value for value in function.arguments if not value.use_count]
        used = [value.index for value in function.arguments if value.use_count]
        body = clone_region(function.body, IRMapping(zip(unused, unused, strict=True)))
        signature = FunctionType(body.block.argument_types, function.function_type.results)
        Rewriter().replace(function, function.replace(function_type=signature, body=body), author="shrinking")
        for call in [call for call in module.walk(func.CallOp) if call.callee == function.sym_name]:
            Rewriter().replace(call, call.replace(arguments=[call.arguments[n] for n in used]), author="shrinking")
    remove_dead_ops(module)
    return print_ir(module)


def _stand_ins(op: Operation) -> list[int] | None:
    """For each result, the position of an operand of its type."""
    types = list(op.operand_types)
    return [types.index(type) for type in op.result_types] if set(op.result_types) <= set(types) else None


def _starts_the_run(op: Operation) -> bool:
    """Without these, nothing would show that the rest is defined."""
    if isinstance(op, func.CallOp):
        return op.callee == "f"
    return isinstance(op, func.FuncOp) and op.sym_name == "main"


def _is_named_in(op: Operation, program: str) -> bool:
    if not isinstance(op, func.FuncOp | memref.GlobalOp):
        return False
    return program.count(f"@{op.sym_name} ") + program.count(f"@{op.sym_name}(") > 1
