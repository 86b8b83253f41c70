"""Each test shows a fault of MLIR 22. One that fails with a later MLIR names a rule that can go."""

import re
from itertools import permutations

import pytest

from shapedtypes import VectorType, f32, parse_type
from shapedtypes.dialects._mislowered import (
    Fault,
    can_slice_or_expand,
    can_transpose,
    is_padded,
    may_break_alloca_scope,
)
from shapedtypes.dialects.memref import AllocaScopeOp
from shapedtypes.rewrite import Rewriter
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import canonicalize, cse, linalg_downscale_conv
from shapedtypes.transforms._lowerable import faulty_ops
from shapedtypes.transforms._mending import mended
from tools.fuzz import toolchain

from ..mislowered_programs import compiles_right, program
from ..mlir import mlir_each, mlir_opt

# fmt: off
FAULTY = {
    "an extraction with a step": (Fault.AMBIGUOUS_SLICE, "%t: tensor<1x2xi32>",
        "%r = tensor.extract_slice %t[0, 0] [1, 1] [2, 1] : tensor<1x2xi32> to tensor<1xi32>", "tensor<1xi32>"),
    "an insertion with a step": (Fault.AMBIGUOUS_SLICE, "%t: tensor<1x2xi32>, %s: tensor<1xi32>",
        "%r = tensor.insert_slice %s into %t[0, 0] [1, 1] [2, 1] : tensor<1xi32> into tensor<1x2xi32>", "tensor<1x2xi32>"),
    "an element of a backward slice": (Fault.BACKWARD_SLICE, "%t: tensor<4x3xi32>, %i: index",
        """%s = tensor.extract_slice %t[3, 2] [4, 3] [-1, -1] : tensor<4x3xi32> to tensor<4x3xi32>
        %row = arith.addi %i, %c1 : index
        %e = tensor.extract %s[%row, %c1] : tensor<4x3xi32>
        %r = vector.broadcast %e : i32 to <1>""", "<1>"),
    "a new scalar tensor beside a view": (Fault.MISJUDGED_BRANCH, "%t: tensor<4xi32>, %u: tensor<i32>, %i: index",
        """%view = tensor.extract_slice %t[%i] [1] [1] : tensor<4xi32> to tensor<1xi32>
        %first = arith.cmpi ne, %i, %c0 : index
        %r = scf.if %first -> tensor<1xi32> {
          scf.yield %view : tensor<1xi32>
        } else {
          %e = tensor.empty() : tensor<i32>
          %sum = linalg.add ins(%u, %u : tensor<i32>, tensor<i32>) outs(%e : tensor<i32>) -> tensor<i32>
          %row = tensor.expand_shape %sum [] output_shape [1] : tensor<i32> into tensor<1xi32>
          scf.yield %row : tensor<1xi32>
        }""", "tensor<1xi32>"),
    "an argument that is an init past a branch": (Fault.INIT_OVERWRITTEN, "%t: tensor<4xi32>",
        """cf.br ^next
        ^next:
        %s = tensor.extract_slice %t[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
        %new = tensor.insert %pad into %s[%c0] : tensor<2xi32>
        %e = tensor.extract %t[%c1] : tensor<4xi32>
        %r = tensor.insert %e into %new[%c1] : tensor<2xi32>""", "tensor<2xi32>"),
    "a constant that a switch hands on": (Fault.INIT_OVERWRITTEN, "%t: tensor<2xi32>, %i: index",
        """%k = arith.constant dense<[7, 8]> : tensor<2xi32>
        %s = scf.index_switch %i -> tensor<2xi32> case 1 {
          scf.yield %t : tensor<2xi32>
        } default {
          scf.yield %k : tensor<2xi32>
        }
        %r = tensor.insert %pad into %s[%c0] : tensor<2xi32>""", "tensor<2xi32>"),
    "an init that a switch has handed on": (Fault.INIT_OVERWRITTEN, "%t: tensor<2xi32>, %u: tensor<2xi32>, %i: index",
        """%s = scf.index_switch %i -> tensor<2xi32> case 1 {
          scf.yield %u : tensor<2xi32>
        } default {
          scf.yield %t : tensor<2xi32>
        }
        %new = tensor.insert %pad into %t[%i] : tensor<2xi32>
        %old = tensor.extract %s[%c0] : tensor<2xi32>
        %r = tensor.insert %old into %new[%c1] : tensor<2xi32>""", "tensor<2xi32>"),
    "a quantization and its inverse": (Fault.SKIPS_QUANTIZATION, "%t: tensor<1xi32>",
        """%x = arith.constant dense<[1.5, 3.0]> : tensor<2xf32>
        %q = quant.qcast %x : tensor<2xf32> to tensor<2x!quant.uniform<i8:f32:0, {1.0, 2.0}>>
        %r = quant.dcast %q : tensor<2x!quant.uniform<i8:f32:0, {1.0, 2.0}>> to tensor<2xf32>""", "tensor<2xf32>"),
    "a dequantization and its inverse": (Fault.SKIPS_QUANTIZATION, "%t: tensor<1xi32>",
        """%n = arith.constant dense<[15, 4]> : tensor<2xi8>
        %q = quant.scast %n : tensor<2xi8> to tensor<2x!quant.uniform<i8:f32:0, {0.3, 0.3}>>
        %x = quant.dcast %q : tensor<2x!quant.uniform<i8:f32:0, {0.3, 0.3}>> to tensor<2xf32>
        %again = quant.qcast %x : tensor<2xf32> to tensor<2x!quant.uniform<i8:f32:0, {0.3, 0.3}>>
        %r = quant.scast %again : tensor<2x!quant.uniform<i8:f32:0, {0.3, 0.3}>> to tensor<2xi8>""", "tensor<2xi8>"),
    "a division in one lane of i4": (Fault.ONE_LANE_SIGN, "%v: vector<1xi4>",
        """%two = arith.constant dense<2> : vector<1xi4>
        %three = arith.constant dense<3> : vector<1xi4>
        %negative = arith.shli %v, %three : vector<1xi4>
        %r = arith.divsi %negative, %two : vector<1xi4>""", "vector<1xi4>"),
    "a constant divided in one lane": (Fault.ONE_LANE_SIGN, "%v: vector<1xi24>",
        """%k = arith.constant dense<-7> : vector<1xi24>
        %two = arith.addi %v, %v : vector<1xi24>
        %r = arith.divsi %k, %two : vector<1xi24>""", "vector<1xi24>"),
    "a shift in one lane": (Fault.ONE_LANE_SIGN, "%v: vector<1xi24>",
        """%k = arith.constant dense<-4> : vector<1xi24>
        %r = arith.shrsi %k, %v : vector<1xi24>""", "vector<1xi24>"),
    "a maximum in rows of one lane": (Fault.ONE_LANE_SIGN, "%v: vector<2x1xi24>",
        """%k = arith.constant dense<-4> : vector<2x1xi24>
        %r = arith.maxsi %v, %k : vector<2x1xi24>""", "vector<2x1xi24>"),
    "a masked reduction to one lane": (Fault.ONE_LANE_SIGN, "%v: vector<2x1xi24>",
        """%k = arith.constant dense<-4> : vector<1xi24>
        %m = vector.constant_mask [1, 1] : <2x1?>
        %r = vector.mask %m { vector.multi_reduction <minsi>, %v, %k [0] : vector<2x1xi24> to vector<1xi24> }
          : <2x1?> -> vector<1xi24>""", "vector<1xi24>"),
    "a masked outer product in one lane": (Fault.ONE_LANE_SIGN, "%v: vector<2xi4>, %u: vector<1xi4>",
        """%k = arith.constant dense<-4> : vector<2x1xi4>
        %m = vector.constant_mask [1, 1] : <2x1?>
        %r = vector.mask %m { vector.outerproduct %v, %u, %k {kind = #vector.kind<maxsi>} : vector<2xi4>, vector<1xi4> }
          : <2x1?> -> vector<2x1xi4>""", "vector<2x1xi4>"),
    "one element of tensors that a loop swaps": (Fault.STRIDED_ELEMENT, "%t: tensor<3x1xi32>, %u: tensor<2xi32>, %v: vector<i32>",
        """%s = tensor.extract_slice %t[1, 0] [2, 1] [1, 1] : tensor<3x1xi32> to tensor<2xi32>
        %l:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %s, %b = %u) -> (tensor<2xi32>, tensor<2xi32>) {
          %w = vector.transfer_write %v, %a[%i] : vector<i32>, tensor<2xi32>
          scf.yield %b, %w : tensor<2xi32>, tensor<2xi32>
        }
        %r = tensor.insert %pad into %l#1[%c0] : tensor<2xi32>""", "tensor<2xi32>"),
    "one element of a tensor that a later arm makes": (Fault.STRIDED_ELEMENT, "%t: tensor<2xi32>, %i: index",
        """%s = scf.index_switch %i -> tensor<2xi32> case 1 {
          %e = tensor.empty() : tensor<2xi32>
          %sum = linalg.add ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
          %new = tensor.insert %pad into %sum[%c0] : tensor<2xi32>
          scf.yield %new : tensor<2xi32>
        } default {
          scf.yield %t : tensor<2xi32>
        }
        %one = vector.transfer_read %s[%c1], %pad : tensor<2xi32>, vector<i32>
        %r = vector.shape_cast %one : vector<i32> to <1>""", "<1>"),
    "a row put into a read": (Fault.INSERT_INTO_READ, "%t: tensor<2x3xi32>, %v: <3>",
        """%x = vector.transfer_read %t[%c0, %c0], %pad : tensor<2x3xi32>, <2x3>
        %r = vector.insert %v, %x[1] : <3> into <2x3>""", "<2x3>"),
    "an element put into a read": (Fault.INSERT_INTO_READ, "%t: tensor<2x3xi32>, %i: index",
        """%x = vector.transfer_read %t[%c0, %c0], %pad : tensor<2x3xi32>, <2x3>
        %r = vector.insert %pad, %x[1, %i] : i32 into <2x3>""", "<2x3>"),
    "an element put into a read of three dims": (Fault.INSERT_INTO_READ, "%t: tensor<2x2x3xi32>",
        """%x = vector.transfer_read %t[%c0, %c0, %c0], %pad : tensor<2x2x3xi32>, <2x2x3>
        %r = vector.insert %pad, %x[1, 1, 1] : i32 into <2x2x3>""", "<2x2x3>"),
    "an element put into a part of a read": (Fault.INSERT_INTO_READ, "%t: tensor<2x2x3xi32>",
        """%x = vector.transfer_read %t[%c0, %c0, %c0], %pad : tensor<2x2x3xi32>, <2x2x3>
        %part = vector.extract %x[1] : <2x3> from <2x2x3>
        %r = vector.insert %pad, %part[1, 1] : i32 into <2x3>""", "<2x3>"),
    "a 0-D write": (Fault.STRIDED_ELEMENT, "%m: memref<4xi32>, %v: vector<i32>",
        """%s = memref.subview %m[0] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
        vector.transfer_write %v, %s[%c1] : vector<i32>, memref<2xi32, strided<[2]>>"""),
    "a repeated element of a slice": (Fault.STRIDED_ELEMENT, "%t: tensor<4xi32>",
        """%s = tensor.extract_slice %t[0] [2] [2] : tensor<4xi32> to tensor<2xi32>
        %r = vector.transfer_read %s[%c1], %pad {0 of 1} : tensor<2xi32>, <3>""", "<3>"),
    "a transposed read": (Fault.MASK_OUT_OF_ORDER, "%m: memref<2x3x2xi32>, %k: <2x3?>",
        "%r = vector.transfer_read %m[%c0, %c0, %c1], %pad, %k {d1, d0 of 3} : memref<2x3x2xi32>, <3x2>", "<3x2>"),
    "a write that skips a dim": (Fault.MASK_OUT_OF_ORDER, "%m: memref<2x2x2xi32>, %v: <2x2>, %k: <2x2?>",
        "vector.transfer_write %v, %m[%c0, %c1, %c0], %k {d0, d2 of 3} : <2x2>, memref<2x2x2xi32>"),
    "one row of two": (Fault.PART_LOOKS_WHOLE, "%t: tensor<2x4xi32>, %v: <4>",
        "%r = vector.transfer_write %v, %t[%c0, %c0] : <4>, tensor<2x4xi32>", "tensor<2x4xi32>"),
    "half of the only row": (Fault.PART_LOOKS_WHOLE, "%t: tensor<1x4xi32>, %v: <2>",
        "%r = vector.transfer_write %v, %t[%c0, %c0] : <2>, tensor<1x4xi32>", "tensor<1x4xi32>"),
    "a transposed write that overhangs": (Fault.PART_LOOKS_WHOLE, "%t: tensor<2x3xi32>, %v: <2x3>",
        "%r = vector.transfer_write %v, %t[%c0, %c0] {permutation_map = affine_map<(i, j) -> (j, i)>} : <2x3>, tensor<2x3xi32>",
        "tensor<2x3xi32>"),
    "a masked, transposed write": (Fault.MASKED_LOOKS_WHOLE, "%t: tensor<2x2x2xi32>, %v: <2x2x2>, %k: <2x2x2?>",
        "%r = vector.transfer_write %v, %t[%c0, %c0, %c0], %k {d1, d2, d0 of 3} : <2x2x2>, tensor<2x2x2xi32>",
        "tensor<2x2x2xi32>"),
    "a masked read of a write": (Fault.READ_SKIPS_MASK, "%t: tensor<4xi32>, %v: <2>, %k: <2?>",
        """%w = vector.transfer_write %v, %t[%c1] : <2>, tensor<4xi32>
        %r = vector.mask %k { vector.transfer_read %w[%c1], %pad : tensor<4xi32>, <2> } : <2?> -> <2>""", "<2>"),
    "columns that overlap": (Fault.READ_SKIPS_WRITE, "%t: tensor<3x2xi32>, %v: <2>, %u: <2>",
        """%w = vector.transfer_write %v, %t[%c0, %c1] {d0 of 2} : <2>, tensor<3x2xi32>
        %x = vector.transfer_write %u, %w[%c1, %c1] {d0 of 2} : <2>, tensor<3x2xi32>
        %r = vector.transfer_read %x[%c0, %c1], %pad {d0 of 2} : tensor<3x2xi32>, <2>""", "<2>"),
    "a write of a masked read": (Fault.COPY_SKIPS_MASK, "%t: tensor<2xi32>, %u: tensor<2xi32>, %k: <2?>",
        """%v = vector.transfer_read %t[%c0], %pad, %k : tensor<2xi32>, <2>
        %r = vector.transfer_write %v, %u[%c0] : <2>, tensor<2xi32>""", "tensor<2xi32>"),
    "a masked write of a read, at an index that folds": (Fault.COPY_SKIPS_MASK, "%t: tensor<2xi32>, %u: tensor<2xi32>",
        """%at = arith.minsi %c1, %c0 : index
        %k = vector.constant_mask [1] : <2?>
        %v = vector.transfer_read %t[%at], %pad : tensor<2xi32>, <2>
        %r = vector.mask %k { vector.transfer_write %v, %u[%at] : <2>, tensor<2xi32> } : <2?> -> tensor<2xi32>""",
        "tensor<2xi32>"),
    "a masked read of a write, at an index that folds": (Fault.READ_SKIPS_MASK, "%t: tensor<4xi32>, %v: <2>, %k: <2?>",
        """%at = arith.subi %c2, %c1 : index
        %w = vector.transfer_write %v, %t[%c1] : <2>, tensor<4xi32>
        %r = vector.mask %k { vector.transfer_read %w[%at], %pad : tensor<4xi32>, <2> } : <2?> -> <2>""", "<2>"),
    "a row of i24, at an index that folds": (Fault.PACKED_ROW, "%m: memref<3xi24>",
        """%at = arith.minsi %c1, %c0 : index
        %r = vector.transfer_read %m[%at], %pad : memref<3xi24>, vector<3xi24>""", "vector<3xi24>"),
    "a row of i24": (Fault.PACKED_ROW, "%m: memref<3xi24>",
        "%r = vector.transfer_read %m[%c0], %pad : memref<3xi24>, vector<3xi24>", "vector<3xi24>"),
    "a load of i24 whose mask is all true": (Fault.PACKED_ROW, "%m: memref<2xi24>, %v: vector<2xi24>",
        """%k = vector.constant_mask [2] : <2?>
        %r = vector.maskedload %m[%c0], %k, %v : memref<2xi24>, <2?>, vector<2xi24> into vector<2xi24>""", "vector<2xi24>"),
    "a row of i4 in a slice that is copied": (Fault.PACKED_IF_COPIED, "%v: vector<2xi4>",
        """%t = arith.constant dense<7> : tensor<4xi4>
        %s = tensor.extract_slice %t[0] [2] [2] : tensor<4xi4> to tensor<2xi4>
        %r = vector.transfer_write %v, %s[%c0] : vector<2xi4>, tensor<2xi4>""", "tensor<2xi4>"),
}
# fmt: on


