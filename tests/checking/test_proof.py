"""Each rule of the proof, beside the wrong rewrite that a looser rule would prove."""

import numpy as np
import pytest

from shapedtypes.checking.field import Field
from shapedtypes.interpreter import Data, Machine, meaning
from shapedtypes.ir import PURE, Operation, Value, operand, result

from .pairs import function, proof_alone, verdict

FLOATS, INTEGERS = "%x: F, %y: F, %z: F", "%x: I, %y: I, %z: I"


class MirrorOp(Operation, name="proved.mirror", traits=(PURE,)):
    source: Value = operand()
    mirrored: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


class SquareOp(Operation, name="proved.square", traits=(PURE,)):
    source: Value = operand()
    squared: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


@meaning
def mirror(op: MirrorOp, m: Machine):
    return m.data(op.source).moved(np.flip)


@meaning
def square(op: SquareOp, m: Machine):
    return Data(m.data(op.source).values ** 2)


def regrouped(inner, outer, type="F", flags=""):
    lines = f"%s = arith.{inner} «%x, %y|%y, %z» {flags} : {type}", f"%r = arith.{outer} %s, «%z|%x» {flags} : {type}"
    return function(FLOATS if type == "F" else INTEGERS, type, *lines)


def dropped(op, constant, *more):
    lines = f"%c = arith.constant dense<{constant}> : F", f"%s = arith.{op} %x, %c : F"
    return function(FLOATS, "F", *lines, *(more or ["%r = math.exp «%s|%x» : F"]))


def reduced(kind, other):
    steps = [f"%s{n + 1} = arith.{other} %s{n}, %e#{n} : f32" for n in range(4)]
    unrolled = "\n".join(["%e:4 = vector.to_elements %x : F", *steps, "%r = math.exp %s4 : f32"])
    whole = f"%t = vector.reduction <{kind}>, %x, %s0 : F into f32\n%r = math.exp %t : f32"
    return function("%x: F, %s0: f32", "f32", f"«{whole}|{unrolled}»")


def looked_up(*lines, table="%t"):
    return function(
        "%ids: tensor<3xindex>, %t: tensor<9xf32>, %u: tensor<9xf32>, %init: tensor<3xf32>",
        "tensor<3xf32>",
        "%r = linalg.map ins(%ids : tensor<3xindex>) outs(%init : tensor<3xf32>) (%id: index, %old: f32) {",
        "%c = arith.constant 100000 : index",
        *lines,
        f"%e = tensor.extract {table}[%at] : tensor<9xf32>",
        "linalg.yield %e : f32 }",
    )


