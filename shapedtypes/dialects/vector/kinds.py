"""The combining kinds of reductions and contractions, and the arith op that each stands for."""

from __future__ import annotations

from collections.abc import Mapping

from ...ir import Operation
from ...syntax.codecs import Enum
from ...types.interning import Type
from ...types.scalars import FloatType, IndexType, IntegerType
from .. import arith
from ..arith.families import FloatBinaryOp, IntegerBinaryOp

_ON_INTEGERS: dict[str, type[IntegerBinaryOp]] = {
    "add": arith.AddIOp,
    "mul": arith.MulIOp,
    "minui": arith.MinUIOp,
    "minsi": arith.MinSIOp,
    "maxui": arith.MaxUIOp,
    "maxsi": arith.MaxSIOp,
    "and": arith.AndIOp,
    "or": arith.OrIOp,
    "xor": arith.XOrIOp,
}
_ON_FLOATS: dict[str, type[FloatBinaryOp]] = {
    "add": arith.AddFOp,
    "mul": arith.MulFOp,
    "minnumf": arith.MinNumFOp,
    "maxnumf": arith.MaxNumFOp,
    "minimumf": arith.MinimumFOp,
    "maximumf": arith.MaximumFOp,
}
KIND = Enum("vector.kind", _ON_INTEGERS | _ON_FLOATS)


def combiners(element_type: Type) -> Mapping[str, type[IntegerBinaryOp | FloatBinaryOp]]:
    """The kinds that can combine values of a type, each with its op."""
    if isinstance(element_type, FloatType):
        return _ON_FLOATS
    return _ON_INTEGERS if isinstance(element_type, IntegerType | IndexType) else {}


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