def test_every_fault_is_shown():
    assert {fault for fault, *_ in FAULTY.values()} == set(Fault)


@pytest.mark.parametrize("name", FAULTY)
def test_mlir_mislowers_the_form_but_not_the_one_made_instead(name):
    fault, *parts = FAULTY[name]
    module = parse_module(text := program(*parts))
    ((op, faults),) = faulty_ops(module)
    assert fault in faults
    assert not compiles_right(text)
    b = Rewriter()
    b.replace(op, mended(b, op, tolerated=()), author="the test")
    assert not list(faulty_ops(module))
    assert compiles_right(print_ir(module))


CANONICALIZED = {
    "a size that is the constant 1": ("[0, 1, 0] [%c1, %size, 1]", "?x?"),
    "a constant offset": ("[%c1, 0, 1] [1, 2, 1]", "1x2"),
    "an offset that the caller makes constant": ("[%i, 0, 1] [1, %size, 1]", "1x?"),
}


@pytest.mark.parametrize("name", CANONICALIZED)
def test_mlirs_canonicalizer_drops_the_first_unit_dims_of_a_slice_but_not_of_the_one_made_instead(name):
    window, shape = CANONICALIZED[name]
    body = f"""%size = arith.maxui %i, %c2 : index
        %s = tensor.extract_slice %t{window} [1, 1, 1] : tensor<4x3x2xi32> to tensor<{shape}xi32>
        %e = tensor.extract %s[%c0, %c1] : tensor<{shape}xi32>
        %r = vector.broadcast %e : i32 to <1>"""
    module = parse_module(text := program("%t: tensor<4x3x2xi32>, %i: index", body, "<1>"))
    ((op, faults),) = faulty_ops(module)
    assert faults == [Fault.AMBIGUOUS_SLICE]
    assert not compiles_right(text, "--inline", "--canonicalize")
    b = Rewriter()
    b.replace(op, mended(b, op, tolerated=()), author="the test")
    assert compiles_right(print_ir(module), "--inline", "--canonicalize")


