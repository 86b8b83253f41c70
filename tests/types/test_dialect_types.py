"""Quantized types, bounds and sparse encodings: their text, and how they follow dims."""

import pickle
import random
from contextlib import suppress

import numpy as np
import pytest

from shapedtypes import (
    DYNAMIC,
    BoundsEncoding,
    DialectType,
    IntegerType,
    InvalidTypeError,
    MemRefType,
    OpaqueAttr,
    OpaqueType,
    RankedTensorType,
    ShapeError,
    SparseEncoding,
    UniformQuantizedType,
    VectorType,
    collapse_type,
    expand_type,
    f16,
    f32,
    i8,
    parse_attribute,
    parse_type,
    si8,
    slice_type,
    transpose_type,
    ui8,
)

from ..interop.peers import peer
from ..mlir import mlir_each
from .test_peers import spelled_by_mlir


def sparse(levels, options=""):
    dims = ", ".join(sorted({word for word in levels.replace(",", " ").split() if len(word) == 1 and word.isalpha()}))
    return f"#sparse_tensor.encoding<{{ map = ({dims}) -> ({levels}){options} }}>"


CSR = sparse("i : dense, j : compressed")
COO = sparse("i : compressed(nonunique), j : singleton")
BLOCKED = sparse("i floordiv 2 : dense, j : compressed, i mod 2 : dense")
PER_AXIS = "!quant.uniform<i8:f32:1, {0.5, 0.25:3}>"
BLOCKS = "!quant.uniform<i8:f32:{0:1, 1:2}, {{1.0, 2.0, 3.0}, {4.0, 5.0, 6.0:-1}}>"
SPELLINGS = [
    "!quant.uniform<si8<-128:127>:f32, 0.5:0>",
    "!quant<uniform<u8<1:255> : bf16 , 1.0e-3 : 300>>",
    "!quant.uniform<ui4:f16, 0x3FF0000000000000>",
    "!quant.uniform<i32:f64, 16777217.0>",
    "!quant.uniform<i8:f32, 0.0039215688593685627:-128>",
    PER_AXIS,
    BLOCKS,
    "!quant.uniform<i8:f32:{2:4,0:1}, { {{1.0}}, {{2.0}} }>",
    "#sparse_tensor.encoding<{map=(row,col)->(col:dense,row:compressed(nonordered,nonunique)),crdWidth=8,posWidth=16}>",
    "#sparse_tensor.encoding<{\n  posWidth = 0, // the default\n  map = (d1, d0) -> (d0 : batch, d1 : loose_compressed)\n}>",
    sparse(
        "i : dense, j floordiv 4 : dense, j mod 4 : structured[2,4]", ", explicitVal = 1 : i32, implicitVal = 0 : i32"
    ),
    COO,
    BLOCKED,
]


def test_they_are_spelled_as_in_mlir_and_interned_by_value():
    for text, spelled in zip(SPELLINGS, spelled_by_mlir(SPELLINGS), strict=True):
        parse, opaque = (parse_type, OpaqueType) if text[0] == "!" else (parse_attribute, OpaqueAttr)
        value = parse(text)
        assert isinstance(value, UniformQuantizedType | SparseEncoding) and str(value) == value.text == spelled
        assert value is parse(spelled) is opaque(text) is pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("text", [
    "!quant.uniform<i8:f32, 1>", "!quant.uniform<i8:f32, 0.0>", "!quant.uniform<i8:f16, 1.0e9>", "!quant.uniform<i33:f32, 1.0>",
    "!quant.uniform<i8<3:3>:f32, 1.0>", "!quant.uniform<i8:f32:1, 0.5>", "!quant.uniform<i8:f32, {0.5}>", "!quant.uniform<i8:f32, -0.5>",
    "!quant.uniform<i8:f32:{0:1}, {{1.0}, {2.0, 3.0}}>", "!quant.uniform<i8:f32:{0:1}, {{1.0}, 2.0}>", "!quant.uniform<i8:f32:1, {}>",
    "!quant.uniform<i8:f32:{0:1, 0:2}, {1.0}>", "!quant.uniform<i8:f32, 0.5 junk>", "!quant.uniform", "!quant.any<i8:f32>",
    "#stablehlo.bounds<-1>", "#stablehlo.bounds<1 2>", "#stablehlo.bounds<?,>", "#stablehlo.bounds<??>", "#stablehlo.bounds<?8>", "#stablehlo.bounds<8> : i8", "#stablehlo.bounds",
    "#sparse_tensor.encoding<{ map = (i : #sparse_tensor<slice(1, 4, 1)>) -> (i : compressed) }>",
    "#sparse_tensor.encoding<{ map = (i, j) -> (i : dense) }>", sparse("i : dense", ", width = 3"), sparse("i : compressed(sorted)"),
])  # fmt: skip
def test_text_that_is_not_understood_stays_as_it_is(text):
    value = parse_type(text) if text[0] == "!" else parse_attribute(text)
    assert type(value) in (OpaqueType, OpaqueAttr) and str(value) == text


