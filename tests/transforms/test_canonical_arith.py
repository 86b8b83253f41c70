"""Folds and canonical patterns of arith and math: what they simplify, and that no value changes."""

import math
import random
import subprocess
import sys

import numpy as np
import pytest

from shapedtypes import parse_type
from shapedtypes.dialects.func import FuncOp
from shapedtypes.interpreter import UndefinedBehaviorError, run
from shapedtypes.interpreter.data import storage_dtype
from shapedtypes.ir import verify
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms.canonical import canonicalize

LANES = 64
TYPES = {
    "x": "i8",
    "y": "i8",
    "w": "i32",
    "n": "index",
    "p": "i1",
    "q": "i1",
    "f": "f32",
    "g": "f32",
    "h": "f16",
    "e": "f8E8M0FNU",
}
FLOATS = [0.0, -0.0, 1.0, -2.5, 1e-3, 3e4, math.inf, -math.inf, math.nan]
CASTS = ["extsi", "extui", "trunci", "extf", "truncf", "sitofp", "uitofp", "bitcast", "index_cast", "index_castui"]


class Program:
    """From nested tuples such as `("addi", "x", 1)` or `("extsi", "x", "i32")`. A number takes its neighbour's type."""

    def __init__(self, tree, shape):
        self.shape, self.lines, self.made = shape.format, [], {name: (f"%{name}", t) for name, t in TYPES.items()}
        name, t = self.add(tree, "i8")
        arguments = ", ".join(f"%{name}: {self.shape(t)}" for name, t in TYPES.items())
        body = "\n".join(self.lines)
        self.text = f"func.func @f({arguments}) -> {self.shape(t)} {{\n{body}\nreturn {name} : {self.shape(t)}\n}}"

    def emit(self, line, t, which=None):
        self.lines.append(f"%v{len(self.lines)}{'' if which is None else ':2'} = {line}")
        return f"%v{len(self.lines) - 1}{'' if which is None else f'#{which}'}", t

    def add(self, tree, t):
        if tree is None:
            return self.emit(f"ub.poison : {self.shape(t)}", t)
        if isinstance(tree, int | float):
            number = (
                tree if t[0] == "i" else hex(np.array(tree, storage_dtype(parse_type(t))).view(f"u{int(t[1:]) // 8}"))
            )
            return self.emit(
                f"arith.constant {number if self.shape(t) == t else f'dense<{number}>'} : {self.shape(t)}", t
            )
        if repr(tree) not in self.made and not isinstance(tree, str):
            self.made[repr(tree)] = self.operation(*tree)
        return self.made[tree if isinstance(tree, str) else repr(tree)]

    def operation(self, spelled, *given):
        name, _, option = spelled.partition(" ")
        if name in CASTS:
            source, t = self.add(given[0], "i8")
            return self.emit(f"arith.{name} {source} {option} : {self.shape(t)} to {self.shape(given[1])}", given[1])
        head = [self.add(given[0], "i1")[0]] if name == "select" else [option] if "cmp" in name else []
        given = given[name == "select" :]
        t = next(
            (self.add(part, "")[1] for part in given if isinstance(part, str | tuple)),
            "f32" if name[-1] == "f" else "i8",
        )
        operands = ", ".join(head + [self.add(part, t)[0] for part in given])
        types = {"select": ["i1", t], "addui_extended": [t, "i1"]}.get(name, [t])
        which = int(option) if "extended" in name else None
        line = f"arith.{name} {operands} {'' if head or 'extended' in name else option} : {', '.join(map(self.shape, types))}"
        return self.emit(line, "i1" if "cmp" in name else types[-1] if which else t, which)


def inputs():
    rng = np.random.default_rng(0)
    for t in TYPES.values():
        type = parse_type(t)
        half = 1 << type.width - 1
        choices = (
            [1.0, 2.0**-100, 2.0**100]
            if t == "f8E8M0FNU"
            else FLOATS
            if t[0] == "f"
            else [type.wrap(v) for v in (0, 1, -1, 3, -6, half - 1, -half)]
        )
        yield rng.choice(choices, LANES).astype(storage_dtype(type))


INPUTS = list(inputs())


