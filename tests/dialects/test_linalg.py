import itertools
import re

import pytest

from shapedtypes import DYNAMIC, AffineMap, MemRefType, RankedTensorType, f32, parse_type
from shapedtypes.dialects import arith, linalg
from shapedtypes.dialects.linalg.bodies import ARITY
from shapedtypes.ir import Block, Effect, IRError, structurally_equal, verify
from shapedtypes.rewrite import apply_patterns, pattern
from shapedtypes.syntax import parse_module, print_ir

from ..mlir import assert_refused, assert_round_trips, mlir_each, normal_forms

ARGUMENTS = {
    "a": "tensor<2x2xf32>",
    "b": "tensor<2x3xf32>",
    "c": "tensor<3x2xf32>",
    "d": "tensor<?x?xf32>",
    "t": "tensor<2x2x2xf32>",
    "v": "tensor<2xf32>",
    "w": "tensor<4xf32>",
    "z": "tensor<f32>",
    "i": "tensor<2x2xi8>",
    "j": "tensor<2x2xi32>",
    "m": "memref<2x2xf32>",
    "s": "f32",
    "n": "index",
}
CLASSES = [cls for cls in map(vars(linalg).get, linalg.__all__) if hasattr(cls, "name")]
WINDOWED = [cls for cls in CLASSES if issubclass(cls, linalg.ConvolutionOp)]


def program(text):
    """A function around some ops, in which `ins(a, b)` gets its `%` and its types, and `$a` is the type of `%a`."""

    def group(match):
        names = match[2].split(", ")
        return f"{match[1]}({', '.join('%' + n for n in names)} : {', '.join(ARGUMENTS[n] for n in names)})"

    text = re.sub(r"\$(\w)", lambda match: ARGUMENTS[match[1]], re.sub(r"\b(ins|outs)\(([a-z, ]+)\)", group, text))
    return f"func.func @f({', '.join(f'%{n}: {t}' for n, t in ARGUMENTS.items())}) {{\n{text}\nreturn\n}}"


def maps(loops, *results):
    return f"[{', '.join(f'affine_map<({loops}) -> ({result})>' for result in results)}]"


def generic(indexing, kinds, rest):
    iterators = ", ".join({"p": '"parallel"', "r": '"reduction"'}[kind] for kind in kinds)
    return f"linalg.generic {{indexing_maps = {indexing}, iterator_types = [{iterators}]}} {rest}"


def on_buffers(name, shapes, elements, attributes=""):
    """A function that is one named op. An operand whose shape is None is a scalar."""
    types = [e if s is None else f"memref<{'?x' * s}{e}>" for s, e in zip(shapes, elements, strict=True)]
    names = [f"%x{n}" for n in range(len(types))]
    signature = ", ".join(f"{name}: {type}" for name, type in zip(names, types, strict=True))
    operands = f"ins({', '.join(names[:-1])} : {', '.join(types[:-1])}) outs({names[-1]} : {types[-1]})"
    return f"func.func @f({signature}) {{\n{name} {attributes} {operands}\nreturn\n}}"


def only(module, kind=linalg.StructuredOp):
    (op,) = module.walk(kind)
    return op