def test_a_quantized_type_has_fields():
    blocks = parse_type(BLOCKS)
    assert (blocks.storage_type, blocks.expressed_type, blocks.storage_range) == (i8, f32, (-128, 127))
    assert (blocks.scales, blocks.zero_points) == ((1, 2, 3, 4, 5, 6), (0, 0, 0, 0, 0, -1))
    assert (blocks.axis, blocks.block_sizes, blocks.scales_shape) == (None, ((0, 1), (1, 2)), (2, 3))
    assert UniformQuantizedType(si8, f32, np.float32([0.5, 0.25]), np.int8([0, 3]), axis=1) is parse_type(PER_AXIS)
    assert UniformQuantizedType(ui8, f16, 1, 128) is parse_type("!quant.uniform<u8:f16, 1.0:128>")
    assert BoundsEncoding([DYNAMIC, 8]) is parse_attribute("#stablehlo.type_extensions<bounds = [?, 8]>")


@pytest.mark.parametrize(("arguments", "options", "message"), [
    ((f32, f32, 1.0), {}, "stored in an integer"),
    ((i8, i8, 1.0), {}, "stands for a float type"),
    ((i8, f32, float("nan")), {}, "a scale must be above 0"),
    ((i8, f32, [1.0, 2.0]), {}, "one scale, unless it has an axis"),
    ((i8, f32, [1.0, 2.0], [0]), {"axis": 0}, "with a zero point each"),
    ((i8, f32, []), {"axis": 0}, "takes 1 scales"),
    ((i8, f32, 1.0), {"storage_range": (0, 128)}, "must be at most 127"),
    ((i8, f32, [1.0]), {"block_sizes": {0: 2}}, "takes a scales_shape"),
    ((i8, f32, [1.0, 2.0]), {"block_sizes": {0: 2}, "scales_shape": [1, 2]}, "a dim that has no block size"),
])  # fmt: skip
def test_a_quantized_type_that_mlir_refuses_cannot_be_made(arguments, options, message):
    with pytest.raises(InvalidTypeError, match=message):
        UniformQuantizedType(*arguments, **options)


# fmt: off
@pytest.mark.parametrize(("source", "change", "expected"), [
    (f"1x2x3x{PER_AXIS}", lambda b: b.drop_dim(0), f"2x3x{PER_AXIS.replace(':1,', ':0,')}"),
    (f"6x2x{PER_AXIS}", lambda b: b.split_dim(0, 2, 3).insert_dim(3), f"2x3x2x1x{PER_AXIS.replace(':1,', ':2,')}"),
    (f"1x2x3x4x{PER_AXIS}", lambda b: b.reshape([2, 12]), f"2x12x{PER_AXIS.replace(':1,', ':0,')}"),
    (f"2x6x{BLOCKS}", lambda b: b.permute(1, 0).insert_dim(1),
        "6x1x2x!quant.uniform<i8:f32:{2:1, 0:2}, {{{1.0, 4.0}}, {{2.0, 5.0}}, {{3.0, 6.0:-1}}}>"),
    ("1x2x3xi8", lambda b: b.set_element_type(parse_type(PER_AXIS)).drop_dim(0), f"2x3x{PER_AXIS.replace(':1,', ':0,')}"),
    ("1x3x2xi8", lambda b: b.set_element_type(parse_type(PER_AXIS)).drop_dim(0), f"3x2x{PER_AXIS}"),
    ("1x?x?xf32, #stablehlo.bounds<?, 8, ?>", lambda b: b.drop_dim(0).permute(1, 0), "?x?xf32, #stablehlo.bounds<?, 8>"),
    ("?x4xf32, #stablehlo.bounds<8, ?>", lambda b: b.set_shape([3, DYNAMIC]), "3x?xf32, #stablehlo.bounds<?, ?>"),
    ("4x?xf32, #stablehlo.bounds<?, 8>", lambda b: b.merge_dims(0, 1), "?xf32, #stablehlo.bounds<32>"),
    ("?x?xf32, #stablehlo.bounds<?, 8>", lambda b: b.merge_dims(0, 1), "?xf32, #stablehlo.bounds<?>"),
    ("?xf32, #stablehlo.bounds<9>", lambda b: b.split_dim(0, None, 4), "?x4xf32, #stablehlo.bounds<2, ?>"),
    (f"1x8xf32, {CSR}", lambda b: b.drop_dim(0), f"8xf32, {sparse('i : compressed')}"),
    (f"4x8xf32, {CSR}", lambda b: b.merge_dims(0, 1).split_dim(0, 2, 16), f"2x16xf32, {CSR}"),
    (f"4x8xf32, {CSR}", lambda b: b.permute(1, 0).set_dim(0, 3), f"3x4xf32, {sparse('j : dense, i : compressed')}"),
    (f"4x8xf32, {COO}", lambda b: b.insert_dim(0), f"1x4x8xf32, {sparse('i : dense, j : compressed(nonunique), k : singleton')}"),
    (f"4x8xf32, {BLOCKED}", lambda b: b.set_dim(0, 6), f"6x8xf32, {BLOCKED}"),
])
def test_they_follow_their_dims(source, change, expected):
    assert change(parse_type(f"tensor<{source}>").builder()).build() is parse_type(f"tensor<{expected}>")


