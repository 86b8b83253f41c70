"""`assert_equivalent` must see what differs, and the program strategies must lead it to planted faults."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from shapedtypes import Scalable, strategies
from shapedtypes.dialects import arith, linalg, tensor, vector
from shapedtypes.ir import clone
from shapedtypes.rewrite import NoMatch, Rewriter, apply_patterns, pattern
from shapedtypes.testing import assert_equivalent, assert_preserved
from shapedtypes.transforms import canonicalize


def function(arguments, type, body):
    return f"func.func @f({arguments}) -> {type} {{\n{body}\nreturn %r : {type}\n}}"


def constant(literal, type):
    return function("", type, f"%r = arith.constant {literal} : {type}")


POISON = function("%x: i8", "(i8, i8)", "%p = ub.poison : i8").replace("%r : (i8, i8)", "%x, %p : i8, i8")
STORE = "func.func @f(%m: memref<2xi8, strided<[2]>>, %v: i8) {\n%i = arith.constant 1 : index\nmemref.store %v, %m[%i] : memref<2xi8, strided<[2]>>\nreturn\n}"
IN_THE_GAP = "%g = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<2xi8, strided<[2]>> to memref<2xi8>\nmemref.store %v, %g[%i] : memref<2xi8>\nreturn"
GLOBAL = "memref.global @g : memref<i8> = dense<0>\nfunc.func @f(%v: i8) {\n%g = memref.get_global @g : memref<i8>\nmemref.store %v, %g[] : memref<i8>\nreturn\n}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (constant("dense<[0x7FC00000, 0.0]>", "tensor<2xf32>"), constant("dense<[0xFFC00001, -0.0]>", "tensor<2xf32>")),
        (POISON, POISON.replace("%x, %p", "%x, %x")),
        ("func.func private @g() {\nreturn\n}\n" + constant("1", "i8"), constant("1", "i8")),
    ],
)
def test_what_counts_as_the_same(before, after):
    assert_equivalent(before, after)


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (constant("1.0", "f32"), constant("1.0000001", "f32"), "result 0 was 1.0, and is now 1.0000001"),
        (constant("0x7FC00000", "f32"), constant("0x7FC00000", "f32"), "nothing to compare"),
        (constant("0x7F800000", "f32"), constant("1.0", "f32"), "was inf"),
        (
            constant("dense<[1.0e30, 1.0, 1.0]>", "tensor<3xf32>"),
            constant("dense<[1.0e30, 1.0, 2.0]>", "tensor<3xf32>"),
            r"result 0\[2\] was 1.0, and is now 2.0; 1 of 3",
        ),
        (constant(2**62, "i64"), constant(2**62 + 1, "i64"), "was 4611686018427387904"),
        (constant("0", "i8"), function("", "i8", "%r = ub.poison : i8"), "was 0, and is now poison"),
        (function("", "i8", "%r = ub.poison : i8"), constant("0", "i8"), "nothing to compare"),
        (
            constant("0", "i8"),
            function("", "i8", "%z = arith.constant 0 : i8\n%r = arith.divsi %z, %z : i8"),
            "now has undefined behaviour",
        ),
        (constant("0", "i8"), constant("0", "i16"), "its type is now"),
        (constant("0", "i8"), "", "it is gone"),
        (function("", "index", "%r = vector.vscale"), constant("2", "index"), "at vscale 1"),
        (
            function("%x: i8", "i8", "%r = math.absi %x : i8\nvector.print %x : i8"),
            function("%x: i8", "i8", "%r = math.absi %x : i8"),
            "line 1 of what it prints",
        ),
        (STORE, STORE.replace("constant 1", "constant 0"), r"buffer argument 0\[0\]"),
        (STORE, STORE.replace("return", IN_THE_GAP), "the gaps of buffer argument 0"),
        (GLOBAL, GLOBAL.replace("memref.store", "//"), "the global @g"),
        (GLOBAL, GLOBAL.replace("memref.store", "//").replace("%g = ", "//"), "the global @g"),
        (GLOBAL.replace("memref.store", "//").replace("%g = ", "//"), GLOBAL, "the global @g"),
        (function("", "i8", '%r = "a.b"() : () -> i8'), constant("0", "i8"), "could not be checked: .* has no meaning"),
        (*["func.func @f(%m: memref<2xmemref<?xi8>>) {\nreturn\n}"] * 2, "has a buffer of memref"),
        (constant("0", "i8"), function("", "i8", "%r = call @f() : () -> i8"), "steps, and now .* 100 deep"),
        *[
            (*[function(f"%x: {type}, %y: {type}", result, f"%r = {op} : {type}") for op in ops], "result 0")
            for type, result, *ops in [
                ("index", "index", "arith.maxsi %x, %y", "arith.maxui %x, %y"),
                ("i32", "i1", "arith.cmpi slt, %x, %y", "arith.cmpi sle, %x, %y"),
                ("f32", "f32", "math.floor %x", "math.ceil %x"),
            ]
        ],
        (*[f"func.func @f(%t: tensor<{'1x' * 70}i8>) {{\nreturn\n}}"] * 2, "rank 70"),
        (*["func.func @f(%t: tensor<0x9000000000000000000x4xi8>) {\nreturn\n}"] * 2, "though it is empty"),
        ("", "", "nothing was checked"),
    ],
)
def test_what_counts_as_a_difference(before, after, message):
    with pytest.raises(AssertionError, match=message):
        assert_equivalent(before, after)


def test_dynamic_sizes_are_chosen_to_fit_the_ops():
    arguments = "%x: tensor<?x?x?xf32>, %k: tensor<?x?x7xf32>, %o: tensor<?x?x?xf32>, %i: index, %n: index"
    body = """%y = linalg.conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>} ins(%x, %k : tensor<?x?x?xf32>, tensor<?x?x7xf32>) outs(%o : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
        %s = tensor.extract_slice %y[20, %i, 0] [1, %n, 7] [1, 1, 1] : tensor<?x?x?xf32> to tensor<?x7xf32>
        %r = tensor.collapse_shape %s [[0, 1]] : tensor<?x7xf32> into tensor<?xf32>"""
    program = function(arguments, "tensor<?xf32>", body)
    assert_equivalent(program, program)
    with pytest.raises(AssertionError, match="result 0"):
        assert_equivalent(program, program.replace("[20,", "[19,"))


def once(op):
    if "planted" in op.attributes:
        raise NoMatch("done already")
    return {"attributes": {"planted": True}}


@pattern
def wrong_dim_dropped(op: tensor.ExtractSliceOp, b: Rewriter):
    """Reads its offsets as if the first dim were the dropped one."""
    if not op.dropped_dims or op.dropped_dims[0] == 0:
        return NoMatch("the first dim is dropped")
    offsets = list(op.offsets)
    offsets[0], offsets[op.dropped_dims[0]] = offsets[op.dropped_dims[0]], offsets[0]
    wrong = op.replace(offsets=offsets, **once(op))
    return NoMatch("that would not verify") if wrong.window.overrun(op.source.type.shape) else wrong


@pattern
def lost_stride(op: linalg.ConvolutionOp, b: Rewriter):
    return (
        op.replace(strides=[1] * len(op.strides), **once(op)) if "strides" in op.properties else NoMatch("no strides")
    )


@pattern
def lost_mask(op: vector.TransferOp, b: Rewriter):
    return NoMatch("no mask") if op.mask is None else op.replace(mask=None)


@pattern
def lost_bounds_check(op: vector.TransferOp, b: Rewriter):
    return NoMatch("no check") if all(op.in_bounds) else op.replace(in_bounds=[True] * len(op.in_bounds))


@pattern
def signed_for_unsigned(op: linalg.PoolingNhwcMaxUnsignedOp | linalg.PoolingNhwcMinUnsignedOp, b: Rewriter):
    signed = linalg.PoolingNhwcMaxOp if "max" in op.name else linalg.PoolingNhwcMinOp
    return signed(*op.operands, strides=op.strides, dilations=op.dilations)


@pattern
def scalable_one_for_one(op: vector.TransferReadOp, b: Rewriter):
    wanted = op.result.type
    if wanted.shape[:1] != (Scalable(1),) or op.mask is not None or op.permutation_map.positions[0] is None:
        return NoMatch("no leading [1]")
    row = wanted.builder().drop_dim(0).build()
    read = b.add(
        op.replace(result_type=row, permutation_map=op.permutation_map.drop_results([0]), in_bounds=op.in_bounds[1:])
    )
    return vector.BroadcastOp(read.result, wanted)


@pytest.mark.parametrize(
    ("wrong", "programs"),
    [
        (wrong_dim_dropped, "slice_programs"),
        (lost_stride, "convolution_programs"),
        (lost_mask, "transfer_programs"),
        (lost_bounds_check, "transfer_programs"),
        (signed_for_unsigned, "convolution_programs"),
        (scalable_one_for_one, "transfer_programs"),
    ],
    ids=lambda found: getattr(found, "name", ""),
)
def test_a_planted_fault_is_caught_and_named(wrong, programs):
    @settings(max_examples=1000, phases=[Phase.generate], report_multiple_bugs=False)
    @given(getattr(strategies, programs)())
    def holds(program):
        if apply_patterns(clone(program), [wrong], fold=False):  # running the others would only take time
            assert_preserved(program, wrong)

    with pytest.raises(AssertionError, match=f"pattern '{wrong.name}' made this difference"):
        holds()


def test_a_failing_program_shrinks_to_a_few_lines():
    @settings(report_multiple_bugs=False)
    @given(strategies.transfer_programs())
    def holds(program):
        assert not any(op.mask for op in program.walk(vector.TransferOp))

    with pytest.raises(AssertionError) as caught:
        holds()
    example = "\n".join(caught.value.__notes__)
    assert "parse_module(" in example and example[example.index("module {") : example.index("return")].count("\n") <= 10


def test_assert_preserved_gives_the_rewritten_copy():
    @pattern
    def double(op: arith.AddIOp, b: Rewriter):
        return arith.ShLIOp(op.lhs, arith.constant(b, 1, op.lhs.type)) if op.lhs is op.rhs else NoMatch("two values")

    program = function("%x: i8", "i8", "%r = arith.addi %x, %x : i8")
    assert "arith.shli" in str(assert_preserved(program, [double], must_apply=True))


def test_must_apply_fails_if_nothing_was_rewritten():
    foldable = function("%x: i8", "i8", "%z = arith.constant 0 : i8\n%r = arith.addi %x, %z : i8")
    assert_preserved(foldable, canonicalize, must_apply=True)
    for program, idle in (foldable, lost_mask), (constant("0", "i8"), canonicalize):
        assert_preserved(program, idle)
        with pytest.raises(AssertionError, match="nothing was rewritten"):
            assert_preserved(program, idle, must_apply=True)


def test_a_deadline_cuts_the_search_short():
    program, counts = function("%x: i8", "i8", "%r = arith.addi %x, %x : i8"), {}
    for deadline in None, 60_000:
        trials = []

        @settings(deadline=deadline, max_examples=1)
        @given(st.none())
        def check(trials, _):
            assert_equivalent(program, program, map_inputs=lambda x: trials.append(x) or [x])

        check(trials)
        counts[deadline] = len(trials)
    assert counts[60_000] == 11 < counts[None]


@pytest.mark.parametrize(
    ("number", "type", "test"), [(7, "i32", "cmpi eq"), (12345, "i32", "cmpi eq"), (2.5, "f32", "cmpf oeq")]
)
def test_even_a_short_search_tries_the_constant_that_only_one_side_has(number, type, test):
    body = f"%k = arith.constant {number} : {type}\n%is = arith.{test}, %x, %k : {type}\n%r = arith.select %is, %twice, %x : {type}"
    twice = f"%twice = arith.add{type[0]} %x, %x : {type}\n"
    plain = function(f"%x: {type}", type, "").replace("%r", "%x")

    @settings(deadline=60_000, max_examples=10)
    @given(st.integers(0, 1000))
    def check(seed):
        with pytest.raises(AssertionError, match="result 0 was"):
            assert_equivalent(plain, function(f"%x: {type}", type, twice + body), seed=seed)

    check()
