"""Running a function on one set of inputs, and collecting all that it leaves behind."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..dialects.func import FuncOp
from ..dialects.memref import GlobalOp
from ..interpreter.arguments import argument_buffer, as_data
from ..interpreter.arithmetic import Arithmetic
from ..interpreter.data import Array, Buffer, Data, as_array, constant_data
from ..interpreter.errors import InputError
from ..interpreter.machine import Machine
from ..interpreter.memref import global_buffer
from ..interpreter.running import call, placing_errors_at
from ..types.attributes import UnitAttr, spell_name
from ..types.shaped import MemRefType, UnrankedMemRefType
from .programs import depends_on_vscale, ops_reached_from, parallel_loops, types_in
from .variables import variables_of

ArrayMap: TypeAlias = Callable[..., ArrayLike | Sequence[ArrayLike]]
"""Takes arrays, and returns one array, or a tuple or list of them."""
Progress: TypeAlias = Callable[[int], object]
BUFFERS = MemRefType, UnrankedMemRefType
PRINTED = "the printed numbers"
CONSTANT = "a constant"
# A longer number is an integer that a double may not hold, and is compared as text.
NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,15}(?:\.\d+)?(?:e[-+]\d+)?|nan|inf)(?![\w.])")


class Trial(NamedTuple):
    """One set of inputs."""

    inputs: Sequence[Data]
    vscale: int = 2
    shared: tuple[int, int] | None = None
    """Two buffer arguments that lie in one allocation."""
    variables: Mapping[str, Data] = {}
    """What some globals hold in place of their initial values, by their names."""


class Run(NamedTuple):
    """What a function left behind. Each output is under a phrase that names it, such as "result 0"."""

    outputs: dict[str, Data]
    untouched: set[str]
    """The outputs that only show that nothing was written."""
    homes: dict[str, str]
    """Whose memory each returned buffer lies in."""
    printed: str
    machine: Machine


class Pair:
    """A function before and after a rewrite, and the steps that running them has taken so far."""

    def __init__(
        self,
        old: FuncOp,
        new: FuncOp,
        map_inputs: ArrayMap | None = None,
        map_results: ArrayMap | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.old, self.new, self.map_inputs, self.map_results = old, new, map_inputs, map_results
        self.is_mapped = map_inputs is not None or map_results is not None
        self.old_ops, self.new_ops = ops_reached_from(old), ops_reached_from(new)
        self.types = types_in([*self.old_ops, *self.new_ops]) | set(old.function_type.inputs)
        self.variables = variables_of(old, new, [*self.old_ops, *self.new_ops])
        self.has_inputs = bool(old.arguments or self.variables)
        self.is_parallelized = len(parallel_loops(self.new_ops)) > len(parallel_loops(self.old_ops))
        """If so, the parallel loops of the new function run backwards, which shows an iteration that needs another."""
        self.steps, self._progress = 0, progress
        self._planners: dict[int, Machine] = {}

    @cached_property
    def is_scalable(self) -> bool:
        return depends_on_vscale([*self.old_ops, *self.new_ops], self.types)

    def before(self, trial: Trial, arithmetic: Arithmetic, max_steps: int | None = None) -> Run:
        return self._run(self.old, trial, arithmetic, max_steps, is_after=False)

    def after(self, trial: Trial, arithmetic: Arithmetic, max_steps: int | None = None) -> Run:
        """Its outputs are in the terms of the function before."""
        if not self.is_mapped:
            return self._run(self.new, trial, arithmetic, max_steps, is_after=True)
        machine, types = Machine(vscale=trial.vscale), self.new.function_type.inputs
        arrays = _mapped(self.map_inputs, trial.inputs)
        if len(arrays) != len(types):
            raise InputError(f"it now takes {len(types)} inputs, but map_inputs gives {len(arrays)}")
        inputs = [as_data(machine, n, *pair) for n, pair in enumerate(zip(arrays, types, strict=True))]
        run = self._run(self.new, trial._replace(inputs=inputs), arithmetic, max_steps, is_after=True)
        return self._mapped_back(run, trial)

    def _run(
        self, function: FuncOp, trial: Trial, arithmetic: Arithmetic, max_steps: int | None, *, is_after: bool
    ) -> Run:
        machine = Machine(vscale=trial.vscale, max_steps=max_steps, arithmetic=arithmetic, progress=self._progress)
        machine.share_plans(self._planners.setdefault(trial.vscale, Machine()))
        if is_after:
            machine.forgive_empty_slices()
            machine.parallel_order = slice(None, None, -1 if self.is_parallelized else 1)
        try:
            with placing_errors_at(function):
                variables = [after if is_after else before for before, after in self.variables.values()]
                run = _observe(machine, function, trial, variables)
            machine.report_progress()
            return run
        finally:
            self.steps += min(machine.steps, machine.max_steps)

    def _mapped_back(self, run: Run, trial: Trial) -> Run:
        """A buffer argument that `map_results` leaves out counts as unchanged."""
        signature = self.old.function_type
        types = {f"result {n}": found for n, found in enumerate(signature.results)}
        buffers = {f"buffer argument {n}": n for n, found in enumerate(signature.inputs) if isinstance(found, BUFFERS)}
        types |= {what: signature.inputs[n] for what, n in buffers.items()}
        results = [what for what in run.outputs if what.startswith("result")]
        held = [what for what in run.outputs if what.startswith("buffer")]
        is_needed = self.map_results is not None or not run.untouched.issuperset(held)
        arrays = _mapped(self.map_results, [run.outputs[what] for what in (results + held if is_needed else results)])
        if len(arrays) not in (len(signature.results), len(types)):
            wanted = f"{len(signature.results)} results and {len(buffers)} buffer arguments"
            raise InputError(f"it had {wanted}, but map_results gives {len(arrays)} arrays")
        outputs = {what: trial.inputs[n] for what, n in buffers.items()}
        for n, (what, array) in enumerate(zip(types, arrays, strict=False)):
            try:
                outputs[what] = as_data(run.machine, n, array, types[what])
            except InputError as error:
                problem = error.message.removeprefix(f"input {n}")
                raise InputError(f"what map_results gives as {what}{problem}") from None
        others = {what: data for what, data in run.outputs.items() if what == PRINTED or "global" in what}
        return run._replace(outputs=outputs | others)


def _mapped(function: ArrayMap | None, given: Sequence[Data]) -> Sequence[ArrayLike]:
    arrays = [as_array(data).copy() for data in given]
    found = arrays if function is None else function(*arrays)
    return found if isinstance(found, tuple | list) else [np.asanyarray(found)]


def _arguments(machine: Machine, function: FuncOp, trial: Trial) -> list[Data | Buffer]:
    pairs = enumerate(zip(trial.inputs, function.function_type.inputs, strict=True))
    alike = {} if trial.shared is None else dict.fromkeys(trial.shared, trial.shared[0])  # so that they coincide
    buffers = {
        n: argument_buffer(machine, alike.get(n, n), data.shape, type)
        for n, (data, type) in pairs
        if isinstance(type, BUFFERS)
    }
    if trial.shared is not None:
        smaller, larger = sorted([buffers[n] for n in trial.shared], key=lambda found: len(found.allocation.poison))
        smaller.allocation = larger.allocation
    for n, buffer in buffers.items():
        buffer.write(trial.inputs[n])
        buffer.allocation.is_written = False
    return [buffers.get(n, data) for n, data in enumerate(trial.inputs)]


def _observe(machine: Machine, function: FuncOp, trial: Trial, variables: Sequence[GlobalOp]) -> Run:
    for declared in variables:
        buffer = global_buffer(machine, declared)
        if declared.sym_name in trial.variables:
            buffer.write(trial.variables[declared.sym_name])
            buffer.allocation.is_written = False
    printed = machine.output = io.StringIO()
    arguments, results, returned = call(machine, function, _arguments(machine, function, trial))
    outputs, untouched = {f"result {n}": data for n, data in enumerate(results)}, set()
    buffers = {f"buffer argument {n}": found for n, found in enumerate(arguments) if isinstance(found, Buffer)}
    for what, buffer in buffers.items():
        if buffer.allocation.is_alive:
            outputs[what] = buffer.read()
            untouched |= set() if buffer.allocation.is_written else {what}
            gaps = _written_gaps(buffer)
            if gaps.size and trial.shared is None:
                outputs[f"the gaps of {what}"] = Data(gaps)
                untouched.add(f"the gaps of {what}")
    for op, buffer in machine.globals.items():
        if isinstance(op, GlobalOp) and not op.constant and (op in variables or _has_changed(op, buffer.read())):
            outputs[_global_name(op)] = buffer.read()
            untouched |= set() if buffer.allocation.is_written else {_global_name(op)}
    if numbers := NUMBER.findall(printed.getvalue()):
        outputs[PRINTED] = Data(np.array(numbers, np.float64))
    outputs |= {f"printed value {n}": data for n, data in enumerate(machine.printed_unknowns)}
    return Run(outputs, untouched, _homes(machine, buffers, returned), printed.getvalue(), machine)


def _homes(machine: Machine, arguments: dict[str, Buffer], returned: Sequence[Data | Buffer]) -> dict[str, str]:
    owners = {buffer.allocation: what for what, buffer in arguments.items()}
    owners |= {found.allocation: _global_name(op) for op, found in machine.globals.items() if isinstance(op, GlobalOp)}
    homes = {}
    for n, found in enumerate(returned):
        if isinstance(found, Buffer) and 0 not in found.sizes:
            memory = found.allocation.owner
            is_placed = found.allocation is memory and memory.kind in ("argument", "global")
            home = owners.get(memory, "new memory") + (_place(found) if is_placed else "")
            homes[f"result {n}"] = CONSTANT if memory.kind == "constant" else home
            owners.setdefault(memory, f"result {n}")
    return homes


def _place(view: Buffer) -> str:
    """The caller may write through a view, so it matters which elements it has, even if others are equal."""
    strides = [stride if size > 1 else 0 for size, stride in zip(view.sizes, view.strides, strict=True)]
    return f" (offset {view.offset}, strides {strides})"


def _global_name(declared: GlobalOp) -> str:
    return f"the global @{spell_name(declared.sym_name)}"


def _has_changed(declared: GlobalOp, held: Data) -> bool:
    if declared.initial_value is None or isinstance(declared.initial_value, UnitAttr):
        return not held.poison_mask.all()
    initial = constant_data(declared.initial_value, held.shape)
    return held.has_poison or held.values.tobytes() != initial.values.tobytes()


def _written_gaps(buffer: Buffer) -> Array:
    """What lies between the elements of a strided argument was never written, and must stay so."""
    is_gap = np.ones_like(buffer.allocation.poison)
    buffer.view_of(is_gap)[...] = False
    written: Array = ~buffer.allocation.poison[is_gap]
    return written
