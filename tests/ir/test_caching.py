"""Functions that are remembered for as long as a pass runs."""

import gc
import weakref

import pytest

from shapedtypes import VectorType, f32
from shapedtypes.ir.caching import remembered, remembering


@pytest.fixture
def calls():
    return []


@pytest.fixture
def doubled(calls):
    @remembered
    def doubled(number):
        calls.append(number)
        return 2 * number

    return doubled


def test_nothing_is_remembered_outside_a_block(doubled, calls):
    assert [doubled(1), doubled(1)] == [2, 2]
    assert calls == [1, 1]


def test_inner_blocks_share_what_the_outermost_remembers(doubled, calls):
    with remembering():
        with remembering():
            assert doubled(1) == 2
        assert [doubled(1), doubled(2), remembered(str)(1)] == [2, 4, "1"]
    assert calls == [1, 2]


def test_a_block_that_raises_forgets_too(doubled, calls):
    with pytest.raises(KeyError), remembering():
        doubled(1)
        raise KeyError
    with remembering():
        doubled(1)
    assert calls == [1, 1]


def test_an_argument_is_kept_alive_only_until_the_block_ends():
    rank = remembered(lambda type: type.rank)
    with remembering():
        vector = VectorType([7741], f32)
        reference = weakref.ref(vector)
        assert rank(vector) == 1
        del vector
        assert reference() is not None
    gc.collect()
    assert reference() is None
