"""MLIR's Python bindings. Each project that ships them, as jaxlib and IREE do, has a copy with classes of its own."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING, ClassVar

from ..types.dims import DYNAMIC, Scalable
from ..types.floats import FORMATS
from ..types.layouts import StridedLayout
from ..types.scalars import FloatType, IntegerType, index
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from .library import (
    DYNAMIC_SIZE,
    Foreign,
    Library,
    Ours,
    always,
    memref_type,
    our_sizes,
    tensor_type,
    their_sizes,
    vector_type,
)

if TYPE_CHECKING:
    from ..dialects.builtin import ModuleOp


class Bindings(Library):
    """A subclass stands for each copy."""

    __slots__ = ()
    ir: ClassVar[ModuleType]

    def __init__(self, like: Foreign) -> None:
        self.context, self.known = like if type(like) is self.ir.Context else like.context, {}

    @staticmethod
    def copy_in(module: ModuleType) -> type[Bindings]:
        """The class for the copy whose `Context`, `Type` and so on are defined in this module."""

        class Copy(Bindings):
            __slots__ = ()
            name, ir = module.__name__.partition("._mlir_libs")[0], module
            readers = {
                module.RankedTensorType: Bindings._read_tensor,
                module.VectorType: Bindings._read_vector,
                module.MemRefType: Bindings._read_memref,
                module.StridedLayoutAttr: Bindings._read_strides,
                module.IntegerType: Bindings._read_integer,
                module.IndexType: always(index),
                **{
                    getattr(module, f"{name.upper()}Type"): always(FloatType(name))
                    for name in FORMATS
                    if hasattr(module, f"{name.upper()}Type")
                },
            }

        return Copy

    def _read_tensor(self, theirs: Foreign) -> RankedTensorType:
        encoding = theirs.encoding
        encoding = None if encoding is None else self.read(encoding)
        return tensor_type(tuple(theirs.shape), self.read(theirs.element_type), encoding)

    def _read_vector(self, theirs: Foreign) -> VectorType:
        return vector_type(tuple(theirs.shape), self.read(theirs.element_type), tuple(theirs.scalable_dims))

    def _read_memref(self, theirs: Foreign) -> MemRefType:
        layout, space = theirs.layout, theirs.memory_space
        identity = self.ir.AffineMap.get_identity(theirs.rank, self.context)
        is_identity = type(layout) is self.ir.AffineMapAttr and layout.value == identity
        return memref_type(
            tuple(theirs.shape),
            self.read(theirs.element_type),
            None if is_identity else self.read(layout),
            None if space is None else self.read(space),
        )

    def _read_strides(self, theirs: Foreign) -> StridedLayout:
        *strides, offset = our_sizes((*theirs.strides, theirs.offset))
        return StridedLayout(strides, offset)

    def _read_integer(self, theirs: Foreign) -> IntegerType:
        return IntegerType(
            theirs.width, "signless" if theirs.is_signless else "signed" if theirs.is_signed else "unsigned"
        )

    def is_type(self, theirs: Foreign) -> bool:
        return isinstance(theirs, self.ir.Type)

    def has_own_layout(self, memref: Foreign) -> bool:
        return type(self.ir.MemRefType(memref).layout) not in (self.ir.AffineMapAttr, self.ir.StridedLayoutAttr)

    def errors(self) -> tuple[type[Exception], ...]:
        return (self.ir.MLIRError,)

    def parse(self, text: str, *, is_type: bool) -> Foreign:
        return (self.ir.Type if is_type else self.ir.Attribute).parse(text, self.context)

    def write_tensor(self, ours: RankedTensorType) -> Foreign:
        element_type, encoding = self.write(ours.element_type), ours.encoding
        encoding = None if encoding is None else self.write(encoding)
        return self.ir.RankedTensorType.get(their_sizes(ours), element_type, encoding, self._nowhere())

    def write_vector(self, ours: VectorType) -> Foreign:
        element_type, scalable = self.write(ours.element_type), [type(size) is Scalable for size in ours.shape]
        return self.ir.VectorType.get(their_sizes(ours), element_type, scalable=scalable, loc=self._nowhere())

    def write_memref(self, ours: MemRefType) -> Foreign:
        parts = map(self.write, (ours.element_type, ours.layout, ours.memory_space))
        return self.ir.MemRefType.get(their_sizes(ours), *parts, self._nowhere())

    def write_other(self, ours: Ours) -> Foreign:
        if isinstance(ours, StridedLayout):
            *strides, offset = [DYNAMIC_SIZE if entry is DYNAMIC else entry for entry in (*ours.strides, ours.offset)]
            return self.ir.StridedLayoutAttr.get(offset, strides, self.context)
        return super().write_other(ours)

    def _nowhere(self) -> Foreign:
        """A location, which is how a constructor is told its context outside a `with` block."""
        return self.ir.Location.unknown(self.context)

    def is_module(self, theirs: Foreign) -> bool:
        if isinstance(theirs, self.ir.Type | self.ir.Attribute):
            return False
        if getattr(getattr(theirs, "operation", None), "name", None) != "builtin.module":
            raise TypeError(f"expected a type, an attribute or a whole module, not a {type(theirs).__name__}")
        return True

    def read_module(self, theirs: Foreign) -> ModuleOp:
        from ..ir import IRError, verify
        from ..ir.locations import Source
        from ..syntax.versions import read_vouched

        try:
            theirs.operation.verify()
        except self.errors() as error:
            raise IRError(f"{self.name} refuses the module: {error}") from error
        generic = Source(f"<a module of {self.name}>", self.module_text(theirs))
        ours = read_vouched(generic, True, lambda text: self.module_text(self.parse_module(text)))
        verify(ours)
        return ours

    def write_module(self, ours: ModuleOp) -> Foreign:
        from ..syntax.versions import check_properties

        theirs = super().write_module(ours)
        check_properties(ours, self.module_text(theirs), self.name)
        return theirs

    def module_text(self, theirs: Foreign) -> str:
        return str(theirs.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))

    def parse_module(self, text: str) -> Foreign:
        return self.ir.Module.parse(text, self.context)
