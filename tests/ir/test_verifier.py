import pickle

import pytest

from shapedtypes.ir import FileLocation, FusedLocation, NamedLocation, UnknownLocation, VerificationError
from shapedtypes.ir.locations import fuse
from shapedtypes.syntax import parse_module

from ..mlir import assert_refused, assert_round_trips


def function(body):
    return f"func.func @f(%c: i1, %x: i32) {{\n{body}\n}}"


DEFINE, USE = "%v = arith.addi %x, %x : i32\n", '"a.use"(%v) : (i32) -> ()\n'


def test_what_breaks_mlirs_rules_for_all_ir_is_refused():
    assert_refused(
        [
            (function(f"{USE}{DEFINE}return"), "uses operand 0 (%v) where its definition does not dominate"),
            (function("%v = arith.addi %v, %x : i32\nreturn"), "does not dominate"),
            (function(f"cf.cond_br %c, ^a, ^b\n^a:\n{DEFINE}cf.br ^b\n^b:\n{USE}return"), "does not dominate"),
            (function(f"%v = scf.execute_region -> i32 {{\n{USE}scf.yield %x : i32\n}}\nreturn"), "does not dominate"),
            (function(f"{USE}scf.if %c {{\n{DEFINE}}}\nreturn"), "in a region that the use is not inside"),
            (f"%v = arith.constant 1 : i32\n{function(USE + 'return')}", "not defined inside the 'func.func'"),
            (function(DEFINE), "'arith.addi' ends a block of 'func.func', which must end in a terminator"),
            (function("return\nreturn"), "must be the last op of its block"),
            (function("return\n^a:"), "has an empty block"),
            ("func.func @f() {\n^a:\ncf.br ^a\n}", "branches to the entry block"),
            (function('"a.br"()[^a] : () -> ()\nreturn\n^a:\nreturn'), "has successors, so it must be the last"),
            (function("scf.execute_region {\nfunc.return\n}\nreturn"), "must be directly inside 'func.func'"),
            (function("return") * 2, "defines the symbol @f a second time"),
            (function("call @g() : () -> ()\nreturn"), "refers to @g"),
            (function("call @f(%c) : (i1) -> ()\nreturn"), "uses @f as (i1) -> (), but its type is (i1, i32) -> ()"),
        ]
    )


def test_a_use_may_come_first_in_graphs_dead_code_and_earlier_blocks():
    assert_round_trips(
        [
            f'{USE}%v = "a.make"() : () -> i32',
            function(f'"a.graph"() ({{\n{USE}{DEFINE}}}) : () -> ()\nreturn'),
            function(f"return\n^dead:\n{USE}{DEFINE}return"),
            function(f"cf.br ^b\n^a:\n{USE}cf.cond_br %c, ^a, ^b\n^b:\n{DEFINE}cf.br ^a"),
        ]
    )


def test_dominance_in_a_long_chain_of_blocks_needs_no_recursion():
    chain = "".join(f"cf.cond_br %c, ^b{n}, ^exit\n^b{n}:\n" for n in range(3000))
    parse_module(function(f"{DEFINE}{chain}cf.br ^exit\n^exit:\n{USE}return"))
    with pytest.raises(VerificationError, match="does not dominate"):
        parse_module(function(f"{chain}{DEFINE}cf.br ^exit\n^exit:\n{USE}return"))


def test_an_error_shows_the_place_and_the_line_and_can_be_pickled():
    with pytest.raises(VerificationError) as caught:
        parse_module('func.func @f(%x: i32) {\n\treturn %x : i32 loc("model.py":9:9)\n}', "model.mlir")
    message = "model.mlir:2:2: error: 'func.return' gives i32, but @f returns ()\n\treturn %x : i32 loc(\"model.py\":9:9)\n\t^"
    assert str(caught.value) == str(pickle.loads(pickle.dumps(caught.value))) == message
    assert caught.value.location is FileLocation("model.mlir", 2, 2)


def test_fusing_flattens_and_drops_what_is_unknown_or_repeated():
    a, b = FileLocation("a", 1, 2), NamedLocation("b")
    assert fuse([a, UnknownLocation(), fuse([b, a])]) is FusedLocation([a, b])
    assert fuse([a, a]) is a and fuse([]) is UnknownLocation()
