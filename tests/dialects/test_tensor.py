import pytest

from shapedtypes import parse_type
from shapedtypes.dialects import tensor
from shapedtypes.ir import Block, VerificationError
from shapedtypes.syntax import parse_module
from tests.dialects.one_liners import assert_prints_as_mlir, disagreements, program
from tests.mlir import assert_refused, assert_round_trips

BODY = "{ ^bb0(%p: index, %q: index): tensor.yield %f : f32 }"
VALID = [
    "tensor.bitcast %a{tensor<4x?xui32>} : tensor<4x?xui32> to tensor<4x2xf32>",
    "tensor.cast %a{tensor<*xf32>} {my.tag} : tensor<*xf32> to tensor<4x?xf32>",
    "tensor.cast %a{tensor<4x2xf32>} : tensor<4x2xf32> to tensor<4x?xf32>",
    "tensor.collapse_shape %a{tensor<2x3x?x1xf32>} [[0, 1], [2, 3]] : tensor<2x3x?x1xf32> into tensor<6x?xf32>",
    'tensor.collapse_shape %a{tensor<1x1xf32, "e">} [] : tensor<1x1xf32, "e"> into tensor<f32>',
    "tensor.expand_shape %a{tensor<6x?xf32>} [[0, 1], [2, 3]] output_shape [2, 3, %i, 4] : tensor<6x?xf32> "
    "into tensor<2x3x?x4xf32>",
    "tensor.expand_shape %a{tensor<?xf32>} [[0, 1]] output_shape [2, %i] : tensor<?xf32> into tensor<?x?xf32>",
    "tensor.expand_shape %a{tensor<f32>} [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>",
    "tensor.concat dim(1) %a{tensor<2x3xf32>}, %b{tensor<?x1xf32>} : (tensor<2x3xf32>, tensor<?x1xf32>) "
    "-> tensor<2x4xf32>",
    "tensor.dim {my.tag} %a{tensor<?xf32>}, %i : tensor<?xf32>",
    "tensor.rank %a{tensor<*xf32>} : tensor<*xf32>",
    "tensor.empty(%i) : tensor<4x?xf32>",
    "tensor.splat %f[%i] : tensor<?x4xf32>",
    "tensor.splat %f : tensor<4xf32>",
    "tensor.from_elements %f, %f : tensor<2x1xf32>",
    "tensor.from_elements : tensor<0xf32>",
    "tensor.extract %a{tensor<2x?xf32>}[%i, %j] : tensor<2x?xf32>",
    "tensor.insert %f into %a{tensor<f32>}[] : tensor<f32>",
    f"tensor.generate %i {BODY} {{my.tag}} : tensor<?x2xf32>",
    f"tensor.pad %a{{tensor<2x3xf32>}} nofold low[1, %i] high[1, 0] {BODY} : tensor<2x3xf32> to tensor<4x?xf32>",
    "tensor.gather %a{tensor<4x5x6xf32>}[%b{tensor<3x2xindex>}] gather_dims([0, 2]) unique "
    ": (tensor<4x5x6xf32>, tensor<3x2xindex>) -> tensor<3x1x5x1xf32>",
    "tensor.scatter %s{tensor<3x4xf32>} into %a{tensor<4x5xf32>}[%b{tensor<3x1xi32>}] scatter_dims([1]) unique "
    ": (tensor<3x4xf32>, tensor<4x5xf32>, tensor<3x1xi32>) -> tensor<4x5xf32>",
    "tensor.reshape %a{tensor<4xf32>}(%b{tensor<2xi32>}) : (tensor<4xf32>, tensor<2xi32>) -> tensor<2x2xf32>",
    "tensor.reshape %a{tensor<4xf32>}(%b{tensor<?xindex>}) : (tensor<4xf32>, tensor<?xindex>) -> tensor<*xf32>",
    "tensor.extract_slice %a{tensor<2x5x4xf32>}[%i, 0, 3] [1, 3, 1] [1, 2, %j] : tensor<2x5x4xf32> to tensor<1x3xf32>",
    "tensor.extract_slice %a{tensor<4x?xf32>}[3, 0] [4, %i] [-1, 1] : tensor<4x?xf32> to tensor<4x?xf32>",
    "tensor.extract_slice %a{tensor<f32>}[] [] [] : tensor<f32> to tensor<f32>",
    "tensor.insert_slice %s{tensor<?xf32>} into %a{tensor<4x3xf32>}[1, 0] [1, %i] [1, 1] "
    ": tensor<?xf32> into tensor<4x3xf32>",
    """scf.forall (%k) in (4) shared_outs(%o = %a{tensor<4x3xf32>}) -> (tensor<4x3xf32>) { scf.forall.in_parallel {
       tensor.parallel_insert_slice %s{tensor<3xf32>} into %o[%k, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<4x3xf32>
    } }""",
]
VALID = [program(case) for case in VALID]


