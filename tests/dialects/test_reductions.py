import numpy as np
import pytest

from shapedtypes import parse_type
from shapedtypes.dialects import linalg
from shapedtypes.dialects.arith.kinds import combiners
from shapedtypes.interpreter.data import Data, storage_dtype
from shapedtypes.interpreter.numbers import compute
from shapedtypes.ir import Block
from shapedtypes.syntax import parse_module


@pytest.mark.parametrize("name", ["i1", "i8", "f8E5M2", "f8E4M3FN", "f8E5M2FNUZ", "f4E2M1FN"])
def test_the_neutral_element_of_each_kind_changes_no_value(name):
    element = parse_type(name)
    every = np.arange(1 << element.width, dtype=np.uint8).view(storage_dtype(element))
    for kind, combiner in combiners(element).items():
        neutral = Data.of(combiner.neutral_element(element), element)
        with np.errstate(all="ignore"):
            (found,) = compute(combiner(*Block([element] * 2).arguments), [Data(every), neutral], every.shape)
        np.testing.assert_array_equal(found.values.astype(float), every.astype(float), kind)


def reductions_of(body):
    module = parse_module(f"""
    func.func @f(%x: tensor<4xf32>, %init: tensor<f32>) {{
      %r = linalg.reduce ins(%x : tensor<4xf32>) outs(%init : tensor<f32>) dimensions = [0] (%a: f32, %total: f32) {{
        {body}
        linalg.yield %new : f32
      }}
      return
    }}""")
    return next(op for op in module.walk() if isinstance(op, linalg.StructuredOp)).reductions


def test_a_reduction_has_a_kind_a_neutral_element_and_perhaps_a_product():
    (squares,) = reductions_of("%p = arith.mulf %a, %a : f32  %new = arith.addf %p, %total : f32")
    assert (squares.kind, squares.neutral_element, squares.product.result) == ("add", 0, squares.term)
    (greatest,) = reductions_of("%p = arith.mulf %a, %a : f32  %new = arith.maximumf %total, %p : f32")
    assert (greatest.kind, greatest.neutral_element, greatest.product) == ("maximumf", -np.inf, None)


@pytest.mark.parametrize(
    "body",
    [
        "%new = arith.subf %a, %total : f32",
        "%new = arith.addf %total, %total : f32",
        "%p = arith.mulf %a, %total : f32  %new = arith.addf %total, %p : f32",
        "%p = scf.execute_region -> f32 { scf.yield %total : f32 }  %new = arith.addf %total, %p : f32",
    ],
)
def test_a_body_whose_order_matters_is_no_reduction(body):
    assert reductions_of(body) is None
