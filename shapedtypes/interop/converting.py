"""Types, attributes and whole modules, from another library and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias, TypeVar, overload

from ..types.interning import Attribute, Type
from ..types.naming import on_demand
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from . import kinds
from .finding import library_of

if TYPE_CHECKING:
    import xdsl.dialects.builtin as xdsl_builtin
    import xdsl.ir as xdsl_ir
    from xdsl.context import Context as XdslContext

    from ..dialects.builtin import ModuleOp

    _OfXdsl: TypeAlias = XdslContext | xdsl_ir.Attribute | xdsl_ir.Operation
else:
    ModuleOp = on_demand("shapedtypes.dialects.builtin:ModuleOp")

_Tensor = TypeVar("_Tensor", bound=kinds.BindingsTensor)
_Vector = TypeVar("_Vector", bound=kinds.BindingsVector)
_MemRef = TypeVar("_MemRef", bound=kinds.BindingsMemRef)
_Module = TypeVar("_Module", bound=kinds.BindingsModule)


@overload
def from_foreign(theirs: kinds.Tensor, /) -> RankedTensorType: ...
@overload
def from_foreign(theirs: kinds.Vector, /) -> VectorType: ...
@overload
def from_foreign(theirs: kinds.MemRef, /) -> MemRefType: ...
@overload
def from_foreign(theirs: kinds.Module, /) -> ModuleOp: ...
@overload
def from_foreign(theirs: kinds.TheirValue, /) -> Type | Attribute: ...
def from_foreign(theirs: object, /) -> Type | Attribute | ModuleOp:
    """Our form of a type, an attribute or a module of xDSL or of MLIR's bindings. A module is a verified copy."""
    library = library_of(theirs)
    return library.read_module(theirs) if library.is_module(theirs) else library.read(theirs)


# Where xDSL is not installed, a checker takes its names for `Any`. The bindings' overloads must come first.
@overload
def to_foreign(ours: RankedTensorType, /, *, like: _Tensor) -> _Tensor: ...
@overload
def to_foreign(ours: VectorType, /, *, like: _Vector) -> _Vector: ...
@overload
def to_foreign(ours: MemRefType, /, *, like: _MemRef) -> _MemRef: ...
@overload
def to_foreign(ours: ModuleOp, /, *, like: _Module) -> _Module: ...
@overload
def to_foreign(ours: Type | Attribute | ModuleOp, /, *, like: kinds.BindingsValue | kinds.BindingsModule) -> object: ...
@overload
def to_foreign(ours: RankedTensorType, /, *, like: _OfXdsl) -> xdsl_builtin.TensorType: ...
@overload
def to_foreign(ours: VectorType, /, *, like: _OfXdsl) -> xdsl_builtin.VectorType: ...
@overload
def to_foreign(ours: MemRefType, /, *, like: _OfXdsl) -> xdsl_builtin.MemRefType: ...
@overload
def to_foreign(ours: ModuleOp, /, *, like: _OfXdsl) -> xdsl_builtin.ModuleOp: ...
@overload
def to_foreign(ours: Type | Attribute, /, *, like: _OfXdsl) -> xdsl_ir.Attribute: ...
@overload
def to_foreign(ours: Type | Attribute | ModuleOp, /, *, like: object) -> object: ...
def to_foreign(ours: Type | Attribute | ModuleOp, /, *, like: object) -> object:
    """A type, an attribute or a module of ours, in the library and the context of `like`.

    `like` is a type, an attribute, an op, a module or a context. Raises `InvalidTypeError`, or `IRError` for a module,
    if that library refuses the result.
    """
    library = library_of(like)
    if isinstance(ours, Type | Attribute):
        return library.write(ours)
    from ..dialects import builtin

    if not isinstance(ours, builtin.ModuleOp):
        raise TypeError(f"expected one of shapedtypes' types, attributes or modules, not {ours!r}")
    return library.write_module(ours)
