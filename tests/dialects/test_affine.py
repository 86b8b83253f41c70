"""The syntax, the verifiers, the folds and the meanings of affine's index ops."""

import random

import numpy as np
import pytest

from shapedtypes import AffineDim, AffineMap, index
from shapedtypes.dialects import affine, arith
from shapedtypes.interpreter import Data, Machine, UndefinedBehaviorError
from shapedtypes.ir import Block
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms.canonical import canonicalize

from ..mlir import assert_refused, assert_round_trips, mlir_each
from ..running import assert_prints_as_mlir, compute


def function(*lines):
    body = "\n".join(lines).replace("map<", "affine_map<")
    return f"func.func @f(%x: index, %y: index) -> index {{\n{body}\nreturn %r : index\n}}"


def canonical(text):
    canonicalize(module := parse_module(text))
    return print_ir(module, local_scope=True)


def test_each_op_survives_both_forms():
    lines = [
        "%r = affine.apply map<(d0)[s0] -> (d0 * s0 mod 3)>(%x)[%y] {note}",
        "%r = affine.apply map<() -> (3)>()[]",
        "%r = affine.min map<()[s0] -> (s0, 3)>()[%x] {note}",
        "%r = affine.max map<(d0)[s0] -> (d0, s0)>(%x, %y)",
    ]
    assert_round_trips([function(line) for line in lines])


def test_the_map_must_fit():
    faults = {
        "%r = affine.apply map<(d0)[s0] -> (d0)>(%x, %y)": "has 1 dims, but 2 are given",
        "%r = affine.min map<(d0)[s0] -> (d0)>(%x)": "has 1 operands, but affine_map<(d0)[s0] -> (d0)> takes 2",
        "%r = affine.apply map<(d0) -> (d0, d0)>(%x)": "needs a map with one result",
        "%r = affine.max map<(d0) -> ()>(%x)": "needs a map that has a result",
        "%r = affine.max 3(%x)": "must be an affine map",
        "%i = arith.constant 1 : i32\n%r = affine.apply map<(d0) -> (d0)>(%i)": "i32",
    }
    assert_refused([(function(line), message) for line, message in faults.items()])


def test_apply_adds_an_op_only_where_one_is_needed():
    block, (i, j) = Block([index, index]), (AffineDim(0), AffineDim(1))
    (x, y), three = block.arguments, arith.constant(Block(), 3)
    assert affine.apply(block, i * 2 + j, [three, 1]) == 7
    assert affine.apply(block, i * 2 + j, [0, y]) is y
    assert affine.apply(block, i - j, [x, x]) == 0
    assert block.first is None
    op = affine.apply(block, i * 2 + j, [three, y]).producer
    assert (op.map, op.map_operands, op.block) == (AffineMap(1, 0, [i + 6]), (y,), block)


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (
            ["%c = arith.constant -7 : index", "%r = affine.apply map<(d0) -> (d0 mod 3)>(%c)"],
            "arith.constant 2 : index",
        ),
        (["%r = affine.apply map<(d0)[s0] -> (s0)>(%x)[%y]"], "return %y"),
        (
            [
                "%a = affine.apply map<(d0, d1) -> (d0 + d1)>(%x, %y)",
                "%r = affine.apply map<(d0)[s0] -> (d0 - s0)>(%a)[%x]",
            ],
            "return %y",
        ),
        (
            [
                "%a = affine.apply map<(d0) -> (d0 + 1)>(%x)",
                "%r = affine.apply map<(d0)[s0] -> (d0 * s0)>(%y)[%a] {note}",
            ],
            "(d0)[s0] -> (d0 * (s0 + 1))>(%y)[%x] {note}",
        ),
        (["%r = affine.min map<(d0, d1) -> (d0 + 2, 5, d1, 4)>(%x, %x)"], "affine.min affine_map<(d0) -> (d0, 4)>(%x)"),
        (["%r = affine.max map<(d0) -> (d0 + 2, d0)>(%x)"], "affine.apply affine_map<(d0) -> (d0 + 2)>(%x)"),
        (
            ["%a = affine.min map<(d0) -> (d0, 3)>(%x)", "%r = affine.min map<(d0, d1) -> (d0, d1, 8)>(%a, %y)"],
            "(d0, d1) -> (d0, 3, d1)>(%x, %y)",
        ),
        (
            ["%c = arith.constant 0 : index", "%r = affine.apply map<()[s0] -> (4 floordiv s0)>()[%c]"],
            "(4 floordiv s0)>()[%c]",
        ),
    ],
)
def test_folds(lines, wanted):
    assert wanted in canonical(function(*lines))


