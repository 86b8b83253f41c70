import copy
import inspect
from collections.abc import Sequence

import pytest

from shapedtypes import InvalidTypeError, VectorType, element_type_of, f32, i1, i32, index, parse_attribute
from shapedtypes.dialects import arith, func
from shapedtypes.ir import (
    PURE,
    Block,
    Effect,
    FileLocation,
    IRError,
    Operation,
    Value,
    attribute,
    mixed_indices,
    operand,
    operands,
    optional_operand,
    result,
)
from shapedtypes.ir.registry import lookup_op
from shapedtypes.syntax import codecs, parse_module, print_ir

LANES = VectorType([4], f32)


class PickOp(Operation, name="demo.pick", traits=(PURE,)):
    source: Value = operand(VectorType)
    position: Sequence[int | Value] = mixed_indices("static_position")
    fallback: Value | None = optional_operand(type=("source", element_type_of), default=None)
    guards: Sequence[Value] = operands(i1, default=())
    mode: str = attribute(codecs.Enum("demo.mode", ["wrap", "clamp"]), default="wrap", kw_only=True)
    loud: bool = attribute(codecs.FLAG, default=False, kw_only=True)
    picked: Value = result(type=("source", element_type_of), name="picked")
    syntax = "(`loud` $loud^)? $source `` $position (`or` $fallback^)? (`if` $guards^)? (`mode` `` $mode^)? attr-dict `:` type($source)"

    def verify(self):
        if len(self.position) != self.source.type.rank:
            raise self.error("needs one index for each dim")


def arguments():
    return Block([LANES, index, f32, i1]).arguments


def function(body):
    return f"func.func @f(%v: vector<4xf32>, %i: index, %x: f32, %c: i1) {{\n  {body}\n  return\n}}"


def test_a_declaration_gives_the_constructor_accessors_and_match():
    lanes, at, scalar, flag = arguments()
    op = PickOp(lanes, [at], scalar, [flag, flag], mode="clamp", attributes={"note": [1]})
    assert (op.source, op.position, op.fallback, op.guards, op.mode, op.loud) == (
        lanes,
        (at,),
        scalar,
        (flag, flag),
        "clamp",
        False,
    )
    assert op.operands == (lanes, at, scalar, flag, flag) and op.picked.type is f32 and op.effect() is Effect.NONE
    assert op.attributes == {"note": parse_attribute("[1]")}
    assert list(inspect.signature(PickOp.__init__).parameters)[1:4] == ["source", "position", "fallback"]
    assert lookup_op("demo.pick") is PickOp
    match PickOp(lanes, [3]):
        case PickOp(_, (position,), None):
            assert position == 3
        case _:
            pytest.fail("no match")


@pytest.mark.parametrize(
    "line",
    [
        "%picked = demo.pick %v[1] : vector<4xf32>",
        "%p = demo.pick loud %v[%i] or %x if %c, %c mode<clamp> {note} : vector<4xf32>",
    ],
)
def test_a_format_reads_and_writes_its_op(line):
    module = parse_module(function(line))
    assert f"    {line}\n" in print_ir(module)
    assert print_ir(parse_module(print_ir(module, generic=True))) == print_ir(module)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%p = demo.pick %x[1] : f32", "operand 'source' must be a vector, not f32"),
        ("%p = demo.pick %v[1] or %i : vector<4xf32>", "%i has type index, but is used here as f32"),
        ("%p = demo.pick %v[1, 2] : vector<4xf32>", "'demo.pick' needs one index for each dim"),
        ("%p = demo.pick %v[1] mode<other> : vector<4xf32>", "attribute 'mode' must be"),
        (
            '%p = "demo.pick"(%v) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (vector<4xf32>) -> f32',
            "needs the attribute 'static_position'",
        ),
        (
            '%p = "demo.pick"(%v) <{static_position = array<i64: 1>}> : (vector<4xf32>) -> f32',
            "needs the attribute 'operandSegmentSizes'",
        ),
        (
            '%p = "demo.pick"(%v, %i) <{static_position = array<i64: 1>, operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (vector<4xf32>, index) -> f32',
            "has room for 0",
        ),
        (
            '%p = "demo.pick"(%v) <{static_position = array<i64: 1>, operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (vector<4xf32>) -> i1',
            "result 'picked' has type i1, but 'source' of type vector<4xf32> calls for f32",
        ),
    ],
)
def test_a_declaration_gives_the_structural_checks(line, message):
    with pytest.raises(IRError, match=message):
        parse_module(function(line))


