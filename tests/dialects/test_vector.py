import random
import re

import pytest

from shapedtypes import AffineMap, MemRefType, RankedTensorType, Scalable, VectorType, f32, i1, index
from shapedtypes.dialects import vector
from shapedtypes.ir import Block, Effect, IRError, verify
from shapedtypes.syntax import parse_module, print_ir

from ..mlir import assert_refused, assert_round_trips, mlir_opt, normal_forms

ARGUMENTS = {
    "s": "f32",
    "i": "index",
    "z": "vector<f32>",
    "one": "vector<1xf32>",
    "v": "vector<4xf32>",
    "w": "vector<2xf32>",
    "a": "vector<2x4xf32>",
    "b": "vector<4x3xf32>",
    "c": "vector<2x3xf32>",
    "h": "vector<4xf16>",
    "n": "vector<4xi32>",
    "sv": "vector<[4]xf32>",
    "sa": "vector<2x[4]xf32>",
    "m": "vector<4xi1>",
    "m1": "vector<1xi1>",
    "ma": "vector<2x4xi1>",
    "mt": "vector<4x2xi1>",
    "mc": "vector<2x3x4xi1>",
    "buf": "memref<?x?xf32>",
    "fix": "memref<2x4xf32>",
    "cell": "memref<f32>",
    "col": "memref<4xf32, strided<[2]>>",
    "vbuf": "memref<8xvector<4xf32>>",
    "t": "tensor<?x?xf32>",
}
MATMUL = '{indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}'
DOT = '{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxnumf>}'
SWAP = "permutation_map = affine_map<(i, j) -> (j, i)>"
OPS = f"""
vector.vscale
vector.step : vector<[4]xindex>
vector.shape_cast %a : vector<2x4xf32> to vector<8x1xf32>
vector.shape_cast %sa : vector<2x[4]xf32> to vector<[8]xf32>
vector.bitcast %a : vector<2x4xf32> to vector<2x8xi16>
vector.bitcast %z : vector<f32> to vector<i32>
vector.broadcast %s : f32 to vector<f32>
vector.broadcast %one {{tag}} : vector<1xf32> to vector<2x[4]xf32>
vector.transpose %sa, [1, 0] : vector<2x[4]xf32> to vector<[4]x2xf32>
vector.transpose %z, [] : vector<f32> to vector<f32>
vector.extract %a[%i, 3] : f32 from vector<2x4xf32>
vector.extract %sa[-1] : vector<[4]xf32> from vector<2x[4]xf32>
vector.extract %z[] : f32 from vector<f32>
vector.extract %v[0] : vector<1xf32> from vector<4xf32>
vector.insert %v, %a [1] : vector<4xf32> into vector<2x4xf32>
vector.insert %s, %a [%i, 0] : f32 into vector<2x4xf32>
vector.extract_strided_slice %a {{offsets = [1, 1], sizes = [1, 3], strides = [1, 1]}} : vector<2x4xf32> to vector<1x3xf32>
vector.extract_strided_slice %sa {{offsets = [1, 0], sizes = [1, 4], strides = [1, 1]}} : vector<2x[4]xf32> to vector<1x[4]xf32>
vector.insert_strided_slice %w, %a {{offsets = [1, 2], strides = [1]}} : vector<2xf32> into vector<2x4xf32>
vector.insert_strided_slice %sv, %sa {{offsets = [1, 0], strides = [1]}} : vector<[4]xf32> into vector<2x[4]xf32>
vector.scalable.extract %sv[2] : vector<2xf32> from vector<[4]xf32>
vector.scalable.insert %w, %sv[2] : vector<2xf32> into vector<[4]xf32>
vector.from_elements %s, %s : vector<2x1xf32>
vector.to_elements %w : vector<2xf32>
vector.shuffle %v, %w [5, -1, 0] : vector<4xf32>, vector<2xf32>
vector.shuffle %z, %z [1] : vector<f32>, vector<f32>
vector.interleave %sa, %sa : vector<2x[4]xf32> -> vector<2x[8]xf32>
vector.interleave %z, %z : vector<f32> -> vector<2xf32>
vector.deinterleave %a : vector<2x4xf32> -> vector<2x2xf32>
vector.constant_mask [1, 4] : vector<2x[4]xi1>
vector.constant_mask [1] : vector<i1>
vector.create_mask %i, %i : vector<2x[4]xi1>
vector.fma %a, %a, %a : vector<2x4xf32>
vector.contract {MATMUL} %a, %b, %c {{tag}} : vector<2x4xf32>, vector<4x3xf32> into vector<2x3xf32>
vector.contract {DOT} %h, %h, %s : vector<4xf16>, vector<4xf16> into f32
vector.outerproduct %w, %sv, %sa {{kind = #vector.kind<mul>}} : vector<2xf32>, vector<[4]xf32>
vector.outerproduct %v, %s : vector<4xf32>, f32
vector.reduction <add>, %v, %s fastmath<nnan> : vector<4xf32> into f32
vector.reduction <xor>, %n : vector<4xi32> into i32
vector.multi_reduction <minimumf>, %a, %v [0] : vector<2x4xf32> to vector<4xf32>
vector.multi_reduction <add>, %a, %s [0, 1] : vector<2x4xf32> to f32
vector.scan <add>, %a, %v {{inclusive = true, reduction_dim = 0}} : vector<2x4xf32>, vector<4xf32>
vector.transfer_read %buf[%i, %i], %s, %mt {{in_bounds = [true, false], {SWAP}}} : memref<?x?xf32>, vector<2x4xf32>
vector.transfer_read %t[%i, %i], %s, %m {{permutation_map = affine_map<(i, j) -> (0, i)>}} : tensor<?x?xf32>, vector<2x4xf32>
vector.transfer_read %cell[], %s, %m1 {{permutation_map = affine_map<() -> (0)>}} : memref<f32>, vector<1xf32>
vector.transfer_read %cell[], %s : memref<f32>, vector<f32>
vector.transfer_read %vbuf[%i], %v : memref<8xvector<4xf32>>, vector<2x4xf32>
vector.transfer_write %v, %buf[%i, %i], %m {{in_bounds = [true]}} : vector<4xf32>, memref<?x?xf32>
vector.transfer_write %a, %t[%i, %i] {{{SWAP}}} : vector<2x4xf32>, tensor<?x?xf32>
vector.transfer_write %h, %buf[%i, %i] : vector<4xf16>, memref<?x?xf32>
vector.load %buf[%i, %i] {{alignment = 8 : i64, nontemporal = true}} : memref<?x?xf32>, vector<2x4xf32>
vector.load %col[%i] : memref<4xf32, strided<[2]>>, vector<1xf32>
vector.store %v, %vbuf[%i] : memref<8xvector<4xf32>>, vector<4xf32>
vector.maskedload %buf[%i, %i], %ma, %a : memref<?x?xf32>, vector<2x4xi1>, vector<2x4xf32> into vector<2x4xf32>
vector.maskedstore %buf[%i, %i], %m, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
vector.expandload %buf[%i, %i], %ma, %a : memref<?x?xf32>, vector<2x4xi1>, vector<2x4xf32> into vector<2x4xf32>
vector.compressstore %buf[%i, %i], %ma, %a : memref<?x?xf32>, vector<2x4xi1>, vector<2x4xf32>
vector.gather %t[%i, %i] [%n], %m, %v : tensor<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
vector.scatter %buf[%i, %i] [%n], %m, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
vector.scatter %t[%i, %i] [%n], %m, %v : tensor<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?x?xf32>
vector.type_cast %fix : memref<2x4xf32> to memref<2xvector<4xf32>>
vector.mask %m {{ vector.yield }} : vector<4xi1>
vector.mask %m {{ vector.yield %s, %v : f32, vector<4xf32> }} : vector<4xi1> -> (f32, vector<4xf32>)
vector.mask %m, %v {{ vector.transfer_read %buf[%i, %i], %s : memref<?x?xf32>, vector<4xf32> }} {{tag}} : vector<4xi1> -> vector<4xf32>
vector.mask %mt {{ vector.transfer_write %a, %buf[%i, %i] {{{SWAP}}} : vector<2x4xf32>, memref<?x?xf32> }} : vector<4x2xi1>
vector.mask %mc {{ vector.contract {MATMUL} %a, %b, %c : vector<2x4xf32>, vector<4x3xf32> into vector<2x3xf32> }} : vector<2x3x4xi1> -> vector<2x3xf32>
vector.mask %m {{ vector.reduction <mul>, %v : vector<4xf32> into f32 }} : vector<4xi1> -> f32
vector.mask %m {{ vector.gather %t[%i, %i] [%n], %m, %v : tensor<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32> }} : vector<4xi1> -> vector<4xf32>
vector.print %a : vector<2x4xf32> punctuation <comma>
vector.print str "a = b"
vector.print
""".strip().splitlines()


