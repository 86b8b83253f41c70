import copy
import gc
import multiprocessing
import pickle
import pickletools
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given

import shapedtypes
from shapedtypes import (
    DYNAMIC,
    ComplexType,
    DialectAttr,
    DialectType,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    InvalidTypeError,
    MemRefType,
    RankedTensorType,
    Scalable,
    ShapedTypesError,
    StridedLayout,
    VectorType,
    f32,
    i8,
    index,
    parse_attribute,
    parse_type,
)
from shapedtypes import strategies as sts
from shapedtypes.types.interning import TABLE

EVERY_KIND = """[1, true, 2.5 : f16, 0x7FC00001 : f32, "s" : i8, unit, @a::@b, {k = [1]}, array<i32: 1>, strided<[?], offset: 2>,
    affine_map<(i)[s] -> (i floordiv 2 + s, 3)>, affine_set<(i) : (i >= 0)>, dense<[1.0, 2.0]> : vector<2xf32>,
    dense<"a"> : tensor<2x!x.s>, sparse<[[1]], [2]> : tensor<3xi8>, dense_resource<r> : tensor<1xi8>, #x.y<1>, distinct[0]<>,
    loc(fused["a":1:2, callsite("b" at unknown)]), (tuple<index, none>, complex<f32>) -> !x.t, tensor<*xf32>, memref<*xsi8, 1>,
    tensor<?xvector<[2]xf32>, "e">, memref<2xf32, strided<[2]>, 3>]"""


class Fixed(DialectType, name="test.fixed"):
    storage: IntegerType
    fraction_bits: int = 0

    def verify(self):
        if self.fraction_bits > self.storage.width:
            raise InvalidTypeError("too many fraction bits")


class Box(DialectAttr, name="test.box"):
    content: object


@given(sts.shaped_types())
def test_a_type_keeps_its_identity_through_text_copy_and_pickle(type):
    assert parse_type(str(type)) is copy.copy(type) is copy.deepcopy(type) is pickle.loads(pickle.dumps(type)) is type


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_kind_of_value_pickles_by_public_names(protocol):
    value = parse_attribute(EVERY_KIND)
    data = pickle.dumps(value, protocol)
    assert pickle.loads(data) is value
    modules = {
        word.partition(":")[0]
        for _, arg, _ in pickletools.genops(data)
        for word in str(arg).split()
        if word.startswith("shapedtypes")
    }
    assert modules == {"shapedtypes", "shapedtypes.ir"}


def test_a_pickle_of_the_first_release_opens():
    stored = (
        b"cshapedtypes\nMemRefType\n((cshapedtypes\nDYNAMIC\nI4\ntcshapedtypes\nVectorType\n((cshapedtypes\nScalable\n(I2\ntRt"
        b"cshapedtypes\nFloatType\n(Vf32\ntRtRcshapedtypes\nStridedLayout\n((I8\nI1\ntI2\ntRcshapedtypes\nIntegerAttr\n(I3\n"
        b"cshapedtypes\nIntegerType\n(I64\nVsignless\ntRtRtR."
    )
    assert pickle.loads(stored) is parse_type("memref<?x4xvector<[2]xf32>, strided<[8, 1], offset: 2>, 3>")


def test_threads_that_race_get_one_object():
    barrier = threading.Barrier(4)

    def make(_):
        barrier.wait()
        return [RankedTensorType([n, 77, 1234], f32) for n in range(1500)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            made = list(pool.map(make, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert all(len(set(same)) == 1 for same in zip(*made, strict=True))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", sorted({"spawn", "fork"} & set(multiprocessing.get_all_start_methods())))
def test_identity_survives_a_process_pool(method):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(RankedTensorType, [DYNAMIC, 31], f32, "e").result() is RankedTensorType(
            [DYNAMIC, 31], f32, "e"
        )


def test_unused_types_are_freed_with_all_that_they_hold():
    gc.collect()
    before = len(TABLE)
    watched = weakref.ref(parse_type('memref<98765xvector<[4321]xi77>, strided<[8765]>, "rare">'))
    gc.collect()
    assert watched() is None
    assert len(TABLE) <= before


@pytest.mark.parametrize("kind", [RankedTensorType, VectorType, MemRefType])
@pytest.mark.parametrize("size", [True, 1.0, np.True_, np.float32(1), "1", None, [1], -1, 2**63, np.ones(2, int)])
def test_a_bad_size_is_refused_even_when_its_equal_is_interned(kind, size):
    kept = kind([2, 1], f32)
    with pytest.raises(InvalidTypeError, match="dim 1 of a"):
        kind([2, size], f32)
    assert kind(np.array([2, 1]), f32) is kind(iter([np.int8(2), 1]), f32) is kept


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: VectorType([2, 0], f32), "dim 1 of a vector must be at least 1, not 0"),
        (lambda: VectorType([DYNAMIC], f32), "dim 0 of a vector cannot be DYNAMIC"),
        (lambda: RankedTensorType([Scalable(2)], f32), "only vectors are scalable"),
        (lambda: RankedTensorType([-1], f32), "an unknown size is DYNAMIC"),
        (lambda: RankedTensorType("12", f32), "a shape must be a sequence"),
        (lambda: RankedTensorType({1, 2}, f32), "a shape must be a sequence"),
        (lambda: RankedTensorType([1] * 1025, f32), "past the limit of 1024"),
        (lambda: RankedTensorType([1], "f32"), "cannot be 'f32'"),
        (lambda: RankedTensorType([1], f32, StridedLayout([1])), "as the encoding"),
        (lambda: VectorType([1], ComplexType(f32)), "cannot be complex<f32>"),
        (lambda: MemRefType([1, 2], f32, StridedLayout([1])), "is for rank 1, not for shape 1x2"),
        (lambda: MemRefType([1], f32, 3), "a layout must be"),
        (lambda: MemRefType([1], f32, memory_space=1.0), "a memory space is"),
        (lambda: StridedLayout([True]), "stride 0 must be an integer"),
        (lambda: Scalable(0), "at least 1"),
        (lambda: ComplexType(index), "integers or floats"),
        (lambda: IntegerType(2**24), "at most 16777215"),
        (lambda: IntegerAttr(256, i8), "at most 255"),
        (lambda: Fixed(i8, 9), "too many fraction bits"),
        (lambda: Box({}), "content of #test.box must be"),
    ],
)
def test_what_mlir_refuses_cannot_be_made(make, message):
    with pytest.raises(InvalidTypeError, match=message) as caught:
        make()
    assert isinstance(caught.value, ValueError) and isinstance(caught.value, ShapedTypesError)


