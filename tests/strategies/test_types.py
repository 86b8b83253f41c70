from typing import Literal

import numpy as np
import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from shapedtypes import (
    DYNAMIC,
    BoundsEncoding,
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    Scalable,
    ShapedType,
    SparseEncoding,
    StridedLayout,
    UniformQuantizedType,
    VectorType,
    f32,
    parse_type,
    to_dtype,
)
from shapedtypes import strategies as sts

from ..mlir import mlir_each
from ..types.test_peers import drawn


def test_a_few_hundred_draws_reach_the_cases_that_break_transforms():
    types = drawn(sts.shaped_types())
    strided = [t for t in types if isinstance(getattr(t, "layout", None), StridedLayout)]
    reached = {
        "rank 0": any(t.rank == 0 for t in types),
        "all unit": any(t.rank > 1 and len(t.unit_dims) == t.rank for t in types),
        "size 0": any(0 in t.shape for t in types),
        "?": any(DYNAMIC in t.shape for t in types),
        "[1]": any(Scalable(1) in t.shape for t in types),
        "encoding": any(getattr(t, "encoding", None) for t in types),
        "gap": any(t.contiguous_trailing_dims < t.rank and DYNAMIC not in t.strides for t in strided),
        "offset": any(t.offset not in (0, DYNAMIC) for t in strided),
        "memory space": any(getattr(t, "memory_space", None) for t in types),
    }
    assert [case for case, found in reached.items() if not found] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategy", "condition", "smallest"),
    [
        (sts.shaped_types(), lambda t: True, "vector<f32>"),
        (sts.vector_types(), lambda t: t.is_scalable, "vector<[1]xf32>"),
        (sts.ranked_tensor_types(), lambda t: t.rank == 2 and DYNAMIC in t.shape, "tensor<1x?xf32>"),
        (sts.memref_types(), lambda t: t.memory_space, "memref<f32, 1>"),
    ],
)
def test_types_shrink_to_the_smallest_example(strategy, condition, smallest):
    assert str(find(strategy, condition, settings=settings(max_examples=500))) == smallest


@given(
    sts.shaped_types(
        min_rank=2,
        max_rank=3,
        min_size=2,
        max_size=5,
        element_type=f32,
        dynamic=False,
        scalable=False,
        encodings=False,
        layouts=False,
        memory_spaces=False,
    )
)
def test_bounds_and_switches_hold(type):
    assert 2 <= type.rank <= 3 and all(2 <= size <= 5 for size in type.static_shape)
    assert type is type.__class__(type.shape, f32)


@settings(max_examples=30)
@given(
    sts.shaped_types(min_rank=6, min_size=2**62, element_type=st.sampled_from([f32, ComplexType(f32)]))
    | sts.shaped_types(max_size=0)
)
def test_extreme_bounds_still_give_valid_types(type):
    assert parse_type(str(type)) is type


@pytest.mark.parametrize(
    "make",
    [
        lambda: sts.shapes(min_rank=3, max_rank=2),
        lambda: sts.shapes(max_size=-1),
        lambda: sts.memref_types(min_rank="1"),
        lambda: sts.vector_types(min_size=0),
        lambda: sts.vector_types(element_type=ComplexType(f32)),
        lambda: sts.element_types(integers=False, floats=False, indices=False, complex_numbers=False),
        lambda: sts.arrays(parse_type("tensor<2xtf32>")),
        lambda: sts.rank_reductions([1, 2]),
        lambda: sts.rank_reductions(parse_type("tensor<1x2xf32>"), min_dropped=2),
        lambda: sts.rank_reductions(sts.vector_types(), min_dropped=-1),
        lambda: sts.ranked_tensor_types(quantized=True, element_type=f32),
    ],
)
def test_bad_arguments_are_refused_at_the_call(make):
    with pytest.raises(InvalidArgument):
        make()


@pytest.mark.parametrize(
    ("annotation", "kind", "element"),
    [
        (VectorType, VectorType, object),
        (RankedTensorType[FloatType], RankedTensorType, FloatType),
        (MemRefType[IntegerType], MemRefType, IntegerType),
        (ShapedType, ShapedType, object),
        (RankedTensorType[UniformQuantizedType], RankedTensorType, UniformQuantizedType),
    ],
)
def test_from_type_follows_the_annotation(annotation, kind, element):
    types = drawn(st.from_type(annotation), 30)
    assert all(isinstance(t, kind) and isinstance(t.element_type, element) for t in types)
    assert len(set(types)) > 10


@pytest.mark.parametrize("kind", [RankedTensorType, VectorType, MemRefType, ShapedType])
def test_from_type_draws_the_rank_that_is_named(kind):
    types = drawn(st.from_type(kind[FloatType, Literal[4]]), 20)
    assert {(t.rank, type(t.element_type)) for t in types} == {(4, FloatType)}
    assert {t.rank for t in drawn(st.from_type(kind[FloatType, Literal[0, 6]]), 20)} == {0, 6}
    assert len({t.rank for t in drawn(st.from_type(kind[FloatType, int]), 20)}) > 1