def canonical(text):
    canonicalize(module := parse_module(text))
    verify(module)
    return module


def remaining(module):
    return " ".join(
        op.name.partition(".")[2]
        for op in next(module.walk(FuncOp)).body.block
        if op.name not in ("arith.constant", "ub.poison", "func.return")
    )


def assert_keeps_values(tree):
    """Returns the ops that are left. Poison may become any value."""
    text = Program(tree, f"vector<{LANES}x{{}}>").text
    after = canonical(text)
    (wanted,), (found,) = run(parse_module(text), *INPUTS), run(after, *INPUTS)
    for one, other in zip(wanted.tolist(), found.tolist(), strict=True):
        assert one is None or repr(one) == repr(other), f"{text}\n{after}"
    return remaining(after)


NOT_X, NOT_P, WIDE_X, WIDE_Y = ("xori", "x", -1), ("xori", "p", 1), ("extsi", "x", "i32"), ("extsi", "y", "i32")
RULES = {
    "": [
        *[
            (name, "x", 0)
            for name in ("addi", "subi", "muli", "andi", "ori", "xori", "shli", "shrsi", "shrui", "maxui", "minui")
        ],
        *[
            (name, "x", 1)
            for name in ("muli", "divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui")
        ],
        *[(name, "x", -1) for name in ("andi", "ori", "maxui", "minui")],
        *[(name, "x", bound) for name in ("maxsi", "minsi") for bound in (-128, 127)],
        *[
            (name, "x", "x")
            for name in ("subi", "xori", "andi", "ori", "maxsi", "minui", "cmpi sle", "cmpi ult", "cmpi ne")
        ],
        *[(name, "f", "f") for name in ("maximumf", "minimumf", "maxnumf", "minnumf", "cmpf true", "cmpf false")],
        *[
            ("addi", 0, "x"),
            ("addi", ("subi", "x", "y"), "y"),
            ("subi", ("addi", "x", "y"), "x"),
            ("subi", "x", ("subi", "x", "y")),
        ],
        *[("xori", "y", ("xori", "x", "y")), ("andi", "x", NOT_X), ("ori", NOT_X, "x"), ("addi", ("addi", "x", 3), -3)],
        *[("divui", ("muli overflow<nuw>", "x", 3), 3), ("addi", "x", None), ("addui_extended 1", "x", 0)],
        *[
            ("mulsi_extended 1", "x", 0),
            ("mului_extended 1", "x", 1),
            ("negf", ("negf", "f")),
            ("cmpf ult", "f", math.nan),
        ],
        *[
            ("addf", "f", -0.0),
            ("subf", "f", 0.0),
            ("mulf", 1.0, "f"),
            ("divf", "f", 1.0),
            ("maximumf", "f", -math.inf),
        ],
        *[
            ("minimumf", "f", math.inf),
            ("maxnumf", "f", math.nan),
            ("cmpi eq", "p", 1),
            ("cmpi ne", ("extui", "p", "i8"), 0),
        ],
        *[
            ("select", 1, "x", "y"),
            ("select", "p", "x", "x"),
            ("select", "p", None, "x"),
            ("select", ("cmpi ne", "x", "y"), "y", "x"),
        ],
        *[
            ("trunci", WIDE_X, "i8"),
            ("truncf", ("extf", "h", "f32"), "f16"),
            ("bitcast", ("bitcast", "f", "i32"), "f32"),
        ],
        ("index_cast", ("index_cast", "w", "index"), "i32"),
    ],
    "addi": [("addi", ("subi", "x", 100), -100), ("subi", 1, ("subi", 5, "x")), ("addui_extended 0", "x", "y")],
    "subi": [("addi", ("subi", 5, "x"), 2), ("addi", ("muli", "y", -1), "x"), ("subi", ("subi", "x", "y"), "x")],
    "muli": [("muli", ("muli overflow<nsw>", "x", 64), 3), ("mulsi_extended 0", "x", "y")],
    "andi": [("andi", ("andi", "x", "y"), "x"), ("andi", ("andi", "x", 12), 10)],
    "ori": [("ori", ("ori", "x", 12), 10)],
    "xori": [("xori", ("xori", "x", 12), -7)],
    "mulf": [("mulf", ("negf", "f"), ("negf", "g"))],
    "cmpi": [("cmpi slt", 3, "x"), ("xori", ("cmpi ule", "x", "y"), 1), ("cmpi eq", WIDE_X, WIDE_Y)],
    "cmpf": [("xori", (f"cmpf {predicate}", "f", "g"), 1) for predicate in ("olt", "one", "uge", "ueq", "ord")],
    "select": [
        ("select", NOT_P, "x", "y"),
        ("select", "p", ("select", "p", "x", "y"), "y"),
        ("select", "p", "x", ("select", "p", "x", "y")),
    ],
    "extsi": [("extsi", WIDE_X, "i64"), ("trunci", WIDE_X, "i16")],
    "extui": [("extsi", ("extui", "x", "i32"), "i64"), ("select", "p", 1, 0)],
    "xori extui": [("select", "p", 0, 1)],
    "ori extsi": [("ori", WIDE_X, WIDE_Y)],
    "trunci": [("trunci", WIDE_X, "i4"), ("trunci overflow<nsw>", ("trunci", "w", "i16"), "i8")],
    "uitofp": [("sitofp", ("extui", "x", "i32"), "f32")],
    "index_cast": [("index_cast", WIDE_X, "index")],
    "extf": [("extf", ("extf", "h", "f32"), "f64")],
    "truncf": [("truncf upward", ("extf", "f", "f64"), "f16")],
    # These look like the above, and would be wrong.
    "addf": [("addf", "f", 0.0)],
    "subf": [("subf", "f", "f"), ("subf", "f", -0.0)],
    "maxnumf": [("maxnumf", "f", -math.inf)],
    "muli divui": [("divui", ("muli overflow<nsw>", "x", 3), 3)],
    "index_cast index_cast": [("index_cast", ("index_cast", "n", "i32"), "index")],
    "extsi extui": [("extui", WIDE_X, "i64")],
    "extf extf": [("extf", ("extf", "e", "f16"), "f32")],
    "truncf extf": [("extf", ("truncf", "f", "f16"), "f32")],
    "truncf truncf": [("truncf", ("truncf", "f", "f16"), "f8E5M2")],
    "mulsi_extended": [("mulsi_extended 1", "x", 1)],
}


