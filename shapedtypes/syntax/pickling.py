"""Pickling IR as its generic text, which every release reads and which needs no recursion along a block."""

from __future__ import annotations

from ..ir.assembly import root_settings
from ..ir.cloning import clone
from ..ir.errors import IRError
from ..ir.operation import Operation
from ..ir.traits import ISOLATED
from ..ir.unregistered import UnregisteredOp
from .files import Style, parse_module, print_pieces


def reduce(op: Operation) -> tuple[object, ...]:
    if ISOLATED not in op.traits:
        raise IRError(f"cannot pickle a '{op.name}' alone, as it may use values from outside; pickle its function")
    root = op if op.block is None else clone(op)
    text = "".join(print_pieces(root, Style(generic=True, debug_info=True)))
    # A user's op classes go along, so that loading the pickle imports the modules that declare them.
    classes = {type(inner): None for inner in root.walk() if not isinstance(inner, UnregisteredOp)}
    theirs = [cls for cls in classes if not cls.__module__.startswith("shapedtypes.")]
    return restore_op, (text, op.name, root_settings(root)[1], theirs)


def restore_op(text: str, name: str, value_names: bool, classes: object) -> Operation:
    """What a pickled op calls when it is loaded."""
    module = parse_module(text, "<pickle>", verify=False, value_names=value_names)
    if name == module.name:
        return module
    return clone(module.body.block.terminator)


restore_op.__module__ = "shapedtypes.syntax"
