"""What an MLIR after version 22 writes, and properties that no declaration has."""

import re

import numpy as np
import pytest

from shapedtypes.interpreter import run
from shapedtypes.ir import ParseError, UnregisteredOp
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import canonicalize, cse, inline, reduce_rank
from tests.mlir import peer_output

ROW, MASKED = "memref<8xf32>, vector<4xf32>", "memref<8xf32>, vector<4xi1>, vector<4xf32>"
NEWER = f"""module {{
  memref.global @g : memref<2xf32> = uninitialized alignment = 64 {{a.b}}
  func.func private @h(f32) -> f32
  func.func @f(%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %w: vector<4x4xf32>, %t: tensor<8xf32>) {{
    %a = memref.alloc(%i) alignment = 64 : memref<?xf32>
    %x = memref.load %m[%i] alignment(4) nontemporal(true) invariant(true) : memref<8xf32>
    memref.store %x, %m[%i] nontemporal(true) {{a.b}} : memref<8xf32>
    %v = vector.load %m[%i] alignment = 16 nontemporal = true : {ROW}
    vector.maskedstore %m[%i], %k, %v alignment = 16 : {MASKED}
    %p = vector.extract_strided_slice %v offsets = [1], sizes = [2], strides = [1] : vector<4xf32> to vector<2xf32>
    %q = vector.insert_strided_slice %p, %v offsets = [0], strides = [1] : vector<2xf32> into vector<4xf32>
    %s:2 = vector.scan <add>, %w, %v reduction_dim = 1, inclusive = true : vector<4x4xf32>, vector<4xf32>
    %r = vector.multi_reduction <add>, %w, %v fastmath<nnan,ninf> [1] : vector<4x4xf32> to vector<4xf32>
    %e = linalg.elementwise <log2> ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>) -> tensor<8xf32>
    %n = bufferization.alloc_tensor() <{{memory_space = 1 : i64}}> : tensor<4xf32>
    %c = call @h(%x) <arg_attrs = [{{a.b}}], no_inline> : (f32) -> f32
    %h = constant @h : (f32) -> f32
    %d = call_indirect %h(%x) arg_attrs = [{{a.b}}], res_attrs = [{{a.c}}] : (f32) -> f32
    return
  }}
}}
"""
SUM = """func.func @f(%x: vector<1x2x4xf32>, %acc: vector<1x2xf32>) -> vector<1x2xf32> {
  %0 = "vector.multi_reduction"(%x, %acc) <{kind = #vector.kind<add>, reduction_dims = array<i64: 2>, EXTRA}>
    : (vector<1x2x4xf32>, vector<1x2xf32>) -> vector<1x2xf32>
  return %0 : vector<1x2xf32>
}"""
MIXED = """
memref.global @g : memref<1x4xf32>
func.func private @id(%x: tensor<1x4xf32>) -> tensor<1x4xf32> { return %x : tensor<1x4xf32> }
func.func @f(%t: tensor<1x4xf32>, %k: vector<1x4xi1>, %n: index, %z: index, %c: i1)
    -> (tensor<1x4xf32>, vector<1x4xf32>) {
  %m = memref.get_global @g : memref<1x4xf32>
  %zero = arith.constant 0.0 : f32
  %u = func.call @id(%t) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %v = vector.mask %k { vector.transfer_read %m[%n, %n], %zero : memref<1x4xf32>, vector<1x4xf32> }
    : vector<1x4xi1> -> vector<1x4xf32>
  %r = scf.for %i = %n to %z step %n iter_args(%a = %u) -> tensor<1x4xf32> {
    %b = linalg.add ins(%a, %t : tensor<1x4xf32>, tensor<1x4xf32>) outs(%a : tensor<1x4xf32>) -> tensor<1x4xf32>
    scf.yield %b : tensor<1x4xf32>
  }
  %s = scf.forall (%i) in (1) shared_outs(%o = %r) -> tensor<1x4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<1x4xf32>
    }
  }
  cf.cond_br %c, ^end(%s : tensor<1x4xf32>), ^end(%t : tensor<1x4xf32>)
^end(%e: tensor<1x4xf32>):
  return %e, %v : tensor<1x4xf32>, vector<1x4xf32>
}"""