@pytest.mark.parametrize(("tree", "left"), [(tree, left) for left, trees in RULES.items() for tree in trees], ids=str)
def test_an_identity_leaves_these_ops_and_keeps_every_value(tree, left):
    assert assert_keeps_values(tree) == left
    assert remaining(canonical(Program(tree, "{}").text)) == left


def random_tree(rng, t, depth):
    if not depth:
        return rng.choice([name for name in TYPES if TYPES[name] == t])
    left, other = random_tree(rng, t, depth - 1), rng.choice([name for name in ("i1", "i8", "i32") if name != t])
    right = rng.choice(
        [
            left,
            random_tree(rng, t, rng.randrange(depth)),
            *([0, 1, -1] if t == "i1" else rng.sample([0, 1, -1, 3, 127, -128], 2)),
        ]
    )
    left, right = rng.sample([left, right], 2)
    kind = rng.random()
    if kind < 0.15:
        return (
            "trunci" if int(other[1:]) > int(t[1:]) else rng.choice(["extsi", "extui"]),
            random_tree(rng, other, depth - 1),
            t,
        )
    if kind < 0.3:
        return "select", random_tree(rng, "i1", depth - 1), left, right
    if kind < 0.6 and t == "i1":
        return f"cmpi {rng.choice(['eq', 'ne', 'slt', 'uge'])}", *rng.sample(
            [random_tree(rng, other, depth - 1), rng.choice([0, 1])], 2
        )
    return (
        rng.choice(
            [
                "addi",
                "subi",
                "addi overflow<nsw>",
                "subi overflow<nuw>",
                "muli",
                "andi",
                "ori",
                "xori",
                "maxsi",
                "minui",
                "shli",
            ]
        ),
        left,
        right,
    )


def test_random_expressions_keep_their_values():
    rng = random.Random(0)
    for _ in range(150):
        assert_keeps_values(random_tree(rng, rng.choice(["i1", "i8", "i32"]), 4))


