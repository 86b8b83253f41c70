import re
from pathlib import Path

import pytest
from hypothesis import find, given, settings

from shapedtypes import DYNAMIC
from shapedtypes.dialects import memref, tensor
from shapedtypes.ir import verify
from shapedtypes.strategies import reshape_programs, slice_programs
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize, linalg_fold_unit_extent_dims
from tests.mlir import mlir_each

TRAPS = Path(__file__).parents[1] / "data" / "traps"


def program(source, lines, result=None):
    """A function of `%x` and `%y` that returns `%r`. `%n` is 2, which no fold can see. `T<4>` is a tensor<4xi32>."""
    result = result or re.findall(r"[TM]<(?:[^<>]|<[^<>]*>)*>", lines)[-1]
    text = f"""func.func @f(%x: {source}, %y: {source}, %any: index, %v: i32) -> {result} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %low = arith.minsi %any, %c2 : index
      %n = arith.maxsi %low, %c2 : index
      {lines}
      return %r : {result}
    }}"""
    kinds = {"T": "tensor", "M": "memref"}
    return re.sub(r"\b([TM])<([\d?x]*)", lambda m: f"{kinds[m[1]]}<{m[2]}{'x' * bool(m[2])}i32", text)


def left_in(module):
    names = [op.name.partition(".") for op in module.walk()]
    return " ".join(name for dialect, _, name in names if dialect in ("tensor", "memref", "bufferization"))


def collapse(result, source, groups, before, after):
    return f"{result} = tensor.collapse_shape {source} {groups} : T<{before}> into T<{after}>\n"


def expand(result, source, groups, sizes, before, after):
    return f"{result} = tensor.expand_shape {source} {groups} output_shape [{sizes}] : T<{before}> into T<{after}>\n"


def pad(result, source, amounts, before, after, value="%v"):
    body = f"{{ ^bb0(%i: index): tensor.yield {value} : i32 }}"
    return f"{result} = tensor.pad {source} {amounts} {body} : T<{before}> to T<{after}>\n"


