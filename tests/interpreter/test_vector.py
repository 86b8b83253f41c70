import re

import numpy as np
import pytest

from shapedtypes.dialects import vector
from shapedtypes.interpreter import UndefinedBehaviorError, UnsupportedError
from shapedtypes.interpreter.machine import meaning_of

from ..dialects.test_vector import OPS, the_op
from ..running import compute, printed_by_mlir, printed_by_us

VALUES = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %s = arith.constant -7 : i32
  %x = arith.constant 0.1 : f32
  %z = arith.constant dense<9> : vector<i32>
  %w = arith.constant dense<[-1, 20]> : vector<2xi32>
  %u = arith.constant dense<[3, -2147483648, 2147483647]> : vector<3xi32>
  %v = arith.constant dense<[6, -5, 7, 2147483647]> : vector<4xi32>
  %a = arith.constant dense<[[1, -2, 3, 4], [5, 6, -7, 8]]> : vector<2x4xi32>
  %b = arith.constant dense<[[1, 2, 3], [-4, 5, 6], [7, 8, -9], [10, 11, 12]]> : vector<4x3xi32>
  %c = arith.constant dense<[[100, 200, 300], [-400, 500, 600]]> : vector<2x3xi32>
  %f = arith.constant dense<[1.0e8, 0.3, -1.0e8, 2.5]> : vector<4xf32>
  %g = arith.constant dense<[0x7FC00000, -0.0, 0.0, 0xFF800000]> : vector<4xf32>
  %n = arith.constant dense<[3, 0, 5, 1]> : vector<4xi32>
  %m = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %none = vector.create_mask %c0 : vector<4xi1>
  %ma = vector.create_mask %c1, %c3 : vector<2x4xi1>
  %mt = vector.create_mask %c2, %c1 : vector<4x2xi1>
  %mc = vector.create_mask %c1, %c2, %c3 : vector<2x3x4xi1>
  %t = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %all = vector.transfer_read %t[%c0, %c0], %s : tensor<3x4xi32>, vector<3x4xi32>
  %buf = memref.alloca() : memref<3x4xi32>
  vector.transfer_write %all, %buf[%c0, %c0] : vector<3x4xi32>, memref<3x4xi32>
