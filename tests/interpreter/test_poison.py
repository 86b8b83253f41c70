"""An op on poison is undefined if it is for some number in the place of the poison."""

import numpy as np
import pytest

from shapedtypes.interpreter import UndefinedBehaviorError

from ..running import compute

POISON = np.ma.masked
SIGNED = ["arith.divsi", "arith.remsi", "arith.ceildivsi", "arith.floordivsi"]
UNSIGNED = ["arith.divui", "arith.remui", "arith.ceildivui"]


def binary(name, type):
    return f"func.func @f(%a: {type}, %b: {type}) -> {type} {{\n%r = {name} %a, %b : {type}\nreturn %r : {type}\n}}"


@pytest.mark.parametrize("type", ["i8", "i128"])
@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        *[(name, 0, POISON) for name in SIGNED + UNSIGNED],
        *[(name, POISON, -1) for name in SIGNED],
        ("math.ipowi", 0, POISON),
        ("math.ipowi", POISON, -1),
    ],
)
def test_poison_that_could_make_an_op_undefined_does(name, a, b, type):
    with pytest.raises(UndefinedBehaviorError, match="poison"):
        compute(binary(name, type), a, b)
    with pytest.raises(UndefinedBehaviorError, match="poison"):
        compute(binary(name, f"vector<2x{type}>"), [1, a], [1, b])


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        *[(name, POISON, 2) for name in [*SIGNED, "math.ipowi"]],
        *[(name, POISON, -1) for name in UNSIGNED],
        ("math.ipowi", 2, POISON),
    ],
)
def test_other_poison_stays_in_its_lane(name, a, b):
    assert compute(binary(name, "vector<2xi8>"), [0, a], [1, b]) == [[0, None]]


@pytest.mark.parametrize("operator", ["floordiv", "ceildiv", "mod"])
def test_an_affine_map_may_divide_poison_but_not_by_it(operator):
    text = f"""func.func @f(%a: index, %b: index) -> index {{
      %r = affine.apply affine_map<(d0)[s0] -> (d0 {operator} s0)>(%a)[%b]
      return %r : index
    }}"""
    assert compute(text, POISON, 2) == [None]
    with pytest.raises(UndefinedBehaviorError, match="divisor that is poison"):
        compute(text, 2, POISON)
