import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapedtypes import DenseElementsAttr, Scalable, VectorType, i1, i32, index
from shapedtypes.dialects import arith, vector
from shapedtypes.dialects.vector.common import base_size, resized, shape_of
from shapedtypes.dialects.vector.masks import constant_mask
from shapedtypes.strategies import contraction_programs, transfer_programs
from shapedtypes.strategies.programs import function_program
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize

HEAD = """(%s: i32, %i: index, %z: vector<1x1xi32>, %v: vector<4xi32>, %row: vector<1x4xi32>, %col: vector<3x1xi32>,
    %a: vector<3x4xi32>, %deep: vector<3x1x4xi32>, %sv: vector<[1]x4xi32>, %m: vector<4xi1>, %buf: memref<6xi32>, %t: tensor<6xi32>)"""
CONSTANTS = """
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %yes = vector.constant_mask [4] : vector<4xi1>
  %no = vector.create_mask %c0 : vector<4xi1>
"""
V, ROW, A = "vector<4xi32>", "vector<1x4xi32>", "vector<3x4xi32>"
READ = f"%s : memref<6xi32>, {V}"

# What is shown, the ops that are left other than constants, the type of %r, and the ops before.
CASES = [
    ("casts cancel", "", ROW, f"%0 = vector.extract %row[0] : {V} from {ROW}; %r = vector.broadcast %0 : {V} to {ROW}"),
    ("one element needs no scalar", "", "vector<1x1xi32>", "%0 = vector.extract %z[0, 0] : i32 from vector<1x1xi32>; %r = vector.broadcast %0 : i32 to vector<1x1xi32>"),
    ("a scalable one is no unit dim", "extract broadcast", "vector<[1]x4xi32>", f"%0 = vector.extract %sv[0] : {V} from vector<[1]x4xi32>; %r = vector.broadcast %0 : {V} to vector<[1]x4xi32>"),
    ("a scalable one is transposed", "transpose", "vector<4x[1]xi32>", "%r = vector.transpose %sv, [1, 0] : vector<[1]x4xi32> to vector<4x[1]xi32>"),
    ("moving unit dims is a cast", "shape_cast", "vector<4x1xi32>", f"%r = vector.transpose %row, [1, 0] : {ROW} to vector<4x1xi32>"),
    ("transposes cancel", "", A, f"%0 = vector.transpose %a, [1, 0] : {A} to vector<4x3xi32>; %r = vector.transpose %0, [1, 0] : vector<4x3xi32> to {A}"),
    ("cast of broadcast", "broadcast", "vector<6x4xi32>", f"%0 = vector.broadcast %v : {V} to vector<2x3x4xi32>; %r = vector.shape_cast %0 : vector<2x3x4xi32> to vector<6x4xi32>"),
    ("cast that moves a broadcast's dims", "broadcast shape_cast", "vector<4x4x1xi32>", f"%0 = vector.broadcast %v : {V} to vector<4x4xi32>; %r = vector.shape_cast %0 : vector<4x4xi32> to vector<4x4x1xi32>"),
    ("unit dims go before a broadcast", "shape_cast broadcast", "vector<2x3x4xi32>", "%0 = vector.broadcast %deep : vector<3x1x4xi32> to vector<2x3x1x4xi32>; %r = vector.shape_cast %0 : vector<2x3x1x4xi32> to vector<2x3x4xi32>"),
    ("cast of extract", "extract", V, f"%0 = vector.extract %deep[2] : {ROW} from vector<3x1x4xi32>; %r = vector.shape_cast %0 : {ROW} to {V}"),
    ("insert of cast", "insert", "vector<3x1x4xi32>", f"%0 = vector.shape_cast %v : {V} to {ROW}; %r = vector.insert %0, %deep [2] : {ROW} into vector<3x1x4xi32>"),
    ("extract of insert", "", V, f"%0 = vector.insert %v, %a [%c2] : {V} into {A}; %1 = vector.insert %s, %0 [1, 1] : i32 into {A}; %r = vector.extract %1[2] : {V} from {A}"),
    ("extract of part of an insert", "insert extract", V, f"%0 = vector.insert %s, %a [1, 1] : i32 into {A}; %r = vector.extract %0[1] : {V} from {A}"),
    ("extract of strided insert", "", ROW, f"%0 = vector.insert_strided_slice %row, %a {{offsets = [1, 0], strides = [1, 1]}} : {ROW} into {A}; %r = vector.extract_strided_slice %0 {{offsets = [1], sizes = [1], strides = [1]}} : {A} to {ROW}"),
    ("insert of its own extract", "", A, f"%0 = vector.extract %a[1] : {V} from {A}; %r = vector.insert %0, %a [1] : {V} into {A}"),
    ("extract of broadcast", "extract broadcast", V, f"%0 = vector.broadcast %col : vector<3x1xi32> to {A}; %r = vector.extract %0[2] : {V} from {A}"),
    ("extract of constant", "", "i32", "%0 = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>; %r = vector.extract %0[1, 0] : i32 from vector<2x2xi32>"),
    ("no scalar constant is unsigned", "extract", "ui8", "%0 = arith.constant dense<[1, 2]> : vector<2xui8>; %r = vector.extract %0[1] : ui8 from vector<2xui8>"),
    ("extract of elements", "", "index", "%0 = vector.from_elements %c2, %i : vector<2xindex>; %r = vector.extract %0[1] : index from vector<2xindex>"),
    ("elements cancel", "", V, f"%0:4 = vector.to_elements %v : {V}; %r = vector.from_elements %0#0, %0#1, %0#2, %0#3 : {V}"),
    ("shuffle of one operand", "", V, f"%r = vector.shuffle %v, %v [4, 5, 6, 7] : {V}, {V}"),
    ("bitcasts cancel", "", V, f"%0 = vector.bitcast %v : {V} to vector<8xi16>; %r = vector.bitcast %0 : vector<8xi16> to {V}"),
    ("constant bounds", "constant_mask", "vector<2x4xi1>", "%r = vector.create_mask %c3, %c2 : vector<2x4xi1>"),
    ("a constant bound on a scalable dim", "create_mask", "vector<[2]xi1>", "%r = vector.create_mask %c2 : vector<[2]xi1>"),
    ("a bound of vscale", "", "vector<[2]xi1>", "%0 = vector.vscale; %1 = arith.muli %c2, %0 : index; %r = vector.create_mask %1 : vector<[2]xi1>"),
    ("cast of mask", "create_mask", "vector<4xi1>", "%0 = vector.create_mask %c2, %i : vector<1x4xi1>; %r = vector.shape_cast %0 : vector<1x4xi1> to vector<4xi1>"),
    ("a unit dim's bound may be 0", "create_mask shape_cast", "vector<4xi1>", "%0 = vector.create_mask %i, %c2 : vector<1x4xi1>; %r = vector.shape_cast %0 : vector<1x4xi1> to vector<4xi1>"),
    ("a mask's rank is never raised", "constant_mask shape_cast", "vector<1x4xi1>", "%0 = vector.constant_mask [2] : vector<4xi1>; %r = vector.shape_cast %0 : vector<4xi1> to vector<1x4xi1>"),
    ("row of mask", "create_mask", "vector<4xi1>", "%0 = vector.create_mask %c2, %i : vector<3x4xi1>; %r = vector.extract %0[1] : vector<4xi1> from vector<3x4xi1>"),
    ("all-true region", "reduction", "i32", f"%r = vector.mask %yes {{ vector.reduction <add>, %v : {V} into i32 }} : vector<4xi1> -> i32"),
    ("all-false region", "", "i32", f"%r = vector.mask %no {{ vector.reduction <add>, %v, %s : {V} into i32 }} : vector<4xi1> -> i32"),
    ("empty region", "select", V, f"%1 = vector.mask %m {{ vector.yield %v : {V} }} : vector<4xi1> -> {V}; %2 = arith.constant dense<1> : {V}; %r = vector.mask %m, %2 {{ vector.yield %1 : {V} }} : vector<4xi1> -> {V}"),
    ("all-false transfers", "broadcast", V, f"vector.transfer_write %v, %buf[%c0], %no : {V}, memref<6xi32>; %r = vector.transfer_read %buf[%c0], %s, %no : memref<6xi32>, {V}"),
    ("all-true accesses", "store load", V, f"vector.maskedstore %buf[%c0], %yes, %v : memref<6xi32>, vector<4xi1>, {V}; %r = vector.expandload %buf[%c2], %yes, %v : memref<6xi32>, vector<4xi1>, {V} into {V}"),
    ("read of write", "", V, f"%0 = vector.transfer_write %v, %t[%c2] : {V}, tensor<6xi32>; %r = vector.transfer_read %0[%c2], %s : tensor<6xi32>, {V}"),
    ("read of a write that overhangs", "transfer_write transfer_read", V, f"%0 = vector.transfer_write %v, %t[%c3] : {V}, tensor<6xi32>; %r = vector.transfer_read %0[%c3], %s : tensor<6xi32>, {V}"),
    ("write of read over a write", "", "tensor<6xi32>", f"%0 = vector.transfer_read %t[%c2], %s : tensor<6xi32>, {V}; %1 = vector.transfer_write %v, %t[%c2], %m : {V}, tensor<6xi32>; %r = vector.transfer_write %0, %1[%c2] : {V}, tensor<6xi32>"),
    ("reduction of one term", "shape_cast maxsi", V, f"%r = vector.multi_reduction <maxsi>, %row, %v [0] : {ROW} to {V}"),
    ("reduction of vscale terms", "multi_reduction", V, f"%r = vector.multi_reduction <add>, %sv, %v [0] : vector<[1]x4xi32> to {V}"),
]  # fmt: skip


