import pytest

from shapedtypes.dialects import builtin, func
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms import canonicalize
from tests.mlir import assert_refused, assert_round_trips, mlir_each

CAST = "builtin.unrealized_conversion_cast"
VALID = [
    "module { }",
    'module @"a b" attributes {my.a = 1, sym_visibility = "private"} { module @inner { } module { } }',
    f"%0 = {CAST} to i32 {{a}}",
    f"%0:2 = {CAST} %1 : f32 to i32, !my.type\n%1 = {CAST} %0#0, %0#1 : i32, !my.type to f32",
]


def test_every_op_round_trips():
    assert_round_trips(VALID)


def test_the_text_is_the_same_as_mlirs():
    printed = mlir_each(VALID)
    assert [print_ir(parse_module(text)).strip("\n") for text in printed] == printed


def test_invalid_programs_are_refused():
    assert_refused(
        [
            ("module attributes {a} { }", "start with a dialect"),
            ("module { ^a(%x: i32): }", "cannot have block arguments"),
            ("module { ^a: ^b: }", "must have one block, not 2"),
            ('module @a attributes {sym_visibility = "secret"} { }', "has visibility 'secret'"),
            ("module { module @a { } module @a { } }", "@a a second time"),
            (f'"{CAST}"() : () -> ()', "at least one result"),
        ]
    )


@pytest.mark.parametrize(
    ("casts", "returned", "left"),
    [
        (f"%r:2 = {CAST} %x, %y : i32, i32 to i32, i32", [0, 1], 0),
        (f"%a:2 = {CAST} %x, %y : i32, i32 to f32, f32 %r:2 = {CAST} %a#0, %a#1 : f32, f32 to i32, i32", [0, 1], 0),
        (f"%a:2 = {CAST} %x, %y : i32, i32 to f32, f32 %r:2 = {CAST} %a#1, %a#0 : f32, f32 to i32, i32", [], 2),
        (f"%a = {CAST} %x : i32 to f32 %r:2 = {CAST} %a : f32 to i32, i32", [], 2),
    ],
)
def test_a_cast_folds_only_if_it_changes_nothing_or_undoes_another(casts, returned, left):
    module = parse_module(f"func.func @f(%x: i32, %y: i32) -> (i32, i32) {{ {casts} return %r#0, %r#1 : i32, i32 }}")
    canonicalize(module)
    assert [value.index for value in next(module.walk(func.ReturnOp)).values if value.producer is None] == returned
    assert len(list(module.walk(builtin.UnrealizedConversionCastOp))) == left