def program(op):
    used = [f"%{name}: {type}" for name, type in ARGUMENTS.items() if re.search(rf"%{name}\b", op)]
    return f"func.func @f({', '.join(used)}) {{\n  {op}\n  return\n}}"


def the_op(text):
    return parse_module(program(text)).body.block.first.body.block.first


def test_every_op_is_among_the_examples():
    declared = {getattr(getattr(vector, name), "name", None) for name in vector.__all__} - {None}
    assert declared == set(re.findall(r"vector\.(?!kind)[\w.]+", "\n".join(OPS)))


def test_every_op_round_trips_in_both_forms():
    kept_by_generic_form_alone = [
        '"vector.mask"(%m, %v) ({ vector.yield }) : (vector<4xi1>, vector<4xf32>) -> ()',
        "vector.outerproduct %v, %s {kind = #vector.kind<mul>, tag} : vector<4xf32>, f32",
        "vector.load %buf[%i, %i] {nontemporal = false} : memref<?x?xf32>, vector<4xf32>",
        "vector.mask %m { %r = vector.reduction <mul>, %v : vector<4xf32> into f32\nvector.yield {tag} %r : f32 } : vector<4xi1> -> f32",
    ]
    assert_round_trips([program(op) for op in OPS + kept_by_generic_form_alone])


