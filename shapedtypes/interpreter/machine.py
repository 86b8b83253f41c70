"""The machine that steps through a program, and the table of what each op means.

A meaning is a function `(op, machine)`, registered with `@meaning` for the class in its first annotation. It reads
its operands from the machine and returns its results: one run-time value, a sequence of them, or None. Those of
a built-in dialect live in the module of that name here, which is loaded when one of its ops is first met.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, TextIO, TypeAlias, TypeVar

import numpy as np

from ..dialects._size_rules import Reaches, SizeRule
from ..dialects._slices import Slice
from ..ir import AUTOMATIC_ALLOCATION_SCOPE, Block, Operation, Region, Value
from ..ir.registry import DIALECTS
from ..rewrite.annotations import annotated_classes, callers_names
from ..types.dims import DYNAMIC, Scalable
from ..types.errors import InvalidTypeError, ShapeError
from ..types.interning import Type
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType, element_type_of
from .arithmetic import Arithmetic
from .data import Allocation, Buffer, Data, extent, row_major_strides, storage_dtype
from .errors import BudgetError, ExecutionError, UndefinedBehaviorError, UnsupportedError
from .size_checks import RunTimeMeasure, open_rules

MAX_STEPS = 100_000_000
MAX_OPEN_STEPS = 5_000_000
"""For a loop whose count is not known when it starts, and which may therefore be endless."""
MAX_BYTES = 2**33
MAX_CALL_DEPTH = 100
MAX_RANK = 32  # NumPy has 64 dims at most, and windows need some of them
ELEMENTS_PER_STEP = 4096
"""Work on whole arrays counts one step for this many elements."""
PRODUCTS_PER_STEP = 64 * ELEMENTS_PER_STEP
"""Likewise for the products in a product of matrices, which are that much quicker."""
_STEPS_PER_REPORT = 5000


class Jump(NamedTuple):
    """What the meaning of a branch returns."""

    block: Block
    arguments: Sequence[object]


_Meaning: TypeAlias = Callable[..., object]
_M = TypeVar("_M", bound=_Meaning)
_MEANINGS: dict[type[Operation], _Meaning] = {}
_BROADCASTING: set[_Meaning] = set()


class _Plan(NamedTuple):
    meaning: _Meaning | None
    steps: int
    result_bytes: int
    rules: Sequence[SizeRule]
    last_uses: Sequence[Value]
    is_scope: bool


def meaning(function: _M) -> _M:
    """Register `def name(op: SomeOp, m: Machine)` as the meaning of a class of ops, or a base or union of them.

    A terminator with no successors needs none: it ends its region, which gives its operands. The meaning of an op
    that may stand in a `vector.mask` has a third parameter, `mask: Data | None = None`.
    """
    for cls in annotated_classes(function, 0, callers_names()):
        _MEANINGS[cls] = function
    return function


def broadcasting(function: _M) -> _M:
    """Mark a meaning that, in place of scalars, also takes arrays of any shapes that broadcast.

    A structured op whose body has only such ops runs on whole blocks of points, which is far quicker.
    """
    _BROADCASTING.add(function)
    return function


def is_broadcasting(op: Operation) -> bool:
    return _registered(op) in _BROADCASTING


@cache
def _load_meanings(dialect: str) -> None:
    if dialect in DIALECTS and find_spec(f"{__package__}.{dialect}"):
        import_module(f"{__package__}.{dialect}")


def _registered(op: Operation) -> _Meaning | None:
    _load_meanings(op.name.partition(".")[0])
    return next((_MEANINGS[cls] for cls in type(op).__mro__ if cls in _MEANINGS), None)


def meaning_of(op: Operation) -> _Meaning | None:
    """None for a terminator that only ends its region."""
    found = _registered(op)
    if found is None and (not op.is_terminator or op.successors):
        raise UnsupportedError("has no meaning in the interpreter; `@meaning` can give it one")
    return found


def _check_representable(sizes: Sequence[int]) -> None:
    if len(sizes) > MAX_RANK:
        raise UnsupportedError(f"has a value of rank {len(sizes)}, past the limit of {MAX_RANK} for running")
    if 0 in sizes and math.prod([size or 1 for size in sizes]) >= 2**56:
        raise UnsupportedError(f"has a value of shape {tuple(sizes)}, which NumPy cannot hold though it is empty")


def _last_uses(block: Block) -> dict[Operation, list[Value]]:
    """For each op, the tensors and buffers of the block that no later op needs, so that their memory can go."""
    last_user: dict[Value, Operation] = {}
    for op in block:
        last_user |= {value: op for inner in op.walk() for value in inner.operands if value in last_user}
        last_user |= {value: op for value in op.results if isinstance(value.type, RankedTensorType | MemRefType)}
    found: dict[Operation, list[Value]] = {}
    for value, op in last_user.items():
        found.setdefault(op, []).append(value)
    return found


class Machine:
    """The state of one run: the values of the running function, memory, and what is left of the budgets."""

    def __init__(
        self,
        *,
        vscale: int = 2,
        max_steps: int | None = None,
        max_bytes: int = MAX_BYTES,
        output: TextIO | None = None,
        arithmetic: Arithmetic | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> None:
        """`progress` is called now and then with the number of steps since it was last called."""
        self.vscale, self.max_bytes = vscale, max_bytes
        self.max_steps: int = MAX_STEPS if max_steps is None else max_steps
        self.max_open_steps: int = MAX_OPEN_STEPS if max_steps is None else max_steps
        self.arithmetic: Arithmetic = Arithmetic() if arithmetic is None else arithmetic
        """What computes with elements. A meaning that goes through it is covered by checks of rounding, and proofs."""
        self.has_overlaps: bool = False
        """Whether an op on whole buffers wrote to memory that it also read through another operand."""
        self.parallel_order: slice = slice(None)
        """Applied to the range of each parallel loop. A program with no race computes the same in any order."""
        self._forgives_empty_slices = False
        self.output: TextIO = sys.stdout if output is None else output
        """Where `vector.print` writes."""
        self.printed_unknowns: list[Data] = []
        """The symbolic data that it was to write, in a proof."""
        self.steps: int = 0
        self.globals: dict[Operation, Buffer] = {}
        """The memory of each global that has been used."""
        self.stack_allocations: list[Allocation] = []
        """Those that die with the running function, or with an allocation scope."""
        self._frame: dict[Value, Any] = {}  # the type of each value says what it holds, which no checker can follow
        self._callers: list[dict[Value, object]] = []
        self._bytes = 0  # at least what is alive
        self._plans: dict[Operation, _Plan] = {}
        self._known_plans: dict[Operation, _Plan] = {}
        self._last_uses: dict[Operation, list[Value]] = {}
        self._progress, self._reported = progress, 0

    def share_plans(self, other: Machine) -> None:
        """Reuse what another machine of this vscale has worked out about ops. The program must not have changed."""
        self._known_plans = other._known_plans

    def forgive_empty_slices(self) -> None:
        """Let a slice of no elements lie out of bounds. MLIR's tiling makes those for threads that get no work."""
        self._forgives_empty_slices = True

    def has_run(self, op: Operation) -> bool:
        return op in self._plans

    # Reading operands

    def __getitem__(self, value: Value) -> object:
        """`Data`, a `Buffer`, or whatever a meaning makes for a type that has neither, such as a function."""
        return self._frame[value]

    def __setitem__(self, value: Value, found: object) -> None:
        self._frame[value] = found

    def each(self, values: Iterable[Value]) -> list[object]:
        """For values of any type that are only handed on, as to a region."""
        frame = self._frame
        return [frame[value] for value in values]

    def data(self, value: Value) -> Data:
        """A scalar, vector or tensor; for a memref, a copy of what it holds."""
        found: Data | Buffer = self._frame[value]
        return found.read() if isinstance(found, Buffer) else found

    def each_data(self, values: Iterable[Value]) -> list[Data]:
        return [self.data(value) for value in values]

    def buffer(self, value: Value) -> Buffer:
        found = self._frame[value]
        if not isinstance(found, Buffer):
            raise UndefinedBehaviorError(f"uses a poison {value.type} as a buffer")
        return found

    def shape(self, value: Value) -> tuple[int, ...]:
        """The sizes of a vector, tensor or buffer, ranked or not. Those of its elements are not among them."""
        found = self._frame[value]
        if not isinstance(found, Data):
            return self.buffer(value).sizes
        return found.shape[: len(found.shape) - len(self.element_sizes(value.type))]

    def integer(self, entry: int | Value) -> int:
        """An index, size, bound or condition. What is done next depends on it, so it must not be poison."""
        if isinstance(entry, int):
            return entry
        found: Data = self._frame[entry]
        if found.poison is not None and found.poison.any():
            raise UndefinedBehaviorError("depends on a value that is poison or was never written")
        return int(found.steering.item())

    def integers(self, entries: Iterable[int | Value]) -> list[int]:
        return [self.integer(entry) for entry in entries]

    def sizes(self, type: Type, dynamic: Iterable[int] = ()) -> tuple[int, ...]:
        """A type's sizes at this vscale, with `dynamic` in the places of its `?`. A scalar has none."""
        if not isinstance(type, ShapedType):
            return ()
        given = iter(dynamic)
        sizes = [
            next(given) if s is DYNAMIC else s.base * self.vscale if isinstance(s, Scalable) else s for s in type.shape
        ]
        if min(sizes, default=0) < 0:
            raise UndefinedBehaviorError(f"gives a {type} the negative size {min(sizes)}")
        _check_representable(sizes)
        return tuple(sizes)

    def element_sizes(self, type: Type) -> tuple[int, ...]:
        """The dims that a tensor or buffer of vectors has at the end of its arrays."""
        element = element_type_of(type)
        if element is type or element_type_of(element) is element:
            return ()
        if not isinstance(element, VectorType):
            raise UnsupportedError(f"has a buffer of {element}, which cannot be run")
        return self.sizes(element)

    # Budgets

    def spend(self, steps: int) -> None:
        """Count work. Each op that runs counts by itself; call this first for work that its results do not show."""
        self.steps += steps
        if self.steps > self.max_steps:
            raise BudgetError(f"takes the run past its budget of {self.max_steps} steps; is there an endless loop?")
        if self.steps >= self._reported + _STEPS_PER_REPORT:
            self.report_progress()

    def report_progress(self) -> None:
        if self._progress is not None:
            self._progress(self.steps - self._reported)
        self._reported = self.steps

    def check_endless(self, start: int) -> None:
        """Call this in each round of a loop that may never end, with what `steps` was when the loop began."""
        if self.steps - start > self.max_open_steps:
            raise BudgetError(f"takes a loop past its budget of {self.max_open_steps} steps; is it endless?")

    def reserve(self, sizes: Sequence[int], type: Type) -> None:
        """Count an array before making it. Results whose types have static shapes count by themselves."""
        _check_representable(sizes)
        count = math.prod(sizes)
        self._reserve(count * storage_dtype(type).itemsize)
        self.spend(count // ELEMENTS_PER_STEP)

    def _reserve(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self.max_bytes:
            self._bytes = self._live_bytes() + size
            if self._bytes > self.max_bytes:
                raise BudgetError(f"needs {size} bytes, which takes the run past its budget of {self.max_bytes}")

    def _live_bytes(self) -> int:
        arrays: dict[int, int] = {}
        held = [frame.values() for frame in (*self._callers, self._frame)]
        for values in (*held, self.globals.values()):
            for found in values:
                array = getattr(found.allocation if isinstance(found, Buffer) else found, "elements", None)
                while hasattr(base := getattr(array, "base", None), "__array_interface__"):  # a view's own memory
                    array = base
                if isinstance(array, np.ndarray):
                    arrays[id(array)] = array.nbytes
        return sum(arrays.values())

    def allocate(
        self, type: Type, sizes: Sequence[int], kind: str, strides: Sequence[int] | None = None, offset: int = 0
    ) -> Buffer:
        """A buffer for a memref type, row-major unless told otherwise, in which no element has been written."""
        strides = row_major_strides(sizes) if strides is None else strides
        low, high = extent(offset, sizes, strides)
        shape = (high - min(low, 0), *self.element_sizes(type))
        self.reserve(shape, type)
        allocation = Allocation(np.zeros(shape, storage_dtype(type)), np.ones(shape, bool), kind)
        if kind == "stack":
            self.stack_allocations.append(allocation)
        return Buffer(allocation, offset - min(low, 0), sizes, strides)

    def free_stack(self, keep: int) -> None:
        """End the lives of all but the first `keep` stack allocations."""
        while len(self.stack_allocations) > keep:
            self.stack_allocations.pop().is_alive = False

    # Running

    def call(self, body: Region, arguments: Sequence[object]) -> list[object]:
        """Run the body of a function, with values of its own."""
        if len(self._callers) >= MAX_CALL_DEPTH:
            raise BudgetError(f"takes calls past the limit of {MAX_CALL_DEPTH} deep")
        if len(body.blocks) == 1 and body.block.last not in self._known_plans:
            self._last_uses |= _last_uses(body.block)
        self._callers.append(self._frame)
        self._frame, keep = {}, len(self.stack_allocations)
        try:
            return self.run_region(body, arguments)
        finally:
            self._frame = self._callers.pop()
            self.free_stack(keep)

    def run_region(self, region: Region, arguments: Sequence[object] = ()) -> list[object]:
        """Run a region from its entry, and return the operands of the terminator that ends it."""
        block, frame, start = region.block, self._frame, self.steps
        while True:
            self.spend(1)
            frame.update(zip(block.arguments, arguments, strict=True))
            op = block.first
            while op is not None and (outcome := self.run_op(op)) is None:
                op = op.next_op
            if op is None:
                return []
            if not isinstance(outcome, Jump):
                return [frame[value] for value in op.operands]
            block, arguments = outcome
            self.check_endless(start)

    def run_on_data(self, region: Region, arguments: Sequence[Data]) -> list[Data]:
        """`run_region`, for a region that gives scalars, vectors or tensors."""
        results: list[Any] = self.run_region(region, arguments)
        return results

    def run_op(self, op: Operation) -> Jump | Operation | None:
        """Run one op and keep its results. Returns where to go: a jump, the op if it ends its region, or None."""
        try:
            function, steps, size, rules, last_uses, is_scope = self._plans.get(op) or self._plan(op)
            if function is None:
                return op
            self.steps += steps
            if size:
                self._reserve(size)
            if rules and (fault := self._size_fault(op, rules)):
                raise UndefinedBehaviorError(fault)
            keep = len(self.stack_allocations) if is_scope else None
            outcome = function(op, self)
            if keep is not None:
                self.free_stack(keep)
        except ExecutionError as error:
            if error.is_placed:
                raise
            raise error.placed_at(op) from None
        except (ShapeError, InvalidTypeError) as error:
            raise UnsupportedError(str(error)).placed_at(op) from None
        except ZeroDivisionError:  # in an affine map
            raise UndefinedBehaviorError("divides by zero").placed_at(op) from None
        except KeyError:
            if all(value in self._frame for value in op.operands):
                raise
            raise UndefinedBehaviorError("uses a value before it is defined").placed_at(op) from None
        results = op.results
        if isinstance(outcome, Jump):
            return outcome
        if isinstance(outcome, list | tuple):
            self._frame.update(zip(results, outcome, strict=True))
        elif results:
            self._frame[results[0]] = outcome
        for value in last_uses:
            del self._frame[value]
        return None

    def _size_fault(self, op: Operation, rules: Sequence[SizeRule]) -> str | None:
        measure = RunTimeMeasure(op, self.shape, self.integer)
        fault = measure.first_fault(rules)
        if fault and self._forgives_empty_slices and isinstance(op, Slice) and 0 in self.integers(op.sizes):
            return measure.first_fault([rule for rule in rules if not isinstance(rule, Reaches)])
        return fault

    def _plan(self, op: Operation) -> _Plan:
        if op in self._known_plans:
            return self._plans.setdefault(op, self._known_plans[op])
        count = size = 0
        for found in op.result_types:
            if isinstance(found, ShapedType):
                _check_representable([1] * found.rank)
            if isinstance(found, RankedTensorType | VectorType) and DYNAMIC not in found.shape:
                elements = math.prod(self.sizes(found)) * math.prod(self.sizes(found.element_type))
                count, size = count + elements, size + elements * storage_dtype(found).itemsize
            elif isinstance(found, MemRefType) and found.layout and not found.is_strided:
                raise UnsupportedError(f"makes a {found}, and only strided layouts can be run")
        steps, is_scope = 1 + count // ELEMENTS_PER_STEP, AUTOMATIC_ALLOCATION_SCOPE in op.traits
        plan = _Plan(meaning_of(op), steps, size, open_rules(op), self._last_uses.get(op, ()), is_scope)
        self._plans[op] = self._known_plans[op] = plan
        return plan
