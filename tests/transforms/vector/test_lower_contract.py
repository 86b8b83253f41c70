from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapedtypes import PositionError, Scalable, ShapeError, VectorType, i32
from shapedtypes.dialects import vector
from shapedtypes.interpreter import run
from shapedtypes.ir import Block
from shapedtypes.rewrite import NoMatch, explain
from shapedtypes.strategies import contraction_programs
from shapedtypes.strategies.programs import function_program
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms.vector import CONTRACT_TO_DOT_PATTERNS, reshape_load, reshape_store, vector_lower_contract

TRAPS = Path(__file__).parents[2] / "data" / "traps"
STRATEGIES = "dot", "outerproduct"


def lowered(program, strategy="dot"):
    return assert_preserved(program, partial(vector_lower_contract, strategy=strategy))


def count(module, name):
    return sum(op.name == name for op in module.walk())


def matmul(m, n, k, factor="f32", total="f32", extra=""):
    a, b, c = f"vector<{m}x{k}x{factor}>", f"vector<{k}x{n}x{factor}>", f"vector<{m}x{n}x{total}>"
    return f"""func.func @f(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %r = vector.contract {{indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"]}} %a, %b, %c {extra} : {a}, {b} into {c}
      return %r : {c}
    }}"""


@pytest.mark.parametrize("shape", [[3], [2, 3, 2], [Scalable(1), 3], [2, Scalable(1), 2]])
def test_a_slice_is_taken_and_put_along_any_dim(shape):
    type = VectorType(shape, i32)
    sizes = [2 * size.base if isinstance(size, Scalable) else size for size in shape]
    old = np.arange(np.prod(sizes), dtype=np.int32).reshape(sizes)
    for dim in [dim for dim, size in enumerate(shape) if isinstance(size, int)]:

        def body(b, source, into, dim=dim):
            part = reshape_load(b, source, dim, 1)
            return [part, reshape_store(b, part, into, dim - len(shape), 0)]

        part, updated = run(function_program([type, type], body), old, -old)
        expected = -old
        np.moveaxis(expected, dim, 0)[0] = old.take(1, dim)
        assert (part.tolist(), updated.tolist()) == (old.take(1, dim).tolist(), expected.tolist())


def test_no_dim_means_the_value_itself():
    b = Block([VectorType([2], i32), VectorType([2], i32)])
    value, into = b.arguments
    assert reshape_load(b, value, None, 5) is reshape_store(b, value, into, None, 5) is value
    assert b.first is None


def test_a_slice_that_does_not_exist_or_takes_too_many_pieces_is_refused():
    b = Block([VectorType([5000, 2], i32)])
    (value,) = b.arguments
    with pytest.raises(PositionError, match="has no position -1"):
        reshape_load(b, value, 0, -1)
    with pytest.raises(PositionError, match="cannot slice dim 2"):
        reshape_load(b, value, 2, 0)
    with pytest.raises(ShapeError, match="is vector<2xi32>, not"):
        reshape_store(b, value, value, 0, 0)
    with pytest.raises(NoMatch, match="5000 pieces"):
        reshape_load(b, value, 1, 0)


@pytest.mark.parametrize(("strategy", "op", "wanted"), [("dot", "reduction", 6), ("outerproduct", "outerproduct", 4)])
def test_a_matmul_takes_one_transpose_and_the_products_of_its_strategy(strategy, op, wanted):
    module = lowered(matmul(2, 3, 4, extra="{tag}"), strategy)
    assert count(module, "vector.transpose") == 1
    assert [inner.name for inner in module.walk() if "tag" in inner.attributes] == [f"vector.{op}"] * wanted


def test_fast_math_flags_reach_the_products():
    module = lowered(matmul(1, 1, 4, extra="{fastmath = #arith.fastmath<reassoc>}"))
    assert [op.fastmath for op in module.walk() if op.name in ("arith.mulf", "vector.reduction")] == ["reassoc"] * 2


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (matmul(65, 64, 2), "4160 products, which is past the limit of 4096"),
        (matmul("[2]", 2, "[2]"), "cannot be unrolled"),
        (matmul(2, 2, 2, "f32", "f16"), "is not wider"),
    ],
)
def test_a_contraction_that_cannot_be_lowered_is_left_with_a_reason(program, reason):
    module = parse_module(program)
    before = str(module)
    vector_lower_contract(module)
    assert str(module) == before
    assert reason in explain(next(module.walk(vector.ContractionOp)), CONTRACT_TO_DOT_PATTERNS)["contract_to_dots"]


def test_an_unknown_strategy_is_refused():
    with pytest.raises(ValueError, match="'dot' or 'outerproduct'"):
        vector_lower_contract(parse_module(""), strategy="matmul")


@pytest.mark.slow
@settings(max_examples=80)
@given(contraction_programs(), st.sampled_from(STRATEGIES))
def test_lowering_keeps_the_values(program, strategy):
    is_fixed = all(type(size) is int for size in next(program.walk(vector.ContractionOp)).iterator_sizes)
    assert count(lowered(program, strategy), "vector.contract") <= (0 if is_fixed else 1)


def lowered_trap(name, strategy):
    module = lowered((TRAPS / f"{name}.mlir").read_text(), strategy)
    assert count(module, "vector.contract") == 0
    return module


def numbers(*shape):
    return np.arange(1, 1 + np.prod(shape), dtype=np.int32).reshape(shape)


@pytest.mark.parametrize("strategy", STRATEGIES)
class TestTraps:
    def test_each_batch_gets_its_own_product(self, strategy):
        a, b, acc = numbers(2, 3, 4), numbers(4, 3), numbers(2, 3)
        (found,) = run(lowered_trap("contract-batch-dim-in-middle", strategy), a, b, acc)
        assert found.tolist() == (acc + np.einsum("ibk,kb->ib", a, b)).tolist()

    def test_the_mask_is_transposed_with_the_result(self, strategy):
        a, b, acc = numbers(2, 3), numbers(3, 2), numbers(2, 2)
        (found,) = run(lowered_trap("contract-masked-transposed-square", strategy), a, b, acc)
        assert found.T.tolist() == [(acc[:, 0] + a[0] @ b).tolist(), acc[:, 1].tolist()]

    def test_every_lane_of_a_scalable_free_dim_is_computed(self, strategy):
        a, b, out = numbers(3), numbers(3, 32), np.zeros(32, np.int32)
        run(lowered_trap("contract-scalable-free-dim", strategy), a, b, out, vscale=3)
        assert out.tolist() == [*(a @ b)[:6], *[0] * 26]

    def test_a_scalable_unit_reduction_sums_all_its_lanes(self, strategy):
        a, b, acc = numbers(2, 16), numbers(16), numbers(2)
        (found,) = run(lowered_trap("contract-scalable-one-reduction", strategy), a, b, acc, vscale=3)
        assert found.tolist() == (acc + a[:, :3] @ b[:3]).tolist()