"""
MATMUL = 'indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]'
SWAP = "permutation_map = affine_map<(i, j) -> (j, i)>"
INTEGER_KINDS = ["add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"]
FLOAT_KINDS = ["add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"]

# Each op, then the type of its result after `=>`. One with no result shows what it left in the buffer.
COMPILED = [
    "vector.step : vector<3xindex> => vector<3xindex>",
    "vector.shape_cast %a : vector<2x4xi32> to vector<4x1x2xi32> => vector<4x1x2xi32>",
    "vector.broadcast %w : vector<2xi32> to vector<3x2xi32> => vector<3x2xi32>",
    "vector.broadcast %s : i32 to vector<i32> => vector<i32>",
    "vector.transpose %b, [1, 0] : vector<4x3xi32> to vector<3x4xi32> => vector<3x4xi32>",
    "vector.bitcast %v : vector<4xi32> to vector<16xi8> => vector<16xi8>",
    "vector.bitcast %v : vector<4xi32> to vector<2xi64> => vector<2xi64>",
    "vector.bitcast %g : vector<4xf32> to vector<4xi32> => vector<4xi32>",
    "vector.bitcast %m : vector<4xi1> to vector<1xi4> => vector<1xi4>",
    "vector.extract %a[1, %c2] : i32 from vector<2x4xi32> => i32",
    "vector.extract %z[] : i32 from vector<i32> => i32",
    "vector.insert %v, %a [1] : vector<4xi32> into vector<2x4xi32> => vector<2x4xi32>",
    "vector.extract_strided_slice %b {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]} : vector<4x3xi32> to vector<2x2xi32> => vector<2x2xi32>",
    "vector.insert_strided_slice %w, %b {offsets = [2, 1], strides = [1]} : vector<2xi32> into vector<4x3xi32> => vector<4x3xi32>",
    "vector.from_elements %c3, %c1 : vector<2xindex> => vector<2xindex>",
    "vector.shuffle %v, %w [5, 0, 3] : vector<4xi32>, vector<2xi32> => vector<3xi32>",
    "vector.interleave %v, %n : vector<4xi32> -> vector<8xi32> => vector<8xi32>",
    "vector.constant_mask [1, 3] : vector<2x4xi1> => vector<2x4xi1>",
    "vector.create_mask %c3, %c2 : vector<2x4xi1> => vector<2x4xi1>",
    "vector.fma %f, %f, %g : vector<4xf32> => vector<4xf32>",
    "vector.outerproduct %w, %u, %c : vector<2xi32>, vector<3xi32> => vector<2x3xi32>",
    "vector.outerproduct %w, %u, %c {kind = #vector.kind<maxui>} : vector<2xi32>, vector<3xi32> => vector<2x3xi32>",
    "vector.outerproduct %f, %x : vector<4xf32>, f32 => vector<4xf32>",
    "vector.mask %m { vector.outerproduct %v, %s, %n : vector<4xi32>, i32 } : vector<4xi1> -> vector<4xi32> => vector<4xi32>",
    f"vector.contract {{{MATMUL}}} %a, %b, %c : vector<2x4xi32>, vector<4x3xi32> into vector<2x3xi32> => vector<2x3xi32>",
    f"vector.mask %mc {{ vector.contract {{{MATMUL}}} %a, %b, %c : vector<2x4xi32>, vector<4x3xi32> into vector<2x3xi32> }} : vector<2x3x4xi1> -> vector<2x3xi32> => vector<2x3xi32>",
    *[f"vector.reduction <{kind}>, %v, %s : vector<4xi32> into i32 => i32" for kind in INTEGER_KINDS],
    *[f"vector.reduction <{kind}>, %f, %x : vector<4xf32> into f32 => f32" for kind in FLOAT_KINDS],
    *[f"vector.reduction <{kind}>, %g : vector<4xf32> into f32 => f32" for kind in FLOAT_KINDS],
    *[
        f"vector.mask {mask} {{ vector.reduction <{kind}>, %v : vector<4xi32> into i32 }} : vector<4xi1> -> i32 => i32"
        for kind in INTEGER_KINDS
        for mask in ("%m", "%none")
    ],
    *[
        f"vector.mask %m {{ vector.reduction <{kind}>, %f, %x : vector<4xf32> into f32 }} : vector<4xi1> -> f32 => f32"
        for kind in FLOAT_KINDS
    ],
    "vector.multi_reduction <mul>, %b, %u [0] : vector<4x3xi32> to vector<3xi32> => vector<3xi32>",
    "vector.multi_reduction <minsi>, %b, %s [0, 1] : vector<4x3xi32> to i32 => i32",
    "vector.mask %ma { vector.multi_reduction <add>, %a, %w [1] : vector<2x4xi32> to vector<2xi32> } : vector<2x4xi1> -> vector<2xi32> => vector<2xi32>",
    "vector.transfer_read %buf[%c2, %c1], %s : memref<3x4xi32>, vector<2x4xi32> => vector<2x4xi32>",
    "vector.transfer_read %buf[%c2, %c1], %s : memref<3x4xi32>, vector<i32> => vector<i32>",
    f"vector.transfer_read %t[%c0, %c1], %s, %mt {{{SWAP}}} : tensor<3x4xi32>, vector<2x4xi32> => vector<2x4xi32>",
    "vector.transfer_read %buf[%c0, %c1], %s, %m {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<3x4xi32>, vector<4x2xi32> => vector<4x2xi32>",
    "vector.mask %m { vector.transfer_read %buf[%c1, %c1], %s {in_bounds = [true]} : memref<3x4xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32> => vector<4xi32>",
    "vector.load %buf[%c1, %c2] : memref<3x4xi32>, vector<2xi32> => vector<2xi32>",
    "vector.maskedload %buf[%c1, %c1], %m, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32> => vector<4xi32>",
    "vector.expandload %buf[%c1, %c2], %m, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32> => vector<4xi32>",
    "vector.gather %buf[%c1, %c1] [%n], %m, %v : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32> => vector<4xi32>",
    "vector.transfer_write %a, %buf[%c2, %c1] : vector<2x4xi32>, memref<3x4xi32>",
    f"vector.transfer_write %a, %buf[%c0, %c1], %mt {{{SWAP}}} : vector<2x4xi32>, memref<3x4xi32>",
    "vector.transfer_write %z, %buf[%c2, %c0] : vector<i32>, memref<3x4xi32>",
    "vector.maskedstore %buf[%c0, %c1], %m, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32>",
    "vector.compressstore %buf[%c1, %c2], %m, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32>",
    "vector.scatter %buf[%c1, %c0] [%n], %m, %v : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>",
]
LONGER = """
  %even, %odd = vector.deinterleave %v : vector<4xi32> -> vector<2xi32>
  vector.print %odd : vector<2xi32>
  %e:2 = vector.to_elements %even : vector<2xi32>
  vector.print %e#1 : i32
  %rows = vector.type_cast %buf : memref<3x4xi32> to memref<3xvector<4xi32>>
  %row = vector.load %rows[%c1] : memref<3xvector<4xi32>>, vector<4xi32>
  vector.store %row, %rows[%c0] : memref<3xvector<4xi32>>, vector<4xi32>
  %first = memref.load %buf[%c0, %c2] : memref<3x4xi32>
  vector.print %first : i32
  %half = arith.truncf %f : vector<4xf32> to vector<4xf16>
  vector.print %half : vector<4xf16>
  %minus = arith.constant -1 : index
  vector.print punctuation <open>
  vector.print %minus : index punctuation <comma>
  vector.print str "text"
  vector.print %x : f32 punctuation <close>
  vector.print
