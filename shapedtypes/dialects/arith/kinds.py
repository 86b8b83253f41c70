"""The kinds of reduction: the ops whose terms may be combined in any order, under the names that vector gives them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from ...syntax.codecs import IntegerEnum
from ...types.interning import Type
from ...types.scalars import FloatType, IndexType, IntegerType
from . import floats, integers
from .families import FloatBinaryOp, IntegerBinaryOp

Combiner: TypeAlias = IntegerBinaryOp | FloatBinaryOp
"""An op that combines two terms. `neutral_element(type)` of its class is the term that changes nothing."""

_ON_INTEGERS: dict[str, type[Combiner]] = {
    "add": integers.AddIOp,
    "mul": integers.MulIOp,
    "minui": integers.MinUIOp,
    "minsi": integers.MinSIOp,
    "maxui": integers.MaxUIOp,
    "maxsi": integers.MaxSIOp,
    "and": integers.AndIOp,
    "or": integers.OrIOp,
    "xor": integers.XOrIOp,
}
_ON_FLOATS: dict[str, type[Combiner]] = {
    "add": floats.AddFOp,
    "mul": floats.MulFOp,
    "minnumf": floats.MinNumFOp,
    "maxnumf": floats.MaxNumFOp,
    "minimumf": floats.MinimumFOp,
    "maximumf": floats.MaximumFOp,
}
KINDS: Mapping[type[Combiner], str] = {op: kind for table in (_ON_INTEGERS, _ON_FLOATS) for kind, op in table.items()}
"""The kind of each op that has one."""
ATOMIC_KIND = IntegerEnum(
    (
        *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu"),
        *("minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"),
    )
)
"""How `memref.atomic_rmw` and `affine.parallel` name them."""
ATOMIC_COMBINERS: Mapping[str, type[Combiner]] = {
    **{op.name.removeprefix("arith."): op for op in KINDS},
    **{"maxs": integers.MaxSIOp, "maxu": integers.MaxUIOp, "mins": integers.MinSIOp, "minu": integers.MinUIOp},
}
"""The op of each of those but "assign"."""


def combiners(element_type: Type) -> Mapping[str, type[Combiner]]:
    """The kinds that can combine values of a type, each with its op."""
    if isinstance(element_type, FloatType):
        return _ON_FLOATS
    return _ON_INTEGERS if isinstance(element_type, IntegerType | IndexType) else {}
