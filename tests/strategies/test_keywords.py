import pytest
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from shapedtypes import ComplexType, MemRefType, Scalable, VectorType, f16, f32, i1, i8
from shapedtypes import strategies as sts
from shapedtypes.dialects import linalg, tensor, vector
from shapedtypes.strategies.structured import STRUCTURED
from shapedtypes.testing import assert_equivalent

from ..mlir import mlir_each
from ..types.test_peers import drawn


def ops(strategy, kind, count=25):
    programs = drawn(strategy, count)
    found = [next(iter(program.walk(kind))) for program in programs]
    assert len(found) == count
    return found


def test_convolutions_keep_to_their_bounds():
    strides = st.tuples(st.integers(4, 5), st.none())
    bounded = sts.convolution_programs(
        op=linalg.Conv2DNhwcHwcfOp, window=(1, 7), output=(None, 2), strides=strides, element_type=f16, dynamic=False
    )
    found = ops(bounded, linalg.Conv2DNhwcHwcfOp)
    assert {(op.kernel.type.shape[:2], op.init.type.shape[2]) for op in found} == {((1, 7), 2)}
    assert {value.type.element_type for op in found for value in op.operands} == {f16}
    assert {op.strides[0] for op in found} == {4, 5} and len({op.strides[1] for op in found}) == 3


def test_the_length_of_a_bound_picks_the_convolutions():
    found = ops(
        sts.convolution_programs(op=linalg.ConvolutionOp, dilations=(2, 1, 3), on_buffers=True), linalg.ConvolutionOp
    )
    assert {(op.dilations, type(op.image.type)) for op in found} == {((2, 1, 3), MemRefType)}
    assert len(set(map(type, found))) > 3


def test_transfers_keep_to_their_bounds():
    bounded = sts.transfer_programs(
        op=vector.TransferWriteOp, shape=(1, Scalable(2)), element_type=i8, masked=True, permuted=False
    )
    for op in ops(bounded, vector.TransferWriteOp):
        assert op.vector_type is VectorType([1, Scalable(2)], i8)
        assert op.mask is not None and op.permutation_map.is_minor_identity
    plain = sts.transfer_programs(op=vector.TransferOp, on_buffers=False, overhanging=False, dynamic=False)
    for op in ops(plain, vector.TransferOp):
        assert all(op.in_bounds) and op.base.type.has_static_shape and not isinstance(op.base.type, MemRefType)


def test_other_programs_keep_to_their_bounds():
    for op in ops(sts.generic_programs(op=linalg.MatmulOp, shape=(1, 6), element_type=f32), linalg.MatmulOp, 10):
        assert str(op.parent.arguments[0].type).partition("<")[2].startswith("1x6xf32")
    for op in ops(sts.contraction_programs(kind="maxsi", masked=True), vector.ContractionOp, 10):
        assert op.kind == "maxsi" and isinstance(op.parent, vector.MaskOp)
    for strategy in sts.slice_programs, sts.reshape_programs, sts.mixed_programs:
        assert all("<5x2xi8" in str(program) for program in drawn(strategy(shape=(5, 2), element_type=i8), 5))
    assert all("xf16" in str(program) for program in drawn(sts.slice_programs(element_types=st.just(f16)), 5))


def test_a_strategy_is_used_only_for_what_fits():
    bounded = sts.convolution_programs(op=linalg.PoolingNhwcMaxUnsignedOp, element_type=st.sampled_from([f32, i8]))
    assert {op.image.type.element_type for op in ops(bounded, linalg.ConvolutionOp, 10)} == {i8}


@pytest.mark.slow
def test_each_kind_of_op_runs_and_is_valid_to_mlir():
    programs = []
    for kind in STRUCTURED:
        elements = st.sampled_from([f32, i8, i1])
        for program in drawn(sts.generic_programs(op=kind, element_type=elements, max_ops=1), 4):
            assert any(program.walk(kind))
            assert_equivalent(program, program)
            programs.append(str(program))
    assert [program for program, read in zip(programs, mlir_each(programs), strict=True) if not read] == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sts.convolution_programs(op=linalg.Conv1DOp, window=(1, 1)), "no convolution or pool has"),
        (lambda: sts.convolution_programs(op=linalg.Conv2DOp, strides=(2, 1)), "no convolution or pool has"),
        (lambda: sts.convolution_programs(op=linalg.MatmulOp), "have no MatmulOp"),
        (lambda: sts.convolution_programs(op="linalg.conv_2d"), "op must be a class"),
        (lambda: sts.convolution_programs(window=3), "window must be a tuple"),
        (lambda: sts.convolution_programs(strides=(0, 1)), "at least 1"),
        (lambda: sts.generic_programs(element_type=ComplexType(f32)), "a float or a signless integer"),
        (lambda: sts.generic_programs(op=tensor.PadOp, on_buffers=True), "does not go with"),
        (lambda: sts.transfer_programs(op=vector.LoadOp, masked=True), "no access has"),
        (lambda: sts.transfer_programs(masked="yes"), "masked must be True or False"),
        (lambda: sts.contraction_programs(kind="xor", element_type=f32), "kind must be one of"),
        (lambda: sts.mixed_programs(shape=(100,)), "96 elements"),
    ],
)
def test_bounds_that_nothing_meets_are_refused_at_the_call(make, message):
    with pytest.raises(InvalidArgument, match=message):
        make()
