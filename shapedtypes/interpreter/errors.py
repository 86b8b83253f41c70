"""The ways in which running a program can fail. A meaning raises one with a message, and the machine adds the place."""

from __future__ import annotations

from typing import Self

from ..ir.errors import IRError
from ..ir.operation import Operation


class ExecutionError(IRError):
    """The program could not be run to its end."""

    is_placed = False

    def placed_at(self, op: Operation) -> Self:
        """The same error, as one about this op. Its message goes on from the op's name: "reads element 4 of 3"."""
        placed = self.at(op, f"'{op.name}' {self.message}")
        placed.is_placed = True
        return placed


class UndefinedBehaviorError(ExecutionError):
    """The program did something that has no meaning, such as reading out of bounds, or an assertion failed."""


class UnsupportedError(ExecutionError):
    """The program has an op or a type that the interpreter has no meaning for."""


class SymbolicError(UnsupportedError):
    """An op needs the values of elements that stand for any value, as those in a proof do."""

    arguments = 0
    """A bit for each argument of the function that the elements depend on."""
    steers = False
    """Whether they are needed as an index, size, mask or condition, and not to compute with."""

    def placed_at(self, op: Operation) -> Self:
        placed = super().placed_at(op)
        placed.arguments, placed.steers = self.arguments, self.steers
        return placed


class BudgetError(ExecutionError):
    """The program would take more memory or more steps than it was allowed."""


class InputError(ExecutionError):
    """The inputs do not fit the function."""
