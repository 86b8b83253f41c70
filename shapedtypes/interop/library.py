"""What it takes to read and write the values of another library."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from ..types.dims import DYNAMIC, Dim, Scalable
from ..types.errors import InvalidTypeError
from ..types.facade import parse_attribute, parse_type
from ..types.interning import Attribute, Type
from ..types.layouts import Layout, may_be_layout
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp

Foreign: TypeAlias = Any
"""An object of a library that is not imported, and so has no static type here."""
Ours: TypeAlias = Type | Attribute

DYNAMIC_SIZE = -(2**63)
"""What both libraries have for `?`."""
RECENT = 1024
"""How many types a cache holds. One that holds none of a library's objects keeps none of its contexts alive."""


class Library:
    """One library, in one of its contexts, for one conversion or one builder.

    Shaped and scalar types are converted by their fields, and all else through its text. Whatever was read is written
    back as the very object that it came from, so a builder's result shares the parts that it left alone.
    """

    __slots__ = ("context", "known")
    name: ClassVar[str]
    readers: ClassVar[Mapping[type, Callable[[Foreign, Foreign], Ours]]]
    """For each of its classes that is read by its fields, the method that does so."""
    context: Foreign
    known: dict[Ours, Foreign]

    def read(self, theirs: Foreign) -> Ours:
        reader = self.readers.get(type(theirs))
        if reader is not None:
            ours = reader(self, theirs)
        else:
            ours = parse_type(str(theirs)) if self.is_type(theirs) else parse_attribute(str(theirs))
        self.known[ours] = theirs
        return ours

    def write(self, ours: Ours | None) -> Foreign:
        if ours is None:
            return None
        theirs = self.known.get(ours)
        if theirs is not None:
            return theirs
        try:
            if type(ours) is RankedTensorType:
                return self.write_tensor(ours)
            if type(ours) is VectorType:
                return self.write_vector(ours)
            # Only the library can tell whether a lone attribute is a layout, as its parser does.
            if type(ours) is MemRefType and not may_be_layout(ours.layout, ours.memory_space):
                return self.write_memref(ours)
            return self.write_other(ours)
        except self.errors() as error:
            raise InvalidTypeError(f"{self.name} cannot make {ours}: {error}") from error

    def read_argument(self, theirs: Foreign) -> Ours | int | None:
        """What a builder's call is given, which may also be the library's way to say a size, or none."""
        return self.read(theirs)

    def can_use_values_of(self, other: Library) -> bool:
        return type(other) is type(self) and other.context == self.context

    def is_type(self, theirs: Foreign) -> bool:
        raise NotImplementedError

    def has_own_layout(self, memref: Foreign) -> bool:
        """Whether the layout of a memref type is one of some dialect's."""
        raise NotImplementedError

    def errors(self) -> tuple[type[Exception], ...]:
        """What it raises for a value or a text that it refuses."""
        raise NotImplementedError

    def parse(self, text: str, *, is_type: bool) -> Foreign:
        raise NotImplementedError

    def write_other(self, ours: Ours) -> Foreign:
        return self.parse(str(ours), is_type=isinstance(ours, Type))

    def write_tensor(self, ours: RankedTensorType) -> Foreign:
        raise NotImplementedError

    def write_vector(self, ours: VectorType) -> Foreign:
        raise NotImplementedError

    def write_memref(self, ours: MemRefType) -> Foreign:
        raise NotImplementedError

    def is_module(self, theirs: Foreign) -> bool:
        """False for a type or an attribute. Raises `TypeError` for anything else."""
        raise NotImplementedError

    def read_module(self, theirs: Foreign) -> ModuleOp:
        from ..syntax import parse_module

        return parse_module(self.module_text(theirs), f"<a module of {self.name}>")

    def write_module(self, ours: ModuleOp) -> Foreign:
        from ..ir import IRError
        from ..syntax.files import Style, print_pieces

        style = Style(generic=True, local_scope=True, debug_info=True)
        try:
            return self.parse_module("".join(print_pieces(ours, style, portable=True)))
        except self.errors() as error:
            raise IRError(f"{self.name} refuses the module: {error}") from error

    def module_text(self, theirs: Foreign) -> str:
        """A module in generic form, with its locations and resources."""
        raise NotImplementedError

    def parse_module(self, text: str) -> Foreign:
        raise NotImplementedError


def always(ours: Type) -> Callable[[Foreign, Foreign], Type]:
    """The reader of a class that has one value."""
    return lambda library, theirs: ours


def our_sizes(sizes: tuple[int, ...]) -> list[Dim]:
    return [DYNAMIC if size == DYNAMIC_SIZE else size for size in sizes]


@lru_cache(RECENT)
def their_sizes(type: ShapedType) -> list[int]:
    """The cache also keeps the type, which nothing else may hold, from being made anew for each result."""
    return [
        DYNAMIC_SIZE if size is DYNAMIC else size.base if isinstance(size, Scalable) else size for size in type.shape
    ]


@lru_cache(RECENT)
def tensor_type(sizes: tuple[int, ...], element_type: Type, encoding: Ours | None) -> RankedTensorType:
    return RankedTensorType(our_sizes(sizes), element_type, encoding)


@lru_cache(RECENT)
def vector_type(sizes: tuple[int, ...], element_type: Type, scalable: tuple[bool, ...]) -> VectorType:
    pairs = zip(sizes, scalable, strict=True)
    return VectorType([Scalable(size) if is_scalable else size for size, is_scalable in pairs], element_type)


@lru_cache(RECENT)
def memref_type(sizes: tuple[int, ...], element_type: Type, layout: Layout | None, space: Ours | None) -> MemRefType:
    return MemRefType(our_sizes(sizes), element_type, layout, space)