SIZES = "%d0 = tensor.dim %x, %c0 : T<?x?>\n%d1 = tensor.dim %x, %c1 : T<?x?>\n"
MERGED = SIZES + collapse("%a", "%x", [[0, 1]], "?x?", "?")
ROW = "%a = tensor.extract_slice %y[1, 0] [1, 3] [1, 1] : T<2x3> to T<3>\n"
PUT = "%b = tensor.insert_slice %a into %x[%c1, 0] [1, 3] [1, 1] : T<3> into T<2x3>\n"
SCRATCH = "%m = memref.alloc() : M<>\nmemref.store %v, %m[] : M<>\n"
WEIGHTS = "%w = arith.constant dense<[[1, 2], [3, 4]]> : T<2x2>\n"
# The type of the arguments, the ops, the ops that are left, and the type of the result if it is not the last one named.
CASES = [
    ("T<1x4>", collapse("%a", "%x", [[0, 1]], "1x4", "4") + expand("%r", "%a", [[0, 1]], "1, 4", "4", "1x4"), ""),
    ("T<1x1>", collapse("%a", "%x", [], "1x1", "") + expand("%r", "%a", [], "1", "", "1"), "collapse_shape"),
    ("T<>", expand("%a", "%x", [], "1, 1", "", "1x1") + collapse("%r", "%a", [[0, 1]], "1x1", "1"), "expand_shape"),
    (
        "T<4x1x1x5>",
        collapse("%a", "%x", [[0, 1, 2], [3]], "4x1x1x5", "4x5")
        + expand("%r", "%a", [[0], [1, 2]], "4, 1, 5", "4x5", "4x1x5"),
        "collapse_shape",
    ),
    (
        "T<2x3>",
        collapse("%a", "%x", [[0, 1]], "2x3", "6") + expand("%r", "%a", [[0, 1]], "3, 2", "6", "3x2"),
        "collapse_shape expand_shape",
    ),
    ("T<?x?>", MERGED + expand("%r", "%a", [[0, 1]], "%d0, %d1", "?", "?x?"), ""),
    ("T<?x?>", MERGED + expand("%r", "%a", [[0, 1]], "%d1, %d0", "?", "?x?"), "dim dim collapse_shape expand_shape"),
    ("T<?x?>", MERGED + expand("%r", "%a", [[0, 1, 2]], "%d0, 1, %d1", "?", "?x1x?"), "dim dim expand_shape"),
    (
        "T<4>",
        "%a = tensor.cast %x : T<4> to T<?>\n" + expand("%r", "%a", [[0, 1]], "%n, 2", "?", "?x2"),
        "expand_shape cast",
    ),
    (
        "T<?x?>",
        MERGED + "%m = tensor.dim %a, %c0 : T<?>\n" + expand("%r", "%a", [[0, 1]], "%m, 1", "?", "?x1"),
        "collapse_shape dim expand_shape",
    ),
    (
        "T<2x?x?>",
        collapse("%a", "%x", [[0, 1, 2]], "2x?x?", "?")
        + "%m = tensor.dim %a, %c0 : T<?>\n%h = arith.divui %m, %c2 : index\n"
        + expand("%r", "%a", [[0, 1]], "2, %h", "?", "2x?"),
        "collapse_shape",
    ),
    ("T<2x3>", "%r = tensor.extract_slice %x[0, %c0] [2, 3] [1, 1] : T<2x3> to T<2x3>", ""),
    ("T<?x?>", SIZES + "%r = tensor.extract_slice %x[0, 0] [%d0, %d1] [1, 1] : T<?x?> to T<?x?>", ""),
    ("T<3>", "%r = tensor.extract_slice %x[2] [3] [-1] : T<3> to T<3>", "extract_slice"),
    ("T<2x3>", ROW + "%r = tensor.extract_slice %a[%n] [1] [1] : T<3> to T<>", "extract_slice"),
    ("T<2x3>", ROW + PUT + "%r = tensor.extract_slice %b[1, 0] [1, 3] [1, 1] : T<2x3> to T<3>", "extract_slice"),
    ("T<2x3>", ROW + "%r = tensor.insert_slice %a into %y[1, 0] [1, 3] [1, 1] : T<3> into T<2x3>", ""),
    (
        "T<1x3>",
        collapse("%a", "%x", [[0, 1]], "1x3", "3")
        + "%r = tensor.insert_slice %a into %y[0, 0] [1, 3] [1, 1] : T<3> into T<1x3>",
        "",
    ),
    ("T<2>", "%a = tensor.insert %v into %x[%c1] : T<2>\n%r = tensor.extract %a[%c1] : T<2>", "", "i32"),
    ("T<2>", "%a = tensor.insert %v into %x[%c1] : T<2>\n%r = tensor.extract %a[%c0] : T<2>", "extract", "i32"),
    ("T<3>", "%a = tensor.insert %v into %x[%n] : T<3>\n%r = tensor.extract %a[%c2] : T<3>", "insert extract", "i32"),
    ("T<>", WEIGHTS + "%r = tensor.extract %w[%c1, %c0] : T<2x2>", "", "i32"),
    (
        "T<>",
        "%a = tensor.from_elements %c0, %n : tensor<2xindex>\n%r = tensor.extract %a[%c1] : tensor<2xindex>",
        "",
        "index",
    ),
    ("T<>", "%r = tensor.from_elements %c1, %c2 : tensor<2xindex>", "", "tensor<2xindex>"),
    ("T<>", WEIGHTS + collapse("%r", "%w", [[0, 1]], "2x2", "4"), ""),
    (
        "T<>",
        WEIGHTS
        + "%e = tensor.insert %v into %w[%c0, %c0] : T<2x2>\n"
        + collapse("%a", "%w", [[0, 1]], "2x2", "4")
        + collapse("%b", "%e", [[0, 1]], "2x2", "4")
        + "%r = arith.addi %a, %b : T<4>",
        "insert collapse_shape collapse_shape",
    ),
    (
        "T<>",
        "%a = tensor.splat %v[%n] : T<?x3>\n%r = tensor.extract_slice %a[0, 1] [%n, 1] [1, 1] : T<?x3> to T<?>",
        "splat",
    ),
    (
        "T<>",
        "%a = tensor.empty(%n) : T<1x?>\n"
        + collapse("%b", "%a", [[0, 1]], "1x?", "?")
        + "%r = tensor.insert %v into %b[%c1] : T<?>",
        "empty insert",
    ),
    (
        "T<>",
        "%a = tensor.empty(%c2) : T<?>\n%b = tensor.cast %a : T<?> to T<2>\n%r = tensor.insert %v into %b[%c1] : T<2>",
        "empty insert",
    ),
    ("T<2>", "%a = tensor.cast %x : T<2> to T<?>\n%r = tensor.cast %a : T<?> to T<2>", ""),
    ("T<1x?>", collapse("%a", "%x", [[0, 1]], "1x?", "?") + "%r = tensor.dim %a, %c0 : T<?>", "dim", "index"),
    ("T<3>", "%a = tensor.extract_slice %x[0] [%n] [1] : T<3> to T<?>\n%r = tensor.dim %a, %c0 : T<?>", "", "index"),
    ("T<2x?>", "%r = tensor.rank %x : T<2x?>", "", "index"),
    ("T<3>", pad("%r", "%x", "low[%c0] high[0]", "3", "?"), "cast"),
    ("T<3>", pad("%r", "%x", "nofold low[0] high[0]", "3", "3"), "pad yield"),
    ("T<3>", pad("%a", "%x", "low[1] high[0]", "3", "4") + pad("%r", "%a", "low[%n] high[1]", "4", "?"), "pad yield"),
    (
        "T<3>",
        "%z = arith.constant 0 : i32\n"
        + pad("%a", "%x", "low[1] high[0]", "3", "4", "%z")
        + pad("%r", "%a", "low[1] high[0]", "4", "5"),
        "pad yield pad yield",
    ),
    ("T<3>", "%e = tensor.empty() : T<0>\n%r = tensor.concat dim(0) %e, %x : (T<0>, T<3>) -> T<?>", "cast"),
    ("M<4>", "%r = memref.subview %x[0] [4] [1] : M<4> to M<4, strided<[1]>>", "cast"),
    ("M<2>", "%a = memref.cast %x : M<2> to M<?>\n%r = memref.load %a[%c1] : M<?>", "load", "i32"),
    ("M<>", SCRATCH + "memref.dealloc %m : M<>\n%r = memref.load %x[] : M<>", "load", "i32"),
    ("M<>", SCRATCH + "%r = memref.load %m[] : M<>", "alloc store load", "i32"),
    ("M<2>", "memref.copy %x, %x : M<2> to M<2>\n%r = memref.dim %x, %c0 : M<2>", "", "index"),
    (
        "M<2x3x4>",
        """%a = memref.transpose %x (i, j, k) -> (j, k, i) : M<2x3x4> to M<3x4x2, strided<[4, 1, 12]>>
           %r = memref.transpose %a (i, j, k) -> (j, i, k) : M<3x4x2, strided<[4, 1, 12]>> to M<4x3x2, strided<[1, 4, 12]>>""",
        "transpose",
    ),
    (
        "M<?x3>",
        "%m:5, %r = memref.extract_strided_metadata %x : M<?x3> -> M<>, index, index, index, index, index",
        "",
        "index",
    ),
    (
        "T<2>",
        """%m = bufferization.to_buffer %x : T<2> to M<2>
           memref.store %v, %m[%c0] : M<2>
           %r = bufferization.to_tensor %m : M<2> to T<2>""",
        "to_buffer store to_tensor",
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[2].replace(" ", ",") or "nothing")
def test_what_is_left_computes_the_same(case):
    source, lines, left, *result = case
    assert left_in(assert_preserved(program(source, lines, *result), canonicalize)) == left


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("insert-slice-constant-sizes", "[1, 3, 1, 2] [1, 1, 1, 1] : tensor<1x3x2xi32> into"),
        ("slice-drops-trailing-unit-dim", "[1, 1, 0] [1, 3, 1] [1, 1, 1] : tensor<2x5x4xi32> to tensor<1x3xi32>"),
        ("subview-ambiguous-dynamic-strides", "to memref<1x3x2xi32, strided<[24, 8, 1], offset: 26>>"),
        ("subview-static-strides-pick-dim", "to memref<1x4xi32, strided<[12, 1], offset: 20>>"),
    ],
)
def test_a_slice_with_its_constants_written_in_drops_the_same_dims(name, kept):
    assert kept in str(assert_preserved((TRAPS / f"{name}.mlir").read_text(), canonicalize))