CLAMP = "%at = arith.minui %id, %c : index"
ASSERT = '%ok = arith.cmpi ne, %id, %c : index\ncf.assert %ok, "no"'
RIGHT = {
    "a named op that widens its inputs": function(
        "%x: tensor<2xf16>, %y: tensor<2xf16>, %z: tensor<f32>",
        "tensor<f32>",
        "%r = linalg.dot ins(«%x, %y|%y, %x» : tensor<2xf16>, tensor<2xf16>) outs(%z : tensor<f32>) -> tensor<f32>",
    ),
    "a look-up loses an assertion": looked_up(f"«{ASSERT}|»", CLAMP),
    "a sum regroups": regrouped("addf", "addf"),
    "a maximum regroups": regrouped("maximumf", "maximumf"),
    "a wrapping sum regroups": regrouped("addi", "addi", "I"),
    "a multiply-add is fused": function(
        FLOATS, "F", "«%p = arith.mulf %x, %y : F\n%r = arith.addf %z, %p : F|%r = vector.fma %y, %x, %z : F»"
    ),
    "-0.0 adds nothing": dropped("addf", "-0.0", "%r = arith.divf %y, «%s|%x» : F"),
    "0.0 adds nothing but a sign": dropped("addf", "0.0"),
    "a factor of 1 goes": dropped("mulf", "1.0"),
    "-inf is neutral for maximumf": dropped("maximumf", "0xFF800000"),
    "a flag is dropped": function(INTEGERS, "I", "%r = arith.addi %x, %y «overflow<nsw>|» : I"),
    "constants are folded": function(
        FLOATS,
        "F",
        "%a = arith.constant dense<«1.5|3.0»> : F",
        "%b = arith.addf %a, %a : F",
        "%r = arith.mulf %x, «%b|%a» : F",
    ),
    "a user's op only moves elements": function(
        FLOATS, "F", "%r = «proved.mirror %x : F|vector.shuffle %x, %x [3, 2, 1, 0] : F, F»"
    ),
    "poison gets a value": function(
        FLOATS, "F", "%p = ub.poison : F", "%r = vector.shuffle %x, «%p|%y» [0, 1, 4, 5] : F, F"
    ),
    **{f"a {kind} is unrolled": reduced(kind, op) for kind, op in [("add", "addf"), ("mul", "mulf"), ("maxnumf",) * 2]},
}
WRONG = {
    "a look-up gains an assertion": looked_up(f"«|{ASSERT}»", CLAMP),
    "a look-up is in another table": looked_up(CLAMP, table="«%t|%u»"),
    "a look-up is at another index": looked_up("%at = arith.«minui|minsi» %id, %c : index"),
    "an unused look-up may be out of bounds": looked_up(CLAMP, "«|%dead = tensor.extract %u[%id] : tensor<9xf32>»"),
    "a sum is no maximum": reduced("add", "maximumf"),
    "maxnumf is not maximumf": reduced("maxnumf", "maximumf"),
    "a maximum does not regroup with a sum": regrouped("addf", "maximumf"),
    "nor with a minimum": regrouped("minimumf", "maximumf"),
    "a difference does not regroup": regrouped("subf", "subf"),
    "nsw depends on the order": regrouped("addi", "addi", "I", "overflow<nsw>"),
    "a flag is added": function(INTEGERS, "I", "%r = arith.addi %x, %y «|overflow<nsw>» : I"),
    "a reduction gains a flag": function(
        FLOATS, "f32", "%r = vector.reduction <add>, %x «|fastmath<nnan>» : F into f32"
    ),
    "a product does not distribute": function(
        FLOATS,
        "F",
        "«%s = arith.addf %y, %z : F\n%r = arith.mulf %x, %s : F|%p = arith.mulf %x, %y : F\n%r = vector.fma %x, %z, %p : F»",
    ),
    "a division shows the sign of zero": dropped("addf", "0.0", "%r = arith.divf %y, «%s|%x» : F"),
    "a constant divisor has a sign": function(
        FLOATS, "F", "%c = arith.constant dense<«0.0|-0.0»> : F", "%r = arith.divf %x, %c : F"
    ),
    "-inf is not neutral for maxnumf": dropped("maxnumf", "0xFF800000"),
    "0 is not neutral for a maximum": dropped("maximumf", "0.0"),
    "0 does not absorb a product": dropped("mulf", "0.0", "%r = math.exp «%s|%c» : F"),
    "a narrow sum wraps": function(
        INTEGERS,
        "vector<4xi32>",
        "«%s = arith.addi %x, %x : I\n%r = arith.extsi %s : I to vector<4xi32>"
        "|%w = arith.extsi %x : I to vector<4xi32>\n%r = arith.addi %w, %w : vector<4xi32>»",
    ),
    "a predicate counts": function(FLOATS, "vector<4xi1>", "%r = arith.cmpf «ogt|ugt», %x, %y : F"),
    "an arm that is poison hides no other": function(
        FLOATS,
        "F",
        "%p = ub.poison : F",
        "%c = arith.cmpf ogt, %x, %y : F",
        "%r = arith.select %c, «%x|%z», %p : vector<4xi1>, F",
    ),
    "an unused division may be undefined": function(
        INTEGERS, "I", "«|%q = arith.divsi %x, %y : I»", "%r = arith.addi %x, %y : I"
    ),
    "a user's op computes": function(INTEGERS, "I", "%r = «proved.square %x|arith.addi %x, %x» : I"),
    "two buffers may be one": function(
        "%a: memref<i8>, %b: memref<i8>, %x: i8",
        "i8",
        "%p = memref.load %a[] : memref<i8>",
        "memref.store %x, %b[] : memref<i8>",
        "%q = memref.load %a[] : memref<i8>",
        "%r = math.absi «%q|%p» : i8",
    ),
    "a variable may have changed": "memref.global @g : memref<i8> = dense<3>\n"
    + function(
        "%x: i8",
        "i8",
        "«%g = memref.get_global @g : memref<i8>\n%v = memref.load %g[] : memref<i8>|%v = arith.constant 3 : i8»",
        "%r = arith.addi %x, %v : i8",
    ),
    "a branch never ran": function(
        "%i: index, %x: f32",
        "f32",
        "%c = arith.constant 1522756 : index",
        "%square = arith.muli %i, %i : index",
        "%is = arith.cmpi eq, %square, %c : index",
        "%r = scf.if %is -> f32 { %e = math.«exp|sin» %x : f32 scf.yield %e : f32 } else { scf.yield %x : f32 }",
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rewrite_is_proved(name):
    assert verdict(RIGHT[name], prove=True, effort=0).kind == "proved"


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_rewrite_is_not_proved(name):
    assert not proof_alone(WRONG[name]).holds


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            function(FLOATS, "vector<4xi32>", "%r = arith.bitcast %x : F to vector<4xi32>"),
            "'arith.bitcast' has no rule",
        ),
        (function(INTEGERS, "I", "%r = proved.square %x : I"), "'proved.square' has no rule"),
        (
            function(
                "%x: f32, %t: tensor<2xf32>",
                "f32",
                "%n = math.isnan %x : f32",
                "%i = arith.index_castui %n : i1 to index",
                "%r = tensor.extract %t[%i] : tensor<2xf32>",
            ),
            "'tensor.extract' has an index, mask or condition that depends on data",
        ),
        (
            function(
                "%x: i8, %y: i8",
                "i8",
                "%c = arith.cmpi slt, %x, %y : i8",
                "%r = scf.if %c -> i8 { scf.yield %x : i8 } else { scf.yield %y : i8 }",
            ),
            "'scf.if' has an index, mask or condition that depends on data",
        ),
        (function("%x: index, %y: index", "index", "%r = arith.divui %x, %y : index"), "can only be tried"),
    ],
)
def test_what_has_no_sound_rule_is_only_tested(text, reason):
    found = verdict(text, prove=True, effort=0)
    assert found.kind == "tested" and reason in found.reason