# fmt: off
ONCE_FOLDED = {
    "a slice whose strides do not show what it drops": (Fault.AMBIGUOUS_SLICE, "%t: tensor<1x4x1x1xi32>",
        """%s = tensor.extract_slice %t[0, 0, 0, 0] [1, 3, %c1, 1] [1, 1, 2, 1] : tensor<1x4x1x1xi32> to tensor<3x?xi32>
        %e = tensor.extract %s[%c1, %c0] : tensor<3x?xi32>
        %r = vector.broadcast %e : i32 to <1>""", "<1>"),
    "one row of two, behind a cast": (Fault.PART_LOOKS_WHOLE, "%t: tensor<2x4xi32>, %v: <4>",
        """%any = tensor.cast %t : tensor<2x4xi32> to tensor<?x?xi32>
        %w = vector.transfer_write %v, %any[%c0, %c0] : <4>, tensor<?x?xi32>
        %r = tensor.cast %w : tensor<?x?xi32> to tensor<2x4xi32>""", "tensor<2x4xi32>"),
}
# fmt: on


@pytest.mark.parametrize("name", ONCE_FOLDED)
def test_a_form_that_mlirs_canonicalizer_brings_about_is_seen_beforehand(name):
    fault, *parts = ONCE_FOLDED[name]
    module = parse_module(text := program(*parts))
    ((op, faults),) = faulty_ops(module)
    assert faults == [fault] and not compiles_right(text, "--canonicalize")
    b = Rewriter()
    b.replace(op, mended(b, op, tolerated=()), author="the test")
    assert compiles_right(print_ir(module), "--canonicalize")


