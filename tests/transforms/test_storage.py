"""No pass loses a library call, a move to another memory space, or the op that makes a sparse tensor."""

import pytest

from shapedtypes.rewrite import run_passes
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import canonicalize, linalg_fold_unit_extent_dims, reduce_rank

T, ROW = "tensor<2x2xi32>", "tensor<1x2xi32>"
CSR = "tensor<2x2xi32, #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>>"
MAPS = 'indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]'
HANDS_ON = "{ ^bb0(%in: i32, %out: i32): linalg.yield %in : i32 }"


def names_after(step, body, result=T):
    arguments = f"%x: {T}, %d: {T}, %row: {ROW}, %sparse: {CSR}, %v: i32, %n: index"
    module = parse_module(f"func.func @f({arguments}) -> {result} {{ {body} return %y : {result} }}")
    run_passes(module, [step])
    return [op.name for op in module.walk()], print_ir(module)


def transpose(result, source, init, order="1, 0", given=T, made=T):
    return f"{result} = linalg.transpose ins({source} : {given}) outs({init} : {made}) permutation = [{order}]\n"


def copy(source, init):
    return f"%y = linalg.copy ins({source} : {T}) outs({init} : {T}) -> {T}"


@pytest.mark.parametrize("step", [canonicalize, reduce_rank, linalg_fold_unit_extent_dims])
@pytest.mark.parametrize(
    "op",
    [
        f'linalg.generic {{{MAPS}, library_call = "k"}} ins(%row : {ROW}) outs(%row : {ROW}) {HANDS_ON} -> {ROW}',
        f'linalg.fill {{library_call = "k"}} ins(%v : i32) outs(%row : {ROW}) -> {ROW}',
        f'linalg.copy {{library_call = "k"}} ins(%row : {ROW}) outs(%row : {ROW}) -> {ROW}',
    ],
)
def test_an_op_that_names_a_library_function_stays_as_it_is(step, op):
    assert names_after(step, f"%y = {op}", ROW) == names_after(lambda module: None, f"%y = {op}", ROW)


BIG = "tensor<4x2xi32>"
PLACES = [
    f"%s = bufferization.alloc_tensor() {{memory_space = SPACE : i64}} : {T}",
    f"%m = memref.alloc() : memref<2x2xi32, SPACE> %s = bufferization.to_tensor %m restrict writable : memref<2x2xi32, SPACE> to {T}",
    f"""%a = bufferization.alloc_tensor() {{memory_space = SPACE : i64}} : {BIG}
        %l = scf.for %i = %n to %n step %n iter_args(%c = %a) -> {BIG} {{ scf.yield %c : {BIG} }}
        %f = tensor.insert %v into %l[%n, %n] : {BIG}
        %s = tensor.extract_slice %f[1, 0] [2, 2] [1, 1] : {BIG} to {T}""",
]


@pytest.mark.parametrize("place", PLACES, ids=["alloc_tensor", "to_tensor", "through other ops"])
@pytest.mark.parametrize(
    ("move", "name"),
    [
        (copy("%x", "%s"), "linalg.copy"),
        (copy("%s", "%d"), "linalg.copy"),
        (f"%y = linalg.generic {{{MAPS}}} ins(%x : {T}) outs(%s : {T}) {HANDS_ON} -> {T}", "linalg.generic"),
        (transpose("%y", "%x", "%s", "0, 1"), "linalg.transpose"),
        (transpose("%t", "%x", "%s") + transpose("%y", "%t", "%d"), "linalg.transpose"),
        (f"%k = arith.constant dense<1> : {T}" + transpose("%y", "%k", "%s"), "linalg.transpose"),
        (f"%y = tensor.insert_slice %x into %s[0, 0] [2, 2] [1, 1] : {T} into {T}", "tensor.insert_slice"),
    ],
    ids=["in", "out", "generic", "identity", "there and back", "splat", "insertion"],
)
def test_a_copy_goes_only_if_it_stays_in_one_memory_space(place, move, name):
    assert name in names_after(canonicalize, f"{place.replace('SPACE', '3')} {move}")[0]
    assert name not in names_after(canonicalize, f"{place.replace('SPACE', '0')} {move}")[0]


def test_a_tensor_that_goes_through_a_buffer_in_another_memory_space_keeps_that_way():
    buffer = "memref<2x2xi32, 3>"
    body = f"%m = bufferization.to_buffer %x : {T} to {buffer} %y = bufferization.to_tensor %m : {buffer} to {T}"
    assert "bufferization.to_buffer" in names_after(canonicalize, body)[0]


ONES = (
    f"%one = arith.constant 1 : i32 %k = arith.constant dense<1> : {T} %flat = arith.constant dense<1> : tensor<4xi32>"
)
EXPANDED = f"[[0, 1]] output_shape [2, 2] : tensor<4xi32> into {CSR}"


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (transpose("%y", "%k", "%sparse", made=CSR), "linalg.transpose"),
        (f"%f = linalg.fill ins(%v : i32) outs(%d : {T}) -> {T}" + transpose("%y", "%f", "%sparse", made=CSR), "linalg.transpose"),
        (f"%y = tensor.splat %one : {CSR}", "tensor.splat"),
        (f"%y = tensor.from_elements %one, %one, %one, %one : {CSR}", "tensor.from_elements"),
        (f"%y = tensor.expand_shape %flat {EXPANDED}", "tensor.expand_shape"),
        (f"%s = tensor.splat %v : tensor<4xi32> %y = tensor.expand_shape %s {EXPANDED}", "tensor.expand_shape"),
        (f"%y = tensor.extract_slice %k[0, 0] [2, 2] [1, 1] : {T} to {CSR}", "tensor.extract_slice"),
        (f"%y = arith.subi %sparse, %sparse : {CSR}", "arith.subi"),
        (f"%a = arith.subi %sparse, %sparse : {CSR} %y = arith.subi %a, %sparse : {CSR}", "arith.subi"),
    ],
)  # fmt: skip
def test_the_op_that_makes_a_sparse_tensor_stays(body, name):
    names, text = names_after(canonicalize, f"{ONES} {body}", CSR)
    assert name in names
    assert not any("arith.constant" in line and "sparse" in line for line in text.splitlines())


def test_two_transposes_by_way_of_a_sparse_tensor_stay_two():
    body = transpose("%t", "%x", "%sparse", made=CSR) + transpose("%y", "%t", "%d", given=CSR)
    assert names_after(canonicalize, body)[0].count("linalg.transpose") == 2