"""


def test_every_op_has_a_meaning():
    assert all(meaning_of(the_op(op)) for op in OPS)
    assert vector.YieldOp().is_terminator  # so it needs none


def test_each_op_prints_what_compiled_code_prints():
    lines = []
    for n, case in enumerate(COMPILED):
        op, _, type = case.partition(" => ")
        if not type:
            lines.append(op)
            op, type = "vector.transfer_read %buf[%c0, %c0], %s : memref<3x4xi32>, vector<3x4xi32>", "vector<3x4xi32>"
        lines += f'vector.print str "{n}: "', f"%r{n} = {op}", f"vector.print %r{n} : {type}"
    text = "\n".join(["func.func @main() {", VALUES, *lines, LONGER, "return }"])
    ours, theirs = (run(text).replace("-nan", "nan").splitlines() for run in (printed_by_us, printed_by_mlir))
    assert ours == theirs


def result_of(ops, type, **options):
    return compute(f"func.func @f() -> {type} {{ {VALUES} {ops}\nreturn %r : {type} }}", **options)[0]


@pytest.mark.parametrize(
    ("inclusive", "expected"),
    [("true", [[1, -1, 2, 6], [5, 11, 4, 12]]), ("false", [[-1, 0, -2, 1], [20, 25, 31, 24]])],
)
def test_a_scan_starts_from_its_initial_value_only_if_it_is_exclusive(inclusive, expected):
    scan = f"vector.scan <add>, %a, %w {{inclusive = {inclusive}, reduction_dim = 1}} : vector<2x4xi32>, vector<2xi32>"
    assert result_of(f"%r, %last = {scan}", "vector<2x4xi32>") == expected
    assert result_of(f"%each, %r = {scan}", "vector<2xi32>") == [row[-1] for row in expected]


def test_a_contraction_widens_its_factors_with_their_sign_and_combines_by_its_kind():
    text = f"""func.func @f(%a: vector<2x4xi8>, %b: vector<4x3xi8>, %c: vector<2x3xi32>) -> vector<2x3xi32> {{
      %r = vector.contract {{{MATMUL}, kind = #vector.kind<minsi>}} %a, %b, %c : vector<2x4xi8>, vector<4x3xi8> into vector<2x3xi32>
      return %r : vector<2x3xi32>
    }}"""
    a, b = np.arange(-120, 120, 30).reshape(2, 4), np.arange(-120, 120, 20).reshape(4, 3)
    expected = np.minimum((a[:, :, None] * b).min(1), -4000)
    assert compute(text, a.tolist(), b.tolist(), [[-4000] * 3] * 2) == [expected.tolist()]


@pytest.mark.parametrize("vscale", [1, 3])
def test_scalable_dims_grow_with_vscale(vscale):
    step = "%i = vector.step : vector<[2]xindex>\n"
    assert result_of("%r = vector.vscale", "index", vscale=vscale) == vscale
    assert result_of("%r = vector.constant_mask [1, 2] : vector<2x[2]xi1>", "vector<2x[2]xi1>", vscale=vscale) == [
        [True] * 2 * vscale,
        [False] * 2 * vscale,
    ]
    second_half = step + "%r = vector.scalable.extract %i[1] : vector<[1]xindex> from vector<[2]xindex>"
    assert result_of(second_half, "vector<[1]xindex>", vscale=vscale) == list(range(vscale, 2 * vscale))
    put = (
        step
        + "%p = vector.broadcast %c3 : index to vector<1xindex>\n%r = vector.scalable.insert %p, %i[1] : vector<1xindex> into vector<[2]xindex>"
    )
    assert result_of(put, "vector<[2]xindex>", vscale=vscale) == [0, 3, *range(2, 2 * vscale)]


@pytest.mark.parametrize(
    ("ops", "type", "expected"),
    [
        ("%r = vector.shuffle %w, %w [1, -1] : vector<2xi32>, vector<2xi32>", "vector<2xi32>", [20, None]),
        ("%r = vector.extract %w[%c2] : i32 from vector<2xi32>", "i32", None),
        ("%r = vector.insert %s, %w [%c2] : i32 into vector<2xi32>", "vector<2xi32>", [None, None]),
        (
            "%p = ub.poison : i32\n%r = vector.transfer_read %t[%c0, %c3], %p : tensor<3x4xi32>, vector<2xi32>",
            "vector<2xi32>",
            [4, None],
        ),
        (
            "%p = vector.shuffle %v, %v [0, -1, 2, -1] : vector<4xi32>, vector<4xi32>\n%r = vector.mask %m { vector.reduction <add>, %p : vector<4xi32> into i32 } : vector<4xi1> -> i32",
            "i32",
            13,
        ),
        (
            "%p = vector.shuffle %w, %w [0, -1] : vector<2xi32>, vector<2xi32>\n%r = vector.bitcast %p : vector<2xi32> to vector<4xi16>",
            "vector<4xi16>",
            [-1, -1, None, None],
        ),
        (
            f"%p = vector.shuffle %a, %a [-1, 0] : vector<2x4xi32>, vector<2x4xi32>\n%r = vector.contract {{{MATMUL}}} %p, %b, %c : vector<2x4xi32>, vector<4x3xi32> into vector<2x3xi32>",
            "vector<2x3xi32>",
            [[None] * 3, [-330, 560, 612]],
        ),
    ],
)
def test_poison_stays_in_its_lanes(ops, type, expected):
    assert result_of(ops, type) == expected


def test_a_passthru_takes_the_lanes_that_are_masked_off_but_not_those_out_of_bounds():
    read = f"vector.transfer_read %t[%c2, %c0], %s {{{SWAP}}} : tensor<3x4xi32>, vector<2x4xi32>"
    ops = f"%r = vector.mask %mt, %a {{ {read} }} : vector<4x2xi1> -> vector<2x4xi32>"
    assert result_of(ops, "vector<2x4xi32>") == [[9, -7, 3, 4], [5, 6, -7, 8]]


def test_a_write_to_a_tensor_leaves_the_old_tensor_as_it_was():
    ops = """%new = vector.scatter %t[%c0, %c0] [%n], %m, %v : tensor<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> -> tensor<3x4xi32>
    %r = arith.subi %new, %t : tensor<3x4xi32>"""
    assert result_of(ops, "tensor<3x4xi32>") == [[0, 0, 0, 2], [0, 1, 0, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("op", "message"),
    [
        (
            "vector.transfer_read %buf[%c0, %c1], %s {in_bounds = [true]} : memref<3x4xi32>, vector<4xi32>",
            "reaches index 4 of dim 1, whose size is 4",
        ),
        ("vector.transfer_read %t[%c3, %c0], %s : tensor<3x4xi32>, vector<4xi32>", "reaches index 3 of dim 0"),
        (
            "vector.transfer_write %v, %buf[%c0, %c2], %m {in_bounds = [true]} : vector<4xi32>, memref<3x4xi32>",
            "reaches index 4 of dim 1",
        ),
        (
            "%low = arith.constant -1 : index\nvector.transfer_write %w, %buf[%c0, %low] : vector<2xi32>, memref<3x4xi32>",
            "reaches index -1",
        ),
        ("vector.load %buf[%c0, %c3] : memref<3x4xi32>, vector<2xi32>", "reaches index 4"),
        (
            "vector.gather %buf[%c2, %c0] [%n], %m, %v : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>",
            "5 elements from [2, 0]",
        ),
        (
            "%p = ub.poison : vector<4xi1>\nvector.maskedstore %buf[%c0, %c0], %p, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32>",
            "mask that is poison",
        ),
        ("%p = ub.poison : i32\nvector.print %p : i32", "prints a value that is poison"),
    ],
)
def test_undefined_behaviour_is_reported_at_its_op(op, message):
    with pytest.raises(UndefinedBehaviorError, match=rf":\d+:\d+: error: 'vector.\w+' .*{re.escape(message)}"):
        result_of(f"{op}\n%r = vector.vscale", "index")


def test_sizes_that_mlir_does_not_compare_are_refused_when_run():
    with pytest.raises(UnsupportedError, match="shape 2 in place of 4"):
        result_of("%r = vector.insert %w, %a [0] : vector<2xi32> into vector<2x4xi32>", "vector<2x4xi32>")
