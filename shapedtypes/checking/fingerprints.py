"""Arithmetic on fingerprints: a random number for each expression, which is the same if its rules make two the same.

Any op may always be taken for an unknown function of its operands. Each further rule here must hold for every value,
NaN and poison among them, apart from the order of reductions and the fusing of multiply-adds.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..dialects import arith, math
from ..dialects.arith.families import ElementwiseOp, PartialOp
from ..dialects.arith.kinds import KINDS, Combiner
from ..interpreter.data import Array, Data, Symbolic, any_poison, any_symbolic, scalar_of
from ..ir import COMMUTATIVE
from ..types.interning import Type
from ..types.scalars import FloatType
from .field import Field
from .programs import flags_of
from .rounding import Flagged

_FLAG_PROPERTIES = "fastmath", "overflowFlags", "isExact"
_SHOW_THE_SIGN_OF_ZERO = (
    *(arith.DivFOp, arith.ScalingExtFOp, arith.ScalingTruncFOp),
    *(math.Atan2Op, math.CopySignOp, math.FPowIOp, math.PowFOp, math.RsqrtOp),
)


class Rules(NamedTuple):
    """Choices that are each sound. A rewrite may be provable under one, and not under another."""

    keeps_flags: bool = True
    """Without it, flags such as `nsw` are ignored, which is sound for the original only."""
    folds_floats: bool = True
    """Whether sums and products of constants are worked out, so that they can be folded, but not reordered."""
    drops_identities: bool = False
    """Whether an operand that is all ones is dropped from a product, and the like."""
    merges_zeros: bool = False
    """Whether 0.0 is -0.0, and so adds nothing. It is sound unless the run `has_lost_signs`."""


class _Rule(NamedTuple):
    kind: str | None
    """The kind of reduction, or "fma"; None for an unknown function."""
    key: str
    type: Type


class Fingerprints(Flagged):
    """Data that depends on no input keeps its values, until it meets data that does."""

    def __init__(self, field: Field, rules: Rules) -> None:
        self.field, self.rules = field, rules
        self.constant = Symbolic(self.encode)
        self.has_lost_signs = False
        """Whether zeros were merged, and an op may have turned the sign of one into more, as `1 / x` does."""
        self.required_depth = 0
        """The length of the longest chain of ops behind one of the `requirements`."""
        self._required: list[Array] = []
        self._rules: dict[ElementwiseOp, _Rule] = {}

    def argument(self, position: int, shape: tuple[int, ...]) -> Data:
        return Data(self.field.random(f"argument {position}", shape), None, Symbolic(self.encode, 1 << position))

    def requirements(self) -> Array:
        """The fingerprints of the conditions that must hold for the run to be defined."""
        return np.unique(np.concatenate([np.zeros(0, np.int32), *self._required]))

    def encode(self, values: Array) -> Array:
        """A hash of each element's bits, and 0 for the one value that adds nothing to any sum."""
        given, prime = _compact(values), self.field.prime
        if given.dtype.kind == "c":
            found = self.field.hash("complex", self.encode(given.real), self.encode(given.imag))
        else:
            is_float = given.dtype.kind not in "iubO"
            bits = given if given.dtype.hasobject else given.view(f"u{given.itemsize}").astype(np.uint64)
            found = self.field.hash("constant", np.asarray(bits % prime, np.int64))
            is_zero = (given == 0) & np.signbit(given) if is_float and not self.rules.merges_zeros else given == 0
            found = np.where(is_zero, np.int32(0), found)
        return found if found.shape == values.shape else np.broadcast_to(found, values.shape)

    def compute(self, op: ElementwiseOp, operands: Sequence[Data], shape: tuple[int, ...]) -> list[Data]:
        kind, key, type = self._rules.get(op) or self._rule(op)
        symbolic = self._symbolic(operands, type if kind is not None else None)
        if symbolic is None:
            return super().compute(op, operands, shape)
        _check_has_rule(op, operands, symbolic)
        if self.rules.merges_zeros and isinstance(op, _SHOW_THE_SIGN_OF_ZERO):
            divisor = operands[-1]
            is_safe = isinstance(op, arith.DivFOp) and divisor.symbolic is None and divisor.values.all()
            self.has_lost_signs |= not is_safe
        field, poison = self.field, any_poison(operands, shape)
        arrays = [_compact(data.encoded(symbolic)) for data in operands]
        depth = symbolic.depth + (kind != "add")
        kept = self._past_identity(op, operands) if self.rules.drops_identities else None
        if kept is not None:
            results = [arrays[kept]]
        elif kind == "add":
            results = [field.add(*arrays)]
        elif kind == "mul":
            results = [field.multiply(key, *arrays)]
        elif kind == "fma":
            results = [field.add(field.multiply(key, *arrays[:2]), arrays[2])]
            depth = max(_depth(operands[0]) + 1, _depth(operands[1]) + 1, _depth(operands[2]))
        elif kind is not None and isinstance(op, Combiner):
            results = [field.combine(key, arrays[0], arrays[1], self._neutral(op, type))]
        else:
            results = [field.hash(f"{key} {n}", *arrays) for n in range(len(op.results))]
        symbolic = Symbolic(symbolic.encode, symbolic.arguments, depth)
        return [
            Data(part if part.shape == shape else np.broadcast_to(part, shape), poison, symbolic) for part in results
        ]

    def select(self, condition: Data, then: Data, otherwise: Data, shape: tuple[int, ...]) -> Data:
        """An arm that is poison may not be the one picked, so it is part of the expression, and masks nothing."""
        symbolic = any_symbolic([condition, then, otherwise])
        if condition.symbolic is None or symbolic is None:
            return super().select(condition, then, otherwise, shape)
        arms = [_compact(data.encoded(symbolic)) for data in (then, otherwise)]
        for n, data in enumerate((then, otherwise)):
            if data.poison is not None:
                arms[n] = np.where(data.poison, self.field.random("poison", ()), arms[n])
        found = np.broadcast_to(self.field.hash("select", _compact(condition.elements), *arms), shape)
        return Data(found, any_poison([condition], shape), symbolic._replace(depth=symbolic.depth + 1))

    def require(self, condition: Data, message: str) -> None:
        if condition.symbolic is None or condition.has_poison:
            return super().require(condition, message)
        self._require(condition.elements, condition.symbolic)
        return None

    def _require(self, conditions: Array, symbolic: Symbolic) -> None:
        self._required.append(np.unique(_compact(conditions)))
        self.required_depth = max(self.required_depth, symbolic.depth + 1)

    def gather(self, source: Data, indices: Sequence[Data]) -> Data:
        """A look-up along one dim is an unknown function of the index, and of all that it could find, in order."""
        unknown, symbolic = [dim for dim, at in enumerate(indices) if at.symbolic], any_symbolic([source, *indices])
        if len(unknown) != 1 or symbolic is None or any(data.has_poison for data in (source, *indices)):
            return super().gather(source, indices)
        field, (dim,) = self.field, unknown
        rows, at = np.moveaxis(source.encoded(symbolic), dim, -1), _compact(indices[dim].elements)
        entries = field.hash("entry", rows, field.random("position", rows.shape[-1:]))
        tables = Data(field.reduced(entries.sum(-1, np.int64)))
        table = super().gather(tables, [*indices[:dim], *indices[dim + 1 :]]).values
        self._require(field.hash(f"below {rows.shape[-1]}", at), symbolic)
        shape = np.broadcast_shapes(*[data.shape for data in indices])
        found = np.broadcast_to(field.hash("look-up", table, at), shape)
        return Data(found, None, symbolic._replace(depth=symbolic.depth + 2))

    def reduce(self, combine: ElementwiseOp, terms: Data, *, in_order: bool = False) -> Data:
        kind, key, type = self._rule(combine)
        symbolic = self._symbolic([terms], type)
        if symbolic is None:
            return super().reduce(combine, terms, in_order=in_order)
        if kind is None or not isinstance(combine, Combiner):
            raise symbolic.refusal()  # its flags hold for an order of the terms that is not fixed
        if kind == "mul":  # products do not regroup, so one order must serve all ops
            rows = [terms.moved(itemgetter(n)) for n in range(terms.shape[0])]
            return reduce(lambda a, b: self.compute(combine, [a, b], a.shape)[0], rows)
        poison = None if terms.poison is None else np.asarray(terms.poison.any(0))
        if kind == "add":
            return Data(self.field.reduced(terms.encoded(symbolic).sum(0, np.int64)).astype(np.int32), poison, symbolic)
        total = self.field.combine_all(key, terms.encoded(symbolic), self._neutral(combine, type))
        return Data(total, poison, symbolic._replace(depth=symbolic.depth + 1))

    def _neutral(self, op: Combiner, type: Type) -> Array:
        return self.encode(Data.of(op.neutral_element(type), type).values)

    def matmul(self, type: Type, a: Data, b: Data) -> Data:
        symbolic = self._symbolic([a, b], type)
        if symbolic is None:
            return super().matmul(type, a, b)
        found = self.field.matmul(f"mul {type}", a.encoded(symbolic), b.encoded(symbolic))
        return Data(found, None, symbolic._replace(depth=symbolic.depth + 1))

    def _symbolic(self, operands: Sequence[Data], reduced: Type | None) -> Symbolic | None:
        """None if the op is to be worked out. `reduced` is its type, if it is one that reductions are made of."""
        found = any_symbolic(operands)
        if found is None and not self.rules.folds_floats and isinstance(reduced, FloatType):
            return self.constant
        return found

    def _rule(self, op: ElementwiseOp) -> _Rule:
        """An op with flags is an unknown function: with `nsw`, the order of a sum decides whether it is poison."""
        element = scalar_of(op.results[0].type)
        flags = sorted(flags_of(op)) if self.rules.keeps_flags else []
        kind = "fma" if isinstance(op, math.FmaOp) else KINDS.get(type(op)) if isinstance(op, Combiner) else None
        if kind is not None and not flags:
            rule = _Rule(kind, f"{'mul' if kind == 'fma' else kind} {element}", element)
        else:
            types = [str(scalar_of(value.type)) for value in (*op.operands, *op.results)]
            properties = sorted(
                (key, str(found)) for key, found in op.properties.items() if key not in _FLAG_PROPERTIES
            )
            rule = _Rule(None, f"{op.name} {types} {properties} {flags}", element)
        return self._rules.setdefault(op, rule)

    def _past_identity(self, op: ElementwiseOp, operands: Sequence[Data]) -> int | None:
        """The operand that is the result, if the other is all the op's neutral element."""
        if not isinstance(op, Combiner) or (self.rules.keeps_flags and flags_of(op)):
            return None
        try:
            neutral = Data.of(op.neutral_element(op.result.type), op.result.type)
        except ValueError:
            return None
        for kept, other in (0, 1), (1, 0):
            known = operands[other]
            if known.symbolic is None and (other == 1 or COMMUTATIVE in op.traits):
                values = _compact(known.values)
                if values.tobytes() == neutral.values.tobytes() * values.size:
                    return kept
        return None


def _check_has_rule(op: ElementwiseOp, operands: Sequence[Data], symbolic: Symbolic) -> None:
    """A bitcast shows the bits of a NaN. A division may be undefined, even if nothing uses its result."""
    if isinstance(op, arith.BitcastOp):
        raise symbolic.refusal()
    if isinstance(op, PartialOp):
        divisor = operands[1]
        if divisor.has_poison or divisor.values.dtype == bool or (divisor.values <= 0).any():  # `true` is -1
            raise symbolic.refusal()


def _depth(data: Data) -> int:
    return 0 if data.symbolic is None else data.symbolic.depth


def _compact(array: Array) -> Array:
    """With size 1 in each dim along which it only repeats."""
    if 0 not in array.strides:
        return array
    return array[tuple([slice(None) if stride else slice(1) for stride in array.strides])]
