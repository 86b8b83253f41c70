from shapedtypes.types.interning import Type
from shapedtypes.types.shaped.base import ShapedType as ShapedType
from shapedtypes.types.shaped.memrefs import MemRefType as MemRefType
from shapedtypes.types.shaped.memrefs import UnrankedMemRefType as UnrankedMemRefType
from shapedtypes.types.shaped.tensors import RankedTensorType as RankedTensorType
from shapedtypes.types.shaped.tensors import UnrankedTensorType as UnrankedTensorType
from shapedtypes.types.shaped.vectors import VectorType as VectorType
def element_type_of(type: Type) -> Type: ...
def with_element_type(type: Type, element_type: Type) -> Type: ...