def program(type, ops):
    return f"func.func @f{HEAD} -> {type} {{ {CONSTANTS} {ops.replace(';', chr(10))}\nreturn %r : {type} }}"


@pytest.mark.parametrize(("left", "type", "ops"), [pytest.param(*case[1:], id=case[0]) for case in CASES])
def test_simplifies_to(left, type, ops):
    function = assert_preserved(program(type, ops), canonicalize).body.block.first
    names = [op.name.partition(".")[2] for op in function.body.block]
    assert [name for name in names if name not in ("constant", "return")] == left.split()


@pytest.mark.parametrize(
    ("ops", "type", "flag"),
    [
        (f"%r = vector.transfer_read %buf[%c2], {READ}", V, True),
        (f"%r = vector.transfer_read %buf[%c3], {READ}", V, False),
        ("%r = vector.transfer_read %buf[%c0], %s : memref<6xi32>, vector<[4]xi32>", "vector<[4]xi32>", False),
        (f"%r = vector.mask %m {{ vector.transfer_read %buf[%c2], {READ} }} : vector<4xi1> -> {V}", V, True),
    ],
)
def test_in_bounds_is_set_only_where_it_is_proved(ops, type, flag):
    module = assert_preserved(program(type, ops), canonicalize)
    assert next(module.walk(vector.TransferOp)).in_bounds == (flag,)


