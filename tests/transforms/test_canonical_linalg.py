import pytest

from shapedtypes.dialects import func
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize

from ..mlir import normal_forms

V, A, B = "tensor<2xi32>", "tensor<2x3xi32>", "tensor<3x2xi32>"
S, C, D = "tensor<2x2xi32>", "tensor<2x2x2xi32>", "tensor<?x?xi32>"
M = "memref<2x2xi32>"
SIGNATURE = f"%v: {V}, %a: {A}, %b: {B}, %s: {S}, %s2: {S}, %c: {C}, %c2: {C}, %m: {M}, %m2: {M}, %x: i32"


def transpose(source, source_type, init, init_type, order):
    return f"linalg.transpose ins({source} : {source_type}) outs({init} : {init_type}) permutation = {order}"


def broadcast(source, source_type, init, init_type, dims):
    return f"linalg.broadcast ins({source} : {source_type}) outs({init} : {init_type}) dimensions = {dims}"


def handing_on(read, yielded):
    maps = f"[affine_map<(i, j) -> ({read})>, affine_map<(i, j) -> (i, j)>]"
    head = f'linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel", "parallel"]}}'
    return f"{head} ins(%s : {S}) outs(%s2 : {S}) {{ ^bb0(%in: i32, %out: i32): linalg.yield {yielded} : i32 }} -> {S}"


def program(first, second, result):
    return f"func.func @f({SIGNATURE}) -> {result} {{\n{first and f'%t = {first}'}\n%y = {second}\nreturn %y : {result}\n}}"


def left(text):
    """The ops that are left, once they are shown to compute the same."""
    (function,) = assert_preserved(text, canonicalize).walk(func.FuncOp)
    return list(function.body.block)[:-1]


FILL = f"linalg.fill ins(%x : i32) outs(%a : {A}) -> {A}"


@pytest.mark.parametrize(
    ("first", "second", "result", "names"),
    [
        ("", transpose("%s", S, "%s2", S, [0, 1]), S, ""),
        ("", transpose("%s", S, "%s2", S, [1, 0]), S, "transpose"),
        ("", broadcast("%s", S, "%s2", S, []), S, ""),
        (transpose("%a", A, "%b", B, [1, 0]), transpose("%t", B, "%a", A, [1, 0]), A, ""),
        (transpose("%c", C, "%c2", C, [1, 0, 2]), transpose("%t", C, "%c2", C, [0, 2, 1]), C, "transpose"),
        (broadcast("%v", V, "%s", S, [0]), broadcast("%t", S, "%c", C, [0]), C, "broadcast"),
        (broadcast("%v", V, "%s", S, [1]), broadcast("%t", S, "%c", C, [1]), C, "broadcast"),
        (broadcast("%v", V, "%a", A, [1]), transpose("%t", A, "%b", B, [1, 0]), B, "broadcast"),
        (broadcast("%s", S, "%c", C, [1]), transpose("%t", C, "%c2", C, [2, 1, 0]), C, "broadcast transpose"),
        (FILL, transpose("%t", A, "%b", B, [1, 0]), B, "fill"),
        (f"arith.constant dense<7> : {V}", broadcast("%t", V, "%a", A, [1]), A, "constant"),
        (f"arith.constant dense<[7, 8]> : {V}", broadcast("%t", V, "%a", A, [1]), A, "constant broadcast"),
        (f"{FILL}\n%i = arith.constant 1 : index", f"tensor.extract %t[%i, %i] : {A}", "i32", ""),
        ("", handing_on("i, j", "%in"), S, ""),
        ("", handing_on("j, i", "%out"), S, ""),
        ("", handing_on("j, i", "%in"), S, "generic"),
        ("", handing_on("i, j", "%x"), S, "generic"),
        ("", f"linalg.copy ins(%s : {S}) outs(%s2 : {S}) -> {S}", S, ""),
        (f"tensor.cast %a : {A} to {D}", f"linalg.matmul ins(%t, %b : {D}, {B}) outs(%s : {S}) -> {S}", S, "matmul"),
        (f"tensor.cast %a : {A} to {D}", f"linalg.fill ins(%x : i32) outs(%t : {D}) -> {D}", D, "fill cast"),
        (f"tensor.cast %a : {A} to {D}\n%u = tensor.cast %b : {B} to {D}", transpose("%t", D, "%u", D, [1, 0]), D, "transpose cast"),
    ],
)  # fmt: skip
def test_ops_that_move_nothing_go_and_chains_merge(first, second, result, names):
    assert [op.name.partition(".")[2] for op in left(program(first, second, result))] == names.split()


def test_a_merged_op_keeps_its_attributes():
    text = program(broadcast("%v", V, "%a", A, [1]), transpose("%t", A, "%b", B, [1, 0]) + " {tag}", B)
    assert [list(op.attributes) for op in left(text)] == [["tag"]]


@pytest.mark.parametrize(("target", "count"), [("%m", 0), ("%m2", 1)])
def test_only_a_copy_of_a_buffer_onto_itself_goes(target, count):
    assert (
        len(left(f"func.func @f({SIGNATURE}) {{\nlinalg.copy ins(%m : {M}) outs({target} : {M})\nreturn\n}}")) == count
    )


def test_a_transpose_with_a_body_of_its_own_is_not_folded():
    (text,) = normal_forms([program("", transpose("%s", S, "%s2", S, [0, 1]), S)])
    head, _, tail = text.partition('"linalg.yield"')
    doubled = (
        f'{head}%d = "arith.addi"(%arg10, %arg10) : (i32, i32) -> i32\n"linalg.yield"{tail.replace("%arg10", "%d", 1)}'
    )
    assert [op.name for op in left(doubled)] == ["linalg.transpose"]


@pytest.mark.parametrize(("tiles", "count"), [("[0, 1]", 0), ("[1, 0]", 2)])
def test_an_unpack_undoes_a_pack_with_the_same_tiling(tiles, count):
    packed = "tensor<1x1x2x2xi32>"
    pack = f"tensor.empty() : {packed}\n%p = linalg.pack %s inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %t : {S} -> {packed}"
    unpack = f"linalg.unpack %p inner_dims_pos = {tiles} inner_tiles = [2, 2] into %s2 : {packed} -> {S}"
    assert sum(op.name.startswith("linalg") for op in left(program(pack, unpack, S))) == count


@pytest.mark.parametrize(
    ("view", "result"),
    [
        (f"tensor.extract_slice %t[1, 0] [1, 2] [1, 2] : {A} to {V}", V),
        (f"tensor.collapse_shape %t [[0, 1]] : {A} into tensor<6xi32>", "tensor<6xi32>"),
    ],
)
def test_only_the_view_of_a_fill_is_filled(view, result):
    *_, fill = ops = left(program(FILL, view, result))
    assert [op.name for op in ops] == [view.split()[0], "linalg.fill"]
    assert str(fill.result.type) == result


def test_a_fill_that_is_needed_whole_is_not_repeated_for_a_slice():
    part = f"%p = tensor.extract_slice %t[1, 0] [1, 2] [1, 1] : {A} to {V}"
    ops = left(program(f"{FILL} {part}", f"tensor.insert_slice %p into %t[0, 1] [1, 2] [1, 1] : {V} into {A}", A))
    assert [op.name for op in ops].count("linalg.fill") == 1