def slice_of(window, result):
    return f"tensor.extract_slice %a{{tensor<2x3xf32>}}{window} : tensor<2x3xf32> to {result}"


INVALID = [
    (slice_of("[0, 0] [1, 3] [1, 1]", "tensor<1xf32>"), "cannot drop dim 1, whose size is 3"),
    (slice_of("[0, 0] [%i, 3] [1, 1]", "tensor<3xf32>"), "cannot drop dim 0, whose size is ?"),
    (slice_of("[0, 0] [2, 3] [1, 1]", "tensor<2x?xf32>"), "has sizes 2x3, but its slice has shape 2x?"),
    (slice_of("[0, 1] [2, 2] [1, 2]", "tensor<2x2xf32>"), "reaches index 3 of dim 1, whose size is 3"),
    (slice_of("[2, 0] [%i, 3] [1, 1]", "tensor<?x3xf32>"), "starts at 2 in dim 0"),
    (slice_of("[0] [2, 3] [1, 1]", "tensor<2x3xf32>"), "has 1 offsets, but needs 2"),
    (slice_of("[0, -1] [2, 3] [1, 1]", "tensor<2x3xf32>"), "cannot have -1 among its offsets"),
    (slice_of("[0, 0] [2, 3] [1, 1]", "tensor<2x3xi32>"), "needs the same element type"),
    ("tensor.cast %a{tensor<2xf32>} : tensor<2xf32> to tensor<3xf32>", "to have shape 2, not 3"),
    ("tensor.bitcast %a{tensor<2xf32>} : tensor<2xf32> to tensor<2xi8>", "have 32 and 8 bits"),
    ("tensor.empty() : tensor<?xf32>", "is given 0 sizes, but tensor<?xf32> has 1 dynamic dims"),
    ("tensor.dim %a{tensor<f32>}, %i : tensor<f32>", "which has no dims"),
    ("tensor.from_elements %f : tensor<100000x100000xf32>", "is given 1 elements"),
    ("tensor.extract %a{tensor<2xf32>}[] : tensor<2xf32>", "has 0 indices, but tensor<2xf32> has rank 1"),
    ("tensor.collapse_shape %a{tensor<2x3xf32>} [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>", "once, in order"),
    ("tensor.collapse_shape %a{tensor<2x3xf32>} [[0, 1]] : tensor<2x3xf32> into tensor<?xf32>", "to 6, not to"),
    (f"tensor.generate {BODY} : tensor<2xf32>", "an index for each dim"),
    (f"tensor.generate {BODY} : tensor<2x2xi32>", "yields f32 as an element"),
    (f"tensor.pad %a{{tensor<2x3xf32>}} low[1, 0] high[1, 0] {BODY} : tensor<2x3xf32> to tensor<?x3xf32>", "to 4"),
    (
        f"tensor.pad %a{{tensor<2x3xf32>}} low[0, 0] high[0, {2**63 - 1}] {BODY} : tensor<2x3xf32> to tensor<2x3xf32>",
        "to have shape 2x9223372036854775810, not 2x3",
    ),
    ("tensor.concat dim(0) : () -> tensor<1xf32>", "at least one input"),
    (
        "tensor.parallel_insert_slice %a{tensor<f32>} into %a[] [] [] : tensor<f32> into tensor<f32>",
        "must be directly inside 'scf.forall.in_parallel'",
    ),
]


def test_every_op_round_trips_and_prints_as_in_mlir():
    assert {op.name for case in VALID for op in parse_module(case).walk()} >= {
        getattr(tensor, name).name for name in tensor.__all__
    }
    assert_round_trips(VALID)
    assert_prints_as_mlir(VALID)


def test_broken_rules_are_named():
    assert_refused([(program(case), message) for case, message in INVALID])


def test_mutants_are_accepted_exactly_where_mlir_accepts_them():
    assert disagreements(VALID, 400) == []


def test_a_slice_says_which_dims_it_drops():
    (source,) = Block([parse_type("tensor<2x5x4xf32>")]).arguments
    op = tensor.ExtractSliceOp(source, [0, 0, 0], [1, 3, 1], [1, 1, 1], parse_type("tensor<1x3xf32>"))
    assert (op.dropped_dims, op.kept_dims) == ((2,), (0, 1))
    assert tensor.InsertSliceOp(op.result, source, *op.window).dropped_dims == (2,)


def test_a_collapse_infers_its_type_and_keeps_the_encoding():
    (source,) = Block([parse_type('tensor<2x3x?xf32, "packed">')]).arguments
    assert tensor.CollapseShapeOp(source, [[0, 1], [2]]).result.type is parse_type('tensor<6x?xf32, "packed">')
    with pytest.raises(VerificationError, match="once, in order"):
        tensor.CollapseShapeOp(source, [[0, 1]])