def test_a_splat_is_never_expanded_and_attributes_stay():
    big = "vector<100000x100000xi32>"
    ops = f"""%0 = arith.constant dense<3> : {big}; %1 = vector.transpose %0, [1, 0] : {big} to {big}
    %2 = vector.shape_cast %1 : {big} to vector<2500000000x4xi32>; %3 = vector.extract %2[%i] : {V} from vector<2500000000x4xi32>
    %4 = vector.insert %s, %3 [%c2] {{first}} : i32 into {V}; %r = vector.broadcast %4 {{second}} : {V} to {ROW}"""
    module = parse_module(program(ROW, ops))
    canonicalize(module)
    assert "dense<3> : vector<4xi32>" in str(module)
    assert [(op.name, *op.attributes) for op in module.walk() if op.attributes] == [
        ("vector.insert", "first"),
        ("vector.shape_cast", "second"),
    ]


SIZES = st.sampled_from([1, 2, 1, 3, 2, Scalable(1)])


def moved(draw, b, value, make):
    """One more op that only moves lanes. `make(type)` gives another value to combine it with."""
    shape, element = list(shape_of(value)), getattr(value.type, "element_type", value.type)

    def position(sizes):
        places = [draw(st.integers(0, base_size(size) - 1)) for size in sizes]
        return [arith.constant(b, at) if draw(st.integers(0, 5)) == 5 else at for at in places]

    def box(sizes):
        counts = [size.base if type(size) is Scalable else draw(st.integers(1, size)) for size in sizes]
        return [draw(st.integers(0, base_size(size) - n)) for size, n in zip(sizes, counts, strict=True)], counts

    kinds = ["broadcast", "into"] + ["cast", "cast", "transpose", "extract", "insert"] * isinstance(
        value.type, VectorType
    )
    match draw(st.sampled_from(kinds + ["slice", "put"] * bool(shape))):
        case "broadcast":
            stretched = [draw(SIZES) if size == 1 else size for size in shape]
            return vector.BroadcastOp(value, VectorType(draw(st.lists(SIZES, max_size=1)) + stretched, element))
        case "into":
            lead = draw(st.lists(SIZES, max_size=1))
            if not shape and isinstance(value.type, VectorType):
                return vector.ExtractOp(value, [])
            return vector.InsertOp(value, make(VectorType(lead + shape, element)), position(lead))
        case "cast":
            sizes = [size for size in shape if size != 1]
            if len(sizes) > 1 and draw(st.booleans()):
                first, second, *rest = sizes
                merged = [math.prod([first, second])] if type(first) is type(second) is int else [second, first]
                sizes = draw(st.sampled_from([merged, [second, first]])) + rest
            for _ in range(draw(st.integers(0, 2))):
                sizes.insert(draw(st.integers(0, len(sizes))), 1)
            return vector.ShapeCastOp(value, VectorType(sizes, element))
        case "transpose":
            return vector.TransposeOp(value, draw(st.permutations(range(len(shape)))))
        case "extract":
            return vector.ExtractOp(value, position(shape[: draw(st.integers(1, 2))]))
        case "insert":
            depth = draw(st.integers(0, len(shape)))
            part = VectorType(shape[depth:], element).builder().build_or_scalar()
            return vector.InsertOp(make(part), value, position(shape[:depth]))
        case "slice":
            offsets, counts = box(shape[: draw(st.integers(1, len(shape)))])
            return vector.ExtractStridedSliceOp(value, offsets, counts, [1] * len(counts))
    offsets, counts = box(shape)
    lead = draw(st.integers(0, len(shape) - 1))
    part = VectorType(list(map(resized, shape, counts))[lead:], element)
    return vector.InsertStridedSliceOp(make(part), value, offsets, [1] * part.rank)