COPY = "{ ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 }"
SAME = maps("i, j", "i, j", "i, j")
TRANSPOSED = maps("i, j, k", "k, i", "k, j", "i, j")
VALID = [
    generic(SAME, "pp", f"ins(a) outs(a) attrs = {{tag}} {COPY} -> $a"),
    generic(SAME, "pp", f"{{tag}} ins(m) outs(m) {COPY}"),
    generic(maps("i", "i", "i") + ', doc = "two", library_call = "f"', "p", "outs(v, v) { ^bb0(%x: f32, %y: f32): %k = linalg.index 0 {tag} : index\nlinalg.yield %y, %x {tag} : f32, f32 } -> ($v, $v)"),
    generic(maps("i, j", "", "i + j", "j", "i"), "pr", "ins(s, w, v) outs(v) { ^bb0(%q: f32, %x: f32, %y: f32, %o: f32): linalg.yield %x : f32 } -> $v"),
    "linalg.matmul ins(b, c) outs(a) -> $a",
    "linalg.matmul ins(d, c) outs(a) {tag} -> $a",
    f"linalg.matmul indexing_maps = {TRANSPOSED} {{cast = #linalg.type_fn<cast_unsigned>}} ins(i, i) outs(j) -> $j",
    f"linalg.matmul indexing_maps = {maps('i, j, k', 'k', 'k', 'i, j')} ins(v, v) outs(b) -> $b",
    f"linalg.batch_matmul indexing_maps = {maps('b, i, j, k', 'i, k', 'b, j, k', 'b, i, j')} ins(a, t) outs(t) -> $t",
    "linalg.batch_reduce_matmul ins(t, t) outs(a) -> $a",
    f"linalg.contract indexing_maps = {maps('i, k', 'k', 'k', 'i')} ins(v, v) outs(w) -> $w",
    "linalg.elementwise kind=#linalg.elementwise_kind<add> {tag} ins(a, a) outs(a) -> $a",
    f"linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = {maps('i, j', 'j, i', 'i, j')} ins(b) outs(c) -> $c",
    "linalg.add ins(a, s) outs(a) -> $a",
    "linalg.copy ins(z) outs(i) -> $i",
    "linalg.fill ins(s) outs(m)",
    "linalg.conv_1d {strides = 7} ins(w, v) outs(v) -> $v",
    "linalg.pooling_nwc_max {strides = dense<1> : vector<1xi64>} ins(%t, %k : $t, tensor<1xi8>) outs(t) -> $t".replace("linalg", "%k = tensor.empty() : tensor<1xi8>\nlinalg"),
    "linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(a, a) outs(a) {tag}",
    "linalg.map { arith.addi } ins(i, i) outs(i)",
    "linalg.map { arith.extsi } ins(i) outs(j)",
    "linalg.map ins(a, a) outs(a) (%x: f32, %y: f32, %o: f32) { %r = arith.subf %y, %x : f32\nlinalg.yield %r : f32 }",
    "linalg.map outs(m) (%o: f32) { linalg.yield %s : f32 }",
    "linalg.reduce { arith.subf } ins(a) outs(v) dimensions = [1] {tag}",
    "linalg.reduce ins(a, a) outs(z, z) dimensions = [0, 1] (%x: f32, %y: f32, %p: f32, %q: f32) { linalg.yield %x, %q : f32, f32 }",
    "linalg.transpose ins(b) outs(c) permutation = [1, 0] {tag}",
    "linalg.broadcast ins(v) outs(b) dimensions = [1]",
    "linalg.softmax {tag} dimension(1) ins(d) outs(a) -> $a",
    "linalg.softmax dimension(0) ins(m) outs(m)",
    "linalg.pack %w inner_dims_pos = [0] inner_tiles = [2] into %a : $w -> $a",
    "linalg.pack %w padding_value(%s : f32) outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [%n] into %d {tag} : $w -> $d",
    "linalg.unpack %b inner_dims_pos = [0] inner_tiles = [3] into %w : $b -> $w",
]  # fmt: skip
INVALID = [
    (generic(maps("i, j", "i, j"), "pp", f"ins(a) outs(a) {COPY} -> $a"), "1 indexing maps for 2 operands"),
    (generic(SAME, "p", f"ins(a) outs(a) {COPY} -> $a"), "has 1 loops, but the map of operand 0 has 2 dims"),
    (generic(SAME, "pp", f"ins(v) outs(a) {COPY} -> $a"), "indexes operand 0 with 2 indices"),
    (generic(SAME, "pp", f"ins(a) outs(b) {COPY} -> $b"), "needs operand 1 to have shape 2x2, not 2x3"),
    (generic(SAME, "pp", f"ins(a) outs(m) {COPY}"), "either on tensors or on memrefs"),
    (generic(SAME, "pp", f"ins(a) outs(a) {COPY}"), "has result type (), but its operands call for tensor<2x2xf32>"),
    (generic(SAME, "pp", f"ins(i) outs(a) {COPY} -> $a"), "has elements (i8, f32), but its body takes (f32, f32)"),
    (generic(maps("i, j", "i + j", "i"), "pr", f"ins(w) outs(v) {COPY} -> $v"), "has no size for loop d1"),
    (generic(maps("i", "i - 1", "i"), "p", f"ins(w) outs(v) {COPY} -> $v"), "at index -1 of dim 0 of operand 0"),
    (generic(maps("i", "i"), "p", "outs(v) { ^bb0(%x: f32): linalg.yield } -> $v"), "gives (), but the inits"),
    (generic(maps("i", "i"), "p", "outs(v) { ^bb0(%x: f32): %k = linalg.index 1 : index\nlinalg.yield %x : f32 } -> $v"), "asks for loop 1"),
    (f"linalg.matmul {{indexing_maps = {TRANSPOSED}}} ins(a, a) outs(a) -> $a", "right after its name"),
    ("linalg.index 0 : index", "must be directly inside a structured op"),
    ("linalg.conv_1d ins(v, v) outs(v) -> $v", "at index 2 of dim 0 of operand 0"),
    ("linalg.pooling_nwc_max {strides = dense<0> : tensor<1xi64>} ins(t, v) outs(t) -> $t", "cannot step by 0"),
    ("linalg.pooling_nwc_max {strides = dense<1> : tensor<2xi64>} ins(t, v) outs(t) -> $t", "'strides' must be 1 dense"),
    ("linalg.matmul ins(a) outs(a) -> $a", "takes 2 inputs (lhs, rhs), not 1"),
    (f"linalg.matmul indexing_maps = {maps('i, j, k', 'i, j', 'k, j', 'i, j')} ins(a, a) outs(a) -> $a", "cannot index 'lhs' as 'mn'"),
    (f"linalg.contract indexing_maps = {maps('i, k', 'i, k', 'i', 'i')} ins(a, v) outs(v) -> $v", "must index both inputs"),
    (f"linalg.contract indexing_maps = {maps('i', 'i', 'i', 'i')} ins(v, v) outs(v) -> $v", "no loop to sum over"),
    ("linalg.exp ins(i) outs(i) -> $i", "'exp' is not defined on i8"),
    ("linalg.add ins(a, a) outs(i) -> $i", "it computes f32, but its init holds i8"),
    ("linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(a, a) outs(a) -> $a", "'exp' takes 1 inputs, not 2"),
    ("linalg.fill ins(s) outs(i) -> $i", "needs a scalar of its init's element type, i8, not f32"),
    ("linalg.map { arith.addf } ins(a, d) outs(a)", "needs input 1 to have the shape 2x2"),
    ("linalg.map { arith.addf } ins(a) outs(a)", "cannot have 'arith.addf' as its body"),
    ("linalg.reduce { arith.addf } ins(a) outs(z) dimensions = [1, 0]", "in rising order"),
    ("linalg.reduce { arith.addf } ins(b) outs(v) dimensions = [0]", "needs init 0 to have the shape 3"),
    ("linalg.transpose ins(a) outs(a) permutation = [1, 1]", "names each of 2 dims once"),
    ("linalg.transpose ins(b) outs(b) permutation = [1, 0]", "needs an input of shape 3x2, not 2x3"),
    ("linalg.broadcast ins(v) outs(a) dimensions = [2]", "needs distinct dimensions"),
    ("linalg.softmax dimension(2) ins(a) outs(a) -> $a", "cannot work along dim 2"),
    ("linalg.pack %w inner_dims_pos = [0] inner_tiles = [3] into %b : $w -> $b", "needs a 'padding_value'"),
    ("linalg.unpack %c inner_dims_pos = [0] inner_tiles = [2] into %w : $c -> $w", "operand 0 to have shape 2x2, not 3x2"),
]  # fmt: skip


