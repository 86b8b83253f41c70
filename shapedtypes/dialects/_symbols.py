"""The rules that every op which defines a symbol follows."""

from __future__ import annotations

from ..ir import SYMBOL_TABLE, Operation, UnregisteredOp

VISIBILITIES = "public", "private", "nested"


def verify_symbol(op: Operation, visibility: str | None) -> None:
    if visibility not in (None, *VISIBILITIES):
        raise op.error(f"has visibility {visibility!r}, which is none of {', '.join(VISIBILITIES)}")
    parent = op.parent
    if parent is not None and SYMBOL_TABLE not in parent.traits and not isinstance(parent, UnregisteredOp):
        raise op.error(f"defines a symbol, so it must be directly inside a module, not a '{parent.name}'")
