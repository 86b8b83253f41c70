"""Whether two programs compute the same, judged by running each function of both on the same seeded inputs."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np

from ..dialects.builtin import ModuleOp
from ..dialects.func import FuncOp
from ..dialects.memref import GlobalOp
from ..dialects.vector import VectorScaleOp
from ..ir import Operation
from ..ir.symbols import symbol_name
from ..types.attributes import UnitAttr, spell_name
from ..types.floats import FORMATS
from ..types.interning import Type
from ..types.scalars import ComplexType, FloatType
from ..types.shaped import VectorType, element_type_of
from .data import Array, Buffer, Data, constant_data
from .errors import BudgetError, ExecutionError, InputError, UndefinedBehaviorError
from .inputs import Style, make_inputs
from .machine import Machine
from .running import execute
from .sizes import SizeModel

MAX_STEPS = 1_000_000
"""For one run of the program before. The one after gets up to ten times as many, as tiling adds steps."""
_TRIALS: tuple[tuple[Style, int], ...] = ("small", 2), ("edges", 1), ("small", 3)
_FALLBACKS: tuple[Style, ...] = "small", "positive", "zero"
_ATTEMPTS = 24
_FEW_STEPS = 1000  # a function that took no more, and is now past its budget, has been broken
_CHUNK = 2**20  # elements that are widened at a time
_TOLERANCES = {"f64": 1e-12, "f32": 1e-5, "f16": 4e-3, "bf16": 3e-2}


def tolerance(type: FloatType) -> float:
    """How far a float may be off, as a part of its own size or of the median size in its array, whichever is more."""
    return _TOLERANCES.get(type.name, 2.0 ** -max(FORMATS[type.name].fraction_bits, 2))


class _Output(NamedTuple):
    what: str
    type: Type | None
    data: Data


class _Trial(NamedTuple):
    inputs: list[Array]
    vscale: int
    outputs: list[_Output]
    printed: str
    steps: int


@dataclass(frozen=True)
class Difference:
    """How one function differs, and the inputs that show it."""

    function: str
    description: str
    inputs: Sequence[Array] = ()
    vscale: int | None = None

    def __str__(self) -> str:
        return f"@{self.function}: {self.description}" + (f" (at vscale {self.vscale})" if self.vscale else "")


@dataclass
class Comparison:
    """The functions that ran alike, those that could not be run with the reason for each, and those that differ."""

    checked: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    differences: list[Difference] = field(default_factory=list)


def functions_of(program: Operation) -> dict[str, FuncOp]:
    """Every function with a body, by its spelled name. That of a nested module, or its number, stands in front."""
    if isinstance(program, FuncOp):
        return {} if program.body.is_empty else {spell_name(program.sym_name): program}
    found: dict[str, FuncOp] = {}
    inner = [op for region in program.regions for block in region.blocks for op in block if op.regions]
    for op in inner:
        found |= functions_of(op) if isinstance(op, FuncOp) else {}
    for prefix, module in modules_in(program).items():
        found |= {f"{prefix}::@{name}": function for name, function in functions_of(module).items()}
    return found


def modules_in(program: Operation) -> dict[str, Operation]:
    """The modules directly inside an op, by their spelled names, or else by their numbers."""
    inner = [op for region in program.regions for block in region.blocks for op in block if isinstance(op, ModuleOp)]
    return {spell_name(name) if (name := symbol_name(op)) else str(number): op for number, op in enumerate(inner)}


def compare(
    before: Operation,
    after: Operation,
    *,
    seed: int = 0,
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> Comparison:
    """Run each function of `before`, and the one of that name in `after`, and compare all that they leave behind.

    `after` may give a value where `before` gave poison, but not the reverse. Inputs on which `before` has undefined
    behaviour prove nothing, so others are tried.
    """
    comparison, olds, news = Comparison(), functions_of(before), functions_of(after)
    for name in progress(list(olds)):
        old, new = olds[name], news.get(name)
        if new is None and old.sym_visibility not in (None, "public"):
            continue  # its callers show whether it is missed
        if new is None or new.function_type is not old.function_type:
            change = f"its type is now {new.function_type}" if new else "it is gone"
            comparison.differences.append(Difference(name, change))
        else:
            try:
                difference = compare_function(name, old, new, seed)
            except ExecutionError as error:
                comparison.skipped[name] = str(error).partition("\n")[0].replace("error: ", "", 1)
            else:
                if difference:
                    comparison.differences.append(difference)
                else:
                    comparison.checked.append(name)
    return comparison


def compare_function(name: str, old: FuncOp, new: FuncOp, seed: int) -> Difference | None:
    has_values = False
    for trial in _trials(old, seed):
        try:
            found = _observe(new, trial.inputs, trial.vscale, min(10 * MAX_STEPS, MAX_STEPS + 1000 * trial.steps))
            description = _first_difference(trial, found)
        except UndefinedBehaviorError as error:
            description = f"it now has undefined behaviour: {error.message}"
        except BudgetError as error:
            if trial.steps > _FEW_STEPS:
                raise
            description = f"it took {trial.steps} steps, and now {error.message}"
        if description:
            return Difference(name, description, trial.inputs, trial.vscale if _is_scalable(old) else None)
        filled = [output.data for output in trial.outputs if output.data.values.size]
        has_values |= bool(trial.printed) or not filled or not all(data.poison_mask.all() for data in filled)
    if not has_values:
        raise InputError("all that it gives is poison or was never written, so there is nothing to compare")
    return None


def _is_scalable(function: FuncOp) -> bool:
    types = [*function.function_type.inputs, *[value.type for op in function.walk() for value in op.results]]
    has_lanes = any(isinstance(found, VectorType) and found.is_scalable for found in types)
    return has_lanes or any(isinstance(op, VectorScaleOp) for op in function.walk())


def _trials(function: FuncOp, seed: int) -> Iterator[_Trial]:
    """Runs of the function that are free of undefined behaviour. If there are none, the first fault is raised."""
    model, rng = SizeModel(function), Random(f"{seed} {spell_name(function.sym_name)}")
    fault, succeeded, spent = None, False, 0
    # A few scalars cover little of what a function can do, but such a function is also cheap to run again.
    is_scalar = all(element_type_of(found) is found for found in function.function_type.inputs)
    for number, (style, vscale) in enumerate(_TRIALS * (10 if is_scalar and function.arguments else 1)):
        if number >= len(_TRIALS) and spent > _FEW_STEPS:
            break
        for attempt in range(_ATTEMPTS if function.arguments else 1):
            machine = Machine(vscale=vscale, max_steps=MAX_STEPS)
            inputs = make_inputs(function, model, machine, _FALLBACKS[attempt % 3] if attempt else style, rng)
            try:
                trial = _observe(function, inputs, vscale, MAX_STEPS, machine)
            except (UndefinedBehaviorError, InputError) as error:
                fault, spent = fault or error, spent + machine.steps
                if spent > MAX_STEPS:
                    break
            except BudgetError:
                if not succeeded:
                    raise
                return
            else:
                succeeded, spent = True, spent + machine.steps
                yield trial
                break
    if not succeeded and fault is not None:
        raise fault


def _observe(function: FuncOp, inputs: list[Array], vscale: int, steps: int, machine: Machine | None = None) -> _Trial:
    machine = machine or Machine(vscale=vscale, max_steps=steps)
    printed = machine.output = io.StringIO()
    arguments, results = execute(machine, function, inputs, exact=False)
    signature = function.function_type
    outputs = [_Output(f"result {n}", *pair) for n, pair in enumerate(zip(signature.results, results, strict=True))]
    for n, (type, buffer) in enumerate(zip(signature.inputs, arguments, strict=True)):
        if isinstance(buffer, Buffer) and buffer.allocation.is_alive:
            outputs.append(_Output(f"buffer argument {n}", type, buffer.read()))
            # What lies between the elements of a strided argument was never written, and must stay so.
            outputs.append(_Output(f"the gaps of buffer argument {n}", None, Data(_written_gaps(buffer))))
    for op, buffer in machine.globals.items():
        if isinstance(op, GlobalOp) and _has_changed(op, held := buffer.read()):
            outputs.append(_Output(f"the global @{spell_name(op.sym_name)}", op.type, held))
    return _Trial(
        inputs, vscale, [out for out in outputs if out.type or out.data.values.size], printed.getvalue(), machine.steps
    )


def _has_changed(declared: GlobalOp, held: Data) -> bool:
    if declared.initial_value is None or isinstance(declared.initial_value, UnitAttr):
        return not held.poison_mask.all()
    return held.values.tobytes() != constant_data(declared.initial_value, held.shape).values.tobytes()


def _written_gaps(buffer: Buffer) -> Array:
    is_gap = np.ones_like(buffer.allocation.poison)
    buffer._view(is_gap)[...] = False
    written: Array = ~buffer.allocation.poison[is_gap]
    return written


def _first_difference(before: _Trial, after: _Trial) -> str | None:
    found = {output.what: output for output in after.outputs}
    for what, type, old in before.outputs:
        if what not in found:
            return f"{what} is now {'freed' if what.startswith('buffer') else 'left as it was'}"
        new = found[what].data
        if old.shape != new.shape:
            return f"{what} had shape {list(old.shape)}, and now has {list(new.shape)}"
        with np.errstate(all="ignore"):
            differs = _differing(old, new, type)
        if differs.any():
            at = tuple(int(n) for n in np.unravel_index(int(differs.argmax()), old.shape))
            now = "poison" if new.poison_mask[at] else new.values[at]
            count = f"{int(differs.sum())} of {differs.size} elements differ"
            return f"{what}{list(at) or ''} was {old.values[at]}, and is now {now}; {count}"
    for what in sorted(found.keys() - {output.what for output in before.outputs}):
        if what.startswith("the global"):
            return f"{what} is now written to"
    old_lines, new_lines = ([*trial.printed.splitlines(), None] for trial in (before, after))
    for number, (old_line, new_line) in enumerate(zip(old_lines, new_lines, strict=False), start=1):
        if old_line != new_line:
            return f"line {number} of what it prints was {old_line!r}, and is now {new_line!r}"
    return None


def _differing(old: Data, new: Data, type: Type | None) -> Array:
    differs = np.array(old.values != new.values, bool)
    scalar = type and element_type_of(element_type_of(type))
    scalar = scalar.element_type if isinstance(scalar, ComplexType) else scalar
    if isinstance(scalar, FloatType) and differs.any():
        wide = "complex128" if old.values.dtype.kind == "c" else "float64"
        some = slice(None, None, 1 + differs.size // _CHUNK)
        sample = abs(old.values.flat[some].astype(wide)[~old.poison_mask.flat[some]])
        typical = np.median(real) if (real := sample[np.isfinite(sample)]).size else 0
        for start in range(0, differs.size, _CHUNK):
            part = slice(start, start + _CHUNK)
            wanted, found = old.values.flat[part].astype(wide), new.values.flat[part].astype(wide)
            close = np.isfinite(wanted) & (abs(wanted - found) <= tolerance(scalar) * np.maximum(abs(wanted), typical))
            differs.flat[part] &= ~(close | (np.isnan(wanted) & np.isnan(found)))
    differs |= new.poison_mask
    differs &= ~old.poison_mask
    return differs