FOLLOWING = sts.ranked_tensor_types(quantized=True, bounds=True, sparse=True)


def test_what_names_dims_is_drawn_on_request_and_fits_its_shape():
    matrices = sts.ranked_tensor_types(min_rank=2, max_rank=2, min_size=4, max_size=4, element_type=f32, sparse=True)
    types = drawn(FOLLOWING, 200) + drawn(matrices, 100)
    assert all(parse_type(str(t)) is t for t in types)
    quantized = [t for t in types if isinstance(t.element_type, UniformQuantizedType)]
    sparse = [t for t in types if isinstance(t.encoding, SparseEncoding)]
    forms = {(t.element_type.axis is not None, bool(t.element_type.block_sizes)) for t in quantized}
    assert len(forms) == 3
    assert [word for word in ("singleton", "floordiv", "posWidth") if word not in str(sparse)] == []
    assert any(set(t.encoding.bounds) - {DYNAMIC} for t in types if isinstance(t.encoding, BoundsEncoding))
    uses = [f"func.func @f(%t: {t}) {{ %n = sparse_tensor.number_of_entries %t : {t} return }}" for t in sparse]
    for t in quantized:
        stored = t.builder().set_encoding(None).build()
        real = RankedTensorType(t.shape, t.element_type.expressed_type)
        uses.append(f"func.func @f(%q: {stored}) {{ %r = quant.dcast %q : {stored} to {real} return }}")
    assert [use for use, read in zip(uses, mlir_each(uses), strict=True) if not read] == []


@pytest.mark.slow
@pytest.mark.parametrize("least", [1, 2, 3])
def test_rank_reductions_drop_at_least_what_is_asked(least):
    @settings(max_examples=30, suppress_health_check=[HealthCheck.too_slow])
    @given(sts.rank_reductions(sts.shaped_types() | FOLLOWING, min_dropped=least))
    def holds(reduction):
        assert reduction.original.rank - reduction.reduced.rank == len(reduction.dropped) >= least

    holds()


@pytest.mark.slow
def test_builder_chains_regroup_dims_and_insert_them_among_strides():
    chains = drawn(sts.builder_chains(sts.shaped_types() | FOLLOWING), 120)
    assert all(chain.build().rank >= 0 for chain in chains)
    assert {"split_dim", "merge_dims", "reshape"} <= {call.method for chain in chains for call in chain.calls}
    strided = drawn(sts.builder_chains(parse_type("memref<2x4xf32, strided<[9, 2]>>"), max_calls=1), 100)
    assert any(chain.calls and chain.calls[0].method == "insert_dim" for chain in strided)


@pytest.mark.slow
@given(sts.builder_chains(sts.shaped_types()))
def test_a_builder_chain_builds_and_its_repr_replays_it(chain):
    import shapedtypes

    scope = {
        **vars(shapedtypes),
        **{str(call.args[0]): call.args[0] for call in chain.calls if call.method == "set_element_type"},
    }
    assert eval(repr(chain), scope).build() is chain.build()


@pytest.mark.slow
@given(
    st.data(),
    sts.shaped_types(
        max_rank=3,
        max_size=3,
        element_type=st.sampled_from(list(map(parse_type, ["f32", "i1", "i4", "ui8", "bf16", "f8E4M3FN", "index"]))),
    ),
)
def test_an_array_has_its_types_dtype_sizes_and_strides(data, type):
    array = data.draw(sts.arrays(type, vscale=3))
    assert array.dtype == to_dtype(type.element_type)
    for found, size in zip(array.shape, type.shape, strict=True):
        assert size is DYNAMIC or found == (3 * size.base if isinstance(size, Scalable) else size)
    if isinstance(getattr(type, "layout", None), StridedLayout) and DYNAMIC not in type.strides and array.size:
        assert MemRefType.from_array(array).strides == type.strides


@given(sts.arrays(parse_type("memref<3x2xbf16, strided<[-1, 7]>>"), elements=st.sampled_from([1.5, 2.0])))
def test_an_array_holds_the_elements_that_were_asked_for(array):
    assert set(array.astype(np.float32).flat) <= {1.5, 2.0}


@pytest.mark.parametrize(
    "strategy",
    [
        sts.arrays(sts.shaped_types(max_size=2)),
        sts.reassociations(sts.memref_types()),
        sts.vector_types(element_type=sts.element_types()),
    ],
    ids=range(3),
)
def test_strategies_take_each_others_defaults(strategy):
    assert len(drawn(strategy, 100)) > 20
