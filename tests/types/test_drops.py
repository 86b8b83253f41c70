"""`Drop` applies itself alike to types, lists, positions and maps."""

from itertools import combinations

import pytest

from shapedtypes import DYNAMIC, Scalable, parse_attribute, parse_type
from shapedtypes.types.drops import Drop


def test_its_dims_are_sorted_and_distinct():
    assert Drop([2, 0, 2]) == (0, 2)
    assert not Drop()


def test_only_a_size_of_exactly_one_in_every_shape_is_a_unit():
    assert Drop.units([1, DYNAMIC, Scalable(1), 1, 4]) == (0, 3)
    assert Drop.units([1, 1, 1], [1, 2, 1], [1, 1, DYNAMIC]) == (0,)


@pytest.mark.parametrize(
    ("shape", "dims"), [([1, 1, 4, 1], (0, 1)), ([1, 1], (0,)), ([Scalable(1), 1, 4], ()), ([1], ()), ([], ())]
)
def test_leading_units_stop_before_the_last_dim(shape, dims):
    assert Drop.leading_units(shape) == dims


def test_sparing():
    drop = Drop([0, 1, 3])
    assert drop.sparing([1, 2]) == (0, 3)
    assert drop.sparing_one_of([0, 1]) == (0, 3)
    assert drop.sparing_one_of([1, 2]) == drop


def test_an_operand_loses_the_dims_that_run_along_dropped_loops():
    assert Drop([0, 2]).along([2, None, 1, 0]) == (0, 3)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('tensor<1x?x1xf32, "packed">', 'tensor<?xf32, "packed">'),
        ("vector<1x[4]x1xi8>", "vector<[4]xi8>"),
        ("memref<1x4x1xf32, strided<[64, 8, 2], offset: 3>, 1>", "memref<4xf32, strided<[8], offset: 3>, 1>"),
    ],
)
def test_a_type_keeps_all_but_the_dims(before, after):
    assert Drop([0, 2]).type(parse_type(before)) is parse_type(after)


def test_positions_name_the_same_entries_afterwards():
    order = [3, 0, 2, 1]
    for drop in [Drop(dims) for count in range(5) for dims in combinations(range(4), count)]:
        left = drop.entries("abcd")
        assert len(left) == 4 - len(drop)
        assert [left[dim] for dim in drop.positions(order)] == ["abcd"[dim] for dim in order if dim not in drop]


def test_a_map_has_the_dropped_loops_at_zero():
    indexing = parse_attribute("affine_map<(d0, d1, d2) -> (d0, d0 * 2 + d2, d1)>")
    assert Drop([0]).map(indexing) is parse_attribute("affine_map<(d0, d1) -> (0, d1, d0)>")
    assert Drop([0]).map(indexing, [0]) is parse_attribute("affine_map<(d0, d1) -> (d1, d0)>")
