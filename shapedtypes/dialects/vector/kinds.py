"""The combining kinds of reductions and contractions."""

from __future__ import annotations

from ...ir import Operation
from ...syntax.codecs import Enum
from ...types.interning import Type
from ...types.scalars import FloatType, IntegerType
from .. import arith
from ..arith.kinds import KINDS, combiners

KIND = Enum("vector.kind", dict.fromkeys(KINDS.values()))


def widening(source: Type, target: Type) -> type[arith.ExtFOp | arith.ExtSIOp | arith.SIToFPOp] | None:
    """The op that brings the factors of a contraction to the other type of its result, if there is one."""
    if isinstance(source, FloatType):
        return arith.ExtFOp if isinstance(target, FloatType) and source.width < target.width else None
    if not isinstance(source, IntegerType):
        return None
    if isinstance(target, IntegerType):
        return arith.ExtSIOp if source.width < target.width and target.signedness == "signless" else None
    return arith.SIToFPOp if isinstance(target, FloatType) else None


def verify_kind(op: Operation, kind: str, element_type: Type) -> None:
    if kind not in combiners(element_type):
        raise op.error(f"cannot combine values of type {element_type} with <{kind}>")