def test_the_newer_forms_are_printed_as_they_were_read():
    assert print_ir(parse_module(NEWER)) == NEWER


def test_iree_reads_the_same_program_from_us_in_either_form():
    generic = peer_output("iree-opt", NEWER, "--mlir-print-op-generic")
    for given in NEWER, generic:
        for as_generic in False, True:
            ours = print_ir(parse_module(given), generic=as_generic)
            assert peer_output("iree-opt", ours, "--mlir-print-op-generic") == generic


def test_an_op_that_a_pass_makes_is_printed_in_the_form_of_its_file():
    module = parse_module("""func.func @f(%v: vector<1x4xf32>) -> vector<1x2xf32> {
      %p = vector.extract_strided_slice %v offsets = [0, 1], sizes = [1, 2], strides = [1, 1]
        : vector<1x4xf32> to vector<1x2xf32>
      return %p : vector<1x2xf32>
    }""")
    reduce_rank(module)
    assert " offsets = [1], sizes = [2], strides = [1] : vector<4xf32>" in print_ir(module)


def test_a_newer_function_of_linalg_elementwise_runs():
    module = parse_module("""func.func @f(%t: tensor<2xf32>) -> tensor<2xf32> {
      %e = linalg.elementwise <log2> ins(%t : tensor<2xf32>) outs(%t : tensor<2xf32>) -> tensor<2xf32>
      return %e : tensor<2xf32>
    }""")
    assert run(module, np.float32([2, 8]))[0].tolist() == [1, 3]


def test_a_hint_stays_on_an_op_that_is_rewritten():
    module = parse_module(SUM.replace("EXTRA", "fastmath = #arith.fastmath<fast>"))
    reduce_rank(module)
    assert "fastmath<fast> [1] : vector<2x4xf32>" in print_ir(module)


def test_empty_flags_of_any_name_are_kept_and_do_not_stop_a_rewrite():
    module = parse_module(SUM.replace("EXTRA", "wraps = #arith.overflow<none>"))
    reduce_rank(module)
    assert "wraps = #arith.overflow<none>}> : (vector<2x4xf32>" in print_ir(module)


def test_a_promise_in_custom_form_that_a_fold_could_break_passes_through():
    module = parse_module("""func.func @f(%x: i8) -> i32 {
      %0 = arith.extui %x : i8 to i16
      %1 = arith.extui %0 nneg : i16 to i32
      return %1 : i32
    }""")
    canonicalize(module)
    assert '"arith.extui"(%0) <{nonNeg}> : (i16) -> i32' in print_ir(module)


def test_any_op_with_an_unknown_property_keeps_it_and_is_left_alone():
    text = print_ir(parse_module(MIXED), generic=True)
    heads = list(re.finditer(r'"([\w.]+)"\([^)]*\)(\[[^]]*\])?( <\{)?', text))[1:]
    assert len(heads) > 15
    for head in heads:
        module = parse_module(text[: head.end()] + ("novel, " if head[3] else " <{novel}>") + text[head.end() :])
        for each in inline, canonicalize, cse, reduce_rank:
            each(module)
        kept = [op for op in parse_module(print_ir(module)).walk(UnregisteredOp) if "novel" in str(op.inherent)]
        is_dead_code = text.index('"id"') < head.end() < text.index('"func.func"', text.index('"id"'))
        assert [op.name for op in kept] == [head[1]] or (is_dead_code and not kept)


def test_a_misspelt_property_that_the_op_needs_is_still_an_error():
    with pytest.raises(ParseError, match="needs the attribute 'kind'"):
        parse_module(SUM.replace("kind =", "knid =").replace(", EXTRA", ""))