def test_mlir_crashes_on_a_subview_whose_strides_do_not_show_what_it_drops():
    body = """%s = memref.subview %m[0, 0] [1, 1] [2, 1] : memref<1x2xi32> to memref<1xi32, strided<[4]>>
        memref.store %pad, %s[%c0] : memref<1xi32, strided<[4]>>"""
    text = program("%m: memref<1x2xi32>", body)
    assert mlir_opt(text)
    assert not compiles_right(text)


def test_a_negative_stride_stays_out_of_the_type_of_a_buffer():
    body = """%back = arith.constant -1 : index
        %first = arith.minsi %i, %c0 : index
        %s = memref.subview %m[2, %first] [2, 1] [STRIDE, 1] : memref<4x1xi8> to memref<2x1xi8, strided<[SHOWN, 1], offset: ?>>
        %seven = arith.constant 7 : i8
        memref.store %seven, %s[%c1, %c0] : memref<2x1xi8, strided<[SHOWN, 1], offset: ?>>"""
    text = program("%m: memref<4x1xi8>, %i: index", body)
    assert not compiles_right(text.replace("STRIDE", "-1").replace("SHOWN", "-1"))
    module = parse_module(text.replace("STRIDE", "%back").replace("SHOWN", "?"))
    assert compiles_right(print_ir(module))
    canonicalize(module)
    assert compiles_right(print_ir(module))


