import numpy as np
import pytest

from shapedtypes import parse_attribute, parse_type
from shapedtypes.dialects import linalg
from shapedtypes.interop import from_foreign, to_foreign
from shapedtypes.interpreter import run
from shapedtypes.ir import IRError
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_equivalent
from shapedtypes.transforms import reduce_rank

from .peers import Xdsl, peer

TYPES = [
    *("i1", "si7", "ui64", "index", "bf16", "f16", "f32", "f64", "f80", "f8E4M3FN", "none", "complex<f32>"),
    *("tuple<i1, tensor<?xf32>>", "(i8) -> (f32, f32)", "tensor<*xf32>", "memref<*xi8, 2>", "!my.thing<3>"),
    *("tensor<f32>", "tensor<0x?xvector<4xi8>>", "tensor<2xf32, i8>", "vector<2x[4]xi1>", "memref<2xmemref<?xi8>>"),
    *("memref<2x?xf32, strided<[?, -1], offset: 3>, 1>", "memref<f32, strided<[], offset: ?>>"),
]
ATTRIBUTES = [
    *("true", "-3 : i8", "0.1 : f32", '"a\\0Ab"', "unit", "@f::@g", "[1, [2]]", "{a = 1, b}", "array<i32: 1, 2>"),
    *("dense<[1.5, -0.0]> : tensor<2xf32>", "affine_map<(i, j)[s] -> (i + s, j mod 2)>", "strided<[1]>", "#my.mark<x>"),
]
PROGRAM = """
#each = affine_map<(i, j) -> (i, j)>
func.func @f(%x: tensor<1x4xf32>, %y: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %w = arith.constant dense_resource<weights> : tensor<1x4xf32>
  %sum = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%x, %w : tensor<1x4xf32>, tensor<1x4xf32>) outs(%y : tensor<1x4xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    %s = arith.addf %a, %b : f32
    linalg.yield %s : f32
  } -> tensor<1x4xf32>
  %square = arith.mulf %sum, %sum : tensor<1x4xf32> loc("model.py":7:3)
  return %square : tensor<1x4xf32>
}
{-# dialect_resources: { builtin: { weights: "0x040000000000803F000000400000404000008040" } } #-}
"""


@pytest.mark.parametrize("text", TYPES + ATTRIBUTES)
def test_a_value_goes_both_ways(library, text):
    ours = parse_type(text) if text in TYPES else parse_attribute(text)
    theirs = library.type(text) if text in TYPES else library.attribute(text)
    assert from_foreign(theirs) is ours
    for like in library.type("i1"), library.attribute("unit"), library.module("builtin.module {}"), library.context:
        made = to_foreign(ours, like=like)
        assert str(made) == str(theirs) and type(made).__name__ == type(theirs).__name__
        assert made == theirs or "my." in text  # xDSL makes a class for an unknown name in each context


def test_our_passes_run_in_the_middle_of_a_pipeline(library):
    theirs = to_foreign(parse_module(PROGRAM), like=library.context)
    ours = from_foreign(theirs)
    reduce_rank(ours)
    back = to_foreign(ours, like=theirs)
    assert (
        type(back) is type(theirs)
        and "tensor<4xf32>" in library.text(back)
        and "tensor<4xf32>" not in library.text(theirs)
    )
    again = from_foreign(back)
    assert len(next(again.walk(linalg.GenericOp)).iterator_types) == 1
    assert run(again, np.ones((1, 4), np.float32), np.ones((1, 4), np.float32))[0].tolist() == [[4, 9, 16, 25]]
    assert any("model.py" in str(op.location) for op in again.walk())
    assert_equivalent(PROGRAM, again)


def test_two_modules_keep_their_own_weights_under_one_name(library):
    texts = PROGRAM, PROGRAM.replace("0000803F", "00000000"), PROGRAM
    modules = [to_foreign(parse_module(text), like=library.context) for text in texts]
    zeros = np.zeros((1, 4), np.float32)
    assert [run(from_foreign(module), zeros, zeros)[0][0, 0] for module in modules] == [1, 0, 1]


def test_names_with_numbers_stay_apart(library):
    ops = "".join(f'%{name} = "my.op"() : () -> i1\n' for name in ("x", "x_0", "x_1", "x_1_0"))
    assert len(list(from_foreign(to_foreign(parse_module(ops), like=library.context)).walk())) == 5


def test_an_xdsl_users_own_ops_come_back_as_their_classes():
    builtin, irdl = peer("xdsl.dialects.builtin"), peer("xdsl.irdl")

    @irdl.irdl_op_definition
    class MarkOp(irdl.IRDLOperation):
        name = "theirs.mark"
        label = irdl.prop_def(builtin.StringAttr)

    theirs = builtin.ModuleOp([MarkOp(properties={"label": builtin.StringAttr("a")})])
    assert to_foreign(from_foreign(theirs), like=theirs).is_structurally_equivalent(theirs)


def test_what_is_neither_a_value_nor_a_module_is_refused(library):
    module = library.module('"my.op"() : () -> ()')
    inner = module.body.block.first_op if isinstance(library, Xdsl) else module.body.operations[0]
    for call in lambda: from_foreign(inner), lambda: from_foreign("f32"), lambda: to_foreign("f32", like=module):
        with pytest.raises(TypeError, match="expected"):
            call()


def test_a_module_that_the_library_refuses_is_a_clear_error(bindings):
    bindings.context.allow_unregistered_dialects = False
    with pytest.raises(IRError, match=r"refuses the module: (?s:.*)unregistered dialect"):
        to_foreign(parse_module('"my.op"() : () -> ()'), like=bindings.context)


def test_ops_that_the_bindings_version_stores_otherwise_come_back_as_they_were(bindings):
    text = """func.func @f(%m: memref<i8>, %x: i8, %v: vector<2xi8>) -> (vector<2xi1>, vector<2xi8>, i8) {
      %0 = vector.constant_mask [1] : vector<2xi1>
      %1 = vector.shuffle %v, %v [3, 0] : vector<2xi8>, vector<2xi8>
      %2 = memref.atomic_rmw assign %x, %m[] : (i8, memref<i8>) -> i8
      return %0, %1, %2 : vector<2xi1>, vector<2xi8>, i8
    }"""
    if bindings.ir.__name__.startswith(("jaxlib", "torch_mlir")):
        pytest.skip("a new context of this copy has no vector dialect")
    ours = from_foreign(theirs := bindings.module(text))
    assert "atomic_rmw andi" not in str(ours)
    assert str(to_foreign(ours, like=theirs)) == str(theirs)


def test_a_property_is_kept_by_the_bindings_or_its_loss_is_an_error(bindings):
    text = """func.func @f(%a: tensor<2x2xf32>) {
      %0 = linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (k, i)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]
          ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
      return
    }"""
    try:
        theirs = to_foreign(parse_module(text), like=bindings.context)
    except IRError as error:
        assert "drops the property 'indexing_maps'" in str(error)
    else:
        assert "indexing_maps" in str(theirs)