def test_a_constructor_refuses_what_does_not_fit():
    lanes, at, scalar, _ = arguments()
    with pytest.raises(TypeError, match="source must be a Value"):
        PickOp(PickOp(lanes, [0]), [0])
    with pytest.raises(TypeError, match="missing 1 required"):
        PickOp(lanes)
    with pytest.raises(InvalidTypeError, match="mode must be"):
        PickOp(lanes, [at], mode="other")
    with pytest.raises(InvalidTypeError, match="an index is an int or a Value"):
        PickOp(lanes, [1.0])
    with pytest.raises(IRError, match="must be a vector, not f32"):
        PickOp(scalar, [0])
    with pytest.raises(IRError, match="has a field for 'mode'"):
        PickOp(lanes, [0], attributes={"mode": 1})


@pytest.mark.parametrize("field", ["source", "mode", "picked", "attributes", "location", "operands", "name", "typo"])
def test_no_field_can_be_assigned(field):
    with pytest.raises(AttributeError):
        setattr(PickOp(arguments()[0], [0]), field, None)


def test_attributes_and_result_types_cannot_be_changed():
    op = PickOp(arguments()[0], [0])
    with pytest.raises(TypeError):
        op.attributes["note"] = 1
    with pytest.raises(AttributeError):
        op.picked.type = i32


def test_replace_makes_a_changed_copy_and_keeps_the_rest():
    lanes, at, scalar, _ = arguments()
    op = PickOp(lanes, [at], scalar, loud=True, attributes={"note": 1}, location=FileLocation("a.py", 3, 4))
    changed = op.replace(position=[2])
    assert (changed.position, changed.fallback, changed.loud, changed.attributes, changed.location) == (
        (2,),
        scalar,
        True,
        op.attributes,
        op.location,
    )
    assert op.position == (at,) and changed.picked is not op.picked
    assert not changed.replace(loud=False, attributes={}).loud
    with pytest.raises(TypeError, match="typo"):
        op.replace(typo=1)


def test_an_op_becomes_a_use_only_when_it_is_inserted():
    block = next(parse_module(function("")).walk(func.FuncOp)).body.block
    scalar = block.arguments[2]
    loose = Block(ops=[arith.AddFOp(scalar, scalar)])
    copy.copy(loose.first)
    assert scalar.uses == ()
    op = block.add(arith.MulFOp(scalar, scalar))
    assert scalar.uses == ((op, 0), (op, 1)) and scalar.users == (op,)
    with pytest.raises(IRError, match="in a block already"):
        block.add(op)


def test_a_field_may_not_hide_a_member_of_every_op():
    with pytest.raises(TypeError, match="hides a member"):

        class _Bad(Operation, name="demo.bad"):
            block: Value = operand()


def test_an_op_prints_with_the_numbers_that_its_function_shows():
    module = parse_module(function("%0 = arith.addf %x, %x : f32\n%1 = arith.mulf %0, %x : f32"))
    assert str(next(module.walk(arith.MulFOp))) == "%1 = arith.mulf %0, %x : f32"
    assert str(PickOp(arguments()[0], [0, 0])).startswith('%0 = "demo.pick"(<<UNKNOWN SSA VALUE>>)')


def test_an_op_shows_its_declared_fields_neighbours_and_place():
    assert [
        (name, field.kind) for name, field in arith.CmpIOp.declared_fields.items() if name in ("lhs", "result")
    ] == [
        ("lhs", "operand"),
        ("result", "result"),
    ]
    assert arith.CmpIOp.property_names == {"predicate"}
    first, second = parse_module("%a = arith.constant 1 : i32\n%b = arith.addi %a, %a : i32", "p.mlir").body.block
    assert (first.previous_op, first.next_op, second.previous_op, second.next_op) == (None, second, first, None)
    assert second.source_place == "p.mlir:2:6"


def test_only_a_new_op_takes_the_location_of_another():
    first, second = parse_module("%a = arith.constant 1 : i32\n%b = arith.addi %a, %a : i32", "p.mlir").body.block
    new = arith.MulIOp(first.result, first.result)
    assert new.source_place == ""
    assert new.located_like(second).location is second.location and "%b = arith.addi" in str(new.error("fails"))
    assert new.located_like(second, first).location.locations == (second.location, first.location)
    with pytest.raises(IRError, match="inserted already"):
        first.located_like(second)