def test_a_cast_that_hides_a_negative_stride_stays():
    any_layout = "strided<[?, ?], offset: ?>"
    body = f"""%hidden = memref.cast %m : memref<4x1xi8> to memref<4x1xi8, {any_layout}>
        %s = memref.subview %hidden[2, 0] [2, 1] [-1, 1] : memref<4x1xi8, {any_layout}> to memref<2x1xi8, {any_layout}>
        %seven = arith.constant 7 : i8
        memref.store %seven, %s[%c1, %c0] : memref<2x1xi8, {any_layout}>"""
    module = parse_module(program("%m: memref<4x1xi8>", body))
    canonicalize(module)
    assert "strided<[-1" not in print_ir(module) and compiles_right(print_ir(module))


def test_a_row_with_a_constant_mask_does_not_become_packed_as_another_fault_is_mended():
    body = """%e = tensor.empty() : tensor<2xi24>
        %a = linalg.fill ins(%pad : i24) outs(%e : tensor<2xi24>) -> tensor<2xi24>
        %b = linalg.fill ins(%pad : i24) outs(%e : tensor<2xi24>) -> tensor<2xi24>
        %k = vector.constant_mask [1] : vector<2xi1>
        %w = vector.transfer_write %v, %a[%c0], %k {in_bounds = [true]} : vector<2xi24>, tensor<2xi24>
        %r = linalg.add ins(%w, %b : tensor<2xi24>, tensor<2xi24>) outs(%t : tensor<2xi24>) -> tensor<2xi24>"""
    module = parse_module(program("%t: tensor<2xi24>, %v: vector<2xi24>", body, "tensor<2xi24>"))
    cse(module)
    assert not list(faulty_ops(module)) and compiles_right(print_ir(module))