@pytest.mark.parametrize(("source", "change", "message"), [
    (f"1x2x{PER_AXIS}", lambda b: b.drop_dim(1), "vary along dim 1"),
    (f"1x2x{PER_AXIS}", lambda b: b.set_dim(1, DYNAMIC), "vary along dim 1"),
    (f"3x?x{PER_AXIS}", lambda b: b.merge_dims(0, 1), "vary along dim 1"),
    (f"3x2x{PER_AXIS}", lambda b: b.reshape([2, 3]), "vary along dim"),
    (f"3x2x{PER_AXIS}", lambda b: b.set_shape([6]), "set_shape to another rank does not tell"),
    (f"2x{PER_AXIS}", lambda b: b.insert_dim(0), "do not fit the shape 2"),
    (f"2x6x{BLOCKS}", lambda b: b.split_dim(1, 3, 2), "vary along dim"),
    ("?xf32, #stablehlo.bounds<?, 8>", lambda b: b.insert_dim(0), "one bound for each dim"),
    (f"4x8xf32, {COO}", lambda b: b.drop_dim(0), "shares a list of coordinates"),
    (f"4x8xf32, {COO}", lambda b: b.insert_dim(1), "inside the list of coordinates"),
    (f"4x8xf32, {CSR}", lambda b: b.drop_dims(0, 1), "at least one dim"),
    (f"4x8xf32, {CSR}", lambda b: b.permute(1, 0).merge_dims(0, 1), "no one level"),
    (f"4x8xf32, {BLOCKED}", lambda b: b.drop_dim(0), "stored in blocks"),
    (f"4x8xf32, {BLOCKED}", lambda b: b.set_dim(0, 3), "no whole number of the blocks"),
])
def test_what_they_cannot_follow_is_refused(source, change, message):
    with pytest.raises(ShapeError, match=f"{message}.*; call set_(element_type|encoding)$"):
        change(parse_type(f"tensor<{source}>").builder()).build()
# fmt: on


def test_the_algebra_has_them_follow_too():
    bounded = parse_type("tensor<4x?xf32, #stablehlo.bounds<?, 8>>")
    assert expand_type(collapse_type(bounded, [[0, 1]]), [[0, 1]], bounded.shape) is bounded
    for kind in RankedTensorType, VectorType, MemRefType:
        weights = kind([1, 2, 3], parse_type(PER_AXIS))
        assert collapse_type(weights, [[0, 1], [2]]).element_type.axis == 0
        assert transpose_type(weights, [0, 2, 1]).element_type.axis == 2
    unknown = RankedTensorType([DYNAMIC, DYNAMIC], parse_type(PER_AXIS))
    with pytest.raises(ShapeError, match=r"cannot slice shape .* vary along dim 1"):
        slice_type(unknown, [1, DYNAMIC])


def derived(sources, count):
    """Each source with the result of each of some random chains, where that is not refused."""
    dice = random.Random(1)
    calls = [
        lambda b, dim: b.drop_dim(dim),
        lambda b, dim: b.insert_dim(dice.randint(0, b.rank), size=dice.choice([1, 1, 3, DYNAMIC])),
        lambda b, dim: b.permute(dice.sample(range(b.rank), b.rank)),
        lambda b, dim: b.set_dim(dim, dice.choice([1, 4, 5, DYNAMIC])),
        lambda b, dim: b.split_dim(dim, *dice.sample([None, dice.choice([1, 2])], 2)),
        lambda b, dim: b.merge_dims(dim - 1, dim),
    ]
    found = set()
    for source in map(parse_type, sources):
        for _ in range(count):
            with suppress(ShapeError):
                builder = source.builder()
                for call in dice.choices(calls, k=dice.randint(1, 3)):
                    call(builder, dice.randrange(builder.rank)) if builder.rank else None
                found.add(builder.build())
    assert len(found) > count * len(sources) / 8
    return sorted(found, key=str)


