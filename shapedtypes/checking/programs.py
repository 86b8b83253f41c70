"""What can be read off a program without running it."""

from __future__ import annotations

from collections.abc import Iterable

from ..dialects import affine, func, scf, vector
from ..dialects.builtin import ModuleOp
from ..dialects.func import FuncOp
from ..interpreter.machine import MAX_CALL_DEPTH
from ..ir import IRError, Operation, lookup_symbol
from ..ir.symbols import symbol_name
from ..types.attributes import spell_name
from ..types.dims import DYNAMIC
from ..types.interning import Type
from ..types.shaped import ShapedType, VectorType, element_type_of


def functions_of(program: Operation) -> dict[str, FuncOp]:
    """Every function with a body, by its spelled name. That of a nested module, or its number, stands in front."""
    if isinstance(program, FuncOp):
        return {} if program.body.is_empty else {spell_name(program.sym_name): program}
    inner = [op for region in program.regions for block in region.blocks for op in block if isinstance(op, FuncOp)]
    found = {spell_name(op.sym_name): op for op in inner if not op.body.is_empty}
    for prefix, module in modules_in(program).items():
        found |= {f"{prefix}::@{name}": function for name, function in functions_of(module).items()}
    return found


def modules_in(program: Operation) -> dict[str, Operation]:
    """The modules directly inside an op, by their spelled names, or else by their numbers."""
    inner = [op for region in program.regions for block in region.blocks for op in block if isinstance(op, ModuleOp)]
    return {spell_name(name) if (name := symbol_name(op)) else str(number): op for number, op in enumerate(inner)}


def is_private(op: Operation) -> bool:
    return getattr(op, "sym_visibility", None) not in (None, "public")


def callee_of(op: Operation) -> FuncOp | None:
    """The function with a body that an op calls, or takes the address of."""
    if not isinstance(op, func.CallOp | func.ConstantOp):
        return None
    callee = lookup_symbol(op, op.callee if isinstance(op, func.CallOp) else op.value)
    return callee if isinstance(callee, FuncOp) and not callee.body.is_empty else None


def ops_reached_from(function: FuncOp) -> list[Operation]:
    """A function and the ops in it, and likewise for those that it calls, as far down as a run can go."""
    functions, depths, ops = [function], {function: 0}, []
    for caller in functions:
        for op in caller.walk():
            ops.append(op)
            callee = callee_of(op)
            if callee is not None and callee not in depths and depths[caller] < MAX_CALL_DEPTH:
                depths[callee] = depths[caller] + 1
                functions.append(callee)
    return ops


def types_in(ops: Iterable[Operation]) -> set[Type]:
    return {value.type for op in ops for value in (*op.operands, *op.results)}


def depends_on_vscale(ops: Iterable[Operation], types: Iterable[Type]) -> bool:
    vectors = [found if isinstance(found, VectorType) else element_type_of(found) for found in types]
    has_lanes = any(isinstance(found, VectorType) and found.is_scalable for found in vectors)
    return has_lanes or any(isinstance(op, vector.VectorScaleOp) for op in ops)


def parallel_loops(ops: Iterable[Operation]) -> list[Operation]:
    return [op for op in ops if isinstance(op, scf.ParallelOp | scf.ForallOp | affine.ParallelOp)]


def flags_of(op: Operation) -> set[str]:
    """Its flags that make poison of some results, or permit other results than a reordered sum would give."""
    given = [getattr(op, name, None) or "" for name in ("fastmath", "overflow")]
    text = ",".join(given).replace("fast", "nnan,ninf,nsz,arcp,afn")
    flags = {flag.strip() for flag in text.split(",")} - {"", "none", "reassoc", "contract"}
    return flags | {"exact"} if getattr(op, "exact", False) is True else flags


def is_dynamic(type: Type) -> bool:
    """Whether it leaves a size or its rank open."""
    return DYNAMIC in type.shape if isinstance(type, ShapedType) else element_type_of(type) is not type


def summary(error: IRError) -> str:
    """Its place and its message, in one line."""
    return str(error).partition("\n")[0].replace("error: ", "", 1)


def place_of(op: Operation) -> str:
    return f"'{op.name}'" + (f" at {op.source_place}" if op.source_place else "")