def test_a_slice_of_an_argument_also_compiles_if_that_may_have_any_layout():
    """MLIR tells which unit dim a slice drops by the strides, and by default those of an argument are all `?`."""
    image, kernel, out = "tensor<1x2x1x5xf32>", "tensor<3x2x1x2xf32>", "tensor<1x3x1x4xf32>"
    module = parse_module(f"""func.func @f(%x: {image}, %w: {kernel}, %o: {out}) -> {out} {{
        %y = linalg.conv_2d_nchw_fchw ins(%x, %w : {image}, {kernel}) outs(%o : {out}) -> {out}
        return %y : {out}
    }}""")
    sliced = f"""func.func @f(%x: {image}) -> tensor<1x2x5xf32> {{
        %y = tensor.extract_slice %x[0, 0, 0, 0] [1, 2, 1, 5] [1, 1, 1, 1] : {image} to tensor<1x2x5xf32>
        return %y : tensor<1x2x5xf32>
    }}"""
    linalg_downscale_conv(module)
    flags = "--one-shot-bufferize=bufferize-function-boundaries", "--expand-strided-metadata"
    assert "conv_1d" in str(module)
    assert [bool(mlir_each([text], *flags)[0]) for text in (sliced, str(module))] == [False, True]


def test_mlir_compiles_no_transpose_of_a_scalable_vector():
    text = """func.func @f(%v: vector<2x[4]xf32>) -> vector<[4]x2xf32> {
        %r = vector.transpose %v, [1, 0] : vector<2x[4]xf32> to vector<[4]x2xf32>
        return %r : vector<[4]x2xf32>
    }"""
    assert "vector.transpose" in mlir_opt(text, *toolchain.LOWERING)
    assert not can_transpose(parse_type("vector<2x[4]xf32>"))
    assert can_transpose(VectorType([2, 4], f32))