def test_printing_reads_as_mlir_does():
    ops = [op for op in OPS if "-> (f32, " not in op]  # MLIR prints that one so that it cannot read it back
    expected = mlir_opt("module {\n" + "\n".join(program(op).replace("@f", f"@f{n}") for n, op in enumerate(ops)) + "}")
    assert print_ir(parse_module(expected)).strip() == expected.strip()


@pytest.mark.parametrize("op", OPS[::3])
def test_cut_text_is_refused_with_a_located_error(op):
    for cut in [match.start() for match in re.finditer(r"[\[{,:]", op)]:
        try:
            parse_module(program(op[:cut] + op[cut + 1 :]))
        except IRError as error:
            assert re.search(r":\d+:\d+: error", str(error))


def mutated(rng, text):
    """The generic form of a program with a type changed, everywhere or in the op's results, or a number changed."""
    head, _, rest = text.partition('"vector.')
    if rng.random() < 0.3 and (
        spots := list(re.finditer(r"(?<=[ \[(])(-?\d+|d\d|true)(?=[,>\]) ])|(?<=kind<)\w+", rest))
    ):
        spot = rng.choice(spots)
        kinds = {r"-?\d+": "-2 -1 0 1 2 3 4 6", r"d\d": "d0 d1 d2 0 1", "true": "false", r"\w+": "add and minnumf"}
        new = rng.choice(next(words for old, words in kinds.items() if re.fullmatch(old, spot[0])).split())
        return f'{head}"vector.{rest[: spot.start()]}{new}{rest[spot.end() :]}'
    old = rng.choice(re.findall(r"(?:vector|memref|tensor)<[\w?\[\]]+>|(?<=[ (])f32", text) or ["index"])
    changes = [
        (r"\d+(?=\]?x)", lambda size: str(rng.choice([1, 2, 3, 4, 8]))),
        (r"\d+(?=x)", r"[\g<0>]"),
        (r"\[(\d+)\]", r"\1"),
        (r"[\d?\[\]]+x", ""),
        ("<", rng.choice(["<1x", "<2x"])),
        (r"[fi]\d+", rng.choice(["f16", "i32", "index", "ui32", "i1"])),
        ("^f32", "vector<f32>"),
        ("^memref", "tensor"),
    ]
    spots = [(spot, by) for pattern, by in changes for spot in re.finditer(pattern, old)]
    if not spots:
        return text
    spot, by = rng.choice(spots)
    new = old[: spot.start()] + (by(spot) if callable(by) else spot.expand(by)) + old[spot.end() :]
    if rng.random() < 0.2 and "-> " + old in rest:
        return f'{head}"vector.{rest.replace("-> " + old, "-> " + new)}'
    return re.sub(rf"(?<![\w<]){re.escape(old)}", new, text)


def disagreements(seed, count):
    rng = random.Random(seed)
    forms = normal_forms([program(op) for op in OPS])
    cases = sorted({mutated(rng, mutated(rng, form) if rng.random() < 0.3 else form) for form in forms * count})
    for case, theirs in zip(cases, normal_forms(cases), strict=True):
        try:
            parse_module(case)
            refusal = ""
        except IRError as error:
            refusal = str(error)
        if theirs is not None and bool(theirs) == bool(refusal):
            yield case, refusal


def test_the_verifier_agrees_with_mlir_on_mutated_ops(monkeypatch):
    monkeypatch.setenv("LLVM_DISABLE_SYMBOLIZATION", "1")  # MLIR crashes on a few, and its stack traces are slow
    # Ops that MLIR accepts but cannot print and read back, or whose tensor result is not the tensor that they update.
    stricter = r"has room for|'vector.(outerproduct|scatter)' has result type"
    assert [pair for pair in disagreements(seed=0, count=6) if not re.search(stricter, pair[1])] == []


