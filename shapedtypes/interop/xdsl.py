"""xDSL, whose types are plain values that belong to no context."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from io import StringIO
from itertools import chain, count
from types import ModuleType
from typing import ClassVar

from ..types.dims import DYNAMIC, Scalable
from ..types.floats import FORMATS
from ..types.layouts import StridedLayout
from ..types.scalars import FloatType, IndexType, IntegerType, index
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from .library import RECENT, Foreign, Library, Ours, always, memref_type, tensor_type, their_sizes, vector_type

_BLOB = re.compile(r'(?<=\s)([\w$.]+): "(0x\w*)"')
_NUMBERS = IntegerType, FloatType, IndexType


class Xdsl(Library):
    """`context` is what stands for the library: a `Context`, or a value or an op that shows the user's dialects."""

    __slots__ = ()
    name = "xDSL"
    builtin: ClassVar[ModuleType]
    floats: ClassVar[Mapping[FloatType, type]]

    def __init__(self, like: Foreign) -> None:
        self.context, self.known = like, {}

    @staticmethod
    def loaded() -> type[Xdsl]:
        """The class, ready for use. It is asked for once one of xDSL's objects is seen."""
        builtin = Xdsl.builtin = import_module("xdsl.dialects.builtin")
        classes = [found for found in vars(builtin).values() if isinstance(found, type)]
        names = {found: getattr(found, "name", None) for found in classes}
        Xdsl.floats = {FloatType(name): found for found, name in names.items() if name in FORMATS}
        Xdsl.readers = {
            builtin.TensorType: Xdsl._read_tensor,
            builtin.VectorType: Xdsl._read_vector,
            builtin.MemRefType: Xdsl._read_memref,
            builtin.IntegerType: Xdsl._read_integer,
            builtin.StridedLayoutAttr: Xdsl._read_strides,
            builtin.IndexType: always(index),
            **{found: always(ours) for ours, found in Xdsl.floats.items()},
        }
        return Xdsl

    def _read_optional(self, theirs: Foreign) -> Ours | None:
        return None if type(theirs) is self.builtin.NoneAttr else self.read(theirs)

    def _read_tensor(self, theirs: Foreign) -> RankedTensorType:
        return tensor_type(_sizes(theirs), self.read(theirs.element_type), self._read_optional(theirs.encoding))

    def _read_vector(self, theirs: Foreign) -> VectorType:
        return vector_type(_sizes(theirs), self.read(theirs.element_type), tuple(theirs.get_scalable_dims()))

    def _read_memref(self, theirs: Foreign) -> MemRefType:
        layout, space = self._read_optional(theirs.layout), self._read_optional(theirs.memory_space)
        return memref_type(_sizes(theirs), self.read(theirs.element_type), layout, space)

    def _read_strides(self, theirs: Foreign) -> StridedLayout:
        *strides, offset = [getattr(entry, "data", DYNAMIC) for entry in (*theirs.strides.data, theirs.offset)]
        return StridedLayout(strides, offset)

    def _read_integer(self, theirs: Foreign) -> IntegerType:
        return IntegerType(theirs.width.data, theirs.signedness.data.name.lower())

    def read_argument(self, theirs: Foreign) -> Ours | int | None:
        return int(theirs.data) if type(theirs) is self.builtin.IntAttr else self._read_optional(theirs)

    def can_use_values_of(self, other: Library) -> bool:
        return isinstance(other, Xdsl)

    def is_type(self, theirs: Foreign) -> bool:
        return isinstance(theirs, self.builtin.TypeAttribute)

    def has_own_layout(self, memref: Foreign) -> bool:
        return type(memref.layout) not in (
            self.builtin.NoneAttr,
            self.builtin.StridedLayoutAttr,
            self.builtin.AffineMapAttr,
        )

    def errors(self) -> tuple[type[Exception], ...]:
        exceptions = import_module("xdsl.utils.exceptions")
        return exceptions.ParseError, exceptions.DiagnosticException

    def parse(self, text: str, *, is_type: bool) -> Foreign:
        return self._parser(text).parse_type() if is_type else self._parser(text).parse_attribute()

    def write(self, ours: Ours | None) -> Foreign:
        is_plain = isinstance(ours, ShapedType) and isinstance(ours.element_type, _NUMBERS)
        if is_plain and getattr(ours, "encoding", None) is None and getattr(ours, "memory_space", None) is None:
            return _plain(ours)
        return super().write(ours)

    def write_tensor(self, ours: RankedTensorType) -> Foreign:
        return self.builtin.TensorType(self.write(ours.element_type), their_sizes(ours), self._optional(ours.encoding))

    def write_vector(self, ours: VectorType) -> Foreign:
        flags = [self.builtin.BoolAttr.from_bool(type(size) is Scalable) for size in ours.shape]
        return self.builtin.VectorType(self.write(ours.element_type), their_sizes(ours), self.builtin.ArrayAttr(flags))

    def write_memref(self, ours: MemRefType) -> Foreign:
        layout, space = self._optional(ours.layout), self._optional(ours.memory_space)
        return self.builtin.MemRefType(self.write(ours.element_type), their_sizes(ours), layout, space)

    def write_other(self, ours: Ours) -> Foreign:
        if isinstance(ours, IntegerType):
            return self.builtin.IntegerType(ours.width, self.builtin.Signedness[ours.signedness.upper()])
        if isinstance(ours, FloatType) and ours in self.floats:
            return self.floats[ours]()
        if isinstance(ours, StridedLayout):
            *strides, offset = [None if entry is DYNAMIC else entry for entry in (*ours.strides, ours.offset)]
            return self.builtin.StridedLayoutAttr(strides, offset)
        return self.builtin.IndexType() if ours is index else super().write_other(ours)

    def _optional(self, ours: Ours | None) -> Foreign:
        return self.builtin.NoneAttr() if ours is None else self.write(ours)

    def is_module(self, theirs: Foreign) -> bool:
        if not isinstance(theirs, self.builtin.Attribute | self.builtin.ModuleOp):
            raise TypeError(f"expected a type, an attribute or a whole module, not a {type(theirs).__name__}")
        return isinstance(theirs, self.builtin.ModuleOp)

    def module_text(self, theirs: Foreign) -> str:
        text = StringIO()
        printer = import_module("xdsl.printer").Printer(text, print_generic_format=True, print_debuginfo=True)
        printer.print_op(theirs)
        printer.print_metadata(self._parsing_context().loaded_dialects)
        return text.getvalue()

    def parse_module(self, text: str) -> Foreign:
        text, shared = self._with_free_resource_names(text)
        parser = self._parser(text)
        parser.dialect_resources.update([("builtin", name) for name in shared])
        module = parser.parse_module()
        module.verify()
        for op in module.walk():  # xDSL numbers equal names as it prints, and its `x_1` may then meet ours
            for value in (*op.results, *_arguments(op)):
                value.name_hint = value.name_hint and (re.sub(r"(_\d+)+$", "", value.name_hint) or None)
        return module

    def _with_free_resource_names(self, text: str) -> tuple[str, list[str]]:
        """xDSL has one table of blobs for the process. Reading a name that is in it again loses one of the two blobs.

        So another blob gets another name. Also returns the names of those that are there already.
        """
        from ..syntax.references import renamed

        table = self.builtin.Builtin.get_interface(
            import_module("xdsl.dialect_interfaces.op_asm").OpAsmDialectInterface
        )
        ops, marker, metadata = text.rpartition("\n{-#\n")
        blobs = dict(_BLOB.findall(metadata)) if marker else {}
        names: dict[str, str] = {}
        for name, blob in blobs.items():
            others = (other for n in count() if (other := f"{name}_{n}") not in blobs and other not in names.values())
            names[name] = next(free for free in chain([name], others) if table.lookup(free) in (None, blob))
        metadata = _BLOB.sub(lambda found: f'{names[found[1]]}: "{found[2]}"', metadata) if blobs else metadata
        return renamed(ops, names) + marker + metadata, [
            name for name in names.values() if table.lookup(name) is not None
        ]

    def _parser(self, text: str) -> Foreign:
        return import_module("xdsl.parser").Parser(self._parsing_context(), text)

    def _parsing_context(self) -> Foreign:
        """The user's own, or else one that has the classes that were seen, and then xDSL's dialects."""
        kind = import_module("xdsl.context").Context
        if isinstance(self.context, kind):
            return self.context
        seen = {self._key(part): type(part) for part in self._parts([self.context, *self.known.values()])}
        methods = {
            f"get_optional_{what}": _preferring(seen, what, getattr(kind, f"get_optional_{what}"))
            for what in ("op", "type", "attr")
        }
        context = type("Context", (kind,), methods)(allow_unregistered=True)
        for name, load in import_module("xdsl.dialects").get_all_dialects().items():
            context.register_dialect(name, load)
        context.load_registered_dialect("builtin")
        return context

    def _key(self, part: Foreign) -> tuple[str, str]:
        """What a parser looks its class up by. Each context makes a class of its own for a name that it lacks."""
        if isinstance(part, self.builtin.Operation):
            return "op", part.op_name.data if isinstance(part, self.builtin.UnregisteredOp) else part.name
        name = part.attr_name.data if isinstance(part, self.builtin.UnregisteredAttr) else part.name
        return "type" if self.is_type(part) else "attr", name

    def _parts(self, values: Iterable[Foreign]) -> Iterator[Foreign]:
        """The ops and attributes among these and inside them."""
        for value in values:
            if isinstance(value, self.builtin.Operation):
                for op in value.walk():
                    yield op
                    types = [value.type for value in (*op.results, *_arguments(op))]
                    yield from self._parts([op.attributes, op.properties, types])
            elif isinstance(value, self.builtin.Attribute):
                yield value
                yield from self._parts([value.data] if hasattr(value, "data") else value.parameters)
            elif isinstance(value, tuple | list | Mapping):
                yield from self._parts(value.values() if isinstance(value, Mapping) else value)


def _preferring(
    seen: Mapping[tuple[str, str], type], what: str, look_up: Callable[..., object]
) -> Callable[..., object]:
    return lambda context, name, **options: seen.get((what, name)) or look_up(context, name, **options)


def _arguments(op: Foreign) -> list[Foreign]:
    return [argument for region in op.regions for block in region.blocks for argument in block.args]


def _sizes(theirs: Foreign) -> tuple[int, ...]:
    return tuple([size.data for size in theirs.shape.data])


@lru_cache(RECENT)
def _plain(ours: Ours | None) -> Foreign:
    """A shaped type with no part of any dialect. xDSL takes far longer to make and verify one than a builder does."""
    return Library.write(Xdsl(None), ours)