def folded(type, *lines):
    """The constant that the last line folds to, or None."""
    body = "\n".join(f"%{n} = {line} : {type}" for n, line in enumerate(lines))
    module = canonical(f"func.func @f() -> {type} {{\n{body}\nreturn %{len(lines) - 1} : {type}\n}}")
    constant = next(module.walk(FuncOp)).body.block.terminator.operands[0].constant
    return constant and str(constant).rpartition(" : ")[0]


def test_a_splat_of_any_size_folds_without_being_expanded():
    for type in "tensor<100000x100000xf32>", "vector<[4]xf32>":
        assert folded(type, "arith.constant dense<9.0>", "math.sqrt %0") == "dense<3.000000e+00>"


def test_only_a_small_list_of_elements_folds():
    assert (
        folded("tensor<3xi8>", "arith.constant dense<[1, 100, -128]>", "arith.constant dense<100>", "arith.addi %0, %1")
        == "dense<[101, -56, -28]>"
    )
    assert (
        folded("vector<2xf16>", "arith.constant dense<[0x7D01, 1.0]>", "arith.negf %0")
        == "dense<[0xFD01, -1.000000e+00]>"
    )
    assert folded("tensor<2000xi32>", f"arith.constant dense<{list(range(2000))}>", "arith.muli %0, %0") is None


def test_a_power_folds_only_at_a_width_where_that_is_quick():
    assert folded("i256", "arith.constant 3", "math.ipowi %0, %0") == "27"
    assert folded("i8192", "arith.constant 3", "math.ipowi %0, %0") is None


def test_select_picks_among_constant_elements():
    text = """func.func @f() -> vector<3xi16> {
      %p = arith.constant dense<[true, false, true]> : vector<3xi1>
      %a = arith.constant dense<[1, 2, 3]> : vector<3xi16>
      %b = arith.constant dense<9> : vector<3xi16>
      %r = arith.select %p, %a, %b : vector<3xi1>, vector<3xi16>
      return %r : vector<3xi16>
    }"""
    assert "%r = arith.constant dense<[1, 9, 3]>" in print_ir(canonical(text))


@pytest.mark.parametrize(
    "tree",
    [
        ("divsi", 1, 0),
        ("remui", 0, 0),
        ("divsi", -128, -1),
        ("divui", "x", None),
        ("shli", 1, 8),
        ("addi overflow<nsw>", 127, 1),
    ],
    ids=str,
)
def test_what_is_undefined_or_poison_is_not_folded(tree):
    assert remaining(canonical(Program(tree, "{}").text)).endswith(tree[0].split()[0])


def test_a_division_by_zero_is_still_reported_after_folding():
    with pytest.raises(UndefinedBehaviorError):
        run(canonical(Program(("divsi", 1, ("subi", "x", "x")), f"vector<{LANES}x{{}}>").text), *INPUTS)


@pytest.mark.parametrize("type", ["tf32", "f80", "f128"])
def test_floats_that_numpy_lacks_do_not_fold(type):
    assert folded(type, "arith.constant 2.0", "arith.addf %0, %0") is None


@pytest.mark.parametrize("type", ["tensor<?xi8>", "tensor<*xi8>", "i10000"])
def test_a_type_that_has_no_constants_gets_none(type):
    text = f"func.func @f(%x: {type}) -> {type} {{ %r = arith.subi %x, %x : {type} return %r : {type} }}"
    assert remaining(canonical(text)) == "subi"


def test_a_rebuilt_op_keeps_its_attributes():
    for tree in (
        ("addi {note}", ("addi", "x", 1), 2),
        ("extsi {note}", WIDE_X, "i64"),
        ("mulf fastmath<nsz> {note}", ("negf", "f"), ("negf", "g")),
    ):
        assert tree[0].partition(" ")[2] in print_ir(canonical(Program(tree, "{}").text))


def test_folding_does_not_import_numpy():
    text = Program(("addf", ("sitofp", ("addi", 1, 2), "f16"), 0.5), "{}").text
    script = f"""
import sys
from shapedtypes.syntax import parse_module
from shapedtypes.transforms.canonical import canonicalize
canonicalize(module := parse_module({text!r}))
assert "3.5" in str(module) and "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
