"""`programs_for` must find planted slips. `python -m tests.strategies.test_aimed` tries them all, on ten seeds."""

import pytest
from hypothesis import HealthCheck, Phase, find, given, seed, settings
from hypothesis.errors import InvalidArgument, Unsatisfiable

from shapedtypes import DYNAMIC, MemRefType, RankedTensorType, f32, i8, i32
from shapedtypes.dialects import linalg, scf, tensor, vector
from shapedtypes.ir import clone
from shapedtypes.rewrite import NoMatch, Rewriter, apply_patterns, pattern
from shapedtypes.strategies import aimed, programs_for
from shapedtypes.testing import assert_preserved

from ..types.test_peers import drawn
from . import slips


def check(programs, rewrite, **options):
    """The test that a user would write."""

    @settings(**options)
    @given(programs)
    def holds(program):
        assert_preserved(program, rewrite, must_apply=True)

    return holds


def marking(kind, condition):
    """A pattern that applies once to each op of a kind that meets a condition."""

    @pattern
    def mark(op: kind, b: Rewriter):
        return op.replace(attributes={"seen": True}) if "seen" not in op.attributes and condition(op) else NoMatch("no")

    return mark


@pytest.mark.parametrize(
    ("make", "slip"),
    [
        (slips.unit_height, "stride"),
        (slips.unit_height, "dilation"),
        (slips.interchange, "index"),
        (slips.unit_loop, "init"),
        (slips.leading_unit_read, "bound"),
        (slips.leading_unit_write, "mask"),
    ],
)
def test_a_planted_slip_is_found(make, slip):
    wrong = make(slip)
    with pytest.raises(AssertionError, match=f"pattern '{wrong.name}' made this difference"):
        check(programs_for(wrong), wrong, phases=[Phase.generate], report_multiple_bugs=False)()


@pytest.mark.slow
@pytest.mark.parametrize("make", [slips.unit_height, slips.interchange, slips.leading_unit_read])
def test_a_right_pattern_applies_to_every_draw_and_passes(make):
    right = make(None)
    check(programs_for(right), right, max_examples=20, suppress_health_check=[HealthCheck.too_slow])()


def test_what_a_pattern_fixes_is_met_and_the_rest_is_varied():
    def is_special(op):
        return op.kernel.type.shape[:2] == (3, 3) and op.strides == (2, 2) and op.image.type.shape[0] == 1

    special = marking(linalg.Conv2DNhwcHwcfOp, is_special)
    ops = [op for program in drawn(programs_for(special), 60) for op in program.walk(linalg.ConvolutionOp)]
    assert len(ops) == 60 and all(map(is_special, ops))
    assert len({op.dilations for op in ops}) >= 7
    assert {type(op.image.type) for op in ops} == {RankedTensorType, MemRefType}
    assert {op.image.type.element_type for op in ops} == {f32, i8, i32}
    assert {DYNAMIC, 1, 2, 3} <= {op.init.type.shape[2] for op in ops}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "condition"),
    [
        (linalg.MatmulOp, lambda op: op.lhs.type.shape[0] == 1 and isinstance(op.init.producer, linalg.FillOp)),
        (tensor.ExtractSliceOp, lambda op: len(op.dropped_dims) == 2),
        (vector.MaskOp, lambda op: any(op.walk(vector.ContractionOp))),
        (scf.ForOp, lambda op: op.results),
    ],
)
def test_patterns_for_other_ops_get_their_programs(kind, condition):
    mark = marking(kind, condition)
    assert all(apply_patterns(clone(program), [mark], fold=False) for program in drawn(programs_for(mark), 10))


@pytest.mark.slow
def test_a_failure_shrinks_to_the_plainest_program_that_applies():
    def has_a_stride(program):
        return any(op.strides[1] > 1 for op in program.walk(linalg.ConvolutionOp))

    *_, conv = find(programs_for(slips.unit_height(None)), has_a_stride).walk(linalg.ConvolutionOp)
    assert (conv.strides, conv.dilations) == ((1, 2), (1, 1))
    assert {str(value.type) for value in conv.operands} == {"tensor<1x1x1x1xi32>"}


def test_a_pattern_that_never_applies_fails_with_its_reasons(monkeypatch):
    @pattern
    def hopeless(op: vector.TransferReadOp, b: Rewriter):
        return NoMatch("it is masked" if op.mask else "the rank is not 9")

    run = aimed.Search.run
    monkeypatch.setattr(aimed.Search, "run", lambda search, tries: run(search, 30))  # only to save time
    with pytest.raises(Unsatisfiable, match="pattern 'hopeless' applied to no program") as caught:
        check(programs_for(hopeless), hopeless)()
    assert "times: it is masked" in str(caught.value) and "times: the rank is not 9" in str(caught.value)


def test_the_test_meets_what_a_pattern_raises():
    crashing = marking(vector.TransferReadOp, lambda op: op.result.type.shape[3] == 0)
    with pytest.raises(IndexError):
        check(programs_for(crashing), crashing, phases=[Phase.generate])()


def test_only_a_pattern_is_taken():
    with pytest.raises(InvalidArgument, match="decorated with @pattern"):
        programs_for(lambda op, b: None)


def count_on_ten_seeds():
    """Hypothesis's default settings, less the database, through which one seed would help the next."""
    for make, names in slips.SLIPS.items():
        for slip in None, *names:
            rewrite, outcomes = make(slip), []
            programs = programs_for(rewrite)
            for number in range(10):
                try:
                    seed(number)(check(programs, rewrite, database=None))()
                    outcomes.append("passed")
                except Exception as error:
                    outcomes.append("+".join([type(each).__name__ for each in getattr(error, "exceptions", [error])]))
            print(make.__name__, slip, {outcome: outcomes.count(outcome) for outcome in outcomes}, flush=True)


if __name__ == "__main__":
    count_on_ten_seeds()
