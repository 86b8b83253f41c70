"""Pass options and `--pass-pipeline`. tests/lit has those habits that are compared with MLIR's."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Literal

import pytest

from shapedtypes.cli.common import UsageError
from shapedtypes.cli.options import describe_options, parse_options

FUNCTIONS = """func.func @f(%x: tensor<1x4xi32>) -> tensor<1x4xi32> {
  %y = linalg.add ins(%x, %x : tensor<1x4xi32>, tensor<1x4xi32>) outs(%x : tensor<1x4xi32>) -> tensor<1x4xi32>
  return %y : tensor<1x4xi32>
}
"""
FUNCTIONS += FUNCTIONS.replace("@f", "@g")


def tiling(
    module,
    *,
    tiles: Sequence[int] = (2, 2),
    names: list[str] | None = None,
    pair: tuple[int, float] = (1, 1.0),
    groups: tuple[tuple[int, ...], ...] = (),
    order: frozenset[Literal["a", "b"]] = frozenset(),
    label: str = "X",
    max_ops: int | None = None,
    fold=True,
):
    pass


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tiles=4", {"tiles": (4,)}),
        ("tiles=4,-8,0x10", {"tiles": (4, -8, 16)}),
        ("tiles={4, 8}", {"tiles": (4, 8)}),
        ("tiles=", {"tiles": ()}),
        ("tiles={}", {"tiles": ()}),
        ("tiles=4 tiles=8", {"tiles": (4, 8)}),
        ("tiles=4,8,fold=false,max-ops=3", {"tiles": (4, 8), "fold": False, "max_ops": 3}),
        ("tiles=4,8,fold", {"tiles": (4, 8), "fold": True}),
        (" fold=0  tiles=4,8 ", {"tiles": (4, 8), "fold": False}),
        ("names=a.b,'c, d'", {"names": ["a.b", "c, d"]}),
        ("pair=2,0.5", {"pair": (2, 0.5)}),
        ("groups={1,2},{3}", {"groups": ((1, 2), (3,))}),
        ("groups={1,2}", {"groups": ((1, 2),)}),
        ("groups={{1,2},{3}}", {"groups": ((1, 2), (3,))}),
        ("order=b,a", {"order": frozenset("ab")}),
        ("label=a,b", {"label": "a,b"}),
        ('label="fold=1 ), x"', {"label": "fold=1 ), x"}),
    ],
)
def test_an_option_gets_a_value_of_its_annotated_type(text, expected):
    assert parse_options(tiling, "tiling", text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tiles=4,x", "each value of tiles of --tiling must be an integer, not 'x'"),
        ("tiles=4,,8", "must be an integer, not ''"),
        ("max-ops=4,8", "takes one value, not a list"),
        ("label=a,fodl=false", "has no option 'fodl'"),
        ("tiles=4 8", "has no option '8'"),
        ("pair=1", "must have 2 values"),
        ("order=c", "must be a or b"),
        ("tiles={4", "a '}' is missing"),
        ("label", "label of --tiling needs a value"),
    ],
)
def test_a_bad_option_is_named(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_options(tiling, "tiling", text)


def test_help_shows_defaults_as_they_are_typed():
    assert describe_options(tiling).startswith("tiles={2,2},names=none,pair={1,1.0},groups={},order={},label=X")


@pytest.mark.parametrize(
    ("pipeline", "cause"),
    [
        ("cse", "as in 'builtin.module(cse)'"),
        ("builtin.module(cse),builtin.module(cse)", "must name the op"),
        ("func.func(cse)", "'builtin.module(func.func(cse))'"),
        ("builtin.module(canonicalise)", "did you mean canonicalize?"),
        ("builtin.module(cse,)", "has '' where"),
        ("builtin.module(func.func(cse)", "a ')' is missing"),
        ("builtin.module(cse{a=1})", "has no option 'a'"),
        ("builtin.module(func.func(inline))", "runs on a module"),
        ("any(" * 200 + ")" * 200, "past the limit"),
    ],
)
def test_a_bad_pipeline_gets_one_line(opt, pipeline, cause):
    status, output, errors = opt(FUNCTIONS, "--pass-pipeline", pipeline)
    assert (status, output, errors.count("\n")) == (1, "", 1) and cause in errors


def test_no_pass_is_scheduled_on_an_op_that_is_not_isolated(opt):
    status, _, errors = opt(FUNCTIONS, "-p", "builtin.module(func.func(linalg.add(cse)))")
    assert status == 1 and "in put.mlir:2:8: error: 'linalg.add' is not isolated" in errors


def test_a_nested_pass_is_reported_checked_and_timed_as_one(opt):
    nested = opt(FUNCTIONS, "-p", "builtin.module( func.func(reduce-rank, cse) )", "--report", "--check")
    assert nested == opt(FUNCTIONS, "--reduce-rank", "--cse", "--report", "--check") and "16 -> 8" in nested[2]
    assert opt(FUNCTIONS, "-p", "any(any(cse))", "--mlir-timing")[2].count("cse") == 1


def test_a_switch_takes_true_or_false(opt):
    assert opt(FUNCTIONS, "-mlir-print-op-generic=1", "--diff=false") == opt(FUNCTIONS, "--mlir-print-op-generic")
    assert opt(FUNCTIONS, "--diff=maybe")[0] == 1


def test_dumps_after_a_change_need_no_other_flag(opt):
    errors = opt(FUNCTIONS, "--cse", "--reduce-rank", "--mlir-print-ir-after-change")[2]
    assert errors.count("IR Dump") == 1 and "IR Dump After ReduceRank (reduce-rank)" in errors
    assert opt(FUNCTIONS, "--cse", "--mlir-print-ir-after-failure")[2] == ""
    assert "did you mean cse?" in opt(FUNCTIONS, "--cse", "--mlir-print-ir-after=csee")[2]


def test_the_version_is_that_of_the_package(opt):
    assert opt("", "--version")[1].startswith(f"shapedtypes-opt {version('shapedtypes')}")