@st.composite
def chains(draw):
    """Each value of a chain of moves is returned. It starts from an argument, a constant or a mask."""
    start = draw(st.sampled_from(["argument", "argument", "constant", "create_mask", "constant_mask"]))
    shape = draw(st.lists(SIZES, min_size=1, max_size=3))
    first = VectorType(shape, i1 if "mask" in start else i32)

    def body(b, argument, unknown):
        def make(type):
            """A value that no fold can see through, with different lanes where there is room for that."""
            sizes = type.shape if isinstance(type, VectorType) else ()
            lanes = VectorType([*sizes, 2], first.element_type)
            if lanes.is_scalable or first.element_type is i1:
                terms = arith.constant(b, 1, lanes)
            else:
                terms = b.add(arith.ConstantOp(DenseElementsAttr(range(50, 50 + lanes.element_count), lanes))).result
            zero = arith.constant(b, 0, lanes.builder().drop_dim(-1).build_or_scalar())
            total = b.add(vector.MultiDimReductionOp("add", terms, zero, [len(sizes)])).result
            return total if total.type is type else b.add(vector.BroadcastOp(total, type)).result

        bounds = [draw(st.integers(0, 3)) for _ in shape]
        if start == "create_mask":
            value = b.add(vector.CreateMaskOp([arith.constant(b, n) if n else unknown for n in bounds], first)).result
        elif start == "argument" or first.is_scalable:
            value = argument
        elif start == "constant":
            value = b.add(arith.ConstantOp(DenseElementsAttr(range(first.element_count), first))).result
        else:
            value = b.add(constant_mask([n + 1 for n in bounds], first)).result
        values = []
        for _ in range(draw(st.integers(2, 5))):
            values.append(value := b.add(moved(draw, b, value, make)).result)
        return values

    return function_program([first, index], body)


@pytest.mark.slow
@settings(max_examples=120)
@given(chains())
def test_chains_of_moves_keep_their_values(module):
    assert_preserved(module, canonicalize)


@settings(max_examples=80)
@given(transfer_programs() | contraction_programs())
def test_masks_and_bounds_fold_without_changing_values(module):
    assert_preserved(module, canonicalize)
