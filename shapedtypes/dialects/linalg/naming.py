"""Finding the named op that has given maps, iterators and body.

Each class proposes the fields that might give it those maps, in `indexings`. A proposal counts only if its maps are
the same up to the order of the loops, and its body computes the same, so a wrong one does no harm.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from ...ir import COMMUTATIVE, Operation, Region, Value
from ...ir.caching import remembered
from ...types.maps import AffineMap
from .named import NamedOp
from .structured import Maps, StructuredOp, iterator_types

_CARRIED = "cast", "kind"  # the fields on which an implied body depends


class Naming(NamedTuple):
    """A class of op, its fields other than operands and body, and whether it takes two inputs in the other order."""

    cls: type[StructuredOp]
    fields: Mapping[str, object]
    swaps: bool

    def make(self, inputs: Sequence[Value], inits: Sequence[Value], body: Region, like: Operation) -> StructuredOp:
        """The op, with the attributes of `like`. It takes `body` for its own unless its name implies one."""
        own_body = {} if issubclass(self.cls, NamedOp) else {"body": body}
        operands = self.cls.operand_fields(inputs[::-1] if self.swaps else inputs, inits)
        kind: Callable[..., StructuredOp] = self.cls
        return kind(**operands, **self.fields, **own_body, attributes=like.attributes)


def find_named(
    maps: Maps, iterators: Sequence[str], body: Region, *, among: tuple[type[StructuredOp], ...], like: Operation
) -> Naming | None:
    """The first op that means this, of the classes `among` and their subclasses, that can hold `like`'s attributes."""
    if tuple(iterators) != iterator_types(maps[-1]):
        return None
    for cls, fields, swaps in _namings(maps, among):
        if not cls.property_names.isdisjoint(like.attributes):
            continue
        carried = {
            key: like.properties[key] for key in _CARRIED if key in cls.property_names and key in like.properties
        }
        if issubclass(cls, NamedOp):
            *inputs, init = body.block.argument_types
            implied = cls.body_for((*inputs[:: -1 if swaps else 1], init), carried)
            if isinstance(implied, str) or not _compute_the_same(body, implied, swaps):
                continue
        return Naming(cls, {**fields, **{key: getattr(like, key) for key in carried}}, swaps)
    return None


@remembered
def _namings(maps: Maps, among: tuple[type[StructuredOp], ...]) -> list[Naming]:
    """The ops that have these maps, whatever they compute. One that takes the inputs as they are comes first."""
    orders = {False: maps, True: (maps[1], maps[0], maps[2])} if len(maps) == 3 else {False: maps}
    return [
        Naming(cls, fields, swaps)
        for family in among
        for swaps, given in orders.items()
        for cls in family.named_kinds()
        if issubclass(cls, NamedOp) or not swaps
        for fields, own in cls.indexings(given)
        if own == given or (issubclass(cls, NamedOp) and _form(own) == _form(given))  # a user's body may count loops
    ]


def _form(maps: Maps) -> list[Hashable]:
    """What is left of some maps without the order of their loops."""
    loops = [loop for indexing in maps for loop in indexing.positions if loop is not None]
    numbers = {loop: number for number, loop in enumerate(dict.fromkeys(loops))}
    return [tuple(_indices(indexing, numbers)) for indexing in maps]


def _indices(indexing: AffineMap, numbers: Mapping[int, int]) -> list[Hashable]:
    sums = [expr.linear_terms() for expr in indexing.results]
    return [terms and (frozenset((numbers.get(loop), n) for loop, n in terms[0].items()), terms[1]) for terms in sums]


def _compute_the_same(given: Region, implied: Region, swaps: bool) -> bool:
    """Whether two bodies are the same op for op, up to the order of their ops and to `a + b == b + a`."""
    if given is implied and not swaps:
        return True
    *inputs, init = implied.block.arguments
    twins = dict(zip(given.block.arguments, (*inputs[:: -1 if swaps else 1], init), strict=True))

    def same_value(left: Value, right: Value) -> bool:
        if left.producer is None or right.producer is None or left.block is not given.block:
            return twins.get(left) is right
        return same_op(left.producer, right.producer)

    def same_op(left: Operation, right: Operation) -> bool:
        first, second = ((op.name, op.result_types, op.properties, op.attributes, op.regions) for op in (left, right))
        if first != second or len(left.operands) != len(right.operands):
            return False
        orders = [right.operands, right.operands[::-1]] if COMMUTATIVE in left.traits else [right.operands]
        return any(all(map(same_value, left.operands, order)) for order in orders)

    has_no_more = len(list(given.block)) == len(list(implied.block))
    return has_no_more and same_op(given.block.terminator, implied.block.terminator)