@pytest.mark.parametrize("in_loop", [False, True])
def test_mlir_lowers_no_branch_inside_an_alloca_scope(in_loop):
    store = "memref.store %n, %m[%n] : memref<?xindex>"
    body = f"scf.for %i = %n to %end step %n {{ {store} }}" if in_loop else store
    text = f"func.func @f(%m: memref<?xindex>, %n: index, %end: index) {{ memref.alloca_scope {{ {body} }} return }}"
    (scope,) = parse_module(text).walk(AllocaScopeOp)
    assert may_break_alloca_scope(scope.regions[0].block.first) is in_loop
    assert mlir_opt(text)
    assert bool(mlir_each([text], *toolchain.LOWERING)[0]) is not in_loop


def test_a_row_is_said_to_be_packed_exactly_where_mlir_packs_it():
    cases = []
    for rank in 1, 2, 3:
        for along in {*permutations([0, 1, 2, 3, None, None], rank)}:
            results = ", ".join("0" if dim is None else f"d{dim}" for dim in along)
            lanes = f"vector<{'x'.join(str(2 + (dim == 3)) for dim in along)}xi4>"
            place = f"%m[%i, %i, %i, %i]@ {{in_bounds = {str([True] * rank).lower()}, permutation_map = affine_map<(d0, d1, d2, d3) -> ({results})>}}"
            head = f"func.func @f(%m: memref<2x2x2x3xi4>, %i: index, %p: i4, %v: {lanes}) -> {lanes}"
            cases.append(
                f"{head} {{ %r = vector.transfer_read {place.replace('@', ', %p')} : memref<2x2x2x3xi4>, {lanes} return %r : {lanes} }}"
            )
            if None not in along:
                cases.append(
                    f"{head} {{ vector.transfer_write %v, {place.replace('@', '')} : {lanes}, memref<2x2x2x3xi4> return %v : {lanes} }}"
                )
    for case, lowered in zip(cases, mlir_each(cases, *toolchain.LOWERING), strict=True):
        is_said = any(Fault.PACKED_ROW in faults for _, faults in faulty_ops(parse_module(case)))
        assert lowered and is_said == bool(re.search(r"llvm\.(load|store) .*vector<3xi4>", lowered)), case


def test_mlirs_sparsifier_compiles_a_collapse_but_no_slice_and_no_expansion():
    row = "tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>"
    csr = "tensor<1x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>>"
    collapse = f"%r = tensor.collapse_shape %x [[0, 1]] : {csr} into {row}"
    doubled = f"""%e = tensor.empty() : {row}
        %d = linalg.add ins(%r, %r : {row}, {row}) outs(%e : {row}) -> {row}
        %y = tensor.expand_shape %d [[0, 1]] output_shape [1, 4] : {row} into {csr}"""
    bodies = [
        f"{row} {{ {collapse} return %r : {row} }}",
        f"{row} {{ %r = tensor.extract_slice %x[0, 0] [1, 4] [1, 1] : {csr} to {row} return %r : {row} }}",
        f"{csr} {{ {collapse} {doubled} return %y : {csr} }}",
    ]
    cases = [f"func.func @f(%x: {csr}) -> {body}" for body in bodies]
    assert all(mlir_each(cases)) and not can_slice_or_expand(parse_type(csr))
    assert [bool(lowered) for lowered in mlir_each(cases, "--sparsifier")] == [True, False, False]


def test_elements_are_padded_unless_their_width_is_a_power_of_two_bytes():
    padded = ["i1", "i2", "i4", "ui7", "i12", "i24", "i48", "f4E2M1FN", "f6E2M3FN", "tf32", "f80"]
    others = ["i8", "si16", "i128", "index", "f8E5M2", "bf16", "f32", "f128"]
    assert [name for name in padded + others if is_padded(parse_type(name))] == padded