def test_values_that_python_calls_equal_stay_apart():
    assert FloatAttr(0.0) is not FloatAttr(-0.0)
    assert FloatAttr(float("nan")) is FloatAttr(float("nan"))
    assert len({RankedTensorType([1], f32, encoding) for encoding in (1, True, 1.0)}) == 3
    assert len({Box(content) for content in (1, True, 1.0, 0.0, -0.0, (1,), (True,))}) == 7
    assert Scalable(1) != 1 and DYNAMIC != -1


def test_a_type_cannot_be_changed():
    type = RankedTensorType([2], f32)
    for name in "shape", "rank", "other":
        with pytest.raises(AttributeError, match="derive another with builder"):
            setattr(type, name, 1)
    with pytest.raises(AttributeError):
        del type.shape
    with pytest.raises(AttributeError):
        Fixed(i8).fraction_bits = 1


def test_types_match_by_their_fields():
    match parse_type("tensor<1x8x?x3xi8>"):
        case RankedTensorType((1, h, w, c), IntegerType(width)):
            found = h, w, c, width
    assert found == (8, DYNAMIC, 3, 8)


@pytest.mark.parametrize(
    "text",
    [
        "tensor<1x?xf32>",
        "vector<[4]x2xi8>",
        'memref<2xindex, strided<[?], offset: 3>, "s">',
        'tensor<complex<f16>, "e">',
    ],
)
def test_repr_reads_as_the_call_that_makes_it(text):
    assert eval(repr(parse_type(text)), vars(shapedtypes)) is parse_type(text)


@pytest.mark.parametrize(
    "content", [None, True, -3, 0.1, float("inf"), 'a"é', DYNAMIC, f32, IntegerAttr(1), [1, [2.0, "x"], []]]
)
def test_a_users_attribute_is_interned_and_reads_back(content):
    assert parse_attribute(str(Box(content))) is Box(content=content) is pickle.loads(pickle.dumps(Box(content)))


def test_a_users_type_is_an_element_type():
    assert Fixed(i8) is Fixed(i8, 0) is Fixed(fraction_bits=0, storage=i8)
    assert parse_type("vector<4x!test.fixed<i8, 3>>") is VectorType([4], Fixed(i8, 3))
    with pytest.raises(TypeError, match=r"takes \(storage, fraction_bits\)"):
        Fixed(i8, storage=i8)
    with pytest.raises(InvalidTypeError, match="takes"):
        parse_type("!test.fixed<i8, 1, 2>")


def test_a_type_that_outlives_the_package_at_exit_goes_quietly():
    code = """import os, sys, shapedtypes as s
sys.held = os, s.types.interning
os.held = s.VectorType([7], s.f32), s.types.interning.TABLE"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr == ""


def test_importing_the_package_loads_the_types_alone():
    code = "import sys, shapedtypes; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "hypothesis", "tqdm", "typing_extensions"} & set(loaded)
    assert {name.split(".")[1] for name in loaded if name.startswith("shapedtypes.")} == {"types"}


class Scaled(DialectAttr, name="test.scaled"):
    scale: float
    axes: "tuple[int, ...] | None" = None


def test_a_users_fields_are_held_to_their_annotations():
    assert Scaled(2) is Scaled(2.0) and Scaled(1.0, [0]).axes == (0,)
    for make in (
        lambda: parse_type("!test.fixed<3, i8>"),
        lambda: Fixed(i8, 2.5),
        lambda: Fixed(i8, True),
        lambda: Scaled(1.0, ["a"]),
    ):
        with pytest.raises(InvalidTypeError, match=r"of [!#]test\.\w+ must be"):
            make()


@pytest.mark.parametrize("text", ["!a.b<(>", '!a.b<">', "!a.b<x>>", "a.b", "!a"])
def test_opaque_text_that_would_not_read_back_is_refused(text):
    with pytest.raises(InvalidTypeError):
        shapedtypes.OpaqueType(text)
