import itertools
import math

from shapedtypes import DYNAMIC, RankedTensorType, f32, index
from shapedtypes.dialects import tensor
from shapedtypes.ir import Block, Value
from shapedtypes.types.shapes import collapse_shape
from shapedtypes.types.views import expand_type

# Sizes at run time. 5 and 7 stand for a `?`, and so does any multiple of them.
SHAPES = [shape for rank in range(4) for shape in itertools.product([1, 2, 5, 7, 10], repeat=rank)]


def stated(shape):
    return [size if size < 5 or size == 8 else DYNAMIC for size in shape]


def groupings(shape):
    if all(size == 1 for size in shape):
        yield ()
    for cuts in itertools.product([False, True], repeat=len(shape) - 1) if shape else ():
        ends = [*itertools.compress(range(1, len(shape)), cuts), len(shape)]
        yield tuple(tuple(range(start, end)) for start, end in zip([0, *ends], ends, strict=False))


def shape_at_run_time(shortcut, start, end):
    if isinstance(shortcut, Value):
        return start
    if isinstance(shortcut, tensor.CollapseShapeOp):
        return collapse_shape(start, shortcut.reassociation)
    return end if collapse_shape(end, shortcut.reassociation) == start else None


def test_the_shortcut_for_a_collapse_and_an_expansion_has_their_shape_whatever_the_dynamic_sizes_are():
    ways = {}
    for shape in SHAPES:
        for groups in groupings(shape) if math.prod(shape) <= 70 else ():
            ways.setdefault(collapse_shape(shape, groups), []).append((shape, groups))
    found = 0
    for (start, merged), (end, split) in [pair for same in ways.values() for pair in itertools.product(same, repeat=2)]:
        if len(start) > len(merged) < len(end):
            source, size = Block([RankedTensorType(stated(start), f32), index]).arguments
            middle = tensor.CollapseShapeOp(source, merged).result
            sizes = [size if n is DYNAMIC else n for n in stated(end)]
            shortcut = tensor.ExpandShapeOp(
                middle, split, sizes, expand_type(middle.type, split, stated(end))
            ).shortcut()
            if shortcut is not None:
                found += 1
                assert shape_at_run_time(shortcut, start, end) == end, (start, merged, end, split)
            elif start == end and merged == split:
                assert stated(start).count(DYNAMIC) > 1
    assert found > 100
