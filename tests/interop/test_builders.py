import copy
import gc
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapedtypes import (
    DYNAMIC,
    InvalidTypeError,
    OpaqueType,
    RankedTensorType,
    Scalable,
    ShapeError,
    StridedLayout,
    bf16,
    f32,
    i8,
    index,
    parse_type,
    ui8,
)
from shapedtypes import strategies as sts
from shapedtypes.interop import builder, from_foreign

from .peers import Bindings, Xdsl, peer

CSR = "#sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>"


def assert_same(found, wanted):
    assert found == wanted and type(found) is type(wanted)


# fmt: off
@pytest.mark.parametrize(("source", "change", "expected"), [
    ('tensor<1x?x8xf32, "packed">', lambda b: b.drop_dim(0), 'tensor<?x8xf32, "packed">'),
    ("tensor<1x?xf32, 0 : i32>", lambda b: b.drop_unit_dims().insert_dim(1, size=DYNAMIC), "tensor<?x?xf32, 0 : i32>"),
    ("tensor<2x6xcomplex<f32>>", lambda b: b.split_dim(1, 2, None).merge_dims(0, 1), "tensor<4x3xcomplex<f32>>"),
    ("tensor<2x6xsi8>", lambda b: b.reshape([None, 4]).set_encoding([1, "a"]), 'tensor<3x4xsi8, [1, "a"]>'),
    (f"tensor<4x8xf32, {CSR}>", lambda b: b.permute(1, 0), f"tensor<8x4xf32, {CSR.replace('(d0 : dense, d1', '(d1 : dense, d0')}>"),
    ("tensor<1x?xf32, #stablehlo.bounds<?, 8>>", lambda b: b.drop_dims([0]), "tensor<?xf32, #stablehlo.bounds<8>>"),
    ("tensor<1x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>", lambda b: b.dropDim(0), "tensor<2x!quant.uniform<i8:f32:0, {5.000000e-01,2.500000e-01}>>"),
    ("vector<1x[4]xf8E5M2>", lambda b: b.drop_dim(0).insert_dim(0, size=Scalable(2)), "vector<[2]x[4]xf8E5M2>"),
    ("vector<4xindex>", lambda b: b.drop_dim(0).set_element_type(ui8), "vector<ui8>"),
    ("memref<2x3x4xf32, 3>", lambda b: b.drop_dim(1).permute([1, 0]), "memref<4x2xf32, strided<[1, 12]>, 3>"),
    ("memref<1x?x4xf32, strided<[?, ?, 1], offset: ?>>", lambda b: b.drop_dim(0), "memref<?x4xf32, strided<[?, 1], offset: ?>>"),
    ("memref<2x3xf32, affine_map<(i, j) -> (j, i)>>", lambda b: b.permute(1, 0), "memref<3x2xf32>"),
    ("memref<2x3xf32, affine_map<(i, j) -> (j, i)>>", lambda b: b.insert_dim(0), "memref<1x2x3xf32, affine_map<(n, i, j) -> (j, i)>>"),
    ("memref<2xf32>", lambda b: b.set_layout(StridedLayout([2], 1)).set_memory_space("x"), 'memref<2xf32, strided<[2], offset: 1>, "x">'),
])
def test_a_chain_gives_the_librarys_own_type(library, source, change, expected):
    assert_same(change(builder(library.type(source))).build(), library.type(expected))
# fmt: on


@settings(max_examples=60)
@given(sts.builder_chains(sts.shaped_types(element_type=st.sampled_from([f32, bf16, i8, ui8, index]))))
def test_any_chain_does_what_it_does_to_our_types(library, chain):
    theirs = builder(library.type(str(chain.source)))
    for call in chain.calls:
        call.apply(theirs)
    assert theirs.shape == chain.build().shape and theirs.rank == chain.build().rank
    assert from_foreign(theirs.build()) is chain.build()