def canonical(text):
    module = parse_module(text)
    canonicalize(module)
    verify(module)
    return module


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("T<2>", "%r = tensor.extract_slice %x[%c2] [1] [1] : T<2> to T<1>"),
        ("T<2>", "%a = tensor.cast %x : T<2> to T<?>\n%r = tensor.cast %a : T<?> to T<3>"),
        ("T<3>", "%r = tensor.insert_slice %x into %y[%c1] [3] [1] : T<3> into T<3>"),
        ("T<?>", expand("%r", "%x", [[0, 1]], "-1, %n", "?", "?x?")),
        ("T<2>", collapse("%a", "%x", [], "2", "") + expand("%r", "%a", [], "1, 1", "", "1x1")),
        (
            "M<2>",
            """%b = memref.alloc() : M<3>
               %a = memref.cast %b : M<3> to M<?>
               %r = memref.cast %x : M<2> to M<?>
               memref.copy %a, %r : M<?> to M<?>""",
        ),
    ],
)
def test_undefined_behaviour_does_not_become_an_invalid_program(source, lines):
    text = program(source, lines)
    assert left_in(canonical(text)) == left_in(parse_module(text))


def test_a_huge_splat_is_sliced_without_being_expanded():
    lines = """%a = arith.constant dense<3> : T<100000x100000>
               %r = tensor.extract_slice %a[0, 0] [100000, 99999] [1, 1] : T<100000x100000> to T<100000x99999>"""
    assert "dense<3> : tensor<100000x99999xi32>" in str(canonical(program("T<>", lines)))


