from functools import partial

import numpy as np
import pytest

from shapedtypes import Encoding, RankedTensorType, f32, parse_type
from shapedtypes.dialects import arith, memref, tensor
from shapedtypes.interpreter import run
from shapedtypes.ir import Block
from shapedtypes.rewrite import NoMatch
from shapedtypes.strategies.programs import function_program
from shapedtypes.transforms import views
from tests.mlir import mlir_each

X = np.arange(24, dtype=np.int32).reshape(2, 1, 3, 4)
SOURCES = [
    "tensor<2x1x3x4xi32>",
    'tensor<?x1x?x?xi32, "packed">',
    "memref<2x1x3x4xi32>",
    "memref<?x1x3x?xi32, 3>",
    "memref<2x1x3x4xi32, strided<[24, 7, 8, 2], offset: 5>>",
]
ANYWHERE = "memref<?x1x?x?xi32, strided<[?, ?, ?, ?], offset: ?>>"
GROUPS = [[0, 1], [2, 3]]


def swapped_rows(b, x):
    return views.put(b, views.take(b, x, (0, 2), (1, 0)), x, (0, 2), (0, arith.constant(b, 2)))


def with_row(array, where, row):
    changed = array.copy()
    changed[where] = row
    return changed


USES = [
    (lambda b, x: views.take(b, x, 0, 1), X[1]),
    (lambda b, x: views.take(b, x, [-1, 1], [3, 0]), X[:, 0, :, 3]),
    (lambda b, x: views.take(b, x, range(4)), X[0, 0, 0, 0]),
    (lambda b, x: views.window(b, x, [1, 0, 2, 0], [1, 1, 1, 2], [1, 1, 1, 3], drop=[2]), X[1:, :, 2, ::3]),
    (swapped_rows, with_row(X, np.s_[0, :, 2], X[1, :, 0])),
    (lambda b, x: views.drop_unit_dims(b, x, [1]), X[:, 0]),
    (lambda b, x: views.restore_unit_dims(b, x, [-1, 0]), X[None, ..., None]),
]
CONTIGUOUS_USES = [
    (lambda b, x: views.collapse(b, x, GROUPS), X.reshape(2, 12)),
    (lambda b, x: views.expand(b, views.collapse(b, x, GROUPS), GROUPS, x), X),
]


def program(source, use):
    return function_program([parse_type(source)], lambda b, x: [use(b, x)])


def argument(source):
    block = Block([parse_type(source) if isinstance(source, str) else source])
    return block, block.arguments[0]


def test_each_helper_gives_numpys_values_on_every_kind_of_source_and_mlir_accepts_it():
    cases = [(source, *use) for source in SOURCES for use in USES + CONTIGUOUS_USES]
    cases += [(ANYWHERE, *use) for use in USES]
    modules = [program(source, use) for source, use, _ in cases]
    for module, (_, _, expected) in zip(modules, cases, strict=True):
        assert run(module, X.copy())[0].tolist() == expected.tolist(), str(module)
    assert all(mlir_each([str(module) for module in modules]))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('tensor<?x3x4xf32, "packed">', 'tensor<?x4xf32, "packed">'),
        ("memref<2x3x4xf32, 3>", "memref<2x4xf32, strided<[12, 1], offset: 8>, 3>"),
        ("memref<2x?x4xf32, strided<[?, 8, 2], offset: 1>>", "memref<2x4xf32, strided<[?, 2], offset: 17>>"),
    ],
)
def test_take_keeps_what_it_does_not_name(source, expected):
    assert views.take(*argument(source), 1, 2).type is parse_type(expected)


def test_no_dims_add_no_ops():
    b, x = argument("tensor<1x?xf32, #foreign.format<1>>")
    same = [views.take(b, x, ()), views.put(b, x, x, ()), views.collapse(b, x, [[0], [1]])]
    same += [views.drop_unit_dims(b, x, []), views.restore_unit_dims(b, x, []), views.expand(b, x, [[0], [1]], x)]
    assert same == [x] * 6
    assert b.first is None


def test_a_size_is_an_int_only_where_the_type_has_it():
    b, n = argument("index")
    made = b.add(tensor.EmptyOp(parse_type("tensor<?x4x?xf32>"), [n, arith.constant(b, 5)])).result
    wider = views.restore_unit_dims(b, made, [0])
    assert [views.size_of(b, wider, dim) for dim in (0, 1, -2)] == [1, n, 4]
    assert views.size_of(b, wider, 3).constant_int == 5
    assert not any(isinstance(op, tensor.DimOp) for op in b)


def test_expanding_to_a_type_works_out_one_dynamic_size_in_a_group():
    module = program("tensor<?xi32>", lambda b, x: views.expand(b, x, [[0, 1]], parse_type("tensor<?x4xi32>")))
    assert run(module, X.ravel())[0].tolist() == X.reshape(6, 4).tolist()