def test_a_refusal_names_the_operand_and_both_values():
    cases = {
        "vector.shape_cast %a : vector<2x4xf32> to vector<7xf32>": "the 8 elements of vector<2x4xf32> into the 7 of",
        "vector.shape_cast %sv : vector<[4]xf32> to vector<4xf32>": "another number of scalable dims",
        "vector.broadcast %sv : vector<[4]xf32> to vector<4xf32>": "cannot stretch vector<[4]xf32> to vector<4xf32>",
        "vector.extract %a[2] : vector<4xf32> from vector<2x4xf32>": "has the index 2 in dim 0, whose size is 2",
        "vector.constant_mask [2] : vector<[4]xi1>": "a size of [4] takes 0 or 4",
        "vector.reduction <and>, %v : vector<4xf32> into f32": "cannot combine values of type f32 with <and>",
        f"vector.contract {MATMUL} %a, %c, %c : vector<2x4xf32>, vector<2x3xf32> into vector<2x3xf32>": "gives iterator d2 the size 4 in 'lhs', but 2 in 'rhs'",
        f"vector.transfer_read %buf[%i, %i], %s, %ma {{{SWAP}}} : memref<?x?xf32>, vector<2x4xf32>": "vector<4x2xi1>",
        "vector.transfer_read %cell[], %s : memref<f32>, vector<1xf32>": "needs a permutation_map",
        "vector.transfer_write %v, %buf[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>} : vector<4xf32>, memref<?x?xf32>": "only a read can repeat",
        "vector.load %col[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>": "must have a stride of 1",
        "vector.load %buf[%i, %i] {alignment = 3} : memref<?x?xf32>, vector<2xf32>": "not a power of two",
        "vector.mask %ma { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<2x4xi1> -> f32": "calls for vector<4xi1>",
        "vector.mask %m { vector.fma %v, %v, %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>": "cannot be masked",
        "vector.mask %m, %s { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32": "does not take",
        "vector.mask %m, %v { vector.gather %t[%i, %i] [%n], %m, %v : tensor<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32> } : vector<4xi1> -> vector<4xf32>": "does not take",
        "vector.mask %m { vector.vscale\nvector.vscale\nvector.yield } : vector<4xi1>": "can mask only one",
        'vector.print %s : f32 str "a"': "takes no value",
    }
    assert_refused([(program(op), message) for op, message in cases.items()])


def test_a_vector_too_long_to_unpack_is_refused_at_once():
    with pytest.raises(IRError, match="past the limit"):
        parse_module(
            "func.func @f(%v: vector<4294967296xf32>) { vector.to_elements %v : vector<4294967296xf32>\nreturn }"
        )


@pytest.mark.parametrize(
    ("op", "effect"),
    [
        ("vector.transfer_read %t[%i, %i], %s : tensor<?x?xf32>, vector<4xf32>", Effect.NONE),
        ("vector.transfer_write %v, %t[%i, %i] : vector<4xf32>, tensor<?x?xf32>", Effect.NONE),
        ("vector.transfer_read %buf[%i, %i], %s : memref<?x?xf32>, vector<4xf32>", Effect.READ),
        (
            "vector.mask %m { vector.transfer_write %v, %buf[%i, %i] : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>",
            Effect.WRITE,
        ),
        ("vector.print %s : f32", Effect.WRITE),
    ],
)
def test_only_ops_on_buffers_have_effects(op, effect):
    assert the_op(op).effect() is effect


def test_a_mask_is_built_around_a_new_op_in_memory_order():
    read_type, swap = VectorType([2, Scalable(4)], f32), AffineMap.projection(2, [1, 0])
    block = Block([MemRefType([8, 8], f32), index, f32, VectorType([Scalable(4), 2], i1)])
    base, at, padding, mask = block.arguments
    read = vector.TransferReadOp(base, [at, at], padding, read_type, swap, [False, True])
    assert read.mask_type is mask.type
    masking = vector.add_masked(block, read, mask)
    verify(masking)
    assert (masking.masked, masking.result_types, block.first) == (read, (read_type,), masking)


def test_a_write_has_a_result_only_on_a_tensor():
    value, at, *bases = Block([VectorType([2], f32), index, MemRefType([8], f32), RankedTensorType([8], f32)]).arguments
    on_buffer, on_tensor = (vector.TransferWriteOp(value, base, [at], AffineMap.identity(1), [True]) for base in bases)
    assert on_buffer.result is None
    assert on_tensor.result.type is bases[1].type