def test_mlir_accepts_each_quantized_type_in_a_cast():
    def cast(type):
        real = type.builder().set_element_type(f32).build()
        return f"func.func @f(%q: {type}) {{ %r = quant.dcast %q : {type} to {real} return }}"

    wide = "!quant.uniform<i8:f32:{2:2, 0:1}, {{{1.0, 2.0}}, {{3.0, 4.0}}, {{5.0, 6.0}}}>"
    types = derived([f"tensor<4x2x1x6x{PER_AXIS}>", f"tensor<2x6x{BLOCKS}>", f"tensor<3x8x4x{wide}>"], 150)
    assert all(mlir_each(list(map(cast, types))))
    assert not any(mlir_each([cast(parse_type(f"tensor<2x3x{element}>")) for element in (PER_AXIS, BLOCKS)]))


def test_mlir_accepts_each_sparse_type():
    levels = [
        "i : dense, j : compressed, k : compressed",
        "k : compressed, i : loose_compressed(nonunique), j : singleton",
        "i : compressed(nonunique), j : singleton(nonunique), k : singleton",
        "j : batch, i : dense, k : compressed",
        "i floordiv 2 : dense, j : compressed, i mod 2 : dense, k : dense",
        "i : dense, j : dense, k floordiv 4 : dense, k mod 4 : structured[2, 4]",
    ]
    types = derived([f"tensor<4x1x8xf32, {sparse(each, ', posWidth = 32')}>" for each in levels], 100)
    counts = [
        f"func.func @f(%t: {type}) {{ %n = sparse_tensor.number_of_entries %t : {type} return }}" for type in types
    ]
    assert [str(type) for type, output in zip(types, mlir_each(counts), strict=True) if not output] == []


def test_stablehlo_accepts_each_bounded_type():
    ir, context = peer("jaxlib.mlir.ir"), peer("jaxlib.mlir.ir").Context()
    peer("jaxlib.mlir.dialects.stablehlo").register_dialect(context)

    def check(type):
        return ir.Module.parse(
            f'%x = "builtin.unrealized_conversion_cast"() : () -> {type} %y = stablehlo.abs %x : {type}', context
        )

    for type in derived(
        ["tensor<1x?x4x?xf32, #stablehlo.bounds<?, 8, ?, 6>>", "tensor<?xf32, #stablehlo.bounds<4>>"], 150
    ):
        assert str(type) in str(check(type))
    with pytest.raises(ir.MLIRError, match="Static dimension 0 cannot have a bound"):
        check("tensor<4xf32, #stablehlo.bounds<4>>")


class Scaled(DialectType, name="test.scaled"):
    storage: IntegerType
    axis: int

    def drop_dim(self, position):
        if position == self.axis:
            raise ShapeError(f"dim {position} is scaled")
        return Scaled(self.storage, self.axis - (position < self.axis))

    def verify_shape(self, shape):
        if self.axis >= len(shape):
            raise InvalidTypeError(f"there is no dim {self.axis}")


@pytest.mark.parametrize("kind", [RankedTensorType, VectorType, MemRefType])
def test_an_element_type_of_ones_own_has_the_hooks_of_an_encoding(kind):
    source = kind([1, 4], Scaled(i8, 1))
    assert source.builder().drop_dim(0).build() is collapse_type(source, [[0, 1]]) is kind([4], Scaled(i8, 0))
    with pytest.raises(ShapeError, match="dim 1 is scaled; call set_element_type"):
        source.builder().drop_dim(1).build()
    with pytest.raises(ShapeError, match=r"the element type !test\.scaled<i8, 1> does not say how it follows"):
        source.builder().permute(1, 0).build()
    with pytest.raises(InvalidTypeError, match="there is no dim 1"):
        kind([4], Scaled(i8, 1))


@pytest.mark.parametrize(
    "encoding", ["#sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>", "#stablehlo.bounds<8, ?>"]
)
def test_an_encoding_that_is_set_must_fit_the_final_shape(encoding):
    builder = RankedTensorType([DYNAMIC], f32).builder().set_encoding(parse_attribute(encoding))
    with pytest.raises(InvalidTypeError, match=r"rank of|one bound for each dim"):
        builder.build()
    assert builder.insert_dim(1).build().encoding is parse_attribute(encoding)


def test_scales_and_zero_points_may_be_arrays_of_any_rank():
    assert UniformQuantizedType(i8, f32, np.array(0.5), np.array(3)) is UniformQuantizedType(i8, f32, 0.5, 3)
    blocks = {"block_sizes": {0: 1, 1: 2}, "scales_shape": (2, 2)}
    made = UniformQuantizedType(i8, f32, np.array([[1.0, 2], [3, 4]]), np.array(3), **blocks)
    assert made is UniformQuantizedType(i8, f32, [1, 2, 3, 4], 3, **blocks)