def test_the_library_knows_a_memory_space_from_a_layout(library):
    try:
        source = library.type("memref<2x3xf32, #llvm.address_space<3>>")
    except library.ir.MLIRError:
        pytest.skip("this copy of the bindings has no such memory space")
    assert_same(
        builder(source).drop_dim(1).build(), library.type("memref<2xf32, strided<[3]>, #llvm.address_space<3>>")
    )
    assert_same(builder(source).drop_dim(0).build(), library.type("memref<3xf32, #llvm.address_space<3>>"))


def test_arguments_may_be_the_librarys(library):
    made = builder(library.type("tensor<2x4xf32>")).set_element_type(library.type("i4")).set_dim(0, library.dynamic)
    made.set_encoding(library.attribute('"e"')).insert_dim(0, size=library.attribute("3 : i32"))
    assert_same(made.build(), library.type('tensor<3x?x4xi4, "e">'))
    assert_same(made.split_dim(1, library.dynamic, 2).build(), library.type('tensor<3x?x2x4xi4, "e">'))
    assert_same(made.set_shape([library.dynamic]).set_encoding(None).build(), library.type("tensor<?xi4>"))
    made = builder(library.type("memref<2xf32>")).set_layout(library.attribute("strided<[?]>"))
    assert_same(made.set_memory_space(library.attribute("1")).build(), library.type("memref<2xf32, strided<[?]>, 1>"))


def test_the_rest_of_a_builders_calls(library):
    first = builder(library.type("vector<1x4xf32>")).drop_dim(0)
    second = copy.copy(first).drop_dim(0)
    assert_same(first.build(rank=1), library.type("vector<4xf32>"))
    assert_same(second.build_or_scalar(), library.type("f32"))
    with pytest.raises(ShapeError, match="expected rank 2"):
        first.build(rank=2)
    with pytest.raises(ShapeError, match="call set_encoding"):
        builder(library.type("tensor<1x4xf32, #my.tiles<1, 4>>")).drop_dim(0).build()


def test_it_has_every_call_of_our_builders():
    from shapedtypes import MemRefType, VectorType
    from shapedtypes.interop import ForeignBuilder

    ours = {name for kind in (RankedTensorType, VectorType, MemRefType) for name in dir(kind.Builder) if name[0] != "_"}
    assert ours == {name for name in dir(ForeignBuilder) if name[0] != "_"}


def test_what_is_no_ranked_type_is_refused(library):
    for stranger in (
        library.type("f32"),
        library.type("tensor<*xf32>"),
        library.attribute("1"),
        library.module("builtin.module {}"),
        "tensor<4xf32>",
    ):
        with pytest.raises(TypeError, match="a builder starts from a"):
            builder(stranger)


def test_our_own_types_get_their_own_builder():
    assert builder(parse_type("tensor<1x4xf32>")).drop_dim(0).build() is parse_type("tensor<4xf32>")


def test_xdsls_own_spellings_of_a_size_and_of_nothing():
    builtin = peer("xdsl.dialects.builtin")
    source = builtin.TensorType(builtin.f32, [2, builtin.DYNAMIC_INDEX], builtin.StringAttr("e"))
    made = (
        builder(source).set_shape(source.shape).insert_dim(0, size=builtin.IntAttr(0)).set_encoding(builtin.NoneAttr())
    )
    assert_same(made.build(), builtin.TensorType(builtin.f32, [0, 2, builtin.DYNAMIC_INDEX]))


def test_an_xdsl_users_own_classes_come_back():
    builtin, ir, irdl = peer("xdsl.dialects.builtin"), peer("xdsl.ir"), peer("xdsl.irdl")

    @irdl.irdl_attr_definition
    class Fixed(ir.ParametrizedAttribute, ir.TypeAttribute):
        name = "theirs.fixed"
        bits: builtin.IntegerAttr

    element = Fixed(builtin.IntegerAttr(3, 64))
    assert builder(builtin.TensorType(element, [1, 4])).drop_dim(0).build().element_type is element
    assert builder(builtin.TensorType(builtin.f32, [4])).set_element_type(element).build().element_type is element
    other = builder(builtin.TensorType(element, [4])).set_element_type(OpaqueType("!theirs.fixed<5 : i64>")).build()
    assert_same(other.element_type, Fixed(builtin.IntegerAttr(5, 64)))


