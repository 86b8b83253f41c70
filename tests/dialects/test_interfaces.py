"""A user's op gets from an interface all that ours get."""

import numpy as np
import pytest

from shapedtypes import RankedTensorType, VectorType, i1
from shapedtypes.checking import compare
from shapedtypes.dialects import vector
from shapedtypes.dialects.interfaces import (
    AtLeast,
    Cast,
    Computed,
    Extraction,
    HasShape,
    KnowsSizes,
    Reaches,
    dims_of,
)
from shapedtypes.interpreter import Data, Machine, UndefinedBehaviorError, broadcasting, meaning, run
from shapedtypes.ir import PURE, Block, IRError, Operation, Value, attribute, given_type, operand, result
from shapedtypes.syntax import codecs, parse_module
from shapedtypes.transforms import canonicalize, size_of


class GateOp(KnowsSizes, name="sized.gate", traits=(PURE,)):
    """Every 7th row of `source`, times a row of `table`."""

    source: Value = operand(RankedTensorType)
    table: Value = operand(RankedTensorType)
    init: Value = operand(RankedTensorType)
    row: int = attribute(codecs.I64)
    result: Value = result(type="init")
    syntax = "$source `,` $table `,` $init `row` $row attr-dict `:` type($source) `,` type($table) `,` type($init)"

    def size_rules(self):
        rows, columns = dims_of(self.init)
        yield AtLeast(self.row, 0, "row")
        yield HasShape(self.source, [Computed(lambda count: 7 * count, [rows]), columns])
        yield HasShape(self.table, [None, columns])
        yield Reaches(dims_of(self.table)[0], lambda row: (row, row + 1), [self.row])
        yield HasShape(self.result, self.init)


@meaning
def gate(op: GateOp, m: Machine):
    return Data(m.data(op.source).values[::7] * m.data(op.table).values[op.row])


def gated(source="?x?", table="?x?", init="?x?", row=20):
    source, table, init = (f"tensor<{shape}xi32>" for shape in (source, table, init))
    return parse_module(f"""
    func.func @f(%x: {source}, %t: {table}, %init: {init}) -> {init} {{
      %0 = sized.gate %x, %t, %init row {row} : {source}, {table}, {init}
      return %0 : {init}
    }}""")


BROKEN = [
    (((13, 3), (21, 3), (2, 3)), 20, "needs operand 0 to have shape 14x3, not 13x3"),
    (((14, 3), (21, 4), (2, 3)), 20, r"needs operand 1 to have shape \?x3, not 21x4"),
    (((14, 3), (20, 3), (2, 3)), 20, "out of bounds at index 20 of dim 0 of operand 1"),
]


@pytest.mark.parametrize(("shapes", "row", "message"), [*BROKEN, (((14, 3), (21, 3), (2, 3)), -1, "has the row -1")])
def test_the_verifier_checks_size_rules(shapes, row, message):
    gated("14x3", "21x3", "2x3")
    with pytest.raises(IRError, match=message):
        gated(*[f"{rows}x{columns}" for rows, columns in shapes], row)


@pytest.mark.parametrize(("shapes", "row", "message"), BROKEN)
def test_a_run_checks_size_rules(shapes, row, message):
    with pytest.raises(UndefinedBehaviorError, match=message):
        run(gated(row=row), *[np.ones(shape, np.int32) for shape in shapes])


def test_size_of_follows_size_rules():
    (op,) = [op for op in gated().walk() if isinstance(op, GateOp)]
    asked = size_of(Block(), op.result, 1).producer
    assert (asked.source, asked.dim) == (op.init, 1)


@pytest.mark.parametrize("shapes", [(), ("35x?",)])
def test_inputs_are_picked_to_meet_size_rules(shapes):
    assert compare(gated(*shapes), gated(*shapes)).checked == ["f"]
    assert compare(gated(*shapes), gated(*shapes, row=19)).differences


class ForgetOp(Cast, name="sized.forget"):
    pass


class PartOp(Extraction, name="sized.part"):
    result_type: RankedTensorType = given_type()
    result: Value = result(RankedTensorType)


@meaning
def part(op: PartOp, m: Machine):
    raise AssertionError("its window is out of bounds")


def test_ops_look_through_a_users_cast():
    module = parse_module("""
    func.func @f(%x: tensor<4xf32>, %i: index) -> f32 {
      %0 = sized.forget %x : tensor<4xf32> to tensor<?xf32>
      %1 = tensor.extract %0[%i] : tensor<?xf32>
      return %1 : f32
    }""")
    canonicalize(module)
    assert "sized.forget" not in str(module)


def test_a_users_slice_is_held_to_its_bounds():
    text = """
    func.func @f(%x: tensor<?xf32>) -> tensor<2xf32> {
      %0 = sized.part %x[1] [2] [2] : tensor<?xf32> to tensor<2xf32>
      return %0 : tensor<2xf32>
    }"""
    with pytest.raises(IRError, match="reaches index 3"):
        parse_module(text.replace("?", "3"))
    with pytest.raises(UndefinedBehaviorError, match="out of bounds at index 3"):
        run(parse_module(text), [1, 2, 3])


class CountOp(vector.MaskableOp, name="sized.count", traits=(PURE,)):
    source: Value = operand(VectorType)
    result: Value = result(type=("source", lambda source: source.element_type))
    syntax = "$source attr-dict `:` type($source)"

    @property
    def mask_type(self):
        return VectorType(self.source.type.shape, i1)


@meaning
def count(op: CountOp, m: Machine, mask=None):
    return Data.of(m.data(op.source).values.size if mask is None else mask.values.sum(), op.result.type)


def test_a_users_op_runs_under_a_mask():
    module = parse_module("""
    func.func @f(%v: vector<3xi32>, %m: vector<3xi1>) -> i32 {
      %0 = vector.mask %m { sized.count %v : vector<3xi32> } : vector<3xi1> -> i32
      return %0 : i32
    }""")
    assert run(module, [5, 5, 5], [True, False, True]) == [2]


def test_a_broadcasting_meaning_runs_once_for_a_whole_loop():
    class DoubleOp(Operation, name="sized.double", traits=(PURE,)):
        source: Value = operand()
        result: Value = result(type="source")
        syntax = "$source attr-dict `:` type($source)"

    shapes = []

    @meaning
    @broadcasting
    def double(op: DoubleOp, m: Machine):
        shapes.append(m.data(op.source).shape)
        return Data(m.data(op.source).values * 2)

    module = parse_module("""
    func.func @f(%x: tensor<3xi32>) -> tensor<3xi32> {
      %0 = linalg.map ins(%x : tensor<3xi32>) outs(%x : tensor<3xi32>) (%a: i32, %b: i32) {
        %1 = sized.double %a : i32
        linalg.yield %1 : i32
      }
      return %0 : tensor<3xi32>
    }""")
    assert (run(module, [1, 2, 3])[0].tolist(), shapes) == ([2, 4, 6], [(3,)])
