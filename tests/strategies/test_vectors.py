import pytest
from hypothesis import Phase, find, given, settings

from shapedtypes import MemRefType, RankedTensorType, Scalable
from shapedtypes.dialects import vector
from shapedtypes.rewrite import NoMatch, Replacement, Rewriter, pattern
from shapedtypes.strategies import contraction_programs, transfer_programs
from shapedtypes.testing import assert_equivalent, assert_preserved

from ..mlir import normal_forms


def examples(strategy, count):
    found = []
    settings(max_examples=count)(given(strategy)(lambda program: found.append(program)))()
    return found


def test_programs_are_valid_in_mlir_and_free_of_undefined_behaviour():
    programs = examples(transfer_programs(), 60) + examples(contraction_programs(), 30)
    assert all(normal_forms(list(map(str, programs))))
    for program in programs:
        assert_equivalent(program, program)


def test_transfers_come_in_every_form():
    ops = [op for program in examples(transfer_programs(), 150) for op in program.walk()]
    transfers = [op for op in ops if isinstance(op, vector.TransferOp)]
    names = {op.name.replace("masked", "") for op in ops}
    assert {"vector.load", "vector.store", "vector.mask"} <= names
    assert {type(op.base.type) for op in transfers} == {MemRefType, RankedTensorType}
    assert any(op.mask for op in transfers)
    assert any(getattr(op.base.type, "layout", None) for op in transfers)
    assert any(not op.permutation_map.is_minor_identity for op in transfers)
    assert any(Scalable(1) in op.vector_type.shape for op in transfers)


@pattern
def lose_mask(op: vector.TransferOp, b: Rewriter) -> Replacement:
    return op.replace(mask=None) if op.mask else NoMatch()


@pattern
def lose_bounds_check(op: vector.TransferOp, b: Rewriter) -> Replacement:
    return NoMatch() if all(op.in_bounds) else op.replace(in_bounds=[True] * len(op.in_bounds))


@pattern
def take_scalable_for_one(op: vector.ContractionOp, b: Rewriter) -> Replacement:
    if op.iterator_sizes != (Scalable(1),):
        return NoMatch()
    firsts = [b.add(vector.ScalableExtractOp(v, 0, v.type.builder().set_dim(0, 1).build())) for v in (op.lhs, op.rhs)]
    return op.replace(lhs=firsts[0].result, rhs=firsts[1].result)


@pytest.mark.parametrize(
    ("strategy", "wrong"),
    [
        (transfer_programs, lose_mask),
        (transfer_programs, lose_bounds_check),
        (contraction_programs, take_scalable_for_one),
    ],
)
def test_a_wrong_pattern_is_caught(strategy, wrong):
    def is_caught(program):
        if all(isinstance(wrong(op, Rewriter()), NoMatch) for op in program.walk(wrong.roots[0])):
            return False
        try:
            assert_preserved(program, wrong)
        except AssertionError:
            return True
        return False

    assert is_caught(find(strategy(), is_caught, settings=settings(max_examples=1000, phases=[Phase.generate])))


def test_programs_shrink_to_a_few_lines():
    smallest = find(contraction_programs(), lambda program: any(program.walk(vector.MaskOp)))
    assert "vector<1xi32>, vector<1xi32> into i32" in str(smallest)
    assert len(list(smallest.walk())) <= 8
