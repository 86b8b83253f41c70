import pytest

from shapedtypes.dialects import arith
from shapedtypes.ir import FusedLocation, NamedLocation, verify
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import cse
from tests.control_flow_programs import count_of, function

LOAD = "memref.load %m[%c0] : memref<2xi32>"
STORE = "memref.store %y, %m[%c0] : memref<2xi32>"
SECOND = f"%b = {LOAD} %s = arith.subi %a, %b : i32"
LOOP = "%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%v = %x) -> i32"
COUNT = "%less = arith.subi %n, %k1 : i32 %more = arith.cmpi sgt, %less, %k0 : i32"


def merged(body):
    cse(module := parse_module(function(f"{body} return %x : i32")))
    verify(module)
    return module


@pytest.mark.parametrize(
    ("rest", "loads"),
    [
        (f"{SECOND} return %s : i32", 1),
        (f"%new = memref.alloc() : memref<2xi32> {SECOND} return %s : i32", 1),
        (f"{STORE} {SECOND} return %s : i32", 2),
        (f"scf.if %c {{ {STORE} }} {SECOND} return %s : i32", 2),
        (f"%r = scf.if %c -> i32 {{ {STORE} scf.yield %x : i32 }} else {{ {SECOND} scf.yield %s : i32 }} return %r : i32", 1),
        (f"{LOOP} {{ {SECOND} scf.yield %s : i32 }} {STORE} return %r : i32", 1),
        (f"{LOOP} {{ {SECOND} {STORE} scf.yield %s : i32 }} return %r : i32", 2),
        (f"cf.cond_br %c, ^a, ^b ^a: cf.br ^b ^b: {SECOND} {STORE} return %s : i32", 1),
        (f"cf.cond_br %c, ^a, ^b ^a: {STORE} cf.br ^b ^b: {SECOND} return %s : i32", 2),
        (f"cf.br ^a(%k2 : i32) ^a(%n: i32): {SECOND} {COUNT} cf.cond_br %more, ^a(%less : i32), ^b ^b: {STORE} return %s : i32", 1),
        (f"cf.br ^a(%k2 : i32) ^a(%n: i32): {SECOND} {COUNT} cf.cond_br %more, ^w, ^b ^w: {STORE} cf.br ^a(%less : i32) ^b: return %s : i32", 2),
    ],
)  # fmt: skip
def test_a_read_is_merged_only_with_no_write_on_any_path_between(rest, loads):
    assert count_of(assert_preserved(function(f"%a = {LOAD} {rest}"), cse), "memref.load") == loads


@pytest.mark.parametrize("depth", [3, 20])
def test_a_write_in_the_innermost_of_many_loops_is_seen_by_the_outermost(depth):
    heads = [f"^h{n}: cf.cond_br %c, ^h{n + 1}, ^h{n - 1}" for n in range(1, depth)]
    blocks = f"^h0: {SECOND} cf.cond_br %c, ^h1, ^end {' '.join(heads)} ^h{depth}: {STORE} cf.br ^h{depth - 1} ^end:"
    assert count_of(merged(f"%a = {LOAD} cf.br ^h0 {blocks}"), "memref.load") == 2


ADD = "arith.addi %x, %y : i32"
CHOICE = "scf.if %c -> i32 {{ %p = arith.muli %x, %x : i32 %q = arith.subi {} : i32 scf.yield %q : i32 }} else {{ scf.yield %y : i32 }}"
GENERIC = (
    'linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]} outs(%m : memref<2xi32>)'
)
MASKED = "vector.reduction <add>, %v : vector<2xi32> into i32"


@pytest.mark.parametrize(
    ("body", "name", "left"),
    [
        (f"%a = {ADD} %b = arith.addi %y, %x : i32", "arith.addi", 1),
        ("%a = arith.subi %x, %y : i32 %b = arith.subi %y, %x : i32", "arith.subi", 2),
        (f"%a = {ADD} %b = arith.addi %x, %y overflow<nsw> : i32 %d = arith.addi %x, %y {{mine}} : i32", "arith.addi", 3),
        ("%a = arith.extsi %x : i32 to i64 %b = arith.extsi %x : i32 to i48", "arith.extsi", 2),
        ("%a = arith.constant 0.0 : f32 %b = arith.constant -0.0 : f32", "arith.constant", 12),
        (f"%a = {ADD} scf.if %c {{ %b = {ADD} }} cf.br ^a ^a: %d = {ADD}", "arith.addi", 1),
        (f"scf.if %c {{ %a = {ADD} }} else {{ %a = {ADD} }} %b = {ADD}", "arith.addi", 3),
        (f"cf.cond_br %c, ^a, ^b ^a: %a = {ADD} cf.br ^b ^b: %b = {ADD}", "arith.addi", 2),
        (f"%a = {CHOICE.format('%p, %y')} %b = {CHOICE.format('%p, %y')}", "scf.if", 1),
        (f"%a = {CHOICE.format('%p, %y')} %b = {CHOICE.format('%y, %p')}", "scf.if", 2),
        ("%a = memref.alloc() : memref<2xi32> %b = memref.alloc() : memref<2xi32>", "memref.alloc", 2),
        ('%a = "my.op"() : () -> i32 %b = "my.op"() : () -> i32', "my.op", 2),
        (f'%a = {LOAD} "my.op"() : () -> () %b = {LOAD}', "memref.load", 2),
        (f'%a = {ADD} "my.region"() ({{ %b = {ADD} %d = {ADD} }}) : () -> ()', "arith.addi", 2),
        ("builtin.module { %a = arith.constant 0 : index }", "arith.constant", 11),
        (
            f"{GENERIC} {{ ^a(%o: i32): %i = linalg.index 0 : index {GENERIC} {{ ^a(%p: i32): %j = linalg.index 0 : index linalg.yield %p : i32 }} linalg.yield %o : i32 }}",
            "linalg.index",
            2,
        ),
        (
            f"%v = vector.broadcast %x : i32 to vector<2xi32> %on = vector.broadcast %c : i1 to vector<2xi1> %a = {MASKED} %b = vector.mask %on {{ {MASKED} }} : vector<2xi1> -> i32",
            "vector.reduction",
            2,
        ),
    ],
)  # fmt: skip
def test_an_op_gives_way_only_to_an_equal_one_that_dominates_it(body, name, left):
    assert count_of(merged(body), name) == left


def test_the_kept_op_has_its_own_name_and_both_locations():
    (add,) = merged(f'%a = {ADD} loc("first") %b = {ADD} loc("second")').walk(arith.AddIOp)
    assert (add.result.name, add.location) == ("a", FusedLocation([NamedLocation("first"), NamedLocation("second")]))
