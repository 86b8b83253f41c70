"""Tells `st.from_type` how to draw our types, with the element type and the rank that an annotation names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin

from hypothesis import strategies as st

from ..types.bounds import BoundsEncoding
from ..types.dims import Scalable
from ..types.floats import FORMATS
from ..types.interning import Type
from ..types.quantized import UniformQuantizedType
from ..types.scalars import ComplexType, FloatType, IndexType, IntegerType, index
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from ..types.sparse import SparseEncoding
from .parts import bounds_encodings, quantized_types, sparse_encodings
from .types import element_types, memref_types, ranked_tensor_types, shaped_types, shapes, vector_types

_ONLY = {"integers": False, "floats": False, "indices": False, "complex_numbers": False}
_PLAIN: dict[type, st.SearchStrategy[object]] = {
    IntegerType: element_types(**_ONLY | {"integers": True}),
    FloatType: st.sampled_from([FloatType(name) for name in ("f32", *FORMATS)]),
    ComplexType: element_types(**_ONLY | {"complex_numbers": True}),
    IndexType: st.just(index),
    Scalable: st.integers(1, 16).map(Scalable),
    UniformQuantizedType: quantized_types(()),  # one scale, which fits any shape
    BoundsEncoding: shapes(min_rank=1).flatmap(bounds_encodings),
    SparseEncoding: shapes(min_rank=1).flatmap(sparse_encodings),
}


def _generic(strategy: Callable[..., st.SearchStrategy[ShapedType]]) -> Callable[[object], st.SearchStrategy[Any]]:
    def of_rank(element: Any, rank: int | None) -> st.SearchStrategy[ShapedType]:
        ranks = {} if rank is None else {"min_rank": rank, "max_rank": rank}
        if element is UniformQuantizedType and strategy in (ranked_tensor_types, shaped_types):
            return ranked_tensor_types(min_rank=rank or 0, max_rank=rank).flatmap(_quantized)
        is_open = element in (Type, Any) or not (isinstance(element, type) or get_args(element))
        return strategy(**ranks) if is_open else strategy(**ranks, element_type=st.from_type(element))

    def resolve(annotation: object) -> st.SearchStrategy[ShapedType]:
        element, *rest = get_args(annotation) or (Type,)
        ranks = _literals(rest[0]) if rest else []
        return st.one_of([of_rank(element, rank) for rank in ranks]) if ranks else of_rank(element, None)

    return resolve


def _literals(annotation: object) -> list[int]:
    """The ranks in `Literal[2, 3]` or in a union of literals. `int` has none."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    members = [_literals(member) for member in get_args(annotation)]
    return [rank for ranks in members for rank in ranks] if all(members) else []


def _quantized(tensor: RankedTensorType) -> st.SearchStrategy[RankedTensorType]:
    return quantized_types(tensor.shape).map(lambda element: RankedTensorType(tensor.shape, element, tensor.encoding))


for _class, _strategy in _PLAIN.items():
    st.register_type_strategy(_class, _strategy)
st.register_type_strategy(RankedTensorType, _generic(ranked_tensor_types))
st.register_type_strategy(VectorType, _generic(vector_types))
st.register_type_strategy(MemRefType, _generic(memref_types))
st.register_type_strategy(ShapedType, _generic(shaped_types))
st.register_type_strategy(Type, element_types() | shaped_types())