def random_expr(rng, depth):
    if not depth:
        return rng.choice(["d0", "d1", "s0", "d0", "s0", str(rng.randint(-4, 4))])
    operator, left = rng.choice(["+", "+", "-", "*", "floordiv", "ceildiv", "mod"]), random_expr(rng, depth - 1)
    right = (
        random_expr(rng, rng.randrange(depth))
        if operator in "+-"
        else rng.choice(["1", "2", "3", "4", "(s0 * s0 + 1)"])
    )
    return f"({left} {operator} {right})"


def random_chain(rng):
    lines, values = ["%c = arith.constant -3 : index"], ["%x", "%y", "%c"]
    for name in "%a", "%b", "%d", "%r":
        kind = rng.choice(["apply", "apply", "min", "max"])
        results = ", ".join(random_expr(rng, rng.randrange(3)) for _ in range(1 if kind == "apply" else 3))
        operands = rng.sample([values[-1], *rng.choices(values, k=2)], 3)
        lines.append(f"{name} = affine.{kind} map<(d0, d1)[s0] -> ({results})>" + "({}, {})[{}]".format(*operands))
        values.append(name)
    return function(*lines)


def test_folded_chains_compute_the_same_and_are_valid_in_mlir():
    rng = random.Random(1)
    cases = [random_chain(rng) for _ in range(60)]
    folded = list(map(canonical, cases))
    for before, after in zip(cases, folded, strict=True):
        for point in (0, 1), (-5, 3), (4, -2):
            assert compute(after, *point) == compute(before, *point), before
    assert all(mlir_each(folded))
    assert sum(text.count(" affine.") for text in folded) < 2 * len(cases)


def test_values_are_those_of_mlir():
    rng = random.Random(2)
    lines = ["func.func @main() {", "%x = arith.constant -5 : index", "%y = arith.constant 7 : index"]
    functions = [random_chain(rng).replace("@f", f"@f{n}") for n in range(20)]
    for n in range(len(functions)):
        lines += [f"%{n} = call @f{n}(%x, %y) : (index, index) -> index", f"vector.print %{n} : index"]
    assert_prints_as_mlir("\n".join([*functions, *lines, "return }"]))


def test_a_chain_that_doubles_its_map_is_not_composed_for_ever():
    steps = [f"%v{n + 1} = affine.apply map<(d0) -> (d0 floordiv 2 + d0 mod 3)>(%v{n})" for n in range(40)]
    text = function(*steps).replace("%v0", "%x").replace("%v40", "%r")
    assert len(after := canonical(text)) < 20 * len(text)
    assert compute(after, 10**15, 0) == compute(text, 10**15, 0)


@pytest.mark.parametrize(("operator", "divisor"), [("floordiv", 0), ("ceildiv", 0), ("mod", 0), ("mod", -2)])
def test_an_undefined_division_is_reported(operator, divisor):
    with pytest.raises(UndefinedBehaviorError, match=f"computes d0 {operator} s0 with the divisor {divisor}"):
        compute(function(f"%r = affine.apply map<(d0)[s0] -> (d0 {operator} s0)>(%x)[%y]"), 1, divisor)


def test_operands_broadcast_and_carry_poison():
    op, machine = (
        next(parse_module(function("%r = affine.min map<(d0)[s0] -> (d0 floordiv s0, 3)>(%x)[%y]")).walk(affine.MinOp)),
        Machine(),
    )
    machine[op.operands[0]] = Data(np.array([[4], [8], [0]]), np.array([[False], [False], [True]]))
    machine[op.operands[1]] = Data(np.array([2, 4]))
    machine.run_op(op)
    found = machine[op.result]
    assert np.ma.masked_array(found.values, found.poison).tolist() == [[2, 1], [3, 2], [None, None]]