def test_every_form_of_syntax_round_trips():
    assert_round_trips([program(text) for text in (*VALID, generic("[]", "", "{} { linalg.yield }"))])


def test_custom_form_is_laid_out_as_by_mlir():
    for text in mlir_each([program(text) for text in VALID], "--mlir-print-local-scope"):
        assert print_ir(parse_module(text), local_scope=True).strip() == text.strip()


def test_broken_ops_are_refused():
    assert_refused([(program(text), message) for text, message in INVALID])


def named_rows():
    """A program for each op that is a row of a table, with strides and dilations that all differ."""
    for cls in WINDOWED:
        ranks, count = [len(dims) for dims in cls.layout.dims.split()], len(cls.layout.spatial)
        steps = [f"dense<{primes[:count]}> : tensor<{count}xi64>" for primes in ([2, 3, 5], [7, 11, 13])]
        attributes = f"{{strides = {steps[0]}, dilations = {steps[1]}}}" * ("strides" in cls.declared_fields)
        ranks[2:2] = [None, None] * cls.name.endswith("_q")
        yield on_buffers(cls.name, ranks, [*["i8", "i16", "i8", "i64"][: len(ranks) - 1], "i32"], attributes)
    for cls in CLASSES:
        if equation := getattr(cls, "_equation", None):
            ranks = [len(dims.strip()) for dims in equation.partition(":")[2].split(",")]
            yield on_buffers(cls.name, ranks, ["i8"] * (len(ranks) - 1) + ["f32"])
        elif cls not in WINDOWED and hasattr(cls, "_recipe") and (function := cls._recipe.function):
            element = {"div_unsigned": "i8", "select": "i1"}.get(function, "f32")
            yield on_buffers(cls.name, [2] * (ARITY[function] + 1), [element] * (ARITY[function] + 1))
    yield on_buffers("linalg.fill_rng_2d", [None, None, None, 2], ["f64", "f64", "i32", "f32"])


