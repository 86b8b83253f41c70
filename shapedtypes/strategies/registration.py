"""Tells `st.from_type` how to draw our types, with the element type that an annotation names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, get_args

from hypothesis import strategies as st

from ..types.dims import Scalable
from ..types.floats import FORMATS
from ..types.interning import Type
from ..types.scalars import ComplexType, FloatType, IndexType, IntegerType, index
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from .types import element_types, memref_types, ranked_tensor_types, shaped_types, vector_types

_T = TypeVar("_T")
_ONLY = {"integers": False, "floats": False, "indices": False, "complex_numbers": False}
_PLAIN: dict[type, st.SearchStrategy[object]] = {
    IntegerType: element_types(**_ONLY | {"integers": True}),
    FloatType: st.sampled_from([FloatType(name) for name in ("f32", *FORMATS)]),
    ComplexType: element_types(**_ONLY | {"complex_numbers": True}),
    IndexType: st.just(index),
    Scalable: st.integers(1, 16).map(Scalable),
}


def _generic(strategy: Callable[..., st.SearchStrategy[_T]]) -> Callable[[object], st.SearchStrategy[_T]]:
    def resolve(annotation: object) -> st.SearchStrategy[_T]:
        (element,) = get_args(annotation) or (Type,)
        is_open = element in (Type, Any) or not (isinstance(element, type) or get_args(element))
        return strategy() if is_open else strategy(element_type=st.from_type(element))

    return resolve


for _class, _strategy in _PLAIN.items():
    st.register_type_strategy(_class, _strategy)
st.register_type_strategy(RankedTensorType, _generic(ranked_tensor_types))
st.register_type_strategy(VectorType, _generic(vector_types))
st.register_type_strategy(MemRefType, _generic(memref_types))
st.register_type_strategy(ShapedType, _generic(shaped_types))
st.register_type_strategy(Type, element_types() | shaped_types())
