"""Where the elements of a tensor will be kept, and in what form.

Two tensors with equal elements are not interchangeable if they differ in that: the op between them is how data gets
into a memory space, or into a sparse format.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..ir import Operation, Value
from ..types.attributes import IntegerAttr
from ..types.interning import Attribute
from ..types.shaped import MemRefType, RankedTensorType, UnrankedMemRefType, UnrankedTensorType, element_type_of
from ._declared import declared_class
from ._edges import CarriesValues

_TENSORS = RankedTensorType, UnrankedTensorType
_BUFFERS = MemRefType, UnrankedMemRefType
_NEAR = 4


class MemorySpaces(dict[Value, Attribute | None]):
    """The memory space that bufferization will give each tensor; None for the default one. It remembers its answers."""

    def __missing__(self, value: Value) -> Attribute | None:
        chain: dict[Value, None] = {}
        link: Value | None = value
        space = None
        while link is not None and link not in chain and space is None:
            chain[link] = None
            if link in self:
                space = self[link]
                break
            space, link = _stated_space(link), storage_of(link)
        self.update(dict.fromkeys(chain, space))
        return space

    def differ(self, first: Value, second: Value) -> bool:
        """Whether they are tensors in two memory spaces."""
        return isinstance(first.type, _TENSORS) and self[first] is not self[second]


def _stated_space(value: Value) -> Attribute | None:
    if isinstance(value.type, _BUFFERS):
        return value.type.memory_space
    space = value.producer.properties.get("memory_space") if value.producer else None
    return None if isinstance(space, IntegerAttr) and space.value == 0 else space


def storage_of(value: Value) -> Value | None:
    """The tensor or buffer that a tensor is a view or an update of.

    Views take one tensor, and ops in destination-passing style, loops included, take their inits last.
    """
    op, block = value.producer, value.block
    if not isinstance(value.type, _TENSORS):
        return None
    if op is not None:
        made = _holding_same(op.results, value)
        given = _holding_same(op.operands, value) or _holding_same(_yielded(op), value)
    elif block is not None and block.parent is not None:
        made, given = _holding_same(block.arguments, value), _holding_same(block.parent.operands, value)
    else:
        return None
    return dict(zip(reversed(made), reversed(given), strict=False)).get(value)


def _holding_same(values: Sequence[Value], like: Value) -> list[Value]:
    element = element_type_of(like.type)
    return [v for v in values if isinstance(v.type, (*_TENSORS, *_BUFFERS)) and v.type.element_type is element]


def _yielded(op: Operation) -> Sequence[Value]:
    end = op.regions[0].blocks[-1].last if op.regions and not op.regions[0].is_empty else None
    return end.operands if end else ()


def is_stored_in(view: Value, earlier: Value) -> bool:
    """Whether a value is known at a glance to lie where an earlier one does, as any but a tensor is."""
    if not isinstance(view.type, _TENSORS):
        return True
    link: Value | None = view
    for _ in range(_NEAR):
        if link is None or link is earlier or _stated_space(link) is not None:
            break
        link = storage_of(link)
    return link is earlier


def is_carried(value: Value) -> bool:
    """Whether a tensor lies in one that a loop around it carries.

    By default, bufferization refuses a loop that does not yield each tensor in the place in which it got it.
    """
    seen: set[Value] = set()
    link: Value | None = value
    while link is not None and link not in seen and isinstance(link.type, _TENSORS):
        owner = link.block.parent if link.producer is None and link.block else None
        if owner is not None and issubclass(declared_class(owner), CarriesValues):
            return True
        seen.add(link)
        link = storage_of(link)
    return False


def loop_needs_copy(source: Value, destination: Value) -> bool:
    """Whether it takes a tensor into one that a loop carries, or saves such a one before it is overwritten.

    The copy must then be a `linalg.copy`, as MLIR folds an identity transpose or a whole insertion away.
    """
    return source is not destination and (is_carried(source) or is_carried(destination))


def encoding_of(value: Value) -> Attribute | None:
    return value.type.encoding if isinstance(value.type, RankedTensorType) else None


def are_stored_alike(first: Value, second: Value) -> bool:
    """Whether two tensors have one encoding and one memory space."""
    return encoding_of(first) is encoding_of(second) and not MemorySpaces().differ(first, second)


def may_become_constant(value: Value) -> bool:
    """A result with an encoding may only if its op takes a constant with that encoding: MLIR has no sparse ones."""
    encoding = encoding_of(value)
    if encoding is None or value.producer is None:
        return True
    return any(given.constant is not None and encoding_of(given) is encoding for given in value.producer.operands)