def test_the_result_is_in_the_context_of_the_source(bindings):
    other = Bindings(bindings.ir.__name__)
    with other.context:
        made = (
            builder(bindings.type("tensor<4xf32>"))
            .set_element_type(other.type("i8"))
            .set_encoding(other.attribute('"e"'))
            .build()
        )
    assert made.context is bindings.context and made == bindings.type('tensor<4xi8, "e">')
    assert builder(bindings.ir.ShapedType(made)).drop_dim(0).build() == bindings.type('tensor<i8, "e">')


def test_arguments_may_be_of_another_library(bindings):
    xdsl = Xdsl()
    assert builder(bindings.type("tensor<4xf32>")).set_element_type(xdsl.type("i8")).build() == bindings.type(
        "tensor<4xi8>"
    )
    assert builder(xdsl.type("tensor<4xf32>")).set_element_type(bindings.type("i8")).build() == xdsl.type(
        "tensor<4xi8>"
    )


def test_what_a_context_refuses_is_a_clear_error(bindings):
    bindings.context.allow_unregistered_dialects = False
    with pytest.raises(InvalidTypeError, match=r"cannot make !my.thing: (?s:.*)unregistered dialect"):
        builder(bindings.type("tensor<4xf32>")).set_element_type(OpaqueType("!my.thing")).build()


def test_no_context_is_kept_alive(bindings):
    live = bindings.ir.Context._get_live_count
    gc.collect()
    before, other = live(), Bindings(bindings.ir.__name__)
    for text in 'tensor<1x4xf32, "e">', "memref<1x4xi8, strided<[8, 1]>, 3>", "vector<1x4xf32>":
        builder(other.type(text)).drop_dim(0).set_element_type(other.type("i3")).build()
    assert live() == before + 1
    del other
    gc.collect()
    assert live() == before


def test_a_process_that_used_the_bindings_ends_quietly(bindings):
    code = f"""if True:
        import {bindings.ir.__name__} as ir
        from shapedtypes.interop import builder
        print(builder(ir.Type.parse('tensor<1x4xf32, "e">', ir.Context())).drop_dim(0).build())"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, 'tensor<4xf32, "e">\n', "")


def test_importing_it_loads_no_peer_and_no_numpy():
    code = "import sys, shapedtypes.interop; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "shapedtypes" in loaded and not {"numpy", "xdsl", "jaxlib", "mlir"} & set(loaded)


def test_a_call_for_another_kind_of_type_says_so(bindings):
    with pytest.raises(AttributeError, match=r"MemRefType\.Builder of 4xf32> has no set_encoding"):
        builder(bindings.type("memref<4xf32>")).set_encoding(None)


def test_a_users_own_layout_is_not_taken_for_a_memory_space():
    builtin, irdl = peer("xdsl.dialects.builtin"), peer("xdsl.irdl")

    class Banked(builtin.MemRefLayoutAttr, builtin.ParametrizedAttribute):
        name = "my.banked"
        banks: builtin.IntAttr

        def get_affine_map(self):
            raise NotImplementedError

    layout = irdl.irdl_attr_definition(Banked)(builtin.IntAttr(2))
    source = builtin.MemRefType(builtin.f32, [1, 4], layout)
    assert builder(source).set_memory_space(3).build().layout is layout
    assert builder(source).set_element_type(i8).build().layout == layout
    assert builder(source).set_layout(None).drop_dim(0).build() == builtin.MemRefType(builtin.f32, [4])
    with pytest.raises(ShapeError, match=r"the layout #my\.banked.* call set_layout"):
        builder(source).set_memory_space(3).drop_dim(0).build()