def test_the_verdict_says_what_was_held_concrete():
    text = function("%t: tensor<?xf32>, %i: index, %j: index", "f32", "%r = tensor.extract %t[%i] : tensor<?xf32>")
    found = verdict(text, prove=True)
    assert found.kind == "proved" and ": the sizes of argument 0, argument 1; chance of error" in found.reason


def test_a_product_of_long_rows_is_exact():
    field = Field("a seed")
    a, b = field.random("a", (1, 2, 9000)), field.random("b", (1, 9000, 3))
    products = field.multiply("key", a[..., None], b[:, None]).astype(object)
    assert field.matmul("key", a, b).tolist() == (products.sum(2) % field.prime).tolist()


def test_a_large_array_is_hashed_as_its_rows_are():
    field = Field("a seed")
    a, b = field.random("a", (300, 200)).T, field.random("b", (200, 1))
    assert np.array_equal(field.hash("key", a, b), [field.hash("key", *rows) for rows in zip(a, b, strict=True)])


def test_a_reduction_at_once_is_what_its_steps_give():
    field = Field("a seed")
    terms, neutral = field.random("terms", (7, 5)), field.random("neutral", ())
    total = neutral
    for term in terms:
        total = field.combine("key", total, term, neutral)
    assert np.array_equal(field.combine_all("key", terms, neutral), total)
