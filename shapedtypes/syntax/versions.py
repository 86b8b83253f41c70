"""Generic form that crosses to and from a copy of MLIR whose version may not be ours: a user's tool, or bindings."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..ir.errors import IRError
from ..ir.locations import Source
from ..ir.operation import Operation
from ..ir.schema import stated_attributes
from ..ir.verifier import fault_in
from .files import read_module
from .generic import Vouched, is_ours
from .parser import Parser

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp

_MOST_RETRIES = 4  # for ops of one name, after which all of that name pass through
_generic_op = re.compile(r'^[^"\n]*"([\w.]+)"\((.*)', re.MULTILINE)
_key = re.compile(r"[{ ](\w+)(?= =|[,}])")

_NUMBER_THEIR_KINDS = "memref.atomic_rmw", "affine.parallel"
_KINDS = """%m, %v = builtin.unrealized_conversion_cast to memref<i8>, i8
%0 = memref.atomic_rmw assign %v, %m[] : (i8, memref<i8>) -> i8"""
_OUR_NUMBER = "kind = 3 "


def read_vouched(generic: Source, value_names: bool, to_generic: Callable[[str], str]) -> ModuleOp:
    """The module in a text that MLIR has verified. An op that breaks a rule of ours is of another version, and passes.

    `to_generic` has the same MLIR print another text. The caller verifies the result.
    """
    vouched, retries = Vouched(set(), _renumbered(generic.text, to_generic)), Counter[str]()
    while True:
        module = read_module(Parser(generic, value_names, vouched), value_names)
        misfit = _first_invalid(module)
        if misfit is None or misfit is module or not is_ours(type(misfit)):
            return module
        alike = [op for op in module.walk(type(misfit)) if op is misfit or _first_invalid(op) is op]
        vouched.foreign_places.update([op.source_place for op in alike])
        retries[misfit.name] += 1
        if retries[misfit.name] >= _MOST_RETRIES:
            vouched.foreign_names.add(misfit.name)


def _renumbered(text: str, to_generic: Callable[[str], str]) -> set[str]:
    """The ops in a text whose kinds have other numbers than ours, as in MLIR 19. They would be misread."""
    present = {name for name in _NUMBER_THEIR_KINDS if f'"{name}"(' in text}
    return present if present and _OUR_NUMBER not in to_generic(_KINDS) else set()


def _first_invalid(root: Operation) -> Operation | None:
    fault = fault_in(root)
    return None if fault is None else fault.op


def check_properties(root: Operation, echo: str, reader: str) -> None:
    """Raise if `echo`, the generic form of what a reader made of `root`, lacks a property.

    MLIR drops one that it does not know without a word, as MLIR 19 does the maps of a transposed matmul.
    """
    kept: dict[str, set[str]] = defaultdict(set)
    for name, rest in _generic_op.findall(echo):
        kept[name].update(_key.findall(rest))
    for op in root.walk():
        if is_ours(type(op)):
            for key, _ in stated_attributes(op, op.attributes):
                if key in op.properties and key not in kept[op.name]:
                    problem = f"{reader} drops the property '{key}' of this '{op.name}', which would change its meaning"
                    raise IRError.at(op, f"{problem}; use MLIR 22, or leave out the pass that made the op")