def test_a_foreign_encoding_stays_on_a_slice_and_keeps_reshapes_from_composing():
    lines = """%a = tensor.extract_slice %x[%c1, 0, 0] [1, 2, 2] [1, 1, 1] {my.tag} : T<2x2x2, #a.b<1>> to T<1x2x2, #a.c<1>>
               %b = tensor.collapse_shape %a [[0, 1], [2]] : T<1x2x2, #a.c<1>> into T<2x2, #a.d<1>>
               %r = tensor.collapse_shape %b [[0, 1]] : T<2x2, #a.d<1>> into T<4, #a.e<1>>"""
    module = canonical(program("T<2x2x2, #a.b<1>>", lines))
    assert "%x[1, 0, 0] [1, 2, 2] [1, 1, 1] {my.tag} : tensor<2x2x2xi32, #a.b<1>> to tensor<1x2x2xi32, #a.c<1>>" in str(
        module
    )
    assert left_in(module) == "extract_slice collapse_shape collapse_shape"


@pytest.mark.slow
@pytest.mark.parametrize("programs", [slice_programs, reshape_programs])
def test_random_programs_keep_their_values_stay_valid_and_reach_a_fixed_point(programs):
    texts = []

    @settings(max_examples=60)
    @given(programs())
    def check(module):
        after = assert_preserved(module, canonicalize)
        texts.extend([str(module), str(after)])
        canonicalize(after)
        assert str(after) == texts[-1]

    check()
    assert [text for text, output in zip(texts, mlir_each(texts), strict=True) if not output] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("programs", "kind", "is_wanted"),
    [
        (slice_programs, tensor.ExtractSliceOp, lambda op: op.dropped_dims),
        (reshape_programs, memref.CollapseShapeOp, lambda op: not op.reassociation),
    ],
)
def test_the_strategies_reach_rare_ops_and_shrink_to_a_few_lines(programs, kind, is_wanted):
    smallest = find(programs(), lambda module: any(map(is_wanted, module.walk(kind))))
    assert len(str(smallest).splitlines()) <= 8


@pytest.mark.parametrize("rewrite", [canonicalize, linalg_fold_unit_extent_dims])
def test_a_known_size_of_a_dynamic_dim_stays_a_value_in_an_expansion_so_that_mlir_can_canonicalize_it(rewrite):
    sliced = "%r = tensor.extract_slice %x[0, 0] [1, %c2] [1, 1] : T<3x4> to T<1x?>"
    split = """%s = tensor.extract_slice %x[0, 0] [%n, %n] [1, 1] : T<3x4> to T<?x?>
      %r = tensor.expand_shape %s [[0, 1], [2, 3]] output_shape [%c1, %n, %c2, 1] : T<?x?> into T<?x?x?x1>"""
    texts = [program("T<3x4>", lines) for lines in (sliced, split)]
    modules = [assert_preserved(text, rewrite) for text in texts]
    for op in [op for module in modules for op in module.walk(tensor.ExpandShapeOp)]:
        assert [isinstance(size, int) for size in op.output_shape] == [size is not DYNAMIC for size in op.fine_shape]
    assert all(mlir_each([str(module) for module in modules], "--canonicalize"))


def test_one_run_reaches_a_fixed_point_for_an_expanded_slice_of_a_cast():
    text = """
    func.func @main(%t: tensor<1x1x2x4xi32>) -> tensor<?x1x2x3xi32> {
      %cast = tensor.cast %t : tensor<1x1x2x4xi32> to tensor<?x1x?x4xi32>
      %c1 = arith.constant 1 : index
      %s = tensor.extract_slice %cast[0, 0, 0, 0] [1, %c1, 2, 3] [1, 2, 1, 1] : tensor<?x1x?x4xi32> to tensor<?x2x3xi32>
      %one = arith.constant 1 : index
      %e = tensor.expand_shape %s [[0, 1], [2], [3]] output_shape [%one, 1, 2, 3] : tensor<?x2x3xi32> into tensor<?x1x2x3xi32>
      return %e : tensor<?x1x2x3xi32>
    }"""
    after = assert_preserved(text, canonicalize)
    once = str(after)
    canonicalize(after)
    assert str(after) == once