@pytest.mark.slow
def test_each_row_generalizes_as_in_mlir():
    @pattern
    def generalize(op: linalg.NamedOp, b):
        return op.as_generic()

    cases = list(named_rows())
    assert len(WINDOWED) == 47
    assert len(cases) == 47 + 12 + 22 + 1
    modules = [parse_module(case) for case in cases]
    for module in modules:
        assert apply_patterns(module, [generalize], fold=False)
    # MLIR's pass folds what it makes, so ours goes through it too.
    flags = "--linalg-generalize-named-ops", "--cse", "--mlir-print-local-scope"
    found = mlir_each([*cases, *map(print_ir, modules)], *flags)
    for case, theirs, ours in zip(cases, found[: len(cases)], found[len(cases) :], strict=True):
        assert "linalg.generic" in theirs
        assert ours == theirs, case
    assert_round_trips(cases)


@pytest.mark.slow
def test_implied_bodies_are_those_of_mlir_for_every_element_type():
    types = ["i1", "i8", "ui8", "index", "f16", "bf16", "f32", "complex<f16>", "complex<f32>", "vector<2xf32>"]
    cases = [
        on_buffers("linalg.copy", [1, 1], pair, f"{{cast = #linalg.type_fn<{cast}>}}")
        for pair in itertools.product(types, repeat=2)
        for cast in ("cast_signed", "cast_unsigned")
    ]
    crashes = {"sub": ["i1"], "div": ["i1"]} | {kind: ["i1", "f32", "complex<f32>"] for kind in ARITY if "unsigned" in kind}  # fmt: skip
    for (kind, arity), element in itertools.product(ARITY.items(), ["i1", "i8", "f32", "complex<f32>"]):
        if element not in crashes.get(kind, ()) and (arity > 1 or element == "f32"):  # MLIR crashes on the rest
            name = f"linalg.elementwise kind=#linalg.elementwise_kind<{kind}>"
            cases.append(on_buffers(name, [1] * (arity + 1), [element] * (arity + 1)))
    valid = []
    for case, theirs in zip(cases, normal_forms(cases), strict=True):
        if theirs:
            valid.append(case)
            assert not only(parse_module(theirs)).stated_body, case
        else:
            with pytest.raises(IRError, match="cannot work on elements"):
                parse_module(case)
    assert len(valid) > 100
    assert_round_trips(valid)


def test_generic_form_of_a_named_op_reads_as_the_same_op():
    text = program("linalg.conv_1d ins(w, v) outs(v) -> $v")
    (spelled_out,) = normal_forms([text])
    assert "memoized" in spelled_out
    assert structurally_equal(parse_module(spelled_out), parse_module(text))


def test_a_stated_body_is_kept():
    (text,) = normal_forms([program("linalg.matmul ins(i, i) outs(j) -> $j")])
    text = text.replace("arith.extsi", "arith.extui")
    module = parse_module(text)
    assert [op.name for op in only(module).body.block][:2] == ["arith.extui"] * 2
    assert_round_trips([text])
    assert_refused([(text.replace("arith.muli", "arith.subi"), "multiplies its two inputs")])


def test_constructors_infer_results_and_need_no_body():
    types = ["tensor<1x9x2xf32>", "tensor<3x2x4xf32>", "tensor<1x?x4xf32>"]
    image, kernel, init = Block(map(parse_type, types)).arguments
    conv = linalg.Conv1DNwcWcfOp(image, kernel, init, strides=(3, 2)[1:])
    verify(conv)
    assert (conv.result.type, conv.strides, conv.dilations) == (init.type, (2,), (1,))
    assert (conv.inputs, conv.inits, conv.loop_sizes) == ((image, kernel), (init,), (1, DYNAMIC, 4, 3, 2))
    assert conv.replace(dilations=[2]).indexing_maps[0] is AffineMap.from_callable(lambda n, w, f, k, c: (n, w * 2 + k * 2, c))  # fmt: skip


@pytest.mark.parametrize(("kind", "effect"), [(RankedTensorType, Effect.NONE), (MemRefType, Effect.WRITE)])
def test_only_ops_on_buffers_write(kind, effect):
    x, init = Block([kind([4], f32)] * 2).arguments
    body = linalg.make_body([x, init], lambda b, x, _: b.add(arith.NegFOp(x)).result)
    op = linalg.GenericOp([x], [init], [AffineMap.identity(1)] * 2, ["parallel"], body)
    verify(op)
    assert op.effect() is linalg.NegFOp(x, init).effect() is linalg.SoftmaxOp(x, init, 0).effect() is effect


def test_a_body_with_effects_gives_them_to_its_op():
    body = '{ ^bb0(%x: f32): %no = arith.constant false\ncf.assert %no, "no"\nlinalg.yield %x : f32 }'
    assert only(parse_module(program(generic(maps("i", "i"), "p", f"outs(v) {body} -> $v")))).effect() is Effect.WRITE