def test_where_mlir_would_take_a_subview_to_drop_another_dim_a_collapse_drops_it():
    module = program(ANYWHERE, lambda b, x: views.window(b, x, [0] * 4, [1, 1, 3, 1], drop=[3]))
    (view,), (collapse,) = module.walk(memref.SubViewOp), module.walk(memref.CollapseShapeOp)
    assert view.dropped_dims == ()
    assert collapse.result.type.shape == (1, 1, 3)


@pytest.mark.parametrize("source", ["memref<2x1x3x4xi32>", ANYWHERE])
def test_mlirs_passes_can_tell_which_dims_a_strided_window_drops(source):
    windows = [
        (sizes, strides, drop)
        for sizes in ([1, 1, 2, 1], [1, 1, 1, 2], [2, 1, 1, 1])
        for strides in ([1, 1, 2, 1], [1, 1, 1, 3], [1, 2, 2, 2])
        for drop in range(4)
        if sizes[drop] == 1
    ]
    modules = []
    for sizes, strides, drop in windows:
        modules.append(
            program(source, partial(views.window, offsets=[0] * 4, sizes=sizes, strides=strides, drop=[drop]))
        )
        expected = X[tuple(slice(0, size * stride, stride) for size, stride in zip(sizes, strides, strict=True))]
        assert run(modules[-1], X.copy())[0].tolist() == expected.squeeze(drop).tolist()
    assert all(mlir_each([str(module) for module in modules], "--expand-strided-metadata"))


def test_mlir_can_bufferize_and_lower_a_slice_that_keeps_an_earlier_unit_dim_of_unknown_stride():
    module = program("tensor<1x3x2x?xi32>", lambda b, x: views.put(b, views.take(b, x, 2, 1), x, 2, 0))
    given = X.reshape(1, 3, 2, 4)
    assert run(module, given.copy())[0].tolist() == with_row(given, np.s_[:, :, 0], given[:, :, 1]).tolist()
    options = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
    assert all(mlir_each([str(module)], f"--one-shot-bufferize={options}", "--expand-strided-metadata"))


class Axes(Encoding, name="test_views.axes"):
    names: str

    def drop_dim(self, position):
        return Axes(self.names[:position] + self.names[position + 1 :])


def test_an_encoding_loses_the_dim_that_was_named_and_not_its_twin():
    b, x = argument(RankedTensorType([1, 1, 4], f32, Axes("nhw")))
    for drop in views.take, views.drop_unit_dims:
        assert [drop(b, x, [dim]).type.encoding for dim in (0, 1)] == [Axes("hw"), Axes("nw")]
    with pytest.raises(NoMatch, match=r"1x1x4 to 1x1x1x4: .* does not say how it follows"):
        views.restore_unit_dims(b, x, [0])


FOREIGN = "tensor<1x4xf32, #foreign.format<1>>"


@pytest.mark.parametrize(
    ("source", "use", "reason"),
    [
        (FOREIGN, lambda b, x: views.take(b, x, 0), "does not say how it follows"),
        (FOREIGN, lambda b, x: views.drop_unit_dims(b, x, [0]), "does not say how it follows"),
        (FOREIGN, lambda b, x: views.restore_unit_dims(b, x, [0]), "does not say how it follows"),
        (FOREIGN, lambda b, x: views.collapse(b, x, [[0, 1]]), "does not say how it follows"),
        ("memref<1x4xf32, affine_map<(i, j) -> (j mod 2)>>", lambda b, x: views.take(b, x, 0), "has no strides"),
        ("memref<2x4xf32, strided<[?, 1]>>", lambda b, x: views.collapse(b, x, [[0, 1]]), "not known to be contiguous"),
        ("memref<2x4xf32, strided<[8, 1]>>", lambda b, x: views.collapse(b, x, [[0, 1]]), "not known to be contiguous"),
        ("tensor<?x4xf32>", lambda b, x: views.drop_unit_dims(b, x, [0]), "not a unit dim"),
        ("tensor<0x4xf32>", lambda b, x: views.take(b, x, 0), "starts at 0 in dim 0"),
        ("tensor<2x4xf32>", lambda b, x: views.window(b, x, [0, 0], [2, 1], drop=[0]), "whose size is 2"),
        ("tensor<2x4xf32>", lambda b, x: views.put_window(b, x, x, [0, 0], [2, 2]), "shape of the window"),
        ("tensor<?xf32>", lambda b, x: views.expand(b, x, [[0, 1]], parse_type("tensor<?x?xf32>")), "how it splits"),
    ],
)
def test_what_cannot_be_shown_right_is_declined(source, use, reason):
    with pytest.raises(NoMatch, match=reason):
        use(*argument(source))
