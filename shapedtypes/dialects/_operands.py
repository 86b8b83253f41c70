"""Ops whose validity depends on where their operands come from, and not only on the types of those."""

from __future__ import annotations

from ..ir import Builder, Operation


class InspectsOperands(Operation):
    """An op that we or MLIR refuse with certain operands, such as a constant step of 0.

    Any rewrite elsewhere may hand it one, in code that never runs. So each pass ends by asking for `legalized`.
    """

    def legalized(self, b: Builder) -> Operation | None:
        """A valid op that means the same wherever this one is defined; None if this one is valid."""
        raise NotImplementedError
